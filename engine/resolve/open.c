/* All that can be checked of a resolve job without the device. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/memory.h"
#include "engine/check.h"
#include "engine/resolve/job.h"

struct resolve_settings resolve_defaults(void)
{
    struct resolve_settings settings = {
        .capture = CAPTURE_DEFAULTS,
        .resolver = RESOLVER_DEFAULTS,
        .blur = BLUR_DEFAULTS,
        .sharpen = SHARPEN_DEFAULTS,
        .output = OUTPUT_DEFAULTS,
        .check = true,
        .preroll = RESOLVE_EXACT,
    };
    settings.output.fps = 0;
    return settings;
}

static bool check_settings(const struct resolve_settings *settings, struct error *error)
{
    if (settings->target_count < 1 || settings->target_count > RESOLVE_MAX_TARGETS)
        return FAIL(error, ERROR_INPUT, "give 1 to %d outputs, as in -o out/r.####.png", RESOLVE_MAX_TARGETS);
    if (settings->resolver.scale != 1 && settings->resolver.mode != RESOLVER_OFFLINE)
        return FAIL(error, ERROR_INPUT, "--scale needs --mode offline");
    return true;
}

static struct written written_by(const struct resolve_job *job, int target)
{
    return (struct written){&job->destinations[target], &job->plan};
}

bool job_check_overlaps(const struct resolve_job *job, struct error *error)
{
    for (int target = 0; target < job->settings->target_count; target++) {
        struct written written = written_by(job, target);
        if (!overlap_check_inputs(written, &job->inputs, error) || !overlap_check_links(written, error))
            return false;
        for (int other = 0; other < target; other++)
            if (!overlap_check_outputs(written_by(job, other), written, error))
                return false;
    }
    return true;
}

static bool open_job(struct resolve_job *job, const char *path, struct error *error)
{
    const struct resolve_settings *settings = job->settings;
    bool is_fed = path && strcmp(path, "-") == 0;
    job->capture =
        is_fed ? capture_begin_feed(settings->folder ? settings->folder : ".", &settings->capture, error)
               : capture_open(path, &settings->capture, error);
    job->feed = (struct feed){.descriptor = STDIN_FILENO, .capture = job->capture, .has_ended = !is_fed};
    if (!job->capture || !plan_create(&job->plan, settings, job->capture, is_fed, error))
        return false;
    for (int i = 0; i < settings->target_count; i++)
        if (!destination_create(&job->destinations[i], &settings->targets[i], &job->plan, error))
            return false;
    overlap_list_inputs(&job->inputs, job->capture);
    if (job->plan.first == job->plan.end)
        return true;
    struct resolver_span reach = plan_reach(&job->plan);
    return job_check_overlaps(job, error) &&
           capture_check_frames(job->capture, reach.first, reach.last, error);
}

struct resolve_job *resolve_open(const char *path, const struct resolve_settings *settings,
                                 struct error *error)
{
    if (!check_settings(settings, error))
        return NULL;
    struct resolve_job *job = NEW(struct resolve_job);
    job->settings = settings;
    if (open_job(job, path, error))
        return job;
    resolve_close(job);
    return NULL;
}

void resolve_read_ahead(struct resolve_job *job)
{
    if (job->settings->check && job->feed.has_ended && job->plan.first < job->plan.end)
        job->read_ahead = check_read_ahead(job->capture);
}

void resolve_close(struct resolve_job *job)
{
    if (!job)
        return;
    for (int i = 0; i < job->settings->target_count; i++)
        destination_destroy(&job->destinations[i]);
    check_abandon(job->read_ahead);
    overlap_free_inputs(&job->inputs);
    plan_destroy(&job->plan);
    feed_destroy(&job->feed);
    capture_close(job->capture);
    free(job->repairs);
    free(job);
}

const struct capture *resolve_capture(const struct resolve_job *job)
{
    return job->capture;
}

bool resolve_check_apart(const struct resolve_job *one, const struct resolve_job *other, struct error *error)
{
    for (int i = 0; i < one->settings->target_count; i++) {
        if (!overlap_check_inputs(written_by(one, i), &other->inputs, error))
            return false;
        for (int j = 0; j < other->settings->target_count; j++)
            if (!overlap_check_outputs(written_by(one, i), written_by(other, j), error))
                return false;
    }
    for (int j = 0; j < other->settings->target_count; j++)
        if (!overlap_check_inputs(written_by(other, j), &one->inputs, error))
            return false;
    return true;
}

bool resolve_check_spared(const struct resolve_job *job, const char *path, struct error *error)
{
    char *copy = memory_printf("%s", path);
    struct pattern file = destination_resolve(&(struct pattern){.prefix = copy});
    bool ok = !overlap_is_input(&job->inputs, file.prefix) ||
              FAIL(error, ERROR_INPUT, "%s is one of the capture's own files; choose another name", path);
    for (int i = 0; ok && i < job->settings->target_count; i++)
        if (overlap_is_in_sequence(&job->destinations[i].resolved, file.prefix))
            ok = FAIL(error, ERROR_INPUT, "%s is also an output; choose another name", path);
    pattern_destroy(&file);
    free(copy);
    return ok;
}
