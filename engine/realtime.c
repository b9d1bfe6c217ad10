#include "engine/realtime.h"

#include <math.h>

#include "shaders/realtime.h"

/* History has 32 bits: some devices store halves by truncation, which darkens a feedback loop. */
static struct gpu_image_shape history_shape(ivec2 size)
{
    return (struct gpu_image_shape){.format = GPU_RGBA32F, .width = size.x, .height = size.y};
}

static struct gpu_image_shape memory_shape(ivec2 size)
{
    return (struct gpu_image_shape){.format = GPU_RGBA16F, .width = size.x, .height = size.y};
}

uint64_t realtime_bytes(ivec2 size)
{
    return 2 * (gpu_image_bytes(history_shape(size)) + gpu_image_bytes(memory_shape(size)));
}

bool realtime_create(struct realtime *realtime, struct gpu_scope *scope, ivec2 size, struct error *error)
{
    for (int i = 0; i < 2; i++) {
        realtime->histories[i] = gpu_image_create(scope, history_shape(size), error);
        if (!realtime->histories[i])
            return false;
        realtime->memories[i] = gpu_image_create(scope, memory_shape(size), error);
        if (!realtime->memories[i])
            return false;
    }
    return true;
}

void realtime_record(struct realtime *realtime, const struct resolver_context *context,
                     struct gpu_commands *commands, const struct ring_frame *frame,
                     const struct ring_frame *previous)
{
    const struct resolver_settings *settings = &context->settings;
    const struct realtime_params params = {
        .camera = frame->depth_step,
        .size = context->output_size,
        .jitter = frame->jitter,
        .previous_jitter = previous ? previous->jitter : frame->jitter,
        .layer = frame->layer,
        .previous_layer = previous ? previous->layer : -1,
        .previous_motion_layer = previous && !previous->starts_shot ? previous->layer : frame->layer,
        .exposure_ratio = previous ? frame->exposure / previous->exposure : 1,
        .gamma = settings->gamma,
        .depth_tolerance = settings->depth_tolerance,
        .normal_cosine = cosf(settings->normal_tolerance * (float)M_PI / 180),
        .blend = settings->blend,
        .velocity_blend = settings->velocity_blend,
        .luminance_blend = settings->luminance_blend,
        .reactive_scale = settings->reactive_scale,
    };
    int old = realtime->newest;
    const struct gpu_image *history = realtime->histories[old];
    realtime->newest = 1 - old;
    const struct gpu_dispatch dispatch = {
        .shader = context->for_gpu ? &realtime_gpu_comp : &realtime_comp,
        .width = params.size.x,
        .height = params.size.y,
        .constants =
            {
                [REALTIME_DILATION] = settings->dilation,
                [REALTIME_HISTORY_FILTER] = settings->history_filter,
                [REALTIME_RECTIFY] = settings->rectify,
                [REALTIME_RECTIFY_SPACE] = settings->rectify_space,
                [REALTIME_DEPTH_REJECTION] = settings->depth_rejection,
                [REALTIME_NORMAL_REJECTION] = settings->normal_rejection,
                [REALTIME_WEIGHTS] = settings->weights,
                [REALTIME_HDR_WEIGHTS] = settings->hdr_weights,
                [REALTIME_DIAGNOSE] = context->diagnose,
            },
        .bindings =
            {
                [REALTIME_OLD_HISTORY] = context->for_gpu ? GPU_SAMPLED(history) : GPU_IMAGE(history),
                [REALTIME_NEW_HISTORY] = GPU_IMAGE(realtime->histories[realtime->newest]),
                [REALTIME_OLD_MEMORY] = GPU_SAMPLED(realtime->memories[old]),
                [REALTIME_NEW_MEMORY] = GPU_IMAGE(realtime->memories[realtime->newest]),
                [REALTIME_DIAGNOSTICS] = GPU_IMAGE(context->diagnostics),
            },
        GPU_PARAMS(params),
    };
    ring_dispatch(context->ring, commands, dispatch);
}
