/* The synth job: renders a scene and writes it as a capture. */
#pragma once

#include "gpu/gpu.h"

enum {
    SYNTH_MAX_TRUTH_SAMPLES = 4096
};

struct synth_settings {
    const char *folder;
    int width, height;
    int frames;
    int seed;
    float camera_speed; /* pixels a frame, roughly; NaN leaves it to the seed */
    bool freeze;        /* nothing but the camera moves */
    int jitter_phases;

    int truth_samples;        /* 0 for no truth */
    const char *truth_frames; /* "all", "none", or ranges such as "1,12-13" */
    float truth_scale;

    int engine;      /* an index into ENGINE_PRESETS */
    int compression; /* enum exr_compression */
    bool multilayer;
    bool normal, reactive, overlay;
};

extern const struct synth_settings SYNTH_DEFAULTS;

struct synth;

/* Checks all that can be checked without a device, and touches no file. The settings must outlive the job. */
struct synth *synth_create(const char *scene, const struct synth_settings *settings, struct error *error);
void synth_destroy(struct synth *synth);

/* `progress` may be NULL. */
bool synth_run(struct synth *synth, struct gpu *gpu, void (*progress)(int done, int total),
               struct error *error);
