#version 460
// Pools the rows' moments down the columns, and maps 1 - SSIM.
#include "shaders/lib/ssim.glsl"

layout(local_size_x = 16, local_size_y = 4) in;
layout(push_constant) uniform block { diff_ssim_params params; };
layout(binding = DIFF_SSIM_MOMENTS, rgba32f) uniform restrict readonly image2DArray moments;
layout(binding = DIFF_SSIM_MAP, r32f) uniform restrict writeonly image2D map;

// The paper's two factors are each 1 - 2 d / (s + d + 2 C), on squared means and on variances.
float dissimilarity(vec4 pooled)
{
    const vec2 stabilisers = vec2(0.01 * 0.01, 0.03 * 0.03);
    vec2 of_sum = vec2(pooled.x * pooled.x, pooled.z);
    vec2 of_difference = vec2(pooled.y * pooled.y, pooled.w);
    vec2 loss = 2.0 * of_difference / (of_sum + of_difference + 2.0 * stabilisers);
    return max(loss.x + loss.y - loss.x * loss.y, 0.0);
}

void main()
{
    ivec2 first = ivec2(gl_GlobalInvocationID.xy) * ivec2(1, SSIM_STRIP);
    if (any(greaterThanEqual(first, params.size)))
        return;

    vec4 totals = vec4(0.0); // a component for each pixel of the strip
    for (int channel = 0; channel < params.channels; channel++) {
        vec4 rows[SSIM_SPAN];
        [[unroll]] for (int i = 0; i < SSIM_SPAN; i++) {
            int y = clamp(first.y + i - SSIM_RADIUS, 0, params.size.y - 1);
            rows[i] = imageLoad(moments, ivec3(first.x, y, channel));
        }
        [[unroll]] for (int i = 0; i < SSIM_STRIP; i++)
            totals[i] += dissimilarity(ssim_pool(rows, i + SSIM_RADIUS));
    }

    [[unroll]] for (int i = 0; i < SSIM_STRIP; i++) {
        ivec2 pixel = first + ivec2(0, i);
        bool fits = all(greaterThanEqual(min(pixel, params.size - 1 - pixel), ivec2(SSIM_RADIUS)));
        if (pixel.y < params.size.y)
            imageStore(map, pixel, vec4(fits ? totals[i] / float(params.channels) : -1.0));
    }
}
