/* The EXR reader on ordinary files. */
#include <stdio.h>
#include <string.h>

#include "base/file.h"
#include "formats/exr_read_predictor.h"
#include "formats/exr_write.h"
#include "tests/support/exr_floats.h"
#include "tests/support/test.h"
#include "tests/support/tools.h"

enum {
    WIDTH = 64,
    HEIGHT = 48,
    PIXELS = WIDTH * HEIGHT
};

static const char *const RGB[] = {"R", "G", "B"};
static float reference[3][PIXELS];
static struct error error;

static struct exr_file *open_path(const char *path)
{
    struct exr_file *file = exr_open(path, &error);
    assert_ok(file, error);
    return file;
}

static struct exr_file *open_sample(const char *name)
{
    char path[256];
    snprintf(path, sizeof path, "testdata/exr/%s.exr", name);
    return open_path(path);
}

static float *decode(const struct exr_file *file, const char *const *names, int count, int bands)
{
    float *values = test_exr_floats(file, names, count, bands, &error);
    assert_ok(values, error);
    return values;
}

/* The reference is uncompressed and ends with its rows, so it can be read without the reader. */
static int load_reference(void **state)
{
    (void)state;
    size_t size, row_size = 8 + sizeof(float) * 3 * WIDTH;
    char *bytes = file_read("testdata/exr/reference.exr", 1 << 20, &size, &error);
    assert_ok(bytes, error);
    for (int y = 0; y < HEIGHT; y++)
        for (int channel = 0; channel < 3; channel++) /* stored as B, G, R */
            memcpy(&reference[2 - channel][y * WIDTH],
                   bytes + size - (HEIGHT - y) * row_size + 8 + sizeof(float) * channel * WIDTH,
                   sizeof(float) * WIDTH);
    free(bytes);
    return 0;
}

/* `sources` has a letter for each name: the channel of the reference that it holds. */
static void expect(const char *sample, const char *const *names, const char *sources, float scale,
                   double tolerance)
{
    static const int band_counts[] = {1, 2, 5, 100};
    struct exr_file *file = open_sample(sample);
    assert_int_equal(file->width, WIDTH);
    assert_int_equal(file->height, HEIGHT);
    int count = (int)strlen(sources);
    for (size_t b = 0; b < COUNT_OF(band_counts); b++) {
        float *values = decode(file, names, count, band_counts[b]);
        for (int i = 0; i < count * PIXELS; i++) {
            char source = sources[i / PIXELS];
            float wanted = source == '1'   ? 1
                           : source == '0' ? 0
                                           : scale * reference[(source != 'R') + (source == 'B')][i % PIXELS];
            assert_that(fabsf(values[i] - wanted) <= tolerance, "%s, %s, pixel %d: %g, not %g", sample,
                        names[i / PIXELS], i % PIXELS, values[i], wanted);
        }
        free(values);
    }
    exr_close(file);
}

static void every_compression_and_arrangement_reads_right(void **state)
{
    (void)state;
    static const char *const exact[] = {
        "half_none",
        "half_rle",
        "half_zips",
        "half_zip",
        "half_piz",
        "half_pxr24",
        "float_none",
        "float_rle",
        "float_zips",
        "float_zip",
        "float_piz",
        "float_pxr24",
        "float_b44",
        "decreasing_y_none",
        "decreasing_y_piz",
        "decreasing_y_zip",
        "decreasing_y_zips",
        "layers_135_channels_piz",
        "layers_135_channels_zip",
        "tiled_decreasing_y",
        "tiled_larger_than_image",
        "tiled_mipmap",
        "tiled_none",
        "tiled_overscan",
        "tiled_piz",
        "tiled_random_y",
        "tiled_ripmap",
        "tiled_zip",
        "window_negative_origin",
        "window_overscan",
        "window_overscan_none",
        "window_overscan_piz",
    };
    static const char *const dwa[] = {"half_dwaa", "half_dwab", "float_dwaa", "float_dwab", "tiled_dwaa"};
    static const char *const integers[] = {"uint_none",  "uint_zips", "uint_zip", "uint_piz",
                                           "uint_pxr24", "uint_dwaa", "uint_dwab"};
    for (size_t i = 0; i < COUNT_OF(exact); i++)
        expect(exact[i], RGB, "RGB", 1, 0);
    for (size_t i = 0; i < COUNT_OF(dwa); i++)
        expect(dwa[i], RGB, "RGB", 1, 0.1);
    for (size_t i = 0; i < COUNT_OF(integers); i++)
        expect(integers[i], RGB, "RGB", 256, 0);
    expect("half_b44", RGB, "RGB", 1, 0.032);
    expect("half_b44a", RGB, "RGB", 1, 0.032);
    expect("all_zero_piz", RGB, "000", 1, 0);
    expect("all_one_piz", RGB, "111", 1, 0);
}

