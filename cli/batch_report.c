#include <stdlib.h>
#include <sys/resource.h>

#include "base/json.h"
#include "base/numbers.h"
#include "base/pool.h"
#include "cli/batch.h"
#include "cli/report.h"

static void add_usage(cJSON *object, struct clock_usage usage)
{
    cJSON *stages = cJSON_AddObjectToObject(object, "cpu_seconds");
    for (int stage = 0; stage < CLOCK_STAGES; stage++)
        report_add_time(stages, CLOCK_STAGE_NAMES[stage], usage.cpu_seconds[stage]);
}

static void add_conventions(cJSON *object, const struct convention *convention)
{
    cJSON_AddItemToObject(object, "engine", json_text(convention->engine ? convention->engine->name : NULL));
    cJSON *used = cJSON_AddObjectToObject(object, "conventions");
    cJSON *adopted = cJSON_AddObjectToObject(object, "adopted");
    for (int i = 0; i < CONVENTION_FIELD_COUNT; i++) {
        struct convention_text value = convention_get(convention, i);
        cJSON_AddStringToObject(used, CONVENTION_FIELDS[i].name, value.text);
        if (convention->origin[i] == ORIGIN_MEASURED)
            cJSON_AddStringToObject(adopted, CONVENTION_FIELDS[i].name, value.text);
    }
}

static void add_repairs(cJSON *object, const struct resolve_result *result)
{
    enum {
        MOST_LISTED = 100 /* a report must stay small enough to be read as a settings file */
    };
    cJSON *totals = cJSON_AddObjectToObject(object, "repaired_pixels");
    for (int buffer = 0; buffer < BUFFER_COUNT; buffer++)
        cJSON_AddNumberToObject(totals, BUFFER_NAMES[buffer], (double)result->non_finite[buffer]);
    cJSON *list = cJSON_AddArrayToObject(object, "repairs");
    for (int i = 0; i < MIN(result->repairs.count, MOST_LISTED); i++) {
        const struct repair *repair = &result->repairs.repairs[i];
        cJSON *entry = cJSON_CreateObject();
        cJSON_AddNumberToObject(entry, "frame", repair->frame);
        cJSON_AddStringToObject(entry, "buffer", BUFFER_NAMES[repair->buffer]);
        cJSON_AddNumberToObject(entry, "pixels", repair->pixels);
        cJSON_AddItemToArray(list, entry);
    }
}

static void add_size(cJSON *object, const char *key, ivec2 size)
{
    cJSON_AddItemToObject(object, key, cJSON_CreateIntArray((int[]){size.x, size.y}, 2));
}

static void add_result(cJSON *object, const struct resolve_result *result)
{
    add_size(object, "input_size", result->input_size);
    add_size(object, "output_size", result->output_size);
    cJSON *frames = cJSON_AddObjectToObject(object, "frames");
    if (result->frames_selected) {
        cJSON_AddNumberToObject(frames, "first", result->frames.first);
        cJSON_AddNumberToObject(frames, "last", result->frames.last);
    }
    cJSON_AddNumberToObject(frames, "selected", result->frames_selected);
    cJSON_AddNumberToObject(frames, "written", result->frames_written);
    cJSON_AddNumberToObject(frames, "kept", result->frames_kept);
    cJSON_AddNumberToObject(frames, "read", result->frames_read);
    add_repairs(object, result);
    cJSON_AddNumberToObject(object, "device_bytes", (double)result->device_bytes);
}

static cJSON *describe_shot(const struct shot *shot)
{
    bool has_failed = shot->error.kind != ERROR_NONE;
    cJSON *object = cJSON_CreateObject();
    cJSON_AddItemToObject(object, "capture", json_text(shot->path));
    cJSON_AddItemToObject(object, "name", json_text(shot->job ? resolve_capture(shot->job)->name : NULL));
    cJSON_AddStringToObject(object, "status", has_failed ? "failed" : shot->has_run ? "done" : "not-run");
    cJSON_AddItemToObject(object, "error", json_text(has_failed ? shot->error.message : NULL));
    if (!shot->has_run)
        return object;
    add_result(object, &shot->result);
    add_conventions(object, &resolve_capture(shot->job)->convention);
    report_add_time(object, "wall_seconds", shot->usage.wall_seconds);
    add_usage(object, shot->usage);
    report_add_passes(object, shot->timings, shot->timing_count);
    return object;
}

static void add_first_frame(cJSON *report, const struct batch *batch)
{
    for (const struct shot *shot = batch->shots; shot < batch->shots + batch->count; shot++) {
        if (shot->result.first_output_time > 0) {
            report_add_time(report, "first_frame_seconds",
                            shot->result.first_output_time - batch->start_time);
            return;
        }
    }
    cJSON_AddNullToObject(report, "first_frame_seconds");
}

cJSON *batch_report(const struct batch *batch, const struct error *failure)
{
    cJSON *report = report_create(batch->invocation, batch->gpu);
    cJSON_AddStringToObject(report, "status", failure ? "failed" : "done");
    cJSON_AddItemToObject(report, "error", json_text(failure ? failure->message : NULL));
    cJSON_AddNumberToObject(report, "threads", pool_threads());
    report_add_time(report, "wall_seconds", clock_seconds() - batch->start_time);
    add_first_frame(report, batch);
    add_usage(report, clock_usage());
    struct rusage resources = {0};
    getrusage(RUSAGE_SELF, &resources);
    cJSON_AddNumberToObject(report, "peak_host_bytes", 1024.0 * (double)resources.ru_maxrss);
    cJSON *shots = cJSON_AddArrayToObject(report, "shots");
    for (int i = 0; i < batch->count; i++)
        cJSON_AddItemToArray(shots, describe_shot(&batch->shots[i]));
    return report;
}
