/* What the JSON reports of all commands share. */
#pragma once

#include <cjson/cJSON.h>

#include "cli/command.h"

/* {"version", "taa_version", "command", "settings", "device"}, for the command to add its results to.
 * `gpu` may be NULL. */
cJSON *report_create(const struct invocation *invocation, const struct gpu *gpu);

/* Call before the work: refuses a path that cannot be written, and the settings file, an operand or a
 * camera.json. Accepts NULL and "-". */
bool report_check_path(const struct invocation *invocation, const char *path, struct error *error);

/* Writes the whole file or nothing; "-" is standard output. */
bool report_write(const cJSON *report, const char *path, struct error *error);
