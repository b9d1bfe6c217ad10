/* `taa inspect`: the check's examination of a capture, and a pass over every frame for what a few cannot
 * show. */
#pragma once

#include "engine/check/examination.h"
#include "engine/ingest.h"

struct inspection {
    struct examination examination; /* its problems include those below */
    struct convention expected;     /* the capture's, before the found one was put in force */

    /* From the pass over every frame. */
    struct repair *repairs;
    int repair_count;
    int *unflagged_cuts; /* frame numbers */
    int unflagged_cut_count;
};

struct inspect_job {
    struct capture *capture; /* is corrected: it gets the found convention and the unflagged cuts */
    bool reads_every_frame;
    void (*progress)(const char *label, int done, int total); /* may be NULL */
};

/* An inspection starts zeroed, and is destroyed even if this fails. */
bool inspect(struct inspection *inspection, struct gpu *gpu, const struct inspect_job *job,
             struct error *error);
void inspection_destroy(struct inspection *inspection);
