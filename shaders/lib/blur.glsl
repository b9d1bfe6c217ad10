// What the passes of motion blur (blur.h) share.
#ifndef LIB_BLUR_GLSL
#define LIB_BLUR_GLSL

#include "shaders/blur.h"
#include "shaders/lib/half.glsl"

layout(push_constant) uniform push { blur_params params; };

struct guide {
    vec2 motion;
    float depth;
};

uvec4 guide_pack(guide pixel)
{
    return uvec4(pack_nearest_halves(pixel.motion), floatBitsToUint(pixel.depth), 0, 0);
}

guide guide_unpack(uvec4 texel)
{
    return guide(unpack_halves(texel.x), uintBitsToFloat(texel.y));
}

// The shutter is centred, so a streak runs from minus this to plus this. It is cut to the distance that
// NeighborMax looks, or its end would show the edges of tiles.
vec2 half_streak(vec2 motion)
{
    vec2 streak = 0.5 * params.shutter * motion;
    float longest = float(params.reach * params.tile_size);
    return streak * (longest / max(length(streak), longest));
}

vec2 faster_of(vec2 first, vec2 second)
{
    return dot(second, second) > dot(first, first) ? second : first;
}

// The area that two vectors span: 0 where they lie along one line.
float span(vec2 first, vec2 second)
{
    return abs(first.x * second.y - first.y * second.x);
}

// One direction a tile would miss a figure that jumps while the camera pans. So tiles also keep the motion
// that goes farthest across their fastest, of those at more than 15 degrees to it.
vec2 farther_across(vec2 best, vec2 candidate, vec2 fastest)
{
    float least = max(span(best, fastest), 0.26 * length(candidate) * length(fastest));
    return span(candidate, fastest) > least ? candidate : best;
}

#endif
