/* What the EXR reader and writer share. */
#pragma once

#include <stddef.h>

/* Both enums have the values that files store. */
enum exr_type {
    EXR_UINT,
    EXR_HALF,
    EXR_FLOAT,
};

enum exr_compression {
    EXR_NONE,
    EXR_RLE,
    EXR_ZIPS,
    EXR_ZIP,
    EXR_PIZ,
    EXR_PXR24,
    EXR_B44,
    EXR_B44A,
    EXR_DWAA,
    EXR_DWAB,
    EXR_COMPRESSION_COUNT
};

/* "none", "rle", "zips" and so on, ending with NULL. */
extern const char *const EXR_COMPRESSION_NAMES[EXR_COMPRESSION_COUNT + 1];

static inline size_t exr_type_size(enum exr_type type)
{
    return type == EXR_HALF ? 2 : 4;
}

/* The rows that one chunk of a scanline file holds. */
int exr_chunk_rows(enum exr_compression compression);

struct exr_attribute {
    const char *name, *type;    /* each up to 255 bytes */
    const unsigned char *value; /* as stored: little-endian, unaligned, and strings have no terminator */
    int size;
};

/* The attributes that describe a picture, not how a file stores it: chromaticities, time code, the
 * renderer's own. pixelAspectRatio, screenWindowCenter and screenWindowWidth are among them; channels,
 * compression, windows, line order, tiles, part name and the like are not. Names are unique.
 * All zeroes is a valid, empty value. */
struct exr_metadata {
    struct exr_attribute *attributes;
    int count;
};

/* A copy that outlives the file it came from. */
struct exr_metadata exr_metadata_copy(const struct exr_metadata *metadata);
void exr_metadata_free(struct exr_metadata *copy);

/* NULL where there is none of that name and type. */
const struct exr_attribute *exr_metadata_find(const struct exr_metadata *metadata, const char *name,
                                              const char *type);
