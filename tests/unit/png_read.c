/* The PNG reader, on files of every colour type and depth that this test frames itself. */
#include "formats/png_read.h"

#include <arpa/inet.h>
#include <string.h>

#include <zlib.h>

#include "base/file.h"
#include "tests/support/tools.h"

enum {
    GREY = 0,
    RGB = 2,
    PALETTE = 3,
    GREY_ALPHA = 4,
    RGBA = 6,
    MOST_PIXELS = 53 * 21
};

struct sample_file {
    int width, height, colour_type, depth;
    bool interlaced, has_transparency;
    unsigned samples[MOST_PIXELS][4];
    uint8_t palette[256][3], palette_alpha[256];
};

static struct error error;

static int channel_count(int colour_type)
{
    return (const int[]){[GREY] = 1, [RGB] = 3, [PALETTE] = 1, [GREY_ALPHA] = 2, [RGBA] = 4}[colour_type];
}

static void add_chunk(struct bytes *file, const char *type, const void *data, size_t size)
{
    uint32_t length = htonl((uint32_t)size);
    uint32_t check = htonl((uint32_t)crc32_z(crc32_z(0, (const Bytef *)type, 4), data, size));
    assert_true(bytes_append(file, &length, 4, &error) && bytes_append(file, type, 4, &error) &&
                bytes_append(file, data, size, &error) && bytes_append(file, &check, 4, &error));
}

static int predict(int filter, int left, int up, int corner)
{
    int guess = left + up - corner, to_left = abs(guess - left), to_up = abs(guess - up),
        to_corner = abs(guess - corner);
    int paeth = to_left <= to_up && to_left <= to_corner ? left : to_up <= to_corner ? up : corner;
    return (const int[]){0, left, up, (left + up) / 2, paeth}[filter];
}

/* The rows of one pass, each with a filter of its own. Returns where they end. */
static uint8_t *add_pass(const struct sample_file *sample, const int origin_and_step[4], uint8_t *out,
                         struct random *random)
{
    int channels = channel_count(sample->colour_type), back = MAX(channels * sample->depth / 8, 1);
    uint8_t above[8 * 53] = {0};
    for (int y = origin_and_step[1]; y < sample->height && origin_and_step[0] < sample->width;
         y += origin_and_step[3]) {
        uint8_t row[sizeof above] = {0};
        int bits = 0, filter = *out++ = (uint8_t)random_int(random, 0, 4);
        for (int x = origin_and_step[0]; x < sample->width; x += origin_and_step[2])
            for (int c = 0; c < channels; c++)
                for (int bit = sample->depth - 1; bit >= 0; bit--, bits++)
                    row[bits / 8] |=
                        (uint8_t)((sample->samples[y * sample->width + x][c] >> bit & 1) << (7 - bits % 8));
        for (int i = 0; i < divide_up(bits, 8); i++)
            *out++ = (uint8_t)(row[i] - predict(filter, i < back ? 0 : row[i - back], above[i],
                                                i < back ? 0 : above[i - back]));
        memcpy(above, row, sizeof row);
    }
    return out;
}

static void add_header(struct bytes *file, const struct sample_file *sample)
{
    uint8_t header[13] = {
        [8] = (uint8_t)sample->depth, (uint8_t)sample->colour_type, [12] = sample->interlaced};
    memcpy(header, (uint32_t[]){htonl(sample->width), htonl(sample->height)}, 8);
    assert_true(bytes_append(file, "\x89PNG\r\n\x1a\n", 8, &error));
    add_chunk(file, "IHDR", header, sizeof header);
}

/* Without a palette, the first pixel's colour is the transparent one. */
static struct bytes encode(const struct sample_file *sample, struct random *random)
{
    struct bytes file = {0};
    add_header(&file, sample);
    add_chunk(&file, "gAMA", &(uint32_t){htonl(100000)}, 4);
    if (sample->colour_type == PALETTE)
        add_chunk(&file, "PLTE", sample->palette, 3U << sample->depth);
    if (sample->has_transparency && sample->colour_type == PALETTE) {
        add_chunk(&file, "tRNS", sample->palette_alpha, 1U << sample->depth);
    } else if (sample->has_transparency) {
        uint16_t key[3];
        for (int c = 0; c < 3; c++)
            key[c] = htons((uint16_t)sample->samples[0][c]);
        add_chunk(&file, "tRNS", key, 2 * channel_count(sample->colour_type));
    }

    static const int passes[][4] = {{0, 0, 1, 1}, {0, 0, 8, 8}, {4, 0, 8, 8}, {0, 4, 4, 8},
                                    {2, 0, 4, 4}, {0, 2, 2, 4}, {1, 0, 2, 2}, {0, 1, 1, 2}};
    static uint8_t rows[10 * MOST_PIXELS], packed[11 * MOST_PIXELS];
    uint8_t *end = rows;
    for (int pass = sample->interlaced; pass < (sample->interlaced ? 8 : 1); pass++)
        end = add_pass(sample, passes[pass], end, random);
    uLongf size = sizeof packed;
    assert_int_equal(compress(packed, &size, rows, end - rows), Z_OK);
    add_chunk(&file, "IDAT", packed, size / 3);
    add_chunk(&file, "IDAT", "", 0);
    add_chunk(&file, "IDAT", packed + size / 3, size - size / 3);
    add_chunk(&file, "tEXt", "a\0b", 3);
    add_chunk(&file, "IEND", "", 0);
    return file;
}

