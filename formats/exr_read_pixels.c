/* Decoding an EXR file's chunks into planes. */
#include <stdlib.h>
#include <string.h>

#include <libdeflate.h>

#include "base/memory.h"
#include "base/numbers.h"
#include "formats/exr_read_layout.h"
#include "formats/exr_read_predictor.h"

enum {
    READ_AHEAD_BYTES = 256 << 10, /* few system calls, yet what was read is still in the core's cache */
    BYTES_WORTH_A_CALL = 8 << 10, /* copying this much costs about as much as one more read */
};

/* The part of the file that was read last. */
struct file_piece {
    unsigned char *bytes;
    size_t size, capacity;
    uint64_t offset;
    uint64_t ahead; /* the next read may as well go on to here */
};

/* One band of one part. */
struct band {
    const struct exr_reader *reader;
    const struct exr_part *part;
    const struct exr_grid *grid;
    struct exr_plane *planes; /* those of this part, in the order stored */
    int plane_count;
    struct exr_window visible;    /* the data window within the display window */
    int first_chunk, chunk_count; /* whole rows of the grid */
    struct digest *digest;        /* or NULL */

    struct file_piece piece;
    struct libdeflate_decompressor *inflater;
    struct exr_library *library;
    unsigned char *unpacked; /* room for one chunk */
};

/* A chunk's lines, ready to be copied out: as they are, behind the predictor, or still in the file. */
struct lines {
    enum {
        LINES_PLAIN,
        LINES_PREDICTED,
        LINES_IN_FILE
    } state;
    struct exr_predictor predictor;
    uint64_t file_offset;
};

static bool out_of_memory(struct error *error)
{
    return FAIL(error, ERROR_SYSTEM, "out of memory");
}

/* ---- From the file to a chunk's lines ---- */

static const unsigned char *fetch(struct band *band, uint64_t offset, size_t size, struct error *error)
{
    struct file_piece *piece = &band->piece;
    if (offset < piece->offset || offset + size > piece->offset + piece->size) {
        piece->offset = offset;
        piece->size = MAX(offset + size, piece->ahead) - offset;
        if (piece->size > piece->capacity) {
            free(piece->bytes);
            piece->capacity = MAX(piece->size, (size_t)READ_AHEAD_BYTES);
            piece->bytes = malloc(piece->capacity);
        }
        if (!(piece->bytes || out_of_memory(error)) ||
            !exr_read_bytes(band->reader, offset, piece->bytes, piece->size, error))
            return NULL;
    }
    return piece->bytes + (offset - piece->offset);
}

static bool damaged(const struct exr_chunk *chunk, const char *how, struct error *error)
{
    return FAIL(error, ERROR_INPUT, "rows %d to %d are damaged (%s); write or copy the file again",
                chunk->window.y, chunk->window.y + chunk->window.height - 1, how);
}

static size_t unpacked_size(const struct band *band, const struct exr_chunk *chunk)
{
    return (size_t)chunk->window.width * chunk->window.height * band->grid->pixel_bytes;
}

/* Checks that the table led to the right chunk, and finds its packed bytes. */
static bool locate(struct band *band, const struct exr_chunk *chunk, uint64_t *offset, size_t *size,
                   struct error *error)
{
    int32_t expected[5] = {0};
    size_t count = 0;
    if (band->reader->is_multipart)
        expected[count++] = (int32_t)(band->part - band->reader->parts);
    if (band->part->is_tiled) {
        expected[count++] = chunk->column;
        expected[count++] = chunk->row;
        count += 2; /* level (0, 0) */
    } else {
        expected[count++] = chunk->window.y;
    }

