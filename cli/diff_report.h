/* The ways in which `taa diff` tells its result. */
#pragma once

#include <cjson/cJSON.h>
#include <stdio.h>

#include "cli/command.h"
#include "engine/diff/diff.h"

struct diff_report {
    const struct invocation *invocation;
    const struct diff *diff;
    const struct gpu *gpu; /* NULL where none was needed */
    struct gpu_timing timings[GPU_MAX_TIMINGS];
    int timing_count;
    struct gallery gallery; /* for the page */
};

/* Each writes frame by frame, so that a long shot's report is never held in memory. */
typedef void diff_writer(FILE *stream, const struct diff_report *report);
diff_writer diff_write_summary, diff_write_json, diff_write_junit, diff_write_html;

/* The parts of the JSON report, which the page carries too: all but "frames", and one of those. */
cJSON *diff_json_head(const struct diff_report *report);
cJSON *diff_json_frame(const struct diff *diff, const struct pair *pair);

/* Takes the value over. The caller frees the text. */
char *diff_json_print(cJSON *value, bool indented);
