/* The check's shaders. probe_keep.comp keeps what they need of a decoded frame; probe.comp tries conventions
 * on small patches of the next frame; probe_change.comp finds surfaces that came or went between two frames.
 */
#ifndef SHADERS_PROBE_H
#define SHADERS_PROBE_H

#include "shaders/conversion.h"

SHADER(probe_keep_comp)
SHADER(probe_comp)
SHADER(probe_change_comp)

/* A kept frame is rg32f: brightness and stored depth. Both are PROBE_IGNORED in reactive and broken pixels.
 */
#define PROBE_BRIGHTNESS 0
#define PROBE_DEPTH 1
#define PROBE_LANDING 2 /* a site that only asks whether its vector ends on its own depth */
#define PROBE_IGNORED (-1.0f)
#define PROBE_LARGEST 1e12f
#define PROBE_REACTIVE 0.5f /* from here up */

/* What a difference of stored depths is to be measured against: a depth buffer crowds towards 1 as well as 0.
 */
#define probe_depth_size(stored) ((stored) <= 1.0 ? min(stored, 1.0 - (stored)) : (stored))

#define PROBE_KEPT 0   /* the earlier frame; the target of probe_keep.comp */
#define PROBE_PLANES 1 /* and the next, in probe_keep.comp: frame_planes.h */
#define PROBE_LATER 1  /* probe_change.comp: the later kept frame */
#define PROBE_SITES 1  /* probe.comp */
#define PROBE_TRIALS 2 /* uniforms: struct probe_batch */
#define PROBE_RESULTS 3

/* A patch of 4x4 pixels, and the surfaces in it with the least and the greatest stored depth. */
struct probe_site {
    vec4 rows[4]; /* smoothed as PROBE_SMOOTHING says; their mean is 0 and their length 1 */
    vec4 motions; /* stored, for the two surfaces */
    vec4 centres; /* of their pixels */
    vec2 depths;
    ivec2 corner; /* the patch's top left pixel */
    int channel;  /* PROBE_BRIGHTNESS, PROBE_DEPTH or PROBE_LANDING */
};

/* The weight of each neighbour along an axis: a quadratic B-spline at a pixel's centre. */
#define PROBE_SMOOTHING 0.125f

struct probe_trial {
    STRUCT conversion how;
    vec2 jitter_step; /* this frame's jitter less the previous frame's */
};

#define PROBE_BATCH 16

struct probe_batch {
    STRUCT probe_trial trials[PROBE_BATCH];
};

#define PROBE_OFF_SCREEN 3.0f
#define PROBE_NO_CAMERA (-1.0f)

struct probe_result {
    vec2 motion;      /* of the nearer surface, as ingest would give it */
    float mismatch;   /* 1 - correlation with the previous frame there, or PROBE_OFF_SCREEN */
    float camera_gap; /* how far the vector is from a still point's, over that one's length; or
                         PROBE_NO_CAMERA */
};

/* Results go trial by trial. */
struct probe_params {
    int first_site, site_count; /* also among a trial's results */
    int results_per_trial;
};

/* A result, 0 or 1, for each of `count` pixels that are `stride` apart. */
struct probe_change_params {
    ivec2 count;
    int stride;
};

#endif
