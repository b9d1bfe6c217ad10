/* The ring of ingested frames: array images with a layer for each frame held, in the one internal
 * convention. Row 0 is the top, pixel centres are at +0.5, and every value is finite.
 *
 *   colour   rgba16f, or rgba32f for float input: scene-linear, premultiplied; alpha 1 where there is none
 *   depth    r32f: distance along the view axis, above 0; the sky is exactly SKY_DEPTH
 *   motion   rg32f: input pixels, previous position minus present position, free of jitter
 *   surface  r32ui: world normal and reactive mask (lib/surface.glsl); only with one of them
 *   overlay  rgba16f: premultiplied; only where the capture has one
 *
 * A shader that uses the ring includes lib/ring.glsl and numbers its own bindings and specialisation
 * constants from RING_BINDINGS and RING_CONSTANTS on. */
#ifndef SHADERS_RING_H
#define SHADERS_RING_H

#include "shaders/interface.h"

#define SKY_DEPTH 1e10f

#define RING_HALF_COLOUR 0
#define RING_FLOAT_COLOUR 1
#define RING_DEPTH 2
#define RING_MOTION 3
#define RING_SURFACE 4
#define RING_OVERLAY 5
#define RING_BINDINGS 6

#define RING_IS_FLOAT 0
#define RING_HAS_ALPHA 1
#define RING_HAS_NORMAL 2
#define RING_HAS_REACTIVE 3
#define RING_HAS_OVERLAY 4
#define RING_CONSTANTS 5

/* What the camera's move did to the depth of a still point. Seen at position p (unjittered input pixels)
 * and depth z, the point had depth dot(z * scale.xyz + offset.xyz, vec3(p, 1)) one frame earlier.
 * Without camera matrices, scale is (0, 0, 1) and offset.xyz is 0.
 * offset.w is the step between stored values of 1 / depth where the file is coarse, and otherwise 0. */
struct depth_step {
    vec4 scale;
    vec4 offset;
};

#endif
