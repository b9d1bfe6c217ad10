/* Finds the pictures on both sides and pairs them. Every picture found is in some pair, so none can be
 * passed over in silence. */
#pragma once

#include <sys/types.h>

#include "engine/diff/picture.h"

struct file_identity {
    dev_t device;
    ino_t inode;
};

struct pair {
    char *paths[SIDE_COUNT]; /* for a missing file, the name it would have */
    const char *name;        /* within its folder; points into a path */
    int sequence;            /* counts from 0; pairs are sorted by it, then by number */
    int number;
    bool is_numbered;
    bool exists[SIDE_COUNT];

    /* From pairs_survey. */
    bool has_same_bytes;
    struct file_identity identities[SIDE_COUNT];
    struct picture_format formats[SIDE_COUNT];

    struct scores scores; /* where pair_is_comparable */
};

struct pair_list {
    const char *operands[SIDE_COUNT];
    struct pair *pairs;
    int count;
    int sequence_count;
    bool is_renamed; /* the reference is a folder whose one sequence has another name than the test's */
};

/* An operand is a file, a pattern, or a folder with those below it. One side may have no pictures.
 * `range` keeps some of the numbered frames, or is NULL. The operands must outlive the list. */
bool pairs_find(struct pair_list *list, const char *const operands[SIDE_COUNT], const char *range,
                bool reference_may_be_new, struct error *error);
void pairs_destroy(struct pair_list *list);

/* Reads every header, and notes the pairs whose files hold the same bytes. Refuses PNG against EXR. */
bool pairs_survey(struct pair_list *list, const struct buffer_source *choice, struct error *error);

/* Both files exist, and are of one size. */
bool pair_is_comparable(const struct pair *pair);

/* Whether `pair` is the frame right after `before`, and can be held against it. */
bool pair_follows(const struct pair *pair, const struct pair *before);

/* Whether both sides are one file, under the same name or through a link. */
bool pair_is_one_file(const struct pair *pair);

/* Fails if writing one of the paths would replace a picture of the list. NULL paths are passed over. */
bool pairs_protect(const struct pair_list *list, const char *const *paths, int count, struct error *error);

/* Fails if a file of the reference is also one of the test, as when one folder lies within the other. */
bool pairs_check_apart(const struct pair_list *list, struct error *error);
