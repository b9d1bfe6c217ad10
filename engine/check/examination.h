/* What the data says of a capture's conventions, field by field, and what is wrong with it. */
#pragma once

#include "engine/check/problems.h"
#include "engine/check/sample.h"

enum verdict {
    VERDICT_NONE,         /* the field does not apply, or is not looked for */
    VERDICT_CONFIRMED,    /* the data bears out the value in force */
    VERDICT_FOUND,        /* the data decides on another, and nobody declared one */
    VERDICT_CONTRADICTED, /* the data decides on another than the declared one */
    VERDICT_UNDECIDED,    /* the data cannot tell, and the value in force stays */
    VERDICT_AMBIGUOUS     /* the data cannot tell, it matters, and no value can be trusted */
};

extern const char *const VERDICT_NAMES[];

struct finding {
    enum verdict verdict;
    char *evidence; /* a phrase; NULL only with VERDICT_NONE */
};

/* How finely a buffer's values are stored. */
struct precision {
    double depth, depth_step; /* in scene units, at the typical depth; NaN where there is only sky */
    double motion_step;       /* in pixels, at a speed of one pixel; NaN without vectors */
};

struct examination {
    struct convention found; /* what changed is ORIGIN_MEASURED */
    struct finding findings[CONVENTION_FIELD_COUNT];
    struct problems problems;
    struct precision precision;
    bool has_false_alpha;
    enum texture texture;

    int frames[SAMPLE_MAX_FRAMES]; /* the numbers of those examined */
    int frame_count;
    bool is_motion_tested; /* later frames would tell no more about the vectors */

    struct sample sample; /* empty again once examined */
};

/* Does the part of examine that needs no device, for a `last` of -1. */
void examination_read_ahead(struct examination *examination, struct capture *capture);

/* `last` is as for sample_choose. Faults of the capture are problems, not errors. An examination starts
 * zeroed, and is destroyed even if this fails. The capture changes only in that jitter is taken out of its
 * projections. */
bool examine(struct examination *examination, struct gpu *gpu, struct capture *capture, int last,
             struct error *error);
void examination_destroy(struct examination *examination);

/* Puts what was found in force. */
void examination_apply(const struct examination *examination, struct capture *capture);
