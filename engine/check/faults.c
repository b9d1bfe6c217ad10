#include "engine/check/faults.h"

#include <stdlib.h>

#include "engine/check/slide.h"
#include "engine/conversion.h"
#include "shaders/planes.h"

/* ---- Empty vectors ---- */

static const double LEAST_CHANGE = 2e-4; /* of the picture, to count as motion */

static bool are_vectors_empty(const struct sample *sample)
{
    const struct capture *capture = sample->capture;
    struct motion_decoding decoding =
        convention_motion_decoding(&capture->convention, capture->width, capture->height);
    for (int i = 0; i < sample->frame_count; i++) {
        const struct survey *survey = sample->frames[i].survey;
        const float *stored = survey->points[0].motion;
        bool is_zero = (stored[0] == 0 && stored[1] == 0) ||
                       (stored[0] == decoding.bias[0] && stored[1] == decoding.bias[1]);
        if (sample->frames[i].is_paired && !(survey->is_motion_uniform && is_zero))
            return false;
    }
    return sample->pair_count > 0;
}

static bool is_one_shot(const struct capture *capture, int first, int last)
{
    while (first < last && !capture->frames[first + 1].cut)
        first++;
    return first == last;
}

/* The next frame of the same shot that has the same jitter, or -1. */
static int next_in_phase(const struct capture *capture, const struct convention *convention, int index)
{
    vec2 jitter = conversion_jitter(capture, convention, &capture->frames[index]);
    for (int next = index + 1; next < capture->frame_count && !capture->frames[next].cut; next++) {
        vec2 other = conversion_jitter(capture, convention, &capture->frames[next]);
        if (hypotf(other.x - jitter.x, other.y - jitter.y) < 1e-3F)
            return next;
    }
    return -1;
}

/* One change alone may be something that was switched on or off, or a cut that the log does not flag. */
static bool do_surfaces_move(struct sample *sample, const struct convention *convention, bool *do_move,
                             struct error *error)
{
    int steps = 0;
    int changes = 0;
    const struct sampled_frame *changed = NULL;
    for (int i = 1; i < sample->frame_count; i++) {
        double share;
        if (!is_one_shot(sample->capture, sample->frames[i - 1].index, sample->frames[i].index))
            continue;
        if (!sample_depth_change(sample, &sample->frames[i - 1], sample->frames[i].index, &share, error))
            return false;
        steps++;
        if (share > LEAST_CHANGE && share < 0.9 && changes++ == 0) /* past that, the scene was replaced */
            changed = &sample->frames[i - 1];
    }
    *do_move = changes >= MIN(steps, 2);

    /* The moire of a far fence sweeps over broad areas too, but is back when the jitter is. */
    int in_phase = *do_move && changed ? next_in_phase(sample->capture, convention, changed->index) : -1;
    if (in_phase < 0)
        return true;
    double share;
    if (!sample_depth_change(sample, changed, in_phase, &share, error))
        return false;
    *do_move = share > LEAST_CHANGE;
    return true;
}

bool find_empty_vectors(struct problems *problems, struct court *court, const struct trial *best,
                        struct error *error)
{
    struct sample *sample = court->sample;
    const struct capture *capture = sample->capture;
    int unwritten = capture->convention.motion_unwritten;
    bool has_file = capture->convention.motion_source == MOTION_FROM_FILE;
    if (!has_file || unwritten == UNWRITTEN_ZERO || unwritten == UNWRITTEN_X_ZERO ||
        !are_vectors_empty(sample))
        return true;

    /* Where the camera moves, the search has taken every zero for a marker. */
    bool follows_camera = best->convention.motion_unwritten == UNWRITTEN_ZERO;
    bool do_move = false, does_slide = false;
    if (!follows_camera && !do_surfaces_move(sample, &best->convention, &do_move, error))
        return false;
    if (!follows_camera && !do_move && !does_picture_slide(court, best, &does_slide, error))
        return false;
    if (!follows_camera && !do_move && !does_slide)
        return true;

