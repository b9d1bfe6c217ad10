#include "formats/exr_write.h"

#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/numbers.h"
#include "base/pool.h"
#include "formats/exr_write_library.h"
#include "formats/fingerprint.h"
#include "formats/vectorise.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "numbers are written as they lie in memory");

enum {
    MAGIC = 20000630,
    VERSION = 2,
    VERSION_LONG_NAMES = 0x400,
    SHORT_NAME_LENGTH = 31,
    CHUNK_PREFIX = 8, /* its first row and its size */
    BAND_BYTES = 768 << 10,
};

/* ---- The header ---- */

/* Keeps the first failure, so that the header reads as a plain list. */
struct header {
    struct bytes *file;
    struct error *error;
    bool failed;
    bool has_long_names;
};

static void put(struct header *header, const void *value, size_t size)
{
    header->failed = header->failed || !bytes_append(header->file, value, size, header->error);
}

static void put_name(struct header *header, const char *name)
{
    header->has_long_names |= strlen(name) > SHORT_NAME_LENGTH;
    put(header, name, strlen(name) + 1);
}

static void start_attribute(struct header *header, const char *name, const char *type, size_t size)
{
    put_name(header, name);
    put_name(header, type);
    put(header, &(uint32_t){(uint32_t)size}, sizeof(uint32_t));
}

static void put_attribute(struct header *header, const char *name, const char *type, const void *value,
                          size_t size)
{
    start_attribute(header, name, type, size);
    put(header, value, size);
}

static void put_channels(struct header *header, const struct exr_picture *picture)
{
    struct {
        int32_t type, is_perceptually_linear, x_sampling, y_sampling;
    } entry = {.x_sampling = 1, .y_sampling = 1};
    size_t size = 1;
    for (int i = 0; i < picture->channel_count; i++)
        size += strlen(picture->channels[i].name) + 1 + sizeof entry;
    start_attribute(header, "channels", "chlist", size);
    for (int i = 0; i < picture->channel_count; i++) {
        put_name(header, picture->channels[i].name);
        entry.type = (int32_t)picture->channels[i].type;
        put(header, &entry, sizeof entry);
    }
    put_name(header, "");
}

static void put_metadata(struct header *header, const struct exr_metadata *metadata)
{
    static const float ZEROES[2], ONE = 1;
    static const struct exr_attribute REQUIRED[] = {
        {"pixelAspectRatio", "float", (const unsigned char *)&ONE, sizeof ONE},
        {"screenWindowCenter", "v2f", (const unsigned char *)ZEROES, sizeof ZEROES},
        {"screenWindowWidth", "float", (const unsigned char *)&ONE, sizeof ONE},
    };
    for (size_t i = 0; i < COUNT_OF(REQUIRED); i++) {
        const struct exr_attribute *given = exr_metadata_find(metadata, REQUIRED[i].name, REQUIRED[i].type);
        const struct exr_attribute *chosen = given && given->size == REQUIRED[i].size ? given : &REQUIRED[i];
        put_attribute(header, chosen->name, chosen->type, chosen->value, chosen->size);
    }
    for (int i = 0; i < metadata->count; i++) {
        const struct exr_attribute *attribute = &metadata->attributes[i];
        /* An input's own fingerprint says nothing true of this file. */
        bool skip = strcmp(attribute->name, FINGERPRINT_KEY) == 0;
        for (size_t j = 0; j < COUNT_OF(REQUIRED); j++)
            skip |= strcmp(attribute->name, REQUIRED[j].name) == 0;
        if (!skip)
            put_attribute(header, attribute->name, attribute->type, attribute->value, attribute->size);
    }
}

