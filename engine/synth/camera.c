/* The camera: choosing a shot, and following it. */
#include "engine/synth/build.h"

static const double STAGE_DISTANCE = 7;

/* In thousandths of the picture's width a frame. */
static double pick_speed(struct builder *b)
{
    double luck = pick(b, 0, 1);
    if (luck < 0.1)
        return 0;
    return luck < 0.25  ? pick_scale(b, 0.1, 0.8)
           : luck < 0.8 ? pick_scale(b, 0.8, 10)
                        : pick_scale(b, 10, 65);
}

struct shot build_shot(struct builder *b, double speed)
{
    /* How often each axis leads the move, and how far it shifts the picture, in widths for each unit. */
    static const double LEADS[CAMERA_AXES] = {0.38, 0.05, 0.17, 0.22, 0.06, 0.05, 0.07};
    static const double SHIFT[CAMERA_AXES] = {0.1, 0.1, 0.05, 0.85, 0.8, 0.3, 0.3};
    struct shot shot = {
        .rest = {pick(b, -1.5, 1.5), chance(b, 0.8) ? pick(b, 1.2, 2) : pick(b, 2, 3.5), pick(b, 1.5, 2.5),
                 pick(b, -0.2, 0.2), pick(b, -0.04, 0.08), chance(b, 0.25) ? pick(b, -0.25, 0.25) : 0,
                 log(pick(b, 0.62, 1))},
        .reach = {4.5, 0.8, 2.2, 0.75, 0.3, 0.6, 0.45},
        .follow = chance(b, 0.4) ? pick(b, 0.3, 1) : 0,
        .start = -INFINITY,
        .stop = INFINITY,
    };
    shot.rest[CAMERA_PITCH] -= (shot.rest[CAMERA_Y] - 1.6) / STAGE_DISTANCE;

    /* The seed's choices are drawn in any case, so that a given speed changes nothing else. */
    double own_speed = pick_speed(b), pause = pick(b, 0, 1), turning_point = pick(b, 8, 26),
           lead = pick(b, 0, 1);
    double shake = chance(b, 0.12) ? pick(b, 0.3, 2) : 0;
    if (isnan(speed)) {
        speed = own_speed;
        shot.start = pause < 0.15 ? turning_point : -INFINITY;
        shot.stop = pause > 0.93 ? turning_point : INFINITY;
    }
    shot.shake = shake * MIN(speed, 5) / 1000;
    for (int axis = 0; axis < CAMERA_AXES; axis++) {
        bool leads = lead >= 0 && lead < LEADS[axis];
        lead -= LEADS[axis];
        double share = leads ? 1 : chance(b, 0.35) ? pick_scale(b, 0.05, 0.6) : 0;
        shot.rate[axis] = pick_sign(b) * MIN(share * speed / 1000 / (SHIFT[axis] * shot.reach[axis]), 0.3);
        /* A quick swing starts early, so that it crosses the middle of the stage in the first second. */
        shot.phase[axis] = CLAMP(-16 * shot.rate[axis], -1, 1);
    }
    return shot;
}

static struct viewpoint viewpoint_at(const struct shot *shot, double time, double aspect)
{
    time = CLAMP(time, shot->start, shot->stop) - MAX(shot->start, 0);
    double at[CAMERA_AXES];
    for (int axis = 0; axis < CAMERA_AXES; axis++)
        at[axis] = shot->rest[axis] + shot->reach[axis] * sin(shot->rate[axis] * time + shot->phase[axis]);
    double yaw = at[CAMERA_YAW] + shot->follow * atan(at[CAMERA_X] / STAGE_DISTANCE) +
                 shot->shake * (sin(0.7 * time) + sin(0.31 * time));
    double pitch = at[CAMERA_PITCH] + shot->shake * (sin(0.53 * time) + sin(0.9 * time));

    struct matrix view = matrix_translation(XYZ(-at[CAMERA_X], -at[CAMERA_Y], -at[CAMERA_Z]));
    view = matrix_multiply(matrix_rotation(XYZ(0, 1, 0), -yaw), view);
    view = matrix_multiply(matrix_rotation(XYZ(1, 0, 0), -pitch), view);
    view = matrix_multiply(matrix_rotation(XYZ(0, 0, 1), -at[CAMERA_ROLL]), view);
    return (struct viewpoint){view, 2 * atan(0.5 / (MAX(aspect, 1) * exp(at[CAMERA_ZOOM])))};
}

struct moment scene_moment(const struct scene *scene, int frame, double aspect)
{
    const struct shot *shot = &scene->shots[frame / scene->shot_length % scene->shot_count];
    int within = frame % scene->shot_length;
    double time = scene->is_frozen ? 0 : frame, gust = fmod(scene->gust_rate * time, TAU);
    return (struct moment){
        .now = viewpoint_at(shot, within, aspect),
        .before = viewpoint_at(shot, within - 1, aspect),
        .cut = frame > 0 && within == 0,
        .exposure = exp2(shot->exposure + shot->exposure_swing * sin(0.2 * time)),
        .time = time,
        .gust_now = (float)gust,
        .gust_before = (float)(scene->is_frozen ? gust : gust - scene->gust_rate),
    };
}

struct matrix viewpoint_to_clip(struct viewpoint viewpoint, double aspect)
{
    struct matrix projection =
        matrix_reverse_depth(matrix_perspective(viewpoint.vertical_fov, aspect, SCENE_NEAR, INFINITY));
    return matrix_multiply(matrix_scaling(XYZ(1, -1, 1)), matrix_multiply(projection, viewpoint.view));
}
