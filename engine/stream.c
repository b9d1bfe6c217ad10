/* Three kinds of thread share a stream. The caller's steers it: it claims slots in frame order, records,
 * submits and finishes. One more waits for the device and hands what it made to the pool, whose workers
 * load and store. Nothing but a slot's phase and a few counters passes between them. */
#include "engine/stream.h"

#include <poll.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/interrupt.h"
#include "base/memory.h"
#include "base/numbers.h"
#include "base/pages.h"
#include "base/pool.h"

enum {
    STEPS = 4, /* submissions that the device may have at once */
};

enum phase {
    SLOT_FREE,
    SLOT_BUSY,   /* with a worker or the device */
    SLOT_READY,  /* loaded or stored, and waiting for its turn */
    SLOT_FAILED, /* likewise, with its error */
};

struct slot {
    struct stream_slot public;
    struct stream *stream;
    _Atomic enum phase phase;
    struct pool_job work;
    struct error error;
};

struct side {
    const struct stream_side *shape;
    int limit;
    struct slot *slots;
    struct slot **order; /* slots in frame order, by index modulo the limit */
    int claimed, passed; /* frames that were given a slot, and that have had their turn */
};

/* One submission. */
struct step {
    struct gpu_commands *commands;
    struct slot *input, *output; /* either may be NULL */
};

struct stream {
    const struct stream_job *job;
    struct gpu_scope *scope;
    struct side inputs, outputs;
    bool no_more_inputs, awaiting_input;
    int loads_to_queue;
    atomic_int queued_loads, finished_loads;

    struct step steps[STEPS];
    atomic_int submitted, completed;
    sem_t device_work; /* posted for each submission, and once more to end the waiting thread */
    atomic_bool device_failed;
    struct error device_error;

    atomic_bool cancelled;
    int news; /* an eventfd: something changed that the steering thread should see */
    int pool_jobs;
    pthread_mutex_t pool_jobs_lock;
    pthread_cond_t pool_jobs_done;
};

/* ---- Slots ---- */

static void side_create(struct side *side, const struct stream_side *shape, int threads)
{
    size_t fitting = pages_budget() / MAX(shape->buffer_size + shape->other_bytes, 1);
    side->shape = shape;
    side->limit = (int)CLAMP(fitting, 2, (size_t)threads + STEPS);
    side->slots = memory_zeroed(side->limit, sizeof(struct slot));
    side->order = memory_zeroed(side->limit, sizeof(struct slot *));
}

static void side_destroy(struct side *side)
{
    for (int i = 0; i < side->limit; i++) {
        void *state = side->slots[i].public.state;
        if (state && side->shape->destroy_state)
            side->shape->destroy_state(state);
        free(state);
    }
    free(side->slots);
    free(side->order);
}

/* Always the first that is free, so that later slots take memory only when the flow needs them. */
static struct slot *free_slot(struct stream *stream, struct side *side)
{
    for (struct slot *slot = side->slots; slot < side->slots + side->limit; slot++) {
        if (slot->phase != SLOT_FREE)
            continue;
        if (!slot->stream) {
            slot->stream = stream;
            slot->public.scope = stream->scope;
            slot->public.state = memory_zeroed(1, MAX(side->shape->state_size, 1));
        }
        slot->public.index = side->claimed;
        return slot;
    }
    return NULL;
}

static void claim(struct side *side, struct slot *slot, enum phase phase)
{
    slot->phase = phase;
    side->order[side->claimed++ % side->limit] = slot;
}

/* The slot whose turn it is, once it is ready or has failed. */
static struct slot *slot_in_turn(const struct side *side)
{
    struct slot *slot = side->passed < side->claimed ? side->order[side->passed % side->limit] : NULL;
    return slot && slot->phase != SLOT_BUSY ? slot : NULL;
}

static bool provide_buffer(struct stream_slot *slot, const struct side *side, struct error *error)
{
    if (slot->buffer || side->shape->buffer_size == 0)
        return true;
    slot->buffer = gpu_buffer_create(slot->scope, side->shape->buffer_size, GPU_MEMORY_HOST, error);
    return slot->buffer != NULL;
}

/* ---- On the workers ---- */

static void start_work(struct slot *slot, void (*run)(void *), bool urgent)
{
    pthread_mutex_lock(&slot->stream->pool_jobs_lock);
    slot->stream->pool_jobs++;
    pthread_mutex_unlock(&slot->stream->pool_jobs_lock);
    slot->work = (struct pool_job){.run = run, .context = slot, .urgent = urgent};
    pool_submit(&slot->work);
}

