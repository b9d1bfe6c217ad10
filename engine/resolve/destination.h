/* Where one output of a resolve goes. */
#pragma once

#include "engine/resolve/plan.h"

struct destination {
    const struct resolve_target *target;
    enum output_format format;
    struct pattern pattern;  /* with the shot's name filled in */
    struct pattern resolved; /* the same from the root, through links and dots, to compare with others */

    /* All frames follow each other in one file or pipe; otherwise each is a file of its own. */
    bool is_stream;
    bool is_standard_output;
    struct file_draft draft;
};

/* Fails where the format is unknown, or several frames would get one name. */
bool destination_create(struct destination *destination, const struct resolve_target *target,
                        const struct plan *plan, struct error *error);
void destination_destroy(struct destination *destination);

/* Opens a stream, or makes sure that the file of frame `number` could be written. */
bool destination_begin(struct destination *destination, int number, struct error *error);

/* These two are for a stream that has begun. A file gets its name only at the end. */
int destination_descriptor(const struct destination *destination);
const char *destination_name(const struct destination *destination);

/* A pattern's path from the root, through links and dots, even where its folders are yet to be made. */
struct pattern destination_resolve(const struct pattern *pattern);
