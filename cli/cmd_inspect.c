#include <stdlib.h>
#include <string.h>

#include "cli/capture_options.h"
#include "cli/console.h"
#include "cli/inspect_report.h"
#include "cli/report.h"
#include "engine/check/log_faults.h"

struct inspect_settings {
    const char *json, *corrected_log;
    bool quick, strict;
    struct capture_settings capture;
};

#define SETTINGS struct inspect_settings
static const struct option INSPECT_OPTIONS[] = {
    {OPTION_PATH("json", json), .value = "FILE", .transient = true,
     .help = "Write the findings as JSON; - sends them to standard output in place of the text"},
    {OPTION_PATH("write-log", corrected_log), .value = "FILE", .transient = true,
     .help = "Write a log with the conventions and cuts that were found, which resolves with no flags"},
    {OPTION_BOOL("quick", quick),
     .help = "Read only the frames that resolve checks, and not all for NaN and cuts"},
    {OPTION_BOOL("strict", strict), .help = "End with status 2 if anything is wrong with the capture"},
    {0},
};
#undef SETTINGS

static void set_defaults(void *settings)
{
    *(struct inspect_settings *)settings = (struct inspect_settings){.capture = CAPTURE_DEFAULTS};
}

/* Takes the report, and frees it. */
static bool publish(cJSON *report, const struct inspect_settings *settings, struct error *error)
{
    if (!settings->json || strcmp(settings->json, "-") != 0)
        inspect_report_print(report);
    bool ok = !settings->json || report_write(report, settings->json, error);
    cJSON_Delete(report);
    return ok;
}

/* A log whose pictures cannot be opened may still have something to show. */
static void report_log_alone(const struct invocation *invocation, const char *path, const struct error *cause)
{
    struct camera_log log = camera_log_empty();
    struct error error;
    if (camera_log_load(&log, path, &error) &&
        camera_log_settle(log.frames, log.frame_count, &log.convention, &error)) {
        struct problems problems = {0};
        find_log_faults(&problems, log.frames, log.frame_count, &log.convention, (ivec2){0, 0});
        problems_add(&problems, "unreadable", true, "%s", cause->message);
        cJSON *report = report_create(invocation, NULL);
        inspect_report_add_log(report, path, log.frames, log.frame_count);
        inspect_report_add_problems(report, &problems);
        publish(report, invocation->settings, &error);
        problems_destroy(&problems);
    }
    camera_log_destroy(&log);
}

static bool write_log(const struct capture *capture, const struct inspection *inspection, const char *path,
                      struct error *error)
{
    for (int field = 0; field < CONVENTION_FIELD_COUNT; field++)
        if (inspection->examination.findings[field].verdict == VERDICT_AMBIGUOUS)
            return FAIL(error, ERROR_INPUT, "%s is not written, as the data leaves %s open; give --%s", path,
                        CONVENTION_FIELDS[field].name, CONVENTION_FIELDS[field].name);
    if (!capture_save_log(capture, path, error))
        return false;
    log_print(LOG_NOTE, "wrote %s", path);
    return true;
}

static bool inspect_capture(struct invocation *invocation, struct capture *capture, struct error *error)
{
    const struct inspect_settings *settings = invocation->settings;
    struct gpu *gpu = invocation_open_device(invocation, error);
    if (!gpu)
        return false;
    struct inspection inspection = {0};
    struct inspect_job job = {
        .capture = capture, .reads_every_frame = !settings->quick, .progress = console_progress};
    bool ok = inspect(&inspection, gpu, &job, error);
    console_progress_end();
    if (ok) {
        cJSON *report = report_create(invocation, gpu);
        inspect_report_add(report, capture, &inspection);
        ok = publish(report, settings, error) &&
             (!settings->corrected_log || write_log(capture, &inspection, settings->corrected_log, error));
    }
    if (settings->strict && inspection.examination.problems.count > 0)
        invocation->status = STATUS_BAD_INPUT;
    inspection_destroy(&inspection);
    gpu_close(gpu);
    return ok;
}

static bool run_inspect(struct invocation *invocation, struct error *error)
{
    const struct inspect_settings *settings = invocation->settings;
    const char *path = invocation->operands.count > 0 ? invocation->operands.items[0] : NULL;
    if (!path && !capture_is_named_by(&settings->capture))
        return FAIL(error, ERROR_INPUT, "name a capture: taa inspect CAPTURE");
    struct capture *capture = capture_open(path, &settings->capture, error);
    if (!capture) {
        if (path)
            report_log_alone(invocation, path, error);
        return false;
    }
    bool ok = inspect_capture(invocation, capture, error);
    capture_close(capture);
    return ok;
}

const struct command INSPECT_COMMAND = {
    .name = "inspect",
    .summary = "list what a capture holds, and work out its conventions and faults",
    .usage = USAGE("CAPTURE [options]"),
    .examples =
        (const struct example[]){
            {"See what a capture holds, and which flags it needs", "taa inspect capture"},
            {"Save the findings, so that the capture needs no flags",
             "taa inspect capture --write-log capture/corrected.json"},
            {"Give the flags to a script", "taa inspect capture --quick --json - | jq -r .flags"},
            {0},
        },
    .sections =
        (const struct option_section[]){
            {.title = "Inspection", .options = INSPECT_OPTIONS},
            CAPTURE_SECTIONS(offsetof(struct inspect_settings, capture)),
            {0},
        },
    .max_operands = 1,
    .settings_size = sizeof(struct inspect_settings),
    .set_defaults = set_defaults,
    .run = run_inspect,
};
