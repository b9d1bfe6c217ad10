/* Writes PNG files tagged as sRGB. The bytes depend on the picture alone, not on the thread count. */
#pragma once

#include "base/bytes.h"
#include "formats/deflate.h"

struct png_picture {
    int width, height;
    int bits;           /* of a sample: 8, or 16 with the high byte first */
    bool has_alpha;     /* straight, after R, G and B */
    const void *pixels; /* interleaved, top row first, with no padding */
    enum deflate_effort effort;
    const char *fingerprint; /* formats/fingerprint.h; may be NULL */
};

/* Replaces the contents of `file`. */
bool png_encode(const struct png_picture *picture, struct bytes *file, struct error *error);
