// The error of a pixel on a scale where equal steps look about equal, for flicker and ghosting.
#ifndef LIB_VISIBLE_ERROR_GLSL
#define LIB_VISIBLE_ERROR_GLSL

#include "shaders/lib/colour.glsl"

// sRGB up to 1, as in a PNG. From there a logarithm of the same slope, so that highlights neither vanish
// nor drown the rest.
vec4 visible_scale(vec4 stored)
{
    vec3 size = abs(stored.rgb);
    vec3 encoded = srgb_from_linear(min(size, 1.0)) + 1.055 / 2.4 * log(max(size, 1.0));
    return vec4(sign(stored.rgb) * encoded, stored.a);
}

vec4 visible_error(vec4 reference, vec4 test, bool is_hdr)
{
    vec4 error = is_hdr ? visible_scale(test) - visible_scale(reference) : test - reference;
    return mix(error, vec4(0.0), equal(reference, test));
}

float largest_channel(vec4 error)
{
    return max(max_of(abs(error.rgb)), abs(error.a));
}

#endif
