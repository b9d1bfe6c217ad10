#version 460
#include "shaders/diff_linear.h"
#include "shaders/lib/colour.glsl"

layout(local_size_x = 16, local_size_y = 8) in;
layout(push_constant) uniform block { diff_linear_params params; };
layout(binding = DIFF_LINEAR_SOURCE, rgba32f) uniform restrict readonly image2D source;
layout(binding = DIFF_LINEAR_TARGET, rgba32f) uniform restrict writeonly image2D target;

void main()
{
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, params.size)))
        return;
    vec4 stored = imageLoad(source, pixel);
    imageStore(target, pixel, vec4(linear_from_srgb(stored.rgb) * stored.a, stored.a));
}