static void end_work(struct slot *slot, bool ok)
{
    struct stream *stream = slot->stream;
    clock_enter(CLOCK_STAGE_NONE);
    slot->phase = ok ? SLOT_READY : SLOT_FAILED;
    eventfd_write(stream->news, 1);
    pthread_mutex_lock(&stream->pool_jobs_lock);
    if (--stream->pool_jobs == 0)
        pthread_cond_signal(&stream->pool_jobs_done);
    pthread_mutex_unlock(&stream->pool_jobs_lock);
}

static void load(void *context)
{
    struct slot *slot = context;
    struct stream *stream = slot->stream;
    const struct stream_job *job = stream->job;
    stream->queued_loads--;
    eventfd_write(stream->news, 1);
    bool ok = !stream->cancelled && provide_buffer(&slot->public, &stream->inputs, &slot->error);
    clock_enter(CLOCK_STAGE_DECODE);
    ok = ok && (!job->load || job->load(job->context, &slot->public, &slot->error));
    stream->finished_loads++;
    end_work(slot, ok);
}

static void store(void *context)
{
    struct slot *slot = context;
    const struct stream_job *job = slot->stream->job;
    clock_enter(CLOCK_STAGE_ENCODE);
    end_work(slot, !slot->stream->cancelled &&
                       (!job->store || job->store(job->context, &slot->public, &slot->error)));
}

/* ---- On the thread that waits for the device ---- */

static void *await_device(void *context)
{
    struct stream *stream = context;
    while (sem_wait(&stream->device_work) == 0 && stream->completed < stream->submitted) {
        const struct step *step = &stream->steps[stream->completed % STEPS];
        if (step->commands && !gpu_wait(step->commands, &stream->device_error)) {
            stream->device_failed = true;
            eventfd_write(stream->news, 1);
            break;
        }
        if (step->input)
            step->input->phase = SLOT_FREE;
        if (step->output) /* urgent, so that cores go to whichever codec is behind */
            start_work(step->output, store, true);
        stream->completed++;
        eventfd_write(stream->news, 1);
    }
    return NULL;
}

/* ---- On the steering thread ---- */

enum progress {
    STALLED, /* until there is news */
    ADVANCED,
    EXHAUSTED,
    FAILED
};

static enum stream_next next_input(const struct stream_job *job, struct slot *slot)
{
    if (job->next)
        return job->next(job->context, &slot->public, &slot->error);
    return slot->public.index < job->count ? STREAM_FRAME : STREAM_END;
}

/* Keeps a few loads waiting for a worker. Queueing all that fit would bring every slot into use. */
static bool wants_load(const struct stream *stream)
{
    bool is_held_back = stream->job->hurries_first && stream->inputs.claimed > 2 * stream->finished_loads;
    return !stream->no_more_inputs && !is_held_back && stream->queued_loads < stream->loads_to_queue;
}

static void queue_loads(struct stream *stream)
{
    stream->awaiting_input = false;
    while (wants_load(stream)) {
        struct slot *slot = free_slot(stream, &stream->inputs);
        if (!slot)
            return;
        enum stream_next next = next_input(stream->job, slot);
        stream->awaiting_input = next == STREAM_NOT_YET;
        stream->no_more_inputs = next == STREAM_END || next == STREAM_FAILED;
        if (next == STREAM_FAILED)
            claim(&stream->inputs, slot, SLOT_FAILED);
        if (next != STREAM_FRAME)
            return;
        claim(&stream->inputs, slot, SLOT_BUSY);
        stream->queued_loads++;
        start_work(slot, load, false);
    }
}

static bool output_is_due(const struct stream *stream)
{
    const struct side *inputs = &stream->inputs;
    if (!stream->job->due)
        return stream->outputs.claimed < inputs->passed;
    return stream->job->due(stream->job->context,
                            stream->no_more_inputs && inputs->passed == inputs->claimed);
}

static bool record_step(struct stream *stream, struct step *step, struct slot *output, struct error *error)
{
    const struct stream_job *job = stream->job;
    if (stream->scope) {
        step->commands = step->commands ? step->commands : gpu_commands_create(stream->scope, error);
        if (!step->commands)
            return false;
        gpu_begin(step->commands);
    }
    if (step->input) {
        step->input->phase = SLOT_BUSY;
        stream->inputs.passed++;
        if (job->consume && !job->consume(job->context, &step->input->public, step->commands, error))
            return false;
    }
    step->output = !step->input || output_is_due(stream) ? output : NULL;
    if (step->output &&
        !(provide_buffer(&output->public, &stream->outputs, error) &&
          (!job->produce || job->produce(job->context, &output->public, step->commands, error))))
        return false;
    return !step->commands || gpu_submit(step->commands, error);
}

