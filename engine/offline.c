#include "engine/offline.h"

#include "base/numbers.h"
#include "shaders/offline.h"

_Static_assert(2 * RESOLVER_MAX_WINDOW + 1 <= OFFLINE_MAX_FRAMES, "the widest window fits the shader's list");

enum {
    IMAGE_COUNT = 5
};

uint64_t offline_bytes(ivec2 size)
{
    return IMAGE_COUNT * gpu_image_bytes((struct gpu_image_shape){
                             .format = GPU_RGBA32F, .width = size.x, .height = size.y});
}

bool offline_create(struct offline *offline, struct gpu_scope *scope, ivec2 size, struct error *error)
{
    const struct {
        struct gpu_image **image;
        enum gpu_format format;
    } images[IMAGE_COUNT] = {
        {&offline->estimates[0], GPU_RGBA32F}, {&offline->estimates[1], GPU_RGBA32F},
        {&offline->notes[0], GPU_RGBA32UI},    {&offline->notes[1], GPU_RGBA32UI},
        {&offline->fronts, GPU_RGBA32F},
    };
    for (int i = 0; i < IMAGE_COUNT; i++) {
        struct gpu_image_shape shape = {.format = images[i].format, .width = size.x, .height = size.y};
        *images[i].image = gpu_image_create(scope, shape, error);
        if (!*images[i].image)
            return false;
    }
    return true;
}

/* `shaders` holds the pass for a CPU and for a GPU. It reads the images that it does not write. */
static void record_pass(const struct offline *offline, const struct resolver_context *context,
                        struct gpu_commands *commands, const struct gpu_shader *const shaders[2], int written,
                        const struct ring_frame *frames, struct resolver_span span, int centre)
{
    struct offline_window window = {0};
    for (int i = span.first; i <= span.last; i++)
        window.frames[i - span.first] = (struct offline_frame){
            .camera = frames[i].depth_step,
            .jitter = frames[i].jitter,
            .exposure_ratio = frames[centre].exposure / frames[i].exposure,
            .layer = frames[i].layer,
        };
    const struct offline_params params = {
        .input_size = {context->ring->layout.width, context->ring->layout.height},
        .output_size = context->output_size,
        .count = span.last - span.first + 1,
        .centre = centre - span.first,
        /* The next frame's vectors are the best guess at those of a shot's first. */
        .first_motion_layer = frames[MIN(span.first + frames[span.first].starts_shot, span.last)].layer,
        .scale = context->settings.scale,
        .reactive_scale = context->settings.reactive_scale,
    };
    const struct gpu_dispatch dispatch = {
        .shader = shaders[context->for_gpu],
        .width = params.output_size.x,
        .height = params.output_size.y,
        .constants = {[OFFLINE_DIAGNOSE] = context->diagnose},
        .bindings =
            {
                [OFFLINE_WINDOW] = GPU_UNIFORMS(window),
                [OFFLINE_OLD_ESTIMATE] = GPU_IMAGE(offline->estimates[1 - written]),
                [OFFLINE_NEW_ESTIMATE] = GPU_IMAGE(offline->estimates[written]),
                [OFFLINE_OLD_NOTES] = GPU_IMAGE(offline->notes[1 - written]),
                [OFFLINE_NEW_NOTES] = GPU_IMAGE(offline->notes[written]),
                [OFFLINE_FRONT] = GPU_IMAGE(offline->fronts),
                [OFFLINE_DIAGNOSTICS] = GPU_IMAGE(context->diagnostics),
            },
        GPU_PARAMS(params),
    };
    ring_dispatch(context->ring, commands, dispatch);
}

const struct gpu_image *offline_record(const struct offline *offline, const struct resolver_context *context,
                                       struct gpu_commands *commands, const struct ring_frame *frames,
                                       int count, int centre)
{
    static const struct gpu_shader *const SURVEY[] = {&offline_survey_comp, &offline_survey_gpu_comp};
    static const struct gpu_shader *const GATHER[] = {&offline_gather_comp, &offline_gather_gpu_comp};
    static const struct gpu_shader *const POLISH[] = {&offline_polish_comp, &offline_polish_gpu_comp};

    struct resolver_span whole = {0, count - 1};
    struct resolver_settings halved = context->settings;
    halved.window = divide_up(halved.window, 2);
    record_pass(offline, context, commands, SURVEY, 0, frames, resolver_window(&halved, whole, centre),
                centre);
    record_pass(offline, context, commands, GATHER, 1, frames, whole, centre);
    record_pass(offline, context, commands, POLISH, 0, frames, whole, centre);
    return offline->estimates[0];
}
