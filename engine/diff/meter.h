/* Measures pairs of decoded pictures on the device. One meter serves pictures of one size and kind. */
#pragma once

#include "engine/diff/scores.h"
#include "engine/ring.h"

struct meter_plan {
    ivec2 size;
    bool is_hdr;      /* linear, premultiplied values; otherwise sRGB with straight alpha */
    unsigned metrics; /* those that may be asked for beside the basic ones */
    bool draws;       /* meter_picture and meter_record_heat will be used */
    float tolerance;
    float pixels_per_degree;
};

/* A picture's R, G, B and A planes in a buffer, as shaders/planes.h lays them out. */
struct plane_set {
    int types[4];
    size_t offsets[4];
};

/* A frame of the capture, with the one before it, which is not read at a cut. */
struct uncovering {
    const struct ring *ring;
    struct ring_frame frame, previous;
    bool is_cut;
};

struct meter_frame {
    const struct gpu_buffer *buffer;
    struct plane_set planes[SIDE_COUNT];
    unsigned metrics;
    bool known_equal;                    /* which may spare the device all work */
    bool follows;                        /* the last frame measured is the one before this */
    const struct uncovering *uncovering; /* without it there is no ghosting */
};

struct meter;

struct meter *meter_create(struct gpu_scope *scope, const struct meter_plan *plan, struct error *error);
void meter_destroy(struct meter *meter); /* accepts NULL */

/* Runs `commands`, which must be recording, and leaves them recording. Later passes depend on what earlier
 * ones find, so it waits for the device. */
bool meter_measure(struct meter *meter, struct gpu_commands *commands, const struct meter_frame *frame,
                   struct scores *scores, struct error *error);

/* Pictures of the frame last measured: rgba32f, premultiplied linear light. A basic metric's heat map is that
 * of the error. */
const struct gpu_image *meter_picture(const struct meter *meter, enum side side);
const struct gpu_image *meter_record_heat(const struct meter *meter, struct gpu_commands *commands,
                                          enum metric metric);
