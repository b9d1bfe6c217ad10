/* Finds the convention that fits the sample best. Fields that act together form a group, and are searched
 * together while the other groups are held. */
#pragma once

#include "engine/check/duel.h"
#include "engine/check/values.h"

enum group {
    GROUP_MOTION,
    GROUP_JITTER,
    GROUP_DEPTH,
    GROUP_COUNT
};

/* The group of a field, or GROUP_COUNT for one that is never searched. */
enum group group_of(enum convention_field field);

struct search {
    struct court *court;
    struct stored_values values;
    struct convention start; /* stays wherever nothing is likelier */
    bool keeps_declared;     /* never changes what the user declared */
};

enum {
    SEARCH_MAX_RIVALS = 160
};

struct rivals {
    const struct trial *trials[SEARCH_MAX_RIVALS];
    int count;
};

/* The plausible conventions that differ from `centre` only within the group. The first has the group as in
 * `start`. */
bool search_rivals(const struct search *search, const struct convention *centre, enum group group,
                   struct rivals *rivals, struct error *error);

/* Moves `best` to the best signs for motion and jitter together. */
bool search_signs(const struct search *search, struct convention *best, struct error *error);

/* NULL on failure. */
const struct trial *search_best(const struct search *search, struct error *error);
