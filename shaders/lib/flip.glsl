// What FLIP's two passes share (diff_flip.h). Each defines flip_load.
#ifndef LIB_FLIP_GLSL
#define LIB_FLIP_GLSL

#include "shaders/diff_flip.h"

layout(push_constant) uniform block { diff_flip_params params; };
layout(binding = DIFF_FLIP_FILTERS) uniform weights { flip_filters filters; };
layout(constant_id = DIFF_FLIP_RADIUS) const int radius = 10;

// Linear sRGB to CIE XYZ, each row divided by the white point's so that white is (1, 1, 1).
const mat3 XYZ_FROM_RGB = mat3(0.41238656 / 0.95042854, 0.21263682, 0.01933062 / 1.08890037,
                               0.35759149 / 0.95042854, 0.71518298, 0.11919716 / 1.08890037,
                               0.18045049 / 0.95042854, 0.07218020, 0.95037259 / 1.08890037);

// YCxCz without its scales and offset, which pass through a normalised filter unchanged.
vec3 opponent_from_rgb(vec3 rgb)
{
    vec3 xyz = XYZ_FROM_RGB * rgb;
    return vec3(xyz.y, xyz.x - xyz.y, xyz.y - xyz.z);
}

vec3 rgb_from_opponent(vec3 opponent)
{
    return inverse(XYZ_FROM_RGB) * vec3(opponent.x + opponent.y, opponent.x, opponent.x - opponent.z);
}

struct flip_texel {
    vec4 colour, features;
};

flip_texel flip_load(ivec2 pixel, int side);

// Filters FLIP_STRIP pixels from `first` along `axis`, loading each texel once. The edges repeat.
void flip_filter(ivec2 first, ivec2 axis, int side, out flip_texel strip[FLIP_STRIP])
{
    // The weights slide along the strip, so that each is fetched once too. Those past the filter's ends are 0.
    flip_texel weights[FLIP_STRIP];
    [[unroll]] for (int i = 0; i < FLIP_STRIP; i++)
        strip[i] = weights[i] = flip_texel(vec4(0.0), vec4(0.0));
    for (int place = 0; place < FLIP_STRIP + 2 * radius; place++) {
        [[unroll]] for (int i = FLIP_STRIP - 1; i > 0; i--)
            weights[i] = weights[i - 1];
        vec4 features = filters.features[place];
        weights[0] = flip_texel(filters.colour[place], axis.x == 1 ? features : features.yxwz);
        flip_texel texel = flip_load(clamp(first + (place - radius) * axis, ivec2(0), params.size - 1), side);
        [[unroll]] for (int i = 0; i < FLIP_STRIP; i++) {
            strip[i].colour += weights[i].colour * texel.colour;
            strip[i].features += weights[i].features * texel.features;
        }
    }
}

#endif
