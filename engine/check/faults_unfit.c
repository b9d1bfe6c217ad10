/* Vectors that do not fit, and what they should have been. */
#include "engine/check/faults.h"

#include <stdlib.h>

#include "base/numbers.h"
#include "engine/check/slide.h"

/* Whether, in most frames where enough shapes of a channel move, hardly any is where its vector says. */
static bool are_shapes_lost(const struct sample *sample, const struct trial *best, int channel,
                            struct fit *total)
{
    int judged = 0;
    int lost = 0;
    for (int i = 0; i < sample->frame_count; i++) {
        const struct sampled_frame *frame = &sample->frames[i];
        if (!frame->is_paired)
            continue;
        struct fit fit = probe_fit(frame->survey, best->results + frame->first_site).moving_shapes[channel];
        judged += fit.sites >= 16;
        lost += fit.sites >= 16 && fit_share(fit) < 0.25;
        total->sites += fit.sites;
        total->matches += fit.matches;
    }
    return 3 * lost > 2 * judged;
}

/* Colour alone only gives grounds for suspicion, since an animated screen does not follow its vectors either.
 */
struct misfit {
    bool is_suspected, is_certain;
    struct fit fit;
};

static struct fit fit_sum(struct fit a, struct fit b)
{
    return (struct fit){a.sites + b.sites, a.matches + b.matches};
}

static struct misfit find_lost_shapes(const struct sample *sample, const struct trial *best)
{
    struct fit shapes = {0};
    struct fit outlines = {0};
    bool is_colour_lost = are_shapes_lost(sample, best, PROBE_BRIGHTNESS, &shapes);
    bool is_depth_lost = are_shapes_lost(sample, best, PROBE_DEPTH, &outlines);
    return (struct misfit){
        .is_suspected = is_colour_lost && outlines.sites < 16,
        .is_certain = is_depth_lost && fit_share(shapes) < 0.5,
        .fit = fit_sum(shapes, outlines),
    };
}

/* Slow vectors that are wrong still lead to something similar, but a pixel aside lies something better. Right
 * vectors hold their own at two thirds of the sites or more. */
static bool find_poor_aim(struct court *court, const struct trial *best, struct misfit *misfit,
                          struct error *error)
{
    enum {
        NUDGES = 8
    };
    vec2 nudges[NUDGES];
    for (int i = 0; i < NUDGES; i++) {
        float angle = 2 * (float)M_PI * (float)i / NUDGES;
        nudges[i] = (vec2){cosf(angle), sinf(angle)};
    }
    const struct trial *nudged[NUDGES];
    if (!court_try_nudged(court, &best->convention, nudges, NUDGES, nudged, error))
        return false;
    struct fit fits[2] = {0};
    fit_among_nudges(court->sample, best, nudged, NUDGES, fits);
    struct fit shapes = fits[PROBE_BRIGHTNESS];
    struct fit outlines = fits[PROBE_DEPTH];
    if (shapes.sites >= 300 && fit_share(shapes) < 0.55 &&
        (outlines.sites < 50 || fit_share(outlines) < 0.67))
        *misfit = (struct misfit){
            .is_suspected = true,
            .is_certain = outlines.sites >= 200 && fit_share(outlines) < 0.55,
            .fit = fit_sum(shapes, outlines),
        };
    return true;
}

/* The share of surfaces that have no vector. */
static double still_share(const struct sample *sample)
{
    struct fit still = {0};
    for (int i = 0; i < sample->frame_count; i++) {
        const struct survey *survey = sample->frames[i].survey;
        for (int at = 0; sample->frames[i].is_paired && at < survey->point_count; at++) {
            struct survey_point point = survey->points[at];
            still.sites += is_solid_depth(point.depth);
            still.matches += is_solid_depth(point.depth) && point.motion[0] == 0 && point.motion[1] == 0;
        }
    }
    return fit_share(still);
}

