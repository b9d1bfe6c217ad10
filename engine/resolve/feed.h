/* A camera log that arrives on a descriptor as JSON Lines. */
#pragma once

#include "base/bytes.h"
#include "engine/capture.h"

struct feed {
    int descriptor;
    struct capture *capture; /* from capture_begin_feed */
    struct bytes pending;    /* read, and from `taken` on not yet parsed */
    size_t taken;
    bool at_end_of_file;
    bool has_ended; /* and every line was taken */
};

/* Takes lines until the capture has one more frame or the feed has ended. Without `wait` it also returns when
 * nothing more has arrived. */
bool feed_advance(struct feed *feed, bool wait, struct error *error);
void feed_destroy(struct feed *feed);
