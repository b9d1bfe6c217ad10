/* Fingerprints come back from whole files, and only from those. */
#include <unistd.h>

#include "base/file.h"
#include "formats/exr_write.h"
#include "formats/fingerprint.h"
#include "formats/png_write.h"
#include "tests/support/tools.h"

enum {
    PNG = -1
};

static void encode(int compression, const char *fingerprint, struct bytes *file)
{
    static const float ZEROES[8 * 40];
    struct error error;
    struct png_picture png = {
        .width = 8, .height = 40, .bits = 8, .pixels = ZEROES, .fingerprint = fingerprint};
    struct exr_picture exr = {.width = 8,
                              .height = 40,
                              .channels = &(struct exr_picture_channel){"Y", EXR_FLOAT, ZEROES, 0},
                              .channel_count = 1,
                              .compression = compression,
                              .fingerprint = fingerprint};
    assert_ok(compression == PNG ? png_encode(&png, file, &error) : exr_encode(&exr, file, &error), error);
    assert_ok(file_write(test_path("frame"), file->data, file->size, &error), error);
}

static void only_the_same_fingerprint_in_a_whole_file_matches(void **state)
{
    (void)state;
    const int kinds[] = {PNG, EXR_NONE, EXR_ZIP, EXR_PIZ};
    struct bytes file = {0};
    assert_false(fingerprint_matches(test_path("frame"), "0123abcd"));
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        encode(kinds[i], NULL, &file);
        assert_false(fingerprint_matches(test_path("frame"), "0123abcd"));
        encode(kinds[i], "0123abcd", &file);
        const char *path = test_path("frame");
        assert_true(fingerprint_matches(path, "0123abcd"));
        assert_false(fingerprint_matches(path, "0123abce"));
        assert_false(fingerprint_matches(path, "0123abc"));
        assert_false(fingerprint_matches(path, "0123abcde"));
        for (size_t size = file.size; size-- > 0;) {
            assert_int_equal(truncate(path, (off_t)size), 0);
            assert_that(!fingerprint_matches(path, "0123abcd"), "kind %d cut to %zu bytes", kinds[i], size);
        }
    }
    bytes_free(&file);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(only_the_same_fingerprint_in_a_whole_file_matches)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
