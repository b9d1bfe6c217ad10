#version 460
// The reconstruction filter of motion blur, after McGuire et al. 2012, "A Reconstruction Filter for
// Plausible Motion Blur". A pixel is built from two layers, each weighted by the time it is in view:
//   1. its own surface and what lies behind it, averaged along its own streak;
//   2. nearer surfaces that sweep over it, found along the two streaks that NeighborMax gives.
// Where everything moves alike, that is exactly the average over the shutter, whatever the depth.

#include "shaders/lib/blur.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

layout(binding = BLUR_GUIDE, rg32ui) uniform restrict readonly uimage2D guides;
layout(binding = BLUR_NEIGHBOUR_MAX, rgba32f) uniform restrict readonly image2D neighbour_max;
layout(binding = BLUR_SOURCE, rgba32f) uniform restrict readonly image2D source;
layout(binding = BLUR_TARGET, rgba32f) uniform restrict writeonly image2D target;

const float SHORTEST_HALF_STREAK = 0.25; // streaks under half a pixel are skipped
const float SAME_DEPTH = 0.01;           // relative
const float SAME_STREAK = 0.25;          // relative

struct surface {
    vec4 colour;
    vec2 streak; // half of it
    float depth;
};

surface surface_at(ivec2 pixel)
{
    pixel = clamp(pixel, ivec2(0), params.size - 1);
    guide found = guide_unpack(imageLoad(guides, pixel));
    return surface(imageLoad(source, pixel), half_streak(found.motion), found.depth);
}

// How far `other` is a separate surface in front of `own`, 0 to 1. At one depth, the faster is in front.
float occlusion(surface own, surface other)
{
    float tolerance = max(SAME_STREAK * length(own.streak), SHORTEST_HALF_STREAK);
    float separate = clamp(distance(own.streak, other.streak) / tolerance - 1.0, 0.0, 1.0);
    float lead = (own.depth - other.depth) / (SAME_DEPTH * min(own.depth, other.depth));
    bool is_faster = dot(other.streak, other.streak) > dot(own.streak, own.streak);
    return separate * clamp(lead + float(is_faster), 0.0, 1.0);
}

// The area under a tent of half-width 1 from its middle to x.
float tent_area(float x)
{
    x = clamp(x, -1.0, 1.0);
    return x - 0.5 * x * abs(x);
}

// The share of the shutter for which a pixel that sweeps `radius` each way covers one `apart` from it.
float time_covering(float radius, float apart)
{
    radius = max(radius, 1e-3);
    return (tent_area(apart + radius) - tent_area(apart - radius)) / (2.0 * radius);
}

// Taps along a streak, measured along its longer axis: one on every pixel while the samples suffice, and
// beyond that spread out and dithered.
struct walk {
    vec2 direction;
    float radius;
    int steps; // on each side
    float stride;
    float start;
};

walk walk_along(vec2 streak, ivec2 pixel)
{
    float radius = max(abs(streak.x), abs(streak.y));
    int needed = int(ceil(radius));
    int steps = min(needed, params.samples / 2);
    float stride = float(needed) / float(steps);
    // The R2 sequence. It is the same in every frame, so that it does not flicker.
    float dither = float((uint(pixel.x) * 49471u + uint(pixel.y) * 37345u) & 0xffffu) / 65536.0 - 0.5;
    return walk(streak / radius, radius, steps, stride, steps < needed ? dither * stride : 0.0);
}

// Weighted sums of differences from the pixel's own colour, so that a flat colour stays exactly as it is.
struct layers {
    vec4 own, front;
    float own_weight, front_coverage;
};

// Walks along `streak` for either layer or both. Surfaces in front that move more nearly along `other_way`
// are left to the walk in that direction.
void gather(inout layers sums, ivec2 pixel, surface own, vec2 streak, bool for_own, bool for_front, vec2 other_way)
{
    if (length(streak) < SHORTEST_HALF_STREAK)
        return;

    walk path = walk_along(streak, pixel);
    vec2 onto_path = path.direction / dot(path.direction, path.direction);
    vec2 this_way = normalize(streak);
    for (int i = -path.steps; i <= path.steps; i++) {
        float along = path.start + float(i) * path.stride;
        surface tap = surface_at(pixel + ivec2(roundEven(along * path.direction)));
        float in_front = occlusion(own, tap);

        float weight = for_own ? time_covering(path.radius, along) * (1.0 - in_front) : 0.0;
        sums.own += weight * (tap.colour - own.colour);
        sums.own_weight += weight;

        bool counts = for_front && abs(dot(tap.streak, this_way)) >= abs(dot(tap.streak, other_way));
        float coverage = counts ? path.stride * time_covering(abs(dot(tap.streak, onto_path)), along) * in_front : 0.0;
        sums.front += coverage * (tap.colour - own.colour);
        sums.front_coverage += coverage;
    }
}

vec2 way_of(vec2 streak)
{
    return length(streak) < SHORTEST_HALF_STREAK ? vec2(0.0) : normalize(streak);
}

void main()
{
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, params.size)))
        return;

    surface own = surface_at(pixel);
    vec4 around = imageLoad(neighbour_max, pixel / params.tile_size);
    vec2 fastest = half_streak(around.xy), across = half_streak(around.zw);

    // Most pixels move much like the fastest near them, and then one walk serves both layers.
    bool is_fastest = distance(own.streak, fastest) < 0.5 * SAME_STREAK * length(fastest);
    layers sums = layers(vec4(0.0), vec4(0.0), 1e-6, 0.0); // the pixel itself, should every tap be hidden
    gather(sums, pixel, own, own.streak, true, is_fastest, way_of(across));
    gather(sums, pixel, own, is_fastest ? vec2(0.0) : fastest, false, true, way_of(across));
    gather(sums, pixel, own, across, false, true, way_of(fastest));

    vec4 behind = sums.own / sums.own_weight * max(1.0 - sums.front_coverage, 0.0);
    imageStore(target, pixel, own.colour + behind + sums.front / max(sums.front_coverage, 1.0));
}
