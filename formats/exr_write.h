/* Writes single-part scanline EXR files. The bytes depend on the picture alone, not on the thread count. */
#pragma once

#include "base/bytes.h"
#include "formats/deflate.h"
#include "formats/exr.h"

struct exr_picture_channel {
    const char *name; /* with its layer, if any: "depth.Z"; unique, and up to 255 bytes */
    enum exr_type type;
    const void *samples; /* top row first */
    size_t row_stride;   /* bytes; 0 for rows without padding */
};

struct exr_picture {
    int width, height;
    int x, y;                                   /* where the data and display windows start */
    const struct exr_picture_channel *channels; /* in any order */
    int channel_count;
    enum exr_compression compression;
    enum deflate_effort effort;          /* for ZIP and ZIPS */
    const struct exr_metadata *metadata; /* may be NULL */
    const char *fingerprint;             /* formats/fingerprint.h; may be NULL */
};

/* Replaces the contents of `file`. */
bool exr_encode(const struct exr_picture *picture, struct bytes *file, struct error *error);

/* Encodes, then writes with file_write. */
bool exr_write(const char *path, const struct exr_picture *picture, struct error *error);