static void channels_are_found_in_layers_and_parts(void **state)
{
    (void)state;
#define NAMES(...) (const char *const[]){__VA_ARGS__}
#define LAYER "ViewLayer_with_a_rather_long_name."
    expect("rgba_half_zip", NAMES("R", "G", "B", "A"), "RGB1", 1, 0);
    expect("rgba_float_zip", NAMES("A", "G"), "1G", 1, 0);
    expect("one_channel_Z_float_zip", NAMES("Z"), "R", 1, 0);
    expect("two_channel_RG_half_zip", RGB, "RG", 1, 0);
    expect("layers_long_names",
           NAMES(LAYER "Combined.B", LAYER "Depth.Z", LAYER "Vector.X", LAYER "Vector.Y"), "BRRG", 1, 0);
    expect("multipart", NAMES("motion.G", "colour.R", "Z", "B", "motion.R", "G"), "GRRBRG", 1, 0);
    expect("multipart_tiled_and_scanline", NAMES("R", "G", "B", "depth.Z"), "RGBR", 1, 0);
    expect("multipart_dwaa_and_zips", RGB, "RGB", 1, 0.1);
    expect("multipart_dwaa_and_zips", NAMES("Z"), "R", 1, 0);
    expect("half_zip", NAMES("G", "B", "G"), "GBG", 1, 0);
    expect("half_piz", NAMES("G", "B", "G"), "GBG", 1, 0);

    static const char *const mixed[] = {"none", "zip", "piz", "pxr24", "b44", "dwaa"};
    for (size_t i = 0; i < COUNT_OF(mixed); i++) {
        char sample[64];
        snprintf(sample, sizeof sample, "mixed_half_rgb_float_z_%s", mixed[i]);
        expect(sample, NAMES("R", "G", "B", "Z"), "RGBR", 1, i < 4 ? 0 : 0.1);
        expect(sample, NAMES("Z"), "R", 1, 0);
    }

    struct exr_file *file = open_sample("multipart");
    assert_int_equal(file->part_count, 3);
    assert_string_equal(exr_find_channel(file, "motion.R")->part->name, "motion");
    assert_null(exr_find_channel(file, "depth.R"));
    exr_close(file);
}

static void pixels_outside_the_data_window_are_zero(void **state)
{
    (void)state;
    struct exr_file *file = open_sample("window_crop");
    float *values = decode(file, RGB, 3, 4);
    for (int i = 0; i < 3 * PIXELS; i++) {
        int x = i % WIDTH, y = i % PIXELS / WIDTH;
        bool inside = x >= 9 && x < 9 + 41 && y >= 5 && y < 5 + 35;
        assert_near(values[i], inside ? reference[i / PIXELS][i % PIXELS] : 0, 0);
    }
    free(values);
    exr_close(file);
}

