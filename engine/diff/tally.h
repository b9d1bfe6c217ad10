/* Getting numbers back from the device: the CPU's half of shaders/diff_tally.h. */
#pragma once

#include "gpu/gpu.h"
#include "shaders/diff_tally.h"

/* Results that a shader scatters. One copy brings them over the bus far faster than its small writes would.
 */
struct readback {
    struct gpu_buffer *device, *host;
};

bool readback_create(struct readback *readback, struct gpu_scope *scope, size_t size, struct error *error);
void readback_record(const struct readback *readback, struct gpu_commands *commands);

struct total {
    double sums[TALLY_SUMS];
    float peak;  /* -1 where no pixel counted */
    ivec2 place; /* the first pixel, row by row, that has the peak */
};

/* Adds up the tallies that fill a buffer. */
struct total tally_total(const struct readback *tallies, int width);

/* A map of one metric, and the room for its tallies. */
struct map {
    struct gpu_image *image;
    struct readback tallies;
};

bool map_create(struct map *map, struct gpu_scope *scope, ivec2 size, struct error *error);
void map_record_tally(const struct map *map, struct gpu_commands *commands);

/* Runs what was recorded, waits for it, and begins recording again. */
bool commands_flush(struct gpu_commands *commands, struct error *error);
