/* Where a decoded frame's planes are, for lib/frame_planes.glsl. */
#ifndef SHADERS_FRAME_PLANES_H
#define SHADERS_FRAME_PLANES_H

#include "shaders/interface.h"
#include "shaders/ring.h"

/* Equal to enum buffer. */
#define FRAME_COLOUR 0
#define FRAME_DEPTH 1
#define FRAME_MOTION 2
#define FRAME_NORMAL 3
#define FRAME_REACTIVE 4
#define FRAME_OVERLAY 5
#define FRAME_BUFFERS 6

/* A specialisation constant for each buffer holds its planes' types, this many bits each. */
#define FRAME_TYPES RING_CONSTANTS
#define FRAME_TYPE_BITS 4
#define FRAME_CONSTANTS (FRAME_TYPES + FRAME_BUFFERS)

#define FRAME_TEXEL_BYTES 16

/* Uniforms at one binding; the planes themselves are texels at the next. */
struct frame_planes {
    ivec4 offsets[FRAME_BUFFERS]; /* of each plane, in texels */
    ivec2 size;
};

#endif
