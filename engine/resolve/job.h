/* What the two halves of a resolve job share: open.c checks it, and run.c runs it. */
#pragma once

#include "engine/resolve/feed.h"
#include "engine/resolve/overlap.h"

struct resolve_job {
    const struct resolve_settings *settings;
    struct capture *capture;
    struct feed feed; /* for a capture of files, only `has_ended` is set */
    struct plan plan;
    struct destination destinations[RESOLVE_MAX_TARGETS]; /* one for each of the settings' targets */
    struct input_names inputs;
    struct examination *read_ahead; /* until the check takes it */
    struct repair *repairs;
};

/* Fails if the frames planned so far would overwrite an input or each other. */
bool job_check_overlaps(const struct resolve_job *job, struct error *error);