    uint32_t packed_size;
    size_t label_size = count * sizeof *expected;
    *offset = band->grid->offsets[chunk->row * band->grid->columns + chunk->column];
    const unsigned char *label = fetch(band, *offset, label_size + sizeof packed_size, error);
    if (!label)
        return false;
    memcpy(&packed_size, label + label_size, sizeof packed_size);
    if (memcmp(label, expected, label_size) != 0 || packed_size == 0)
        return damaged(chunk, "their chunk is not where the table says", error);
    *offset += label_size + sizeof packed_size;
    *size = packed_size;
    if (*offset + *size > band->reader->size)
        return damaged(chunk, "the file ends among them", error);
    /* Some writers deflate regardless, which adds a little to noise. */
    size_t full_size = unpacked_size(band, chunk);
    if (band->part->compression == EXR_NONE ? *size != full_size : *size > 2 * full_size + 1024)
        return damaged(chunk, "their chunk has the wrong size", error);
    return true;
}

static bool add_to_digest(struct band *band, uint64_t offset, size_t size, struct error *error)
{
    const unsigned char *packed = fetch(band, offset, size, error);
    if (packed)
        digest_add(band->digest, packed, size);
    return packed != NULL;
}

static bool unpack(struct band *band, const struct exr_chunk *chunk, uint64_t offset, size_t size,
                   struct lines *lines, struct error *error)
{
    size_t full_size = unpacked_size(band, chunk);
    /* Whatever the compression, a chunk that it would not shrink is stored as it is. */
    if (size == full_size) {
        *lines = (struct lines){.state = LINES_IN_FILE, .file_offset = offset};
        return true;
    }
    if (!band->unpacked)
        band->unpacked =
            malloc((size_t)band->grid->chunk_width * band->grid->chunk_height * band->grid->pixel_bytes);
    if (!band->unpacked)
        return out_of_memory(error);

    if (band->library) {
        *lines = (struct lines){.state = LINES_PLAIN};
        return exr_library_unpack(band->library, chunk, band->planes, band->plane_count, band->unpacked,
                                  error);
    }
    const unsigned char *packed = fetch(band, offset, size, error);
    if (!packed)
        return false;
    if (libdeflate_zlib_decompress(band->inflater, packed, size, band->unpacked, full_size, NULL) !=
        LIBDEFLATE_SUCCESS)
        return damaged(chunk, "they do not inflate", error);
    *lines =
        (struct lines){.state = LINES_PREDICTED, .predictor = exr_predictor_start(band->unpacked, full_size)};
    return true;
}

/* ---- From a chunk's lines to the planes ---- */

static struct exr_window intersect(struct exr_window a, struct exr_window b)
{
    int x = MAX(a.x, b.x), y = MAX(a.y, b.y);
    int width = MIN(a.x + a.width, b.x + b.width) - x, height = MIN(a.y + a.height, b.y + b.height) - y;
    return width > 0 && height > 0 ? (struct exr_window){x, y, width, height} : (struct exr_window){0};
}

static unsigned char *sample_at(const struct exr_file *file, const struct exr_plane *plane, int x, int y)
{
    size_t index = (size_t)(y - file->y) * file->width + (x - file->x);
    return (unsigned char *)plane->samples + index * exr_type_size(plane->channel->type);
}

static void integers_to_floats(unsigned char *samples, int count)
{
    for (int i = 0; i < count; i++, samples += sizeof(float)) {
        uint32_t integer;
        memcpy(&integer, samples, sizeof integer);
        float value = (float)integer;
        memcpy(samples, &value, sizeof value);
    }
}

static bool copy_out(struct band *band, struct lines *lines, size_t offset, size_t size,
                     unsigned char *target, struct error *error)
{
    if (lines->state == LINES_PREDICTED) {
        exr_predictor_restore(&lines->predictor, offset, size, target);
        return true;
    }
    const unsigned char *source = lines->state == LINES_PLAIN
                                      ? band->unpacked + offset
                                      : fetch(band, lines->file_offset + offset, size, error);
    if (source)
        memcpy(target, source, size);
    return source != NULL;
}

