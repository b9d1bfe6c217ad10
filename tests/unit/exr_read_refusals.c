/* The EXR reader on files that are broken or past its limits. */
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "formats/exr_write.h"
#include "tests/support/exr_floats.h"
#include "tests/support/test.h"
#include "tests/support/tools.h"

static struct error error;

static bool reads(const char *path)
{
    struct exr_file *file = exr_open(path, &error);
    bool ok = file != NULL;
    for (int part = 0; ok && part < file->part_count; part++) {
        struct exr_plane plane = {file->parts[part].channels,
                                  malloc(sizeof(float) * file->width * file->height)};
        ok = exr_decode(file, &plane, 1, 0, 1, &error);
        free(plane.samples);
    }
    exr_close(file);
    assert_that(ok || (error.kind == ERROR_INPUT && strstr(error.message, path) == error.message), "%s: %s",
                path, error.message);
    return ok;
}

static void expect_refusal(const char *path, const char *reason)
{
    assert_that(!reads(path), "%s was read; expected \"%s\"", path, reason);
    assert_that(strstr(error.message, reason), "\"%s\" lacks \"%s\"", error.message, reason);
}

static struct bytes load_sample(const char *name)
{
    char path[256];
    snprintf(path, sizeof path, "testdata/exr/%s.exr", name);
    struct bytes file = {0};
    file.data = (uint8_t *)file_read(path, 1 << 20, &file.size, &error);
    assert_ok(file.data, error);
    return file;
}

static const char *save(const uint8_t *bytes, size_t size)
{
    const char *path = test_path("changed.exr");
    assert_ok(file_write(path, bytes, size, &error), error);
    return path;
}

/* Overwrites the start of an attribute's value; `skip` of -4 reaches its size. */
static void patch(struct bytes *file, const char *name, const char *type, int skip, const void *value,
                  size_t size)
{
    char key[64];
    size_t length = snprintf(key, sizeof key, "%s%c%s", name, 0, type) + 1;
    uint8_t *found = memmem(file->data, file->size, key, length);
    assert_that(found, "no attribute %s", name);
    memcpy(found + length + 4 + skip, value, size);
}

static void expect_patched(const char *sample, const char *name, const char *type, int skip,
                           const void *value, size_t size, const char *reason)
{
    struct bytes file = load_sample(sample);
    patch(&file, name, type, skip, value, size);
    expect_refusal(save(file.data, file.size), reason);
    bytes_free(&file);
}

#define INTS(...) (int32_t[]){__VA_ARGS__}, sizeof((int32_t[]){__VA_ARGS__})

static void broken_files_are_refused_with_the_cause(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"bad_empty", "is empty"},
        {"bad_png_named_exr", "not an EXR file but a PNG"},
        {"bad_truncated_header", "cut short in its header"},
        {"bad_truncated_pixels", "the file ends among them"},
        {"bad_writer_died_none", "never finished"},
        {"bad_writer_died_tiled", "never finished"},
        {"bad_writer_died_tiled_early", "never finished"},
        {"bad_writer_died_zip", "never finished"},
        {"bad_zeroed_tail_zip", "rows 32 to 47 are damaged"},
        {"no_offset_table_none", "never finished"},
        {"no_offset_table_tiled", "never finished"},
        {"no_offset_table_zip", "never finished"},
        {"missing", "No such file"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char path[256];
        snprintf(path, sizeof path, "testdata/exr/%s.exr", cases[i][0]);
        expect_refusal(path, cases[i][1]);
    }
    reads("testdata/exr/undetectable_zeroed_tail_piz.exr"); /* PIZ has no checksum: either way, no crash */

    expect_refusal("testdata/exr", "not a regular file");
    assert_int_equal(mkfifo(test_path("pipe.exr"), 0600), 0);
    expect_refusal(test_path("pipe.exr"), "not a regular file");
}

static void a_file_cut_anywhere_is_refused(void **state)
{
    (void)state;
    static const char *const samples[] = {"half_none", "half_zips", "half_piz", "tiled_zip", "multipart"};
    struct random random = {3};
    for (size_t i = 0; i < COUNT_OF(samples); i++) {
        struct bytes file = load_sample(samples[i]);
        for (int round = 0; round < 60; round++) {
            size_t size = round == 0 ? file.size - 1
                                     : (size_t)random_int(&random, 0, round % 2 ? 900 : (int)file.size - 1);
            assert_that(!reads(save(file.data, size)), "%s was read from %zu bytes", samples[i], size);
        }
        bytes_free(&file);
    }
}

/* Much damage cannot be seen; the test is that each file is read or refused as bad input, without a crash. */
static void a_changed_byte_does_no_harm(void **state)
{
    (void)state;
    static const char *const samples[] = {"half_zip",  "half_rle",  "half_piz",  "half_pxr24", "half_b44a",
                                          "half_dwaa", "tiled_zip", "tiled_piz", "multipart"};
    struct random random = {4};
    int refused = 0;
    for (size_t i = 0; i < COUNT_OF(samples); i++) {
        struct bytes file = load_sample(samples[i]);
        for (int round = 0; round < 80; round++) {
            uint8_t *byte = &file.data[random_int(&random, 0, round % 2 ? 600 : (int)file.size - 1)],
                    kept = *byte;
            *byte = (uint8_t)random_bits(&random);
            refused += !reads(save(file.data, file.size));
            *byte = kept;
        }
        bytes_free(&file);
    }
    assert_true(refused > 100);
}

