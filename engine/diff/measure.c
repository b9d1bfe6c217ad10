#include "engine/diff/measure.h"

#include <string.h>

#include "base/file.h"
#include "base/numbers.h"
#include "base/pool.h"
#include "engine/diff/ghosts.h"
#include "engine/output.h"
#include "engine/stream.h"
#include "shaders/planes.h"

/* Tasks in a row whose pictures are of one size and kind, and so share a meter. */
struct batch {
    const struct measure_job *job;
    const struct measure_task *tasks;
    int count;
    bool is_ended; /* by the job's callback */

    struct meter_plan plan;
    size_t capture_bytes, side_bytes; /* an input holds the capture's frame, then each side's picture */
    int view_count;
    size_t view_bytes;

    struct gpu_commands *commands; /* NULL without a device */
    struct meter *meter;
    struct ghosts ghosts;
    struct output *outputs[VIEW_COUNT];
};

struct input {
    const struct batch *batch;
    const struct measure_task *task;
    char *memory;
    struct bytes own_memory; /* without a device */
    bool is_equal;
};

struct drawing {
    struct bytes views[VIEW_COUNT];
};

/* The test's picture stands in for a reference that is the same file's bytes, or that is not measured. */
static enum side source_of(const struct pair *pair, enum side side)
{
    return pair->has_same_bytes || !pair_is_comparable(pair) ? SIDE_TEST : side;
}

static size_t offset_of(const struct batch *batch, enum side side)
{
    return batch->capture_bytes + (side == SIDE_TEST ? 0 : batch->side_bytes);
}

static bool wants_ghosting(const struct measure_job *job, const struct measure_task *task)
{
    return job->capture && task->metrics & METRIC_BIT(METRIC_GHOSTING);
}

/* ---- The stream's callbacks ---- */

static enum stream_next next(void *context, struct stream_slot *slot, struct error *error)
{
    (void)error;
    const struct batch *batch = context;
    return slot->index < batch->count && !batch->is_ended ? STREAM_FRAME : STREAM_END;
}

/* The parts are the two sides and the capture's frame. */
static bool load_part(void *context, int part, struct error *error)
{
    const struct input *input = context;
    const struct measure_job *job = input->batch->job;
    const struct pair *pair = input->task->pair;
    if (part == SIDE_COUNT)
        return !wants_ghosting(job, input->task) ||
               capture_decode(job->capture, pair->number, input->memory, error);
    return (int)source_of(pair, part) != part ||
           picture_decode(pair->paths[part], job->choice, &pair->formats[part],
                          input->memory + offset_of(input->batch, part), error);
}

static bool load(void *context, struct stream_slot *slot, struct error *error)
{
    const struct batch *batch = context;
    struct input *input = slot->state;
    if (!slot->buffer && !bytes_reserve(&input->own_memory, batch->side_bytes, error))
        return false;
    input->batch = batch;
    input->task = &batch->tasks[slot->index];
    input->memory = slot->buffer ? slot->buffer->mapped : (char *)input->own_memory.data;
    if (!pool_for(SIDE_COUNT + 1, load_part, input, error))
        return false;

    /* Files that differ only in their headers or compression need no device work either. */
    const struct pair *pair = input->task->pair;
    const struct picture_format *test = &pair->formats[SIDE_TEST];
    input->is_equal =
        pair->has_same_bytes ||
        (pair_is_comparable(pair) && picture_formats_equal(&pair->formats[SIDE_REFERENCE], test) &&
         memcmp(input->memory + offset_of(batch, SIDE_REFERENCE), input->memory + offset_of(batch, SIDE_TEST),
                test->bytes) == 0);
    return true;
}

