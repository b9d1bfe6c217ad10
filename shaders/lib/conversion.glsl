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
    return not_finite(vec4(stored)).x && floatBitsToUint(stored) != 0x7f800000u;
}

float convert_depth(depth_conversion how, float stored, vec2 position)
{
    float t = abs(stored - how.origin);
    vec2 tangent = position * how.ray.xy + how.ray.zw;
    float stretch = how.ray.x == 0.0 ? 1.0 : sqrt(1.0 + dot(tangent, tangent));
    float depth = (how.curve.x * t + how.curve.y) / ((how.curve.z * t + how.curve.w) * stretch);
    return t < 1e-30 || t >= how.sky ? SKY_DEPTH : clamp(depth, 1e-10, SKY_DEPTH);
}

// The motion of a point that stands still.
vec2 camera_motion(conversion how, vec2 position, float depth)
{
    bool is_sky = depth >= SKY_DEPTH;
    // Parallel rays see the same sky wherever the camera is.
    vec4 point = how.is_orthographic != 0 ? (is_sky ? vec4(0.0) : vec4(position, depth, 1.0))
                                          : vec4(position, 1.0, is_sky ? 0.0 : 1.0 / depth);
    vec2 shift = vec2(dot(how.camera.x, point), dot(how.camera.y, point));
    float growth = how.is_orthographic != 0 ? 0.0 : dot(how.camera.z, point);
    // What was behind the camera was off the screen.
    return growth > -0.999999 ? (shift - position * growth) / (1.0 + growth) : vec2(LONGEST_MOTION);
}

vec2 decode_motion(motion_conversion how, vec2 stored)
{
    vec2 value = (clamp(stored, -1e9, 1e9) - how.bias) * how.gain;
    return (how.is_squared != 0 ? 0.5 * value * abs(value) : value) * how.to_pixels;
}

vec2 add_zoom(motion_conversion how, vec2 motion, vec2 position)
{
    return motion + (position + motion) * how.zoom.xy + how.zoom.zw;
}

bool is_still(motion_conversion how, vec2 motion)
{
    return max(abs(motion.x), abs(motion.y)) < how.still;
}

// Engines leave the sky's vectors at zero, with or without the jitter, or as the buffer was cleared.
bool is_unwritten(conversion how, vec2 stored, float depth)
{
    vec2 motion = decode_motion(how.motion, stored);
    bool is_zero = stored == vec2(0.0) || is_still(how.motion, motion) ||
                   is_still(how.motion, motion - how.motion.jitter_inside);
    bool is_marker = clamp(stored, how.motion.unwritten.xy, how.motion.unwritten.zw) == stored;
    return how.motion.is_absent != 0 || is_marker || ((is_zero || how.motion.is_sky_absent != 0) && depth >= how.depth.distant);
}

vec2 convert_motion(conversion how, vec2 stored, vec2 position, float depth)
{
    vec2 motion = decode_motion(how.motion, stored) - how.motion.jitter_inside;
    motion = add_zoom(how.motion, is_still(how.motion, motion) ? vec2(0.0) : motion, position);
    motion = is_unwritten(how, stored, depth) ? camera_motion(how, position, depth) : motion;
    return clamp(motion, -LONGEST_MOTION, LONGEST_MOTION);
}

#endif
