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

/* Working memory for one thread. */
struct deflater;

struct deflater *deflater_create(enum deflate_effort effort, struct error *error);
void deflater_destroy(struct deflater *deflater); /* accepts NULL */

/* Makes a whole zlib stream of at least one byte. Returns its size, or 0 if it needs more than `room`. */
size_t deflater_run(struct deflater *deflater, const uint8_t *data, size_t size, uint8_t *stream, size_t room);
