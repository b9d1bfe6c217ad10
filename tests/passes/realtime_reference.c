/* The real-time stages with fixed weights, against a plain version in doubles on seeded noise. */
#include <string.h>

#include "tests/support/shot.h"

static struct shot_sample see_noise(float x, float y, int frame)
{
    struct shot_sample sample = {.depth = 1 + shot_noise(x, y, frame + 100),
                                 .reactive = (float)(shot_noise(x, y, 7) < 0.1F)};
    /* Each frame has its own brightness, so that much of the history is out of range. */
    for (int c = 0; c < 4; c++)
        sample.colour[c] = (0.2F + shot_noise(x, y, 4 * frame + c)) * (c < 3 && frame % 2 ? 2.5F : 0.8F);
    for (int axis = 0; axis < 2; axis++)
        sample.motion[axis] = 3 * shot_noise(x, y, 2 * frame + axis + 200) - 1.5F;
    return sample;
}

static void double_the_exposure(struct ring_frame *state, int frame)
{
    state->exposure = frame < 2 ? 1 : 2;
}

struct colour {
    double v[4];
};

static double kernel(int filter, double distance)
{
    double x = fabs(distance);
    if (filter == HISTORY_BILINEAR)
        return fmax(1 - x, 0);
    if (filter == HISTORY_CATMULL_ROM)
        return x < 1   ? 1.5 * x * x * x - 2.5 * x * x + 1
               : x < 2 ? -0.5 * x * x * x + 2.5 * x * x - 4 * x + 2
                       : 0;
    return x == 0 ? 1 : 3 * sin(M_PI * x) * sin(M_PI * x / 3) / (M_PI * M_PI * x * x);
}

static struct colour fetch(const struct shot_result *result, int frame, int filter, double x, double y)
{
    struct colour fetched;
    for (int c = 0; c < 4; c++) {
        double sum = 0, total = 0, low = INFINITY, high = -INFINITY;
        for (int i = 0; i < 36; i++) {
            int column = (int)floor(x) + i % 6 - 2, row = (int)floor(y) + i / 6 - 2;
            double texel = shot_colour(result, CLAMP(column, 0, result->size.x - 1),
                                       CLAMP(row, 0, result->size.y - 1), frame)[c];
            double weight = kernel(filter, column - x) * kernel(filter, row - y);
            if (filter == HISTORY_CATMULL_ROM) /* without the part that reaches the corners */
                weight -= (kernel(filter, column - x) - kernel(HISTORY_BILINEAR, column - x)) *
                          (kernel(filter, row - y) - kernel(HISTORY_BILINEAR, row - y));
            sum += weight * texel;
            total += weight;
            if (i % 6 / 2 == 1 && i / 6 / 2 == 1) {
                low = fmin(low, texel);
                high = fmax(high, texel);
            }
        }
        fetched.v[c] = CLAMP(sum / total, low - fmin(low, high - low) / 4, high + fmin(high, high - low) / 4);
    }
    return fetched;
}

static double pq(double light)
{
    double power = pow(light / 100, 0.1593017578125);
    return pow((0.8359375 + 18.8515625 * power) / (1 + 18.6875 * power), 78.84375);
}

static double largest(const double v[3])
{
    return fmax(fabs(v[0]), fmax(fabs(v[1]), fabs(v[2])));
}

static struct colour to_space(struct colour colour, const struct resolver_settings *settings, double level)
{
    bool compress = settings->hdr_weights && settings->rectify_space != SPACE_ICTCP;
    double divisor = compress ? level + largest(colour.v) : 1;
    double r = colour.v[0] / divisor, g = colour.v[1] / divisor, b = colour.v[2] / divisor;
    if (settings->rectify_space == SPACE_RGB)
        return (struct colour){{r, g, b}};
    if (settings->rectify_space == SPACE_YCOCG)
        return (struct colour){{r / 4 + g / 2 + b / 4, r / 2 - b / 2, g / 2 - r / 4 - b / 4}};
    /* BT.2087 to Rec. 2020 primaries, then BT.2100. */
    double wide[3] = {0.627404 * r + 0.329283 * g + 0.043313 * b, 0.069097 * r + 0.919540 * g + 0.011362 * b,
                      0.016391 * r + 0.088013 * g + 0.895595 * b};
    double l = pq((1688 * wide[0] + 2146 * wide[1] + 262 * wide[2]) / 4096);
    double m = pq((683 * wide[0] + 2951 * wide[1] + 462 * wide[2]) / 4096);
    double s = pq((99 * wide[0] + 309 * wide[1] + 3688 * wide[2]) / 4096);
    return (struct colour){
        {(l + m) / 2, (6610 * l - 13613 * m + 7003 * s) / 4096, (17933 * l - 17390 * m - 543 * s) / 4096}};
}

