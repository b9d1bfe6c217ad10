#include "engine/check/search.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/numbers.h"
#include "engine/camera.h"
#include "engine/conversion.h"

enum group group_of(enum convention_field field)
{
    if (field == CONVENTION_MOTION_SOURCE || field == CONVENTION_MATRIX_LAYOUT)
        return GROUP_COUNT;
    if (field == CONVENTION_MOTION_JITTER || (field >= CONVENTION_JITTER && field <= CONVENTION_JITTER_Y))
        return GROUP_JITTER;
    return field < CONVENTION_JITTER ? GROUP_MOTION : GROUP_DEPTH;
}

/* ---- Candidates ---- */

/* Earlier ones win ties, so each list grows from the expected convention outwards. */
struct candidates {
    const struct search *search;
    struct convention items[SEARCH_MAX_RIVALS];
    int count;
};

static void add(struct candidates *list, struct convention candidate)
{
    const struct convention *start = &list->search->start;
    for (int field = 0; list->search->keeps_declared && field < CONVENTION_FIELD_COUNT; field++)
        if (convention_is_declared(start, field) && convention_differs(&candidate, start, field))
            return;
    for (int i = 0; i < list->count; i++)
        if (is_same_convention(&list->items[i], &candidate))
            return;
    if (list->count < SEARCH_MAX_RIVALS)
        list->items[list->count++] = candidate;
}

/* Adds every candidate so far again, with this value in a field. */
static void vary(struct candidates *list, enum convention_field field, int value)
{
    for (int i = 0, count = list->count; i < count; i++) {
        struct convention candidate = list->items[i];
        *convention_choice(&candidate, field) = value;
        add(list, candidate);
    }
}

static void vary_all(struct candidates *list, enum convention_field field)
{
    for (int value = 0; CONVENTION_FIELDS[field].choices[value]; value++)
        vary(list, field, value);
}

static bool lens_changes(const struct sample *sample)
{
    for (int i = 0; i < sample->frame_count; i++) {
        const struct log_frame *frame = &sample->capture->frames[sample->frames[i].index];
        vec4 zoom =
            sample->frames[i].is_paired ? camera_zoom_since(frame, frame - 1, (ivec2){1, 1}) : (vec4){0};
        if (fabsf(zoom.x) + fabsf(zoom.z) + fabsf(zoom.w) > 1e-5F)
            return true;
    }
    return false;
}

static void add_packing(struct candidates *list, float bias, int encoding, int unwritten)
{
    struct convention candidate = list->items[0];
    candidate.motion_bias[0] = candidate.motion_bias[1] = bias;
    candidate.motion_encoding = encoding;
    candidate.motion_unwritten = unwritten;
    add(list, candidate);
}

static void list_motion(struct candidates *list)
{
    const struct stored_values *values = &list->search->values;
    const struct convention first = list->items[0];
    if (first.motion_source == MOTION_FROM_CAMERA)
        return;
    if (lens_changes(list->search->court->sample))
        vary_all(list, CONVENTION_MOTION_ZOOM);
    if (values->may_be_biased) {
        int cleared = values->has_marker[UNWRITTEN_X_ZERO] ? UNWRITTEN_X_ZERO : first.motion_unwritten;
        add_packing(list, 0.5F, ENCODING_PLAIN, cleared);
        add_packing(list, 0, ENCODING_UNREAL, cleared);
        add_packing(list, 0, ENCODING_UNREAL_SQRT, cleared);
    } else {
        add_packing(list, 0, ENCODING_PLAIN, first.motion_unwritten);
        vary(list, CONVENTION_MOTION_UNWRITTEN, UNWRITTEN_NONE);
        for (int marker = UNWRITTEN_MINUS_ONE; marker <= UNWRITTEN_ABOVE_ONE; marker++)
            if (values->has_marker[marker])
                add_packing(list, 0, ENCODING_PLAIN, marker);
        if (values->has_marker[UNWRITTEN_ZERO] && camera_moves(list->search->court->sample))
            add_packing(list, 0, ENCODING_PLAIN, UNWRITTEN_ZERO);
    }

    vary_all(list, CONVENTION_MOTION_Y);
    vary_all(list, CONVENTION_MOTION_DIRECTION);
    vary_all(list, CONVENTION_MOTION_UNIT);
}

/* Jitter stays within one pixel, and a unit that shrinks it to nothing is no better than none. */
static bool is_plausible_unit(const struct capture *capture, struct convention convention, int unit)
{
    convention.jitter_unit = unit;
    vec2 low = {INFINITY, INFINITY};
    vec2 high = {-INFINITY, -INFINITY};
    float reach = 0;
    for (int i = 0; i < MIN(capture->frame_count, 64); i++) {
        vec2 jitter = conversion_jitter(capture, &convention, &capture->frames[i]);
        low = (vec2){MIN(low.x, jitter.x), MIN(low.y, jitter.y)};
        high = (vec2){MAX(high.x, jitter.x), MAX(high.y, jitter.y)};
        reach = MAX(reach, MAX(fabsf(jitter.x), fabsf(jitter.y)));
    }
    return reach > 0.04F && reach < 1.1F && high.x - low.x < 1.1F && high.y - low.y < 1.1F;
}

