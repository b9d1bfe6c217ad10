/* Refuses outputs that would overwrite an input or each other. */
#pragma once

#include "engine/resolve/destination.h"

/* The files that one destination gets from one plan. */
struct written {
    const struct destination *destination;
    const struct plan *plan;
};

/* Fails if a file would take the place of one of the capture's, or join one of its sequences. */
bool overlap_check_capture(struct written written, const struct capture *capture, struct error *error);

/* Fails if a file is one that the plan's own capture reaches by another name, through a link. */
bool overlap_check_links(struct written written, struct error *error);

/* Fails if the two would write the same file or pipe. */
bool overlap_check_outputs(struct written one, struct written other, struct error *error);
