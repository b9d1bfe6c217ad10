/* The two passes that fill a layer of the ring: ingest.comp converts every pixel, and ingest_repair.comp goes
 * back over the blocks where it met NaN or infinity. */
#ifndef SHADERS_INGEST_H
#define SHADERS_INGEST_H

#include "shaders/frame_planes.h"
#include "shaders/ring.h"

SHADER(ingest_comp)
SHADER(ingest_repair_comp)

#define INGEST_CONVERSION RING_BINDINGS   /* uniforms: struct conversion */
#define INGEST_PLANES (RING_BINDINGS + 1) /* uniforms: struct frame_planes */
#define INGEST_DAMAGE (RING_BINDINGS + 2) /* a count for each buffer, then a flag for each block */

#define INGEST_GROUP 64
#define INGEST_BLOCK 16384 /* pixels in a row of the planes that share a flag */
#define INGEST_COUNTS 8    /* room for the counts */

struct ingest_params {
    int layer;
};

#endif
