/* What the stored values of the sample's frames show by themselves, before any convention is tried. */
#pragma once

#include "engine/check/sample.h"

struct stored_values {
    /* Depths of surfaces, as stored but without their sign; NaN where there is only sky. */
    float least_depth, low_depth, median_depth, high_depth, greatest_depth; /* low and high are quartiles */
    bool has_depth_one;                 /* exactly 1, the far plane of a depth buffer */
    int even_places, reciprocal_places; /* as in struct survey */
    int depth_type, motion_type;        /* PLANE_HALF also for halves that were saved as floats */

    /* Of the paired frames' vectors. */
    bool may_be_biased;                       /* they lie in 0..1, around 0.5 */
    bool has_marker[UNWRITTEN_ABOVE_ONE + 1]; /* by UNWRITTEN_: many hold that value */
};

struct stored_values stored_values_of(const struct sample *sample);

/* Whether a depth buffer could hold the values. */
static inline bool fits_depth_buffer(const struct stored_values *values)
{
    return !(values->greatest_depth > 1);
}

struct depth_guess {
    int kind;        /* -1 where the values do not tell */
    bool is_certain; /* that the kind it replaces is wrong */
    char reason[160];
};

/* The kind of depth that the values suggest, where `expected` is the one in force. */
struct depth_guess guess_depth_kind(const struct sample *sample, const struct stored_values *values,
                                    int expected);
