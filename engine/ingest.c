#include "engine/ingest.h"

#include <stdlib.h>

#include "base/log.h"
#include "base/memory.h"
#include "engine/camera.h"
#include "engine/conversion.h"
#include "shaders/ingest.h"
#include "shaders/planes.h"

_Static_assert(DEVICE_HAS_HALVES == GPU_CONSTANT_HAS_HALVES, "gpu and shaders must name one constant");

enum {
    /* Frames whose counts wait in host memory. No scheduler keeps so many in flight, so a place is done with
     * by the time it comes round again. */
    PENDING_FRAMES = 8192,
    COUNTS_SIZE = INGEST_COUNTS * sizeof(uint32_t),
    REPAIRS_LOGGED = 8
};

struct ingest {
    const struct capture *capture;
    const struct ring *ring;
    int blocks;
    struct gpu_buffer *damage; /* INGEST_DAMAGE */

    struct gpu_buffer *counts; /* for each pending frame */
    int numbers[PENDING_FRAMES];
    int ingested, collected;

    struct repair *repairs;
    int repair_count, repair_capacity;
};

struct ring_layout ingest_layout(const struct capture *capture, int length)
{
    const struct capture_buffer *colour = &capture->buffers[BUFFER_COLOUR];
    struct ring_layout layout = {
        .width = capture->width,
        .height = capture->height,
        .length = length,
        .has_alpha = colour->plane_count == 4,
        .has_normal = capture_has(capture, BUFFER_NORMAL),
        .has_reactive = capture_has(capture, BUFFER_REACTIVE),
        .has_overlay = capture_has(capture, BUFFER_OVERLAY),
    };
    for (int channel = 0; channel < colour->plane_count; channel++)
        layout.is_float |= colour->planes[channel].type != PLANE_HALF;
    return layout;
}

struct ingest *ingest_create(struct gpu_scope *scope, const struct capture *capture, const struct ring *ring,
                             struct error *error)
{
    struct ingest *ingest = NEW(struct ingest);
    ingest->capture = capture;
    ingest->ring = ring;
    ingest->blocks = divide_up(capture->width * capture->height, INGEST_BLOCK);
    size_t damage_size = COUNTS_SIZE + ingest->blocks * sizeof(uint32_t);
    ingest->damage = gpu_buffer_create(scope, damage_size, GPU_MEMORY_DEVICE, error);
    if (ingest->damage)
        ingest->counts = gpu_buffer_create(scope, PENDING_FRAMES * COUNTS_SIZE, GPU_MEMORY_HOST, error);
    if (ingest->counts)
        return ingest;
    ingest_destroy(ingest);
    return NULL;
}

void ingest_destroy(struct ingest *ingest)
{
    if (ingest)
        free(ingest->repairs);
    free(ingest);
}

static void collect_oldest_counts(struct ingest *ingest)
{
    int place = ingest->collected++ % PENDING_FRAMES;
    const uint32_t *counts = (const uint32_t *)ingest->counts->mapped + place * INGEST_COUNTS;
    for (int buffer = 0; buffer < BUFFER_COUNT; buffer++) {
        if (counts[buffer] == 0)
            continue;
        if (ingest->repair_count == ingest->repair_capacity) {
            ingest->repair_capacity = 2 * ingest->repair_capacity + BUFFER_COUNT;
            ingest->repairs = memory_resize(ingest->repairs, ingest->repair_capacity, sizeof(struct repair));
        }
        ingest->repairs[ingest->repair_count++] =
            (struct repair){.frame = ingest->numbers[place], .buffer = buffer, .pixels = (int)counts[buffer]};
    }
}

static void queue_counts(struct ingest *ingest, struct gpu_commands *commands, int number)
{
    if (ingest->ingested - ingest->collected == PENDING_FRAMES)
        collect_oldest_counts(ingest);
    int place = ingest->ingested++ % PENDING_FRAMES;
    ingest->numbers[place] = number;
    gpu_copy_buffer(commands, ingest->damage, 0, ingest->counts, place * COUNTS_SIZE, COUNTS_SIZE);
}

