/* The debug pictures: exact values in EXR, and the legend of docs/output.md in PNG. */
#include "shaders/diagnostics.h"
#include "tests/support/saved.h"

enum {
    COUNT = 7
};

/* Motion, weight, and reason plus strength. */
static const float DIAGNOSTICS[COUNT][4] = {
    {0, 0, 0, REJECTED_NOTHING},
    {4, 0, 0.5F, REJECTED_NEW_SHOT + 0.999F},
    {-4, 0, 0.75F, REJECTED_OFF_SCREEN + 0.999F},
    {0, 4, 0.875F, REJECTED_DEPTH + 0.999F},
    {0, -4, 0.9375F, REJECTED_NORMAL + 0.999F},
    {0.1F, 0, 0.96875F, REJECTED_REACTIVE + 0.999F},
    {1e30F, 0, 1, REJECTED_COLOUR + 0.5F},
};

static struct output_source diagnostics_source(void)
{
    struct gpu_image *image = test_image(GPU_RGBA32F, COUNT, 1);
    test_upload(image, 0, &DIAGNOSTICS[0][0]);
    return (struct output_source){.diagnostics = image};
}

/* With settings that a debug picture must ignore. */
static struct output_plan debug_plan(enum output_format format, int content, int width, int height)
{
    struct output_plan plan = test_plan(format, width, height);
    plan.content = content;
    plan.has_alpha = true;
    plan.settings.exposure = -3;
    plan.settings.tone_map = TONE_MAP_ACES;
    plan.settings.exr_compression = EXR_PXR24;
    return plan;
}

/* ffmpeg opens only RGB, so oiiotool first picks the channels by name. */
static const float *exr_values(const struct output_plan *plan, const struct output_source *source,
                               const char *channels)
{
    test_save(plan, source, "a.exr");
    test_shell("oiiotool a.exr --ch %s -o rgb.exr", channels);
    return test_decode("-i rgb.exr", "gbrpf32le", plan->size);
}

static void png_follows_the_legend(void **state)
{
    (void)state;
    static const int LEGEND[][COUNT][3] = {
        [CONTENT_MOTION] =
            {{0, 0, 0}, {180, 0, 0}, {0, 180, 180}, {90, 180, 0}, {90, 0, 180}, {40, 0, 0}, {255, 0, 0}},
        [CONTENT_REJECTION] = {{0, 0, 0},
                               {255, 255, 255},
                               {86, 180, 233},
                               {213, 94, 0},
                               {0, 158, 115},
                               {204, 121, 167},
                               {120, 114, 33}},
        [CONTENT_WEIGHT] = {{0, 0, 0},
                            {51, 26, 153},
                            {204, 51, 102},
                            {255, 153, 0},
                            {255, 230, 51},
                            {255, 255, 255},
                            {255, 255, 255}},
    };
    struct output_source source = diagnostics_source();
    for (int content = CONTENT_MOTION; content <= CONTENT_WEIGHT; content++) {
        struct output_plan plan = debug_plan(OUTPUT_PNG, content, COUNT, 1);
        test_save(&plan, &source, "a.png");
        const float *codes = test_decode("-i a.png", "rgba", plan.size);
        for (int i = 0; i < 4 * COUNT; i++)
            assert_near(codes[i], i % 4 < 3 ? LEGEND[content][i / 4][i % 4] : 255, 1);
    }
}

static void exr_holds_the_values(void **state)
{
    (void)state;
    struct output_source source = diagnostics_source();
    for (int content = CONTENT_MOTION; content <= CONTENT_WEIGHT; content++) {
        struct output_plan plan = debug_plan(OUTPUT_EXR, content, COUNT, 1);
        const float *values =
            exr_values(&plan, &source, content == CONTENT_WEIGHT ? "R=Y,G=0,B=0" : "R,G,B=0");
        for (int i = 0; i < COUNT; i++) {
            const float *given = DIAGNOSTICS[i];
            const float expected[][2] = {
                [CONTENT_MOTION] = {given[0], given[1]},
                [CONTENT_REJECTION] = {(float)i, given[3] - (float)i},
                [CONTENT_WEIGHT] = {given[2], 0},
            };
            assert_memory_equal(&values[4 * i], expected[content], sizeof expected[content]);
        }
    }
}

static void every_pixel_shows_its_tile(void **state)
{
    (void)state;
    enum {
        TILE = 20,
        ACROSS = 3,
        DOWN = 2
    };
    float tiles[2][4 * ACROSS * DOWN];
    struct gpu_image *images[2];
    struct random random = {3};
    for (int kind = 0; kind < 2; kind++) {
        for (size_t i = 0; i < COUNT_OF(tiles[kind]); i++)
            tiles[kind][i] = random_float(&random, -30, 30);
        images[kind] = test_image(GPU_RGBA32F, ACROSS, DOWN);
        test_upload(images[kind], 0, tiles[kind]);
    }
    struct output_source source = {.tile_max = images[0], .neighbour_max = images[1], .tile_size = TILE};
    for (int kind = 0; kind < 2; kind++) {
        struct output_plan plan = debug_plan(OUTPUT_EXR, CONTENT_TILE_MAX + kind, 41, 23);
        const float *values = exr_values(&plan, &source, "R,G,B=0");
        for (int i = 0; i < plan.size.x * plan.size.y; i++) {
            int tile = i / plan.size.x / TILE * ACROSS + i % plan.size.x / TILE;
            assert_memory_equal(&values[4 * i], &tiles[kind][4 * tile], 2 * sizeof(float));
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(png_follows_the_legend),
        cmocka_unit_test(exr_holds_the_values),
        cmocka_unit_test(every_pixel_shows_its_tile),
    };
    return cmocka_run_group_tests(tests, test_device_open, test_device_close);
}
