#version 460
#include "shaders/diff_flicker.h"
#include "shaders/lib/visible_error.glsl"

layout(local_size_x = 16, local_size_y = 8) in;
layout(push_constant) uniform block { diff_flicker_params params; };
layout(binding = DIFF_FLICKER_REFERENCE, rgba32f) uniform restrict readonly image2D reference;
layout(binding = DIFF_FLICKER_TEST, rgba32f) uniform restrict readonly image2D test;
layout(binding = DIFF_FLICKER_HISTORY, rgba32f) uniform restrict image2D history;
layout(binding = DIFF_FLICKER_MAP, r32f) uniform restrict writeonly image2D map;
layout(constant_id = DIFF_FLICKER_IS_HDR) const bool is_hdr = false;

void main()
{
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, params.size)))
        return;
    vec4 error = visible_error(imageLoad(reference, pixel), imageLoad(test, pixel), is_hdr);
    vec4 last_error = params.has_history != 0 ? imageLoad(history, pixel) : vec4(0.0);
    imageStore(history, pixel, error);
    imageStore(map, pixel, vec4(largest_channel(error - last_error)));
}
