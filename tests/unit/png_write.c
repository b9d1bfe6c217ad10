/* The PNG writer, judged by libpng's reader, pngcheck and oiiotool. */
#include <string.h>

#include <png.h>

#include "base/file.h"
#include "formats/png_write.h"
#include "tests/support/tools.h"

enum {
    WIDTH = 401, /* with HEIGHT, more than one piece for the deflater */
    HEIGHT = 263
};

enum content {
    NOISE,
    SLIGHT_NOISE, /* few values, so that the predictor meets every kind of tie */
    SHADED,
    SKY,
    FLAT
};

static uint8_t pixels[8 * WIDTH * HEIGHT], decoded[sizeof pixels];

static size_t fill(const struct png_picture *picture, enum content content)
{
    size_t step = (picture->has_alpha ? 4 : 3) * picture->bits / 8;
    size_t size = step * picture->width * picture->height;
    struct random random = {content};
    for (size_t i = 0; i < size; i++) {
        int x = (int)(i / step % picture->width), y = (int)(i / step / picture->width), c = (int)(i % step);
        const double values[] = {
            [NOISE] = random_int(&random, 0, 255),
            [SLIGHT_NOISE] = random_int(&random, 0, 7),
            [SHADED] = 128 + 100 * sin(x * 0.05 + c) * cos(y * 0.11) + random_float(&random, 0, 2),
            [SKY] = 60 + 40 * c + 0.1 * y + 0.01 * x,
            [FLAT] = 50 * c,
        };
        pixels[i] = (uint8_t)values[content];
    }
    return size;
}

static size_t save(const struct png_picture *picture)
{
    struct error error;
    struct bytes file = {0};
    assert_ok(png_encode(picture, &file, &error), error);
    assert_ok(file_write(test_path("a.png"), file.data, file.size, &error), error);
    size_t size = file.size;
    bytes_free(&file);
    return size;
}

static void read_with_libpng(void)
{
    FILE *file = fopen(test_path("a.png"), "rb");
    assert_that(file, "no a.png");
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, file);
    png_set_benign_errors(png, 0);
    png_read_info(png, info);
    for (size_t y = 0; y < png_get_image_height(png, info); y++)
        png_read_row(png, decoded + y * png_get_rowbytes(png, info), NULL);
    png_read_end(png, NULL);
    png_destroy_read_struct(&png, &info, NULL);
    fclose(file);
}

static void every_layout_keeps_its_pixels(void **state)
{
    (void)state;
    struct random random = {5};
    for (int i = 0; i < 100; i++) {
        struct png_picture picture = {
            .width = i < 5    ? WIDTH
                     : i < 20 ? 1
                              : random_int(&random, 1, 70),
            .height = i < 5    ? HEIGHT
                      : i < 12 ? 1
                               : random_int(&random, 1, 9),
            .bits = i & 1 ? 16 : 8,
            .has_alpha = i & 2,
            .pixels = pixels,
            .effort = i < 50 ? DEFLATE_FAST : i % 3,
        };
        size_t size = fill(&picture, i % 5);
        save(&picture);
        read_with_libpng();
        assert_memory_equal(decoded, pixels, size);
    }
}

static void other_tools_agree(void **state)
{
    (void)state;
    struct png_picture picture = {.width = 2, .height = 2, .bits = 16, .fingerprint = "abc"};
    picture.pixels = (const uint8_t[24]){[18] = 0x12, 0x34, 0xff, 0xff, 0x00, 0x01};
    save(&picture);
    const char *chunks = (const char *)test_shell("pngcheck -vt a.png")->data;
    assert_non_null(strstr(chunks, "chunk sRGB"));
    assert_non_null(strstr(chunks, "abc"));
    assert_non_null(strstr((char *)test_shell("oiiotool --dumpdata a.png")->data, "(1, 1): 4660 65535 1 "));
}

static void files_are_near_the_size_that_libpng_gives(void **state)
{
    (void)state;
    for (enum content content = NOISE; content <= FLAT; content++) {
        struct png_picture picture = {.width = WIDTH, .height = HEIGHT, .bits = 8, .pixels = pixels};
        fill(&picture, content);
        png_image image = {
            .version = PNG_IMAGE_VERSION, .width = WIDTH, .height = HEIGHT, .format = PNG_FORMAT_RGB};
        png_alloc_size_t theirs = 0;
        assert_true(png_image_write_get_memory_size(image, theirs, 0, pixels, 0, NULL));
        size_t fast = save(&picture);
        assert_in_range(fast, 1, theirs * 14 / 10);
        if (content == SHADED) {
            picture.effort = DEFLATE_SMALL;
            size_t small = save(&picture);
            picture.effort = DEFLATE_SMALLEST;
            assert_in_range(small, save(&picture) + 1, fast - 1);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_layout_keeps_its_pixels),
        cmocka_unit_test(other_tools_agree),
        cmocka_unit_test(files_are_near_the_size_that_libpng_gives),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
