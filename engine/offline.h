/* Offline mode: each frame is rebuilt from the raw samples of its window. Used through resolver.h. */
#pragma once

#include "engine/resolver_context.h"

struct offline {
    struct gpu_image *estimates[2];
    struct gpu_image *notes[2];
    struct gpu_image *fronts;
};

uint64_t offline_bytes(ivec2 size);
bool offline_create(struct offline *offline, struct gpu_scope *scope, ivec2 size, struct error *error);

/* Returns the resolved frame. */
const struct gpu_image *offline_record(const struct offline *offline, const struct resolver_context *context,
                                       struct gpu_commands *commands, const struct ring_frame *frames,
                                       int count, int centre);
