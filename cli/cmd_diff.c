#include <string.h>

#include "base/file.h"
#include "base/numbers.h"
#include "cli/capture_options.h"
#include "cli/console.h"
#include "cli/diff_report.h"
#include "cli/report.h"
#include "engine/diff/flip.h"

enum report_kind {
    REPORT_JSON,
    REPORT_JUNIT,
    REPORT_HTML,
    REPORT_COUNT
};

struct settings {
    struct diff_settings diff;
    const char *reports[REPORT_COUNT];
    float page_megabytes;
};

/* ---- Options ---- */

static const char *needs_capture(const void *settings)
{
    return ((const struct settings *)settings)->diff.capture ? NULL : "--capture";
}

static const char *needs_page(const void *settings)
{
    return ((const struct settings *)settings)->reports[REPORT_HTML] ? NULL : "--html";
}

static const char *heat_metric_needs(const void *given)
{
    const struct settings *settings = given;
    if (!settings->diff.heat_maps && !settings->reports[REPORT_HTML])
        return "--heat-map or --html";
    return settings->diff.heat_metric == METRIC_GHOSTING ? needs_capture(given) : NULL;
}

#define SETTINGS struct settings
#define LIMIT(metric) diff.gate.limits[METRIC_##metric]

static const struct option LIMIT_OPTIONS[] = {
    {OPTION_FLOAT("max-flip", LIMIT(FLIP)), .min = 0, .max = 1,
     .help = "Most mean FLIP, the difference that a viewer sees; HDR-FLIP for EXR"},
    {OPTION_FLOAT("min-psnr", LIMIT(PSNR)), .min = 0, .max = 200, .value = "DB", .help = "Least PSNR"},
    {OPTION_FLOAT("min-ssim", LIMIT(SSIM)), .min = 0, .max = 1, .help = "Least SSIM"},
    {OPTION_FLOAT("max-error", LIMIT(MAX_ERROR)), .min = 0, .max = INFINITY,
     .help = "Most error in any one sample; white is 1"},
    {OPTION_FLOAT("tolerance", diff.gate.tolerance), .min = 0, .max = INFINITY,
     .help = "Error past which a pixel is off, relative above 1; none may be, unless --max-off-percent "
             "allows it"},
    {OPTION_FLOAT("max-off-percent", LIMIT(OFF_PERCENT)), .min = 0, .max = 100, .value = "PERCENT",
     .help = "Most pixels that may be off"},
    {OPTION_FLOAT("max-region-error", LIMIT(REGION)), .min = 0, .max = INFINITY,
     .help = "Most mean error in any 8x8 square, relative above 1"},
    {OPTION_FLOAT("max-flicker", LIMIT(FLICKER)), .min = 0, .max = INFINITY,
     .help = "Most change since the last frame that the reference does not share"},
    {OPTION_FLOAT("max-ghosting", LIMIT(GHOSTING)), .min = 0, .max = INFINITY, .needs = needs_capture,
     .help = "Most mean error in the pixels just uncovered; needs --capture"},
    {0},
};

static const struct option INPUT_OPTIONS[] = {
    {OPTION_TEXT("frames", diff.frames), .value = "A-B", .help = "Compare only these frames"},
    {OPTION_TEXT("layer", diff.choice.layer), .value = "NAME",
     .help = "The EXR layer to compare, if not the colour"},
    {OPTION_TEXT("channels", diff.choice.channels), .value = "R,G,B[,A]",
     .help = "The EXR channels to compare"},
    {OPTION_FLOAT("ppd", diff.pixels_per_degree), .min = FLIP_MIN_PPD, .max = FLIP_MAX_PPD,
     .help = "Pixels in a degree of the viewer's sight, for FLIP"},
    {OPTION_PATH("capture", diff.capture), .value = "CAPTURE",
     .help = "The capture that the frames were resolved from, to measure ghosting"},
    {OPTION_BOOL("check", diff.check_capture), .needs = needs_capture,
     .help = "Take the capture's conventions as given, untested"},
    {0},
};