static enum progress submit_step(struct stream *stream, struct error *error)
{
    struct slot *input = NULL;
    if (!output_is_due(stream)) {
        if (stream->no_more_inputs && stream->inputs.passed == stream->inputs.claimed)
            return EXHAUSTED;
        input = slot_in_turn(&stream->inputs);
        if (!input)
            return STALLED;
        if (input->phase == SLOT_FAILED) {
            *error = input->error;
            return FAILED;
        }
    }
    struct slot *output = free_slot(stream, &stream->outputs);
    if (!output || stream->submitted - stream->completed == STEPS)
        return STALLED;

    struct step *step = &stream->steps[stream->submitted % STEPS];
    step->input = input;
    enum clock_stage before = clock_enter(CLOCK_STAGE_RECORD);
    bool ok = record_step(stream, step, output, error);
    clock_enter(before);
    if (!ok)
        return FAILED;
    if (step->output)
        claim(&stream->outputs, output, SLOT_BUSY);
    stream->submitted++;
    sem_post(&stream->device_work);
    return ADVANCED;
}

static bool finish_output(struct stream *stream, struct slot *slot, struct error *error)
{
    const struct stream_job *job = stream->job;
    if (slot->phase == SLOT_FAILED) {
        *error = slot->error;
        return false;
    }
    enum clock_stage before = clock_enter(CLOCK_STAGE_FINISH);
    bool ok = !job->finish || job->finish(job->context, &slot->public, error);
    clock_enter(before);
    slot->phase = SLOT_FREE;
    stream->outputs.passed++;
    return ok;
}

static void await_news(const struct stream *stream, bool or_input)
{
    struct pollfd sources[] = {
        {.fd = stream->news, .events = POLLIN},
        {.fd = interrupt_descriptor(), .events = POLLIN},
        {.fd = or_input ? stream->job->wait_descriptor : -1, .events = POLLIN},
    };
    poll(sources, COUNT_OF(sources), -1);
    eventfd_t count;
    eventfd_read(stream->news, &count);
}

static bool steer(struct stream *stream, struct error *error)
{
    enum progress progress = STALLED;
    for (;;) {
        if (!interrupt_check(error))
            return false;
        if (stream->device_failed) {
            *error = stream->device_error;
            return false;
        }
        /* Feed the workers and the device first, since finishing may block on a pipe. */
        if (progress == STALLED || progress == ADVANCED) {
            queue_loads(stream);
            progress = submit_step(stream, error);
            if (progress == ADVANCED)
                continue;
        }
        struct slot *output = slot_in_turn(&stream->outputs);
        if (output) {
            if (!finish_output(stream, output, error))
                return false;
        } else if (progress != STALLED && stream->outputs.passed == stream->outputs.claimed) {
            return progress == EXHAUSTED;
        } else {
            await_news(stream, progress == STALLED && stream->awaiting_input);
        }
    }
}

static void stop_threads(struct stream *stream, pthread_t waiter)
{
    stream->cancelled = true;
    sem_post(&stream->device_work);
    pthread_join(waiter, NULL);
    pthread_mutex_lock(&stream->pool_jobs_lock);
    while (stream->pool_jobs > 0)
        pthread_cond_wait(&stream->pool_jobs_done, &stream->pool_jobs_lock);
    pthread_mutex_unlock(&stream->pool_jobs_lock);
}

bool stream_run(struct gpu *gpu, const struct stream_job *job, struct error *error)
{
    int threads = pool_threads();
    struct stream stream = {
        .job = job,
        .loads_to_queue = 2 + threads / 8,
        .news = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK),
        .pool_jobs_lock = PTHREAD_MUTEX_INITIALIZER,
        .pool_jobs_done = PTHREAD_COND_INITIALIZER,
    };
    if (stream.news < 0)
        return FAIL_ERRNO(error, ERROR_SYSTEM, "cannot start the frame scheduler");
    stream.scope = gpu ? gpu_scope_create(gpu) : NULL;
    sem_init(&stream.device_work, 0, 0);
    side_create(&stream.inputs, &job->input, threads);
    side_create(&stream.outputs, &job->output, threads);

    pthread_t waiter;
    bool ok = pool_start_thread(&waiter, await_device, &stream, error);
    if (ok) {
        ok = steer(&stream, error);
        stop_threads(&stream, waiter);
    }

    side_destroy(&stream.inputs);
    side_destroy(&stream.outputs);
    gpu_scope_destroy(stream.scope);
    sem_destroy(&stream.device_work);
    close(stream.news);
    return ok;
}