static void special_values_come_through(void **state)
{
    (void)state;
    for (int i = 0; i < 2; i++) {
        struct exr_file *file = open_sample(i ? "nan_inf_half" : "nan_inf_float");
        float *values = decode(file, RGB, 1, 1), *row = values + 20 * WIDTH;
        assert_true(isnan(row[10]) && row[12] == INFINITY && row[14] == -INFINITY);
        assert_true(row[16] == -1 && row[18] == 0x1p-24F);
        free(values);
        exr_close(file);
    }
}

/* More attributes than tinyexr keeps, one that is empty, and one past the first read of the header. */
static void metadata_is_listed_whole_without_what_describes_storage(void **state)
{
    (void)state;
    static unsigned char long_value[100000];
    long_value[sizeof long_value - 1] = 7;
    char names[200][16];
    struct exr_attribute attributes[203] = {
        {"empty", "stringvector", long_value, 0},
        {"long", "blob", long_value, sizeof long_value},
        {"cryptomatte/1/manifest", "string", long_value, 2},
    };
    for (int i = 0; i < 200; i++) {
        snprintf(names[i], sizeof names[i], "own%d", i);
        attributes[3 + i] =
            (struct exr_attribute){names[i], "string", (unsigned char *)names[i], (int)strlen(names[i])};
    }
    struct exr_picture picture = {
        .width = WIDTH,
        .height = HEIGHT,
        .x = -3,
        .y = 8,
        .channels = &(struct exr_picture_channel){"R", EXR_FLOAT, reference[0], 0},
        .channel_count = 1,
        .compression = EXR_ZIP,
        .metadata = &(struct exr_metadata){attributes, COUNT_OF(attributes)},
    };
    assert_ok(exr_write(test_path("metadata.exr"), &picture, &error), error);

    struct exr_file *file = open_path(test_path("metadata.exr"));
    assert_true(file->x == -3 && file->y == 8);
    struct exr_metadata metadata = exr_metadata_copy(&file->parts[0].metadata);
    exr_close(file);
    for (size_t i = 0; i < COUNT_OF(attributes); i++) {
        const struct exr_attribute *found =
            exr_metadata_find(&metadata, attributes[i].name, attributes[i].type);
        assert_true((found == NULL) == (i == 2));
        assert_true(!found || (found->size == attributes[i].size &&
                               memcmp(found->value, attributes[i].value, found->size) == 0));
    }
    assert_non_null(exr_metadata_find(&metadata, "pixelAspectRatio", "float"));
    assert_null(exr_metadata_find(&metadata, "dataWindow", "box2i"));
    exr_metadata_free(&metadata);
}

/* Files large enough for several reads ahead, with chunks that shrink and chunks that are stored as they are.
 */
static void any_subset_of_seeded_channels_reads_back_in_any_bands(void **state)
{
    (void)state;
    static const enum exr_compression lossless[] = {EXR_NONE, EXR_ZIPS, EXR_ZIP, EXR_PIZ, EXR_RLE};
    static const char *const names[] = {"a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k", "l"};
    struct random random = {1};
    for (int round = 0; round < 40; round++) {
        int width = round < 5 ? 1 : random_int(&random, 1, 700),
            height = round < 5 ? 1 : random_int(&random, 1, 70);
        int pixels = width * height, count = random_int(&random, 1, COUNT_OF(names));
        uint32_t *noise = memory_zeroed(count * pixels, sizeof *noise);
        for (int i = 0; i < count * pixels; i++)
            noise[i] = (uint32_t)random_bits(&random) & (i % pixels < pixels / 2 ? 0xbbffbbffU : 0x30073007U);
        struct exr_picture_channel channels[COUNT_OF(names)];
        for (int i = 0; i < count; i++)
            channels[i] = (struct exr_picture_channel){names[i], random_int(&random, EXR_HALF, EXR_FLOAT),
                                                       noise + i * pixels, 4 * width};
        struct exr_picture picture = {.width = width,
                                      .height = height,
                                      .channels = channels,
                                      .channel_count = count,
                                      .compression = lossless[round % COUNT_OF(lossless)]};
        assert_ok(exr_write(test_path("noise.exr"), &picture, &error), error);

        struct exr_file *file = open_path(test_path("noise.exr"));
        const char *chosen[] = {names[random_int(&random, 0, count - 1)],
                                names[random_int(&random, 0, count - 1)]};
        float *values = decode(file, chosen, 2, random_int(&random, 1, 4));
        for (int i = 0; i < 2 * pixels; i++) {
            const struct exr_picture_channel *channel = &channels[chosen[i / pixels][0] - 'a'];
            const char *row = (const char *)channel->samples + i % pixels / width * channel->row_stride;
            uint16_t half;
            float wanted;
            memcpy(&half, row + sizeof half * (i % width), sizeof half);
            memcpy(&wanted, row + sizeof wanted * (i % width), sizeof wanted);
            assert_near(values[i], channel->type == EXR_HALF ? test_float_from_half(half) : wanted, 0);
        }
        free(values);
        free(noise);
        exr_close(file);
    }
}

