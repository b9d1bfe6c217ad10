/* Makes resolving safe by default: tests a capture's conventions against its pixels and matrices.
 * What was left undeclared and the data decides is adopted into capture->convention, with a note in the log.
 * What the data contradicts, or leaves open where that matters, is an input error that names the flags to
 * use.
 */
#pragma once

#include "engine/capture.h"
#include "gpu/gpu.h"

enum {
    CHECK_RUN_LENGTH = 3 /* frames in a row that are examined together */
};

/* Whether motion's conventions are still untested, because nothing moved. Zeroed, it watches for nothing. */
struct check_watch {
    bool is_waiting;
    int next_index, pause; /* a look that decides nothing is followed by ever longer pauses */
};

/* Examines a few of capture->frames, chosen from all of them and so the same for every range. Call it before
 * making the ring: it frees its own memory. For a stream, call it once CHECK_RUN_LENGTH frames have come, or
 * the stream has ended. */
bool check_capture(struct gpu *gpu, struct capture *capture, struct check_watch *watch, struct error *error);

/* Call it for each frame before ingesting it; `planes` is what capture_decode filled. At the first motion it
 * examines the frames up to capture->frames[index], and waits for the device. Only a stream's convention may
 * change: for files, whose ranges must agree, what it would adopt is an error. */
bool check_frame(struct gpu *gpu, struct capture *capture, struct check_watch *watch, int index,
                 const void *planes, struct error *error);
