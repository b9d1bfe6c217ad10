#include "tests/support/exr_floats.h"

#include <string.h>

#include "tests/support/test.h"

float test_float_from_half(unsigned half)
{
    int exponent = (int)(half >> 10 & 31), fraction = (int)(half & 1023);
    float size = exponent == 31  ? (fraction ? NAN : INFINITY)
                 : exponent == 0 ? ldexpf((float)fraction, -24)
                                 : ldexpf((float)(fraction + 1024), exponent - 25);
    return half & 0x8000 ? -size : size;
}

float *test_exr_floats(const struct exr_file *file, const char *const *names, int count, int bands,
                       struct error *error)
{
    size_t pixels = (size_t)file->width * file->height;
    struct exr_plane *planes = memory_zeroed(count, sizeof *planes);
    for (int i = 0; i < count; i++) {
        planes[i].channel = exr_find_channel(file, names[i]);
        assert_that(planes[i].channel, "%s has no channel %s", file->path, names[i]);
        size_t size = pixels * exr_type_size(planes[i].channel->type);
        planes[i].samples = memset(memory_zeroed(size, 1), 0x55, size);
    }

    bool ok = true;
    for (int band = bands - 1; ok && band >= 0; band--)
        ok = exr_decode(file, planes, count, band, bands, error);

    float *values = ok ? memory_zeroed(count * pixels, sizeof *values) : NULL;
    for (int i = 0; i < count; i++) {
        const uint16_t *halves = planes[i].samples;
        const float *floats = planes[i].samples;
        for (size_t at = 0; ok && at < pixels; at++)
            values[i * pixels + at] =
                planes[i].channel->type == EXR_HALF ? test_float_from_half(halves[at]) : floats[at];
        free(planes[i].samples);
    }
    free(planes);
    return values;
}
