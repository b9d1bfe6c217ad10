/* Judges scores against limits. */
#pragma once

#include "engine/diff/pairs.h"

struct gate {
    float
        limits[METRIC_COUNT]; /* for each frame; NaN where there is none. With none, any difference fails. */
    float tolerance;          /* the error past which a pixel is off; NaN for 0 */
};

/* A tolerance is a limit too: no pixel may be off unless the gate allows some. */
struct gate gate_settle(struct gate given);

unsigned gate_metrics(const struct gate *gate);

/* Refuses a limit that the pictures could never pass beyond. Call it after pairs_survey. */
bool gate_check_limits(const struct gate *gate, const struct pair_list *list, struct error *error);

/* A file is missing, the sizes differ, or a NaN or an infinity is on one side only. */
bool gate_always_fails(const struct pair *pair);

bool gate_passes(const struct gate *gate, const struct pair *pair);
bool gate_is_past(const struct gate *gate, const struct scores *scores, enum metric metric);

/* Why the pair fails, as phrases parted by "; ", or NULL if it passes. The caller frees it. */
char *gate_explain(const struct gate *gate, const struct pair *pair);

/* The metric that is nearest its limit, or furthest past it: the largest error where there is no limit, or
 * where a NaN or an infinity is on one side only. */
enum metric gate_culprit(const struct gate *gate, const struct pair *pair);

/* Above 0 if `a` is worse than `b`: failing before passing, then by their culprits, then by PSNR. */
int gate_compare(const struct gate *gate, const struct pair *a, const struct pair *b);

struct metric_summary {
    float overall;            /* PSNR of all pixels, the largest of the other errors, or the frames' mean */
    const struct pair *worst; /* NULL where no frame has the metric */
    int past;                 /* frames past its limit */
};

struct verdict {
    int compared, different, failed; /* pairs */
    const struct pair *worst;        /* of those compared; NULL where none differs */
    struct metric_summary metrics[METRIC_COUNT];
};

/* Fails where the frames would pass only because a metric with a limit could not be measured. */
bool gate_judge(const struct gate *gate, const struct pair_list *list, struct verdict *verdict,
                struct error *error);
