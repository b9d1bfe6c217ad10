#version 460
// Filters both pictures' columns, and maps FLIP from their colour and feature differences.
#include "shaders/lib/flip.glsl"

layout(local_size_x = 16, local_size_y = 4) in;
layout(binding = DIFF_FLIP_ROWS, rgba32f) uniform restrict readonly image2DArray rows;
layout(binding = DIFF_FLIP_MAP, r32f) uniform restrict image2D map;

flip_texel flip_load(ivec2 pixel, int side)
{
    return flip_texel(imageLoad(rows, ivec3(pixel, 2 * side)), imageLoad(rows, ivec3(pixel, 2 * side + 1)));
}

// pow, which is undefined at 0.
float raise(float base, float exponent)
{
    return base > 0.0 ? pow(base, exponent) : 0.0;
}

// CIELAB with the Hunt effect: chroma counts for less in the dark.
vec3 hunt_lab_from_rgb(vec3 rgb)
{
    const float knee = 6.0 / 29.0;
    vec3 xyz = XYZ_FROM_RGB * rgb;
    vec3 f = mix(xyz / (3.0 * knee * knee) + 4.0 / 29.0, pow(xyz, vec3(1.0 / 3.0)),
                 greaterThan(xyz, vec3(knee * knee * knee)));
    float lightness = 116.0 * f.y - 16.0;
    return vec3(lightness, 0.01 * lightness * vec2(500.0 * (f.x - f.y), 200.0 * (f.y - f.z)));
}

// The HyAB distance, under the paper's exponent q_c.
float colour_distance(vec3 lab_difference)
{
    return raise(abs(lab_difference.x) + length(lab_difference.yz), 0.7);
}

// The first 40% of the range of distances, which ends at green against blue, takes 95% of the scale.
float colour_error(vec3 lab_difference)
{
    const float knee = 0.4, at_knee = 0.95;
    float widest = colour_distance(hunt_lab_from_rgb(vec3(0, 1, 0)) - hunt_lab_from_rgb(vec3(0, 0, 1)));
    float share = colour_distance(lab_difference) / widest;
    return share < knee ? at_knee * share / knee : mix(at_knee, 1.0, (share - knee) / (1.0 - knee));
}

float feature_error(vec2 strength_difference)
{
    return sqrt(max(abs(strength_difference.x), abs(strength_difference.y)) / sqrt(2.0));
}

void main()
{
    ivec2 first = ivec2(gl_GlobalInvocationID.xy) * ivec2(1, FLIP_STRIP);
    if (any(greaterThanEqual(first, params.size)))
        return;

    // After both turns these hold the test's values less the reference's. One loop serves both pictures,
    // so equal pixels are rounded alike and give exactly 0.
    vec3 labs[FLIP_STRIP];
    vec2 strengths[FLIP_STRIP]; // of edges and of points
    [[unroll]] for (int i = 0; i < FLIP_STRIP; i++) {
        labs[i] = vec3(0.0);
        strengths[i] = vec2(0.0);
    }
    [[dont_unroll]] for (int side = 0; side < 2; side++) {
        flip_texel strip[FLIP_STRIP];
        flip_filter(first, ivec2(0, 1), side, strip);
        [[unroll]] for (int i = 0; i < FLIP_STRIP; i++) {
            vec4 colour = strip[i].colour;
            vec3 rgb = clamp(rgb_from_opponent(vec3(colour.xy, colour.z + colour.w)), 0.0, 1.0);
            vec3 lab = hunt_lab_from_rgb(rgb);
            vec2 strength = vec2(length(strip[i].features.xy), length(strip[i].features.zw));
            // The selects stop a fused multiply-add from leaving a remainder between equal values.
            labs[i] = mix(lab - labs[i], vec3(0.0), equal(lab, labs[i]));
            strengths[i] = mix(strength - strengths[i], vec2(0.0), equal(strength, strengths[i]));
        }
    }

    [[unroll]] for (int i = 0; i < FLIP_STRIP; i++) {
        ivec2 pixel = first + ivec2(0, i);
        if (pixel.y < params.size.y) {
            float error = raise(colour_error(labs[i]), 1.0 - feature_error(strengths[i]));
            imageStore(map, pixel, vec4(params.is_first != 0 ? error : max(error, imageLoad(map, pixel).x)));
        }
    }
}