static void list_jitter(struct candidates *list)
{
    const struct capture *capture = list->search->court->sample->capture;
    struct convention candidate = list->items[0];
    if (capture->has_logged_jitter && candidate.jitter != JITTER_HALTON &&
        candidate.jitter != JITTER_ZERO_HALTON) {
        candidate.jitter = JITTER_LOG;
        for (candidate.jitter_unit = UNIT_PIXELS; candidate.jitter_unit <= UNIT_NDC; candidate.jitter_unit++)
            if (is_plausible_unit(capture, candidate, candidate.jitter_unit))
                add(list, candidate);
    } else {
        for (int i = 0; i < 4; i++) {
            candidate.jitter = i < 3 ? JITTER_HALTON : JITTER_ZERO_HALTON;
            candidate.jitter_phases = 8 << i % 3;
            add(list, candidate);
        }
    }
    vary_all(list, CONVENTION_JITTER_Y);
    vary_all(list, CONVENTION_JITTER_X);
    if (candidate.motion_source == MOTION_FROM_FILE)
        vary_all(list, CONVENTION_MOTION_JITTER);
    candidate = list->items[0];
    candidate.jitter = JITTER_NONE;
    add(list, candidate);
}

/* The convention under which every depth is `factor` times as far. */
static struct convention with_depth_scaled(const struct sample *sample, struct convention convention,
                                           double factor)
{
    struct clip_planes planes = {.near = 1};
    camera_clip_planes(&sample->capture->frames[sample->frames[0].index], &planes);
    bool is_buffer = convention.depth_kind == DEPTH_DEVICE || convention.depth_kind == DEPTH_REVERSED;
    float *scale = is_buffer ? &convention.depth_near : &convention.depth_scale;
    double scaled = factor * (*scale > 0 ? *scale : planes.near);
    double last_digit = pow(10, floor(log10(scaled)) - 2);
    *scale = (float)(round(scaled / last_digit) * last_digit);
    return convention;
}

static void list_depth(struct candidates *list)
{
    const struct stored_values *values = &list->search->values;
    const struct sample *sample = list->search->court->sample;
    bool is_measurable = camera_moves(sample);
    vary(list, CONVENTION_DEPTH_KIND, DEPTH_LINEAR);
    if (fits_depth_buffer(values)) {
        vary(list, CONVENTION_DEPTH_KIND, DEPTH_REVERSED);
        vary(list, CONVENTION_DEPTH_KIND, DEPTH_DEVICE);
    }
    if (values->median_depth < 2)
        vary(list, CONVENTION_DEPTH_KIND, DEPTH_INVERSE);
    if (!is_measurable)
        return;
    vary(list, CONVENTION_DEPTH_KIND, DEPTH_RADIAL);
    /* With no vectors to measure the scale by, try its usual faults: centimetres, and where clip z starts. */
    static const double FACTORS[] = {0.5, 2, 0.01, 100};
    for (size_t i = 0; list->items[0].motion_source == MOTION_FROM_CAMERA && i < COUNT_OF(FACTORS); i++)
        add(list, with_depth_scaled(sample, list->items[0], FACTORS[i]));
    struct convention flipped = list->items[0];
    flipped.clip_y = !flipped.clip_y;
    add(list, flipped);
}

bool search_rivals(const struct search *search, const struct convention *centre, enum group group,
                   struct rivals *rivals, struct error *error)
{
    static void (*const LISTERS[GROUP_COUNT])(struct candidates *) = {list_motion, list_jitter, list_depth};
    struct candidates *list = NEW(struct candidates);
    *list = (struct candidates){.search = search, .items = {*centre}, .count = 1};
    for (int field = 0; field < CONVENTION_FIELD_COUNT; field++)
        if (group_of(field) == group)
            convention_copy_field(&list->items[0], &search->start, field, search->start.origin[field]);
    LISTERS[group](list);
    rivals->count = list->count;
    bool ok = court_try(search->court, list->items, list->count, rivals->trials, error);
    free(list);
    return ok;
}

/* ---- The search ---- */

static const struct trial *winner_of(const struct sample *sample, const struct rivals *rivals)
{
    /* A second pass lets those that drew with an early holder meet the last one. */
    const struct trial *winner = rivals->trials[0];
    for (int i = 1; i < 2 * rivals->count; i++) {
        const struct trial *rival = rivals->trials[i % rivals->count];
        if (i == rivals->count && winner == rivals->trials[0])
            break;
        if (rival != winner && duel(sample, rival, winner).lead >= LEAD_LIKELY)
            winner = rival;
    }
    return winner;
}

