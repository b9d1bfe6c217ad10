/* The output pass against plain references: overlay, tone mapping, alpha and rounding in PNG and EXR. */
#include <string.h>

#include "tests/support/saved.h"

enum {
    WIDTH = 37,
    HEIGHT = 19
};

static float scene[4 * WIDTH * HEIGHT], overlay[4 * WIDTH * HEIGHT];

static struct output_source source_of(const float *pixels, ivec2 size)
{
    struct gpu_image *image = test_image(GPU_RGBA32F, size.x, size.y);
    test_upload(image, 0, pixels);
    return (struct output_source){.colour = image};
}

/* From deep shadow to far past white, some slightly negative; alpha is often exactly 0 or 1. */
static struct output_source random_scene(const struct output_plan *plan)
{
    struct random random = {1};
    for (int i = 0; i < 4 * WIDTH * HEIGHT; i += 4) {
        scene[i + 3] = fminf(fmaxf(random_float(&random, -0.3F, 1.3F), 0), 1);
        for (int c = 0; c < 3; c++)
            scene[i + c] =
                (exp2f(random_float(&random, -10, 4)) - 0.002F) * (plan->has_alpha ? scene[i + 3] : 1);
    }
    return source_of(scene, plan->size);
}

/* In sixteenths, which the ring's halves hold exactly. */
static void add_overlay(struct output_source *source, struct ring *ring, ivec2 size)
{
    struct random random = {2};
    for (int i = 0; i < 4 * WIDTH * HEIGHT; i += 4) {
        overlay[i + 3] = (float)random_int(&random, 0, 4) / 4;
        for (int c = 0; c < 3; c++)
            overlay[i + c] = overlay[i + 3] * (float)random_int(&random, 0, 4) / 4;
    }
    *ring =
        test_ring((struct ring_layout){.width = size.x, .height = size.y, .length = 2, .has_overlay = true});
    test_upload(ring->images[RING_OVERLAY], 1, overlay);
    source->ring = ring;
    source->layer = 1;
}

static double srgb(double linear)
{
    linear = fmin(fmax(linear, 0), 1);
    return linear <= 0.0031308 ? 12.92 * linear : 1.055 * pow(linear, 1 / 2.4) - 0.055;
}

static void transform(const double matrix[3][3], double rgb[3])
{
    const double in[3] = {rgb[0], rgb[1], rgb[2]};
    for (int c = 0; c < 3; c++)
        rgb[c] = matrix[c][0] * in[0] + matrix[c][1] * in[1] + matrix[c][2] * in[2];
}

static double curve(int tone_map, double x)
{
    if (tone_map == TONE_MAP_REINHARD)
        return x / (1 + x);
    if (tone_map == TONE_MAP_ACES)
        return (x * x + 0.0245786 * x - 0.000090537) / (0.983729 * x * x + 0.432951 * x + 0.238081);
    x = fmin(fmax((log2(fmax(x, 1e-10)) + 12.473931) / 16.5, 0), 1);
    return 15.5 * pow(x, 6) - 40.14 * pow(x, 5) + 31.96 * pow(x, 4) - 6.868 * pow(x, 3) + 0.4298 * x * x +
           0.1191 * x - 0.00232;
}

