/* PNG and EXR files behind one interface. */
#pragma once

#include "engine/diff/meter.h"
#include "formats/buffer.h"

struct picture_format {
    ivec2 size;
    bool is_hdr;
    struct plane_set planes; /* offsets from the start of the picture's memory */
    size_t bytes;
};

/* Reads only the header. `choice` picks an EXR's layer or channels; by default they are its colour. */
bool picture_probe(const char *path, const struct buffer_source *choice, struct picture_format *format,
                   struct error *error);

/* Fills format->bytes of memory, padding included, so that equal pictures give equal memory. Fails if the
 * file no longer has that format. */
bool picture_decode(const char *path, const struct buffer_source *choice, const struct picture_format *format,
                    void *memory, struct error *error);

bool picture_formats_equal(const struct picture_format *a, const struct picture_format *b);

/* Whether the name ends in .png or .exr, in either case. */
bool picture_is_named(const char *path);
bool picture_is_named_exr(const char *path);
