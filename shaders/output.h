/* output.comp: finishes a picture and packs it for an encoder. */
#ifndef SHADERS_OUTPUT_H
#define SHADERS_OUTPUT_H

#include "shaders/interface.h"

SHADER(output_comp)

#define CONTENT_PICTURE 0
#define CONTENT_MOTION 1
#define CONTENT_REJECTION 2
#define CONTENT_WEIGHT 3
#define CONTENT_TILE_MAX 4
#define CONTENT_NEIGHBOUR_MAX 5
#define CONTENT_COUNT 6

#define TONE_MAP_CLIP 0
#define TONE_MAP_REINHARD 1
#define TONE_MAP_ACES 2
#define TONE_MAP_AGX 3

#endif
