/* Draws a scene on the device: the jittered frame with its buffers, and its truth. */
#pragma once

#include "engine/synth/scene.h"
#include "gpu/gpu.h"

struct render_plan {
    ivec2 size;
    ivec2 truth_size;
    int truth_samples; /* 0 for no truth */
    bool has_overlay;
};

/* shaders/synth_shade.h describes the contents. Those that the plan leaves out are NULL. */
struct rendered {
    struct gpu_image *colour, *geometry, *motion, *seen, *overlay, *truth;
    struct gpu_buffer *vertices;
};

struct renderer;

/* The device memory that a renderer takes, the scene's few megabytes apart. */
uint64_t renderer_bytes(const struct render_plan *plan);

/* The scene must outlive the renderer. */
struct renderer *renderer_create(struct gpu_scope *scope, const struct scene *scene,
                                 const struct render_plan *plan, struct error *error);
void renderer_destroy(struct renderer *renderer);
const struct rendered *renderer_results(const struct renderer *renderer);

/* The bytes that renderer_draw_frame writes at the start of `staging`. */
size_t renderer_staging_size(const struct scene *scene);

/* `staging` is host memory, left alone until the commands have run. */
void renderer_draw_frame(struct renderer *renderer, struct gpu_commands *commands,
                         const struct moment *moment, const double jitter[2],
                         const struct gpu_buffer *staging);

/* The truth of the frame last drawn. */
void renderer_draw_truth(struct renderer *renderer, struct gpu_commands *commands);
