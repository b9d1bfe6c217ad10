/* Brings the capture's depth and motion to the meter, which finds uncovered pixels with them. */
#pragma once

#include "engine/diff/pairs.h"
#include "engine/ingest.h"

struct ghosts {
    const struct capture *capture;
    struct ring ring;
    struct ingest *ingest;
    struct uncovering uncovering;
    struct gpu_buffer *earlier; /* for a frame of the capture that no pair brought along */
    int last_index;             /* of the frame ingested last */
};

/* Fails unless the pairs are frames of this capture: one sequence, with its numbers and its shape. */
bool ghosts_check_pairs(const struct capture *capture, const struct pair_list *list, struct error *error);

bool ghosts_create(struct ghosts *ghosts, struct gpu_scope *scope, const struct capture *capture,
                   struct error *error);
void ghosts_destroy(struct ghosts *ghosts);

/* Records the ingest of a frame that capture_decode put at the start of `planes`, and that of the frame
 * before it if need be. `uncovering` becomes NULL for the capture's first frame, which has no past. */
bool ghosts_admit(struct ghosts *ghosts, struct gpu_commands *commands, const struct gpu_buffer *planes,
                  int number, const struct uncovering **uncovering, struct error *error);
