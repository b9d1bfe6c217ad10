/* What the log's matrices say about a frame, worked out in doubles. */
#pragma once

#include "formats/camera_log.h"
#include "shaders/conversion.h"
#include "shaders/ring.h"

bool camera_is_orthographic(const struct log_frame *frame);

struct clip_planes {
    double near, far; /* far may be INFINITY */
    bool is_reversed; /* the projection's z falls with distance */
};

/* The planes of the frame's projection; false where it has none, or none that make sense. A matrix does not
 * say whether its z starts at -1 or at 0, so the one that gives a round near plane is taken, or else 0. */
bool camera_clip_planes(const struct log_frame *frame, struct clip_planes *planes);

/* How the camera moved since `previous`, which may be NULL. False, with no change, where the log does not
 * say. A log with projections and no views is taken as a camera that stays in place. */
bool camera_change_since(const struct log_frame *frame, const struct log_frame *previous, ivec2 size,
                         struct camera_change *change);

struct depth_step camera_depth_step(const struct camera_change *change, bool is_orthographic);

/* What the change of projection alone adds to a position p: p * xy + zw. */
vec4 camera_zoom_since(const struct log_frame *frame, const struct log_frame *previous, ivec2 size);

/* For struct depth_conversion; 0 without a perspective projection. */
vec4 camera_rays(const struct log_frame *frame, ivec2 size);

/* Reads the frame's projection with the other clip-y. */
void camera_flip_y(struct log_frame *frame);
