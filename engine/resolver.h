/* The anti-aliasing itself: frames in the ring go in, resolved pictures come out.
 * The caller ingests a frame, admits it, and emits each frame once its window has been admitted. */
#pragma once

#include "engine/ring.h"
#include "shaders/choices.h"

enum {
    RESOLVER_REALTIME,
    RESOLVER_OFFLINE
};
enum {
    RESOLVER_MAX_WINDOW = 8 /* the networks were trained on none wider, and score worse beyond it */
};

struct resolver_settings {
    int mode;
    float scale; /* offline: output size over input size, 1 to 3 */
    int window;  /* offline: frames used on each side, 1 to RESOLVER_MAX_WINDOW */

    /* Real-time mode; choices.h names the values. */
    int dilation;
    int history_filter;
    int rectify;
    int rectify_space;
    float gamma;            /* half-width of the variance box in standard deviations, 0.25 to 8 */
    bool depth_rejection;   /* drop history that a nearer surface hid */
    float depth_tolerance;  /* relative depth difference taken as one surface, 0 to 1; slope widens it */
    bool normal_rejection;  /* drop history whose surface faced another way */
    float normal_tolerance; /* degrees, 1 to 180 */
    int weights;
    float blend;           /* the least share of the new frame, 0 to 1 */
    float velocity_blend;  /* share added for each pixel a frame of motion, 0 to 1 */
    float luminance_blend; /* share added where history is wholly off in luminance, 0 to 1 */
    bool hdr_weights;      /* compare and rectify colours on a compressed scale */

    float reactive_scale; /* both modes: multiplies the reactive mask, 0 to 4 */
};

extern const struct resolver_settings RESOLVER_DEFAULTS;
extern const struct resolver_settings RESOLVER_TEXTBOOK;

/* Frames by their place in a shot, both ends included. */
struct resolver_span {
    int first, last;
};

/* The frames that must be in the ring to emit `frame`. Offline, the result depends on these alone; the span
 * keeps its length by sliding inwards at the shot's ends. In real-time mode it is the frame itself, and the
 * result depends on all that was admitted since the shot began. Give INT_MAX while the end is unknown. */
struct resolver_span resolver_window(const struct resolver_settings *settings, struct resolver_span shot,
                                     int frame);

int resolver_ring_length(const struct resolver_settings *settings);
ivec2 resolver_output_size(const struct resolver_settings *settings, struct ring_layout layout);

/* The device memory that resolver_create takes, the ring apart. */
uint64_t resolver_bytes(const struct resolver_settings *settings, struct ring_layout layout, bool diagnose);

struct resolver;

struct resolver *resolver_create(struct gpu_scope *scope, const struct resolver_settings *settings,
                                 const struct ring *ring, bool diagnose, struct error *error);
void resolver_destroy(struct resolver *resolver);

/* Takes in a frame just ingested. `previous` is the frame admitted before it, still in the ring, or NULL
 * to start afresh: at a cut, or at the first frame read. */
void resolver_admit(struct resolver *resolver, struct gpu_commands *commands, const struct ring_frame *frame,
                    const struct ring_frame *previous);

/* Both rgba32f at the output size, read-only, and valid until the next admit or emit. */
struct resolved {
    const struct gpu_image *colour;      /* scene-linear, premultiplied, at the frame's own exposure */
    const struct gpu_image *diagnostics; /* shaders/diagnostics.h; NULL unless asked for */
};

/* Resolves window[centre]; `window` holds the frames of resolver_window in order. */
struct resolved resolver_emit(struct resolver *resolver, struct gpu_commands *commands,
                              const struct ring_frame *window, int count, int centre);
