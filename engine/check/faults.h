/* Faults that no convention explains. Each function adds what it finds to the problems. */
#pragma once

#include "engine/check/examination.h"
#include "engine/check/search.h"

/* Vectors that are all zero while things move. */
bool find_empty_vectors(struct problems *problems, struct court *court, const struct trial *best,
                        struct error *error);

/* Vectors that do not fit the pictures or the camera, even under the best convention. */
bool find_unfit_vectors(struct problems *problems, const struct search *search, const struct trial *best,
                        struct error *error);

/* Depth or motion stored too coarsely. */
struct precision find_coarse_values(struct problems *problems, const struct sample *sample,
                                    const struct stored_values *values, const struct convention *convention);

/* Whether colour's alpha holds something other than coverage, as many engines' scene colour does. */
bool find_false_alpha(struct problems *problems, const struct sample *sample);
