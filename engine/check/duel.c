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
static bool is_proved(const struct trial *side, const struct trial *other, const struct sampled_frame *frame)
{
    return side->fits_on_screen &&
           (is_good_fit(trial_fit_in(frame, side)) || !is_good_fit(trial_fit_in(frame, other)));
}

/* Right vectors leave the screen too, at its edges and in a fast pan. That counts against a side only if it
 * has not proved itself elsewhere, and only where the other side really finds the patch. */
static bool is_excused(const struct trial *side, bool side_is_proved, const struct trial *other, int site)
{
    return side->results[site].mismatch == PROBE_OFF_SCREEN &&
           (side_is_proved || other->results[site].mismatch > PROBE_MATCH);
}

static struct duel duel_on_pictures(const struct sample *sample, const struct trial *ours,
                                    const struct trial *theirs)
{
    struct tally all = {0};
    struct tally on_depth = {0};
    int frames_for[2] = {0};
    for (int i = 0; i < sample->frame_count; i++) {
        const struct sampled_frame *frame = &sample->frames[i];
        struct tally in_frame = {0};
        const bool proved[2] = {is_proved(ours, theirs, frame), is_proved(theirs, ours, frame)};
        for (int site = 0; frame->is_paired && site < frame->survey->site_count; site++) {
            float roughness = frame->survey->roughness[site];
            int at = frame->first_site + site;
            float gain = site_cost(theirs->results[at].mismatch, roughness) -
                         site_cost(ours->results[at].mismatch, roughness);
            if (fabsf(gain) < 0.02F || is_excused(ours, proved[0], theirs, at) ||
                is_excused(theirs, proved[1], ours, at))
                continue;
            tally_add(&all, gain);
            tally_add(&in_frame, gain);
            if (frame->survey->sites[site].channel != PROBE_BRIGHTNESS)
                tally_add(&on_depth, gain);
        }
        for (int side = 0; side < 2; side++)
            frames_for[side] += is_ahead(&in_frame, side, 1.25, 2);
    }

    /* Sites err together: a fine pattern can alias the wrong way for a frame, and fixed noise stays put on
     * the screen. So other frames, and depth, which has no noise, each have a veto. */
    int side = all.gains[1] > all.gains[0];
    bool is_vetoed = 4 * frames_for[!side] > frames_for[side] || is_ahead(&on_depth, !side, 1.5, 2);
    int lead = is_ahead(&all, side, 1.5, 4.5) && !is_vetoed ? LEAD_CLEAR
               : is_ahead(&all, side, 1.15, 2.5)            ? LEAD_LIKELY
                                                            : LEAD_NONE;
    return (struct duel){side ? -lead : lead, EVIDENCE_PICTURES,          all.sites[0],
                         all.sites[1],        is_ahead(&all, side, 3, 6), is_ahead(&on_depth, side, 1.5, 3)};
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
     * together. */
    struct duel pictures = duel_on_pictures(sample, ours, theirs);
    if (abs(pictures.lead) == LEAD_CLEAR)
        return pictures;
    struct duel result = duel_on_camera(sample, ours, theirs);
    if (result.lead == LEAD_NONE)
        result = duel_on_steadiness(ours, theirs);
    if (result.lead * pictures.lead < 0 && abs(result.lead) == LEAD_CLEAR)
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