static unsigned expected_sample(const struct sample_file *sample, int pixel, int channel)
{
    const unsigned *stored = sample->samples[pixel];
    int channels = channel_count(sample->colour_type);
    unsigned full = sample->depth == 16 ? 65535 : 255;
    if (sample->colour_type == PALETTE)
        return channel == 3 ? sample->palette_alpha[stored[0]] : sample->palette[stored[0]][channel];
    if (channel == 3 && sample->has_transparency)
        return memcmp(stored, sample->samples[0], channels * sizeof *stored) == 0 ? 0 : full;
    return stored[channel == 3   ? channels - 1
                  : channels < 3 ? 0
                                 : channel] *
           full / ((1U << sample->depth) - 1);
}

static void randomise(struct sample_file *sample, struct random *random)
{
    for (int i = 0; i < 4 * MOST_PIXELS; i++)
        sample->samples[i / 4][i % 4] = random_int(random, 0, (1 << sample->depth) - 1);
    for (int i = 0; i < 3 * 256; i++) {
        sample->palette[i / 3][i % 3] = (uint8_t)random_bits(random);
        sample->palette_alpha[i / 3] = (uint8_t)random_bits(random);
    }
}

static uint16_t planes[4][MOST_PIXELS];

/* Leaves the pixels in `planes`. */
static bool decode(const struct bytes *bytes, size_t size, struct png_file *description)
{
    const char *path = test_path("sample.png");
    assert_ok(file_write(path, bytes->data, size, &error), error);
    struct png_file *file = png_file_open(path, &error);
    bool ok =
        file &&
        png_file_decode(file, (void *[]){planes[0], planes[1], planes[2], file->has_alpha ? planes[3] : NULL},
                        &error);
    if (ok)
        *description = *file;
    assert_true(ok || (error.kind == ERROR_INPUT && strstr(error.message, path) == error.message));
    png_file_close(file);
    return ok;
}

static void check(struct sample_file *sample, struct random *random)
{
    randomise(sample, random);
    struct bytes bytes = encode(sample, random);
    struct png_file file;
    assert_ok(decode(&bytes, bytes.size, &file), error);
    assert_true(file.width == sample->width && file.height == sample->height);
    assert_int_equal(file.bits, MAX(sample->depth, 8));
    assert_int_equal(file.has_alpha, sample->has_transparency || sample->colour_type >= GREY_ALPHA);
    for (int c = 0; c < 3 + file.has_alpha; c++) {
        for (int i = 0; i < file.width * file.height; i++) {
            unsigned value = file.bits == 16 ? planes[c][i] : ((uint8_t *)planes[c])[i];
            assert_that(value == expected_sample(sample, i, c),
                        "type %d, %d bits, channel %d, pixel %d: %u, not %u", sample->colour_type,
                        sample->depth, c, i, value, expected_sample(sample, i, c));
        }
    }
    bytes_free(&bytes);
}

static void every_kind_reads_right(void **state)
{
    (void)state;
    static const int kinds[][2] = {{GREY, 1},        {GREY, 2},    {GREY, 4},    {GREY, 8},
                                   {GREY, 16},       {RGB, 8},     {RGB, 16},    {PALETTE, 1},
                                   {PALETTE, 2},     {PALETTE, 4}, {PALETTE, 8}, {GREY_ALPHA, 8},
                                   {GREY_ALPHA, 16}, {RGBA, 8},    {RGBA, 16}};
    static struct sample_file sample;
    struct random random = {1};
    for (size_t k = 0; k < COUNT_OF(kinds); k++) {
        for (int variant = 0; variant < 8; variant++) {
            sample = (struct sample_file){.width = variant & 1 ? 53 : 1,
                                          .height = variant & 1 ? 21 : 1,
                                          .colour_type = kinds[k][0],
                                          .depth = kinds[k][1],
                                          .interlaced = variant & 2,
                                          .has_transparency = variant & 4 && kinds[k][0] < GREY_ALPHA};
            check(&sample, &random);
        }
    }
}

static void a_file_cut_or_changed_anywhere_is_refused(void **state)
{
    (void)state;
    static struct sample_file sample;
    struct random random = {2};
    struct png_file file;
    for (int keyed = 0; keyed < 2; keyed++) {
        sample = (struct sample_file){
            .width = 5, .height = 4, .colour_type = RGB, .depth = 8, .has_transparency = keyed};
        randomise(&sample, &random);
        struct bytes bytes = encode(&sample, &random);
        for (size_t at = 0; at < bytes.size; at++) {
            assert_that(!decode(&bytes, at, &file), "it was read from %zu of %zu bytes", at, bytes.size);
            bytes.data[at] ^= 4;
            assert_that(!decode(&bytes, bytes.size, &file), "it was read with byte %zu changed", at);
            bytes.data[at] ^= 4;
        }
        bytes_free(&bytes);
    }
}

static void sizes_past_the_limits_are_refused_from_the_header(void **state)
{
    (void)state;
    static const int sizes[][2] = {{PICTURE_MAX_SIDE + 1, 1}, {8193, 8192}, {2000000000, 2000000000}};
    static struct sample_file sample;
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        struct bytes bytes = {0};
        sample = (struct sample_file){
            .width = sizes[i][0], .height = sizes[i][1], .colour_type = RGBA, .depth = 16};
        add_header(&bytes, &sample);
        add_chunk(&bytes, "IDAT", "", 0);
        assert_false(decode(&bytes, bytes.size, &(struct png_file){0}));
        assert_non_null(strstr(error.message, "too large"));
        bytes_free(&bytes);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_reads_right),
        cmocka_unit_test(a_file_cut_or_changed_anywhere_is_refused),
        cmocka_unit_test(sizes_past_the_limits_are_refused_from_the_header),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
