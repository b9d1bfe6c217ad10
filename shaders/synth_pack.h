/* Writes one buffer of a capture as planes for the EXR writer, in an engine's conventions. */
#ifndef SHADERS_SYNTH_PACK_H
#define SHADERS_SYNTH_PACK_H

#include "shaders/synth.h"

SHADER(synth_pack_comp)

#define PACK_SOURCE 0
#define PACK_SEEN 1
#define PACK_VERTICES 2

#define PACK_KIND 0 /* the one constant */
#define PACK_RGBA 0
#define PACK_ALPHA 1
#define PACK_DEPTH 2
#define PACK_MOTION 3

/* The pixels whose motion an engine leaves unwritten. */
#define SKIPS_NOTHING 0
#define SKIPS_SKY 1
#define SKIPS_STILL 2 /* the sky, and all that only the camera moves */

struct synth_pack_params {
    device_address planes;
    ivec2 size;
    int plane_words; /* from one plane to the next */
    int channels;
    int is_float;
    int skips;
    vec2 marker;       /* stored where motion is skipped */
    vec2 scale, bias;  /* stored motion = pixels * scale + bias */
    vec2 depth_buffer; /* stored depth = x + y / depth; both 0 for linear depth */
};

#endif
