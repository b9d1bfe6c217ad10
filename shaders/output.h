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

/* What the packed numbers mean. */
#define SIGNAL_LINEAR 0 /* the values themselves */
#define SIGNAL_SRGB 1   /* what a display shows, with straight alpha */
#define SIGNAL_YCBCR 2  /* the same as video codes */
#define SIGNAL_CBCR 3   /* only the chroma of those, once for every 2x2 pixels */

#define SAMPLE_8 0
#define SAMPLE_16 1
#define SAMPLE_16_HIGH_FIRST 2
#define SAMPLE_HALF 3
#define SAMPLE_FLOAT 4

/* Bindings. */
#define OUTPUT_SOURCE 0  /* rgba32f: colour, diagnostics or tiles, by content */
#define OUTPUT_OVERLAY 1 /* the ring's */

/* Specialisation constants. */
#define OUTPUT_CONTENT 0
#define OUTPUT_TONE_MAP 1
#define OUTPUT_SIGNAL 2
#define OUTPUT_SAMPLE 3
#define OUTPUT_CHANNELS 4
#define OUTPUT_IS_PLANAR 5
#define OUTPUT_HAS_ALPHA 6
#define OUTPUT_HAS_OVERLAY 7
#define OUTPUT_ENLARGES_OVERLAY 8
#define OUTPUT_CONVERTS_PRIMARIES 9

/* Pixels are counted in reading order and packed without row padding. An invocation takes four, which fill
 * whole words in any format; invocations are counted along rows of OUTPUT_GRID_WIDTH. */
#define OUTPUT_PIXELS_EACH 4
#define OUTPUT_GRID_WIDTH 4096

struct output_params {
    vec4 to_srgb[3];   /* rows of the matrix that converts the primaries */
    vec4 luma_weights; /* video: of red, green and blue */
    vec2 code_range;   /* video: the span of luma and of chroma */
    vec2 code_zero;    /* video: the codes of black and of neutral chroma */
    device_address target;
    ivec2 size;
    uint plane_words; /* from one plane to the next */
    int overlay_layer;
    int tile_size;
    float exposure; /* a factor */
};

#endif