static void map_tones(int tone_map, double rgb[3])
{
    static const double MATRICES[][2][3][3] = {
        [TONE_MAP_REINHARD] = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}},
        [TONE_MAP_ACES] =
            {{{0.59719, 0.35458, 0.04823}, {0.076, 0.90834, 0.01566}, {0.0284, 0.13383, 0.83777}},
             {{1.60475, -0.53108, -0.07367}, {-0.10208, 1.10813, -0.00605}, {-0.00327, -0.07276, 1.07602}}},
        [TONE_MAP_AGX] = {{{0.842479, 0.078434, 0.079224},
                           {0.042328, 0.878469, 0.079166},
                           {0.042376, 0.078434, 0.879143}},
                          {{1.196879, -0.098021, -0.09903},
                           {-0.052897, 1.151903, -0.098961},
                           {-0.052972, -0.098043, 1.151074}}},
    };
    if (tone_map == TONE_MAP_CLIP)
        return;
    for (int c = 0; c < 3; c++)
        rgb[c] = fmax(rgb[c], 0);
    transform(MATRICES[tone_map][0], rgb);
    for (int c = 0; c < 3; c++)
        rgb[c] = curve(tone_map, rgb[c]);
    transform(MATRICES[tone_map][1], rgb);
    for (int c = 0; c < 3; c++)
        rgb[c] = pow(fmin(fmax(rgb[c], 0), 1), tone_map == TONE_MAP_AGX ? 2.2 : 1);
}

static const float *through_png(const struct output_plan *plan, const struct output_source *source)
{
    static const char *const FORMATS[2][2] = {{"rgb24", "rgba"}, {"rgb48le", "rgba64le"}};
    test_save(plan, source, "a.png");
    return test_decode("-i a.png", FORMATS[plan->settings.png_depth][plan->has_alpha], plan->size);
}

static const float *through_exr(const struct output_plan *plan, const struct output_source *source)
{
    test_save(plan, source, "a.exr");
    return test_decode("-i a.exr", plan->has_alpha ? "gbrapf32le" : "gbrpf32le", plan->size);
}

static void check_png(struct output_plan plan, bool has_overlay)
{
    struct ring ring;
    struct output_source source = random_scene(&plan);
    if (has_overlay)
        add_overlay(&source, &ring, plan.size);
    const float *codes = through_png(&plan, &source);
    double white = plan.settings.png_depth == OUTPUT_DEEP ? 65535 : 255;
    double tolerance = 0.5 + white * 5e-5;
    for (int i = 0; i < 4 * plan.size.x * plan.size.y; i += 4) {
        const float *top = has_overlay ? &overlay[i] : (const float[4]){0};
        double own_alpha = plan.has_alpha ? scene[i + 3] : 1, rgb[3];
        for (int c = 0; c < 3; c++)
            rgb[c] = own_alpha > 0 ? scene[i + c] / own_alpha * exp2((double)plan.settings.exposure) : 0;
        map_tones(plan.settings.tone_map, rgb);
        double below = own_alpha * (1 - top[3]), alpha = top[3] + below;
        for (int c = 0; c < 3; c++)
            assert_near(codes[i + c], alpha > 0 ? white * srgb((top[c] + below * rgb[c]) / alpha) : 0,
                        tolerance);
        if (plan.has_alpha)
            assert_near(codes[i + 3], white * alpha, tolerance);
    }
}

static void png_matches_the_reference(void **state)
{
    (void)state;
    check_png(test_plan(OUTPUT_PNG, 1, 1), false);
    check_png(test_plan(OUTPUT_PNG, 1, 7), false);
    for (int i = 0; i < 8; i++) {
        struct output_plan plan = test_plan(OUTPUT_PNG, WIDTH, HEIGHT);
        plan.settings.tone_map = i / 2;
        plan.settings.png_depth = i % 2;
        plan.settings.exposure = i ? (float)i * 0.5F - 2 : 0;
        plan.has_alpha = i % 3 == 1 || i == 5;
        check_png(plan, i >= 3 && i != 7);
    }
}

/* Known points: ACES 1 shows middle grey at a tenth of white, and AgX at half of the display's code range. */
static void greys_land_where_the_curves_put_them(void **state)
{
    (void)state;
    const float greys[] = {0, 0, 0, 1, 0.18F, 0.18F, 0.18F, 1, 3e38F, 3e38F, 3e38F, 1};
    const double middle[] = {118, 109, 91, 127};
    struct output_plan plan = test_plan(OUTPUT_PNG, 3, 1);
    struct output_source source = source_of(greys, plan.size);
    for (int tone_map = TONE_MAP_CLIP; tone_map <= TONE_MAP_AGX; tone_map++) {
        plan.settings.tone_map = tone_map;
        const float *codes = through_png(&plan, &source);
        for (int c = 0; c < 3; c++) {
            assert_near(codes[c], 0, 0);
            assert_near(codes[4 + c], middle[tone_map], 1);
            assert_near(codes[8 + c], 255, 0);
        }
    }
}

