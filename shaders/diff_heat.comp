#version 460
#include "shaders/diff_heat.h"
#include "shaders/lib/colour.glsl"

layout(local_size_x = 16, local_size_y = 8) in;
layout(push_constant) uniform block { diff_heat_params params; };
layout(binding = DIFF_HEAT_MAP, r32f) uniform readonly image2D map;
layout(binding = DIFF_HEAT_ERRORS, r32f) uniform readonly image2D errors;
layout(binding = DIFF_HEAT_TARGET, rgba32f) uniform restrict writeonly image2D target;

const uint RAMP[] = uint[](HEAT_RAMP);
const float LAST_STEP = float(RAMP.length() - 1);

vec3 colour_of(uint hex)
{
    return unpackUnorm4x8(hex).bgr;
}

// A place on the ramp. On the logarithmic scale, even the smallest error is clearly not black.
float place_of(float value)
{
    if (params.scale == HEAT_LINEAR)
        return LAST_STEP * value;
    return value > 0.0 ? max(LAST_STEP + log(value) / log(10.0), 0.75) : 0.0;
}

vec3 ramp(float place)
{
    vec3 colour = colour_of(RAMP[0]);
    [[unroll]] for (int i = 1; i < RAMP.length(); i++)
        colour = mix(colour, colour_of(RAMP[i]), clamp(place - float(i - 1), 0.0, 1.0));
    return colour;
}

void main()
{
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, params.size)))
        return;
    float value = params.scale == HEAT_BLANK ? 0.0 : imageLoad(map, pixel).x;
    vec3 colour = value < 0.0 ? colour_of(HEAT_NOT_COUNTED) : ramp(place_of(value));
    if (isinf(imageLoad(errors, pixel).x))
        colour = colour_of(HEAT_NOT_FINITE);
    imageStore(target, pixel, vec4(linear_from_srgb(colour), 1.0));
}