    const struct capture_buffer *motion = &capture->buffers[BUFFER_MOTION];
    char *pattern = pattern_text(&capture->files[motion->file].pattern);
    problems_add(
        problems, "empty-vectors", true,
        "the motion pass (%s, %s in %s) is empty, although %s; write it again (Blender leaves it empty "
        "while motion blur is on), or use the camera's motion alone with --motion-source camera",
        motion->planes[0].channel, motion->planes[1].channel, pattern,
        follows_camera ? "the camera moves"
        : does_slide   ? "the whole picture moves"
                       : "things move in the depth buffer");
    free(pattern);
    return true;
}

/* ---- Vectors that do not fit ---- */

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

/* ---- Precision ---- */

static void measure_depth_step(struct precision *precision, const struct sample *sample,
                               const struct stored_values *values, const struct convention *convention)
{
    const struct log_frame *frame = &sample->capture->frames[sample->frames[0].index];
    struct depth_conversion how = conversion_of(sample->capture, convention, frame, NULL).depth;
    /* The derivative of the curve, times the step of the stored value. */
    double t = fabsf(values->median_depth - how.origin);
    double divisor = how.curve.z * t + how.curve.w;
    precision->depth = (how.curve.x * t + how.curve.y) / divisor;
    precision->depth_step = fabsf(how.curve.x * how.curve.w - how.curve.y * how.curve.z) /
                            (divisor * divisor) *
                            (isnan(t) ? NAN : plane_step(values->depth_type, values->median_depth));
}

static double motion_step(const struct capture *capture, const struct convention *convention, int type)
{
    struct motion_decoding decoding = convention_motion_decoding(convention, capture->width, capture->height);
    double step = 0;
    /* A bias of 0.5 has steps twice as long on one side as on the other. */
    for (int pixels = -1; pixels <= 1; pixels += 2) {
        float stored[2] = {(float)pixels, (float)pixels};
        motion_encode(&decoding, stored);
        float next[2] = {stored[0] + plane_step(type, stored[0]), stored[1] + plane_step(type, stored[1])};
        motion_decode(&decoding, stored);
        motion_decode(&decoding, next);
        step = fmax(step, fmaxf(fabsf(next[0] - stored[0]), fabsf(next[1] - stored[1])));
    }
    return step;
}

struct precision find_coarse_values(struct problems *problems, const struct sample *sample,
                                    const struct stored_values *values, const struct convention *convention)
{
    struct precision precision = {.motion_step = NAN};
    measure_depth_step(&precision, sample, values, convention);
    if (precision.depth_step > 0.01 * precision.depth)
        problems_add(
            problems, "coarse-depth", false,
            "depth comes in steps of %.3g scene units at a distance of %.3g, so surfaces closer together "
            "than that cannot be told apart; save it as 32-bit float",
            precision.depth_step, precision.depth);
    if (convention->motion_source == MOTION_FROM_CAMERA)
        return precision;
    precision.motion_step = motion_step(sample->capture, convention, values->motion_type);
    if (precision.motion_step > 0.1)
        problems_add(
            problems, "coarse-motion", precision.motion_step > 0.5,
            "motion comes in steps of %.2f pixels, which %s; save it as 32-bit float, or use the camera's "
            "motion alone with --motion-source camera",
            precision.motion_step,
            precision.motion_step > 0.5 ? "is too coarse to resolve" : "softens the result");
    return precision;
}

/* ---- Alpha ---- */

/* Premultiplied light may lack coverage here and there, as a glow does, but not on nearly every surface. */
bool find_false_alpha(struct problems *problems, const struct sample *sample)
{
    struct alpha_counts sum = {0};
    for (int i = 0; i < sample->frame_count; i++) {
        const struct alpha_counts *counts = &sample->frames[i].survey->alpha;
        sum.lit += counts->lit;
        sum.hidden += counts->hidden;
        sum.lit_surfaces += counts->lit_surfaces;
        sum.hidden_surfaces += counts->hidden_surfaces;
        sum.out_of_range += counts->out_of_range;
    }
    bool hides = (sum.lit > 0 && sum.hidden == sum.lit) || 10 * sum.hidden_surfaces > 9 * sum.lit_surfaces;
    bool is_data = 4 * sum.out_of_range > sum.lit;
    if (hides || is_data)
        problems_add(
            problems, "false-alpha", false,
            "colour's alpha is %s where things show, so it is not coverage: PNG and rgba outputs are "
            "opaque, and EXR keeps it unless --no-alpha is given",
            is_data ? "outside 0..1" : "0");
    return hides || is_data;
}
