/* The real-time resolve: one pass from the newest frame and the history to the next history. */
#ifndef SHADERS_REALTIME_H
#define SHADERS_REALTIME_H

#include "shaders/choices.h"
#include "shaders/ring.h"

SHADER(realtime_comp)
SHADER(realtime_gpu_comp)

#define REALTIME_OLD_HISTORY (RING_BINDINGS + 0)
#define REALTIME_NEW_HISTORY (RING_BINDINGS + 1)
#define REALTIME_OLD_MEMORY (RING_BINDINGS + 2)
#define REALTIME_NEW_MEMORY (RING_BINDINGS + 3)
#define REALTIME_DIAGNOSTICS (RING_BINDINGS + 4)

#define REALTIME_DILATION (RING_CONSTANTS + 0)
#define REALTIME_HISTORY_FILTER (RING_CONSTANTS + 1)
#define REALTIME_RECTIFY (RING_CONSTANTS + 2)
#define REALTIME_RECTIFY_SPACE (RING_CONSTANTS + 3)
#define REALTIME_DEPTH_REJECTION (RING_CONSTANTS + 4)
#define REALTIME_NORMAL_REJECTION (RING_CONSTANTS + 5)
#define REALTIME_WEIGHTS (RING_CONSTANTS + 6)
#define REALTIME_HDR_WEIGHTS (RING_CONSTANTS + 7)
#define REALTIME_DIAGNOSE (RING_CONSTANTS + 8)

struct realtime_params {
    STRUCT depth_step camera;
    ivec2 size;
    vec2 jitter;
    vec2 previous_jitter;
    int layer;
    int previous_layer; /* -1 where a shot starts */
    int previous_motion_layer;
    float exposure_ratio; /* this frame's over the last one's */
    float gamma;
    float depth_tolerance;
    float normal_cosine;
    float blend;
    float velocity_blend;
    float luminance_blend;
    float reactive_scale;
};

#endif
