/* A resolve job as a stream: the plan says which frames go in and come out, and the stages do the work. */
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/log.h"
#include "base/memory.h"
#include "base/numbers.h"
#include "engine/check.h"
#include "engine/resolve/job.h"
#include "engine/resolve/resume.h"
#include "engine/resolve/stages.h"
#include "engine/stream.h"

/* Frames are named by their index in the capture. Workers use only their slot and what never changes, since
 * the frames of a capture on standard input move as they grow. */
struct run {
    struct resolve_job *job;
    struct gpu *gpu;
    const struct resolve_observer *observer;
    struct resolve_result *result;
    struct stages stages;
    struct resume resume;
    bool is_fed, writes_files;
    bool motion_is_untested;
    int next_read, next_written, next_announced; /* every frame before these has had its turn */
    int frames_done;
};

struct input {
    int frame, number;
    struct exr_metadata metadata;
    struct digest files;
};

struct product {
    int frame, number;
    uint32_t kept;
    struct exr_metadata metadata;
    struct fingerprint fingerprints[RESOLVE_MAX_TARGETS];
    struct bytes encoded[RESOLVE_MAX_TARGETS];
};

static void destroy_input(void *state)
{
    exr_metadata_free(&((struct input *)state)->metadata);
}

static void destroy_product(void *state)
{
    struct product *product = state;
    exr_metadata_free(&product->metadata);
    for (int i = 0; i < RESOLVE_MAX_TARGETS; i++)
        bytes_free(&product->encoded[i]);
}

/* ---- Frames in ---- */

static bool extend_plan(struct run *run, struct error *error)
{
    struct resolve_job *job = run->job;
    struct plan *plan = &job->plan;
    while (plan_next(plan, job->feed.has_ended)) {
        uint32_t kept = 0;
        for (int i = 0; job->settings->resume && i < job->settings->target_count; i++) {
            bool can_keep = false;
            if (!resume_can_keep(&run->resume, plan->decided, &job->destinations[i],
                                 &run->stages.packings[i].plan, &can_keep, error))
                return false;
            kept |= (uint32_t)can_keep << i;
        }
        plan_decide(plan, kept);
    }
    return true;
}

static enum stream_next next(void *context, struct stream_slot *slot, struct error *error)
{
    struct run *run = context;
    struct resolve_job *job = run->job;
    while (run->next_read == job->plan.read_end) {
        if (job->plan.is_whole)
            return STREAM_END;
        int known = job->capture->frame_count;
        if (!feed_advance(&job->feed, false, error))
            return STREAM_FAILED;
        if (job->capture->frame_count == known && !job->feed.has_ended)
            return STREAM_NOT_YET;
        if (!extend_plan(run, error))
            return STREAM_FAILED;
    }
    while (!job->plan.frames[run->next_read].is_read)
        run->next_read++;
    struct input *input = slot->state;
    input->frame = run->next_read++;
    input->number = job->capture->frames[input->frame].number;
    return STREAM_FRAME;
}

static bool load(void *context, struct stream_slot *slot, struct error *error)
{
    const struct run *run = context;
    struct input *input = slot->state;
    return capture_decode_and_digest(run->job->capture, input->number, slot->buffer->mapped, &input->metadata,
                                     run->writes_files ? &input->files : NULL, error);
}

static void count_progress(struct run *run)
{
    const struct resolve_observer *observer = run->observer;
    if (observer->progress)
        observer->progress(observer->context, ++run->frames_done,
                           run->is_fed ? 0 : run->job->plan.read_count);
}

static bool consume(void *context, struct stream_slot *slot, struct gpu_commands *commands,
                    struct error *error)
{
    struct run *run = context;
    struct capture *capture = run->job->capture;
    struct input *input = slot->state;
    if (slot->index == 0)
        clock_mark("first frame decoded");
    if (run->motion_is_untested && check_is_moving(capture, input->frame, slot->buffer->mapped)) {
        bool saw_motion = false;
        if (!check_first_motion(run->gpu, capture, input->frame, run->is_fed, &saw_motion, error))
            return false;
        run->motion_is_untested = !saw_motion;
    }
    resume_note_files(&run->resume, input->frame, input->files);
    stages_admit(&run->stages, commands, input->frame, slot->buffer, &input->metadata);
    run->result->frames_read++;
    if (!run->job->plan.frames[input->frame].is_written)
        count_progress(run);
    return true;
}

/* ---- Frames out ---- */

static bool due(void *context, bool ended)
{
    (void)ended; /* the plan knows where each window ends */
    struct run *run = context;
    const struct plan *plan = &run->job->plan;
    while (run->next_written < plan->decided && !plan->frames[run->next_written].is_written)
        run->next_written++;
    return run->next_written < plan->decided &&
           plan->frames[run->next_written].window.last <= run->stages.last_admitted;
}

