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

/* Reads the frames that check_capture will examine, while there is no device yet. The result goes either to
 * that or to check_abandon; both accept NULL. */
struct examination *check_read_ahead(struct capture *capture);
void check_abandon(struct examination *ahead);

/* Examines a few of capture->frames, chosen from all of them and so the same for every range. Call it before
 * making the ring: it frees its own memory. For a stream, call it once CHECK_RUN_LENGTH frames have come, or
 * the stream has ended. `saw_motion` is false if nothing moved, so that motion's conventions are untested. */
bool check_capture(struct gpu *gpu, struct capture *capture, struct examination *ahead, bool *saw_motion,
                   struct error *error);

/* While `saw_motion` is false, ask this of each later frame before ingesting it: whether anything moves in
 * it. `planes` is what capture_decode filled. It reads only the frame's motion planes, on the CPU. */
bool check_is_moving(const struct capture *capture, int index, const void *planes);

/* If so, this examines the frames around capture->frames[index]. With `may_adopt`, for streams, it may change
 * the convention; without, for a range of files, whatever it would adopt is an error instead.
 * It waits for the device, and may be called from a stream's `consume`. */
bool check_first_motion(struct gpu *gpu, struct capture *capture, int index, bool may_adopt, bool *saw_motion,
                        struct error *error);
