#version 460
// Shows one picture as FLIP's viewer sees it, and filters its rows. Invocation (x, y) takes strip y of row x.
#include "shaders/lib/flip.glsl"

layout(local_size_x = 16, local_size_y = 4) in;
layout(binding = DIFF_FLIP_ROWS, rgba32f) uniform restrict writeonly image2DArray rows;
layout(binding = DIFF_FLIP_PICTURE, rgba32f) uniform restrict readonly image2D picture;
layout(constant_id = DIFF_FLIP_IS_HDR) const bool is_hdr = false;

// HDR-FLIP's tone curve: Narkowicz's fit of ACES, with its 0.6 that undoes the fit's own exposure.
vec3 tone_map(vec3 light)
{
    vec3 x = clamp(0.6 * light, 0.0, 100.0); // it passes 1 long before 100
    return x * (2.51 * x + 0.03) / (x * (2.43 * x + 0.59) + 0.14);
}

flip_texel flip_load(ivec2 pixel, int side)
{
    vec4 stored = imageLoad(picture, pixel);
    vec3 shown = is_hdr ? tone_map(params.exposure * stored.rgb) : stored.rgb;
    vec3 opponent = opponent_from_rgb(clamp(shown + params.background * (1.0 - stored.a), 0.0, 1.0));
    return flip_texel(opponent.xyzz, opponent.xxxx);
}

void main()
{
    ivec2 first = ivec2(gl_GlobalInvocationID.yx) * ivec2(FLIP_STRIP, 1);
    if (any(greaterThanEqual(first, params.size)))
        return;
    flip_texel strip[FLIP_STRIP];
    flip_filter(first, ivec2(1, 0), params.side, strip);
    [[unroll]] for (int i = 0; i < FLIP_STRIP; i++) {
        if (first.x + i < params.size.x) {
            imageStore(rows, ivec3(first.x + i, first.y, 2 * params.side), strip[i].colour);
            imageStore(rows, ivec3(first.x + i, first.y, 2 * params.side + 1), strip[i].features);
        }
    }
}