/* Inverts to_space by damped Newton steps, so as to share no formula with the shader. */
static struct colour from_space(struct colour point, struct colour guess,
                                const struct resolver_settings *settings, double level)
{
    for (int step = 0; step < 40; step++) {
        struct colour here = to_space(guess, settings, level);
        double slopes[3][3];
        for (int c = 0; c < 3; c++) {
            struct colour nudged = guess;
            nudged.v[c] += 1e-6;
            struct colour there = to_space(nudged, settings, level);
            for (int axis = 0; axis < 3; axis++)
                slopes[c][axis] = (there.v[axis] - here.v[axis]) / 1e-6;
        }
        for (int c = 0; c < 3; c++) { /* Cramer's rule */
            const double *p = slopes[(c + 1) % 3], *q = slopes[(c + 2) % 3];
            double above = 0, below = 0;
            for (int axis = 0; axis < 3; axis++) {
                double cross = p[(axis + 1) % 3] * q[(axis + 2) % 3] - p[(axis + 2) % 3] * q[(axis + 1) % 3];
                above += cross * (point.v[axis] - here.v[axis]);
                below += cross * slopes[c][axis];
            }
            guess.v[c] += 0.5 * above / below;
        }
    }
    return guess;
}

static struct colour rectify(struct colour history, const struct colour near[9], struct colour mean,
                             const struct resolver_settings *settings)
{
    double level = largest(mean.v);
    struct colour point = to_space(history, settings, level);
    double centre[3], extent[3], reach[3];
    for (int axis = 0; axis < 3; axis++) {
        double low = INFINITY, high = -INFINITY, sum = 0, squares = 0;
        for (int i = 0; i < 9; i++) {
            double value = to_space(near[i], settings, level).v[axis];
            low = fmin(low, value), high = fmax(high, value), sum += value / 9, squares += value * value / 9;
        }
        if (settings->rectify == RECTIFY_VARIANCE) {
            double deviation = settings->gamma * sqrt(fmax(squares - sum * sum, 0));
            low = fmax(low, sum - deviation), high = fmin(high, sum + deviation);
        }
        centre[axis] = (low + high) / 2, extent[axis] = (high - low) / 2;
    }
    for (int axis = 0; axis < 3; axis++)
        reach[axis] = (point.v[axis] - centre[axis]) / (extent[axis] + 1e-3 * largest(extent) + 1e-12);
    for (int axis = 0; axis < 3; axis++)
        point.v[axis] = settings->rectify == RECTIFY_CLAMP
                            ? CLAMP(point.v[axis], centre[axis] - extent[axis], centre[axis] + extent[axis])
                            : centre[axis] + (point.v[axis] - centre[axis]) / fmax(largest(reach), 1);
    struct colour moved = from_space(point, mean, settings, level);
    moved.v[3] = history.v[3];
    return moved;
}

static double luminance(struct colour colour)
{
    return 0.2126 * colour.v[0] + 0.7152 * colour.v[1] + 0.0722 * colour.v[2];
}

static double spline(double distance)
{
    double x = fabs(distance);
    return x < 0.5 ? 0.75 - x * x : (1.5 - x) * (1.5 - x) / 2;
}