static void edges_have_no_fringe(void **state)
{
    (void)state;
    for (int i = 0; i < WIDTH; i++) {
        float alpha = powf(0.8F, (float)i);
        memcpy(&scene[4 * i], (float[]){3 * alpha, 0.5F * alpha, 0.01F * alpha, alpha}, 4 * sizeof(float));
    }
    struct output_plan plan = test_plan(OUTPUT_PNG, WIDTH, 1);
    plan.has_alpha = true;
    plan.settings.tone_map = TONE_MAP_AGX;
    struct output_source source = source_of(scene, plan.size);
    const float *codes = through_png(&plan, &source);
    for (int i = 1; i < WIDTH; i++)
        assert_memory_equal(&codes[4 * i], codes, 3 * sizeof(float));
}

static void exr_keeps_the_scene_and_rounds_to_nearest(void **state)
{
    (void)state;
    for (int i = 0; i < 4; i++) {
        struct output_plan plan = test_plan(OUTPUT_EXR, WIDTH, HEIGHT);
        plan.settings.exr_type = i % 2;
        plan.settings.exposure = 3; /* not for EXR */
        plan.settings.tone_map = TONE_MAP_ACES;
        plan.has_alpha = i == 1 || i == 2;
        struct ring ring;
        struct output_source source = random_scene(&plan);
        if (i >= 2)
            add_overlay(&source, &ring, plan.size);
        const float *values = through_exr(&plan, &source);
        for (int j = 0; j < 4 * WIDTH * HEIGHT; j++) {
            float expected = i >= 2 ? overlay[j] + (1 - overlay[j | 3]) * scene[j] : scene[j];
            double half_step = ldexp(1, MAX(ilogbf(expected), -14) - 11);
            if (j % 4 < 3 || plan.has_alpha)
                assert_near(values[j], expected, (i % 2 ? 0 : half_step) + (i >= 2 ? 1e-3 * half_step : 0));
        }
    }
}

static void half_clamps_instead_of_overflowing(void **state)
{
    (void)state;
    struct output_plan plan = test_plan(OUTPUT_EXR, 1, 1);
    struct output_source source = source_of((float[]){1e9F, -70000, 65520, 1}, plan.size);
    assert_memory_equal(through_exr(&plan, &source), ((float[]){65504, -65504, 65504}), 3 * sizeof(float));
}

