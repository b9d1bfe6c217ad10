/* taa resolve: every capture is opened and checked first, then each runs in turn on one device. */
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/interrupt.h"
#include "base/memory.h"
#include "base/numbers.h"
#include "cli/batch.h"
#include "cli/capture_options.h"
#include "cli/console.h"
#include "cli/report.h"

static bool is_dash(const char *path)
{
    return path && strcmp(path, "-") == 0;
}

static const char *plural(int count)
{
    return count == 1 ? "" : "s";
}

/* ---- Before any work ---- */

static bool check_standard_output(const struct batch *batch, struct error *error)
{
    const struct resolve_request *request = batch->request;
    int writers = (request->print_files || request->print0) + is_dash(request->report);
    int streams = 0;
    for (int i = 0; i < batch->settings.target_count; i++)
        streams += is_dash(batch->settings.targets[i].pattern);
    if (streams && batch->count > 1)
        return FAIL(
            error, ERROR_INPUT,
            "standard output can carry only one shot; for a video of each, use -o out/" RESOLVE_SHOT_FIELD
            ".y4m");
    if (writers + streams > 1)
        return FAIL(error, ERROR_INPUT,
                    "standard output can carry only one of -o -, --report - and the names of files");
    return true;
}

static bool check_request(const struct batch *batch, struct error *error)
{
    const struct resolve_request *request = batch->request;
    int feeds = 0;
    for (int i = 0; i < batch->count; i++)
        feeds += is_dash(batch->shots[i].path);
    if (!batch->shots[0].path && !capture_is_named_by(&request->job.capture))
        return FAIL(error, ERROR_INPUT, "name a capture, as in: taa resolve CAPTURE -o out/####.png");
    if (batch->settings.target_count == 0)
        return FAIL(error, ERROR_INPUT, "say where the frames go, as in -o out/####.png");
    if (feeds > 1)
        return FAIL(error, ERROR_INPUT, "only one capture can come from standard input");
    if (request->job.folder && !feeds)
        return FAIL(error, ERROR_INPUT, "--folder has no effect without the capture -, standard input");
    if (request->report && strstr(request->report, RESOLVE_SHOT_FIELD))
        return FAIL(error, ERROR_INPUT,
                    "--report cannot hold " RESOLVE_SHOT_FIELD ": one report lists every shot");
    return check_standard_output(batch, error);
}

static const char *shot_label(const struct shot *shot)
{
    return shot->path && !is_dash(shot->path) ? shot->path
           : shot->job                        ? resolve_capture(shot->job)->name
                                              : "-";
}

/* A lone shot's failure is the command's, and main prints that. */
static void announce_failure(const struct batch *batch, const struct shot *shot)
{
    if (batch->count == 1 || shot->error.kind == ERROR_INTERRUPTED || shot->error.kind == ERROR_PIPE_CLOSED)
        return;
    struct error named = shot->error;
    if (strncmp(named.message, shot_label(shot), strlen(shot_label(shot))) != 0)
        error_prefix(&named, "%s", shot_label(shot));
    console_error(&named);
}

static bool open_shots(struct batch *batch, struct error *error)
{
    bool fail_alike = true;
    for (struct shot *shot = batch->shots; shot < batch->shots + batch->count; shot++) {
        struct error fault = {0};
        shot->job = resolve_open(shot->path, &batch->settings, &fault);
        if (!interrupt_check(error))
            return false;
        if (!shot->job)
            shot->error = fault;
        fail_alike &= !shot->job && strcmp(fault.message, batch->shots[0].error.message) == 0;
    }
    /* Then the fault is in the options, and is said once. */
    if (fail_alike && batch->count > 1) {
        *error = batch->shots[0].error;
        return false;
    }
    for (const struct shot *shot = batch->shots; shot < batch->shots + batch->count; shot++) {
        if (!shot->job)
            announce_failure(batch, shot);
    }
    return true;
}

/* Shots that would overwrite each other stop the whole batch: which of them is wrong cannot be known. */
static bool check_shots_apart(const struct batch *batch, struct error *error)
{
    for (const struct shot *shot = batch->shots; shot < batch->shots + batch->count; shot++) {
        for (const struct shot *earlier = batch->shots; shot->job && earlier < shot; earlier++) {
            if (earlier->job && !resolve_check_apart(earlier->job, shot->job, error))
                return false;
        }
    }
    return true;
}

