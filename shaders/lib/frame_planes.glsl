// Reads a decoded frame (frame_planes.h) buffer by buffer. Define FRAME_PLANES_BINDING first.
// It goes through a texel buffer, which lavapipe reads ten times as fast as it does through an address.
#ifndef LIB_FRAME_PLANES_GLSL
#define LIB_FRAME_PLANES_GLSL

#include "shaders/frame_planes.h"
#include "shaders/planes.h"
#include "shaders/lib/half.glsl"

layout(constant_id = FRAME_TYPES + FRAME_COLOUR) const int colour_types = 0;
layout(constant_id = FRAME_TYPES + FRAME_DEPTH) const int depth_types = 0;
layout(constant_id = FRAME_TYPES + FRAME_MOTION) const int motion_types = 0;
layout(constant_id = FRAME_TYPES + FRAME_NORMAL) const int normal_types = 0;
layout(constant_id = FRAME_TYPES + FRAME_REACTIVE) const int reactive_types = 0;
layout(constant_id = FRAME_TYPES + FRAME_OVERLAY) const int overlay_types = 0;

layout(binding = FRAME_PLANES_BINDING) uniform frame_block { frame_planes frame; };
layout(binding = FRAME_PLANES_BINDING + 1, rgba32ui) uniform restrict readonly uimageBuffer frame_texels;

int plane_type(int which, int channel)
{
    int types = which == FRAME_COLOUR     ? colour_types
                : which == FRAME_DEPTH    ? depth_types
                : which == FRAME_MOTION   ? motion_types
                : which == FRAME_NORMAL   ? normal_types
                : which == FRAME_REACTIVE ? reactive_types
                                          : overlay_types;
    return types >> channel * FRAME_TYPE_BITS & (1 << FRAME_TYPE_BITS) - 1;
}

// Samples 4 * quad to 4 * quad + 3 of a channel. A missing one is 0, or 1 for alpha.
vec4 load_four_samples(int which, int channel, uint quad)
{
    int first_texel = frame.offsets[which][channel];
    if (plane_type(which, channel) == PLANE_FLOAT)
        return uintBitsToFloat(imageLoad(frame_texels, first_texel + int(quad)));
    if (plane_type(which, channel) == PLANE_HALF) {
        uvec4 words = imageLoad(frame_texels, first_texel + int(quad >> 1));
        uvec2 pair = mix(words.xy, words.zw, bvec2(quad & 1));
        return vec4(unpack_halves(pair.x), unpack_halves(pair.y));
    }
    return vec4(channel / 3);
}

// Pixels 4 * quad to 4 * quad + 3, one in each column. Those past the last pixel hold anything.
mat4 load_four_pixels(int which, uint quad)
{
    return transpose(mat4(load_four_samples(which, 0, quad), load_four_samples(which, 1, quad),
                          load_four_samples(which, 2, quad), load_four_samples(which, 3, quad)));
}

vec4 load_pixel(int which, uint index)
{
    mat4 four = load_four_pixels(which, index >> 2);
    return mix(mix(four[0], four[1], bvec4(index & 1)), mix(four[2], four[3], bvec4(index & 1)), bvec4(index & 2));
}

ivec2 pixel_at(uint index)
{
    uint row = index / uint(frame.size.x);
    return ivec2(index - row * uint(frame.size.x), row);
}

ivec2 next_pixel(ivec2 pixel)
{
    return mix(ivec2(0, pixel.y + 1), ivec2(pixel.x + 1, pixel.y), bvec2(pixel.x + 1 < frame.size.x));
}

#endif
