/* Private to the EXR reader: where an open file keeps its pixels. */
#pragma once

#include <stdint.h>

#include "formats/exr_read.h"

/* A part's chunks form a grid over its data window; scanline chunks are as wide as the window.
 * An unpacked chunk is a run of lines, and a line holds all of one channel, then all of the next. */
struct exr_grid {
    int chunk_width, chunk_height; /* those at the right and bottom edges may be smaller */
    int columns, rows;
    int pixel_bytes;   /* of all channels together */
    int table_length;  /* more than columns * rows where there are mip levels */
    uint64_t *offsets; /* of the full-size level's chunks in the file, row by row */
};

struct exr_reader {
    struct exr_file file; /* first, so that a pointer to it is a pointer to the reader */
    int descriptor;
    uint64_t size;
    bool is_multipart;
    unsigned char *header; /* the attributes point into it */
    size_t header_size;
    struct exr_attribute *attributes;
    struct exr_part *parts;
    struct exr_grid *grids; /* by part */
    struct exr_channel *channels;
};

/* Reads exactly `size` bytes. Reading, unlike mapping, cannot crash when a file is cut short under us, and
 * does not stop every other thread to change the address space. */
bool exr_read_bytes(const struct exr_reader *reader, uint64_t offset, void *bytes, size_t size,
                    struct error *error);

/* Fills in the parts, their channels and their grids, all but the offsets, from the part headers. */
bool exr_read_headers(struct exr_reader *reader, struct error *error);

/* The OpenEXR library, for the compressions that are not worth a path of our own. One thread at a time. */
struct exr_library;

struct exr_library *exr_library_open(const struct exr_reader *reader, const struct exr_part *part,
                                     struct error *error);
void exr_library_close(struct exr_library *library); /* accepts NULL */

struct exr_chunk {
    int column, row;
    struct exr_window window;
};

/* Unpacks the chunk into `lines`, leaving out the channels that no plane asks for. */
bool exr_library_unpack(struct exr_library *library, const struct exr_chunk *chunk,
                        const struct exr_plane *planes, int plane_count, unsigned char *lines,
                        struct error *error);