/* One pixel, from the shader's own result for the frame before. */
static struct colour expected_pixel(const struct shot *shot, const struct resolver_settings *settings,
                                    const struct shot_result *result, int x, int y, int frame)
{
    struct ring_frame state = shot_frame(shot, frame);
    struct shot_sample own = shot_pixel(shot, x, y, frame), front = own;
    struct colour near[9], mean = {0}, low = {{9, 9, 9, 9}}, high = {0};
    for (int i = 0; i < 9; i++) {
        int dx = i % 3 - 1, dy = i / 3 - 1;
        struct shot_sample sample = shot_pixel(shot, x + dx, y + dy, frame);
        if (sample.depth < front.depth &&
            (settings->dilation == DILATION_3X3 || (settings->dilation == DILATION_CROSS && !(dx && dy))))
            front = sample;
        for (int c = 0; c < 4; c++) {
            near[i].v[c] = sample.colour[c];
            mean.v[c] +=
                spline((float)dx + state.jitter.x) * spline((float)dy + state.jitter.y) * sample.colour[c];
            low.v[c] = fmin(low.v[c], sample.colour[c]), high.v[c] = fmax(high.v[c], sample.colour[c]);
        }
    }
    double from_x = x + (double)front.motion[0], from_y = y + (double)front.motion[1];
    if (frame == 0 || from_x <= -0.75 || from_y <= -0.75 || from_x >= result->size.x - 0.25 ||
        from_y >= result->size.y - 0.25)
        return near[4];

    struct colour history = fetch(result, frame - 1, settings->history_filter, from_x, from_y);
    for (int c = 0; c < 3; c++)
        history.v[c] *= state.exposure / shot_frame(shot, frame - 1).exposure;
    double before = luminance(history), now = CLAMP(before, luminance(low), luminance(high));
    double change =
        settings->hdr_weights ? fabs(before - now) / fmax(before, now) : fmin(fabs(before - now), 1);
    double fresh = settings->blend + settings->velocity_blend * hypotf(front.motion[0], front.motion[1]) +
                   settings->luminance_blend * change;
    double share = fmax(1 - fresh, 0) * (1 - own.reactive * settings->reactive_scale);
    if (settings->rectify != RECTIFY_OFF)
        history = rectify(history, near, mean, settings);
    for (int c = 0; c < 4; c++) {
        double kept =
            settings->rectify == RECTIFY_OFF ? history.v[c] : CLAMP(history.v[c], low.v[c], high.v[c]);
        history.v[c] = share * kept + (1 - share) * near[4].v[c];
    }
    return history;
}

static void compare(const struct resolver_settings *settings, int width, int height)
{
    const struct shot shot = {
        .layout =
            {.width = width, .height = height, .is_float = true, .has_alpha = true, .has_reactive = true},
        .frames = 4,
        .see = see_noise,
        .adjust = double_the_exposure,
    };
    struct shot_result result = shot_resolve(&shot, settings);
    /* The PQ curve's powers of 79 magnify rounding. */
    double tolerance = settings->rectify_space == SPACE_ICTCP ? 5e-3 : 2e-4;
    for (int frame = 0; frame < shot.frames; frame++) {
        for (int i = 0; i < width * height; i++) {
            struct colour expected = expected_pixel(&shot, settings, &result, i % width, i / width, frame);
            for (int c = 0; c < 4; c++)
                assert_near(shot_colour(&result, i % width, i / width, frame)[c], expected.v[c], tolerance);
        }
    }
    shot_result_free(&result);
}

static void textbook_matches_at_every_size(void **state)
{
    (void)state;
    compare(&RESOLVER_TEXTBOOK, 1, 1);
    compare(&RESOLVER_TEXTBOOK, 1, 9);
    compare(&RESOLVER_TEXTBOOK, 33, 17);
}

static void each_dilation_and_history_filter_matches(void **state)
{
    (void)state;
    const int choices[][2] = {{DILATION_OFF, HISTORY_LANCZOS},
                              {DILATION_CROSS, HISTORY_CATMULL_ROM},
                              {DILATION_3X3, HISTORY_BILINEAR}};
    for (size_t i = 0; i < COUNT_OF(choices); i++) {
        struct resolver_settings settings = RESOLVER_TEXTBOOK;
        settings.rectify = RECTIFY_OFF;
        settings.dilation = choices[i][0];
        settings.history_filter = choices[i][1];
        compare(&settings, 19, 11);
    }
}

static void each_rectification_matches_in_each_space(void **state)
{
    (void)state;
    struct resolver_settings settings = RESOLVER_TEXTBOOK;
    settings.gamma = 0.9F;
    for (settings.rectify = RECTIFY_CLAMP; settings.rectify <= RECTIFY_VARIANCE; settings.rectify++) {
        for (settings.rectify_space = SPACE_RGB; settings.rectify_space <= SPACE_ICTCP;
             settings.rectify_space++) {
            settings.hdr_weights = settings.rectify == RECTIFY_VARIANCE;
            compare(&settings, 13, 7);
        }
    }
}

static void each_blend_term_matches(void **state)
{
    (void)state;
    struct resolver_settings settings = RESOLVER_TEXTBOOK;
    settings.rectify = RECTIFY_OFF;
    settings.blend = 0.2F;
    settings.velocity_blend = 0.1F;
    settings.luminance_blend = 0.7F;
    settings.reactive_scale = 0.5F;
    compare(&settings, 19, 11);
    settings.hdr_weights = true;
    compare(&settings, 19, 11);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(textbook_matches_at_every_size),
        cmocka_unit_test(each_dilation_and_history_filter_matches),
        cmocka_unit_test(each_rectification_matches_in_each_space),
        cmocka_unit_test(each_blend_term_matches),
    };
    return cmocka_run_group_tests(tests, test_device_open, test_device_close);
}
