// Fetches the history from where the pixel's surface was one frame earlier.

struct History {
    bool exists;
    vec4 colour;          // through the chosen filter, at this frame's exposure
    vec4 bilinear;        // the same, blurred: the difference is the detail that resampling wears away
    vec4 lowest, highest; // what the four nearest texels allow it to be
    vec2 fraction;
    vec4 memory;          // what the network noted last frame
};

const int MOST_TAPS = 6;

// Weights of the texels at -2..3 for a point `f` past texel 0.
float[MOST_TAPS] filter_taps(float f)
{
    float g = 1.0 - f;
    if (history_filter == HISTORY_BILINEAR)
        return float[](0.0, 0.0, g, f, 0.0, 0.0);
    if (history_filter == HISTORY_CATMULL_ROM)
        return float[](0.0, -0.5 * f * g * g, g + f * g * (1.0 - 1.5 * f), f + f * g * (1.0 - 1.5 * g),
                       -0.5 * f * f * g, 0.0);

    // Lanczos with three lobes. sin(pi x) differs from tap to tap only in sign, so normalising cancels it.
    float taps[MOST_TAPS];
    float sum = 0.0;
    [[unroll]] for (int i = 0; i < MOST_TAPS; i++) {
        float x = float(i - 2) - clamp(f, 1e-6, 1.0 - 1e-6);
        float angle = radians(60.0) * x;
        // Vulkan bounds only the absolute error of sin, which is useless near 0.
        float window = abs(angle) < 0.1 ? angle - angle * angle * angle / 6.0 : sin(angle);
        taps[i] = (i % 2 == 0 ? -window : window) / (x * x);
        sum += taps[i];
    }
    [[unroll]] for (int i = 0; i < MOST_TAPS; i++)
        taps[i] /= sum;
    return taps;
}

bool filter_reaches(int tap)
{
    int unused = history_filter == HISTORY_BILINEAR ? 2 : history_filter == HISTORY_CATMULL_ROM ? 1 : 0;
    return tap >= unused && tap < MOST_TAPS - unused;
}

// Without a history, `stand_in` takes its place, so that no later step sees undefined memory.
History reproject(ivec2 pixel, vec2 motion, vec4 stand_in)
{
    History history;
    vec2 position = vec2(pixel) + motion;
    // Jitter reaches half a pixel past the border, and the edge texel is a fair guess there.
    history.exists = params.previous_layer >= 0 && all(greaterThan(position, vec2(-0.75))) &&
                     all(lessThan(position, vec2(params.size) - 0.25));
    history.fraction = fract(motion);
    history.colour = history.bilinear = history.lowest = history.highest = stand_in;
    history.memory = vec4(1.0, 0.0, 0.0, 0.0);
    if (!history.exists)
        return history;

    ivec2 corner = pixel + ivec2(floor(motion));
    float across[MOST_TAPS] = filter_taps(history.fraction.x);
    float down[MOST_TAPS] = filter_taps(history.fraction.y);
    vec4 filtered = vec4(0.0);
    vec4 nearest[4];
    [[unroll]] for (int y = 0; y < MOST_TAPS; y++) {
        vec4 row = vec4(0.0);
        [[unroll]] for (int x = 0; x < MOST_TAPS; x++) {
            if (!filter_reaches(x) || !filter_reaches(y))
                continue;
            vec4 texel = imageLoad(old_history, inside(corner + ivec2(x - 2, y - 2)));
            row += across[x] * texel;
            if (x / 2 == 1 && y / 2 == 1)
                nearest[x % 2 + y % 2 * 2] = texel;
        }
        if (filter_reaches(y))
            filtered += down[y] * row;
    }

    vec4 exposure = vec4(vec3(params.exposure_ratio), 1.0);
    vec4 shares = bilinear_weights(history.fraction);
    vec4 lowest = exposure * min(min(nearest[0], nearest[1]), min(nearest[2], nearest[3]));
    vec4 highest = exposure * max(max(nearest[0], nearest[1]), max(nearest[2], nearest[3]));
    // A peak between texels may overshoot a little, but beside a bright light the filter's lobes would
    // otherwise ring far below black. On a flat colour the margin is 0, which keeps it exact.
    vec4 spread = highest - lowest;
    history.lowest = lowest - 0.25 * min(abs(lowest), spread);
    history.highest = highest + 0.25 * min(abs(highest), spread);
    history.colour = clamp(exposure * filtered, history.lowest, history.highest);
    history.bilinear = exposure * (mat4(nearest[0], nearest[1], nearest[2], nearest[3]) * shares);

    if (weights == WEIGHTS_LEARNED) {
        history.memory = vec4(0.0);
        [[unroll]] for (int i = 0; i < 4; i++)
            history.memory += shares[i] * imageLoad(old_memory, inside(corner + ivec2(i % 2, i / 2)));
    }
    return history;
}
