/* The ingested frames that the device holds; shaders/ring.h gives their contents. */
#pragma once

#include "gpu/gpu.h"
#include "shaders/ring.h"

struct ring_layout {
    int width, height;
    int length;    /* frames held */
    bool is_float; /* colour keeps 32 bits, because the capture's does */
    bool has_alpha, has_normal, has_reactive, has_overlay;
};

struct ring {
    struct ring_layout layout;
    struct gpu_image *images[RING_BINDINGS]; /* by binding; one the layout does not need is a single texel */
};

/* One frame in the ring, and what the log says of it. */
struct ring_frame {
    struct depth_step depth_step;
    vec2 jitter;    /* pixel (x, y) holds the sample at (x + 0.5, y + 0.5) + jitter */
    float exposure; /* the factor already in its colour */
    int layer;
    bool starts_shot; /* its vectors lead out of the shot, and engines write anything there */
};

uint64_t ring_bytes(struct ring_layout layout);
bool ring_create(struct ring *ring, struct gpu_scope *scope, struct ring_layout layout, struct error *error);

/* Fills in the bindings and constants of lib/ring.glsl, then records the dispatch. */
void ring_dispatch(const struct ring *ring, struct gpu_commands *commands, struct gpu_dispatch dispatch);
