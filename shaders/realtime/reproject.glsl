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
float[MOST_TAPS] linear_taps(float f)
{
    return float[](0.0, 0.0, 1.0 - f, f, 0.0, 0.0);
}

float[MOST_TAPS] filter_taps(float f)
{
    float g = 1.0 - f;
    if (history_filter == HISTORY_BILINEAR)
        return linear_taps(f);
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

// Catmull-Rom leaves out its four corners, which weigh under 0.4% each and would cost a twelfth of the pass.
bool filter_reaches(int x, int y)
{
    ivec2 steps_out = max(ivec2(2 - x, 2 - y), ivec2(x - 3, y - 3));
    return history_filter == HISTORY_LANCZOS || steps_out.x + steps_out.y <= int(history_filter == HISTORY_CATMULL_ROM);
}

vec4 filter_history(ivec2 corner, vec2 fraction, out vec4 nearest[4])
{
    float across[MOST_TAPS] = filter_taps(fraction.x), down[MOST_TAPS] = filter_taps(fraction.y);
    float linear_across[MOST_TAPS] = linear_taps(fraction.x), linear_down[MOST_TAPS] = linear_taps(fraction.y);
    vec4 sum = vec4(0.0);
    [[unroll]] for (int y = 0; y < MOST_TAPS; y++) {
        [[unroll]] for (int x = 0; x < MOST_TAPS; x++) {
            if (!filter_reaches(x, y))
                continue;
            vec4 texel = OLD_HISTORY_AT(inside(corner + ivec2(x - 2, y - 2)));
            bool inner_column = x / 2 == 1, inner_row = y / 2 == 1;
            float weight = across[x] * down[y];
            if (history_filter == HISTORY_CATMULL_ROM) // each axis sharpens the bilinear result by itself
                weight = !inner_column ? across[x] * linear_down[y]
                         : !inner_row  ? linear_across[x] * down[y]
                                       : across[x] * linear_down[y] + linear_across[x] * (down[y] - linear_down[y]);
            sum += weight * texel;
            if (inner_column && inner_row)
                nearest[x % 2 + y % 2 * 2] = texel;
        }
    }
    return sum;
}

// Without a history, `stand_in` takes its place, so that no later step sees undefined memory. The texels
// are read all the same: a branch would keep their loads from overlapping the others.
History reproject(ivec2 pixel, vec2 motion, vec4 stand_in)
{
    History history;
    vec2 position = vec2(pixel) + motion;
    // Jitter reaches half a pixel past the border, and the edge texel is a fair guess there.
    history.exists = params.previous_layer >= 0 && all(greaterThan(position, vec2(-0.75))) &&
                     all(lessThan(position, vec2(params.size) - 0.25));
    history.fraction = motion - floor(motion);
    ivec2 corner = pixel + ivec2(floor(motion));

    vec4 nearest[4];
    vec4 filtered = filter_history(corner, history.fraction, nearest);
    vec4 memory = textureLod(old_memory, (position + 0.5) / vec2(params.size), 0.0);

    vec4 exposure = vec4(vec3(params.exposure_ratio), 1.0);
    vec4 bilinear = mat4(nearest[0], nearest[1], nearest[2], nearest[3]) * bilinear_weights(history.fraction);
    vec4 lowest = min(min(nearest[0], nearest[1]), min(nearest[2], nearest[3]));
    vec4 highest = max(max(nearest[0], nearest[1]), max(nearest[2], nearest[3]));
    history.bilinear = history.exists ? exposure * bilinear : stand_in;
    filtered = history.exists ? exposure * filtered : stand_in;
    lowest = history.exists ? exposure * lowest : stand_in;
    highest = history.exists ? exposure * highest : stand_in;
    history.memory = history.exists ? memory : vec4(1.0, 0.0, 0.0, 0.0);

    // A peak between texels may overshoot a little, but beside a bright light the filter's lobes would
    // otherwise ring far below black. On a flat colour the margin is 0, which keeps it exact.
    vec4 spread = highest - lowest;
    history.lowest = lowest - 0.25 * min(abs(lowest), spread);
    history.highest = highest + 0.25 * min(abs(highest), spread);
    history.colour = clamp(filtered, history.lowest, history.highest);
    return history;
}
