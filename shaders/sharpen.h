#ifndef SHADERS_SHARPEN_H
#define SHADERS_SHARPEN_H

#include "shaders/interface.h"

SHADER(sharpen_comp)

#define SHARPEN_SOURCE 0
#define SHARPEN_TARGET 1

struct sharpen_params {
    ivec2 size;
    float amount;
};

#endif
