#include "formats/png_read_rows.h"

#include <endian.h>
#include <stdlib.h>
#include <string.h>

#include <libdeflate.h>

typedef uint8_t pixel_bytes __attribute__((vector_size(8)));
typedef int16_t pixel __attribute__((vector_size(16)));
typedef uint8_t sixteen_bytes __attribute__((vector_size(16)));

enum {
    SIGNATURE_BYTES = 8,
    CHUNK_FRAME_BYTES = 12, /* length, type and checksum */
    SLACK = 16,             /* vectors load past the end of a row */
};

enum filter {
    FILTER_NONE,
    FILTER_SUB,
    FILTER_UP,
    FILTER_AVERAGE,
    FILTER_PAETH
};

static uint32_t big_endian_at(const uint8_t *bytes)
{
    uint32_t value;
    memcpy(&value, bytes, sizeof value);
    return be32toh(value);
}

/* Joins the data of the IDAT chunks. Returns its size, or 0 unless every chunk up to IEND is intact. */
static size_t join_data(struct file_view file, uint8_t *stream)
{
    size_t size = 0;
    for (size_t at = SIGNATURE_BYTES; at + CHUNK_FRAME_BYTES <= file.size;) {
        size_t length = big_endian_at(file.bytes + at);
        const uint8_t *type = file.bytes + at + 4, *data = type + 4;
        at += CHUNK_FRAME_BYTES + length;
        if (at > file.size || libdeflate_crc32(0, type, 4 + length) != big_endian_at(data + length))
            break;
        if (memcmp(type, "IEND", 4) == 0)
            return size;
        if (memcmp(type, "IDAT", 4) == 0) {
            memcpy(stream + size, data, length);
            size += length;
        }
    }
    return 0;
}

static bool inflate_rows(struct file_view file, uint8_t *rows, size_t size)
{
    uint8_t *stream = malloc(file.size);
    struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
    size_t stream_size = stream && inflater ? join_data(file, stream) : 0;
    bool ok = stream_size > 0 && libdeflate_zlib_decompress(inflater, stream, stream_size, rows, size,
                                                            NULL) == LIBDEFLATE_SUCCESS;
    libdeflate_free_decompressor(inflater);
    free(stream);
    return ok;
}

static inline pixel load_pixel(const uint8_t *bytes)
{
    sixteen_bytes loaded, zero = {0};
    memcpy(&loaded, bytes, sizeof loaded);
    return (pixel)__builtin_shufflevector(loaded, zero, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7,
                                          23);
}

static inline pixel choose(pixel mask, pixel if_set, pixel otherwise)
{
    return (mask & if_set) | (~mask & otherwise);
}

static inline pixel magnitude(pixel value)
{
    pixel sign = value >> 15;
    return (value ^ sign) - sign;
}

/* Whichever neighbour is nearest to left + up - corner (PNG specification, 9.4). */
static inline pixel paeth(pixel left, pixel up, pixel corner)
{
    pixel to_left = magnitude(up - corner), to_up = magnitude(left - corner);
    pixel to_corner = magnitude(left - corner + (up - corner));
    return choose((to_left > to_up) | (to_left > to_corner), choose(to_up > to_corner, corner, up), left);
}

/* Inlined, so that `filter` and `pixel_size` are constants in the loop. */
__attribute__((always_inline)) static inline void
unfilter_pixels(enum filter filter, size_t pixel_size, uint8_t *row, const uint8_t *above, size_t size)
{
    pixel left = {0}, corner = {0};
    for (size_t i = 0; i < size; i += pixel_size) {
        pixel up = load_pixel(above + i);
        pixel guess = filter == FILTER_SUB       ? left
                      : filter == FILTER_AVERAGE ? (left + up) >> 1
                                                 : paeth(left, up, corner);
        left = (load_pixel(row + i) + guess) & 0xff;
        corner = up;
        pixel_bytes restored = __builtin_convertvector(left, pixel_bytes);
        uint64_t word = (uint64_t)restored;
        memcpy(row + i, &word, pixel_size);
    }
}

static void add_row_above(uint8_t *row, const uint8_t *above, size_t size)
{
    size_t i = 0;
    for (sixteen_bytes sum, up; i + sizeof sum <= size; i += sizeof sum) {
        memcpy(&sum, row + i, sizeof sum);
        memcpy(&up, above + i, sizeof up);
        sum += up;
        memcpy(row + i, &sum, sizeof sum);
    }
    for (; i < size; i++)
        row[i] += above[i];
}

__attribute__((always_inline)) static inline bool unfilter(size_t pixel_size, uint8_t *rows,
                                                           const uint8_t *above, int width, int height)
{
    size_t size = pixel_size * width;
    for (uint8_t *row = rows + 1; height-- > 0; above = row, row += 1 + size) {
        if (row[-1] == FILTER_SUB)
            unfilter_pixels(FILTER_SUB, pixel_size, row, above, size);
        else if (row[-1] == FILTER_UP)
            add_row_above(row, above, size);
        else if (row[-1] == FILTER_AVERAGE)
            unfilter_pixels(FILTER_AVERAGE, pixel_size, row, above, size);
        else if (row[-1] == FILTER_PAETH)
            unfilter_pixels(FILTER_PAETH, pixel_size, row, above, size);
        else if (row[-1] != FILTER_NONE)
            return false;
    }
    return true;
}

uint8_t *png_read_rows_quickly(struct file_view file, size_t pixel_size, int width, int height)
{
    size_t size = (1 + pixel_size * width) * height;
    uint8_t *rows = malloc(size + SLACK), *blank = calloc(pixel_size * width + SLACK, 1);
    bool ok = rows && blank && inflate_rows(file, rows, size) &&
              (pixel_size == 3   ? unfilter(3, rows, blank, width, height)
               : pixel_size == 4 ? unfilter(4, rows, blank, width, height)
               : pixel_size == 6 ? unfilter(6, rows, blank, width, height)
                                 : unfilter(8, rows, blank, width, height));
    free(blank);
    if (ok)
        return rows;
    free(rows);
    return NULL;
}
