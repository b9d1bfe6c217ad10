#include "formats/png_write.h"

#include <stdlib.h>

#include <png.h>

#include "base/numbers.h"
#include "formats/fingerprint.h"
#include "formats/lanes.h"

static void filter_up(const uint8_t *row, const uint8_t *above, size_t size, uint8_t *filtered)
{
    size_t i = 0;
    for (; i + LANES <= size; i += LANES)
        lanes_store(filtered + i, lanes_load(row + i) - lanes_load(above + i));
    for (; i < size; i++)
        filtered[i] = (uint8_t)(row[i] - above[i]);
}

struct sink {
    struct bytes *file;
    struct error *error;
};

static void on_write(png_structp png, png_bytep data, size_t size)
{
    struct sink *sink = png_get_io_ptr(png);
    if (!bytes_append(sink->file, data, size, sink->error))
        png_longjmp(png, 1);
}

static void on_error(png_structp png, png_const_charp message)
{
    error_set(png_get_error_ptr(png), ERROR_SYSTEM, "libpng: %s", message);
    png_longjmp(png, 1);
}

static bool write_chunks(png_structp png, png_infop info, const struct png_picture *picture,
                         const struct bytes *stream)
{
    if (setjmp(png_jmpbuf(png)))
        return false;
    png_set_IHDR(png, info, picture->width, picture->height, picture->bits,
                 picture->has_alpha ? PNG_COLOR_TYPE_RGB_ALPHA : PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_set_sRGB_gAMA_and_cHRM(png, info, PNG_sRGB_INTENT_PERCEPTUAL);
    if (picture->fingerprint) {
        png_text text = {.compression = PNG_TEXT_COMPRESSION_NONE,
                         .key = FINGERPRINT_KEY,
                         .text = (char *)picture->fingerprint};
        png_set_text(png, info, &text, 1);
    }
    png_write_info(png, info);
    png_write_chunk(png, (png_const_bytep) "IDAT", stream->data, stream->size);
    png_write_chunk(png, (png_const_bytep) "IEND", NULL, 0);
    return true;
}

bool png_encode(const struct png_picture *picture, struct bytes *file, struct error *error)
{
    size_t row_size = (size_t)picture->width * (picture->has_alpha ? 4 : 3) * picture->bits / 8;
    size_t size = (row_size + 1) * picture->height;
    struct bytes filtered = {0}, stream = {0};
    struct deflater *deflater = deflater_create(picture->effort, error);
    bool ok = deflater && bytes_reserve(&filtered, size, error) && bytes_reserve(&stream, 2 * size + 1024, error);
    if (ok) {
        const uint8_t *row = picture->pixels;
        filtered.data[0] = PNG_FILTER_VALUE_NONE;
        memcpy(filtered.data + 1, row, row_size);
        for (int y = 1; y < picture->height; y++, row += row_size) {
            filtered.data[y * (row_size + 1)] = PNG_FILTER_VALUE_UP;
            filter_up(row + row_size, row, row_size, filtered.data + y * (row_size + 1) + 1);
        }
        stream.size = deflater_run(deflater, filtered.data, size, stream.data, stream.capacity);
        png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, error, on_error, NULL);
        png_infop info = png_create_info_struct(png);
        file->size = 0;
        struct sink sink = {file, error};
        png_set_write_fn(png, &sink, on_write, NULL);
        ok = info ? write_chunks(png, info, picture, &stream) : FAIL(error, ERROR_SYSTEM, "out of memory");
        png_destroy_write_struct(&png, &info);
    }
    deflater_destroy(deflater);
    bytes_free(&filtered);
    bytes_free(&stream);
    return ok;
}
