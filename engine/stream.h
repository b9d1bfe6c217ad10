/* The frame scheduler of every command. It overlaps decoding, GPU work and encoding in bounded memory:
 *
 *   next -> load -> consume        inputs, each in an input slot
 *                   produce -> store -> finish        outputs, each in an output slot
 *
 * `load` and `store` run on workers, several frames at once and in any order; they spread one frame over
 * the cores with pool_for. All other callbacks run on the caller's thread, in frame order, and so share
 * state without locks. A slot has one owner at a time. Any callback may be NULL. */
#pragma once

#include "gpu/gpu.h"

/* Slots are made when first needed and reused, so neither `buffer` nor `state` is cleared between frames. */
struct stream_slot {
    int index;                 /* counts the inputs, or the outputs, from 0 */
    struct gpu_buffer *buffer; /* host memory of stream_side.buffer_size, or NULL if that is 0 */
    void *state;               /* stream_side.state_size bytes, zeroed when the slot is made */
    struct gpu_scope *scope;   /* for further resources of the slot; lasts until stream_run returns */
};

struct stream_side {
    size_t buffer_size;
    size_t other_bytes; /* roughly what else a slot in use holds; with the buffer, it limits their number */
    size_t state_size;
    void (*destroy_state)(void *state); /* frees what the state points to, when the stream ends */
};

enum stream_next {
    STREAM_FRAME,   /* there is another input */
    STREAM_END,     /* there are no more */
    STREAM_NOT_YET, /* ask again when `wait_descriptor` is readable */
    STREAM_FAILED,
};

struct stream_job {
    void *context;
    struct stream_side input, output;

    /* Without `next` there are `count` inputs; a job that reads nothing gives its number of outputs here.
     * `next` may note in the slot's state what to load (its buffer may not exist yet), and must not block. */
    int count;
    enum stream_next (*next)(void *context, struct stream_slot *input, struct error *error);
    int wait_descriptor;

    bool (*load)(void *context, struct stream_slot *input, struct error *error);

    /* For a `load` that can use every core: the first runs alone, and each that ends lets two more begin.
     * Otherwise every worker starts on a frame of its own, and the first is no sooner done than the rest. */
    bool hurries_first;

    /* Records the commands that read the input, whose slot is kept until the device has run them. */
    bool (*consume)(void *context, struct stream_slot *input, struct gpu_commands *commands,
                    struct error *error);

    /* Whether the next output can be made from what was consumed so far; `ended` says that this is all.
     * No input is consumed while an output is due. Without `due`, every input gives one output. */
    bool (*due)(void *context, bool ended);

    /* Records the commands that fill the output. The first output after a `consume` shares its commands,
     * so it may still read that input's buffer. */
    bool (*produce)(void *context, struct stream_slot *output, struct gpu_commands *commands,
                    struct error *error);

    /* These two run once the device has filled the output. */
    bool (*store)(void *context, struct stream_slot *output, struct error *error);
    bool (*finish)(void *context, struct stream_slot *output, struct error *error);
};

/* Runs the job to its end, its first failure or a signal (base/interrupt.h). When it returns, no callback is
 * running and the device is done with the slots. An input that fails to load, or a failed `next`, ends the
 * stream only when its turn comes, so the outputs before it are finished whatever the thread count.
 * The CPU time of the callbacks is charged to the stages of base/clock.h.
 * With no `gpu`, the sides must ask for no buffers, and `commands` and `scope` are NULL. */
bool stream_run(struct gpu *gpu, const struct stream_job *job, struct error *error);
