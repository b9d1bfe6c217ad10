#include "engine/check/examination.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/numbers.h"
#include "engine/camera.h"
#include "engine/check/faults.h"
#include "engine/check/log_faults.h"

const char *const VERDICT_NAMES[] = {
    [VERDICT_NONE] = "none",
    [VERDICT_CONFIRMED] = "confirmed",
    [VERDICT_FOUND] = "found",
    [VERDICT_UNDECIDED] = "undecided",
    [VERDICT_CONTRADICTED] = "contradicted",
    [VERDICT_AMBIGUOUS] = "ambiguous",
};

struct hearing {
    struct examination *examination;
    const struct sample *sample;
    const struct convention *expected; /* the capture's */
    bool is_trusted;                   /* the native layout or an engine gives reason to expect it */
    struct search search;
    struct depth_guess depth_guess;
    const struct trial *best;
};

/* ---- Choosing the convention ---- */

static bool changes_declared(const struct convention *convention, const struct convention *expected)
{
    for (int field = 0; field < CONVENTION_FIELD_COUNT; field++)
        if (convention_is_declared(expected, field) && convention_differs(convention, expected, field))
            return true;
    return false;
}

static void copy_group(struct convention *to, const struct convention *from, enum group group)
{
    for (int field = 0; field < CONVENTION_FIELD_COUNT; field++)
        if (group_of(field) == group)
            convention_copy_field(to, from, field, from->origin[field]);
}

/* Whether only clear evidence may change a group. Jitter that the log does not give is mostly not there, and
 * the values have already had their say on depth. */
static bool is_expected_firmly(const struct hearing *hearing, enum group group)
{
    const struct capture *capture = hearing->sample->capture;
    return group == GROUP_DEPTH || (group == GROUP_JITTER && !capture->has_logged_jitter);
}

/* A pattern finer than two pixels shows as moire, which follows jitter and motion many times over and often
 * the other way. If that explains the pictures better than `best` does, they say nothing against `start`. */
static bool keep_start_under_moire(struct hearing *hearing, const struct trial *start, struct error *error)
{
    static const float GAINS[] = {-20,  -14,  -10,  -7, -5, -3.5F, -2.5F, -1.8F,
                                  1.8F, 2.5F, 3.5F, 5,  7,  10,    14,    20};
    const struct trial *trials[COUNT_OF(GAINS)];
    if (!court_try_magnified(hearing->search.court, &start->convention, GAINS, COUNT_OF(GAINS), trials,
                             error))
        return false;
    for (size_t i = 0; i < COUNT_OF(GAINS) && hearing->best != start; i++) {
        struct duel result = duel(hearing->sample, trials[i], hearing->best);
        if (result.lead >= LEAD_LIKELY && result.evidence == EVIDENCE_PICTURES)
            hearing->best = start;
    }
    return true;
}

/* Vectors in screens, read as pixels, all but vanish. That is so unlike a real shot that less evidence will
 * do against it. */
static int lead_to_overrule(const struct hearing *hearing, const struct convention *start)
{
    const float next_to_nothing = 0.03F;
    bool is_unit_in_doubt = hearing->best->convention.motion_unit != start->motion_unit &&
                            !convention_is_declared(start, CONVENTION_MOTION_UNIT) &&
                            sample_largest_vector(hearing->sample, start) < next_to_nothing;
    return is_unit_in_doubt ? LEAD_LIKELY : LEAD_CLEAR;
}