static bool check_report_path(const struct batch *batch, struct error *error)
{
    const char *path = batch->request->report;
    if (!path || is_dash(path))
        return true;
    for (const struct shot *shot = batch->shots; shot < batch->shots + batch->count; shot++) {
        if (shot->job && !resolve_check_spared(shot->job, path, error))
            return false;
    }
    return report_check_path(batch->invocation, path, error);
}

/* ---- Running ---- */

struct watch {
    const struct resolve_request *request;
    char *label;
};

static void show_progress(void *context, int done, int total)
{
    const struct watch *watch = context;
    console_progress(watch->label, done, total);
}

static bool announce_file(void *context, const char *path, bool was_kept, struct error *error)
{
    const struct resolve_request *request = ((const struct watch *)context)->request;
    log_print(LOG_DETAIL, "%s %s", was_kept ? "kept" : "wrote", path);
    if (!request->print_files && !request->print0)
        return true;
    if (isatty(STDOUT_FILENO))
        console_print(stdout, STYLE_PLAIN, "%s\n", path);
    else if (!request->print0 && strchr(path, '\n'))
        return FAIL(error, ERROR_INPUT, "%s has a line break in its name; use --print0", path);
    else
        printf("%s%c", path, request->print0 ? '\0' : '\n');
    return console_flush(error);
}

static void announce_success(const struct shot *shot, const char *label)
{
    const struct resolve_result *result = &shot->result;
    char kept[48] = "";
    if (result->frames_kept)
        snprintf(kept, sizeof kept, ", kept %d", result->frames_kept);
    log_print(LOG_NOTE, "%s: wrote %d frame%s at %dx%d in %.1f s%s", label, result->frames_written,
              plural(result->frames_written), result->output_size.x, result->output_size.y,
              shot->usage.wall_seconds, kept);
    report_log_passes(shot->timings, shot->timing_count);
    for (int stage = 0; stage < CLOCK_STAGES; stage++)
        log_print(LOG_DETAIL, "CPU stage %s: %.3f s", CLOCK_STAGE_NAMES[stage],
                  shot->usage.cpu_seconds[stage]);
}

static void run_shot(struct batch *batch, struct shot *shot)
{
    const char *name = resolve_capture(shot->job)->name;
    int number = (int)(shot - batch->shots) + 1;
    struct watch watch = {
        .request = batch->request,
        .label = batch->count > 1 ? memory_printf("[%d/%d] %s", number, batch->count, name)
                                  : memory_printf("%s", name),
    };
    /* The check's remarks do not name their shot. */
    if (batch->count > 1)
        log_print(LOG_NOTE, "%s: starting", watch.label);
    console_progress_begin(watch.label);

    struct resolve_observer observer = {
        .context = &watch, .progress = show_progress, .finished = announce_file};
    struct clock_usage start = clock_usage();
    struct error fault = {0};
    bool ok = resolve_run(shot->job, batch->gpu, &observer, &shot->result, &fault);
    shot->has_run = true;
    shot->usage = clock_usage_since(start);
    shot->timing_count = gpu_take_timings(batch->gpu, shot->timings);
    console_progress_end();
    if (ok) {
        announce_success(shot, watch.label);
    } else {
        shot->error = fault;
        announce_failure(batch, shot);
    }
    free(watch.label);
}

static bool await_device(struct batch *batch, struct shot *first, struct error *error)
{
    clock_mark("captures open");
    resolve_read_ahead(first->job);
    clock_mark("reading ahead done");
    batch->gpu = device_opening_finish(batch->opening, error);
    batch->opening = NULL;
    return batch->gpu != NULL;
}

/* One failure of the system may be the shot's own, such as too little memory for its size. Two in a row
 * mean a full disk or a lost device, which would fail the rest too. */
static bool run_shots(struct batch *batch, struct error *error)
{
    int system_failures = 0;
    for (struct shot *shot = batch->shots; shot < batch->shots + batch->count && system_failures < 2;
         shot++) {
        if (!shot->job)
            continue;
        if (batch->request->dry_run) {
            log_print(LOG_NOTE, "%s: ready", shot_label(shot));
            continue;
        }
        if (!batch->gpu && !await_device(batch, shot, error))
            return false;
        run_shot(batch, shot);
        if (shot->error.kind == ERROR_INTERRUPTED || shot->error.kind == ERROR_PIPE_CLOSED) {
            *error = shot->error;
            return false;
        }
        system_failures = shot->error.kind == ERROR_SYSTEM ? system_failures + 1 : 0;
    }
    return true;
}

