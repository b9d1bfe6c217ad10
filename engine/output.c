/* The pass that finishes and packs a picture. */
#include "engine/output.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/numbers.h"
#include "engine/output_layout.h"
#include "formats/chromaticities.h"

struct output *output_create(struct gpu_scope *scope, const struct output_plan *plan, struct error *error)
{
    struct output *output = NEW(struct output);
    output->plan = *plan;
    output->plan.settings = output_effective_settings(plan);
    output->layout = output_layout_of(plan);
    output->no_overlay = gpu_image_create(
        scope, (struct gpu_image_shape){.format = GPU_RGBA16F, .width = 1, .height = 1, .layers = 1}, error);
    bool ok = output->no_overlay;

    /* Neighbouring invocations store words that lie apart, which would cross a bus as small packets.
     * So a real GPU packs into its own memory, and one copy carries the frame over at the bus's full rate. */
    if (ok && !gpu_describe(gpu_scope_device(scope))->is_software) {
        output->staging = gpu_buffer_create(scope, output->layout.size, GPU_MEMORY_DEVICE, error);
        ok = output->staging;
    }
    if (ok)
        return output;
    output_destroy(output);
    return NULL;
}

void output_destroy(struct output *output)
{
    free(output);
}

static const struct gpu_image *image_of(const struct output_source *source, int content)
{
    switch (content) {
    case CONTENT_PICTURE:
        return source->colour;
    case CONTENT_TILE_MAX:
        return source->tile_max;
    case CONTENT_NEIGHBOUR_MAX:
        return source->neighbour_max;
    default:
        return source->diagnostics;
    }
}

/* The figures of ITU-R BT.601 and BT.709. */
static void set_video_codes(struct output_params *params, const struct output_settings *settings)
{
    float unit = settings->y4m_depth == OUTPUT_DEEP ? 4 : 1;
    bool is_full = settings->y4m_range == OUTPUT_RANGE_FULL;
    params->luma_weights = settings->y4m_matrix == OUTPUT_BT709 ? (vec4){0.2126F, 0.7152F, 0.0722F, 0}
                                                                : (vec4){0.299F, 0.587F, 0.114F, 0};
    params->code_range = is_full ? (vec2){256 * unit - 1, 256 * unit - 1} : (vec2){219 * unit, 224 * unit};
    params->code_zero = (vec2){is_full ? 0 : 16 * unit, 128 * unit};
}

static bool set_primaries(struct output_params *params, const struct exr_metadata *metadata)
{
    struct matrix conversion;
    if (!chromaticities_to_srgb(metadata, &conversion))
        return false;
    for (int i = 0; i < 3; i++) {
        struct vector row = matrix_row(conversion, i);
        params->to_srgb[i] = (vec4){(float)row.x, (float)row.y, (float)row.z, 0};
    }
    return true;
}

/* Packs `count` channels from `first` on, whose pictures have one size. */
static void pack_channels(const struct output *output, struct gpu_commands *commands,
                          struct gpu_dispatch dispatch, struct output_params params, int first, int count)
{
    const struct output_layout *layout = &output->layout;
    ivec2 size = output_channel_size(&output->plan, layout, first);
    int invocations = divide_up(size.x * size.y, OUTPUT_PIXELS_EACH);
    params.target += layout->planes[first].offset;
    if (layout->plane_count > first + 1)
        params.plane_words = (uint)((layout->planes[first + 1].offset - layout->planes[first].offset) / 4);
    dispatch.width = MIN(invocations, OUTPUT_GRID_WIDTH);
    dispatch.height = divide_up(invocations, OUTPUT_GRID_WIDTH);
    dispatch.constants[OUTPUT_SIGNAL] = first > 0 ? SIGNAL_CBCR : layout->signal;
    dispatch.constants[OUTPUT_CHANNELS] = count;
    dispatch.params = &params;
    dispatch.params_size = sizeof params;
    gpu_dispatch(commands, &dispatch);
}

void output_record(const struct output *output, struct gpu_commands *commands,
                   const struct output_source *source, const struct gpu_buffer *target, size_t offset)
{
    const struct output_plan *plan = &output->plan;
    const struct output_layout *layout = &output->layout;
    const struct ring *ring = source->ring;
    bool is_picture = plan->content == CONTENT_PICTURE;
    bool has_overlay = is_picture && ring && ring->layout.has_overlay;

    struct output_params params = {
        .target = output->staging ? output->staging->address : target->address + offset,
        .size = plan->size,
        .overlay_layer = source->layer,
        .tile_size = source->tile_size,
        .exposure = exp2f(plan->settings.exposure),
    };
    set_video_codes(&params, &plan->settings);
    bool converts = is_picture && layout->signal != SIGNAL_LINEAR && set_primaries(&params, source->metadata);

    struct gpu_dispatch dispatch = {
        .shader = &output_comp,
        .constants =
            {
                [OUTPUT_CONTENT] = plan->content,
                [OUTPUT_TONE_MAP] = plan->settings.tone_map,
                [OUTPUT_SAMPLE] = layout->sample,
                [OUTPUT_IS_PLANAR] = layout->plane_count == layout->channels,
                [OUTPUT_HAS_ALPHA] = layout->keeps_alpha,
                [OUTPUT_HAS_OVERLAY] = has_overlay,
                [OUTPUT_ENLARGES_OVERLAY] = has_overlay && (ring->layout.width != plan->size.x ||
                                                            ring->layout.height != plan->size.y),
                [OUTPUT_CONVERTS_PRIMARIES] = converts,
            },
        .bindings =
            {
                [OUTPUT_SOURCE] = GPU_IMAGE(image_of(source, plan->content)),
                [OUTPUT_OVERLAY] = GPU_IMAGE(has_overlay ? ring->images[RING_OVERLAY] : output->no_overlay),
            },
    };
    pack_channels(output, commands, dispatch, params, 0, layout->is_subsampled ? 1 : layout->channels);
    if (layout->is_subsampled)
        pack_channels(output, commands, dispatch, params, 1, 2);
    if (output->staging)
        gpu_copy_buffer(commands, output->staging, 0, target, offset, layout->size);
}
