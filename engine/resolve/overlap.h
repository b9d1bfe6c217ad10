/* Refuses outputs that would overwrite an input or each other. */
#pragma once

#include "engine/resolve/destination.h"

/* The files that one destination gets from one plan. */
struct written {
    const struct destination *destination;
    const struct plan *plan;
};

/* A capture's log and sequences, as destination_resolve gives them. */
struct input_names {
    struct pattern sequences[2 * BUFFER_COUNT + 2];
    int count;
};

/* Replaces the list, which starts zeroed. */
void overlap_list_inputs(struct input_names *inputs, const struct capture *capture);
void overlap_free_inputs(struct input_names *inputs);

/* Both take resolved paths, and accept numbers with any padding. */
bool overlap_is_in_sequence(const struct pattern *sequence, const char *path);
bool overlap_is_input(const struct input_names *inputs, const char *path);

/* Fails if a file would take the place of an input, or join a sequence of them. */
bool overlap_check_inputs(struct written written, const struct input_names *inputs, struct error *error);

/* Fails if a file is one that the plan's own capture reaches by another name, through a link. */
bool overlap_check_links(struct written written, struct error *error);

/* Fails if the two would write the same file or pipe. */
bool overlap_check_outputs(struct written one, struct written other, struct error *error);
