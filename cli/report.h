/* What the JSON reports of all commands share. */
#pragma once

#include <cjson/cJSON.h>

#include "cli/command.h"

/* {"version", "taa_version", "command", "settings", "device"}, for the command to add its results to.
 * `gpu` may be NULL. */
cJSON *report_create(const struct invocation *invocation, const struct gpu *gpu);

/* Rounded to six decimals. */
void report_add_time(cJSON *object, const char *key, double time);

/* GPU time by pass, as the object's "gpu_passes" and as lines for --verbose. */
void report_add_passes(cJSON *object, const struct gpu_timing *timings, int count);
void report_log_passes(const struct gpu_timing *timings, int count);

/* Call before the work: refuses a path that cannot be written, and the settings file, an operand or a
 * camera.json. Accepts NULL and "-". */
bool report_check_path(const struct invocation *invocation, const char *path, struct error *error);

/* Writes the whole file or nothing; "-" is standard output. */
bool report_write(const cJSON *report, const char *path, struct error *error);
