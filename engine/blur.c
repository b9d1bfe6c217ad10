#include "engine/blur.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/numbers.h"
#include "shaders/blur.h"

const struct blur_settings BLUR_DEFAULTS = {.shutter = 0, .tile_size = 16, .reach = 8, .samples = 64};

enum {
    GUIDE,
    TILE_MAX,
    NEIGHBOUR_MAX,
    TARGET, /* last, as only an open shutter needs it */
    IMAGE_COUNT
};

struct blur {
    const struct ring *ring;
    struct blur_params params;
    struct gpu_image *images[IMAGE_COUNT];
};

static int image_count(const struct blur_settings *settings)
{
    return settings->shutter > 0 ? IMAGE_COUNT : TARGET;
}

static ivec2 tile_count(const struct blur_settings *settings, ivec2 size)
{
    return (ivec2){divide_up(size.x, settings->tile_size), divide_up(size.y, settings->tile_size)};
}

static struct gpu_image_shape image_shape(int image, const struct blur_settings *settings, ivec2 size)
{
    if (image == TILE_MAX || image == NEIGHBOUR_MAX)
        size = tile_count(settings, size);
    return (struct gpu_image_shape){
        .format = image == GUIDE ? GPU_RG32UI : GPU_RGBA32F, .width = size.x, .height = size.y};
}

uint64_t blur_bytes(const struct blur_settings *settings, ivec2 size)
{
    uint64_t bytes = 0;
    for (int i = 0; i < image_count(settings); i++)
        bytes += gpu_image_bytes(image_shape(i, settings, size));
    return bytes;
}

struct blur *blur_create(struct gpu_scope *scope, const struct blur_settings *settings,
                         const struct ring *ring, ivec2 size, struct error *error)
{
    struct blur *blur = NEW(struct blur);
    blur->ring = ring;
    blur->params = (struct blur_params){
        .size = size,
        .tile_count = tile_count(settings, size),
        .ring_size = {ring->layout.width, ring->layout.height},
        .tile_size = settings->tile_size,
        .reach = settings->reach,
        .samples = settings->samples,
        .shutter = settings->shutter,
    };
    for (int i = 0; i < image_count(settings); i++) {
        blur->images[i] = gpu_image_create(scope, image_shape(i, settings, size), error);
        if (!blur->images[i]) {
            blur_destroy(blur);
            return NULL;
        }
    }
    return blur;
}

void blur_destroy(struct blur *blur)
{
    free(blur);
}

static struct gpu_dispatch running(struct gpu_dispatch pass, const struct gpu_shader *shader, ivec2 size)
{
    pass.shader = shader;
    pass.width = size.x;
    pass.height = size.y;
    return pass;
}

struct blurred blur_apply(struct blur *blur, struct gpu_commands *commands, const struct ring_frame *frame,
                          bool at_cut, const struct gpu_image *source)
{
    struct blur_params params = blur->params;
    params.jitter = frame->jitter;
    params.layer = frame->layer;

    struct gpu_dispatch pass = {
        .bindings =
            {
                [BLUR_GUIDE] = GPU_IMAGE(blur->images[GUIDE]),
                [BLUR_TILE_MAX] = GPU_IMAGE(blur->images[TILE_MAX]),
                [BLUR_NEIGHBOUR_MAX] = GPU_IMAGE(blur->images[NEIGHBOUR_MAX]),
            },
        GPU_PARAMS(params),
    };
    ring_dispatch(blur->ring, commands, running(pass, &blur_guide_comp, params.size));
    pass = running(pass, &blur_tile_max_comp, params.tile_count);
    gpu_dispatch(commands, &pass);
    pass = running(pass, &blur_neighbour_max_comp, params.tile_count);
    gpu_dispatch(commands, &pass);

    struct blurred result = {source, blur->images[TILE_MAX], blur->images[NEIGHBOUR_MAX]};
    if (params.shutter > 0 && !at_cut) {
        result.colour = blur->images[TARGET];
        pass = running(pass, &blur_comp, params.size);
        pass.bindings[BLUR_SOURCE] = GPU_IMAGE(source);
        pass.bindings[BLUR_TARGET] = GPU_IMAGE(result.colour);
        gpu_dispatch(commands, &pass);
    }
    return result;
}
