/* Turns a PNG's stored values (sRGB, straight alpha) into premultiplied linear light. Both are rgba32f. */
#ifndef SHADERS_DIFF_LINEAR_H
#define SHADERS_DIFF_LINEAR_H

#include "shaders/interface.h"

SHADER(diff_linear_comp)

#define DIFF_LINEAR_SOURCE 0
#define DIFF_LINEAR_TARGET 1

struct diff_linear_params {
    ivec2 size;
};

#endif
