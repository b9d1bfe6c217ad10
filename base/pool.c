#include "base/pool.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/machine.h"
#include "base/numbers.h"

/* One pool_for call. */
struct loop {
    pool_task *task;
    void *context;
    enum clock_stage stage;
    int count, started, running;
    int failed_index; /* `count` while none has failed */
    struct error *error;
    pthread_cond_t done;
    struct loop *next;
};

/* A thread that waits for the last tasks of its loop lends its core to a spare worker, so there may be more
 * workers than `limit`. Running other tasks meanwhile would instead re-enter code that is half way through.
 */
static struct {
    pthread_mutex_t lock;
    pthread_cond_t work;
    int limit;
    int busy; /* threads that are running a job or a task */
    int workers, idle;
    bool waking;              /* a worker was called and has yet to look for work */
    struct loop *loops;       /* those with tasks to start, oldest first */
    struct pool_job *jobs[2]; /* by `urgent` */
} pool = {.lock = PTHREAD_MUTEX_INITIALIZER, .work = PTHREAD_COND_INITIALIZER};

static _Thread_local bool counted_busy;

static int thread_limit(void)
{
    if (pool.limit == 0) {
        int cores = machine_cores();
        pool.limit = MIN(cores, POOL_MAX_THREADS);
    }
    return pool.limit;
}

void pool_set_threads(int threads)
{
    pthread_mutex_lock(&pool.lock);
    pool.limit = CLAMP(threads, 0, POOL_MAX_THREADS);
    pthread_mutex_unlock(&pool.lock);
}

int pool_threads(void)
{
    pthread_mutex_lock(&pool.lock);
    int threads = thread_limit();
    pthread_mutex_unlock(&pool.lock);
    return threads;
}

bool pool_start_thread(pthread_t *thread, void *(*run)(void *), void *context, struct error *error)
{
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    int cause = pthread_create(thread, NULL, run, context);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    errno = cause;
    return cause == 0 || FAIL_ERRNO(error, ERROR_SYSTEM, "cannot start a thread");
}

/* The static functions from here on are called with the lock held. */

static bool can_start_work(void)
{
    return (pool.loops || pool.jobs[0] || pool.jobs[1]) && pool.busy < thread_limit();
}

static void *work(void *unused);

/* Calls one worker, which calls the next if work is left. */
static void call_worker(void)
{
    if (!can_start_work() || pool.waking)
        return;
    if (pool.idle > 0) {
        pool.waking = true;
        pthread_cond_signal(&pool.work);
    } else if (pool.workers < 2 * thread_limit()) {
        pthread_t thread;
        struct error error;
        if (pool_start_thread(&thread, work, NULL, &error)) {
            pthread_detach(thread);
            pool.workers++;
            pool.waking = true;
        } else if (pool.workers == 0) { /* with even one, all work still gets done */
            fprintf(stderr, "taa: %s\n", error.message);
            _Exit(3);
        }
    }
}

static void close_loop(struct loop *loop)
{
    loop->started = loop->count;
    for (struct loop **link = &pool.loops; *link; link = &(*link)->next) {
        if (*link == loop) {
            *link = loop->next;
            return;
        }
    }
}

static void run_task(struct loop *loop)
{
    int index = loop->started++;
    loop->running++;
    if (loop->started == loop->count)
        close_loop(loop);
    call_worker();
    pthread_mutex_unlock(&pool.lock);

    struct error error;
    enum clock_stage before = clock_enter(loop->stage);
    bool ok = loop->task(loop->context, index, &error);
    clock_enter(before);

    pthread_mutex_lock(&pool.lock);
    if (!ok && index < loop->failed_index) {
        loop->failed_index = index;
        *loop->error = error;
        close_loop(loop);
    }
    if (--loop->running == 0 && loop->started == loop->count)
        pthread_cond_signal(&loop->done);
}

static void run_job(struct pool_job **queue)
{
    struct pool_job job = **queue;
    *queue = job.next;
    call_worker();
    pthread_mutex_unlock(&pool.lock);
    job.run(job.context);
    pthread_mutex_lock(&pool.lock);
}

static void *work(void *unused)
{
    counted_busy = true;
    pthread_mutex_lock(&pool.lock);
    for (;;) {
        pool.waking = false;
        while (can_start_work()) {
            pool.busy++;
            if (pool.jobs[false] || pool.jobs[true])
                run_job(&pool.jobs[pool.jobs[true] != NULL]);
            else
                run_task(pool.loops);
            pool.busy--;
        }
        pool.idle++;
        pthread_cond_wait(&pool.work, &pool.lock);
        pool.idle--;
    }
    return unused;
}

bool pool_for(int count, pool_task *task, void *context, struct error *error)
{
    if (count <= 1)
        return count <= 0 || task(context, 0, error);
    struct loop loop = {
        .task = task,
        .context = context,
        .stage = clock_current_stage(),
        .count = count,
        .failed_index = count,
        .error = error,
        .done = PTHREAD_COND_INITIALIZER,
    };
    bool was_busy = counted_busy;
    counted_busy = true;

    pthread_mutex_lock(&pool.lock);
    pool.busy += !was_busy;
    struct loop **last = &pool.loops;
    while (*last)
        last = &(*last)->next;
    *last = &loop;
    while (loop.started < count)
        run_task(&loop);

    pool.busy--;
    if (loop.running > 0 || !was_busy)
        call_worker();
    while (loop.running > 0)
        pthread_cond_wait(&loop.done, &pool.lock);
    pool.busy += was_busy;
    pthread_mutex_unlock(&pool.lock);

    counted_busy = was_busy;
    pthread_cond_destroy(&loop.done);
    return loop.failed_index == count;
}

void pool_submit(struct pool_job *job)
{
    pthread_mutex_lock(&pool.lock);
    struct pool_job **last = &pool.jobs[job->urgent];
    while (*last)
        last = &(*last)->next;
    job->next = NULL;
    *last = job;
    call_worker();
    pthread_mutex_unlock(&pool.lock);
}
