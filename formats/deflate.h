/* The zlib streams inside PNG and EXR files. */
#pragma once

#include "base/bytes.h"

enum deflate_effort {
    DEFLATE_FAST,
    DEFLATE_SMALL,
    DEFLATE_SMALLEST,
};

/* "fast", "small" and "smallest", ending with NULL. */
extern const char *const DEFLATE_EFFORT_NAMES[];

/* The bytes to compress, at least one. They are made on demand, a piece at a time, so that each piece is
 * still in the cache when it is compressed. A piece may be asked for twice. */
struct deflate_source {
    size_t size;
    size_t piece_size; /* offsets are multiples of it */
    void (*fill)(const void *context, size_t offset, size_t size, uint8_t *target);
    const void *context;
};

/* Working memory for one thread. */
struct deflater;

struct deflater *deflater_create(enum deflate_effort effort);
void deflater_destroy(struct deflater *deflater); /* accepts NULL */

/* Makes a whole zlib stream. `size` comes in as the room, and leaves as the stream's size, or as 0 if the
 * room is too small. Fails only for want of memory. */
bool deflater_run(struct deflater *deflater, const struct deflate_source *source, uint8_t *stream,
                  size_t *size, struct error *error);
