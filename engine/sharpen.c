#include "engine/sharpen.h"

#include "shaders/sharpen.h"

const struct sharpen_settings SHARPEN_DEFAULTS = {.amount = 0};

static struct gpu_image_shape target_shape(ivec2 size)
{
    return (struct gpu_image_shape){.format = GPU_RGBA32F, .width = size.x, .height = size.y};
}

uint64_t sharpen_bytes(const struct sharpen_settings *settings, ivec2 size)
{
    return settings->amount > 0 ? gpu_image_bytes(target_shape(size)) : 0;
}

bool sharpen_create(struct sharpen *sharpen, struct gpu_scope *scope, const struct sharpen_settings *settings,
                    ivec2 size, struct error *error)
{
    *sharpen = (struct sharpen){.settings = *settings};
    if (settings->amount <= 0)
        return true;
    sharpen->target = gpu_image_create(scope, target_shape(size), error);
    return sharpen->target != NULL;
}

const struct gpu_image *sharpen_apply(const struct sharpen *sharpen, struct gpu_commands *commands,
                                      const struct gpu_image *source)
{
    if (!sharpen->target)
        return source;
    struct sharpen_params params = {{source->shape.width, source->shape.height}, sharpen->settings.amount};
    struct gpu_dispatch dispatch = {
        .shader = &sharpen_comp,
        .width = params.size.x,
        .height = params.size.y,
        .bindings = {[SHARPEN_SOURCE] = GPU_IMAGE(source), [SHARPEN_TARGET] = GPU_IMAGE(sharpen->target)},
        GPU_PARAMS(params),
    };
    gpu_dispatch(commands, &dispatch);
    return sharpen->target;
}
