#version 460
#include "shaders/diff_ghosting.h"
#include "shaders/lib/ring.glsl"
#include "shaders/lib/visible_error.glsl"

layout(local_size_x = 16, local_size_y = 8) in;
layout(push_constant) uniform block { diff_ghosting_params params; };
layout(binding = DIFF_GHOSTING_REFERENCE, rgba32f) uniform restrict readonly image2D reference;
layout(binding = DIFF_GHOSTING_TEST, rgba32f) uniform restrict readonly image2D test;
layout(binding = DIFF_GHOSTING_MAP, r32f) uniform restrict writeonly image2D map;
layout(constant_id = DIFF_GHOSTING_IS_HDR) const bool is_hdr = false;

// How much nearer an occluder is, at least. Objects seldom recede this far in one frame.
const float OCCLUDER_DEPTH = 0.95;

ivec2 inside_capture(ivec2 texel)
{
    return clamp(texel, ivec2(0), params.capture_size - 1);
}

// All four samples around the point's last position must have been nearer. One of them alone is nearer at
// any silhouette or slope, as the jitter moves.
bool was_hidden(ivec2 texel)
{
    ivec3 now = ivec3(texel, params.layer);
    vec2 position = vec2(texel) + 0.5 + params.jitter;
    vec2 last_position = position + ring_motion(now);
    if (any(lessThan(last_position, vec2(0.0))) || any(greaterThan(last_position, vec2(params.capture_size))))
        return false;

    ivec2 corner = ivec2(floor(last_position - params.last_jitter - 0.5));
    float farthest = 0.0;
    [[unroll]] for (int i = 0; i < 4; i++)
        farthest = max(farthest, ring_depth(ivec3(inside_capture(corner + ivec2(i & 1, i >> 1)), params.last_layer)));
    depth_step camera_move = depth_step(params.depth_scale, params.depth_offset);
    return farthest < OCCLUDER_DEPTH * depth_one_frame_earlier(camera_move, position, ring_depth(now));
}

void main()
{
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, params.size)))
        return;
    vec2 position = (vec2(pixel) + 0.5) * vec2(params.capture_size) / vec2(params.size);
    bool is_uncovered = params.is_cut != 0 || was_hidden(inside_capture(ivec2(position)));
    vec4 error = visible_error(imageLoad(reference, pixel), imageLoad(test, pixel), is_hdr);
    imageStore(map, pixel, vec4(is_uncovered ? largest_channel(error) : -1.0));
}