/* Goes back to the start where the evidence against it is not clear. */
static bool drop_doubtful_changes(struct hearing *hearing, struct error *error)
{
    struct court *court = hearing->search.court;
    for (int group = 0; group < GROUP_COUNT; group++) {
        struct convention unchanged = hearing->best->convention;
        copy_group(&unchanged, &hearing->search.start, group);
        const struct trial *trial = court_try_one(court, &unchanged, error);
        if (!trial)
            return false;
        if (is_expected_firmly(hearing, group) &&
            duel(hearing->sample, hearing->best, trial).lead < LEAD_CLEAR)
            hearing->best = trial;
    }
    const struct trial *start = court_try_one(court, &hearing->search.start, error);
    if (start && hearing->is_trusted &&
        duel(hearing->sample, hearing->best, start).lead < lead_to_overrule(hearing, &start->convention))
        hearing->best = start;
    if (!start || !hearing->is_trusted || hearing->best == start)
        return start;
    return keep_start_under_moire(hearing, start, error);
}

static bool choose_convention(struct hearing *hearing, struct error *error)
{
    struct search *search = &hearing->search;
    struct depth_guess *guess = &hearing->depth_guess;
    *guess = guess_depth_kind(hearing->sample, &search->values, hearing->expected->depth_kind);
    if (!guess->is_certain && convention_is_declared(hearing->expected, CONVENTION_DEPTH_KIND) &&
        guess->kind != hearing->expected->depth_kind)
        guess->kind = -1;
    if (guess->kind >= 0)
        search->start.depth_kind = guess->kind;

    hearing->best = search_best(search, error);
    if (!hearing->best || !drop_doubtful_changes(hearing, error))
        return false;
    if (!changes_declared(&hearing->best->convention, &search->start))
        return true;

    /* The user's word stands unless nothing that keeps to it comes near. */
    const struct trial *unbound = hearing->best;
    search->keeps_declared = true;
    hearing->best = search_best(search, error);
    if (!hearing->best || !drop_doubtful_changes(hearing, error))
        return false;
    if (duel(hearing->sample, unbound, hearing->best).lead == LEAD_CLEAR)
        hearing->best = unbound;
    search->keeps_declared = false;
    return true;
}

/* ---- Findings ---- */

/* Other fields are reported only when they change. */
static bool is_always_reported(const struct hearing *hearing, enum convention_field field)
{
    const struct convention *best = &hearing->best->convention;
    bool has_vectors = best->motion_source == MOTION_FROM_FILE;
    bool is_logged = best->jitter == JITTER_LOG && hearing->sample->capture->has_logged_jitter;
    bool is_jittered = is_logged || best->jitter == JITTER_HALTON || best->jitter == JITTER_ZERO_HALTON;
    switch (field) {
    case CONVENTION_MOTION_UNIT:
    case CONVENTION_MOTION_DIRECTION:
    case CONVENTION_MOTION_Y:
        return has_vectors;
    case CONVENTION_MOTION_JITTER:
        return has_vectors && is_jittered;
    case CONVENTION_JITTER_UNIT:
        return is_logged;
    case CONVENTION_JITTER_X:
    case CONVENTION_JITTER_Y:
        return is_jittered;
    default:
        return field == CONVENTION_DEPTH_KIND;
    }
}

/* How a field's value fares against the rivals that have another. */
struct standing {
    const struct trial *closest; /* of those it beats */
    struct duel closest_duel;
    const struct trial *unbeaten;  /* one that would change the result */
    const struct trial *ruled_out; /* one that would too, but that the user's word excludes */
    bool has_twin;                 /* one that would not */
};

static bool beats_all(struct standing standing)
{
    return !standing.unbeaten && !standing.ruled_out && !standing.has_twin;
}

static double margin(struct duel result)
{
    double ratio = (result.ours + 1) / (result.theirs + 1);
    return result.lead + 1 - 1 / (1 + (result.evidence == EVIDENCE_STEADINESS ? 1 / ratio : ratio));
}

