/* The captures of one `taa resolve`, and what became of each. */
#pragma once

#include <cjson/cJSON.h>

#include "base/clock.h"
#include "cli/resolve_options.h"

struct shot {
    const char *path;        /* as the user gave it; NULL where flags name the files */
    struct resolve_job *job; /* NULL if it could not be opened */
    bool has_run;
    struct error error; /* of kind ERROR_NONE unless it failed */

    struct resolve_result result;
    struct clock_usage usage;
    struct gpu_timing timings[GPU_MAX_TIMINGS];
    int timing_count;
};

struct batch {
    const struct invocation *invocation;
    const struct resolve_request *request;
    struct resolve_settings settings; /* the request's, with its targets */
    struct gpu *gpu;                  /* NULL until a shot needs it */
    struct shot *shots;
    int count;
    struct device_opening *opening; /* until a shot needs the device */
    double start_time;
};

/* The JSON of --report, which docs/usage.md describes. `failure` is what ended the batch, or NULL. */
cJSON *batch_report(const struct batch *batch, const struct error *failure);
