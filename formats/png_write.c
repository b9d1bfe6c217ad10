#include "formats/png_write.h"

#include <string.h>

#include <libdeflate.h>
#include <png.h>

#include "base/numbers.h"
#include "formats/fingerprint.h"
#include "formats/png_paeth.h"
#include "formats/vectorise.h"

enum {
    PIECE_BYTES = 256 << 10,
    CHUNK_START = 8, /* length and type */
    CHUNK_END = 4,   /* checksum */
};

/* ---- Filtering ---- */

/* Paeth on every row gives files within a few per cent of choosing a filter for each. */
VECTORISED static void filter_row(const uint8_t *restrict row, const uint8_t *restrict above, size_t size,
                                  size_t step, uint8_t *restrict filtered)
{
    for (size_t i = 0; i < step; i++)
        filtered[i] = (uint8_t)(row[i] - above[i]);
    FOR_EACH_IN_VECTORS(
        i, step, size, filtered[i] = (uint8_t)(row[i] - png_paeth(row[i - step], above[i], above[i - step])));
}

static size_t pixel_size(const struct png_picture *picture)
{
    return (picture->has_alpha ? 4 : 3) * picture->bits / 8;
}

static void filter_rows(const void *context, size_t offset, size_t size, uint8_t *target)
{
    const struct png_picture *picture = context;
    size_t step = pixel_size(picture), row_size = step * picture->width;
    for (size_t done = 0; done < size; done += 1 + row_size) {
        size_t y = (offset + done) / (1 + row_size);
        const uint8_t *row = (const uint8_t *)picture->pixels + y * row_size;
        uint8_t *filtered = target + done + 1;
        target[done] = y > 0 ? PNG_FILTER_VALUE_PAETH : PNG_FILTER_VALUE_SUB;
        if (y > 0)
            filter_row(row, row - row_size, row_size, step, filtered);
        else
            for (size_t i = 0; i < row_size; i++)
                filtered[i] = (uint8_t)(row[i] - (i < step ? 0 : row[i - step]));
    }
}

/* The pixels' chunk is deflated straight into its place; libpng would copy it, and checksum it slowly. */
static bool append_pixels(const struct png_picture *picture, struct bytes *file, struct error *error)
{
    size_t row_size = 1 + pixel_size(picture) * picture->width;
    struct deflate_source source = {row_size * picture->height, row_size * (1 + PIECE_BYTES / row_size),
                                    filter_rows, picture};
    size_t size = source.size + source.size / 8 + 1024; /* more than either library needs for noise */
    if (!bytes_reserve(file, CHUNK_START + size + CHUNK_END, error))
        return false;
    uint8_t *chunk = file->data + file->size;
    struct deflater *deflater = deflater_create(picture->effort);
    bool ok = deflater_run(deflater, &source, chunk + CHUNK_START, &size, error);
    deflater_destroy(deflater);
    if (!ok)
        return false;
    if (size == 0 || size > PNG_UINT_31_MAX)
        return FAIL(error, ERROR_INPUT, "the picture is too large for a PNG file");

    png_save_uint_32(chunk, (uint32_t)size);
    memcpy(chunk + 4, (const uint8_t[]){'I', 'D', 'A', 'T'}, 4);
    png_save_uint_32(chunk + CHUNK_START + size, libdeflate_crc32(0, chunk + 4, 4 + size));
    file->size += CHUNK_START + size + CHUNK_END;
    return true;
}

/* ---- The other chunks ---- */

static void on_write(png_structp png, png_bytep data, size_t size)
{
    if (!bytes_append(png_get_io_ptr(png), data, size, png_get_error_ptr(png)))
        png_longjmp(png, 1);
}

static void on_error(png_structp png, png_const_charp message)
{
    error_set(png_get_error_ptr(png), ERROR_SYSTEM, "libpng: %s", message);
    png_longjmp(png, 1);
}

static bool write_chunks(png_structp png, png_infop info, const struct png_picture *picture,
                         struct bytes *file, struct error *error)
{
    if (setjmp(png_jmpbuf(png)))
        return false;
    png_set_write_fn(png, file, on_write, NULL);
    png_set_IHDR(png, info, picture->width, picture->height, picture->bits,
                 picture->has_alpha ? PNG_COLOR_TYPE_RGB_ALPHA : PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_set_sRGB_gAMA_and_cHRM(png, info, PNG_sRGB_INTENT_PERCEPTUAL);
    png_text text = {.compression = PNG_TEXT_COMPRESSION_NONE,
                     .key = FINGERPRINT_KEY,
                     .text = (char *)picture->fingerprint};
    png_set_text(png, info, &text, picture->fingerprint ? 1 : 0);
    png_write_info(png, info);
    if (!append_pixels(picture, file, error))
        return false;
    png_write_chunk(png, (png_const_bytep) "IEND", NULL, 0);
    return true;
}

bool png_encode(const struct png_picture *picture, struct bytes *file, struct error *error)
{
    file->size = 0;
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, error, on_error, NULL);
    png_infop info = png_create_info_struct(png);
    bool ok =
        info ? write_chunks(png, info, picture, file, error) : FAIL(error, ERROR_SYSTEM, "out of memory");
    png_destroy_write_struct(&png, &info);
    return ok;
}
