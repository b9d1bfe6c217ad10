/* Maps the mean error of every square of REGION_SIDE pixels, at any position, to the square's centre.
 * A picture smaller than that is one region. */
#ifndef SHADERS_DIFF_REGION_H
#define SHADERS_DIFF_REGION_H

#include "shaders/interface.h"

SHADER(diff_region_comp)

#define REGION_SIDE 8
#define REGION_STRIP 8 /* pixels of a column for each invocation */

#define DIFF_REGION_ERRORS 0
#define DIFF_REGION_MAP 1

struct diff_region_params {
    ivec2 size;
};

#endif
