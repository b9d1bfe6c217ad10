/* Conventions on trial: what each makes of the sample's sites. */
#pragma once

#include <string.h>

#include "engine/check/sample.h"

struct trial {
    struct convention convention;
    vec2 nudge;                   /* pixels added to every place looked at in the previous frame */
    float extra_jitter;           /* the picture follows the jitter by this many times more */
    bool swaps_axes;              /* the vectors' first channel is taken for y */
    struct probe_result *results; /* for each of the sample's sites */
    bool fits_on_screen;          /* most patches that it keeps on the screen are found again */
    double unsteadiness;          /* pixels by which the frame's typical motion jumps, summed over frames */
    struct trial *next;
};

/* Holds every trial made on a sample, so that none is run twice. */
struct court {
    struct sample *sample;
    struct probe_buffers buffers;
    struct trial *trials;
};

/* A court starts zeroed, and is destroyed even if this fails. */
bool court_open(struct court *court, struct sample *sample, struct error *error);
void court_destroy(struct court *court);

/* Gives a trial for each convention; they last as long as the court. */
bool court_try(struct court *court, const struct convention *conventions, int count,
               const struct trial **trials, struct error *error);

/* The same for one; NULL on failure. */
const struct trial *court_try_one(struct court *court, const struct convention *convention,
                                  struct error *error);

/* Trials of one convention, PROBE_BATCH at most, that each look aside from where it leads. */
bool court_try_nudged(struct court *court, const struct convention *convention, const vec2 *nudges, int count,
                      const struct trial **trials, struct error *error);

/* The same, where the picture follows jitter and vectors by each of `gains`, none of them 1. */
bool court_try_magnified(struct court *court, const struct convention *convention, const float *gains,
                         int count, const struct trial **trials, struct error *error);

/* Trials, PROBE_BATCH at most, with the two channels of every vector exchanged. */
bool court_try_swapped(struct court *court, const struct convention *conventions, int count,
                       const struct trial **trials, struct error *error);

/* The patches that a trial keeps on the screen, and those that it finds again: in all frames, or in one. */
struct fit trial_fit(const struct sample *sample, const struct trial *trial);
struct fit trial_fit_in(const struct sampled_frame *frame, const struct trial *trial);

#define GOOD_FIT 0.75

static inline bool is_good_fit(struct fit fit)
{
    return fit.sites >= 32 && fit_share(fit) > GOOD_FIT;
}

/* Whether all values are the same, whatever their origins. */
static inline bool is_same_convention(const struct convention *a, const struct convention *b)
{
    return memcmp(a, b, offsetof(struct convention, origin)) == 0;
}