static bool search_group(const struct search *search, struct convention *best, enum group group,
                         struct error *error)
{
    struct rivals rivals;
    if (!search_rivals(search, best, group, &rivals, error))
        return false;
    *best = winner_of(search->court->sample, &rivals)->convention;
    return true;
}

/* Over a few frames, a wrong sign in slow motion and a wrong sign in the jitter can each hide the other. */
bool search_signs(const struct search *search, struct convention *best, struct error *error)
{
    struct candidates *list = NEW(struct candidates);
    *list = (struct candidates){.search = search, .items = {*best}, .count = 1};
    if (best->motion_source == MOTION_FROM_FILE) {
        vary_all(list, CONVENTION_MOTION_Y);
        vary_all(list, CONVENTION_MOTION_DIRECTION);
    }
    if (best->jitter != JITTER_NONE) {
        vary_all(list, CONVENTION_JITTER_Y);
        vary_all(list, CONVENTION_JITTER_X);
    }
    struct rivals rivals = {.count = list->count};
    bool ok = court_try(search->court, list->items, list->count, rivals.trials, error);
    if (ok)
        *best = winner_of(search->court->sample, &rivals)->convention;
    free(list);
    return ok;
}

/* The factor on every depth that would make a still point's motion equal the vectors. Parallax goes as
 * 1 / depth, so it follows from the camera's motion at the present depth and at infinity. */
static double fit_depth_factor(const struct sample *sample, const struct trial *const trials[3])
{
    float *factors = memory_zeroed(sample->site_count + 1, sizeof(float));
    int count = 0;
    for (int site = 0; site < sample->site_count; site++) {
        vec2 stored = trials[0]->results[site].motion;
        vec2 near = trials[1]->results[site].motion;
        vec2 far = trials[2]->results[site].motion;
        vec2 parallax = {near.x - far.x, near.y - far.y};
        float factor = (parallax.x * parallax.x + parallax.y * parallax.y) /
                       (parallax.x * (stored.x - far.x) + parallax.y * (stored.y - far.y));
        if (factor > 1e-4F && factor < 1e4F && trials[0]->results[site].camera_gap != PROBE_NO_CAMERA)
            factors[count++] = factor;
    }
    double factor = quantile(factors, count, 0.5);
    free(factors);
    return factor;
}

/* Where vectors and camera disagree nearly everywhere, depth may be in another unit than the matrices. */
static bool search_depth_scale(const struct search *search, struct convention *best, struct error *error)
{
    const struct sample *sample = search->court->sample;
    const struct trial *trials[3] = {court_try_one(search->court, best, error)};
    if (!trials[0])
        return false;
    /* Loose, because a far plane that is also off leaves a little that no factor explains. */
    const float tolerance = 0.1F;
    struct fit before = camera_fit(sample, trials[0], tolerance);
    if (before.sites < 50 || fit_share(before) > 0.2)
        return true;

    /* A step towards the camera makes the first factor only approximate. */
    struct convention scaled = *best;
    for (int attempt = 0; attempt < 2; attempt++) {
        struct convention still[2] = {scaled, with_depth_scaled(sample, scaled, 1e6)};
        still[0].motion_source = still[1].motion_source = MOTION_FROM_CAMERA;
        still[1].depth_far = INFINITY;
        if (!court_try(search->court, still, 2, trials + 1, error))
            return false;
        double factor = fit_depth_factor(sample, trials);
        if (isnan(factor))
            return true;
        scaled = with_depth_scaled(sample, scaled, factor);
    }
    struct candidates *allowed = NEW(struct candidates);
    allowed->search = search;
    add(allowed, scaled);
    bool is_allowed = allowed->count == 1;
    free(allowed);
    const struct trial *after = court_try_one(search->court, &scaled, error);
    if (after && is_allowed && fit_share(camera_fit(sample, after, tolerance)) > 0.5)
        *best = scaled;
    return after;
}

const struct trial *search_best(const struct search *search, struct error *error)
{
    /* Motion comes first, as its errors are the largest. No jitter is never more than half as wrong as jitter
     * with the wrong sign, and it is right for vectors that have the jitter in them. */
    struct convention best = search->start;
    best.jitter = JITTER_NONE;
    if (!search_group(search, &best, best.motion_source == MOTION_FROM_FILE ? GROUP_MOTION : GROUP_DEPTH,
                      error))
        return NULL;
    for (int round = 0; round < 3; round++) {
        if (!search_group(search, &best, GROUP_JITTER, error))
            return NULL;
        struct convention before = best;
        if (!search_group(search, &best, GROUP_DEPTH, error) ||
            !search_group(search, &best, GROUP_MOTION, error) || !search_signs(search, &best, error) ||
            !search_depth_scale(search, &best, error))
            return NULL;
        if (is_same_convention(&before, &best))
            break;
    }
    return court_try_one(search->court, &best, error);
}