/* Of the many explanations tried on a pattern that repeats, one is bound to do better than the right one. */
static bool is_credible(const struct sample *sample, const struct trial *explanation)
{
    return sample->texture == TEXTURE_VARIED || explanation->fits_on_screen;
}

/* Moves `winner` to the same vectors at another length, or to the camera's motion, if the pictures far prefer
 * it. */
static bool try_other_lengths(const struct search *search, const struct trial **winner, struct error *error)
{
    static const float FACTORS[] = {0.1F, 0.25F, 1 / 3.0F, 0.5F, 0.75F, 1.5F, 2, 3, 4, 10};
    const struct trial *holder = *winner;
    struct convention foils[1 + COUNT_OF(FACTORS)];
    for (size_t i = 0; i < COUNT_OF(foils); i++) {
        foils[i] = holder->convention;
        for (int axis = 0; axis < 2 && i > 0; axis++)
            foils[i].motion_scale[axis] = search->start.motion_scale[axis] * FACTORS[i - 1];
    }
    foils[0].motion_source = MOTION_FROM_CAMERA;
    foils[0].motion_scale[0] = search->start.motion_scale[0];
    foils[0].motion_scale[1] = search->start.motion_scale[1];
    const struct trial *trials[COUNT_OF(foils)];
    if (!court_try(search->court, foils, COUNT_OF(foils), trials, error))
        return false;
    for (size_t i = 0; i < COUNT_OF(foils); i++) {
        struct duel result = duel(search->court->sample, trials[i], *winner);
        if (result.lead == LEAD_CLEAR && (result.is_rout || *winner != holder) &&
            is_credible(search->court->sample, trials[i]))
            *winner = trials[i];
    }
    return true;
}

/* The trial that `best` should have been; NULL on failure. */
static const struct trial *find_better_motion(const struct search *search, const struct trial *best,
                                              struct error *error)
{
    const struct trial *winner = best;
    if (!try_other_lengths(search, &winner, error))
        return NULL;
    if (winner == best)
        return best;
    /* The signs were chosen at the wrong length. */
    struct convention convention = winner->convention;
    winner =
        search_signs(search, &convention, error) ? court_try_one(search->court, &convention, error) : NULL;
    return winner && convention.motion_source == MOTION_FROM_FILE &&
                   !try_other_lengths(search, &winner, error)
               ? NULL
               : winner;
}

static void report_better_motion(struct problems *problems, const struct sample *sample,
                                 const struct trial *best, const struct trial *better)
{
    bool is_still = better->convention.motion_source == MOTION_FROM_CAMERA && !camera_moves(sample);
    char *flags = convention_flags(&better->convention, &sample->capture->convention);
    char *evidence = duel_describe(duel(sample, better, best));
    problems_add(
        problems, "unfit-vectors", true,
        "the motion vectors do not fit the pictures in any known convention: with %s, %s; check that the "
        "right channels are read (--motion-channels) and at what scale, or go on regardless with --no-check",
        is_still ? "no motion at all" : flags, evidence);
    free(flags);
    free(evidence);
}

/* `best` was chosen on the wrong axes, if they are, so its unit and signs say nothing. To be believed, the
 * exchange must also beat `better`, the best other explanation. */
static bool find_swapped_axes(struct problems *problems, const struct search *search,
                              const struct trial *best, const struct trial *better, struct error *error)
{
    enum {
        SIGNS = 4,
        COUNT = SIGNS * (UNIT_NDC + 1)
    };
    const struct sample *sample = search->court->sample;
    struct convention foils[COUNT];
    for (int i = 0; i < COUNT; i++) {
        foils[i] = best->convention;
        foils[i].motion_unit = i / SIGNS;
        foils[i].motion_direction = i & 1 ? MOTION_FROM_PREVIOUS : MOTION_TO_PREVIOUS;
        foils[i].motion_y = i & 2 ? Y_UP : Y_DOWN;
    }
    const struct trial *trials[COUNT];
    if (!court_try_swapped(search->court, foils, COUNT, trials, error))
        return false;
    for (int i = 0; i < COUNT; i++) {
        struct duel result = duel(sample, trials[i], better);
        if (result.lead != LEAD_CLEAR || !(result.is_rout || result.evidence == EVIDENCE_CAMERA) ||
            !is_credible(sample, trials[i]))
            continue;
        const struct capture_plane *planes = sample->capture->buffers[BUFFER_MOTION].planes;
        char *evidence = duel_describe(result);
        problems_add(
            problems, "unfit-vectors", true,
            "the motion vectors do not fit the pictures as they are read: with x and y exchanged, %s; "
            "use --motion-channels %s,%s, or go on regardless with --no-check",
            evidence, planes[1].channel, planes[0].channel);
        free(evidence);
        break;
    }
    return true;
}