static void a_file_cut_while_open_is_refused(void **state)
{
    (void)state;
    struct bytes bytes = load_sample("float_none");
    const char *path = save(bytes.data, bytes.size);
    struct exr_file *file = exr_open(path, &error);
    assert_ok(file, error);
    assert_int_equal(truncate(path, 5000), 0);
    assert_null(test_exr_floats(file, (const char *const[]){"R"}, 1, 1, &error));
    assert_non_null(strstr(error.message, "cut short"));
    exr_close(file);
    bytes_free(&bytes);
}

static void impossible_headers_are_refused(void **state)
{
    (void)state;
    expect_patched("half_zip", "dataWindow", "box2i", 0, INTS(5, 0, 4, 47), "a window runs from (5, 0)");
    expect_patched("half_zip", "displayWindow", "box2i", 0, INTS(INT32_MIN, 0, INT32_MAX, 47),
                   "a window runs");
    expect_patched("half_zip", "dataWindow", "box2i", 0, INTS(0, 0, 62, 47), "do not inflate");
    expect_patched("half_none", "dataWindow", "box2i", 0, INTS(0, 0, 62, 47), "wrong size");
    expect_patched("half_zip", "dataWindow", "box2i", 0, INTS(0, 1, 63, 48), "not where the table says");
    expect_patched("half_zip", "channels", "chlist", 2, INTS(3), "unknown type");
    expect_patched("half_zip", "channels", "chlist", 10, INTS(2, 2), "subsampled");
    expect_patched("half_zip", "compression", "compression", 0, "\12", 1, "newer than DWAB");
    expect_patched("tiled_zip", "tiles", "tiledesc", 0, INTS(0, 16), "tiles are 0x16");
    expect_patched("multipart", "chunkCount", "int", 0, INTS(-1), "claims -1");
    expect_patched("multipart", "type", "string", 0, "deepscanline", 13, "part \"colour\" holds deep data");
}

static void limits_are_enforced_from_the_header(void **state)
{
    (void)state;
    expect_patched("half_zip", "displayWindow", "box2i", 0, INTS(0, 0, PICTURE_MAX_SIDE, 0),
                   "16385x1 is too large");
    expect_patched("half_zip", "displayWindow", "box2i", 0, INTS(0, 0, 8192, 8191), "8193x8192 is too large");
    expect_patched("half_zip", "dataWindow", "box2i", 0, INTS(0, 0, 99999, 47), "100000x48 is too large");
    expect_patched("tiled_piz", "tiles", "tiledesc", 0, INTS(1 << 20, 1 << 20), "a chunk is too large");

    struct bytes file = load_sample("tiled_zip");
    patch(&file, "tiles", "tiledesc", 0, INTS(1, 1));
    patch(&file, "dataWindow", "box2i", 0, INTS(0, 0, 29999, 29999));
    expect_refusal(save(file.data, file.size), "too many chunks");

    patch(&file, "channels", "chlist", -4, INTS(EXR_MAX_HEADER_BYTES));
    const char *path = save(file.data, file.size);
    assert_int_equal(truncate(path, 2 * EXR_MAX_HEADER_BYTES), 0);
    expect_refusal(path, "the header is too large");
    bytes_free(&file);
}

static void the_channel_limit_is_exact(void **state)
{
    (void)state;
    static char names[EXR_MAX_CHANNELS + 1][24];
    static struct exr_picture_channel channels[EXR_MAX_CHANNELS + 1];
    static const float sample = 1;
    for (int i = 0; i <= EXR_MAX_CHANNELS; i++) {
        snprintf(names[i], sizeof names[i], "layer%d.Y", i);
        channels[i] = (struct exr_picture_channel){names[i], EXR_FLOAT, &sample, 0};
    }
    struct exr_picture picture = {
        .width = 1, .height = 1, .channels = channels, .channel_count = EXR_MAX_CHANNELS};
    assert_ok(exr_write(test_path("many.exr"), &picture, &error), error);
    assert_ok(reads(test_path("many.exr")), error);
    picture.channel_count++;
    assert_ok(exr_write(test_path("many.exr"), &picture, &error), error);
    expect_refusal(test_path("many.exr"), "too many channels");
}

/* tinyexr stores channels in the order it is given, and engines that dump with it often give R, G, B. */
static void channels_out_of_order_keep_their_own_data(void **state)
{
    (void)state;
    for (int i = 0; i < 2; i++) {
        struct bytes bytes = load_sample(i ? "half_piz" : "half_zip");
        struct exr_file *file = exr_open(save(bytes.data, bytes.size), &error);
        float *stored_first = test_exr_floats(file, (const char *const[]){"B"}, 1, 1, &error);
        exr_close(file);
        patch(&bytes, "channels", "chlist", 0, "R", 1);
        patch(&bytes, "channels", "chlist", 2 * 18, "B", 1);
        file = exr_open(save(bytes.data, bytes.size), &error);
        float *red = test_exr_floats(file, (const char *const[]){"R"}, 1, 1, &error);
        assert_ok(red, error);
        assert_memory_equal(red, stored_first, sizeof *red * file->width * file->height);
        free(red);
        free(stored_first);
        exr_close(file);
        bytes_free(&bytes);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(broken_files_are_refused_with_the_cause),
        cmocka_unit_test(a_file_cut_anywhere_is_refused),
        cmocka_unit_test(a_changed_byte_does_no_harm),
        cmocka_unit_test(a_file_cut_while_open_is_refused),
        cmocka_unit_test(impossible_headers_are_refused),
        cmocka_unit_test(limits_are_enforced_from_the_header),
        cmocka_unit_test(the_channel_limit_is_exact),
        cmocka_unit_test(channels_out_of_order_keep_their_own_data),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