static void half_ties_go_to_even_and_subnormals_are_kept(void **state)
{
    (void)state;
    const float cases[][2][3] = {
        {{1 + 0x1p-11F, 1 + 0x3p-11F, -2 + 0x1p-12F}, {1, 1 + 0x1p-9F, -2}},
        {{0x1p-25F, 0x3p-25F, -0x1p-14F + 0x1p-26F}, {0, 0x1p-23F, -0x1p-14F}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const float *given = cases[i][0];
        struct output_plan plan = test_plan(OUTPUT_EXR, 1, 1);
        struct output_source source = source_of((float[]){given[0], given[1], given[2], 1}, plan.size);
        assert_memory_equal(through_exr(&plan, &source), cases[i][1], sizeof cases[i][1]);
    }
}

/* Cut into `out` parts a texel, every pixel covers `in` whole parts along each axis. */
static double covered_mean(ivec2 in, ivec2 out, int x, int y, int channel)
{
    double sum = 0;
    for (int v = y * in.y; v < (y + 1) * in.y; v++)
        for (int u = x * in.x; u < (x + 1) * in.x; u++)
            sum += overlay[4 * (v / out.y * in.x + u / out.x) + channel];
    return sum / (in.x * in.y);
}

static void a_smaller_overlay_is_enlarged_by_coverage(void **state)
{
    (void)state;
    const ivec2 in = {9, 5}, outs[] = {{18, 10}, {13, 7}, {27, 15}};
    for (size_t i = 0; i < COUNT_OF(outs); i++) {
        struct output_plan plan = test_plan(OUTPUT_EXR, outs[i].x, outs[i].y);
        plan.settings.exr_type = OUTPUT_EXR_FLOAT;
        plan.has_alpha = true;
        memset(scene, 0, sizeof scene);
        struct ring ring;
        struct output_source source = source_of(scene, plan.size);
        add_overlay(&source, &ring, in);
        const float *values = through_exr(&plan, &source);
        for (int j = 0; j < 4 * plan.size.x * plan.size.y; j++)
            assert_near(values[j],
                        covered_mean(in, plan.size, j / 4 % plan.size.x, j / 4 / plan.size.x, j % 4),
                        plan.size.x % in.x ? 1e-6 : 0);
    }
}

static void other_primaries_are_converted_for_display_only(void **state)
{
    (void)state;
    const float acescg[] = {0.713F, 0.293F, 0.165F, 0.830F, 0.128F, 0.044F, 0.32168F, 0.33767F};
    const double published[3][3] = {
        {1.70505, -0.62179, -0.08326}, {-0.13026, 1.14080, -0.01055}, {-0.02400, -0.12897, 1.15297}};
    struct exr_attribute attribute = {"chromaticities", "chromaticities", (const void *)acescg,
                                      sizeof acescg};
    const float colour[] = {0.4F, 0.3F, 0.125F, 1};
    double expected[3] = {colour[0], colour[1], colour[2]};
    transform(published, expected);

    struct output_plan plan = test_plan(OUTPUT_PNG, 1, 1);
    plan.settings.png_depth = OUTPUT_DEEP;
    plan.settings.exr_type = OUTPUT_EXR_FLOAT;
    struct output_source source = source_of(colour, plan.size);
    source.metadata = &(struct exr_metadata){&attribute, 1};
    const float *codes = through_png(&plan, &source);
    for (int c = 0; c < 3; c++)
        assert_near(codes[c], 65535 * srgb(expected[c]), 8);

    plan.format = OUTPUT_EXR;
    assert_memory_equal(through_exr(&plan, &source), colour, 3 * sizeof(float));
    test_shell("iinfo -v a.exr | grep 'chromaticities: 0.713'");

    attribute.value = (const void *)(const float[8]){0}; /* meaningless, so taken as sRGB's */
    plan.format = OUTPUT_PNG;
    assert_near(through_png(&plan, &source)[0], 65535 * srgb(colour[0]), 2);
}

static void alpha_can_be_dropped(void **state)
{
    (void)state;
    struct output_plan plan = test_plan(OUTPUT_PNG, 1, 1);
    plan.has_alpha = true;
    plan.settings.alpha = false;
    struct output_source source = source_of((float[]){0.18F, 0, 1, 0.25F}, plan.size);
    assert_memory_equal(through_png(&plan, &source), ((float[]){118, 0, 255, 255}), 4 * sizeof(float));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(png_matches_the_reference),
        cmocka_unit_test(greys_land_where_the_curves_put_them),
        cmocka_unit_test(edges_have_no_fringe),
        cmocka_unit_test(exr_keeps_the_scene_and_rounds_to_nearest),
        cmocka_unit_test(half_ties_go_to_even_and_subnormals_are_kept),
        cmocka_unit_test(half_clamps_instead_of_overflowing),
        cmocka_unit_test(a_smaller_overlay_is_enlarged_by_coverage),
        cmocka_unit_test(other_primaries_are_converted_for_display_only),
        cmocka_unit_test(alpha_can_be_dropped),
    };
    return cmocka_run_group_tests(tests, test_device_open, test_device_close);
}
