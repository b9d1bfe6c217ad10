/* Counts pixels by luminance, for HDR-FLIP's exposures. Positive floats sort as their bits do, so two runs
 * find any rank exactly: one counts by the high bits, the next by the low bits within two chosen bins.
 * The counts are integers, which add up to the same in any order. */
#ifndef SHADERS_DIFF_HISTOGRAM_H
#define SHADERS_DIFF_HISTOGRAM_H

#include "shaders/interface.h"

SHADER(diff_histogram_comp)

#define HISTOGRAM_LOW_BITS 15
#define HISTOGRAM_BINS (2 << HISTOGRAM_LOW_BITS) /* the second run gives half to each chosen bin */
#define HISTOGRAM_STRIP 16                       /* pixels of a column for each invocation */

#define DIFF_HISTOGRAM_PICTURE 0
#define DIFF_HISTOGRAM_COUNTS 1

struct diff_histogram_params {
    ivec2 size;
    ivec2 chosen; /* two bins of the first run; negative for the first run itself */
};

#endif
