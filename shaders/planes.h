/* A decoded channel as lib/planes.glsl reads it: width x height samples, top row first, with no padding
 * between rows, at a device address that is a multiple of PLANE_ALIGNMENT. */
#ifndef SHADERS_PLANES_H
#define SHADERS_PLANES_H

#include "shaders/interface.h"

#define PLANE_ABSENT 0
#define PLANE_HALF 1  /* equal to EXR_HALF */
#define PLANE_FLOAT 2 /* equal to EXR_FLOAT */
#define PLANE_UNORM8 3
#define PLANE_UNORM16 4

#define PLANE_ALIGNMENT 64

#ifndef GL_core_profile

#include "base/numbers.h"

/* The room that a plane needs. Shaders load whole words and may touch all of it; it keeps the next plane
 * aligned too. */
static inline size_t plane_bytes(int type, int width, int height)
{
    static const size_t sample_bytes[] = {
        [PLANE_ABSENT] = 0, [PLANE_HALF] = 2, [PLANE_FLOAT] = 4, [PLANE_UNORM8] = 1, [PLANE_UNORM16] = 2,
    };
    return align_up(sample_bytes[type] * width * height, PLANE_ALIGNMENT);
}

#endif
#endif
