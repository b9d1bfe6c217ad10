/* The EXR reader on the Academy Software Foundation's test images. */
#include <stdio.h>
#include <string.h>

#include "tests/support/exr_floats.h"
#include "tests/support/test.h"

static struct error error;

static struct exr_file *open_public(const char *name)
{
    char *path = memory_printf("%s/exr/public/%s.exr", getenv("SHARED"), name);
    struct exr_file *file = exr_open(path, &error);
    free(path);
    return file;
}

struct summary {
    int width, height, nans, infinities, nonzero;
    double least, most, mean;
};

static struct summary summarise(const char *name, const char *channel)
{
    struct exr_file *file = open_public(name);
    assert_ok(file, error);
    float *values = test_exr_floats(file, &channel, 1, 3, &error);
    assert_ok(values, error);
    struct summary summary = {file->width, file->height, .least = INFINITY, .most = -INFINITY};
    int count = file->width * file->height;
    for (int i = 0; i < count; i++) {
        summary.nans += isnan(values[i]) != 0;
        summary.infinities += isinf(values[i]) != 0;
        summary.nonzero += values[i] != 0;
        if (isfinite(values[i])) {
            summary.least = fmin(summary.least, values[i]);
            summary.most = fmax(summary.most, values[i]);
            summary.mean += (double)values[i] / count;
        }
    }
    free(values);
    exr_close(file);
    return summary;
}

static void values_are_as_published(void **state)
{
    (void)state;
    for (const char *channel = "RGB"; *channel; channel++) {
        const char name[] = {*channel, 0};
        struct summary all = summarise("TestImages_AllHalfValues", name);
        assert_true(all.nans == 2046 && all.infinities == 2 && all.least == -65504 && all.most == 65504);
        struct summary rings = summarise("TestImages_BrightRingsNanInf", name);
        assert_true(rings.nans == 2 && rings.infinities == 4 && rings.least == 0.5 && rings.most == 1025);
        struct summary levels = summarise("MultiResolution_ColorCodedLevels", name);
        assert_true(levels.width == 512 && levels.height == 512);
        assert_near(levels.mean, 0.494569, 1e-6);
    }
    struct summary wide = summarise("TestImages_WideFloatRange", "G");
    assert_true(wide.nans == 0 && wide.infinities == 0);
    assert_near(wide.least, -1.7e38, 1e36);
    assert_near(wide.most, 1.7e38, 1e36);
}

static void the_display_window_is_the_picture(void **state)
{
    (void)state;
    struct summary bordered = summarise("DisplayWindow_t08", "B");
    assert_true(bordered.width == 501 && bordered.height == 401);
    assert_in_range(bordered.nonzero, 1, 400 * 300);
    struct summary empty = summarise("DisplayWindow_t09", "B");
    assert_true(empty.width == 200 && empty.height == 300 && empty.nonzero == 0);
}

static void subsampled_and_deep_files_are_refused(void **state)
{
    (void)state;
    assert_null(open_public("Chromaticities_Rec709_YC"));
    assert_non_null(strstr(error.message, "subsampled"));
    assert_null(open_public("v2_LowResLeftView_Trunks"));
    assert_non_null(strstr(error.message, "deep data"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_are_as_published),
        cmocka_unit_test(the_display_window_is_the_picture),
        cmocka_unit_test(subsampled_and_deep_files_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
