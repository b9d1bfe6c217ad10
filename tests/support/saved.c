#include "tests/support/saved.h"

#include <string.h>

struct output_plan test_plan(enum output_format format, int width, int height)
{
    return (struct output_plan){.format = format, .size = {width, height}, .settings = OUTPUT_DEFAULTS};
}

void test_save(const struct output_plan *plan, const struct output_source *source, const char *name)
{
    enum {
        MARGIN = 64
    };
    static const uint8_t UNTOUCHED[MARGIN];
    struct error error;
    struct output *output = output_create(test_device.scope, plan, &error);
    assert_ok(output, error);
    size_t size = output_packed_size(plan);
    struct gpu_buffer *buffer = test_buffer(size + 2 * MARGIN);
    output_record(output, test_device.commands, source, buffer, MARGIN);
    test_device_run();
    const uint8_t *packed = (uint8_t *)buffer->mapped + MARGIN;
    assert_memory_equal(packed - MARGIN, UNTOUCHED, MARGIN);
    assert_memory_equal(packed + size, UNTOUCHED, MARGIN);

    struct bytes scratch = {0};
    struct output_frame frame = {.packed = packed, .metadata = source->metadata};
    assert_ok(output_save(output, &frame, &scratch, test_path("%s", name), &error), error);
    bytes_free(&scratch);
    output_destroy(output);
}

const float *test_decode(const char *input, const char *pixel_format, ivec2 size)
{
    static float *pixels;
    const struct bytes *raw =
        test_shell("ffmpeg -v error -xerror %s -f rawvideo -pix_fmt %s -", input, pixel_format);
    size_t count = (size_t)size.x * size.y;
    size_t channels = strchr(pixel_format, 'a') ? 4 : 3;
    size_t sample_size = strstr(pixel_format, "f32") ? 4 : strstr(pixel_format, "le") ? 2 : 1;
    assert_int_equal(raw->size, count * channels * sample_size);

    free(pixels);
    pixels = memory_zeroed(4 * count, sizeof *pixels);
    for (size_t i = 0; i < count * channels; i++) {
        const uint8_t *sample = raw->data + i * sample_size;
        if (sample_size == 4)
            memcpy(&pixels[4 * (i % count) + (size_t[]){1, 2, 0, 3}[i / count]], sample, 4);
        else
            pixels[4 * (i / channels) + i % channels] =
                (float)(sample[0] + (sample_size == 2 ? sample[1] << 8 : 0));
    }
    return pixels;
}
