/* The offline resolve: three passes that rebuild a frame from the raw samples of its window.
 *
 *   survey   follows the pixel's farther surface through the inner half of the window: a first estimate,
 *            notes on how the frames differ, and the nearest surface that crosses the pixel
 *   gather   follows that nearest surface, and weighs each sample knowing the surveys around
 *   polish   lets neighbouring pixels correct each other */
#ifndef SHADERS_OFFLINE_H
#define SHADERS_OFFLINE_H

#include "shaders/ring.h"

SHADER(offline_survey_comp)
SHADER(offline_survey_gpu_comp)
SHADER(offline_gather_comp)
SHADER(offline_gather_gpu_comp)
SHADER(offline_polish_comp)
SHADER(offline_polish_gpu_comp)

/* Each pass reads the estimate and notes of the one before, and writes its own. */
#define OFFLINE_WINDOW (RING_BINDINGS + 0)
#define OFFLINE_OLD_ESTIMATE (RING_BINDINGS + 1)
#define OFFLINE_NEW_ESTIMATE (RING_BINDINGS + 2)
#define OFFLINE_OLD_NOTES (RING_BINDINGS + 3)
#define OFFLINE_NEW_NOTES (RING_BINDINGS + 4)
#define OFFLINE_FRONT (RING_BINDINGS + 5)
#define OFFLINE_DIAGNOSTICS (RING_BINDINGS + 6)

#define OFFLINE_DIAGNOSE RING_CONSTANTS

#define OFFLINE_MAX_FRAMES 17

struct offline_frame {
    STRUCT depth_step camera;
    vec2 jitter;
    float exposure_ratio; /* the resolved frame's over this one's */
    int layer;
};

struct offline_window {
    STRUCT offline_frame frames[OFFLINE_MAX_FRAMES];
};

struct offline_params {
    ivec2 input_size;
    ivec2 output_size;
    int count;              /* frames in the window */
    int centre;             /* the one to resolve */
    int first_motion_layer; /* holds the vectors to use for the window's first frame */
    float scale;
    float reactive_scale;
};

#endif