static struct standing standing_of(const struct hearing *hearing, enum convention_field field,
                                   const struct rivals *rivals, const struct duel *duels)
{
    struct standing standing = {0};
    for (int i = 0; i < rivals->count; i++) {
        const struct trial *rival = rivals->trials[i];
        if (!convention_differs(&rival->convention, &hearing->best->convention, field))
            continue;
        if (duels[i].lead >= LEAD_LIKELY) {
            if (!standing.closest || margin(duels[i]) < margin(standing.closest_duel)) {
                standing.closest = rival;
                standing.closest_duel = duels[i];
            }
        } else if (trials_are_alike(hearing->sample, rival, hearing->best)) {
            standing.has_twin = true;
        } else if (changes_declared(&rival->convention, hearing->expected)) {
            standing.ruled_out = rival;
        } else if (!standing.unbeaten) {
            standing.unbeaten = rival;
        }
    }
    return standing;
}

static char *describe_standing(const struct hearing *hearing, enum convention_field field,
                               struct standing standing, bool is_decided)
{
    const struct convention *best = &hearing->best->convention;
    if (field == CONVENTION_DEPTH_KIND && hearing->depth_guess.kind == best->depth_kind &&
        (!beats_all(standing) || !standing.closest))
        return memory_printf("%s", hearing->depth_guess.reason);
    if (is_decided && standing.closest) {
        char *outcome = duel_describe(standing.closest_duel);
        char *text =
            memory_printf("%s for %s", outcome, convention_get(&standing.closest->convention, field).text);
        free(outcome);
        return text;
    }
    if (is_decided)
        return memory_printf(field == CONVENTION_JITTER_UNIT ? "no other unit keeps the jitter within a pixel"
                                                             : "it goes with the other findings");
    const struct trial *rival = standing.unbeaten ? standing.unbeaten : standing.ruled_out;
    if (rival)
        return memory_printf("the data fits %s as well", convention_get(&rival->convention, field).text);
    return memory_printf(hearing->sample->pair_count == 0 ? "there are no two frames in a row to compare"
                                                          : "it makes no difference in the frames examined");
}

/* An expectation that has failed for motion or for jitter is no guide to the rest. */
static bool is_trust_kept(const struct hearing *hearing)
{
    struct convention unchanged = hearing->best->convention;
    copy_group(&unchanged, hearing->expected, GROUP_MOTION);
    if (hearing->sample->capture->has_logged_jitter && unchanged.jitter != JITTER_NONE)
        copy_group(&unchanged, hearing->expected, GROUP_JITTER);
    return hearing->is_trusted && is_same_convention(&unchanged, &hearing->best->convention);
}

static void judge_field(struct hearing *hearing, enum convention_field field, struct standing standing)
{
    const struct convention *best = &hearing->best->convention;
    enum group group = group_of(field);
    bool is_changed = convention_differs(best, hearing->expected, field);
    bool is_declared = convention_is_declared(hearing->expected, field);
    /* Of two units that fit, the first makes the jitter span its pixel. Depth has little to choose between
     * once its values and its order are known. */
    bool may_be_ambiguous =
        field != CONVENTION_JITTER_UNIT && !is_expected_firmly(hearing, group) && !is_trust_kept(hearing);
    bool is_ambiguous = standing.unbeaten && may_be_ambiguous && !is_declared && field != CONVENTION_JITTER;
    if (!is_changed && !is_ambiguous && !is_always_reported(hearing, field))
        return;

    bool is_shown = field == CONVENTION_DEPTH_KIND && hearing->depth_guess.kind == best->depth_kind;
    bool is_confirmed = is_shown || (beats_all(standing) && hearing->sample->pair_count > 0);
    struct finding *finding = &hearing->examination->findings[field];
    finding->verdict = is_ambiguous   ? VERDICT_AMBIGUOUS
                       : is_changed   ? (is_declared ? VERDICT_CONTRADICTED : VERDICT_FOUND)
                       : is_confirmed ? VERDICT_CONFIRMED
                                      : VERDICT_UNDECIDED;
    finding->evidence =
        describe_standing(hearing, field, standing, !is_ambiguous && (is_changed || is_confirmed));
    if (is_changed)
        hearing->examination->found.origin[field] = ORIGIN_MEASURED;
}

