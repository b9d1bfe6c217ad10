/* Streams pairs through the decoders and the meter, and their pictures through the PNG encoder. */
#pragma once

#include "base/bytes.h"
#include "engine/capture.h"
#include "engine/diff/pairs.h"

enum view {
    VIEW_HEAT,
    VIEW_REFERENCE,
    VIEW_TEST,
    VIEW_COUNT
};

struct measure_task {
    struct pair *pair;
    unsigned metrics;
    bool keeps_scores;     /* in the pair */
    int view_count;        /* the first so many views are drawn */
    enum metric heat;      /* among `metrics` */
    const char *heat_path; /* where to save that view, or NULL */
};

struct measure_job {
    const struct measure_task *tasks;
    int count;
    const struct buffer_source *choice;
    const struct capture *capture; /* for ghosting; may be NULL */
    float tolerance, pixels_per_degree;

    /* Called in order after each task, with a PNG file for each view drawn; it may take their bytes.
     * Returning false ends the job early, as a success. */
    bool (*finished)(void *context, const struct measure_task *task, struct bytes views[VIEW_COUNT]);
    void *context;
};

/* Files with the same bytes are only decoded, to see that they are whole. If that is all, no device is
 * needed. */
bool measure_needs_device(const struct measure_job *job);

/* A pair that lacks its reference is measured against itself. */
bool measure_run(struct gpu *gpu, const struct measure_job *job, struct error *error);