static const struct option RESULT_OPTIONS[] = {
    {OPTION_PATH("json", reports[REPORT_JSON]), .value = "FILE", .transient = true,
     .help = "Write every metric of every frame as JSON; - is standard output"},
    {OPTION_PATH("junit", reports[REPORT_JUNIT]), .value = "FILE", .transient = true,
     .help = "Write JUnit XML with a test for each frame"},
    {OPTION_PATH("html", reports[REPORT_HTML]), .value = "FILE", .transient = true,
     .help = "Write one page with plots and the worst frames, which needs no server"},
    {OPTION_FLOAT("html-size", page_megabytes), .min = 0, .max = 500, .value = "MB", .needs = needs_page,
     .transient = true, .help = "Room for pictures in the page; the worst frame is always kept"},
    {OPTION_PATH("heat-map", diff.heat_maps), .value = "PATTERN", .transient = true,
     .help = "Write a PNG heat map of each frame, to a pattern or into a folder"},
    {OPTION_CHOICE("heat-metric", diff.heat_metric), .needs = heat_metric_needs, .transient = true,
     .choices = CHOICES("", "error", "", "region", "ssim", "flip", "flicker", "ghosting"),
     .help = "What heat maps show, in place of FLIP, or in the page each frame's worst metric"},
    {OPTION_BOOL("accept", diff.accept), .transient = true,
     .help = "Copy the test's new and changed frames over the reference"},
    {0},
};

#undef SETTINGS

static void set_defaults(void *settings)
{
    *(struct settings *)settings = (struct settings){.diff = diff_defaults(), .page_megabytes = 25};
}

/* ---- Reports ---- */

static bool is_standard_output(const char *path)
{
    return path && strcmp(path, "-") == 0;
}

static bool check_report_paths(const struct invocation *invocation, const struct diff *diff,
                               struct error *error)
{
    const char *const *paths = ((const struct settings *)invocation->settings)->reports;
    for (int kind = 0; kind < REPORT_COUNT; kind++) {
        if (!paths[kind])
            continue;
        for (int other = 0; other < kind; other++)
            if (paths[other] && strcmp(paths[kind], paths[other]) == 0)
                return FAIL(error, ERROR_INPUT, "two reports cannot both go to %s", paths[kind]);
        /* As when `--json` lacks its value and takes an operand, or a glob expands after it. */
        if (picture_is_named(paths[kind]))
            return FAIL(error, ERROR_INPUT, "%s is a picture's name; give the report another", paths[kind]);
        if (!report_check_path(invocation, paths[kind], error))
            return false;
    }
    return pairs_protect(&diff->list, paths, REPORT_COUNT, error);
}

static bool write_report(const char *path, diff_writer *write, const struct diff_report *report,
                         struct error *error)
{
    if (is_standard_output(path)) {
        write(stdout, report);
        return console_flush(error);
    }
    struct file_draft draft = {0};
    if (!file_begin(&draft, path, error))
        return false;
    write(draft.stream, report);
    return file_commit(&draft, error);
}

static bool write_reports(const struct diff_report *report, struct error *error)
{
    static diff_writer *const WRITERS[REPORT_COUNT] = {diff_write_json, diff_write_junit, diff_write_html};
    const char *const *paths = ((const struct settings *)report->invocation->settings)->reports;
    FILE *terminal = stdout;
    for (int kind = 0; kind < REPORT_COUNT; kind++) {
        if (paths[kind] && !write_report(paths[kind], WRITERS[kind], report, error))
            return false;
        terminal = is_standard_output(paths[kind]) ? stderr : terminal;
    }
    if (report->diff->verdict.failed || !report->invocation->common.quiet)
        diff_write_summary(terminal, report);
    return console_flush(error);
}

/* ---- The command ---- */

static void show_progress(int done, int total)
{
    console_progress("diff", done, total);
}