static void report_ambiguity(struct hearing *hearing, const struct trial *rival)
{
    /* Both spell out the fields in doubt, since a value must be declared even where it is the default. */
    char *choices[2] = {memory_printf("%s", ""), memory_printf("%s", "")};
    for (int field = 0; field < CONVENTION_FIELD_COUNT; field++)
        for (int i = 0; i < 2 && hearing->examination->findings[field].verdict == VERDICT_AMBIGUOUS; i++) {
            const struct convention *convention = i == 0 ? &hearing->best->convention : &rival->convention;
            char *longer = memory_printf("%s --%s %s", choices[i], CONVENTION_FIELDS[field].name,
                                         convention_get(convention, field).text);
            free(choices[i]);
            choices[i] = longer;
        }
    problems_add(
        &hearing->examination->problems, "ambiguous", true,
        "the data fits several conventions that give different results, such as%s and%s; give the right "
        "flags, or name the engine with --engine",
        choices[0], choices[1]);
    free(choices[0]);
    free(choices[1]);
}

static bool judge_fields(struct hearing *hearing, const struct trial **doubt, struct error *error)
{
    for (int group = 0; group < GROUP_COUNT; group++) {
        struct rivals rivals;
        struct duel duels[SEARCH_MAX_RIVALS];
        if (!search_rivals(&hearing->search, &hearing->best->convention, group, &rivals, error))
            return false;
        for (int i = 0; i < rivals.count; i++)
            duels[i] = duel(hearing->sample, hearing->best, rivals.trials[i]);
        for (int field = 0; field < CONVENTION_FIELD_COUNT; field++) {
            if ((int)group_of(field) != group)
                continue;
            struct standing standing = standing_of(hearing, field, &rivals, duels);
            judge_field(hearing, field, standing);
            if (!*doubt && hearing->examination->findings[field].verdict == VERDICT_AMBIGUOUS)
                *doubt = standing.unbeaten;
        }
    }
    return true;
}

static void report_contradiction(struct hearing *hearing)
{
    static const char *const DECLARERS[] = {[ORIGIN_PRESET] = "the engine's preset",
                                            [ORIGIN_LOG] = "the log",
                                            [ORIGIN_FLAG] = "the command line"};
    const struct examination *examination = hearing->examination;
    int field = 0;
    while (field < CONVENTION_FIELD_COUNT - 1 && examination->findings[field].verdict != VERDICT_CONTRADICTED)
        field++;
    char *flags = convention_flags(&examination->found, hearing->expected);
    problems_add(&hearing->examination->problems, "contradiction", true,
                 "%s gives %s as %s, but the data shows %s (%s); use %s, or go on regardless with --no-check",
                 DECLARERS[hearing->expected->origin[field]], CONVENTION_FIELDS[field].name,
                 convention_get(hearing->expected, field).text,
                 convention_get(&examination->found, field).text, examination->findings[field].evidence,
                 flags);
    free(flags);
}

/* Vectors that are still undecided when they are long in every frame will stay so. */
static bool is_motion_tested(const struct hearing *hearing)
{
    const struct sample *sample = hearing->sample;
    const struct finding *findings = hearing->examination->findings;
    if (!sample->has_motion || !sample->capture->feed ||
        findings[CONVENTION_MOTION_UNIT].verdict == VERDICT_NONE)
        return sample->has_motion;
    bool is_decided = true;
    for (int field = CONVENTION_MOTION_UNIT; field <= CONVENTION_MOTION_Y; field++)
        is_decided &= findings[field].verdict != VERDICT_UNDECIDED;
    bool are_long = true;
    for (int i = 0; i < sample->frame_count; i++) {
        const struct sampled_frame *frame = &sample->frames[i];
        are_long &= !frame->is_paired || largest_vector(sample->capture, &hearing->best->convention,
                                                        frame->index, frame->survey) > 0.25F;
    }
    return is_decided || are_long;
}