static bool measure_on_device(struct batch *batch, const struct stream_slot *slot, bool follows,
                              struct scores *scores, struct error *error)
{
    const struct input *input = slot->state;
    const struct pair *pair = input->task->pair;
    struct meter_frame frame = {
        .buffer = slot->buffer,
        .metrics = input->task->metrics,
        .known_equal = input->is_equal,
        .follows = follows,
    };
    for (int side = 0; side < SIDE_COUNT; side++) {
        enum side source = source_of(pair, side);
        frame.planes[side] = pair->formats[source].planes;
        for (int plane = 0; plane < 4; plane++)
            frame.planes[side].offsets[plane] += offset_of(batch, source);
    }
    if (wants_ghosting(batch->job, input->task) &&
        !ghosts_admit(&batch->ghosts, batch->commands, slot->buffer, pair->number, &frame.uncovering, error))
        return false;
    return meter_measure(batch->meter, batch->commands, &frame, scores, error);
}

static bool consume(void *context, struct stream_slot *slot, struct gpu_commands *commands,
                    struct error *error)
{
    (void)commands; /* the meter waits for its results, so it has a list of its own */
    struct batch *batch = context;
    const struct measure_task *task = &batch->tasks[slot->index];
    bool follows = slot->index > 0 && pair_follows(task->pair, task[-1].pair);
    struct scores scores = scores_of_equal(batch->plan.size, task->metrics, follows);
    if (batch->meter && !measure_on_device(batch, slot, follows, &scores, error))
        return false;
    if (task->keeps_scores)
        task->pair->scores = scores;
    return true;
}

static bool produce(void *context, struct stream_slot *slot, struct gpu_commands *commands,
                    struct error *error)
{
    (void)error;
    const struct batch *batch = context;
    const struct measure_task *task = &batch->tasks[slot->index];
    for (int view = 0; view < task->view_count; view++) {
        const struct output_source source = {
            .colour = view == VIEW_HEAT ? meter_record_heat(batch->meter, commands, task->heat)
                                        : meter_picture(batch->meter, view - VIEW_REFERENCE)};
        output_record(batch->outputs[view], commands, &source, slot->buffer, view * batch->view_bytes);
    }
    return true;
}

static bool store(void *context, struct stream_slot *slot, struct error *error)
{
    const struct batch *batch = context;
    const struct measure_task *task = &batch->tasks[slot->index];
    struct bytes *views = ((struct drawing *)slot->state)->views;
    for (int view = 0; view < task->view_count; view++) {
        const struct output_frame frame = {.packed = (char *)slot->buffer->mapped + view * batch->view_bytes};
        if (!output_encode(batch->outputs[view], &frame, &views[view], error))
            return false;
    }
    return !task->heat_path ||
           file_write(task->heat_path, views[VIEW_HEAT].data, views[VIEW_HEAT].size, error);
}

static bool finish(void *context, struct stream_slot *slot, struct error *error)
{
    (void)error;
    struct batch *batch = context;
    struct drawing *drawing = slot->state;
    batch->is_ended = batch->is_ended ||
                      !batch->job->finished(batch->job->context, &batch->tasks[slot->index], drawing->views);
    return true;
}

static void destroy_input(void *state)
{
    bytes_free(&((struct input *)state)->own_memory);
}

static void destroy_drawing(void *state)
{
    for (int view = 0; view < VIEW_COUNT; view++)
        bytes_free(&((struct drawing *)state)->views[view]);
}

/* ---- Batches ---- */

static bool tasks_need_device(const struct measure_job *job, const struct measure_task *tasks, int count)
{
    for (const struct measure_task *task = tasks; task < tasks + count; task++)
        if (!task->pair->has_same_bytes || task->view_count > 0 || wants_ghosting(job, task))
            return true;
    return false;
}

bool measure_needs_device(const struct measure_job *job)
{
    return tasks_need_device(job, job->tasks, job->count);
}

