/* What the CPU notes of one decoded frame, from a grid of its pixels: the sites where conventions will be
 * tried, and a sample of its stored values. */
#pragma once

#include "engine/capture.h"
#include "shaders/probe.h"

enum {
    SURVEY_SITES = 768,
    SURVEY_POINTS = 1024
};

/* Stored values, as in the files. The places are the same in every frame. */
struct survey_point {
    float depth, motion[2];
};

/* Of the grid's pixels that have colour; all 0 for a capture without alpha. */
struct alpha_counts {
    int lit, hidden;                   /* all of them, and those whose alpha is 0 */
    int lit_surfaces, hidden_surfaces; /* the same without the sky */
    int out_of_range;                  /* well outside 0..1 */
};

struct survey {
    struct probe_site sites[SURVEY_SITES];
    /* For each site, the mismatch that aliasing alone is likely to cause there: near 0 where the picture is
     * smooth, about 0.05 on a hard edge and 0.2 in noise. It is INFINITY where there is nothing to see. */
    float roughness[SURVEY_SITES];
    int site_count;

    struct survey_point points[SURVEY_POINTS];
    int point_count;
    float typical_motion[2]; /* the median of the surfaces' stored vectors; NaN without any */

    /* Along a flat surface in perspective, a depth buffer changes evenly, and so does 1 / distance.
     * These count the places that clearly show the one and the other. */
    int even_places, reciprocal_places;

    bool is_motion_uniform; /* every pixel, and not only the grid's, holds the same vector */
    struct alpha_counts alpha;
};

/* `planes` is what capture_decode filled. */
void survey_frame(struct survey *survey, const struct capture *capture, const void *planes);

/* Fills in only `points` and `point_count`. */
void survey_points(struct survey *survey, const struct capture *capture, const void *planes);

/* Sorts the values, none of which may be NaN, and gives the one `share` of the way up; NaN if there are none.
 */
float quantile(float *values, int count, double share);

/* Whether a stored depth is a surface, and not one of the values that stand for the sky. */
static inline bool is_solid_depth(float stored)
{
    return stored != 0 && fabsf(stored) < 65504;
}
