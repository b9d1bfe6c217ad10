#include "cli/report.h"

#include <stdlib.h>
#include <string.h>

#include "base/json.h"
#include "cli/console.h"
#include "cli/settings_file.h"

static cJSON *report_device(const struct gpu *gpu)
{
    if (!gpu)
        return cJSON_CreateNull();
    const struct gpu_info *info = gpu_describe(gpu);
    cJSON *device = cJSON_CreateObject();
    cJSON_AddItemToObject(device, "name", json_text(info->name));
    cJSON_AddItemToObject(device, "kind", json_text(info->kind));
    cJSON_AddItemToObject(device, "driver", json_text(info->driver));
    return device;
}

cJSON *report_create(const struct invocation *invocation, const struct gpu *gpu)
{
    cJSON *report = cJSON_CreateObject();
    cJSON_AddNumberToObject(report, "version", SETTINGS_FILE_VERSION);
    cJSON_AddStringToObject(report, "taa_version", TAA_VERSION);
    cJSON_AddStringToObject(report, "command", invocation->command->name);
    cJSON_AddItemToObject(report, "settings", settings_file_describe(invocation));
    cJSON_AddItemToObject(report, "device", report_device(gpu));
    return report;
}

bool report_write(const cJSON *report, const char *path, struct error *error)
{
    if (strcmp(path, "-") != 0)
        return json_save(path, report, error);
    char *text = cJSON_Print(report);
    if (!text)
        return FAIL(error, ERROR_SYSTEM, "out of memory for the report");
    console_progress_end();
    puts(text);
    free(text);
    return console_flush(error);
}