static bool decode_chunk(struct band *band, const struct exr_chunk *chunk, struct error *error)
{
    struct exr_window stored = chunk->window, shown = intersect(stored, band->visible);
    if (shown.width == 0)
        return true;
    uint64_t position;
    size_t size;
    if (!locate(band, chunk, &position, &size, error) ||
        (band->digest && !add_to_digest(band, position, size, error)))
        return false;
    if (!band->planes->samples)
        return true;
    struct lines lines;
    if (!unpack(band, chunk, position, size, &lines, error))
        return false;

    for (int y = shown.y; y < shown.y + shown.height; y++) {
        size_t line = (size_t)(y - stored.y) * stored.width * band->grid->pixel_bytes;
        for (const struct exr_plane *plane = band->planes; plane < band->planes + band->plane_count;
             plane++) {
            size_t sample_size = exr_type_size(plane->channel->type);
            size_t offset = line + (size_t)plane->channel->bytes_before * stored.width +
                            (shown.x - stored.x) * sample_size;
            unsigned char *target = sample_at(&band->reader->file, plane, shown.x, y);
            if (!copy_out(band, &lines, offset, shown.width * sample_size, target, error))
                return false;
            if (plane->channel->stored_type == EXR_UINT)
                integers_to_floats(target, shown.width);
        }
    }
    return true;
}

/* Zeroes what rows `top` to `bottom` - 1 of the display window have outside the data window. */
static void clear_border(const struct band *band, const struct exr_plane *plane, int top, int bottom)
{
    const struct exr_file *file = &band->reader->file;
    struct exr_window visible = band->visible;
    size_t sample_size = exr_type_size(plane->channel->type);
    for (int y = top; y < bottom; y++) {
        unsigned char *row = sample_at(file, plane, file->x, y);
        bool has_data = y >= visible.y && y < visible.y + visible.height;
        int left = has_data ? visible.x - file->x : 0, right = has_data ? left + visible.width : 0;
        memset(row, 0, left * sample_size);
        memset(row + right * sample_size, 0, (file->width - right) * sample_size);
    }
}

/* ---- Bands ---- */

/* The chunk to take at a step. Files with the bottom rows first are taken that way, to read forwards. */
static int chunk_index(const struct band *band, int step)
{
    int first = band->first_chunk, last = first + band->chunk_count - 1;
    return band->grid->offsets[last] < band->grid->offsets[first] ? last - step : first + step;
}

static struct exr_chunk chunk_at(const struct band *band, int index)
{
    const struct exr_grid *grid = band->grid;
    struct exr_window data = band->part->data_window;
    int column = index % grid->columns, row = index / grid->columns;
    struct exr_window cell = {data.x + column * grid->chunk_width, data.y + row * grid->chunk_height,
                              grid->chunk_width, grid->chunk_height};
    return (struct exr_chunk){column, row, intersect(cell, data)};
}

/* Reading ahead would fetch the library's chunks twice, and in an uncompressed file with many layers it
 * would mostly fetch channels that nobody wants. A digest needs them all. */
static bool reading_ahead_pays(const struct band *band)
{
    if (band->digest)
        return true;
    size_t line_size = (size_t)band->grid->chunk_width * band->grid->pixel_bytes;
    if (band->part->compression == EXR_NONE)
        return line_size <
               (size_t)band->plane_count * (band->grid->chunk_width * sizeof(float) + BYTES_WORTH_A_CALL);
    return !band->library;
}

static bool decode_chunks(struct band *band, struct error *error)
{
    const uint64_t *offsets = band->grid->offsets;
    bool read_ahead = reading_ahead_pays(band);
    for (int step = 0, run_end = 0; step < band->chunk_count; step++) {
        /* Small chunks that follow one another are read together, up to the start of a later one. */
        if (read_ahead && step >= run_end) {
            uint64_t start = band->piece.ahead = offsets[chunk_index(band, step)];
            for (run_end = step; run_end + 1 < band->chunk_count; run_end++) {
                uint64_t next = offsets[chunk_index(band, run_end + 1)];
                if (next <= band->piece.ahead || next - start > READ_AHEAD_BYTES)
                    break;
                band->piece.ahead = next;
            }
        }
        struct exr_chunk chunk = chunk_at(band, chunk_index(band, step));
        if (!decode_chunk(band, &chunk, error))
            return false;
    }
    return true;
}

