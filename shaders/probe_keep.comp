#version 450
// Keeps a decoded frame's brightness and stored depth (probe.h), four pixels to an invocation.
#define FRAME_PLANES_BINDING PROBE_PLANES
#include "shaders/probe.h"
#include "shaders/lib/frame_planes.glsl"
#include "shaders/lib/conversion.glsl"

layout(local_size_x = 64) in;
layout(binding = PROBE_KEPT, rg32f) uniform restrict writeonly image2D kept;

void main()
{
    uint quad = gl_GlobalInvocationID.y * gl_NumWorkGroups.x * gl_WorkGroupSize.x + gl_GlobalInvocationID.x;
    if (4 * quad >= uint(frame.size.x * frame.size.y))
        return;
    mat4 colours = load_four_pixels(FRAME_COLOUR, quad);
    mat4 depths = load_four_pixels(FRAME_DEPTH, quad);
    mat4 reactives = load_four_pixels(FRAME_REACTIVE, quad);

    ivec2 pixel = pixel_at(4 * quad);
    [[unroll]] for (int i = 0; i < 4; i++) {
        float sum = colours[i].r + colours[i].g + colours[i].b;
        vec2 values = min(vec2(sqrt(max(sum, 0.0)), abs(depths[i].x)), PROBE_LARGEST);
        bool is_ignored = not_finite(vec4(sum)).x || is_bad_depth(depths[i].x) || reactives[i].x >= PROBE_REACTIVE;
        if (pixel.y < frame.size.y)
            imageStore(kept, pixel, vec4(is_ignored ? vec2(PROBE_IGNORED) : values, 0.0, 0.0));
        pixel = next_pixel(pixel);
    }
}
