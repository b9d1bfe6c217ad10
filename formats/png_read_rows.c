#include "formats/png_read_rows.h"

#include <endian.h>
#include <stdlib.h>
#include <string.h>

#include <libdeflate.h>

#include "formats/png_paeth.h"
#include "formats/vectorise.h"

enum {
    SIGNATURE_BYTES = 8,
    CHUNK_FRAME_BYTES = 12, /* length, type and checksum */
    LANES = 16,             /* a pixel is worked on as this many bytes, so rows need that much slack */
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

/* Inlined, so that `filter` and `pixel_size` are constants and the inner loop becomes one vector. */
__attribute__((always_inline)) static inline void
unfilter_pixels(enum filter filter, size_t pixel_size, uint8_t *row, const uint8_t *above, size_t size)
{
    uint8_t left[LANES] = {0}, corner[LANES] = {0};
    for (size_t i = 0; i < size; i += pixel_size) {
        for (size_t lane = 0; lane < LANES; lane++) {
            uint8_t up = above[i + lane];
            int guess = filter == FILTER_SUB       ? left[lane]
                        : filter == FILTER_AVERAGE ? (left[lane] + up) / 2
                                                   : png_paeth(left[lane], up, corner[lane]);
            left[lane] = (uint8_t)(row[i + lane] + guess);
            corner[lane] = up;
        }
        uint64_t restored; /* by way of a register: a part-copy would keep `left` in memory */
        memcpy(&restored, left, sizeof restored);
        memcpy(row + i, &restored, pixel_size);
    }
}

VECTORISED static void add_row_above(uint8_t *restrict row, const uint8_t *restrict above, size_t size)
{
    FOR_EACH_IN_VECTORS(i, 0, size, row[i] += above[i]);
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
    uint8_t *rows = malloc(size + LANES), *blank = calloc(pixel_size * width + LANES, 1);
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
