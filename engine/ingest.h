/* The first pass: a frame's decoded planes, in whatever convention, go into one layer of the ring in the
 * internal one. Missing motion is rebuilt from the camera, and NaN and infinity are replaced and counted. */
#pragma once

#include "engine/capture.h"
#include "engine/ring.h"

/* The ring that holds `length` frames of the capture. */
struct ring_layout ingest_layout(const struct capture *capture, int length);

struct ingest;

/* The capture and the ring must outlive it. The capture's convention is read anew for each frame. */
struct ingest *ingest_create(struct gpu_scope *scope, const struct capture *capture, const struct ring *ring,
                             struct error *error);
void ingest_destroy(struct ingest *ingest); /* accepts NULL */

/* Records the pass. `planes` is what capture_decode filled. `previous` is the capture's frame before this
 * one, whether or not it was ingested; it is not read where `frame` is a cut, and may then be NULL. */
struct ring_frame ingest_frame(struct ingest *ingest, struct gpu_commands *commands,
                               const struct gpu_buffer *planes, const struct log_frame *frame,
                               const struct log_frame *previous, int layer);

/* Pixels that held NaN or infinity. Positive infinity in depth is sky, and does not count. */
struct repair {
    int frame; /* its number */
    enum buffer buffer;
    int pixels;
};

struct repair_list {
    const struct repair *repairs; /* by frame, then buffer; valid until the ingest is used again */
    int count;
};

/* All repairs so far. Call it when the device has run every ingest_frame, before the scope is destroyed. */
struct repair_list ingest_repairs(struct ingest *ingest);

/* Logs a warning for each of the first few, and one for the rest. */
void repairs_warn(struct repair_list list);
