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

const struct gpu_image *offline_record(const struct offline *offline, const struct resolver_context *context,
                                       struct gpu_commands *commands, const struct ring_frame *frames,
                                       int count, int centre)
{
    /* In 32 and in 16 bits. */
    static const struct gpu_shader *const PASSES[][2] = {
        {&offline_survey_comp, &offline_survey_half_comp},
        {&offline_gather_comp, &offline_gather_half_comp},
        {&offline_polish_comp, &offline_polish_half_comp},
    };
    struct offline_window window = {0};
    for (int i = 0; i < count; i++)
        window.frames[i] = (struct offline_frame){
            .camera = frames[i].depth_step,
            .jitter = frames[i].jitter,
            .exposure_ratio = frames[centre].exposure / frames[i].exposure,
            .layer = frames[i].layer,
        };
    const struct offline_params params = {
        .input_size = {context->ring->layout.width, context->ring->layout.height},
        .output_size = context->output_size,
        .count = count,
        .centre = centre,
        .scale = context->settings.scale,
        .reactive_scale = context->settings.reactive_scale,
    };
    int written = 0;
    for (size_t pass = 0; pass < COUNT_OF(PASSES); pass++) {
        int read = written;
        written = 1 - read;
        const struct gpu_dispatch dispatch = {
            .shader = PASSES[pass][context->half_networks],
            .width = params.output_size.x,
            .height = params.output_size.y,
            .constants = {[OFFLINE_DIAGNOSE] = context->diagnose},
            .bindings =
                {
                    [OFFLINE_WINDOW] = GPU_UNIFORMS(window),
                    [OFFLINE_OLD_ESTIMATE] = GPU_IMAGE(offline->estimates[read]),
                    [OFFLINE_NEW_ESTIMATE] = GPU_IMAGE(offline->estimates[written]),
                    [OFFLINE_OLD_NOTES] = GPU_IMAGE(offline->notes[read]),
                    [OFFLINE_NEW_NOTES] = GPU_IMAGE(offline->notes[written]),
                    [OFFLINE_FRONT] = GPU_IMAGE(offline->fronts),
                    [OFFLINE_DIAGNOSTICS] = GPU_IMAGE(context->diagnostics),
                },
            GPU_PARAMS(params),
        };
        ring_dispatch(context->ring, commands, dispatch);
    }
    return offline->estimates[written];
}
