/* The report of `taa inspect`. The text is printed from the JSON, so the two always agree. */
#pragma once

#include <cjson/cJSON.h>

#include "engine/inspect.h"

void inspect_report_add(cJSON *report, const struct capture *capture, const struct inspection *inspection);

/* The parts that need no pictures. `path` is NULL for a capture without a log. */
void inspect_report_add_log(cJSON *report, const char *path, const struct log_frame *frames, int count);
void inspect_report_add_problems(cJSON *report, const struct problems *problems);

void inspect_report_print(const cJSON *report);
