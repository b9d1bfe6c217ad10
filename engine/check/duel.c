#include "engine/check/duel.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/numbers.h"
#include "engine/conversion.h"

/* What sites say for two sides. Sums and not counts decide: at a hard edge, ignoring the jitter is a little
 * better at most sites and much worse at the rest. */
struct tally {
    double gains[2], squares;
    int sites[2];
};

static void tally_add(struct tally *tally, double gain)
{
    tally->gains[gain < 0] += fabs(gain);
    tally->squares += gain * gain;
    tally->sites[gain < 0]++;
}

/* Whether a side is ahead by a factor, and by so many standard deviations of a fair coin's result. */
static bool is_ahead(const struct tally *tally, int side, double factor, double deviations)
{
    return tally->gains[side] > factor * tally->gains[!side] &&
           tally->gains[side] - tally->gains[!side] > deviations * sqrt(tally->squares);
}

/* Mismatch in units of what the site's own aliasing explains. It is capped, so that a site that matches
 * neither side, such as an uncovered one or a moving shadow, says nothing. */
static float site_cost(float mismatch, float roughness)
{
    float unit = roughness + 0.01F;
    return MIN(MIN(mismatch, 0.6F) / unit, 8);
}

/* Still frames fit in any unit, so they prove nothing about a frame that only the other side explains. */
static bool is_proved(const struct trial *side, struct fit in_frame, struct fit other_in_frame)
{
    return side->fits_on_screen && (is_good_fit(in_frame) || !is_good_fit(other_in_frame));
}

/* Right vectors leave the screen too, at its edges and in a fast pan. That counts against a side only if it
 * has not proved itself elsewhere, and only where the other side really finds the patch. */
static bool is_excused(const struct trial *side, bool side_is_proved, const struct trial *other, int site)
{
    return side->results[site].mismatch == PROBE_OFF_SCREEN &&
           (side_is_proved || other->results[site].mismatch > PROBE_MATCH);
}

/* What the pictures say for two sides, by site and by frame. */
struct votes {
    struct tally all, on_depth;
    double motion_gaps; /* pixels between the sides' vectors, summed over the sites that vote */
    int frames_won[2];
    int frames_missed[2];      /* where a side does not find most patches again */
    int frames_unexplained[2]; /* those of them that it does not win either */
};

static void count_frame(struct votes *votes, const struct sampled_frame *frame, const struct trial *ours,
                        const struct trial *theirs)
{
    const struct fit fits[2] = {trial_fit_in(frame, ours), trial_fit_in(frame, theirs)};
    const bool proved[2] = {is_proved(ours, fits[0], fits[1]), is_proved(theirs, fits[1], fits[0])};
    struct tally in_frame = {0};
    for (int site = 0; site < frame->survey->site_count; site++) {
        float roughness = frame->survey->roughness[site];
        int at = frame->first_site + site;
        struct probe_result our = ours->results[at], their = theirs->results[at];
        float gain = site_cost(their.mismatch, roughness) - site_cost(our.mismatch, roughness);
        if (fabsf(gain) < 0.02F || is_excused(ours, proved[0], theirs, at) ||
            is_excused(theirs, proved[1], ours, at))
            continue;
        tally_add(&votes->all, gain);
        tally_add(&in_frame, gain);
        if (frame->survey->sites[site].channel != PROBE_BRIGHTNESS)
            tally_add(&votes->on_depth, gain);
        votes->motion_gaps += hypotf(our.motion.x - their.motion.x, our.motion.y - their.motion.y);
    }
    for (int side = 0; side < 2; side++) {
        bool has_won = is_ahead(&in_frame, side, 1.25, 2);
        bool has_missed = fits[side].sites >= 16 && fit_share(fits[side]) < GOOD_FIT;
        votes->frames_won[side] += has_won;
        votes->frames_missed[side] += has_missed;
        votes->frames_unexplained[side] += has_missed && !has_won;
    }
}

/* Whether aliasing alone could have put `side`, the leader, ahead. Where the sites are all one witness, or
 * next to none is found again, only the frames can bear each other out. */
