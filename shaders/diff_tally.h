/* Sums over a picture. Each invocation adds up its own pixels and writes one tally, and the CPU
 * adds those in double precision. So the order is fixed, on any device, with no atomics.
 *
 * diff_tally.comp does this for a map: an r32f image of one metric, negative where a pixel does not count. */
#ifndef SHADERS_DIFF_TALLY_H
#define SHADERS_DIFF_TALLY_H

#include "shaders/interface.h"

SHADER(diff_tally_comp)

#define TALLY_PIXELS 128 /* for each invocation */
#define TALLY_SUMS 8

struct tally {
    float sums[TALLY_SUMS]; /* std430 only */
    float peak;             /* the largest value, or -1 where none counted */
    uint peak_index;        /* the first pixel that has it: y * width + x */
};

/* The sums of a map. */
#define MAP_COUNT 0
#define MAP_SUM 1
#define MAP_SQUARES 2

#define DIFF_TALLY_MAP 0
#define DIFF_TALLY_TALLIES 1

struct diff_tally_params {
    ivec2 size;
};

#endif