static struct batch plan_batch(const struct measure_job *job, int first)
{
    const struct picture_format *kind = &job->tasks[first].pair->formats[SIDE_TEST];
    struct batch batch = {
        .job = job,
        .tasks = job->tasks + first,
        .plan = {kind->size, kind->is_hdr, .tolerance = job->tolerance,
                 .pixels_per_degree = job->pixels_per_degree},
    };
    for (; first + batch.count < job->count; batch.count++) {
        const struct measure_task *task = &batch.tasks[batch.count];
        const struct picture_format *format = &task->pair->formats[SIDE_TEST];
        if (format->size.x != kind->size.x || format->size.y != kind->size.y ||
            format->is_hdr != kind->is_hdr)
            break;
        batch.side_bytes = MAX(batch.side_bytes, format->bytes);
        batch.side_bytes =
            MAX(batch.side_bytes, task->pair->formats[source_of(task->pair, SIDE_REFERENCE)].bytes);
        batch.plan.metrics |= task->metrics;
        batch.view_count = MAX(batch.view_count, task->view_count);
        if (wants_ghosting(job, task))
            batch.capture_bytes = align_up(job->capture->frame_bytes, PLANE_ALIGNMENT);
    }
    batch.plan.draws = batch.view_count > 0;
    return batch;
}

static bool create_outputs(struct batch *batch, struct gpu_scope *scope, struct error *error)
{
    for (int view = 0; view < batch->view_count; view++) {
        struct output_plan plan = {
            .format = OUTPUT_PNG, .size = batch->plan.size, .settings = OUTPUT_DEFAULTS};
        plan.has_alpha = view != VIEW_HEAT;
        /* Clipping would show every difference above 1 as the same white. */
        plan.settings.tone_map = view != VIEW_HEAT && batch->plan.is_hdr ? TONE_MAP_REINHARD : TONE_MAP_CLIP;
        batch->view_bytes = MAX(batch->view_bytes, output_packed_size(&plan));
        batch->outputs[view] = output_create(scope, &plan, error);
        if (!batch->outputs[view])
            return false;
    }
    return true;
}

static bool equip(struct batch *batch, struct gpu_scope *scope, struct error *error)
{
    batch->commands = gpu_commands_create(scope, error);
    batch->meter = batch->commands ? meter_create(scope, &batch->plan, error) : NULL;
    if (!batch->meter || !create_outputs(batch, scope, error))
        return false;
    gpu_begin(batch->commands);
    return !batch->capture_bytes || ghosts_create(&batch->ghosts, scope, batch->job->capture, error);
}

static bool run_batch(struct gpu *gpu, struct batch *batch, struct error *error)
{
    struct gpu_scope *scope = gpu ? gpu_scope_create(gpu) : NULL;
    bool ok = !scope || equip(batch, scope, error);
    const struct stream_job stream = {
        .context = batch,
        .input = {.buffer_size = gpu ? batch->capture_bytes + SIDE_COUNT * batch->side_bytes : 0,
                  .other_bytes = gpu ? 0 : batch->side_bytes,
                  .state_size = sizeof(struct input),
                  .destroy_state = destroy_input},
        .output = {.buffer_size = batch->view_count * batch->view_bytes,
                   .other_bytes = batch->view_count * batch->view_bytes,
                   .state_size = sizeof(struct drawing),
                   .destroy_state = destroy_drawing},
        .next = next,
        .load = load,
        .consume = consume,
        .produce = produce,
        .store = store,
        .finish = finish,
    };
    ok = ok && stream_run(gpu, &stream, error);

    for (int view = 0; view < VIEW_COUNT; view++)
        output_destroy(batch->outputs[view]);
    ghosts_destroy(&batch->ghosts);
    meter_destroy(batch->meter);
    gpu_scope_destroy(scope);
    return ok;
}

bool measure_run(struct gpu *gpu, const struct measure_job *job, struct error *error)
{
    struct batch batch = {0};
    for (int first = 0; first < job->count && !batch.is_ended; first += batch.count) {
        batch = plan_batch(job, first);
        if (!run_batch(tasks_need_device(job, batch.tasks, batch.count) ? gpu : NULL, &batch, error))
            return false;
    }
    return true;
}
