/* Y4M and raw frames: ffmpeg, given no more than docs/output.md says, must show the PNG's colours. */
#include <stdio.h>
#include <string.h>

#include "engine/output_layout.h"
#include "tests/support/saved.h"

enum {
    WIDTH = 131, /* with HEIGHT, more than one row of the shader's grid */
    HEIGHT = 127,
    BLOCK = 16
};

static float scene[4 * WIDTH * HEIGHT], shown[4 * WIDTH * HEIGHT];

/* Flat blocks, starting with the corners of the colour cube. `shown` gets their 8-bit sRGB codes. */
static struct output_source colour_blocks(ivec2 size)
{
    for (int i = 0; i < 4 * size.x * size.y; i++) {
        int block = i / 4 % size.x / BLOCK + 9 * (i / 4 / size.x / BLOCK), channel = i % 4;
        struct random random = {4 * block + channel};
        int code = channel == 3 ? 255
                   : block < 8  ? ((block + 1) >> channel & 1) * 255
                                : random_int(&random, 11, 255);
        shown[i] = (float)code;
        scene[i] = code ? powf(((float)code / 255 + 0.055F) / 1.055F, 2.4F) : 0;
    }
    struct gpu_image *image = test_image(GPU_RGBA32F, size.x, size.y);
    test_upload(image, 0, scene);
    return (struct output_source){.colour = image};
}

/* Subsampled chroma is only compared away from the blocks' borders. */
static void assert_shows(const float *decoded, const float *expected, ivec2 size, double tolerance,
                         int border)
{
    for (int i = 0; i < 4 * size.x * size.y; i++) {
        int x = i / 4 % size.x % BLOCK, y = i / 4 / size.x % BLOCK;
        if (i % 4 < 3 && MIN(x, y) >= border && MAX(x, y) < BLOCK - border)
            assert_near(decoded[i], expected[i], tolerance);
    }
}

static void y4m_decodes_with_no_flags(void **state)
{
    (void)state;
    for (int i = 0; i < 10; i++) {
        struct output_plan plan = test_plan(OUTPUT_Y4M, i < 8 ? WIDTH : 1, i < 8 ? HEIGHT : 1);
        plan.settings.y4m_chroma = i & 1;
        plan.settings.y4m_depth = i >> 1 & 1;
        plan.settings.y4m_range = i >> 2 & 1;
        struct output_source source = colour_blocks(plan.size);
        test_save(&plan, &source, "a.y4m");
        bool is_subsampled = plan.settings.y4m_chroma == OUTPUT_CHROMA_420 && i < 8;
        assert_shows(test_decode("-i a.y4m", "rgb24", plan.size), shown, plan.size, 2, is_subsampled ? 5 : 0);
    }
}

static void y4m_in_bt709_decodes_when_ffmpeg_is_told(void **state)
{
    (void)state;
    struct output_plan plan = test_plan(OUTPUT_Y4M, WIDTH, HEIGHT);
    plan.settings.y4m_matrix = OUTPUT_BT709;
    struct output_source source = colour_blocks(plan.size);
    test_save(&plan, &source, "a.y4m");
    assert_shows(test_decode("-i a.y4m -vf scale=in_color_matrix=bt709", "rgb24", plan.size), shown,
                 plan.size, 2, 0);
}

/* BT.601 gives red as (81, 90, 240) and blue as (41, 240, 110). */
static void subsampled_chroma_is_the_mean_of_its_pixels(void **state)
{
    (void)state;
    struct output_plan plan = test_plan(OUTPUT_Y4M, 3, 1);
    plan.settings.y4m_chroma = OUTPUT_CHROMA_420;
    struct gpu_image *image = test_image(GPU_RGBA32F, 3, 1);
    test_upload(image, 0, (float[]){1, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 1});
    test_save(&plan, &(struct output_source){.colour = image}, "a.y4m");
    assert_string_equal(test_shell("tail -n +2 a.y4m")->data, "FRAME\n\x51\x29\x29\xa5\xf0\xaf\x6e");
}