/* The step between stored values of 1 / depth, where it is even and so makes distant depths coarse. */
static float inverse_depth_step(const struct capture *capture, const struct conversion *how)
{
    if (capture->convention.depth_kind != DEPTH_DEVICE || how->is_orthographic)
        return 0;
    int type = capture->buffers[BUFFER_DEPTH].planes[0].type;
    return plane_step(type, 0.5F) * how->depth.curve.z / how->depth.curve.y;
}

static void specialise(int *constants, const struct convention *convention, const struct conversion *how)
{
    constants[INGEST_IS_DEPTH_PLAIN] = convention->depth_kind == DEPTH_LINEAR;
    constants[INGEST_IS_MOTION_PLAIN] = !how->motion.is_absent && !how->motion.is_squared &&
                                        !how->motion.has_marker &&
                                        convention->motion_zoom == MOTION_ZOOM_INCLUDED;
    constants[INGEST_PROJECTION] = !how->has_camera       ? INGEST_NO_PROJECTION
                                   : how->is_orthographic ? INGEST_ORTHOGRAPHIC
                                                          : INGEST_PERSPECTIVE;
}

struct ring_frame ingest_frame(struct ingest *ingest, struct gpu_commands *commands,
                               const struct gpu_buffer *planes, const struct log_frame *frame,
                               const struct log_frame *previous, int layer)
{
    const struct capture *capture = ingest->capture;
    struct conversion how = conversion_of(capture, &capture->convention, frame, previous);
    struct ingest_params params = {.layer = layer};
    struct gpu_dispatch dispatch = {
        .shader = &ingest_comp,
        .width = divide_up(MIN(capture->width * capture->height, INGEST_BLOCK), 4),
        .height = ingest->blocks,
        .bindings = {[INGEST_CONVERSION] = GPU_UNIFORMS(how), [INGEST_DAMAGE] = GPU_BUFFER(ingest->damage)},
        GPU_PARAMS(params),
    };
    specialise(dispatch.constants, &capture->convention, &how);
    gpu_zero_buffer(commands, ingest->damage, 0, ingest->damage->size);
    frame_planes_dispatch(capture, planes, INGEST_PLANES, ingest->ring, commands, dispatch);
    dispatch.shader = &ingest_repair_comp;
    dispatch.width = INGEST_GROUP;
    frame_planes_dispatch(capture, planes, INGEST_PLANES, ingest->ring, commands, dispatch);
    queue_counts(ingest, commands, frame->number);

    struct ring_frame ingested = {
        .layer = layer,
        .starts_shot = frame->cut,
        .jitter = how.jitter,
        .exposure = frame->exposure,
        .depth_step = camera_depth_step(&how.camera, how.is_orthographic),
    };
    ingested.depth_step.offset.w = inverse_depth_step(capture, &how);
    return ingested;
}

struct repair_list ingest_repairs(struct ingest *ingest)
{
    while (ingest->collected < ingest->ingested)
        collect_oldest_counts(ingest);
    return (struct repair_list){ingest->repairs, ingest->repair_count};
}

void repairs_warn(struct repair_list list)
{
    for (int i = 0; i < list.count; i++) {
        const struct repair *repair = &list.repairs[i];
        log_print(i < REPAIRS_LOGGED ? LOG_WARNING : LOG_DETAIL,
                  "frame %d: %s has NaN or infinity in %d pixel%s, filled in from the neighbours",
                  repair->frame, BUFFER_NAMES[repair->buffer], repair->pixels,
                  repair->pixels == 1 ? "" : "s");
    }
    if (list.count > REPAIRS_LOGGED)
        log_print(LOG_WARNING, "%d more buffers, up to frame %d, have NaN or infinity; --verbose lists them",
                  list.count - REPAIRS_LOGGED, list.repairs[list.count - 1].frame);
}