static bool hold_hearing(struct examination *examination, struct court *court, struct error *error)
{
    const struct capture *capture = court->sample->capture;
    struct hearing hearing = {
        .examination = examination,
        .sample = court->sample,
        .expected = &capture->convention,
        .is_trusted = capture->is_native_layout || capture->convention.engine,
        .search = {.court = court, .values = stored_values_of(court->sample), .start = capture->convention},
    };
    struct problems *problems = &examination->problems;
    if (!choose_convention(&hearing, error) || !find_empty_vectors(problems, court, hearing.best, error))
        return false;
    examination->precision =
        find_coarse_values(problems, hearing.sample, &hearing.search.values, &hearing.best->convention);
    if (!problems_fatal(problems) && !find_unfit_vectors(problems, &hearing.search, hearing.best, error))
        return false;

    /* The best of conventions that all fail is not worth reporting. */
    const struct problem *fatal = problems_fatal(problems);
    if (fatal && strcmp(fatal->kind, "coarse-motion") != 0) {
        hearing.best = court_try_one(court, &hearing.search.start, error);
        if (!hearing.best)
            return false;
    }

    const struct trial *doubt = NULL;
    for (int field = 0; field < CONVENTION_FIELD_COUNT; field++)
        convention_copy_field(&examination->found, &hearing.best->convention, field,
                              capture->convention.origin[field]);
    if (!judge_fields(&hearing, &doubt, error))
        return false;
    if (changes_declared(&hearing.best->convention, hearing.expected))
        report_contradiction(&hearing);
    else if (doubt && !problems_fatal(problems))
        report_ambiguity(&hearing, doubt);
    examination->has_false_alpha = find_false_alpha(problems, hearing.sample);
    if (!capture->has_logged_jitter && examination->found.jitter == JITTER_LOG)
        examination->findings[CONVENTION_JITTER] = (struct finding){
            VERDICT_UNDECIDED,
            memory_printf("no log gives any, and no Halton sequence from the first frame fits")};
    examination->texture = hearing.sample->texture;
    examination->is_motion_tested = is_motion_tested(&hearing);
    return true;
}

static void choose_sample(struct examination *examination, struct capture *capture, int last)
{
    if (!capture->feed)
        steady_projections(&examination->problems, capture->frames, capture->frame_count, capture->width);
    sample_choose(&examination->sample, capture, last);
}

void examination_read_ahead(struct examination *examination, struct capture *capture)
{
    choose_sample(examination, capture, -1);
    sample_read_ahead(&examination->sample);
}

bool examine(struct examination *examination, struct gpu *gpu, struct capture *capture, int last,
             struct error *error)
{
    struct sample *sample = &examination->sample;
    struct court court = {0};
    examination->found = capture->convention;
    if (!sample->capture)
        choose_sample(examination, capture, last);
    bool ok = sample_take(sample, gpu, error) && court_open(&court, sample, error) &&
              hold_hearing(examination, &court, error);
    for (int i = 0; i < sample->frame_count; i++)
        examination->frames[examination->frame_count++] = capture->frames[sample->frames[i].index].number;
    if (ok && last < 0)
        find_log_faults(&examination->problems, capture->frames, capture->frame_count, &examination->found,
                        (ivec2){capture->width, capture->height});
    court_destroy(&court);
    sample_destroy(sample);
    return ok;
}

void examination_destroy(struct examination *examination)
{
    for (int field = 0; field < CONVENTION_FIELD_COUNT; field++)
        free(examination->findings[field].evidence);
    problems_destroy(&examination->problems);
    sample_destroy(&examination->sample);
}

void examination_apply(const struct examination *examination, struct capture *capture)
{
    for (int i = 0; examination->found.clip_y != capture->convention.clip_y && i < capture->frame_count; i++)
        camera_flip_y(&capture->frames[i]);
    capture->convention = examination->found;
    capture->has_false_alpha = examination->has_false_alpha;
}