/* The summary. It fails if any shot did, and as the system's fault if any failure was. */
static bool sum_up(const struct batch *batch, struct error *error)
{
    if (batch->count == 1) {
        *error = batch->shots[0].error;
        return error->kind == ERROR_NONE;
    }
    int failed = 0;
    int not_run = 0;
    struct error names = {.kind = ERROR_INPUT};
    for (const struct shot *shot = batch->shots; shot < batch->shots + batch->count; shot++) {
        if (shot->error.kind != ERROR_NONE)
            error_append(&names, "%s%s", failed++ ? ", " : "", shot_label(shot));
        else
            not_run += !shot->has_run && !batch->request->dry_run;
        if (shot->error.kind == ERROR_SYSTEM)
            names.kind = ERROR_SYSTEM;
    }
    if (!failed) {
        log_print(LOG_NOTE, "all %d shots %s in %.1f s", batch->count,
                  batch->request->dry_run ? "checked" : "done", clock_seconds() - batch->start_time);
        return true;
    }
    *error = names;
    if (not_run)
        return FAIL_WITHIN(error, "%d of %d shots were not started after %d failed", not_run, batch->count,
                           failed);
    return FAIL_WITHIN(error, "%d of %d shots failed", failed, batch->count);
}

/* The report is written after a failure too, since it says what failed. */
static bool run_and_report(struct batch *batch, struct error *error)
{
    bool ok = run_shots(batch, error) && sum_up(batch, error);
    if (!batch->request->report)
        return ok;
    cJSON *report = batch_report(batch, ok ? NULL : error);
    struct error fault = {0};
    bool is_written = report_write(report, batch->request->report, ok ? error : &fault);
    cJSON_Delete(report);
    if (fault.kind != ERROR_NONE && fault.kind != ERROR_PIPE_CLOSED)
        console_error(&fault);
    return ok && is_written;
}

static bool resolve_captures(struct invocation *invocation, struct error *error)
{
    const struct resolve_request *request = invocation->settings;
    struct batch batch = {
        .invocation = invocation,
        .request = request,
        .settings = request->job,
        .count = MAX(invocation->operands.count, 1),
        .start_time = clock_seconds(),
    };
    struct resolve_target *targets = resolve_request_targets(request, &batch.settings.target_count);
    batch.settings.targets = targets;
    batch.shots = memory_zeroed(batch.count, sizeof *batch.shots);
    for (int i = 0; i < invocation->operands.count; i++)
        batch.shots[i].path = invocation->operands.items[i];

    clock_mark("start");
    bool ok = check_request(&batch, error);
    if (ok && !request->dry_run)
        batch.opening = invocation_begin_opening(invocation);
    ok = ok && open_shots(&batch, error) && check_shots_apart(&batch, error) &&
         check_report_path(&batch, error) && run_and_report(&batch, error);

    for (int i = 0; i < batch.count; i++)
        resolve_close(batch.shots[i].job);
    device_opening_abandon(batch.opening);
    gpu_close(batch.gpu);
    clock_mark("end");
    free(batch.shots);
    free(targets);
    return ok;
}

static const struct example EXAMPLES[] = {
    {"Resolve a capture to PNG", "taa resolve capture -o out/####.png"},
    {"The cleanest picture, at twice the size, as EXR",
     "taa resolve capture --mode offline --scale 2 -o out/####.exr"},
    {"A batch: each shot gets its own folder, and a second call does only what is missing",
     "taa resolve shots/* -o 'out/{shot}/####.png' --resume --report run.json"},
    {"The third of eight parts, on a farm", "taa resolve capture --chunk 3/8 -o out/####.exr"},
    {"Make a video", "taa resolve capture -o - --format y4m |\n"
                     "    ffmpeg -i - -pix_fmt yuv420p -colorspace smpte170m out.mp4"},
    {"Resolve while the engine dumps frames and prints its log as JSON Lines",
     "engine | taa resolve - --folder dump -o out/####.png"},
    {"See why a pixel ghosts", "taa resolve capture -o out/####.png --debug-rejection why/####.png"},
    {0},
};

const struct command RESOLVE_COMMAND = {
    .name = "resolve",
    .summary = "anti-alias captured frames",
    .usage = USAGE("CAPTURE... -o PATTERN [options]", "CAPTURE -o - --format NAME [options]",
                   "- --folder FOLDER -o PATTERN [options]"),
    .examples = EXAMPLES,
    .sections = RESOLVE_SECTIONS,
    .max_operands = INT_MAX,
    .operands_key = "captures",
    .settings_size = sizeof(struct resolve_request),
    .set_defaults = resolve_request_set_defaults,
    .apply_preset = resolve_request_apply_preset,
    .run = resolve_captures,
};
