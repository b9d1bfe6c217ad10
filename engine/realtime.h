/* Real-time mode: one history, blended with each new frame. Used through resolver.h. */
#pragma once

#include "engine/resolver_context.h"

struct realtime {
    struct gpu_image *histories[2];
    struct gpu_image *memories[2]; /* the network's state for each pixel */
    int newest;
};

uint64_t realtime_bytes(ivec2 size);
bool realtime_create(struct realtime *realtime, struct gpu_scope *scope, ivec2 size, struct error *error);

/* Writes histories[newest], which is the resolved frame. */
void realtime_record(struct realtime *realtime, const struct resolver_context *context,
                     struct gpu_commands *commands, const struct ring_frame *frame,
                     const struct ring_frame *previous);
