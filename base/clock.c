#include "base/clock.h"

#include <stdatomic.h>
#include <stdint.h>
#include <time.h>

#include "base/log.h"

const char *const CLOCK_STAGE_NAMES[CLOCK_STAGES] = {
    [CLOCK_STAGE_NONE] = "other",    [CLOCK_STAGE_DECODE] = "decode", [CLOCK_STAGE_RECORD] = "record",
    [CLOCK_STAGE_ENCODE] = "encode", [CLOCK_STAGE_FINISH] = "finish",
};

static _Atomic int64_t stage_nanoseconds[CLOCK_STAGES];
static _Thread_local enum clock_stage current_stage;
static _Thread_local int64_t entered_at;

static int64_t nanoseconds(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

double clock_seconds(void)
{
    return (double)nanoseconds(CLOCK_MONOTONIC) * 1e-9;
}

void clock_mark(const char *event)
{
    static double start;
    double now = clock_seconds();
    if (start == 0)
        start = now;
    log_print(LOG_DETAIL, "at %.3f s: %s", now - start, event);
}

enum clock_stage clock_enter(enum clock_stage stage)
{
    enum clock_stage left = current_stage;
    if (stage != left) {
        int64_t now = nanoseconds(CLOCK_THREAD_CPUTIME_ID);
        stage_nanoseconds[left] += now - entered_at;
        entered_at = now;
        current_stage = stage;
    }
    return left;
}

enum clock_stage clock_current_stage(void)
{
    return current_stage;
}

struct clock_usage clock_usage(void)
{
    struct clock_usage usage = {.wall_seconds = clock_seconds()};
    double charged = 0;
    for (int stage = CLOCK_STAGE_NONE + 1; stage < CLOCK_STAGES; stage++) {
        usage.cpu_seconds[stage] = (double)stage_nanoseconds[stage] * 1e-9;
        charged += usage.cpu_seconds[stage];
    }
    usage.cpu_seconds[CLOCK_STAGE_NONE] = (double)nanoseconds(CLOCK_PROCESS_CPUTIME_ID) * 1e-9 - charged;
    return usage;
}

struct clock_usage clock_usage_since(struct clock_usage start)
{
    struct clock_usage usage = clock_usage();
    usage.wall_seconds -= start.wall_seconds;
    for (int stage = 0; stage < CLOCK_STAGES; stage++)
        usage.cpu_seconds[stage] -= start.cpu_seconds[stage];
    return usage;
}
