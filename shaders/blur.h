/* The four passes of motion blur, in order: blur_guide, blur_tile_max, blur_neighbour_max and blur.
 * They share one set of bindings and parameters. Lengths are in output pixels. */
#ifndef SHADERS_BLUR_H
#define SHADERS_BLUR_H

#include "shaders/ring.h"

SHADER(blur_guide_comp)
SHADER(blur_tile_max_comp)
SHADER(blur_neighbour_max_comp)
SHADER(blur_comp)

#define BLUR_GUIDE (RING_BINDINGS + 0) /* rg32ui: a frame's motion as two halves, and the bits of depth */
#define BLUR_TILE_MAX (RING_BINDINGS + 1)
#define BLUR_NEIGHBOUR_MAX (RING_BINDINGS + 2)
#define BLUR_SOURCE (RING_BINDINGS + 3)
#define BLUR_TARGET (RING_BINDINGS + 4)

struct blur_params {
    ivec2 size;
    ivec2 tile_count;
    ivec2 ring_size;
    vec2 jitter;
    int layer;
    int tile_size;
    int reach;
    int samples;
    float shutter;
};

#endif
