// Tone curves. Each takes scene-linear colour from 0 up and gives display-linear colour from 0 to 1,
// both with the sRGB primaries. Matrices are written row by row, and so multiply from the right.
#ifndef LIB_TONEMAP_GLSL
#define LIB_TONEMAP_GLSL

vec3 tone_map_reinhard(vec3 scene)
{
    return scene / (1.0 + scene);
}

// Stephen Hill's fit of the ACES 1 rendering and sRGB output transforms.
vec3 tone_map_aces(vec3 scene)
{
    const mat3 to_rendering_space = mat3(0.59719, 0.35458, 0.04823,
                                         0.07600, 0.90834, 0.01566,
                                         0.02840, 0.13383, 0.83777);
    const mat3 to_display = mat3( 1.60475, -0.53108, -0.07367,
                                 -0.10208,  1.10813, -0.00605,
                                 -0.00327, -0.07276,  1.07602);
    vec3 x = scene * to_rendering_space;
    vec3 curve = (x * (x + 0.0245786) - 0.000090537) / (x * (0.983729 * x + 0.4329510) + 0.238081);
    return clamp(curve * to_display, 0.0, 1.0);
}

// Troy Sobotka's AgX, with Benjamin Wrensch's polynomial for its contrast curve. Mixing the channels first
// makes bright saturated colours fade to white. The curve spans 10 stops below middle grey and 6.5 above.
vec3 tone_map_agx(vec3 scene)
{
    const mat3 inset = mat3(0.8424791, 0.0784336, 0.0792237,
                            0.0423282, 0.8784686, 0.0791661,
                            0.0423757, 0.0784336, 0.8791430);
    const mat3 outset = mat3( 1.1968790, -0.0980209, -0.0990297,
                             -0.0528969,  1.1519031, -0.0989612,
                             -0.0529716, -0.0980435,  1.1510737);
    vec3 stops = log2(max(scene * inset, 1e-10) / 0.18);
    vec3 x = clamp((stops + 10.0) / 16.5, 0.0, 1.0);
    vec3 curve = (((((15.5 * x - 40.14) * x + 31.96) * x - 6.868) * x + 0.4298) * x + 0.1191) * x - 0.00232;
    return pow(clamp(curve * outset, 1e-10, 1.0), vec3(2.2));
}

#endif
