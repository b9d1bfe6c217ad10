/* Paints a map as an opaque picture in linear light (rgba32f). */
#ifndef SHADERS_DIFF_HEAT_H
#define SHADERS_DIFF_HEAT_H

#include "shaders/interface.h"

SHADER(diff_heat_comp)

/* sRGB colours at even steps from no error to the most, each lighter than the last. */
#define HEAT_RAMP 0x000000, 0x3c1380, 0xb8327a, 0xf7853c, 0xfff8b8
#define HEAT_NOT_FINITE 0x00e5ff
#define HEAT_NOT_COUNTED 0x24282c

/* A logarithmic map gives a step of the ramp to each power of ten from 0.001 to 1. */
#define HEAT_BLANK 0 /* the map is not read, and taken as 0 */
#define HEAT_LINEAR 1
#define HEAT_LOGARITHMIC 2

#define DIFF_HEAT_MAP 0
#define DIFF_HEAT_ERRORS 1
#define DIFF_HEAT_TARGET 2

struct diff_heat_params {
    ivec2 size;
    int scale;
};

#endif
