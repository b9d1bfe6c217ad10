// The last offline pass; offline.h gives the plan. Where few samples were found, an edge's course through
// the neighbouring pixels tells more than they did.
#include "shaders/offline/pass.glsl"

void main()
{
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, params.output_size)))
        return;

    vec4 colours[9];
    float level = DARKEST;
    [[unroll]] for (int i = 0; i < 9; i++) {
        colours[i] = imageLoad(old_estimate, neighbour(pixel, i));
        level += brightness(colours[i].rgb) / 9.0;
    }
    float own = brightness(colours[4].rgb);

    // Each pixel's seven notes, and its brightness in place of the eighth.
    nvec4 features[18];
    [[unroll]] for (int i = 0; i < 9; i++) {
        load_notes(neighbour(pixel, i), features[2 * i], features[2 * i + 1]);
        float relative = stops(brightness(colours[i].rgb), 1.0 / level) - (i == 4 ? 0.0 : stops(own, 1.0 / level));
        features[2 * i + 1].w = nvec4(relative).x;
    }
    nvec4 pulls[2];
    offline_polish(features, pulls);

    // A pull may be negative, which sharpens; the clamp keeps the result among the colours around.
    vec4 result = colours[4], lowest = colours[4], highest = colours[4];
    [[unroll]] for (int i = 0; i < 8; i++) {
        vec4 other = colours[i < 4 ? i : i + 1];
        // A far brighter neighbour would swamp the pixel at the least pull.
        float damping = (own + 0.05 * level) / (own + brightness(other.rgb) + 0.1 * level);
        result += 0.25 * float(pulls[i / 4][i % 4]) * damping * (other - colours[4]);
        lowest = min(lowest, other);
        highest = max(highest, other);
    }
    store_estimate(pixel, clamp(result, lowest, highest));
}
