/* The exposures at which HDR-FLIP views a picture (Andersson, Nilsson, Shirley and Akenine-Möller,
 * "Visualizing Errors in Rendered High Dynamic Range Images", 2021): about one for each stop, from the one
 * that shows the brightest pixel at 0.85 to the one that shows the median so. */
#pragma once

#include "engine/diff/tally.h"

enum {
    MAX_EXPOSURES = 32 /* a wider range takes longer steps */
};

struct exposures {
    float first, last; /* in stops */
    int count;         /* 0 for a black picture */
};

bool histogram_create(struct readback *histogram, struct gpu_scope *scope, struct error *error);

/* Runs `commands`, which must be recording, and leaves them recording. Where the median is black, which the
 * paper leaves undefined, it takes the median of the pixels that are not. */
bool exposures_find(const struct readback *histogram, struct gpu_commands *commands,
                    const struct gpu_image *picture, struct exposures *exposures, struct error *error);
