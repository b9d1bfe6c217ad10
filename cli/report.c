#include "cli/report.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/file.h"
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

void report_add_time(cJSON *object, const char *key, double time)
{
    cJSON_AddNumberToObject(object, key, round(time * 1e6) / 1e6);
}

void report_add_passes(cJSON *object, const struct gpu_timing *timings, int count)
{
    cJSON *passes = cJSON_AddObjectToObject(object, "gpu_passes");
    for (int i = 0; i < count; i++) {
        cJSON *pass = cJSON_AddObjectToObject(passes, timings[i].name);
        cJSON_AddNumberToObject(pass, "count", (double)timings[i].count);
        report_add_time(pass, "total_ms", timings[i].total_ms);
        report_add_time(pass, "median_ms", timings[i].median_ms);
    }
}

void report_log_passes(const struct gpu_timing *timings, int count)
{
    for (int i = 0; i < count; i++)
        log_print(LOG_DETAIL, "GPU pass %s: median %.3f ms, %.1f ms in all", timings[i].name,
                  timings[i].median_ms, timings[i].total_ms);
}

static bool is_same_file(const struct stat *file, const char *path)
{
    struct stat other;
    return path && stat(path, &other) == 0 && other.st_dev == file->st_dev && other.st_ino == file->st_ino;
}

static bool is_named_input(const struct invocation *invocation, const struct stat *file)
{
    for (int i = 0; i < invocation->operands.count; i++) {
        if (is_same_file(file, invocation->operands.items[i]))
            return true;
    }
    return is_same_file(file, invocation->common.settings_file);
}

bool report_check_path(const struct invocation *invocation, const char *path, struct error *error)
{
    if (!path || strcmp(path, "-") == 0)
        return true;
    struct stat file;
    bool exists = stat(path, &file) == 0;
    if (exists && (strcmp(basename(path), "camera.json") == 0 || is_named_input(invocation, &file)))
        return FAIL(error, ERROR_INPUT, "%s: the report would overwrite an input; choose another name", path);
    if (exists && S_ISFIFO(file.st_mode))
        return true; /* a trial would end its reader */
    struct file_draft trial = {0};
    bool ok = file_begin(&trial, path, error);
    file_abandon(&trial);
    return ok;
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
