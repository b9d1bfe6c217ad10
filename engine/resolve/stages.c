#include "engine/resolve/stages.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/numbers.h"

void stages_plan(struct stages *stages, const struct resolve_settings *settings,
                 const struct capture *capture)
{
    struct ring_layout layout = ingest_layout(capture, resolver_ring_length(&settings->resolver));
    *stages = (struct stages){
        .settings = settings,
        .capture = capture,
        .layout = layout,
        .output_size = resolver_output_size(&settings->resolver, layout),
        .needs_blur = settings->blur.shutter > 0,
        .last_admitted = -1,
    };
}

void stages_add_output(struct stages *stages, enum output_format format, int content)
{
    struct packing *packing = &stages->packings[stages->packing_count++];
    packing->plan = (struct output_plan){
        .format = format,
        .content = content,
        .size = stages->output_size,
        .has_alpha = stages->layout.has_alpha,
        .settings = stages->settings->output,
    };
    if (packing->plan.settings.fps == 0) {
        double logged = stages->capture->frame_rate;
        packing->plan.settings.fps = logged > 0 ? (float)logged : OUTPUT_DEFAULTS.fps;
    }
    packing->offset = stages->readback_size;
    stages->readback_size += output_packed_size(&packing->plan);

    bool shows_tiles = content == CONTENT_TILE_MAX || content == CONTENT_NEIGHBOUR_MAX;
    stages->needs_blur |= shows_tiles;
    stages->needs_diagnostics |= content != CONTENT_PICTURE && !shows_tiles;
}

void stages_adopt_findings(struct stages *stages)
{
    /* A packed frame can only shrink by this, so the offsets hold. */
    for (int i = 0; i < stages->packing_count; i++)
        stages->packings[i].plan.has_false_alpha = stages->capture->has_false_alpha;
}

uint64_t stages_device_bytes(const struct stages *stages, const struct gpu *gpu)
{
    const struct resolve_settings *settings = stages->settings;
    /* A real device keeps a copy of a frame's planes and packed outputs; in software they are the least that
     * the scheduler holds, two of each, and come from the same memory. */
    uint64_t transfers = stages->capture->frame_bytes + stages->readback_size;
    return transfers * (gpu_describe(gpu)->is_software ? 2 : 1) + ring_bytes(stages->layout) +
           resolver_bytes(&settings->resolver, stages->layout, stages->needs_diagnostics) +
           (stages->needs_blur ? blur_bytes(&settings->blur, stages->output_size) : 0) +
           sharpen_bytes(&settings->sharpen, stages->output_size);
}

bool stages_check_fit(const struct stages *stages, const struct gpu *gpu, struct error *error)
{
    uint64_t needed = stages_device_bytes(stages, gpu), available = gpu_free_bytes(gpu);
    if (needed <= available)
        return true;
    bool is_offline = stages->settings->resolver.mode == RESOLVER_OFFLINE;
    return FAIL(error, ERROR_SYSTEM, "this %dx%d resolve needs %.0f MB on the device, and %s has %.0f MB; %s",
                stages->output_size.x, stages->output_size.y, (double)needed / 1e6, gpu_describe(gpu)->name,
                (double)available / 1e6,
                is_offline ? "lower --window or --scale, or use --mode realtime"
                           : "choose another with --device");
}

static bool create_passes(struct stages *stages, struct error *error)
{
    const struct resolve_settings *settings = stages->settings;
    struct gpu_scope *scope = stages->scope;
    if (!ring_create(&stages->ring, scope, stages->layout, error))
        return false;
    stages->ingest = ingest_create(scope, stages->capture, &stages->ring, error);
    if (!stages->ingest)
        return false;
    stages->resolver =
        resolver_create(scope, &settings->resolver, &stages->ring, stages->needs_diagnostics, error);
    if (!stages->resolver)
        return false;
    if (stages->needs_blur) {
        stages->blur = blur_create(scope, &settings->blur, &stages->ring, stages->output_size, error);
        if (!stages->blur)
            return false;
    }
    for (struct packing *packing = stages->packings; packing < stages->packings + stages->packing_count;
         packing++) {
        packing->output = output_create(scope, &packing->plan, error);
        if (!packing->output)
            return false;
    }
    return sharpen_create(&stages->sharpen, scope, &settings->sharpen, stages->output_size, error);
}

