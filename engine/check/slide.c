#include "engine/check/slide.h"

#include <stdlib.h>

#include "base/numbers.h"

/* The share of a paired frame's patches that a trial finds again; 0 where few are on the screen. */
static double share_found(const struct sampled_frame *frame, const struct trial *trial)
{
    struct frame_fit fit = probe_fit(frame->survey, trial->results + frame->first_site);
    fit.all.sites -= fit.off_screen;
    return fit.all.sites >= 32 ? fit_share(fit.all) : 0;
}

/* A screen among plain surfaces holds every patch that can be followed, yet is not the picture. */
static bool does_texture_span(const struct capture *capture, const struct survey *survey)
{
    ivec2 least = {capture->width, capture->height}, most = {0};
    for (int i = 0; i < survey->site_count; i++) {
        ivec2 corner = survey->sites[i].corner;
        if (isinf(survey->roughness[i]))
            continue;
        least = (ivec2){MIN(least.x, corner.x), MIN(least.y, corner.y)};
        most = (ivec2){MAX(most.x, corner.x), MAX(most.y, corner.y)};
    }
    return 5 * (most.x - least.x) > 4 * capture->width && 5 * (most.y - least.y) > 4 * capture->height;
}

bool does_picture_slide(struct court *court, const struct trial *best, bool *does_slide, struct error *error)
{
    enum {
        REACH = 7,
        SIDE = 2 * REACH + 1
    };
    const struct sample *sample = court->sample;
    *does_slide = false;
    if (best->fits_on_screen || trial_fit(sample, best).sites < 32)
        return true;

    struct convention unmoved = best->convention;
    unmoved.motion_source = MOTION_FROM_CAMERA;
    /* Jitter that nobody knows of could account for a shift of one pixel. */
    double near[SAMPLE_MAX_FRAMES] = {0}, far[SAMPLE_MAX_FRAMES] = {0};
    for (int y = -REACH; y <= REACH; y++) {
        vec2 shifts[SIDE];
        const struct trial *trials[SIDE];
        for (int x = -REACH; x <= REACH; x++)
            shifts[x + REACH] = (vec2){(float)x, (float)y};
        if (!court_try_nudged(court, &unmoved, shifts, SIDE, trials, error))
            return false;
        for (int x = -REACH; x <= REACH; x++) {
            double *shares = abs(x) > 1 || abs(y) > 1 ? far : near;
            for (int i = 0; i < sample->frame_count; i++)
                if (sample->frames[i].is_paired)
                    shares[i] = fmax(shares[i], share_found(&sample->frames[i], trials[x + REACH]));
        }
    }
    int sliding = 0;
    for (int i = 0; i < sample->frame_count; i++) {
        const struct sampled_frame *frame = &sample->frames[i];
        /* Whole shifts find only half of a fine texture that moved by a fraction more. */
        sliding += far[i] > near[i] && far[i] > 0.4 + 4 * share_found(frame, best) &&
                   does_texture_span(sample->capture, frame->survey);
    }
    *does_slide = 3 * sliding > 2 * sample->pair_count;
    return true;
}
