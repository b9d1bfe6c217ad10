#include "engine/check/faults.h"

#include <stdlib.h>

#include "engine/conversion.h"
#include "shaders/planes.h"

/* ---- Empty vectors ---- */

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

/* One change alone may be something that was switched on or off, or a cut that the log does not flag. */
static bool do_surfaces_move(struct sample *sample, bool *do_move, struct error *error)
{
    int steps = 0;
    int changes = 0;
    for (int i = 1; i < sample->frame_count; i++) {
        double share;
        if (!is_one_shot(sample->capture, sample->frames[i - 1].index, sample->frames[i].index))
            continue;
        if (!sample_depth_change(sample, i - 1, i, &share, error))
            return false;
        steps++;
        changes += share > 2e-4;
    }
    *do_move = changes >= MIN(steps, 2);
    return true;
}

bool find_empty_vectors(struct problems *problems, struct court *court, struct error *error)
{
    struct sample *sample = court->sample;
    const struct capture *capture = sample->capture;
    int unwritten = capture->convention.motion_unwritten;
    bool has_file = capture->convention.motion_source == MOTION_FROM_FILE;
    if (!has_file || unwritten == UNWRITTEN_ZERO || unwritten == UNWRITTEN_X_ZERO ||
        !are_vectors_empty(sample))
        return true;

    struct convention conventions[2] = {capture->convention, capture->convention};
    conventions[0].jitter = conventions[1].jitter = JITTER_NONE;
    conventions[0].motion_zoom = MOTION_ZOOM_EXCLUDED; /* then a zoom alone rightly leaves them empty */
    conventions[1].motion_source = MOTION_FROM_CAMERA;
    const struct trial *trials[2];
    bool do_move = false;
    if (!court_try(court, conventions, 2, trials, error))
        return false;
    bool follows_camera = duel(sample, trials[1], trials[0]).lead == LEAD_CLEAR;
    if (!follows_camera && !do_surfaces_move(sample, &do_move, error))
        return false;
    if (!follows_camera && !do_move)
        return true;

    const struct capture_buffer *motion = &capture->buffers[BUFFER_MOTION];
    char *pattern = pattern_text(&capture->files[motion->file].pattern);
    problems_add(
        problems, "empty-vectors", true,
        "the motion pass (%s, %s in %s) is empty, although %s; write it again (Blender leaves it empty "
        "while motion blur is on), or use the camera's motion alone with --motion-source camera",
        motion->planes[0].channel, motion->planes[1].channel, pattern,
        follows_camera ? "the camera moves" : "things move in the depth buffer");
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

/* Whether the pictures clearly prefer the vectors at another length, or the camera's motion to them. */
static bool find_better_motion(struct problems *problems, struct court *court, const struct trial *best,
                               struct error *error)
{
    static const float FACTORS[] = {1e-6F, 0.1F, 0.25F, 1 / 3.0F, 0.5F, 0.75F, 1.5F, 2, 3, 4, 10};
    struct convention foils[COUNT_OF(FACTORS) + 1];
    for (size_t i = 0; i < COUNT_OF(foils); i++) {
        foils[i] = best->convention;
        for (int axis = 0; axis < 2 && i < COUNT_OF(FACTORS); axis++)
            foils[i].motion_scale[axis] *= FACTORS[i];
    }
    foils[COUNT_OF(FACTORS)].motion_source = MOTION_FROM_CAMERA;
    const struct trial *trials[COUNT_OF(foils)];
    if (!court_try(court, foils, COUNT_OF(foils), trials, error))
        return false;

    const struct trial *winner = best;
    for (size_t i = 0; i < COUNT_OF(foils); i++)
        if (duel(court->sample, trials[i], winner).lead >= (winner == best ? LEAD_CLEAR : LEAD_LIKELY))
            winner = trials[i];
    if (winner == best)
        return true;
    char *flags = convention_flags(&winner->convention, &court->sample->capture->convention);
    char *evidence = duel_describe(duel(court->sample, winner, best));
    bool is_still =
        winner == trials[0] || (winner == trials[COUNT_OF(FACTORS)] && !camera_moves(court->sample));
    if (is_still)
        problems_add(
            problems, "unfit-vectors", true,
            "the motion vectors do not fit the pictures: with no motion at all, %s; check that the right "
            "channels are read (--motion-channels), or go on regardless with --no-check",
            evidence);
    else
        problems_add(
            problems, "unfit-vectors", true,
            "the motion vectors do not fit the pictures in any known convention: with %s, %s; use those "
            "flags or the exact scale, or go on regardless with --no-check",
            flags, evidence);
    free(flags);
    free(evidence);
    return true;
}

bool find_unfit_vectors(struct problems *problems, struct court *court, const struct trial *best,
                        struct error *error)
{
    const struct sample *sample = court->sample;
    bool has_file = best->convention.motion_source == MOTION_FROM_FILE;
    /* Vectors that the matrices bear out are right, whatever an animated screen or a shadow does. */
    struct fit camera = camera_fit(sample, best);
    if (fit_share(camera) > 0.5 || !sample->has_motion)
        return true;

    struct fit shapes = {0};
    struct fit silhouettes = {0};
    bool is_colour_lost = are_shapes_lost(sample, best, PROBE_BRIGHTNESS, &shapes);
    bool is_depth_lost = are_shapes_lost(sample, best, PROBE_DEPTH, &silhouettes);
    bool is_lost = is_depth_lost && fit_share(shapes) < 0.5;
    int earlier_count = problems->count;
    if (has_file && !find_better_motion(problems, court, best, error))
        return false;
    if (problems->count > earlier_count)
        return true;

    if (is_lost || (is_colour_lost && silhouettes.sites < 16))
        problems_add(
            problems, "unfit-vectors", is_lost,
            "%s do not fit the pictures in any known convention: they lead only %d of %d moving patches "
            "to their place in the previous frame; check %s%s",
            has_file ? "the motion vectors" : "the camera's matrices", shapes.matches + silhouettes.matches,
            shapes.sites + silhouettes.sites,
            has_file ? "that the right channels are read (--motion-channels) and belong to these frames"
                     : "that \"view\" goes from the world to the camera and belongs to these frames",
            is_lost ? ", or go on regardless with --no-check" : "");
    else if (camera.sites >= 200 && fit_share(camera) < 0.02 && fit_share(shapes) > 0.5)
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

void find_empty_alpha(struct problems *problems, const struct sample *sample)
{
    for (int i = 0; i < sample->frame_count; i++)
        if (!sample->frames[i].survey->is_alpha_empty)
            return;
    problems_add(
        problems, "empty-alpha", false,
        "colour's alpha is 0 even where surfaces show, so the output is transparent; leave it out with "
        "--color-channels R,G,B");
}
