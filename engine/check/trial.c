#include "engine/check/trial.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/numbers.h"
#include "engine/conversion.h"

static void upload_sites(const struct court *court, bool swaps_axes)
{
    const struct sample *sample = court->sample;
    struct probe_site *sites = court->buffers.sites->mapped;
    for (int i = 0; i < sample->frame_count; i++) {
        const struct sampled_frame *frame = &sample->frames[i];
        for (int at = 0; frame->is_paired && at < frame->survey->site_count; at++) {
            struct probe_site site = frame->survey->sites[at];
            if (swaps_axes)
                site.motions = (vec4){site.motions.y, site.motions.x, site.motions.w, site.motions.z};
            sites[frame->first_site + at] = site;
        }
    }
}

bool court_open(struct court *court, struct sample *sample, struct error *error)
{
    court->sample = sample;
    if (!probe_buffers_create(&court->buffers, sample->scope, MAX(sample->site_count, 1), PROBE_BATCH, error))
        return false;
    upload_sites(court, false);
    return true;
}

void court_destroy(struct court *court)
{
    while (court->trials) {
        struct trial *trial = court->trials;
        court->trials = trial->next;
        free(trial->results);
        free(trial);
    }
}

static vec2 typical_motion(const struct capture *capture, const struct convention *convention,
                           const struct sampled_frame *frame)
{
    const struct log_frame *logged = &capture->frames[frame->index];
    if (logged->cut)
        return (vec2){NAN, NAN};
    struct motion_decoding decoding = convention_motion_decoding(convention, capture->width, capture->height);
    float motion[2] = {frame->survey->typical_motion[0], frame->survey->typical_motion[1]};
    motion_decode(&decoding, motion);
    vec2 inside = conversion_of(capture, convention, logged, logged - 1).motion.jitter_inside;
    return (vec2){motion[0] - inside.x, motion[1] - inside.y};
}

/* Things stand still or move smoothly, while jitter that is left in the vectors jumps about. */
static double unsteadiness(const struct sample *sample, const struct convention *convention)
{
    double sum = 0;
    for (int i = 0; i < sample->frame_count; i++) {
        if (!sample->frames[i].is_paired)
            continue;
        vec2 now = typical_motion(sample->capture, convention, &sample->frames[i]);
        vec2 before = typical_motion(sample->capture, convention, &sample->frames[i - 1]);
        float jump = fminf(hypotf(now.x, now.y), hypotf(now.x - before.x, now.y - before.y));
        sum += fminf(jump, 2);
    }
    return sum;
}

struct fit trial_fit_in(const struct sampled_frame *frame, const struct trial *trial)
{
    if (!frame->is_paired)
        return (struct fit){0};
    struct frame_fit fit = probe_fit(frame->survey, trial->results + frame->first_site);
    return (struct fit){.sites = fit.all.sites - fit.off_screen, .matches = fit.all.matches};
}

struct fit trial_fit(const struct sample *sample, const struct trial *trial)
{
    struct fit total = {0};
    for (int i = 0; i < sample->frame_count; i++) {
        struct fit fit = trial_fit_in(&sample->frames[i], trial);
        total.sites += fit.sites;
        total.matches += fit.matches;
    }
    return total;
}