static bool produce(void *context, struct stream_slot *slot, struct gpu_commands *commands,
                    struct error *error)
{
    (void)error;
    struct run *run = context;
    const struct resolve_job *job = run->job;
    struct product *product = slot->state;
    int frame = product->frame = run->next_written++;
    product->number = job->capture->frames[frame].number;
    product->kept = job->plan.frames[frame].kept;
    for (int i = 0; i < job->settings->target_count; i++)
        if (!job->destinations[i].is_stream)
            product->fingerprints[i] = resume_fingerprint(&run->resume, frame, &run->stages.packings[i].plan);
    stages_emit(&run->stages, commands, frame, job->plan.frames[frame].window, product->kept, slot->buffer,
                &product->metadata);
    if (slot->index == 0)
        clock_mark("first frame submitted");
    return true;
}

static struct output_frame packed_frame(const struct run *run, const struct stream_slot *slot, int target)
{
    const struct product *product = slot->state;
    return (struct output_frame){
        .packed = (const char *)slot->buffer->mapped + run->stages.packings[target].offset,
        .metadata = &product->metadata,
        .origin = {run->job->capture->x, run->job->capture->y},
        .fingerprint = run->job->destinations[target].is_stream ? NULL : product->fingerprints[target].text,
    };
}

static bool store(void *context, struct stream_slot *slot, struct error *error)
{
    const struct run *run = context;
    struct product *product = slot->state;
    if (slot->index == 0)
        clock_mark("first frame resolved");
    bool ok = true;
    for (int i = 0; ok && i < run->job->settings->target_count; i++) {
        const struct destination *destination = &run->job->destinations[i];
        const struct output *output = run->stages.packings[i].output;
        struct output_frame frame = packed_frame(run, slot, i);
        if (destination->is_stream) {
            ok = output_encode(output, &frame, &product->encoded[i], error);
        } else if (!(product->kept >> i & 1)) {
            char *path = pattern_path(&destination->pattern, product->number);
            ok = output_save(output, &frame, &product->encoded[i], path, error);
            free(path);
        }
    }
    return ok || FAIL_WITHIN(error, "frame %d", product->number);
}

static bool announce_file(const struct run *run, const struct destination *destination, int number,
                          bool was_kept, struct error *error)
{
    if (!run->observer->finished)
        return true;
    char *path = pattern_path(&destination->pattern, number);
    bool ok = run->observer->finished(run->observer->context, path, was_kept, error);
    free(path);
    return ok;
}

/* Counts and names the files of the selected frames before `end`, which are all whole. */
static bool announce_frames(struct run *run, int end, struct error *error)
{
    const struct resolve_job *job = run->job;
    for (int frame = MAX(run->next_announced, job->plan.first); frame < end; frame++) {
        const struct planned_frame *planned = &job->plan.frames[frame];
        run->next_announced = frame + 1;
        run->result->frames_written += planned->is_written;
        run->result->frames_kept += !planned->is_written;
        for (int i = 0; i < job->settings->target_count; i++)
            if (!job->destinations[i].is_stream &&
                !announce_file(run, &job->destinations[i], job->capture->frames[frame].number,
                               planned->kept >> i & 1, error))
                return false;
    }
    return true;
}

static bool finish(void *context, struct stream_slot *slot, struct error *error)
{
    struct run *run = context;
    const struct product *product = slot->state;
    for (int i = 0; i < run->job->settings->target_count; i++) {
        const struct destination *destination = &run->job->destinations[i];
        struct output_frame frame = packed_frame(run, slot, i);
        if (destination->is_stream &&
            !output_send(run->stages.packings[i].output, &frame, &product->encoded[i], slot->index == 0,
                         destination_descriptor(destination), destination_name(destination), error))
            return false;
    }
    if (slot->index == 0) {
        run->result->first_output_time = clock_seconds();
        clock_mark("first frame written");
    }
    if (product->frame == run->job->plan.end - 1 && !run->is_fed)
        clock_mark("last frame written");
    count_progress(run);
    return announce_frames(run, product->frame + 1, error);
}

/* ---- The run ---- */

/* Sizes come with the first frame, and the check needs a few. */
static bool await_first_frames(struct resolve_job *job, struct error *error)
{
    int wanted = job->settings->check ? CHECK_RUN_LENGTH : 1;
    while (!job->feed.has_ended && job->capture->frame_count < wanted) {
        if (!feed_advance(&job->feed, true, error))
            return false;
    }
    /* On to the first frame that is selected, or one past them all. */
    for (plan_take_arrivals(&job->plan); !job->feed.has_ended && job->plan.first == job->capture->frame_count;
         plan_take_arrivals(&job->plan))
        if (!feed_advance(&job->feed, true, error))
            return false;
    if (job->capture->frame_count == 0)
        return FAIL(error, ERROR_INPUT, "standard input ended without a frame; give one JSON object a line");
    overlap_list_inputs(&job->inputs, job->capture);
    return job_check_overlaps(job, error);
}

