/* Wall time, and CPU time by stage for reports. */
#pragma once

/* Seconds since some fixed moment; never steps back. */
double clock_seconds(void);

/* Logs for --verbose when something happened, counted from the first call, which must be the only one then.
 */
void clock_mark(const char *event);

enum clock_stage {
    CLOCK_STAGE_NONE,
    CLOCK_STAGE_DECODE, /* reading and decoding files */
    CLOCK_STAGE_RECORD, /* recording and submitting commands, with the driver's share of that */
    CLOCK_STAGE_ENCODE, /* encoding and writing files */
    CLOCK_STAGE_FINISH, /* what is done in frame order, such as writing to a pipe */
    CLOCK_STAGES
};

extern const char *const CLOCK_STAGE_NAMES[CLOCK_STAGES];

/* Charges this thread's CPU time to `stage` from now on. Returns the stage to go back to.
 * The tasks of a pool_for are charged to the stage of its caller. */
enum clock_stage clock_enter(enum clock_stage stage);
enum clock_stage clock_current_stage(void);

/* CPU seconds, summed over threads. CLOCK_STAGE_NONE ("other") holds all that no stage was charged with:
 * start-up and the driver's own threads, which on a software device run the shaders. */
struct clock_usage {
    double cpu_seconds[CLOCK_STAGES];
    double wall_seconds;
};

/* Running totals for the process, and their growth since an earlier reading. */
struct clock_usage clock_usage(void);
struct clock_usage clock_usage_since(struct clock_usage start);
