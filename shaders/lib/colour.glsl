// Colour spaces. RGB is linear with the Rec. 709 primaries.
#ifndef LIB_COLOUR_GLSL
#define LIB_COLOUR_GLSL

const float HALF_MAX = 65504.0;

float max_of(vec3 v)
{
    return max(v.x, max(v.y, v.z));
}

float luminance(vec3 rgb)
{
    return dot(rgb, vec3(0.2126, 0.7152, 0.0722));
}

// For values from 0 up.
vec3 srgb_from_linear(vec3 rgb)
{
    return mix(1.055 * pow(rgb, vec3(1.0 / 2.4)) - 0.055, 12.92 * rgb, lessThanEqual(rgb, vec3(0.0031308)));
}

vec3 linear_from_srgb(vec3 srgb)
{
    return mix(pow((srgb + 0.055) / 1.055, vec3(2.4)), srgb / 12.92, lessThanEqual(srgb, vec3(0.04045)));
}

vec3 ycocg_from_rgb(vec3 rgb)
{
    return vec3(0.25 * (rgb.r + rgb.b) + 0.5 * rgb.g, 0.5 * (rgb.r - rgb.b), 0.5 * rgb.g - 0.25 * (rgb.r + rgb.b));
}

vec3 rgb_from_ycocg(vec3 ycocg)
{
    return vec3(ycocg.x + ycocg.y - ycocg.z, ycocg.x + ycocg.z, ycocg.x - ycocg.y - ycocg.z);
}

#endif