static bool may_be_aliasing(const struct sample *sample, const struct votes *votes, int side,
                            const struct trial *leader)
{
    bool is_disputed = votes->frames_won[!side] > 0;
    bool explains_all = votes->frames_unexplained[side] == 0;
    if (sample->texture == TEXTURE_VARIED)
        return (is_disputed || !explains_all) && fit_share(trial_fit(sample, leader)) < 0.12;
    if (sample->texture == TEXTURE_TOO_FINE || is_disputed)
        return true;

    /* Hard edges in step move by a whole pixel or not at all. When they move they show the jitter's sign;
     * when they do not they favour no jitter, and any vector that happens to cancel it. */
    if (votes->motion_gaps == 0 && leader->convention.jitter != JITTER_NONE)
        return !explains_all && votes->frames_won[side] < 2;
    if (!explains_all)
        return true;
    bool is_within_pixel = votes->motion_gaps < votes->all.sites[0] + votes->all.sites[1];
    bool do_both_fit = votes->frames_missed[!side] == 0 && votes->motion_gaps > 0;
    return is_within_pixel &&
           (do_both_fit || (votes->frames_missed[side] > 0 && votes->frames_won[side] < 4));
}

static struct duel duel_on_pictures(const struct sample *sample, const struct trial *ours,
                                    const struct trial *theirs)
{
    struct votes votes = {0};
    for (int i = 0; i < sample->frame_count; i++)
        if (sample->frames[i].is_paired)
            count_frame(&votes, &sample->frames[i], ours, theirs);

    /* Sites err together: a fine pattern can alias the wrong way for a frame, and fixed noise stays put on
     * the screen. So other frames, and depth, which has no noise, each have a veto. */
    const struct tally *all = &votes.all;
    int side = all->gains[1] > all->gains[0];
    bool is_vetoed = 4 * votes.frames_won[!side] > votes.frames_won[side] ||
                     is_ahead(&votes.on_depth, !side, 1.5, 2) ||
                     may_be_aliasing(sample, &votes, side, side ? theirs : ours);
    int lead = is_ahead(all, side, 1.5, 4.5) && !is_vetoed ? LEAD_CLEAR
               : is_ahead(all, side, 1.15, 2.5)            ? LEAD_LIKELY
                                                           : LEAD_NONE;
    return (struct duel){
        .lead = side ? -lead : lead,
        .evidence = EVIDENCE_PICTURES,
        .ours = all->sites[0],
        .theirs = all->sites[1],
        .is_rout = is_ahead(all, side, 3, 6),
        .depth_agrees = is_ahead(&votes.on_depth, side, 1.5, 3),
    };
}

static struct duel duel_on_camera(const struct sample *sample, const struct trial *ours,
                                  const struct trial *theirs)
{
    int wins[2] = {0};
    int agreements[2] = {0};
    int sites = 0;
    for (int i = 0; i < sample->frame_count; i++) {
        const struct sampled_frame *frame = &sample->frames[i];
        for (int site = 0; frame->is_paired && frame->has_camera && site < frame->survey->site_count;
             site++) {
            const float gaps[2] = {ours->results[frame->first_site + site].camera_gap,
                                   theirs->results[frame->first_site + site].camera_gap};
            if (gaps[0] == PROBE_NO_CAMERA || gaps[1] == PROBE_NO_CAMERA)
                continue;
            sites++;
            for (int side = 0; side < 2; side++) {
                agreements[side] += gaps[side] < CAMERA_AGREEMENT;
                wins[side] += gaps[side] < CAMERA_AGREEMENT && gaps[!side] > 4 * gaps[side] + 0.002F;
            }
        }
    }
    /* A wrong convention meets the camera by chance along a line or at one depth, never over much of a frame.
     */
    int side = wins[1] > wins[0];
    bool is_widespread = 5 * agreements[side] >= sites;
    int lead = wins[side] >= 10 * wins[!side] + 24 && 20 * wins[side] >= sites && is_widespread ? LEAD_CLEAR
               : wins[side] >= 4 * wins[!side] + 12 && 100 * wins[side] >= sites                ? LEAD_LIKELY
                                                                                                : LEAD_NONE;
    return (struct duel){side ? -lead : lead, EVIDENCE_CAMERA, wins[0], wins[1], false, false};
}

static struct duel duel_on_steadiness(const struct trial *ours, const struct trial *theirs)
{
    const struct convention *a = &ours->convention;
    const struct convention *b = &theirs->convention;
    struct duel result = {LEAD_NONE, EVIDENCE_STEADINESS, ours->unsteadiness, theirs->unsteadiness, false,
                          false};
    /* A smaller unit would be steadier too, so only the jitter may differ. */
    for (int field = CONVENTION_MOTION_SOURCE; field < CONVENTION_JITTER; field++)
        if (field != CONVENTION_MOTION_JITTER && convention_differs(a, b, field))
            return result;
    double least = MIN(result.ours, result.theirs);
    double most = MAX(result.ours, result.theirs);
    int lead = most > 8 * least + 0.2 ? LEAD_CLEAR : most > 2 * least + 0.1 ? LEAD_LIKELY : LEAD_NONE;
    result.lead = result.ours < result.theirs ? lead : -lead;
    return result;
}