static bool write_header(const struct exr_picture *picture, struct bytes *file, struct error *error)
{
    struct header header = {.file = file, .error = error};
    uint32_t start[] = {MAGIC, VERSION};
    const int32_t window[] = {picture->x, picture->y, picture->x + (picture->width - 1),
                              picture->y + (picture->height - 1)};
    file->size = 0;
    put(&header, start, sizeof start);
    put_channels(&header, picture);
    put_attribute(&header, "compression", "compression", &(uint8_t){(uint8_t)picture->compression}, 1);
    put_attribute(&header, "dataWindow", "box2i", window, sizeof window);
    put_attribute(&header, "displayWindow", "box2i", window, sizeof window);
    put_attribute(&header, "lineOrder", "lineOrder", &(uint8_t){0}, 1);
    put_metadata(&header, picture->metadata ? picture->metadata : &(struct exr_metadata){0});
    if (picture->fingerprint)
        put_attribute(&header, FINGERPRINT_KEY, "string", picture->fingerprint, strlen(picture->fingerprint));
    put_name(&header, "");
    if (header.failed)
        return false;
    start[1] |= header.has_long_names ? VERSION_LONG_NAMES : 0;
    memcpy(file->data, start, sizeof start);
    return true;
}

/* ---- Chunks without compression, or with ZIP ---- */

/* Bands of chunks are encoded side by side. A chunk is never larger than its samples, so each band starts
 * where it would in an uncompressed file, and the gaps are closed afterwards. */
struct chunks {
    const struct exr_picture *picture;
    size_t row_size; /* of all channels */
    int rows;        /* in a whole chunk */
    int count, per_band;
    uint8_t *first;
};

static uint8_t *band_start(const struct chunks *chunks, int band)
{
    return chunks->first + (size_t)band * chunks->per_band * (CHUNK_PREFIX + chunks->rows * chunks->row_size);
}

static const uint8_t *channel_row(const struct exr_picture_channel *channel, int y)
{
    return (const uint8_t *)channel->samples + y * channel->row_stride;
}

static void copy_rows(const struct exr_picture *picture, int top, int rows, uint8_t *target)
{
    for (int y = top; y < top + rows; y++)
        for (int i = 0; i < picture->channel_count; i++)
            target = mempcpy(target, channel_row(&picture->channels[i], y),
                             picture->width * exr_type_size(picture->channels[i].type));
}

static inline void predict_pair(const uint8_t *pair, const uint8_t *before, uint8_t *even, uint8_t *odd)
{
    *even = (uint8_t)(pair[0] - before[0] + 128);
    *odd = (uint8_t)(pair[1] - before[1] + 128);
}

/* `before` is the pair of bytes before the run. */
VECTORISED static void split_and_predict(const uint8_t *restrict run, size_t pairs, const uint8_t *before,
                                         uint8_t *restrict evens, uint8_t *restrict odds)
{
    predict_pair(run, before, evens, odds);
    FOR_EACH_IN_VECTORS(i, 1, pairs, predict_pair(run + 2 * i, run + 2 * i - 2, evens + i, odds + i));
}

struct chunk {
    const struct exr_picture *picture;
    int top, rows;
};

/* What ZIP deflates: the chunk's even bytes, then its odd ones, each predicted from the byte before. */
static void predict_chunk(const void *context, size_t offset, size_t size, uint8_t *target)
{
    (void)offset; /* a chunk is one piece */
    const struct chunk *chunk = context;
    const struct exr_picture *picture = chunk->picture;
    const uint8_t *before = (const uint8_t[]){128, 0}; /* 128 leaves the very first byte as it is */
    size_t done = 0;
    for (int y = chunk->top; y < chunk->top + chunk->rows; y++) {
        for (int i = 0; i < picture->channel_count; i++) {
            const uint8_t *run = channel_row(&picture->channels[i], y);
            size_t pairs = picture->width * exr_type_size(picture->channels[i].type) / 2;
            split_and_predict(run, pairs, before, target + done, target + size / 2 + done);
            before = run + 2 * pairs - 2;
            done += pairs;
        }
    }
    /* The first odd byte follows the last even one. */
    target[size / 2] = (uint8_t)(channel_row(picture->channels, chunk->top)[1] - before[0] + 128);
}

