/* Where a camera log contradicts itself, or the size of its pictures. */
#pragma once

#include "engine/check/problems.h"
#include "formats/camera_log.h"
#include "shaders/interface.h"

/* The frames' matrices are settled. `size` is 0 where it is not known. */
void find_log_faults(struct problems *problems, const struct log_frame *frames, int count,
                     const struct convention *convention, ivec2 size);

/* Takes the jitter out of projections that have it, and adds that as a problem. */
void steady_projections(struct problems *problems, struct log_frame *frames, int count, int width);
