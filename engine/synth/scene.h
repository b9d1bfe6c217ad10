/* A scene: triangles in their rest pose, and the rules that move them. Nothing here touches the device.
 * Lengths are metres, Y is up, and time is counted in frames. */
#pragma once

#include "base/matrix.h"
#include "shaders/synth.h"

#define TAU 6.283185307179586
#define XYZ(x, y, z) ((struct vector){(x), (y), (z)})

static inline vec4 vec4_of(struct vector v, double w)
{
    return (vec4){(float)v.x, (float)v.y, (float)v.z, (float)w};
}

static inline struct vector vector_of(vec4 v)
{
    return XYZ(v.x, v.y, v.z);
}

/* a + factor * b */
static inline struct vector along(struct vector a, double factor, struct vector b)
{
    return vector_add(a, vector_scale(b, factor));
}

/* How a joint moves, in the world as it is at rest. Joint 0 is the world, and parents precede children. */
struct joint {
    int parent;
    struct vector pivot, axis;
    double spin;        /* radians a frame */
    double rate, phase; /* of a wave, which drives the next four */
    double bend, swing; /* the angle is bend + swing * wave */
    struct vector slide;
    bool bounces; /* the slide follows the wave's magnitude */
    bool morphs;
    /* A flight that repeats every `life` frames and passes the rest position half way. */
    double life, age;
    struct vector velocity;
    double gravity;
};

struct lamp {
    int joint;
    struct vector position, colour;
    bool is_distant; /* `position` is then the direction towards it */
    double flicker;
};

struct veil {
    int kind, joint;
    struct vector centre;
    struct vector across, up; /* half-axes of a pane */
    double radius;            /* of the other kinds, which face the camera */
    struct vector colour;     /* premultiplied */
    double opacity;
};

enum camera_axis {
    CAMERA_X,
    CAMERA_Y,
    CAMERA_Z,
    CAMERA_YAW,
    CAMERA_PITCH,
    CAMERA_ROLL,
    CAMERA_ZOOM, /* the logarithm of the focal length, in picture widths */
    CAMERA_AXES
};

/* Each axis swings about its rest value, so a shot of any length stays on the stage. */
struct shot {
    double rest[CAMERA_AXES], reach[CAMERA_AXES], rate[CAMERA_AXES], phase[CAMERA_AXES];
    double follow;      /* 1 keeps the stage's middle in view while moving sideways, 0 does not turn */
    double start, stop; /* the camera is still outside these times */
    double shake;       /* radians */
    double exposure, exposure_swing; /* stops */
};

enum {
    SCENE_MAX_SHOTS = 8
};

struct scene {
    struct synth_vertex *vertices;
    struct synth_material *materials;
    struct joint *joints;
    int vertex_count, material_count, joint_count;

    struct lamp lamps[SYNTH_MAX_LAMPS];
    struct veil veils[SYNTH_MAX_VEILS];
    int lamp_count, veil_count;
    double veil_reactive; /* mask value for each unit of opacity */
    double gust_rate;
    struct synth_frame sky; /* only the sky's fields are set */

    struct shot shots[SCENE_MAX_SHOTS]; /* taken in turn, over and over */
    int shot_count, shot_length;
    bool is_frozen; /* nothing but the camera moves */
    bool has_overlay;
    uint64_t seed;
};

/* NULL past the last. */
const char *scene_name(int index);

/* `speed` is the camera's, in thousandths of the picture's width a frame; NaN leaves it to the seed. */
struct scene *scene_create(int index, int seed, double speed);
void scene_destroy(struct scene *scene);

/* ---- One moment of it ---- */

#define SCENE_NEAR 0.1

struct viewpoint {
    struct matrix view;
    double vertical_fov;
};

struct moment {
    struct viewpoint now, before; /* at a cut, `before` continues the new shot backwards */
    bool cut;
    double exposure;
    double time;
    float gust_now, gust_before;
};

/* Frames count from 0. */
struct moment scene_moment(const struct scene *scene, int frame, double aspect);
void scene_pose(const struct scene *scene, const struct moment *moment, struct synth_joint_pair *joints);

/* The world to Vulkan's clip space: y down, depth reversed. */
struct matrix viewpoint_to_clip(struct viewpoint viewpoint, double aspect);

struct synth_frame scene_lighting(const struct scene *scene, const struct moment *moment,
                                  const struct synth_joint_pair *joints, ivec2 size, int shadow_size);