static bool run_batch(struct court *court, struct trial *const *batch, int count, struct error *error)
{
    const struct sample *sample = court->sample;
    struct probe_batch trials = {0};
    gpu_begin(sample->commands);
    for (int i = 0; i < sample->frame_count; i++) {
        const struct sampled_frame *frame = &sample->frames[i];
        if (!frame->is_paired)
            continue;
        for (int trial = 0; trial < count; trial++) {
            trials.trials[trial] = probe_trial_of(sample->capture, &batch[trial]->convention, frame->index);
            vec2 *step = &trials.trials[trial].jitter_step;
            step->x += step->x * batch[trial]->extra_jitter + batch[trial]->nudge.x;
            step->y += step->y * batch[trial]->extra_jitter + batch[trial]->nudge.y;
        }
        struct probe_params params = {
            .first_site = frame->first_site,
            .site_count = frame->survey->site_count,

            .results_per_trial = sample->site_count,
        };
        probe_run(sample->commands, frame[-1].kept, court->buffers, params, &trials, count);
    }
    if (!gpu_submit(sample->commands, error) || !gpu_wait(sample->commands, error))
        return false;
    const struct probe_result *results = court->buffers.results->mapped;
    for (int trial = 0; trial < count; trial++) {
        memcpy(batch[trial]->results, results + trial * sample->site_count,
               sample->site_count * sizeof *results);
        batch[trial]->fits_on_screen = is_good_fit(trial_fit(sample, batch[trial]));
    }
    return true;
}

static struct trial *find_trial(const struct court *court, const struct convention *convention)
{
    struct trial *trial = court->trials;
    while (trial && (trial->nudge.x != 0 || trial->nudge.y != 0 || trial->extra_jitter != 0 ||
                     trial->swaps_axes || !is_same_convention(&trial->convention, convention)))
        trial = trial->next;
    return trial;
}

static struct trial *add_trial(struct court *court, const struct convention *convention)
{
    struct trial *trial = NEW(struct trial);
    *trial = (struct trial){
        .convention = *convention,
        .results = memory_zeroed(court->sample->site_count + 1, sizeof(struct probe_result)),
        .unsteadiness = unsteadiness(court->sample, convention),
        .next = court->trials,
    };
    court->trials = trial;
    return trial;
}

bool court_try(struct court *court, const struct convention *conventions, int count,
               const struct trial **trials, struct error *error)
{
    struct trial *batch[PROBE_BATCH];
    int waiting = 0;
    for (int i = 0; i < count; i++) {
        struct trial *trial = find_trial(court, &conventions[i]);
        if (!trial)
            trial = batch[waiting++] = add_trial(court, &conventions[i]);
        trials[i] = trial;
        if (waiting == PROBE_BATCH || (waiting > 0 && i == count - 1)) {
            if (!run_batch(court, batch, waiting, error))
                return false;
            waiting = 0;
        }
    }
    return true;
}

const struct trial *court_try_one(struct court *court, const struct convention *convention,
                                  struct error *error)
{
    const struct trial *trial;
    return court_try(court, convention, 1, &trial, error) ? trial : NULL;
}

bool court_try_nudged(struct court *court, const struct convention *convention, const vec2 *nudges, int count,
                      const struct trial **trials, struct error *error)
{
    struct trial *batch[PROBE_BATCH];
    for (int i = 0; i < count; i++) {
        trials[i] = batch[i] = add_trial(court, convention);
        batch[i]->nudge = nudges[i];
    }
    return run_batch(court, batch, count, error);
}

bool court_try_magnified(struct court *court, const struct convention *convention, const float *gains,
                         int count, const struct trial **trials, struct error *error)
{
    struct trial *batch[PROBE_BATCH];
    for (int i = 0; i < count; i++) {
        struct convention magnified = *convention;
        magnified.motion_scale[0] *= gains[i];
        magnified.motion_scale[1] *= gains[i];
        trials[i] = batch[i] = add_trial(court, &magnified);
        batch[i]->extra_jitter = gains[i] - 1;
    }
    return run_batch(court, batch, count, error);
}

bool court_try_swapped(struct court *court, const struct convention *conventions, int count,
                       const struct trial **trials, struct error *error)
{
    struct trial *batch[PROBE_BATCH];
    for (int i = 0; i < count; i++) {
        trials[i] = batch[i] = add_trial(court, &conventions[i]);
        batch[i]->swaps_axes = true;
    }
    upload_sites(court, true);
    bool ok = run_batch(court, batch, count, error);
    upload_sites(court, false);
    return ok;
}
