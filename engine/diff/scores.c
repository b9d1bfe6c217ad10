#include "engine/diff/scores.h"

#include <math.h>

#include "base/numbers.h"
#include "shaders/diff_heat.h"
#include "shaders/diff_ssim.h"

const char *const SIDE_NAMES[SIDE_COUNT] = {"reference", "test"};

const struct metric_info METRICS[METRIC_COUNT] = {
    [METRIC_PSNR] = {"psnr", "PSNR", " dB", "min-psnr", .higher_is_better = true,
                     .of_equal_pictures = INFINITY},
    [METRIC_MAX_ERROR] = {"max_error", "largest error", "", "max-error", .is_in_samples = true},
    [METRIC_OFF_PERCENT] = {"off_percent", "pixels off", "%", "max-off-percent", .is_in_samples = false},
    [METRIC_REGION] = {"region_error", "region error", "", "max-region-error", .is_in_samples = true},
    [METRIC_SSIM] = {"ssim", "SSIM", "", "min-ssim", .higher_is_better = true, .of_equal_pictures = 1},
    [METRIC_FLIP] = {"flip_mean", "FLIP", "", "max-flip", .is_in_samples = false},
    [METRIC_FLICKER] = {"flicker", "flicker", "", "max-flicker", .is_in_samples = true},
    [METRIC_GHOSTING] = {"ghosting", "ghosting", "", "max-ghosting", .is_in_samples = true},
};

struct scores scores_of_equal(ivec2 size, unsigned metrics, bool follows)
{
    metrics |= BASIC_METRICS;
    metrics &= ~METRIC_BIT(METRIC_GHOSTING); /* only the capture says whether anything is uncovered */
    if (!follows)
        metrics &= ~METRIC_BIT(METRIC_FLICKER);
    if (MIN(size.x, size.y) <= 2 * SSIM_RADIUS)
        metrics &= ~METRIC_BIT(METRIC_SSIM);

    struct scores scores = {0};
    for (int metric = 0; metric < METRIC_COUNT; metric++)
        scores.values[metric] = metrics & METRIC_BIT(metric) ? METRICS[metric].of_equal_pictures : NAN;
    return scores;
}

float psnr_of(double mean_square)
{
    return (float)(-10 * log10(mean_square));
}

int heat_scale_of(enum metric metric)
{
    return metric == METRIC_FLIP || metric == METRIC_SSIM ? HEAT_LINEAR : HEAT_LOGARITHMIC;
}
