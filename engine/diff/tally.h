/* Getting numbers back from the device: the CPU's half of shaders/diff_tally.h. */
#pragma once

#include "gpu/gpu.h"
#include "shaders/diff_tally.h"

struct total {
    double sums[TALLY_SUMS];
    float peak;  /* -1 where no pixel counted */
    ivec2 place; /* the first pixel, row by row, that has the peak */
};

/* Adds up the tallies that fill a buffer. */
struct total tally_total(const struct gpu_buffer *tallies, int width);

/* A map of one metric, and the room for its tallies. */
struct map {
    struct gpu_image *image;
    struct gpu_buffer *tallies;
};

bool map_create(struct map *map, struct gpu_scope *scope, ivec2 size, struct error *error);
void map_record_tally(const struct map *map, struct gpu_commands *commands);

/* Runs what was recorded, waits for it, and begins recording again. */
bool commands_flush(struct gpu_commands *commands, struct error *error);
