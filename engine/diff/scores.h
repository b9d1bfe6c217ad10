/* What is measured of a pair of pictures. docs/diff.md defines each metric. */
#pragma once

#include <stdbool.h>

#include "shaders/interface.h"

enum side {
    SIDE_REFERENCE,
    SIDE_TEST,
    SIDE_COUNT
};

extern const char *const SIDE_NAMES[SIDE_COUNT];

enum metric {
    METRIC_PSNR,
    METRIC_MAX_ERROR,
    METRIC_OFF_PERCENT,
    METRIC_REGION,
    METRIC_SSIM,
    METRIC_FLIP,
    METRIC_FLICKER,
    METRIC_GHOSTING,
    METRIC_COUNT
};

/* Sets of metrics have a bit for each. The basic ones come from the pass that reads the pictures. */
#define METRIC_BIT(metric) (1U << (metric))
#define BASIC_METRICS (METRIC_BIT(METRIC_REGION) - 1)
#define ALL_METRICS (METRIC_BIT(METRIC_COUNT) - 1)

struct metric_info {
    const char *key;   /* in reports */
    const char *label; /* for people */
    const char *unit;  /* follows a value */
    const char *limit; /* the option that limits it */
    bool higher_is_better;
    bool is_in_samples; /* on the scale of the samples, where a PNG's white is 1 */
    float of_equal_pictures;
};

extern const struct metric_info METRICS[METRIC_COUNT];

struct scores {
    float values[METRIC_COUNT]; /* NaN where not measured */
    ivec2 places[METRIC_COUNT]; /* the pixel where each is worst */
    double mean_square;         /* of the error */

    /* Counts of pixels. */
    int different;
    int lone_nans[SIDE_COUNT];
    int lone_infinities;
    int shared_nans; /* 0 for pictures that were known to be equal without the device */

    /* HDR-FLIP's, in stops; the count is 0 where it did not run. */
    float first_exposure, last_exposure;
    int exposure_count;
};

/* The scores of equal pictures. `follows` says that the frame before was measured too. */
struct scores scores_of_equal(ivec2 size, unsigned metrics, bool follows);

float psnr_of(double mean_square);

/* How the metric's heat map is scaled: HEAT_LINEAR or HEAT_LOGARITHMIC of shaders/diff_heat.h. */
int heat_scale_of(enum metric metric);
