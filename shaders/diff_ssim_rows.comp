#version 460
// SSIM's moments along the rows. Invocation (x, y) takes strip y of row x.
#include "shaders/lib/ssim.glsl"

layout(local_size_x = 16, local_size_y = 4) in;
layout(push_constant) uniform block { diff_ssim_params params; };
layout(binding = DIFF_SSIM_MOMENTS, rgba32f) uniform restrict writeonly image2DArray moments;
layout(binding = DIFF_SSIM_REFERENCE, rgba32f) uniform restrict readonly image2D reference_image;
layout(binding = DIFF_SSIM_TEST, rgba32f) uniform restrict readonly image2D test_image;

void main()
{
    ivec2 first = ivec2(gl_GlobalInvocationID.yx) * ivec2(SSIM_STRIP, 1);
    if (any(greaterThanEqual(first, params.size)))
        return;

    vec4 sums[SSIM_SPAN], differences[SSIM_SPAN];
    [[unroll]] for (int i = 0; i < SSIM_SPAN; i++) {
        ivec2 pixel = ivec2(clamp(first.x + i - SSIM_RADIUS, 0, params.size.x - 1), first.y);
        vec4 reference = imageLoad(reference_image, pixel), test = imageLoad(test_image, pixel);
        sums[i] = reference + test;
        differences[i] = reference - test;
    }

    for (int channel = 0; channel < params.channels; channel++) {
        vec4 samples[SSIM_SPAN];
        [[unroll]] for (int i = 0; i < SSIM_SPAN; i++)
            samples[i] = vec4(sums[i][channel], differences[i][channel], 0.0, 0.0);
        [[unroll]] for (int i = 0; i < SSIM_STRIP; i++)
            if (first.x + i < params.size.x)
                imageStore(moments, ivec3(first.x + i, first.y, channel), ssim_pool(samples, i + SSIM_RADIUS));
    }
}
