/* The two passes that fill a layer of the ring: ingest.comp converts every pixel, and ingest_repair.comp goes
 * back over the blocks where it met NaN or infinity. */
#ifndef SHADERS_INGEST_H
#define SHADERS_INGEST_H

#include "shaders/frame_planes.h"
#include "shaders/ring.h"

SHADER(ingest_comp)
SHADER(ingest_repair_comp)

#define INGEST_CONVERSION RING_BINDINGS   /* uniforms: struct conversion */
#define INGEST_PLANES (RING_BINDINGS + 1) /* and the next: frame_planes.h */
#define INGEST_DAMAGE (RING_BINDINGS + 3) /* a count for each buffer, then a flag for each block */

/* Specialisation constants that say what a capture can do without. A software device runs every branch left.
 */
#define INGEST_IS_DEPTH_PLAIN (FRAME_CONSTANTS + 0) /* linear */
#define INGEST_IS_MOTION_PLAIN                                                                               \
    (FRAME_CONSTANTS + 1) /* from a file, with no square root, marker or zoom to undo */
#define INGEST_PROJECTION (FRAME_CONSTANTS + 2)

#define INGEST_NO_PROJECTION 0
#define INGEST_PERSPECTIVE 1
#define INGEST_ORTHOGRAPHIC 2

#define INGEST_GROUP 64
#define INGEST_BLOCK 16384 /* pixels in a row of the planes that share a flag */
#define INGEST_COUNTS 8    /* room for the counts */

struct ingest_params {
    int layer;
};

#endif