struct duel duel(const struct sample *sample, const struct trial *ours, const struct trial *theirs)
{
    /* The pictures are what gets resolved, so they have the last word; vectors and matrices can be wrong
     * together. But a few sites on one thing do not outweigh a camera that speaks for the whole frame. */
    struct duel pictures = duel_on_pictures(sample, ours, theirs);
    struct duel result = duel_on_camera(sample, ours, theirs);
    bool is_outnumbered =
        result.lead == -pictures.lead && result.ours + result.theirs > 10 * (pictures.ours + pictures.theirs);
    if (abs(pictures.lead) == LEAD_CLEAR && !is_outnumbered)
        return pictures;
    if (result.lead == LEAD_NONE)
        result = duel_on_steadiness(ours, theirs);
    bool do_pictures_object = result.lead * pictures.lead < 0 && sample->texture == TEXTURE_VARIED;
    if (do_pictures_object && abs(result.lead) == LEAD_CLEAR)
        result.lead /= LEAD_CLEAR;
    else if (abs(result.lead) <= abs(pictures.lead))
        result = pictures;
    return result;
}

char *duel_describe(struct duel result)
{
    if (result.evidence == EVIDENCE_STEADINESS)
        return memory_printf("motion jumps by %.2f px between frames, against %.2f px", result.ours,
                             result.theirs);
    return memory_printf("%s at %.0f sites, against %.0f",
                         result.evidence == EVIDENCE_PICTURES ? "the pictures fit better"
                                                              : "the vectors match the camera",
                         result.ours, result.theirs);
}

bool trials_are_alike(const struct sample *sample, const struct trial *a, const struct trial *b)
{
    /* At more than a few of the sites that show anything. Fast things keep little history, and are given
     * more. */
    const float visible = 0.05F;
    int sites = 0;
    int different = 0;
    for (int i = 0; i < sample->frame_count; i++) {
        const struct sampled_frame *frame = &sample->frames[i];
        const struct log_frame *logged = &sample->capture->frames[frame->index];
        vec2 jitters[2] = {conversion_jitter(sample->capture, &a->convention, logged),
                           conversion_jitter(sample->capture, &b->convention, logged)};
        bool jitter_differs = hypotf(jitters[0].x - jitters[1].x, jitters[0].y - jitters[1].y) > visible;
        for (int site = 0; frame->is_paired && site < frame->survey->site_count; site++) {
            if (isinf(frame->survey->roughness[site]))
                continue;
            vec2 one = a->results[frame->first_site + site].motion;
            vec2 other = b->results[frame->first_site + site].motion;
            sites++;
            different += jitter_differs ||
                         hypotf(one.x - other.x, one.y - other.y) > visible + hypotf(one.x, one.y) / 8;
        }
    }
    return 200 * different <= sites;
}

struct fit camera_fit(const struct sample *sample, const struct trial *trial, float tolerance)
{
    struct fit fit = {0};
    for (int i = 0; i < sample->frame_count; i++) {
        const struct sampled_frame *frame = &sample->frames[i];
        if (!frame->is_paired || !frame->has_camera || camera_activity(sample->capture, frame->index) == 0)
            continue;
        for (int site = 0; site < frame->survey->site_count; site++) {
            float gap = trial->results[frame->first_site + site].camera_gap;
            fit.sites += gap != PROBE_NO_CAMERA;
            fit.matches += gap != PROBE_NO_CAMERA && gap < tolerance;
        }
    }
    return fit;
}

void fit_among_nudges(const struct sample *sample, const struct trial *trial,
                      const struct trial *const *nudged, int count, struct fit fits[2])
{
    for (int i = 0; i < sample->frame_count; i++) {
        const struct sampled_frame *frame = &sample->frames[i];
        for (int site = 0; frame->is_paired && site < frame->survey->site_count; site++) {
            int channel = frame->survey->sites[site].channel;
            float roughness = frame->survey->roughness[site];
            float own = trial->results[frame->first_site + site].mismatch;
            if (channel == PROBE_LANDING || roughness > PROBE_NOISE || own == PROBE_OFF_SCREEN)
                continue;
            float least = INFINITY;
            for (int nudge = 0; nudge < count; nudge++)
                least = MIN(least, nudged[nudge]->results[frame->first_site + site].mismatch);
            if (site_cost(MIN(least, own), roughness) > 2)
                continue;
            fits[channel].sites++;
            fits[channel].matches += site_cost(own, roughness) < site_cost(least, roughness) + 1;
        }
    }
}
