/* Lights what the rasteriser saw. Frames and truth both come from this one shader. */
#ifndef SHADERS_SYNTH_SHADE_H
#define SHADERS_SYNTH_SHADE_H

#include "shaders/synth.h"

SHADER(synth_shade_comp)

#define SHADE_FRAME 0
#define SHADE_VERTICES 1
#define SHADE_POSED 2
#define SHADE_MATERIALS 3
#define SHADE_TEXTURE 4 /* RGBA8 texels, level after level */
#define SHADE_SHADOW 5
#define SHADE_SEEN 6     /* r32ui: 1 + the triangle, or 0 for sky; SHADE_GRID times the size */
#define SHADE_COLOUR 7   /* rgba32f: radiance, and the reactive mask */
#define SHADE_GEOMETRY 8 /* rgba32f: normal, and depth */
#define SHADE_MOTION 9   /* rg32f: the sky's is filled in here */

/* Constants. */
#define SHADE_GRID 0     /* samples along each side of a pixel */
#define SHADE_IS_FRAME 1 /* geometry and motion are wanted */

struct synth_shade_params {
    ivec2 size;
    vec2 jitter;  /* in samples */
    float weight; /* of one sample */
    int adds;     /* to the colour already there */
};

#endif
