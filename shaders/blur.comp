#version 460
// The reconstruction filter of motion blur, after McGuire et al. 2012, "A Reconstruction Filter for
// Plausible Motion Blur". A pixel is built from two layers, each weighted by the time it is in view:
//   1. its own surface and what lies behind it, averaged along its own streak;
//   2. nearer surfaces that sweep over it, found along the fastest streak around (NeighborMax).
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

ivec2 walk_offset(walk path, float along)
{
    return ivec2(roundEven(along * path.direction));
}

// Sums are of differences from the pixel's own colour, so that a flat colour stays exactly as it is.
vec4 own_layer(ivec2 pixel, surface own)
{
    if (length(own.streak) < SHORTEST_HALF_STREAK)
        return vec4(0.0);

    walk path = walk_along(own.streak, pixel);
    vec4 sum = vec4(0.0);
    float total = 1e-6; // of the pixel itself, should every tap be hidden
    for (int i = -path.steps; i <= path.steps; i++) {
        float along = path.start + float(i) * path.stride;
        surface tap = surface_at(pixel + walk_offset(path, along));
        float weight = time_covering(path.radius, along) * (1.0 - occlusion(own, tap));
        sum += weight * (tap.colour - own.colour);
        total += weight;
    }
    return sum / total;
}

vec4 lay_occluders_over(vec4 below, ivec2 pixel, surface own, vec2 fastest)
{
    walk path = walk_along(fastest, pixel);
    vec2 onto_path = path.direction / dot(path.direction, path.direction);
    vec4 sum = vec4(0.0);
    float coverage = 0.0;
    for (int i = -path.steps; i <= path.steps; i++) {
        float along = path.start + float(i) * path.stride;
        surface tap = surface_at(pixel + walk_offset(path, along));
        float radius = abs(dot(tap.streak, onto_path));
        float weight = path.stride * time_covering(radius, along) * occlusion(own, tap);
        sum += weight * (tap.colour - own.colour);
        coverage += weight;
    }
    return sum / max(coverage, 1.0) + below * max(1.0 - coverage, 0.0);
}

void main()
{
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, params.size)))
        return;

    surface own = surface_at(pixel);
    vec2 fastest = half_streak(imageLoad(neighbour_max, pixel / params.tile_size).xy);
    vec4 change = vec4(0.0);
    if (length(fastest) >= SHORTEST_HALF_STREAK)
        change = lay_occluders_over(own_layer(pixel, own), pixel, own, fastest);
    imageStore(target, pixel, own.colour + change);
}
