#include "engine/resolver.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/numbers.h"
#include "engine/offline.h"
#include "engine/realtime.h"

/* The networks were trained with these choices. */
const struct resolver_settings RESOLVER_DEFAULTS = {
    .mode = RESOLVER_REALTIME,
    .scale = 1,
    .window = RESOLVER_MAX_WINDOW,
    .dilation = DILATION_EDGES,
    .history_filter = HISTORY_CATMULL_ROM,
    .rectify = RECTIFY_CLAMP,
    .rectify_space = SPACE_RGB,
    .gamma = 1.25F,
    .depth_rejection = true,
    .depth_tolerance = 0.03F,
    .normal_rejection = true,
    .normal_tolerance = 60,
    .weights = WEIGHTS_LEARNED,
    .blend = 0.02F,
    .hdr_weights = true,
    .reactive_scale = 1,
};

const struct resolver_settings RESOLVER_TEXTBOOK = {
    .mode = RESOLVER_REALTIME,
    .scale = 1,
    .window = RESOLVER_MAX_WINDOW,
    .dilation = DILATION_3X3,
    .history_filter = HISTORY_BILINEAR,
    .rectify = RECTIFY_CLAMP,
    .rectify_space = SPACE_YCOCG,
    .gamma = 1.25F,
    .depth_tolerance = 0.03F,
    .normal_tolerance = 60,
    .weights = WEIGHTS_FIXED,
    .blend = 0.05F,
};

struct resolver {
    struct resolver_context context;
    struct realtime realtime;
    struct offline offline;
};

static bool is_offline(const struct resolver_settings *settings)
{
    return settings->mode == RESOLVER_OFFLINE;
}

struct resolver_span resolver_window(const struct resolver_settings *settings, struct resolver_span shot,
                                     int frame)
{
    int reach = is_offline(settings) ? settings->window : 0;
    int before = frame - shot.first;
    int after = (int)MIN((int64_t)shot.last - frame, 2 * reach);
    before = MIN(before, MAX(reach, 2 * reach - after));
    return (struct resolver_span){frame - before, frame + MIN(after, 2 * reach - before)};
}

int resolver_ring_length(const struct resolver_settings *settings)
{
    return is_offline(settings) ? 2 * settings->window + 1 : 2;
}

ivec2 resolver_output_size(const struct resolver_settings *settings, struct ring_layout layout)
{
    float scale = is_offline(settings) ? settings->scale : 1;
    return (ivec2){(int)lroundf((float)layout.width * scale), (int)lroundf((float)layout.height * scale)};
}

static struct gpu_image_shape diagnostics_shape(ivec2 size, bool diagnose)
{
    return (struct gpu_image_shape){
        .format = GPU_RGBA32F, .width = diagnose ? size.x : 1, .height = diagnose ? size.y : 1};
}

uint64_t resolver_bytes(const struct resolver_settings *settings, struct ring_layout layout, bool diagnose)
{
    ivec2 size = resolver_output_size(settings, layout);
    return gpu_image_bytes(diagnostics_shape(size, diagnose)) +
           (is_offline(settings) ? offline_bytes(size) : realtime_bytes(size));
}

struct resolver *resolver_create(struct gpu_scope *scope, const struct resolver_settings *settings,
                                 const struct ring *ring, bool diagnose, struct error *error)
{
    ivec2 size = resolver_output_size(settings, ring->layout);
    const struct gpu_info *device = gpu_describe(gpu_scope_device(scope));
    struct resolver *resolver = NEW(struct resolver);
    resolver->context = (struct resolver_context){
        .settings = *settings,
        .ring = ring,
        .output_size = size,
        .for_gpu = device->has_halves && !device->is_software,
        .diagnose = diagnose,
        .diagnostics = gpu_image_create(scope, diagnostics_shape(size, diagnose), error),
    };
    if (resolver->context.diagnostics &&
        (is_offline(settings) ? offline_create(&resolver->offline, scope, size, error)
                              : realtime_create(&resolver->realtime, scope, size, error)))
        return resolver;
    resolver_destroy(resolver);
    return NULL;
}

void resolver_destroy(struct resolver *resolver)
{
    free(resolver);
}

void resolver_admit(struct resolver *resolver, struct gpu_commands *commands, const struct ring_frame *frame,
                    const struct ring_frame *previous)
{
    if (!is_offline(&resolver->context.settings))
        realtime_record(&resolver->realtime, &resolver->context, commands, frame, previous);
}

struct resolved resolver_emit(struct resolver *resolver, struct gpu_commands *commands,
                              const struct ring_frame *window, int count, int centre)
{
    const struct resolver_context *context = &resolver->context;
    return (struct resolved){
        .colour = is_offline(&context->settings)
                      ? offline_record(&resolver->offline, context, commands, window, count, centre)
                      : resolver->realtime.histories[resolver->realtime.newest],
        .diagnostics = context->diagnose ? context->diagnostics : NULL,
    };
}
