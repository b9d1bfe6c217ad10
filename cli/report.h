/* What the JSON reports of all commands share. */
#pragma once

#include <cjson/cJSON.h>

#include "cli/command.h"

/* {"version", "taa_version", "command", "settings", "device"}, for the command to add its results to.
 * `gpu` may be NULL. */
cJSON *report_create(const struct invocation *invocation, const struct gpu *gpu);

/* Writes the whole file or nothing; "-" is standard output. */
bool report_write(const cJSON *report, const char *path, struct error *error);
