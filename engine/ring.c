#include "engine/ring.h"

static struct gpu_image_shape image_shape(struct ring_layout layout, int binding)
{
    const struct {
        enum gpu_format format;
        bool needed;
    } images[RING_BINDINGS] = {
        [RING_HALF_COLOUR] = {GPU_RGBA16F, !layout.is_float},
        [RING_FLOAT_COLOUR] = {GPU_RGBA32F, layout.is_float},
        [RING_DEPTH] = {GPU_R32F, true},
        [RING_MOTION] = {GPU_RG32F, true},
        [RING_SURFACE] = {GPU_R32UI, layout.has_normal || layout.has_reactive},
        [RING_OVERLAY] = {GPU_RGBA16F, layout.has_overlay},
    };
    bool needed = images[binding].needed;
    return (struct gpu_image_shape){
        .format = images[binding].format,
        .width = needed ? layout.width : 1,
        .height = needed ? layout.height : 1,
        .layers = needed ? layout.length : 1,
    };
}

uint64_t ring_bytes(struct ring_layout layout)
{
    uint64_t bytes = 0;
    for (int binding = 0; binding < RING_BINDINGS; binding++)
        bytes += gpu_image_bytes(image_shape(layout, binding));
    return bytes;
}

bool ring_create(struct ring *ring, struct gpu_scope *scope, struct ring_layout layout, struct error *error)
{
    ring->layout = layout;
    for (int binding = 0; binding < RING_BINDINGS; binding++) {
        ring->images[binding] = gpu_image_create(scope, image_shape(layout, binding), error);
        if (!ring->images[binding])
            return false;
    }
    return true;
}

void ring_dispatch(const struct ring *ring, struct gpu_commands *commands, struct gpu_dispatch dispatch)
{
    for (int binding = 0; binding < RING_BINDINGS; binding++)
        dispatch.bindings[binding] = GPU_IMAGE(ring->images[binding]);
    dispatch.constants[RING_IS_FLOAT] = ring->layout.is_float;
    dispatch.constants[RING_HAS_ALPHA] = ring->layout.has_alpha;
    dispatch.constants[RING_HAS_NORMAL] = ring->layout.has_normal;
    dispatch.constants[RING_HAS_REACTIVE] = ring->layout.has_reactive;
    dispatch.constants[RING_HAS_OVERLAY] = ring->layout.has_overlay;
    gpu_dispatch(commands, &dispatch);
}
