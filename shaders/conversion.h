/* One frame's conventions and camera as arithmetic: all that lib/conversion.glsl needs to turn stored depth
 * and motion into the ring's. engine/conversion.h fills it in. */
#ifndef SHADERS_CONVERSION_H
#define SHADERS_CONVERSION_H

#include "shaders/interface.h"

struct depth_conversion {
    vec4 curve;    /* depth = (x t + y) / (z t + w), where t = abs(stored - origin) */
    vec4 ray;      /* radial depth: position * xy + zw is the tangent of a pixel's ray; otherwise 0 */
    float origin;  /* the stored value at infinity or at the camera, so that t keeps its precision */
    float sky;     /* t is sky from here up, and at 0 */
    float distant; /* from this depth on, a zero vector means that none was written */
    float unused;
};

struct motion_conversion {
    vec4 unwritten;     /* stored values from xy to zw are markers */
    vec4 zoom;          /* where vectors lack the lens's change: previous position * xy + zw is to be added */
    vec2 bias, gain;    /* as in struct motion_decoding */
    vec2 to_pixels;     /* the same */
    vec2 jitter_inside; /* pixels that the jitter added to every vector */
    float still;        /* motion shorter than this, in pixels, is rounding */
    int has_marker;
    int is_squared;
    int is_absent;     /* all motion comes from the camera */
    int is_sky_absent; /* the sky's does */
};

/* What the camera's move did to a still point. With v = (position, 1, 1 / depth) in perspective and
 * (position, depth, 1) otherwise, the point's first three coordinates one frame earlier were those of v plus
 * these rows times v. Keeping only the change keeps small motion exact. All 0 without matrices. */
struct camera_change {
    vec4 x, y, z;
};

struct conversion {
    STRUCT depth_conversion depth;
    STRUCT motion_conversion motion;
    STRUCT camera_change camera;
    vec2 jitter;
    int has_camera;
    int is_orthographic;
};

#endif
