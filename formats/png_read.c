#include "formats/png_read.h"

#include <stdlib.h>
#include <string.h>

#include <png.h>

#include "base/file.h"
#include "base/memory.h"

struct png_reader {
    struct png_file file; /* first, so that a pointer to it is a pointer to the reader */
    struct file_view view;
    size_t position;
    png_structp png;
    png_infop info;
    int passes;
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

    png_set_expand(png);
    png_set_gray_to_rgb(png);
    png_set_swap(png);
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

static inline void split_samples(const unsigned char *pixels, int channels, size_t sample_size, size_t width,
                                 void *const planes[4], int y)
{
    for (int channel = 0; channel < channels; channel++) {
        unsigned char *target = (unsigned char *)planes[channel] + y * width * sample_size;
        for (size_t x = 0; x < width; x++)
            memcpy(target + x * sample_size, pixels + (x * channels + channel) * sample_size, sample_size);
    }
}

static void split_row(const struct png_file *file, const unsigned char *pixels, void *const planes[4], int y)
{
    if (file->bits == 8)
        split_samples(pixels, 3 + file->has_alpha, 1, file->width, planes, y);
    else
        split_samples(pixels, 3 + file->has_alpha, 2, file->width, planes, y);
}

bool png_file_decode(struct png_file *file, void *const planes[4], struct error *error)
{
    struct png_reader *reader = (struct png_reader *)file;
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
