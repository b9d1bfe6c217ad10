#include "engine/sharpen.h"

#include <string.h>

#include "tests/support/device.h"

enum {
    WIDTH = 37,
    HEIGHT = 19,
    VALUES = 4 * WIDTH * HEIGHT
};

static float picture[VALUES];

static float *sharpen_picture(int width, int height, float amount)
{
    struct error error;
    struct sharpen sharpen;
    assert_ok(sharpen_create(&sharpen, test_device.scope, &(struct sharpen_settings){amount},
                             (ivec2){width, height}, &error),
              error);
    struct gpu_image *source = test_image(GPU_RGBA32F, width, height);
    test_upload(source, 0, picture);
    return test_download(sharpen_apply(&sharpen, test_device.commands, source), 0);
}

static void fill(float low, float high, uint64_t seed)
{
    struct random random = {seed};
    for (int i = 0; i < VALUES; i++)
        picture[i] = i % 4 == 3 ? 1 : random_float(&random, low, high);
}

static double reference_opaque(int width, int height, int x, int y, int channel, double amount)
{
    const int xs[] = {x, x - 1, x + 1, x, x}, ys[] = {y, y, y, y - 1, y + 1};
    double darkest = INFINITY, brightest = -INFINITY, lowest = INFINITY, around = 0;
    for (int i = 0; i < 5; i++) {
        const float *tap = &picture[4 * (CLAMP(ys[i], 0, height - 1) * width + CLAMP(xs[i], 0, width - 1))];
        double brightness = fmaxf(tap[0], fmaxf(tap[1], tap[2]));
        darkest = fmin(darkest, brightness);
        brightest = fmax(brightest, brightness);
        lowest = fmin(lowest, tap[channel]);
        around += i ? tap[channel] / 4.0 : 0;
    }
    double centre = picture[4 * (y * width + x) + channel];
    double gain = darkest > 0 ? 2 * amount * pow(darkest / brightest, 1.5) : 0;
    return fmax(centre + gain * (centre - around), lowest < 0 ? lowest : lowest / 2);
}

static void matches_the_reference(void **state)
{
    (void)state;
    static const ivec2 sizes[] = {{1, 1}, {2, 5}, {WIDTH, HEIGHT}};
    for (size_t s = 0; s < COUNT_OF(sizes); s++) {
        int width = sizes[s].x, height = sizes[s].y;
        fill(-0.1F, 3, s);
        float *result = sharpen_picture(width, height, 0.7F);
        for (int i = 0; i < 4 * width * height; i++)
            assert_near(
                result[i],
                i % 4 == 3 ? 1 : reference_opaque(width, height, i / 4 % width, i / 4 / width, i % 4, 0.7F),
                1e-5);
        free(result);
    }
}

static void flats_are_unchanged_and_a_hot_pixel_leaves_no_ring(void **state)
{
    (void)state;
    static const float levels[] = {0, 1, 60000, -0.01F, 0.18F};
    const int hot = 4 * (9 * WIDTH + 20);
    for (size_t l = 0; l < COUNT_OF(levels); l++) {
        fill(levels[l], levels[l], 0);
        float *result = sharpen_picture(WIDTH, HEIGHT, 1);
        assert_memory_equal(result, picture, sizeof picture);
        free(result);

        picture[hot] = picture[hot + 1] = picture[hot + 2] = 60000;
        result = sharpen_picture(WIDTH, HEIGHT, 1);
        for (int i = 0; i < VALUES; i++)
            assert_near(result[i], picture[i], 0.005 * fabsf(picture[i]));
        free(result);
    }
}

static void a_soft_edge_steepens_alike_at_any_exposure(void **state)
{
    (void)state;
    static const float edge[] = {0.4F, 0.45F, 0.55F, 0.6F};
    float steps[2];
    for (int bright = 0; bright < 2; bright++) {
        float exposure = bright ? 4096 : 1;
        for (int i = 0; i < VALUES; i++)
            picture[i] = i % 4 == 3 ? 1 : exposure * edge[CLAMP(i / 4 % WIDTH - 10, 0, 3)];
        float *result = sharpen_picture(WIDTH, HEIGHT, 1);
        steps[bright] = (result[4 * 12] - result[4 * 11]) / exposure;
        free(result);
    }
    assert_true(steps[0] > 1.25F * (edge[2] - edge[1]));
    assert_near(steps[1], steps[0], 1e-6);
}

static void a_change_in_coverage_alone_is_left_as_it_is(void **state)
{
    (void)state;
    struct random random = {5};
    for (int i = 0; i < VALUES; i += 4) {
        float alpha = fmaxf(random_float(&random, -0.1F, 1), 0);
        memcpy(&picture[i], (float[]){0.9F * alpha, 0.5F * alpha, 3 * alpha, alpha}, 4 * sizeof(float));
    }
    float *result = sharpen_picture(WIDTH, HEIGHT, 1);
    for (int i = 0; i < VALUES; i++)
        assert_near(result[i], picture[i], 1e-5);
    free(result);
}

static void off_costs_nothing(void **state)
{
    (void)state;
    assert_int_equal(sharpen_bytes(&SHARPEN_DEFAULTS, (ivec2){WIDTH, HEIGHT}), 0);
    fill(0, 1, 6);
    float *result = sharpen_picture(WIDTH, HEIGHT, SHARPEN_DEFAULTS.amount);
    assert_memory_equal(result, picture, sizeof picture);
    free(result);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(matches_the_reference),
        cmocka_unit_test(flats_are_unchanged_and_a_hot_pixel_leaves_no_ring),
        cmocka_unit_test(a_soft_edge_steepens_alike_at_any_exposure),
        cmocka_unit_test(a_change_in_coverage_alone_is_left_as_it_is),
        cmocka_unit_test(off_costs_nothing),
    };
    return cmocka_run_group_tests(tests, test_device_open, test_device_close);
}
