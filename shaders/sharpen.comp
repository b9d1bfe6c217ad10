#version 460
// Contrast-adaptive sharpening: adds back a pixel's difference from its four neighbours, fully where they
// are alike and less as their contrast grows. Contrast is a ratio, so no range is assumed: nothing is
// clipped, and exposure does not change the effect.

#include "shaders/lib/colour.glsl"
#include "shaders/sharpen.h"

layout(local_size_x = 16, local_size_y = 8) in;

layout(push_constant) uniform push { sharpen_params params; };
layout(binding = SHARPEN_SOURCE, rgba32f) uniform restrict readonly image2D source;
layout(binding = SHARPEN_TARGET, rgba32f) uniform restrict writeonly image2D target;

const float FULL_GAIN = 2.0;
const ivec2 NEIGHBOURS[4] = {ivec2(0, -1), ivec2(-1, 0), ivec2(1, 0), ivec2(0, 1)};

// Compares two premultiplied colours at the lower of their alphas, so that a change in coverage alone is
// not detail and a silhouette gets no fringe.
vec3 colour_difference(vec4 first, vec4 second)
{
    if (first.a > max(second.a, 0.0))
        first.rgb *= max(second.a, 0.0) / first.a;
    if (second.a > max(first.a, 0.0))
        second.rgb *= max(first.a, 0.0) / second.a;
    return first.rgb - second.rgb;
}

void main()
{
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, params.size)))
        return;

    vec4 centre = imageLoad(source, pixel);
    vec3 detail = vec3(0.0), lowest = centre.rgb;
    float darkest = max_of(centre.rgb), brightest = darkest;
    [[unroll]] for (int i = 0; i < 4; i++) {
        vec4 neighbour = imageLoad(source, clamp(pixel + NEIGHBOURS[i], ivec2(0), params.size - 1));
        detail += 0.25 * colour_difference(centre, neighbour);
        lowest = min(lowest, neighbour.rgb);
        darkest = min(darkest, max_of(neighbour.rgb));
        brightest = max(brightest, max_of(neighbour.rgb));
    }

    // Detail grows as 1 / likeness, so the power must be above 1 for a highlight to leave no dark ring.
    float likeness = darkest > 0.0 ? darkest / brightest : 0.0;
    float gain = FULL_GAIN * params.amount * likeness * sqrt(likeness);

    // A weak channel of a saturated colour could still be pushed below zero.
    vec3 sharpened = max(centre.rgb + gain * detail, min(lowest, 0.5 * lowest));
    imageStore(target, pixel, vec4(sharpened, centre.a));
}
