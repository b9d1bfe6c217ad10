/* Drawing triangles. Vertex shaders fetch their own vertices by gl_VertexIndex, both faces are drawn, and
 * depth is reversed: the greatest wins. */
#pragma once

#include "gpu/gpu.h"

enum {
    GPU_MAX_TARGETS = 2
};

struct gpu_draw {
    const struct gpu_shader *vertex_shader;
    const struct gpu_shader *fragment_shader; /* NULL draws depth alone */
    int vertex_count;
    /* Attachments of one size, all cleared to zero first. Unused targets are NULL. */
    const struct gpu_image *targets[GPU_MAX_TARGETS];
    const struct gpu_image *depth;
    struct gpu_binding bindings[GPU_MAX_BINDINGS]; /* for both stages */
    const void *params;
    size_t params_size;
};

struct gpu_raster;

/* A pipeline for draws with the shaders, formats and kinds of binding of `model`. The scope owns it. */
struct gpu_raster *gpu_raster_create(struct gpu_scope *scope, const struct gpu_draw *model,
                                     struct error *error);

void gpu_draw(struct gpu_commands *commands, const struct gpu_raster *raster, const struct gpu_draw *draw);
