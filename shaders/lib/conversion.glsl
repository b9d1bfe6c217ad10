// Stored depth and motion to the ring's (conversion.h). Stored values must not be NaN.
// A position is in unjittered input pixels.
#ifndef LIB_CONVERSION_GLSL
#define LIB_CONVERSION_GLSL

#include "shaders/conversion.h"
#include "shaders/ring.h"

// Longer than any picture is wide, and short enough to square.
const float LONGEST_MOTION = 65536.0;

// A bit test, which no compiler may optimise away.
bvec4 not_finite(vec4 values)
{
    return equal(floatBitsToUint(values) & 0x7f800000u, uvec4(0x7f800000u));
}

// Positive infinity is sky.
bool is_bad_depth(float stored)
{
    return all(bvec2(not_finite(vec4(stored)).x, floatBitsToUint(stored) != 0x7f800000u));
}

// From here on, mix, any and all stand for ?:, || and &&, whose branches cost a software device more than the work.

float convert_depth(depth_conversion how, float stored, vec2 position)
{
    float t = abs(stored - how.origin);
    vec2 tangent = position * how.ray.xy + how.ray.zw;
    float stretch = mix(sqrt(1.0 + dot(tangent, tangent)), 1.0, how.ray.x == 0.0);
    float depth = (how.curve.x * t + how.curve.y) / ((how.curve.z * t + how.curve.w) * stretch);
    return mix(clamp(depth, 1e-10, SKY_DEPTH), SKY_DEPTH, any(bvec2(t < 1e-30, t >= how.sky)));
}

// The motion of a point that stands still.
vec2 camera_motion(conversion how, vec2 position, float depth)
{
    float is_solid = float(depth < SKY_DEPTH);
    bool is_orthographic = how.is_orthographic != 0;
    // Parallel rays see the same sky wherever the camera is.
    vec4 point = mix(vec4(position, 1.0, is_solid / depth), vec4(position, depth, 1.0) * is_solid, bvec4(is_orthographic));
    vec2 shift = vec2(dot(how.camera.x, point), dot(how.camera.y, point));
    float growth = mix(dot(how.camera.z, point), 0.0, is_orthographic);
    vec2 motion = (shift - position * growth) * (1.0 / (1.0 + growth));
    // What was behind the camera was off the screen.
    motion = mix(vec2(LONGEST_MOTION), motion, bvec2(growth > -0.999999));
    return mix(vec2(0.0), motion, bvec2(how.has_camera != 0));
}

vec2 decode_motion(motion_conversion how, vec2 stored)
{
    vec2 value = (clamp(stored, -1e9, 1e9) - how.bias) * how.gain;
    return mix(value, 0.5 * value * abs(value), bvec2(how.is_squared != 0)) * how.to_pixels;
}

vec2 add_zoom(motion_conversion how, vec2 motion, vec2 position)
{
    return motion + (position + motion) * how.zoom.xy + how.zoom.zw;
}

bool is_still(motion_conversion how, vec2 motion)
{
    return all(lessThan(abs(motion), vec2(how.still)));
}

// Engines leave the sky's vectors at zero, with or without the jitter, or as the buffer was cleared.
bool is_unwritten(conversion how, vec2 stored, float depth)
{
    vec2 motion = decode_motion(how.motion, stored);
    bool is_zero = any(bvec4(stored == vec2(0.0), is_still(how.motion, motion),
                             is_still(how.motion, motion - how.motion.jitter_inside), how.motion.is_sky_absent != 0));
    bool is_marker = clamp(stored, how.motion.unwritten.xy, how.motion.unwritten.zw) == stored;
    return any(bvec3(how.motion.is_absent != 0, all(bvec2(is_marker, how.motion.has_marker != 0)),
                     all(bvec2(is_zero, depth >= how.depth.distant))));
}

vec2 convert_motion(conversion how, vec2 stored, vec2 position, float depth)
{
    vec2 motion = decode_motion(how.motion, stored) - how.motion.jitter_inside;
    motion = add_zoom(how.motion, mix(motion, vec2(0.0), bvec2(is_still(how.motion, motion))), position);
    motion = mix(motion, camera_motion(how, position, depth), bvec2(is_unwritten(how, stored, depth)));
    return clamp(motion, -LONGEST_MOTION, LONGEST_MOTION);
}

#endif
