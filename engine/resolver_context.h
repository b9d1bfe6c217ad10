/* What resolver.c gives to both modes. */
#pragma once

#include "engine/resolver.h"

struct resolver_context {
    struct resolver_settings settings;
    const struct ring *ring;
    ivec2 output_size;
    bool half_networks; /* run the networks in 16 bits, which a GPU does faster and a CPU slower */
    bool diagnose;
    struct gpu_image *diagnostics; /* a single texel unless `diagnose` */
};
