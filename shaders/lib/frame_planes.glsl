// Reads a decoded frame (frame_planes.h) buffer by buffer. Include it first, with FRAME_PLANES_BINDING defined.
#ifndef LIB_FRAME_PLANES_GLSL
#define LIB_FRAME_PLANES_GLSL

#include "shaders/lib/planes.glsl"
#include "shaders/frame_planes.h"

layout(constant_id = FRAME_TYPES + FRAME_COLOUR) const int colour_types = 0;
layout(constant_id = FRAME_TYPES + FRAME_DEPTH) const int depth_types = 0;
layout(constant_id = FRAME_TYPES + FRAME_MOTION) const int motion_types = 0;
layout(constant_id = FRAME_TYPES + FRAME_NORMAL) const int normal_types = 0;
layout(constant_id = FRAME_TYPES + FRAME_REACTIVE) const int reactive_types = 0;
layout(constant_id = FRAME_TYPES + FRAME_OVERLAY) const int overlay_types = 0;

layout(binding = FRAME_PLANES_BINDING) uniform frame_block { frame_planes frame; };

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

// A float frame of the largest size is past 4 GiB.
device_address plane_address(int which, int channel)
{
    uvec2 offset;
    uint carry;
    umulExtended(uint(frame.offsets[which][channel]), uint(PLANE_ALIGNMENT), offset.y, offset.x);
    uint low = uaddCarry(frame.address.x, offset.x, carry);
    return uvec2(low, frame.address.y + offset.y + carry);
}

// Missing channels are 0, and a missing alpha is 1.
vec4 load_pixel(int which, uint index)
{
    vec4 values;
    [[unroll]] for (int channel = 0; channel < 4; channel++)
        values[channel] = plane_load(plane_address(which, channel), plane_type(which, channel), index, channel / 3);
    return values;
}

// Pixels 4 * quad to 4 * quad + 3, one in each column.
mat4 load_four_pixels(int which, uint quad)
{
    mat4 channels;
    [[unroll]] for (int channel = 0; channel < 4; channel++)
        channels[channel] = plane_load_four(plane_address(which, channel), plane_type(which, channel), quad, channel / 3);
    return transpose(channels);
}

ivec2 pixel_at(uint index)
{
    uint row = index / uint(frame.size.x);
    return ivec2(index - row * uint(frame.size.x), row);
}

ivec2 next_pixel(ivec2 pixel)
{
    return pixel.x + 1 < frame.size.x ? ivec2(pixel.x + 1, pixel.y) : ivec2(0, pixel.y + 1);
}

#endif