static struct digest digest_of(const char *path, void *samples)
{
    struct exr_file *file = open_path(path);
    struct exr_plane plane = {file->channels, samples};
    struct digest digest = {0};
    for (int band = 0; band < 2; band++)
        assert_ok(exr_decode_and_digest(file, &plane, 1, band, 2, &digest, &error), error);
    exr_close(file);
    return digest;
}

static void a_digest_needs_no_decoding_and_sees_the_last_byte(void **state)
{
    (void)state;
    const char *const names[] = {"half_none",        "half_zips", "float_zip",   "half_piz",
                                 "decreasing_y_zip", "tiled_zip", "window_crop", "layers_135_channels_zip"};
    static float samples[PIXELS];
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        char *path = memory_printf("testdata/exr/%s.exr", names[i]);
        struct digest decoded = digest_of(path, samples), only_read = digest_of(path, NULL);
        assert_memory_equal(&decoded, &only_read, sizeof decoded);

        size_t size;
        char *bytes = file_read(path, 1 << 20, &size, &error);
        assert_ok(bytes, error);
        bytes[size - 1] ^= 1;
        assert_ok(file_write(test_path("changed.exr"), bytes, size, &error), error);
        struct digest changed = digest_of(test_path("changed.exr"), NULL);
        assert_memory_not_equal(&decoded, &changed, sizeof decoded);
        free(bytes);
        free(path);
    }
}

static void the_predictor_restores_any_range_in_any_order(void **state)
{
    (void)state;
    struct random random = {2};
    for (int round = 0; round < 200; round++) {
        uint8_t original[600] = {0}, stored[600] = {0}, restored[600], last = 128;
        int half = random_int(&random, 1, sizeof original / 2);
        for (int i = 0; i < 2 * half; i++) {
            uint8_t value = original[i < half ? 2 * i : 2 * (i - half) + 1] = (uint8_t)random_bits(&random);
            stored[i] = (uint8_t)(value - last + 128);
            last = value;
        }
        struct exr_predictor predictor = exr_predictor_start(stored, 2 * half);
        for (int range = 0; range < 5; range++) {
            int first = random_int(&random, 0, half - 1), length = random_int(&random, 1, half - first);
            exr_predictor_restore(&predictor, 2 * first, 2 * length, restored);
            assert_memory_equal(restored, original + 2 * first, 2 * length);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_compression_and_arrangement_reads_right),
        cmocka_unit_test(channels_are_found_in_layers_and_parts),
        cmocka_unit_test(pixels_outside_the_data_window_are_zero),
        cmocka_unit_test(special_values_come_through),
        cmocka_unit_test(metadata_is_listed_whole_without_what_describes_storage),
        cmocka_unit_test(any_subset_of_seeded_channels_reads_back_in_any_bands),
        cmocka_unit_test(a_digest_needs_no_decoding_and_sees_the_last_byte),
        cmocka_unit_test(the_predictor_restores_any_range_in_any_order),
    };
    return cmocka_run_group_tests(tests, load_reference, NULL);
}
