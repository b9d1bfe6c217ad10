#include "formats/png_read.h"

#include <stdlib.h>
#include <string.h>

#include <png.h>

#include "base/file.h"
#include "base/memory.h"
#include "formats/png_read_rows.h"

struct png_reader {
    struct png_file file; /* first, so that a pointer to it is a pointer to the reader */
    struct file_view view;
    size_t position;
    png_structp png;
    png_infop info;
    int passes;
    bool is_plain; /* stored as whole rows of RGB or RGBA, so that nothing needs expanding */
    unsigned char *rows;
    struct error *error; /* of the call in progress */
};

static void on_error(png_structp png, const char *message)
{
    struct png_reader *reader = png_get_error_ptr(png);
    error_set(reader->error, ERROR_INPUT, "%s: damaged PNG (%s); write or copy it again", reader->file.path,
              message);
    png_longjmp(png, 1);
}

static void on_warning(png_structp png, const char *message)
{
    (void)png, (void)message;
}

static void on_read(png_structp png, png_bytep bytes, size_t size)
{
    struct png_reader *reader = png_get_io_ptr(png);
    if (size > reader->view.size - reader->position)
        png_error(png, "the file is cut short");
    memcpy(bytes, reader->view.bytes + reader->position, size);
    reader->position += size;
}

static bool read_header(struct png_reader *reader, struct error *error)
{
    if (reader->view.size < 8 || png_sig_cmp(reader->view.bytes, 0, 8) != 0)
        return FAIL(error, ERROR_INPUT, "%s: %s", reader->file.path,
                    reader->view.size ? "not a PNG file" : "the file is empty; write or copy it again");
    reader->error = error;
    png_structp png = reader->png =
        png_create_read_struct(PNG_LIBPNG_VER_STRING, reader, on_error, on_warning);
    png_infop info = reader->info = png_create_info_struct(png);
    if (!info)
        return FAIL(error, ERROR_SYSTEM, "%s: out of memory", reader->file.path);
    if (setjmp(png_jmpbuf(png)))
        return false;

    png_set_read_fn(png, reader, on_read);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX); /* ours follow, with a clearer message */
    /* Skips every chunk that the pixels do not depend on, so compressed text and profiles cost nothing. */
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
    /* A damaged tRNS chunk would otherwise be dropped, and the picture read as opaque. */
    png_set_crc_action(png, PNG_CRC_ERROR_QUIT, PNG_CRC_ERROR_QUIT);
    png_read_info(png, info);
    if (!picture_check_size(png_get_image_width(png, info), png_get_image_height(png, info), error))
        return FAIL_WITHIN(error, "%s", reader->file.path);

    int type = png_get_color_type(png, info);
    reader->is_plain = (type == PNG_COLOR_TYPE_RGB || type == PNG_COLOR_TYPE_RGB_ALPHA) &&
                       !png_get_valid(png, info, PNG_INFO_tRNS) &&
                       png_get_interlace_type(png, info) == PNG_INTERLACE_NONE;
    png_set_expand(png);
    png_set_gray_to_rgb(png);
    reader->passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    reader->file.width = (int)png_get_image_width(png, info);
    reader->file.height = (int)png_get_image_height(png, info);
    reader->file.bits = png_get_bit_depth(png, info);
    reader->file.has_alpha = png_get_channels(png, info) == 4;
    return true;
}

struct png_file *png_file_open(const char *path, struct error *error)
{
    struct png_reader *reader = NEW(struct png_reader);
    reader->file.path = memory_printf("%s", path);
    if (file_map(&reader->view, path, error) && read_header(reader, error))
        return &reader->file;
    png_file_close(&reader->file);
    return NULL;
}

void png_file_close(struct png_file *file)
{
    struct png_reader *reader = (struct png_reader *)file;
    if (!reader)
        return;
    png_destroy_read_struct(&reader->png, &reader->info, NULL);
    file_unmap(&reader->view);
    free(reader->rows);
    free((char *)file->path);
    free(reader);
}

static void split_row(const struct png_file *file, const unsigned char *pixels, void *const planes[4], int y)
{
    size_t width = file->width, channels = 3 + file->has_alpha;
    for (size_t channel = 0; channel < channels; channel++) {
        if (file->bits == 8) {
            const unsigned char *source = pixels + channel;
            uint8_t *target = (uint8_t *)planes[channel] + y * width;
#pragma GCC unroll 8
            for (size_t x = 0; x < width; x++)
                target[x] = source[x * channels];
        } else {
            const unsigned char *source = pixels + 2 * channel;
            uint16_t *target = (uint16_t *)planes[channel] + y * width;
#pragma GCC unroll 8
            for (size_t x = 0; x < width; x++, source += 2 * channels)
                target[x] = (uint16_t)(source[0] << 8 | source[1]);
        }
    }
}

static bool decode_quickly(const struct png_reader *reader, void *const planes[4])
{
    const struct png_file *file = &reader->file;
    size_t pixel_size = (size_t)(3 + file->has_alpha) * file->bits / 8;
    uint8_t *rows = png_read_rows_quickly(reader->view, pixel_size, file->width, file->height);
    if (!rows)
        return false;
    for (int y = 0; y < file->height; y++)
        split_row(file, rows + y * (1 + pixel_size * file->width) + 1, planes, y);
    free(rows);
    return true;
}

bool png_file_decode(struct png_file *file, void *const planes[4], struct error *error)
{
    struct png_reader *reader = (struct png_reader *)file;
    if (reader->is_plain && decode_quickly(reader, planes))
        return true;

    /* The passes of an interlaced file build on one another, so it needs room for every row. */
    size_t row_size = png_get_rowbytes(reader->png, reader->info);
    reader->rows = calloc(reader->passes > 1 ? file->height : 1, row_size);
    if (!reader->rows)
        return FAIL(error, ERROR_SYSTEM, "%s: out of memory", file->path);

    reader->error = error;
    if (setjmp(png_jmpbuf(reader->png)))
        return false;
    for (int pass = 1; pass <= reader->passes; pass++) {
        for (int y = 0; y < file->height; y++) {
            unsigned char *row = reader->rows + (reader->passes > 1 ? y * row_size : 0);
            png_read_row(reader->png, row, NULL);
            if (pass == reader->passes)
                split_row(file, row, planes, y);
        }
    }
    png_read_end(reader->png, NULL);
    return true;
}