static bool encode_band(void *context, int band, struct error *error)
{
    const struct chunks *chunks = context;
    const struct exr_picture *picture = chunks->picture;
    struct deflater *deflater = picture->compression == EXR_NONE ? NULL : deflater_create(picture->effort);
    uint8_t *target = band_start(chunks, band);
    bool ok = true;
    for (int i = band * chunks->per_band; ok && i < MIN((band + 1) * chunks->per_band, chunks->count); i++) {
        int top = i * chunks->rows;
        struct chunk chunk = {picture, top, MIN(chunks->rows, picture->height - top)};
        size_t plain_size = chunk.rows * chunks->row_size;
        size_t size = 0;
        if (deflater) {
            size = plain_size - 1;
            ok = deflater_run(deflater,
                              &(struct deflate_source){plain_size, plain_size, predict_chunk, &chunk},
                              target + CHUNK_PREFIX, &size, error);
        }
        /* Readers take a chunk that is no smaller than its samples to hold them as they are. */
        if (size == 0) {
            copy_rows(picture, top, chunk.rows, target + CHUNK_PREFIX);
            size = plain_size;
        }
        memcpy(target, (int32_t[]){picture->y + top, (int32_t)size}, CHUNK_PREFIX);
        target += CHUNK_PREFIX + size;
    }
    deflater_destroy(deflater);
    return ok;
}

static bool write_chunks(const struct exr_picture *picture, struct bytes *file, struct error *error)
{
    struct chunks chunks = {.picture = picture, .rows = exr_chunk_rows(picture->compression)};
    for (int i = 0; i < picture->channel_count; i++)
        chunks.row_size += picture->width * exr_type_size(picture->channels[i].type);
    chunks.count = divide_up(picture->height, chunks.rows);
    chunks.per_band = 1 + (int)(BAND_BYTES / (CHUNK_PREFIX + chunks.rows * chunks.row_size));

    size_t most = chunks.count * (sizeof(uint64_t) + CHUNK_PREFIX) + picture->height * chunks.row_size;
    if (!bytes_reserve(file, most, error))
        return false;
    uint8_t *table = file->data + file->size;
    file->size += chunks.count * sizeof(uint64_t);
    chunks.first = file->data + file->size;
    if (!pool_for(divide_up(chunks.count, chunks.per_band), encode_band, &chunks, error))
        return false;

    const uint8_t *chunk = chunks.first;
    for (int i = 0; i < chunks.count; i++) {
        if (i % chunks.per_band == 0)
            chunk = band_start(&chunks, i / chunks.per_band);
        uint32_t prefix[2];
        memcpy(prefix, chunk, sizeof prefix);
        size_t size = CHUNK_PREFIX + (size_t)prefix[1];
        table = mempcpy(table, &(uint64_t){file->size}, sizeof(uint64_t));
        if (chunk != file->data + file->size)
            memmove(file->data + file->size, chunk, size);
        file->size += size;
        chunk += size;
    }
    return true;
}

/* ---- Whole files ---- */

static int compare_names(const void *a, const void *b)
{
    return strcmp(((const struct exr_picture_channel *)a)->name,
                  ((const struct exr_picture_channel *)b)->name);
}

bool exr_encode(const struct exr_picture *picture, struct bytes *file, struct error *error)
{
    struct exr_picture_channel *channels = memory_zeroed(picture->channel_count, sizeof *channels);
    for (int i = 0; i < picture->channel_count; i++) {
        channels[i] = picture->channels[i];
        if (channels[i].row_stride == 0)
            channels[i].row_stride = picture->width * exr_type_size(channels[i].type);
    }
    qsort(channels, picture->channel_count, sizeof *channels, compare_names);
    struct exr_picture sorted = *picture;
    sorted.channels = channels;

    enum exr_compression compression = picture->compression;
    bool is_ours = compression == EXR_NONE || compression == EXR_ZIPS || compression == EXR_ZIP;
    bool ok = write_header(&sorted, file, error) &&
              (is_ours ? write_chunks : exr_encode_with_library)(&sorted, file, error);
    free(channels);
    return ok;
}

bool exr_write(const char *path, const struct exr_picture *picture, struct error *error)
{
    struct bytes file = {0};
    bool ok = (exr_encode(picture, &file, error) || FAIL_WITHIN(error, "%s", path)) &&
              file_write(path, file.data, file.size, error);
    bytes_free(&file);
    return ok;
}
