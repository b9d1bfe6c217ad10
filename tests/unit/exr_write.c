/* The EXR writer, judged by oiiotool. */
#include <string.h>

#include "base/pool.h"
#include "formats/exr_write.h"
#include "formats/fingerprint.h"
#include "tests/support/tools.h"

enum {
    CHANNELS = 3,
    MOST_SAMPLES = 1 << 18,
    PADDING = 6
};

static uint8_t planes[CHANNELS][MOST_SAMPLES * 4];
static struct exr_picture_channel channels[CHANNELS];

/* A ramp with slight noise in its upper half, and below it noise that no codec can shrink. */
static struct exr_picture make_picture(int width, int height, enum exr_compression compression)
{
    channels[0] = (struct exr_picture_channel){"depth.Z", EXR_FLOAT, planes[0], 0};
    channels[1] = (struct exr_picture_channel){"R", EXR_HALF, planes[1], 2 * width + PADDING};
    channels[2] = (struct exr_picture_channel){"G", EXR_HALF, planes[2], 0};
    struct random random = {7};
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++) {
            uint64_t noise = random_bits(&random) & (y < height / 2 ? 0x100010001U : 0xbfffbfffbfffffffU);
            uint64_t ramp = y < height / 2 ? 0x380034003f800000U + (x + y) / 4 * 0x1000100000100U : 0;
            uint64_t bits = ramp ^ noise;
            memcpy(planes[0] + 4 * (y * width + x), &bits, 4);
            memcpy(planes[1] + y * channels[1].row_stride + 2 * x, (uint8_t *)&bits + 4, 2);
            memcpy(planes[2] + 2 * (y * width + x), (uint8_t *)&bits + 6, 2);
        }
    }
    return (struct exr_picture){.width = width,
                                .height = height,
                                .channels = channels,
                                .channel_count = CHANNELS,
                                .compression = compression};
}

/* An uncompressed file ends with its rows: each a prefix of 8 bytes, then the channels by name. */
static void assert_holds(const char *uncompressed, int width, int height)
{
    const struct bytes *file = test_shell("cat %s", uncompressed);
    size_t row_size = 8 + 8 * (size_t)width;
    assert_true(file->size > height * row_size);
    for (int y = 0; y < height; y++) {
        const uint8_t *row = file->data + file->size - (height - y) * row_size + 8;
        assert_memory_equal(row, planes[2] + 2 * y * width, 2 * width);
        assert_memory_equal(row + 2 * width, planes[1] + y * channels[1].row_stride, 2 * width);
        assert_memory_equal(row + 4 * width, planes[0] + 4 * y * width, 4 * width);
    }
}

static void write_as(const char *name, const struct exr_picture *picture)
{
    struct error error;
    assert_ok(exr_write(test_path("%s", name), picture, &error), error);
}

static void lossless_compressions_keep_every_bit(void **state)
{
    (void)state;
    const struct {
        int width, height;
        enum exr_compression compression;
        enum deflate_effort effort;
    } cases[] = {
        {1, 1, EXR_ZIP, DEFLATE_FAST},     {1, 1, EXR_PIZ, DEFLATE_FAST},
        {67, 35, EXR_NONE, DEFLATE_FAST},  {67, 35, EXR_RLE, DEFLATE_FAST},
        {67, 35, EXR_ZIPS, DEFLATE_FAST},  {67, 35, EXR_PIZ, DEFLATE_FAST},
        {17, 33, EXR_ZIP, DEFLATE_SMALL},  {16, 16, EXR_ZIPS, DEFLATE_SMALLEST},
        {701, 341, EXR_ZIP, DEFLATE_FAST}, /* several bands */
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct exr_picture picture = make_picture(cases[i].width, cases[i].height, cases[i].compression);
        picture.effort = cases[i].effort;
        picture.x = -3;
        picture.y = 5;
        write_as("a.exr", &picture);
        test_shell("oiiotool a.exr -d R=half -d G=half -d depth.Z=float --compression none -o plain.exr");
        assert_holds("plain.exr", picture.width, picture.height);
    }
}

static void lossy_compressions_stay_close(void **state)
{
    (void)state;
    for (int compression = EXR_NONE; compression < EXR_COMPRESSION_COUNT; compression++) {
        struct exr_picture picture = make_picture(67, 70, compression);
        picture.height = 35;
        write_as(EXR_COMPRESSION_NAMES[compression], &picture);
    }
    test_shell("for name in pxr24 b44 b44a dwaa dwab; do idiff -fail 0.01 -warn 0.01 none $name && "
               "iinfo -v $name | grep -q \"compression: .$name\" || exit 1; done");
}

static void metadata_is_carried(void **state)
{
    (void)state;
    const float aspect = 2;
    struct exr_attribute attributes[] = {
        {"pixelAspectRatio", "float", (const unsigned char *)&aspect, sizeof aspect},
        {"an attribute whose name is longer than usual", "string", (const unsigned char *)"kept", 4},
        {"mystery", "unheardOf", (const unsigned char *)"\1\2\3", 3},
        {FINGERPRINT_KEY, "string", (const unsigned char *)"stale", 5},
    };
    const enum exr_compression compressions[] = {EXR_ZIP, EXR_PIZ};
    for (size_t i = 0; i < COUNT_OF(compressions); i++) {
        struct exr_picture picture = make_picture(5, 3, compressions[i]);
        picture.metadata = &(struct exr_metadata){attributes, COUNT_OF(attributes)};
        picture.fingerprint = "fresh";
        picture.x = 10;
        picture.y = -20;
        write_as("a.exr", &picture);
        const char *info = (const char *)test_shell("iinfo -v a.exr")->data;
        assert_non_null(strstr(info, "PixelAspectRatio: 2"));
        assert_non_null(strstr(info, "longer than usual: \"kept\""));
        assert_non_null(strstr(info, FINGERPRINT_KEY ": \"fresh\""));
        assert_non_null(strstr(info, "x=10, y=-20"));
        test_shell("grep -q unheardOf a.exr && ! grep -q stale a.exr");
    }
}

static void bytes_do_not_depend_on_threads(void **state)
{
    (void)state;
    struct exr_picture picture = make_picture(701, 341, EXR_ZIP);
    pool_set_threads(1);
    write_as("one.exr", &picture);
    pool_set_threads(5);
    write_as("five.exr", &picture);
    test_shell("cmp one.exr five.exr");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lossless_compressions_keep_every_bit),
        cmocka_unit_test(lossy_compressions_stay_close),
        cmocka_unit_test(metadata_is_carried),
        cmocka_unit_test(bytes_do_not_depend_on_threads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
