/* FLIP, for display pictures and for HDR. shaders/diff_flip.h describes the passes. */
#pragma once

#include "engine/diff/exposures.h"
#include "engine/diff/scores.h"
#include "shaders/diff_flip.h"

/* Pixels for each degree of view. The usual value is a 4K screen 0.7 m wide, seen from 0.7 m. */
#define FLIP_USUAL_PPD 67.0206F
enum {
    FLIP_MIN_PPD = 10,
    FLIP_MAX_PPD = 300
};

struct flip {
    struct flip_filters filters;
    int radius;
};

void flip_design(struct flip *flip, float pixels_per_degree);

struct flip_job {
    const struct gpu_image *pictures[SIDE_COUNT]; /* premultiplied linear light */
    const struct gpu_image *rows;                 /* scratch: four rgba32f layers */
    const struct gpu_image *map;
    struct exposures exposures; /* none for display pictures */
    bool is_transparent;        /* then each is seen over black and over white, so that alpha counts */
};

void flip_record(const struct flip *flip, struct gpu_commands *commands, const struct flip_job *job);