bool stages_create(struct stages *stages, struct gpu *gpu, struct error *error)
{
    stages->scope = gpu_scope_create(gpu);
    stages->held = memory_zeroed(stages->layout.length, sizeof *stages->held);
    return create_passes(stages, error) ||
           FAIL_WITHIN(error, "setting up a %dx%d resolve, which needs %.0f MB on the device",
                       stages->output_size.x, stages->output_size.y,
                       (double)stages_device_bytes(stages, gpu) / 1e6);
}

void stages_destroy(struct stages *stages)
{
    for (int i = 0; i < stages->packing_count; i++)
        output_destroy(stages->packings[i].output);
    for (int layer = 0; stages->held && layer < stages->layout.length; layer++)
        exr_metadata_free(&stages->held[layer].metadata);
    free(stages->held);
    blur_destroy(stages->blur);
    if (stages->resolver)
        resolver_destroy(stages->resolver);
    ingest_destroy(stages->ingest);
    gpu_scope_destroy(stages->scope);
    *stages = (struct stages){0};
}

static struct held_frame *held(const struct stages *stages, int frame)
{
    return &stages->held[frame % stages->layout.length];
}

static void move_metadata(struct exr_metadata *target, struct exr_metadata *source)
{
    exr_metadata_free(target);
    *target = *source;
    *source = (struct exr_metadata){0};
}

void stages_admit(struct stages *stages, struct gpu_commands *commands, int frame,
                  const struct gpu_buffer *planes, struct exr_metadata *metadata)
{
    const struct log_frame *entry = &stages->capture->frames[frame];
    struct held_frame *place = held(stages, frame);
    place->frame = ingest_frame(stages->ingest, commands, planes, entry, entry->cut ? NULL : entry - 1,
                                (int)(place - stages->held));
    move_metadata(&place->metadata, metadata);
    bool follows = !entry->cut && stages->last_admitted == frame - 1;
    resolver_admit(stages->resolver, commands, &place->frame,
                   follows ? &held(stages, frame - 1)->frame : NULL);
    stages->last_admitted = frame;
}

void stages_emit(struct stages *stages, struct gpu_commands *commands, int frame, struct resolver_span window,
                 uint32_t skipped, const struct gpu_buffer *readback, struct exr_metadata *metadata)
{
    struct ring_frame frames[2 * RESOLVER_MAX_WINDOW + 1];
    int count = 0;
    for (int i = window.first; i <= window.last; i++)
        frames[count++] = held(stages, i)->frame;
    struct resolved resolved = resolver_emit(stages->resolver, commands, frames, count, frame - window.first);

    struct held_frame *centre = held(stages, frame);
    struct blurred blurred = {.colour = resolved.colour};
    if (stages->blur)
        blurred = blur_apply(stages->blur, commands, &centre->frame, stages->capture->frames[frame].cut,
                             resolved.colour);
    move_metadata(metadata, &centre->metadata);
    const struct output_source source = {
        .colour = sharpen_apply(&stages->sharpen, commands, blurred.colour),
        .ring = &stages->ring,
        .layer = centre->frame.layer,
        .metadata = metadata,
        .diagnostics = resolved.diagnostics,
        .tile_max = blurred.tile_max,
        .neighbour_max = blurred.neighbour_max,
        .tile_size = stages->settings->blur.tile_size,
    };
    for (int i = 0; i < stages->packing_count; i++)
        if (!(skipped >> i & 1))
            output_record(stages->packings[i].output, commands, &source, readback,
                          stages->packings[i].offset);
}