static void y4m_states_its_rate_and_range(void **state)
{
    (void)state;
    const struct {
        float fps;
        int range;
        const char *probed;
    } cases[] = {
        {23.976F, OUTPUT_RANGE_LIMITED, "tv,24000/1001\n"},
        {59.94F, OUTPUT_RANGE_FULL, "pc,60000/1001\n"},
        {12.5F, OUTPUT_RANGE_LIMITED, "tv,25/2\n"},
        {24, OUTPUT_RANGE_LIMITED, "tv,24/1\n"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct output_plan plan = test_plan(OUTPUT_Y4M, 2, 2);
        plan.settings.fps = cases[i].fps;
        plan.settings.y4m_range = cases[i].range;
        struct output_source source = colour_blocks(plan.size);
        test_save(&plan, &source, "a.y4m");
        assert_string_equal(
            test_shell("ffprobe -v error -show_entries stream=color_range,r_frame_rate -of csv=p=0 a.y4m")
                ->data,
            cases[i].probed);
    }
}

static void raw_formats_are_what_ffmpeg_means_by_their_names(void **state)
{
    (void)state;
    static float deep[COUNT_OF(shown)];
    const ivec2 size = {WIDTH, HEIGHT};
    struct output_source source = colour_blocks(size);
    for (size_t i = 0; i < COUNT_OF(deep); i++)
        deep[i] = 257 * shown[i];
    for (int format = OUTPUT_RGB24; format <= OUTPUT_PLANAR_FLOAT_ALPHA; format++) {
        struct output_plan plan = test_plan(format, WIDTH, HEIGHT);
        test_save(&plan, &source, "raw");
        const char *name = OUTPUT_FORMAT_NAMES[format];
        char input[128];
        snprintf(input, sizeof input, "-f rawvideo -pixel_format %s -video_size %dx%d -i raw", name, WIDTH,
                 HEIGHT);
        const float *expected = format >= OUTPUT_PLANAR_FLOAT ? scene : format == OUTPUT_RGB48 ? deep : shown;
        const float *decoded = test_decode(input, name, size);
        assert_shows(decoded, expected, size, format == OUTPUT_RGB48 ? 2 : 0, 0);
        if (strchr(name, 'a'))
            assert_near(decoded[3], expected[3], 1e-6);
    }

    struct output_plan plan = test_plan(OUTPUT_FLOAT, WIDTH, HEIGHT);
    test_save(&plan, &source, "raw");
    const struct bytes *raw = test_shell("cat raw");
    assert_int_equal(raw->size, 12 * WIDTH * HEIGHT);
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        assert_memory_equal(raw->data + 12 * i, &scene[4 * i], 12);
}

/* The frames go through device memory, as they do on every real GPU. */
static void frames_follow_each_other_in_a_pipe(void **state)
{
    (void)state;
    const enum output_format formats[] = {OUTPUT_PNG, OUTPUT_Y4M};
    const ivec2 size = {WIDTH, 5};
    struct output_source source = colour_blocks(size);
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        struct error error;
        struct output_plan plan = test_plan(formats[i], size.x, size.y);
        struct output *output = output_create(test_device.scope, &plan, &error);
        assert_ok(output, error);
        output->staging =
            gpu_buffer_create(test_device.scope, output->layout.size, GPU_MEMORY_DEVICE, &error);
        assert_ok(output->staging, error);
        struct gpu_buffer *buffer = test_buffer(3 * output->layout.size);
        for (int frame = 0; frame < 3; frame++)
            output_record(output, test_device.commands, &source, buffer, frame * output->layout.size);
        test_device_run();

        struct bytes encoded = {0};
        FILE *file = fopen(test_path("stream"), "wb");
        assert_that(file, "cannot write the stream");
        for (int n = 0; n < 3; n++) {
            struct output_frame frame = {.packed = (uint8_t *)buffer->mapped + n * output->layout.size};
            assert_ok(output_encode(output, &frame, &encoded, &error), error);
            assert_ok(output_send(output, &frame, &encoded, n == 0, fileno(file), "stream", &error), error);
        }
        fclose(file);
        const float *decoded = test_decode("-i - <stream", "rgb24", (ivec2){size.x, 3 * size.y});
        for (int n = 0; n < 3; n++)
            assert_shows(decoded + n * 4 * size.x * size.y, shown, size, formats[i] == OUTPUT_PNG ? 0 : 2, 0);
        bytes_free(&encoded);
        output_destroy(output);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(y4m_decodes_with_no_flags),
        cmocka_unit_test(y4m_in_bt709_decodes_when_ffmpeg_is_told),
        cmocka_unit_test(subsampled_chroma_is_the_mean_of_its_pixels),
        cmocka_unit_test(y4m_states_its_rate_and_range),
        cmocka_unit_test(raw_formats_are_what_ffmpeg_means_by_their_names),
        cmocka_unit_test(frames_follow_each_other_in_a_pipe),
    };
    return cmocka_run_group_tests(tests, test_device_open, test_device_close);
}
