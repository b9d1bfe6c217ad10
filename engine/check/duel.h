/* Which of two conventions the evidence favours, and how surely. */
#pragma once

#include "engine/check/trial.h"

/* Negative where the rival is ahead. */
enum lead {
    LEAD_NONE,
    LEAD_LIKELY, /* enough to choose among what nobody expected */
    LEAD_CLEAR   /* enough to overrule what was expected, or to stop a run */
};

enum evidence {
    EVIDENCE_PICTURES,  /* patches match the previous frame where the vectors say */
    EVIDENCE_CAMERA,    /* the vectors are those that the matrices give a still point */
    EVIDENCE_STEADINESS /* the motion does not jump from frame to frame */
};

struct duel {
    int lead;
    enum evidence evidence;
    double ours, theirs; /* sites that favour each side; for steadiness, pixels of jumps */
    bool is_rout;        /* the pictures favour a side three to one */
    bool depth_agrees;   /* the shapes in depth favour that side too */
};

struct duel duel(const struct sample *sample, const struct trial *ours, const struct trial *theirs);

/* As "pictures fit it better at 2810 sites, and the other at 31". The caller frees it. */
char *duel_describe(struct duel result);

/* Whether the two give the sample's frames so nearly the same motion and jitter that no result would show it.
 */
bool trials_are_alike(const struct sample *sample, const struct trial *a, const struct trial *b);

/* A vector within this share of the camera's own is a still point's. */
#define CAMERA_AGREEMENT 0.02F

/* The sites whose vectors can be set against a camera that moves, and those within `tolerance` of it. */
struct fit camera_fit(const struct sample *sample, const struct trial *trial, float tolerance);

/* By channel: the sites that `trial` or one of `nudged` finds again, and those where no nudge does much
 * better. */
void fit_among_nudges(const struct sample *sample, const struct trial *trial,
                      const struct trial *const *nudged, int count, struct fit fits[2]);
