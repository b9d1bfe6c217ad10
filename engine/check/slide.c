#include "engine/check/slide.h"

#include <stdlib.h>

#include "base/numbers.h"

/* The share of a paired frame's patches that a trial finds again; 0 where few are on the screen. */
static double share_found(const struct sampled_frame *frame, const struct trial *trial)
{
    struct fit fit = trial_fit_in(frame, trial);
    return fit.sites >= 32 ? fit_share(fit) : 0;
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

struct shift {
    ivec2 pixels;
    double share;
};

/* For each paired frame, the whole shift under which most of it is found again. */
static bool find_shifts(struct court *court, const struct convention *convention, struct shift *shifts,
                        struct error *error)
{
    enum {
        REACH = 7,
        SIDE = 2 * REACH + 1
    };
    const struct sample *sample = court->sample;
    struct convention unmoved = *convention;
    unmoved.motion_source = MOTION_FROM_CAMERA;
    for (int y = -REACH; y <= REACH; y++) {
        vec2 nudges[SIDE];
        const struct trial *trials[SIDE];
        for (int x = -REACH; x <= REACH; x++)
            nudges[x + REACH] = (vec2){(float)x, (float)y};
        if (!court_try_nudged(court, &unmoved, nudges, SIDE, trials, error))
            return false;
        for (int i = 0; i < sample->frame_count; i++)
            for (int x = -REACH; sample->frames[i].is_paired && x <= REACH; x++) {
                double share = share_found(&sample->frames[i], trials[x + REACH]);
                if (share > shifts[i].share)
                    shifts[i] = (struct shift){{x, y}, share};
            }
    }
    return true;
}

static int pixels_apart(ivec2 a, ivec2 b)
{
    return MAX(abs(a.x - b.x), abs(a.y - b.y));
}

static bool has_slid(const struct sample *sample, int index, const struct trial *best, struct shift shift)
{
    /* Jitter that nobody knows of could account for one pixel. Whole shifts find only half of a fine texture
     * that moved by a fraction more. */
    const struct sampled_frame *frame = &sample->frames[index];
    return pixels_apart(shift.pixels, (ivec2){0}) > 1 && shift.share > 0.4 + 4 * share_found(frame, best) &&
           does_texture_span(sample->capture, frame->survey);
}

bool does_picture_slide(struct court *court, const struct trial *best, bool *does_slide, struct error *error)
{
    const struct sample *sample = court->sample;
    *does_slide = false;
    if (best->fits_on_screen || trial_fit(sample, best).sites < 32)
        return true;
    struct shift shifts[SAMPLE_MAX_FRAMES] = {0};
    if (!find_shifts(court, &best->convention, shifts, error))
        return false;

    /* The moire of a still pattern slides too, but back and forth with the jitter. */
    int steps = 0, steady = 0;
    for (int i = 1; i < sample->frame_count; i++) {
        if (!sample->frames[i].is_paired || !sample->frames[i - 1].is_paired)
            continue;
        steps++;
        steady += has_slid(sample, i, best, shifts[i]) && has_slid(sample, i - 1, best, shifts[i - 1]) &&
                  pixels_apart(shifts[i].pixels, shifts[i - 1].pixels) <= 1;
    }
    *does_slide = steady >= 2 && (sample->texture == TEXTURE_VARIED ? 2 * steady > steps : steady == steps);
    return true;
}
