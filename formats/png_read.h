/* Reads PNG files of every kind into planes. Every error message starts with the file's path. */
#pragma once

#include "base/error.h"
#include "formats/limits.h"

struct png_file {
    const char *path;
    int width, height;
    int bits;       /* of a sample in the planes: 8, or 16 in the machine's byte order */
    bool has_alpha; /* from an alpha channel or a tRNS chunk */
};

/* Reads only what comes before the pixels. */
struct png_file *png_file_open(const char *path, struct error *error);
void png_file_close(struct png_file *file); /* accepts NULL */

/* Once for each open. Fills the R, G, B and, where has_alpha, A planes: width x height samples, top row
 * first, with no padding. Palettes and grey are expanded. Values are as stored: no gamma is applied, and
 * alpha is straight. */
bool png_file_decode(struct png_file *file, void *const planes[4], struct error *error);