/* Where the background's vectors are right, a thing may still seem to move less than its own say, or not at
 * all: light stays behind on a spinning ball or a mirror. Only its outline in depth could show them wrong. */
static bool may_be_shading(const struct sample *sample, const struct trial *best, const struct trial *better)
{
    bool is_shorter = fabsf(better->convention.motion_scale[0]) < fabsf(best->convention.motion_scale[0]);
    return better->convention.motion_source == MOTION_FROM_CAMERA ||
           (is_shorter && !duel(sample, better, best).depth_agrees);
}

bool find_unfit_vectors(struct problems *problems, const struct search *search, const struct trial *best,
                        struct error *error)
{
    const struct sample *sample = search->court->sample;
    bool has_file = best->convention.motion_source == MOTION_FROM_FILE;
    /* Vectors that the matrices bear out are right, whatever an animated screen or a shadow does. */
    struct fit camera = camera_fit(sample, best, CAMERA_AGREEMENT);
    if (fit_share(camera) > 0.5 || !sample->has_motion)
        return true;
    /* A pattern that repeats fits in many places, and in some by chance more closely. */
    bool is_varied = sample->texture == TEXTURE_VARIED;
    if (!is_varied && best->fits_on_screen)
        return true;

    bool is_background_right = fit_share(camera) > 0.1 || (has_file && still_share(sample) > 0.1);
    const struct trial *better = has_file ? find_better_motion(search, best, error) : best;
    if (!better || (has_file && !find_swapped_axes(problems, search, best, better, error)))
        return false;
    if (problems_fatal(problems))
        return true;
    if (better != best && !(is_background_right && may_be_shading(sample, best, better))) {
        report_better_motion(problems, sample, best, better);
        return true;
    }

    struct misfit misfit = find_lost_shapes(sample, best);
    /* Where edges alias in step, right vectors too are bettered by a nudge. */
    if (is_varied && !misfit.is_certain && !is_background_right &&
        !find_poor_aim(search->court, best, &misfit, error))
        return false;
    if (has_file && !misfit.is_certain && !is_background_right &&
        !does_picture_slide(search->court, best, &misfit.is_certain, error))
        return false;
    if (misfit.is_certain && misfit.fit.sites == 0)
        misfit.fit = trial_fit(sample, best);
    if (misfit.is_certain || (misfit.is_suspected && !is_background_right))
        problems_add(
            problems, "unfit-vectors", misfit.is_certain,
            "%s do not fit the pictures in any known convention: they lead only %d of %d patches to their "
            "place in the previous frame; check %s%s",
            has_file ? "the motion vectors" : "the camera's matrices", misfit.fit.matches, misfit.fit.sites,
            has_file
                ? "that the right channels are read, x first (--motion-channels), and belong to these frames"
                : "that \"view\" goes from the world to the camera and belongs to these frames",
            misfit.is_certain ? ", or go on regardless with --no-check" : "");
    else if (camera.sites >= 200 && fit_share(camera) < 0.02 && fit_share(misfit.fit) > 0.5)
        problems_add(
            problems, "camera-disagrees", false,
            "the log's camera matches the motion vectors at only %d of %d sites; unless everything in view "
            "moves, check that \"view\" goes from the world to the camera and belongs to these frames",
            camera.matches, camera.sites);
    return true;
}
