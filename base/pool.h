/* The process's worker threads. They start at first use and never take signals. */
#pragma once

#include <pthread.h>

#include "base/error.h"

enum {
    POOL_MAX_THREADS = 1024
};

/* Sets how many threads work at once; 0, the default, means one for each core available (base/machine.h). */
void pool_set_threads(int threads);
int pool_threads(void);

typedef bool pool_task(void *context, int index, struct error *error);

/* Runs task(context, 0 .. count - 1) on the calling thread and on any worker that is free, and returns when
 * all are done. After a failure no further task starts, and the error is that of the lowest index.
 * Any thread may call it, also from a job or a task. A task should take 0.1 to 2 ms and never wait for
 * another. Split work by its size and never by pool_threads() where the split shows in the result. */
bool pool_for(int count, pool_task *task, void *context, struct error *error);

/* Work that nobody waits for. Workers help with pool_for calls only while no job waits, since a loop
 * that is shared leaves its caller waiting for the last task. */
struct pool_job {
    void (*run)(void *context);
    void *context;
    bool urgent;           /* starts before every job that is not; otherwise first come, first served */
    struct pool_job *next; /* the pool's own */
};

/* The job must stay in place until its `run` has begun. */
void pool_submit(struct pool_job *job);

/* For a thread that mostly waits, outside the pool. Like the workers, it leaves signals to the main thread.
 */
bool pool_start_thread(pthread_t *thread, void *(*run)(void *), void *context, struct error *error);
