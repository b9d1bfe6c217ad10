/* Maps how far the test's change since the last frame is from the reference's, which is how much the error
 * changed. `history` (rgba32f) carries the error from one frame to the next. */
#ifndef SHADERS_DIFF_FLICKER_H
#define SHADERS_DIFF_FLICKER_H

#include "shaders/interface.h"

SHADER(diff_flicker_comp)

#define DIFF_FLICKER_REFERENCE 0
#define DIFF_FLICKER_TEST 1
#define DIFF_FLICKER_HISTORY 2
#define DIFF_FLICKER_MAP 3

#define DIFF_FLICKER_IS_HDR 0

struct diff_flicker_params {
    ivec2 size;
    int has_history; /* otherwise the last frame's error is taken as 0 */
};

#endif