static bool check(struct run *run, struct error *error)
{
    struct examination *ahead = run->job->read_ahead;
    run->job->read_ahead = NULL;
    bool saw_motion = false;
    if (!check_capture(run->gpu, run->job->capture, ahead, &saw_motion, error))
        return false;
    run->motion_is_untested = !saw_motion;
    stages_adopt_findings(&run->stages);
    clock_mark("check done");
    return true;
}

static bool prepare(struct run *run, struct error *error)
{
    struct resolve_job *job = run->job;
    const struct resolve_settings *settings = job->settings;
    stages_plan(&run->stages, settings, job->capture);
    for (int i = 0; i < settings->target_count; i++) {
        stages_add_output(&run->stages, job->destinations[i].format, settings->targets[i].content);
        run->writes_files |= !job->destinations[i].is_stream;
    }
    run->result->input_size = (ivec2){job->capture->width, job->capture->height};
    run->result->output_size = run->stages.output_size;
    run->result->device_bytes = stages_device_bytes(&run->stages, run->gpu);
    if (job->plan.first == job->plan.end)
        return true;

    return stages_check_fit(&run->stages, run->gpu, error) && (!settings->check || check(run, error)) &&
           extend_plan(run, error);
}

static void note_repairs(struct run *run)
{
    struct repair_list list = ingest_repairs(run->stages.ingest);
    repairs_warn(list);
    struct repair *copy = run->job->repairs = memory_zeroed(list.count + 1, sizeof *copy);
    for (int i = 0; i < list.count; i++) {
        copy[i] = list.repairs[i];
        run->result->non_finite[copy[i].buffer] += (uint64_t)copy[i].pixels;
    }
    run->result->repairs = (struct repair_list){copy, list.count};
}

static bool stream_frames(struct run *run, struct error *error)
{
    struct resolve_job *job = run->job;
    if (job->plan.first == job->plan.end || (job->plan.is_whole && job->plan.read_count == 0))
        return true;
    if (!stages_create(&run->stages, run->gpu, error))
        return false;
    for (int i = 0; i < job->settings->target_count; i++)
        if (!destination_begin(&job->destinations[i], job->capture->frames[job->plan.first].number, error))
            return false;

    clock_mark("passes set up");

    size_t readback_size = run->stages.readback_size;
    const struct stream_job stream = {
        .context = run,
        .input = {job->capture->frame_bytes, 0, sizeof(struct input), destroy_input},
        .output = {readback_size, readback_size, sizeof(struct product), destroy_product},
        .next = next,
        .wait_descriptor = job->feed.descriptor,
        .load = load,
        .hurries_first = true,
        .consume = consume,
        .due = due,
        .produce = produce,
        .store = store,
        .finish = finish,
    };
    if (!stream_run(run->gpu, &stream, error))
        return false;
    note_repairs(run);
    return true;
}

static bool conclude(struct run *run, struct error *error)
{
    struct resolve_job *job = run->job;
    const struct plan *plan = &job->plan;
    if (!announce_frames(run, plan->end, error))
        return false;
    int first, last;
    if (run->is_fed && job->settings->frames &&
        !capture_find_range(job->capture, plan->numbers, &first, &last, error))
        return FAIL_WITHIN(error, "standard input");
    if (plan->first == plan->end)
        log_print(LOG_NOTE, "chunk %s is empty, since there are fewer frames than chunks",
                  job->settings->chunk);
    for (int i = 0; i < job->settings->target_count; i++) {
        struct destination *destination = &job->destinations[i];
        if (destination->draft.stream &&
            !(file_commit(&destination->draft, error) && announce_file(run, destination, 0, false, error)))
            return false;
    }
    return true;
}

bool resolve_run(struct resolve_job *job, struct gpu *gpu, const struct resolve_observer *observer,
                 struct resolve_result *result, struct error *error)
{
    *result = (struct resolve_result){0};
    struct run run = {
        .job = job,
        .gpu = gpu,
        .observer = observer,
        .result = result,
        .resume = {.plan = &job->plan},
        .is_fed = !job->feed.has_ended,
    };
    bool ok = (!run.is_fed || await_first_frames(job, error)) && prepare(&run, error) &&
              stream_frames(&run, error) && conclude(&run, error);

    const struct plan *plan = &job->plan;
    result->frames_selected = plan->end - plan->first;
    if (result->frames_selected > 0)
        result->frames = (struct frame_range){job->capture->frames[plan->first].number,
                                              job->capture->frames[plan->end - 1].number};
    for (int i = 0; i < job->settings->target_count; i++)
        file_abandon(&job->destinations[i].draft);
    stages_destroy(&run.stages);
    resume_destroy(&run.resume);
    return ok;
}
