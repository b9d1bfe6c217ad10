/* Maps the error of the pixels that something nearer hid in the last frame; all others are -1.
 * The pictures may be larger than the capture. */
#ifndef SHADERS_DIFF_GHOSTING_H
#define SHADERS_DIFF_GHOSTING_H

#include "shaders/ring.h"

SHADER(diff_ghosting_comp)

#define DIFF_GHOSTING_REFERENCE (RING_BINDINGS + 0)
#define DIFF_GHOSTING_TEST (RING_BINDINGS + 1)
#define DIFF_GHOSTING_MAP (RING_BINDINGS + 2)

#define DIFF_GHOSTING_IS_HDR RING_CONSTANTS

struct diff_ghosting_params {
    vec4 depth_scale, depth_offset; /* the frame's depth_step */
    ivec2 size;
    ivec2 capture_size;
    vec2 jitter, last_jitter;
    int layer, last_layer;
    int is_cut; /* then every pixel is new */
};

#endif
