#include "engine/diff/diff.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/log.h"
#include "base/memory.h"
#include "engine/check.h"
#include "engine/diff/flip.h"
#include "engine/diff/ghosts.h"

struct diff_settings diff_defaults(void)
{
    struct diff_settings settings = {
        .gate.tolerance = NAN,
        .pixels_per_degree = FLIP_USUAL_PPD,
        .heat_metric = -1,
        .capture_settings = CAPTURE_DEFAULTS,
        .check_capture = true,
    };
    for (int metric = 0; metric < METRIC_COUNT; metric++)
        settings.gate.limits[metric] = NAN;
    return settings;
}

/* In a folder, a heat map takes its frame's name. */
static bool name_heat_maps(struct diff *diff, const char *target, struct error *error)
{
    const struct pair_list *list = &diff->list;
    bool is_folder = !picture_is_named(target);
    struct pattern pattern = {0};
    bool ok = pattern_parse(&pattern, target, error);
    if (ok && (picture_is_named_exr(target) || !*target || (is_folder && pattern.digits > 0)))
        ok = FAIL(error, ERROR_INPUT, "--heat-map takes a folder, or a name that ends in .png");
    if (ok && !is_folder && (list->sequence_count > 1 || (list->count > 1 && pattern.digits == 0)))
        ok = FAIL(error, ERROR_INPUT, "--heat-map %s would give several frames one name; give a folder%s",
                  target, list->sequence_count > 1 ? "" : ", or a pattern with ####");

    diff->heat_paths = memory_zeroed(list->count, sizeof(char *));
    for (int i = 0; ok && i < list->count; i++) {
        const struct pair *pair = &list->pairs[i];
        if (pair_is_comparable(pair))
            diff->heat_paths[i] = is_folder ? memory_printf("%s/%s%s", target, pair->name,
                                                            picture_is_named_exr(pair->name) ? ".png" : "")
                                            : pattern_path(&pattern, pair->number);
    }
    pattern_destroy(&pattern);
    return ok && pairs_protect(list, (const char *const *)diff->heat_paths, list->count, error);
}

static void plan_tasks(struct diff *diff)
{
    const struct diff_settings *settings = diff->settings;
    enum metric heat = settings->heat_metric < 0 ? METRIC_FLIP : (enum metric)settings->heat_metric;
    unsigned metrics = settings->measure_all ? ALL_METRICS : gate_metrics(&diff->gate);
    metrics |= (settings->heat_maps ? METRIC_BIT(heat) : 0) | METRIC_BIT(METRIC_GHOSTING);
    if (!diff->capture)
        metrics &= ~METRIC_BIT(METRIC_GHOSTING);

    diff->tasks = memory_zeroed(diff->list.count, sizeof(*diff->tasks));
    for (int i = 0; i < diff->list.count; i++) {
        struct pair *pair = &diff->list.pairs[i];
        const char *heat_path = diff->heat_paths ? diff->heat_paths[i] : NULL;
        /* A frame with nothing to hold it against is still read in full before it may become golden. */
        if (pair_is_comparable(pair) || settings->accept)
            diff->tasks[diff->task_count++] = (struct measure_task){
                .pair = pair,
                .metrics = pair_is_comparable(pair) ? metrics : 0,
                .keeps_scores = true,
                .view_count = heat_path ? 1 : 0,
                .heat = heat,
                .heat_path = heat_path,
            };
    }
}

static void warn_of_one_file(const struct pair_list *list)
{
    for (int i = 0; i < list->count; i++)
        if (!pair_is_one_file(&list->pairs[i]))
            return;
    log_print(LOG_WARNING, "%s and %s are the very same files, so they cannot differ",
              list->operands[SIDE_REFERENCE], list->operands[SIDE_TEST]);
}

bool diff_open(struct diff *diff, const char *const operands[SIDE_COUNT],
               const struct diff_settings *settings, struct error *error)
{
    diff->settings = settings;
    diff->gate = gate_settle(settings->gate);
    if (!pairs_find(&diff->list, operands, settings->frames, settings->accept, error) ||
        !pairs_survey(&diff->list, &settings->choice, error) ||
        !gate_check_limits(&diff->gate, &diff->list, error) ||
        (settings->accept && !accept_check(&diff->list, error)) ||
        (settings->heat_maps && !name_heat_maps(diff, settings->heat_maps, error)))
        return false;
    if (settings->capture) {
        diff->capture = capture_open(settings->capture, &settings->capture_settings, error);
        if (!diff->capture || !ghosts_check_pairs(diff->capture, &diff->list, error))
            return false;
    }
    warn_of_one_file(&diff->list);
    plan_tasks(diff);
    return true;
}

void diff_close(struct diff *diff)
{
    for (int i = 0; diff->heat_paths && i < diff->list.count; i++)
        free(diff->heat_paths[i]);
    free(diff->heat_paths);
    free(diff->tasks);
    capture_close(diff->capture);
    pairs_destroy(&diff->list);
}

struct measure_job diff_job(const struct diff *diff)
{
    return (struct measure_job){
        .tasks = diff->tasks,
        .count = diff->task_count,
        .choice = &diff->settings->choice,
        .capture = diff->capture,
        .tolerance = diff->gate.tolerance,
        .pixels_per_degree = diff->settings->pixels_per_degree,
    };
}

bool diff_needs_device(const struct diff *diff)
{
    struct measure_job job = diff_job(diff);
    return measure_needs_device(&job);
}

struct progress {
    const struct diff *diff;
    diff_progress *report;
};

static bool report_progress(void *context, const struct measure_task *task, struct bytes views[VIEW_COUNT])
{
    (void)views;
    const struct progress *progress = context;
    progress->report((int)(task - progress->diff->tasks) + 1, progress->diff->task_count);
    return true;
}

bool diff_measure(struct diff *diff, struct gpu *gpu, diff_progress *progress, struct error *error)
{
    if (gpu && diff->capture && diff->settings->check_capture &&
        !check_capture(gpu, diff->capture, NULL, &(bool){false}, error))
        return FAIL_WITHIN(error, "--capture");
    struct measure_job job = diff_job(diff);
    job.finished = report_progress;
    job.context = &(struct progress){diff, progress};
    return measure_run(gpu, &job, error) && gate_judge(&diff->gate, &diff->list, &diff->verdict, error);
}