static bool open_decoder(struct band *band, struct error *error)
{
    switch (band->planes->samples ? band->part->compression : EXR_NONE) {
    case EXR_NONE:
        return true;
    case EXR_ZIPS:
    case EXR_ZIP:
        band->inflater = libdeflate_alloc_decompressor();
        return band->inflater || out_of_memory(error);
    default:
        band->library = exr_library_open(band->reader, band->part, error);
        return band->library != NULL;
    }
}

/* Where share `index` of `count` begins when `total` things are dealt out in order. */
static int share_start(int total, int index, int count)
{
    return (int)((int64_t)total * index / count);
}

static bool decode_band(struct band *band, int index, int count, struct error *error)
{
    const struct exr_file *file = &band->reader->file;
    const struct exr_part *part = band->part;
    if (part->unreadable)
        return FAIL(error, ERROR_INPUT, "part \"%s\" %s", part->name, part->unreadable);

    band->visible =
        intersect(part->data_window, (struct exr_window){file->x, file->y, file->width, file->height});
    if (band->planes->samples && (band->visible.width < file->width || band->visible.height < file->height))
        for (int i = 0; i < band->plane_count; i++)
            clear_border(band, &band->planes[i], file->y + share_start(file->height, index, count),
                         file->y + share_start(file->height, index + 1, count));
    if (band->visible.height == 0)
        return true;

    int top = band->visible.y - part->data_window.y;
    int first_row = top / band->grid->chunk_height;
    int rows = divide_up(top + band->visible.height, band->grid->chunk_height) - first_row;
    int start = share_start(rows, index, count), end = share_start(rows, index + 1, count);
    band->first_chunk = (first_row + start) * band->grid->columns;
    band->chunk_count = (end - start) * band->grid->columns;

    bool ok = band->chunk_count == 0 || (open_decoder(band, error) && decode_chunks(band, error));
    exr_predictor_publish();
    exr_library_close(band->library);
    libdeflate_free_decompressor(band->inflater);
    free(band->unpacked);
    free(band->piece.bytes);
    return ok;
}

static int compare_planes(const void *first, const void *second)
{
    const struct exr_plane *a = first, *b = second;
    return (a->channel > b->channel) - (a->channel < b->channel);
}

bool exr_decode_and_digest(const struct exr_file *file, const struct exr_plane *planes, int plane_count,
                           int band, int band_count, struct digest *digest, struct error *error)
{
    if (plane_count == 0)
        return true;
    const struct exr_reader *reader = (const struct exr_reader *)file;
    if (digest && band == 0)
        digest_add(digest, reader->header, reader->header_size);
    struct exr_plane *sorted = memory_zeroed(plane_count, sizeof *sorted);
    memcpy(sorted, planes, plane_count * sizeof *sorted);
    qsort(sorted, plane_count, sizeof *sorted, compare_planes);

    bool ok = true;
    for (int first = 0, end = 0; ok && first < plane_count; first = end) {
        const struct exr_part *part = sorted[first].channel->part;
        while (end < plane_count && sorted[end].channel->part == part)
            end++;
        struct band work = {
            .reader = reader,
            .part = part,
            .grid = &reader->grids[part - file->parts],
            .planes = sorted + first,
            .plane_count = end - first,
            .digest = digest,
        };
        ok = decode_band(&work, band, band_count, error);
    }
    free(sorted);
    return ok || FAIL_WITHIN(error, "%s", file->path);
}

bool exr_decode(const struct exr_file *file, const struct exr_plane *planes, int plane_count, int band,
                int band_count, struct error *error)
{
    return exr_decode_and_digest(file, planes, plane_count, band, band_count, NULL, error);
}
