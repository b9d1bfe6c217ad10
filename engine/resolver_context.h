/* What resolver.c gives to both modes. */
#pragma once

#include "engine/resolver.h"

struct resolver_context {
    struct resolver_settings settings;
    const struct ring *ring;
    ivec2 output_size;
    bool for_gpu; /* use the shaders built with FOR_GPU, which a software device runs more slowly */
    bool diagnose;
    struct gpu_image *diagnostics; /* a single texel unless `diagnose` */
};