static bool measure(struct diff *diff, struct gpu *gpu, struct diff_report *report, struct error *error)
{
    bool ok = diff_measure(diff, gpu, show_progress, error);
    console_progress_end();
    report->timing_count = gpu ? gpu_take_timings(gpu, report->timings) : 0;
    report_log_passes(report->timings, report->timing_count);

    const struct settings *settings = report->invocation->settings;
    size_t picture_bytes = (size_t)(settings->page_megabytes * 1e6 * 3 / 4); /* base64 takes four for three */
    return ok && (!settings->reports[REPORT_HTML] ||
                  diff_gallery(diff, gpu, picture_bytes, &report->gallery, error));
}

static bool accept_frames(const struct diff *diff, struct error *error)
{
    int copied;
    if (!diff_accept(diff, &copied, error))
        return false;
    log_print(LOG_NOTE, "accepted %d of %d frames into %s", copied, diff->list.count,
              diff->list.operands[SIDE_REFERENCE]);
    return true;
}

static bool check_needs_capture(const struct invocation *invocation, const struct option *options,
                                struct error *error)
{
    for (; options->name; options++)
        if (invocation_has(invocation, options->name) && needs_capture(invocation->settings))
            return FAIL(error, ERROR_INPUT, "--%s describes a capture, so it needs --capture", options->name);
    return true;
}

static bool run(struct invocation *invocation, struct error *error)
{
    struct settings *settings = invocation->settings;
    for (int kind = 0; kind < REPORT_COUNT; kind++)
        settings->diff.measure_all |= settings->reports[kind] != NULL;

    struct diff diff = {0};
    struct gpu *gpu = NULL;
    bool ok = check_needs_capture(invocation, capture_file_options(), error) &&
              check_needs_capture(invocation, capture_convention_options(), error) &&
              diff_open(&diff, invocation->operands.items, &settings->diff, error) &&
              check_report_paths(invocation, &diff, error);
    if (ok && (diff_needs_device(&diff) || settings->reports[REPORT_HTML]))
        ok = (gpu = invocation_open_device(invocation, error)) != NULL;

    struct diff_report report = {.invocation = invocation, .diff = &diff, .gpu = gpu};
    ok = ok && measure(&diff, gpu, &report, error) && write_reports(&report, error) &&
         (!settings->diff.accept || accept_frames(&diff, error));
    if (diff.verdict.failed && !settings->diff.accept)
        invocation->status = STATUS_DIFFERENT;

    gallery_destroy(&report.gallery);
    diff_close(&diff);
    gpu_close(gpu);
    return ok;
}

const struct command DIFF_COMMAND = {
    .name = "diff",
    .summary = "compare frames with golden ones, and fail past a limit",
    .usage = USAGE("REFERENCE TEST [options]"),
    .examples =
        (const struct example[]){
            {"Fail on any difference", "taa diff golden out"},
            {"Allow what a viewer would not see, and write reports for CI",
             "taa diff golden out --max-flip 0.01 --junit diff.xml --html diff.html"},
            {"Share golden frames between GPUs",
             "taa diff golden out --tolerance 0.008 --max-off-percent 0.5 --max-region-error 0.05"},
            {"Catch flicker and ghosting",
             "taa diff golden out --capture shot --max-flicker 0.005 --max-ghosting 0.02"},
            {"Make the new frames golden", "taa diff golden out --accept"},
            {0},
        },
    .sections =
        (const struct option_section[]){
            {.title = "Limits on each frame", .options = LIMIT_OPTIONS},
            {.title = "What to compare", .options = INPUT_OPTIONS},
            {.title = "Results", .options = RESULT_OPTIONS},
            CAPTURE_SECTIONS(offsetof(struct settings, diff.capture_settings)),
            {0},
        },
    .min_operands = 2,
    .max_operands = 2,
    .settings_size = sizeof(struct settings),
    .set_defaults = set_defaults,
    .run = run,
};
