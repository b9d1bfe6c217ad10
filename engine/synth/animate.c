/* Where joints, lamps and veils are at a moment. */
#include <stdlib.h>

#include "base/memory.h"
#include "base/numbers.h"
#include "engine/synth/scene.h"

/* From -life / 2 to life / 2. */
static double flight_time(const struct joint *joint, double time)
{
    return joint->life > 0 ? fmod(time + joint->age + joint->life / 2, joint->life) - joint->life / 2 : 0;
}

/* The pose `lag` frames before `time`. A flight is followed backwards rather than wrapped, so a spark just
 * born has a true velocity. */
static struct matrix joint_matrix(const struct joint *joint, double time, double lag)
{
    double wave = sin(joint->rate * (time - lag) + joint->phase), flown = flight_time(joint, time) - lag;
    struct vector place = along(joint->pivot, joint->bounces ? fabs(wave) : wave, joint->slide);
    place = along(place, flown, joint->velocity);
    place.y -= joint->gravity * flown * flown / 2;
    struct matrix turn =
        matrix_rotation(joint->axis, joint->spin * (time - lag) + joint->bend + joint->swing * wave);
    return matrix_multiply(matrix_translation(place),
                           matrix_multiply(turn, matrix_translation(vector_scale(joint->pivot, -1))));
}

void scene_pose(const struct scene *scene, const struct moment *moment, struct synth_joint_pair *joints)
{
    struct matrix *to_world = memory_zeroed(scene->joint_count, sizeof *to_world);
    for (int is_before = 0; is_before < 2; is_before++) {
        double lag = is_before && !scene->is_frozen;
        for (int i = 0; i < scene->joint_count; i++) {
            const struct joint *joint = &scene->joints[i];
            to_world[i] = i ? matrix_multiply(to_world[joint->parent], joint_matrix(joint, moment->time, lag))
                            : MATRIX_IDENTITY;
            struct synth_joint *posed = is_before ? &joints[i].before : &joints[i].now;
            matrix_to_columns(to_world[i], &posed->to_world);
            posed->morph =
                (vec4){.x = joint->morphs
                                ? (float)(0.5 + 0.5 * sin(joint->rate * (moment->time - lag) + joint->phase))
                                : 0};
        }
    }
    free(to_world);
}

static struct vector carried(const struct synth_joint_pair *joint, struct vector v, double w)
{
    const vec4 *columns = joint->now.to_world.columns;
    return along(along(along(vector_scale(vector_of(columns[3]), w), v.x, vector_of(columns[0])), v.y,
                       vector_of(columns[1])),
                 v.z, vector_of(columns[2]));
}

static void aim_shadow_map(struct synth_frame *frame, int size)
{
    struct vector lamp = vector_of(frame->lamps[0].position), stage = {0, 0, -8}, up = {0, 1, 0};
    struct matrix to_shadow;
    if (frame->lamps[0].position.w > 0) {
        const double fov = 2.5;
        to_shadow = matrix_multiply(matrix_reverse_depth(matrix_perspective(fov, 1, 0.3, INFINITY)),
                                    matrix_look_at(lamp, vector_add(lamp, XYZ(0, -0.8, -1)), up));
        frame->shadow_texel = (float)(2 * tan(fov / 2) / size);
    } else {
        const double radius = 17, range = 200;
        struct matrix box = matrix_multiply(matrix_translation(XYZ(0, 0, 0.5)),
                                            matrix_scaling(XYZ(1 / radius, 1 / radius, 1 / range)));
        to_shadow = matrix_multiply(box, matrix_look_at(stage, vector_subtract(stage, lamp), up));
        frame->shadow_texel = (float)(2 * radius / size);
    }
    matrix_to_columns(to_shadow, &frame->to_shadow);
}

static vec4 screen_bounds(struct matrix to_clip, struct vector centre, struct vector across, struct vector up)
{
    vec4 bounds = {INFINITY, INFINITY, -INFINITY, -INFINITY};
    for (int i = 0; i < 4; i++) {
        struct vector corner = along(along(centre, i & 1 ? 1 : -1, across), i & 2 ? 1 : -1, up);
        double clip[4];
        matrix_apply(to_clip, (double[]){corner.x, corner.y, corner.z, 1}, clip);
        if (clip[3] < SCENE_NEAR)
            return (vec4){0, 0, 1, 1};
        float x = (float)(0.5 + 0.5 * clip[0] / clip[3]), y = (float)(0.5 + 0.5 * clip[1] / clip[3]);
        bounds = (vec4){MIN(bounds.x, x), MIN(bounds.y, y), MAX(bounds.z, x), MAX(bounds.w, y)};
    }
    return bounds;
}

static struct synth_veil place_veil(const struct scene *scene, int index, const struct moment *moment,
                                    const struct synth_joint_pair *joints, struct matrix to_clip)
{
    const struct veil *veil = &scene->veils[index];
    const struct joint *joint = &scene->joints[veil->joint];
    double age = joint->life > 0 ? 0.5 + flight_time(joint, moment->time) / joint->life : 0.5;
    double strength = MIN(6 * age * (1 - age), 1),
           radius = veil->radius * (veil->kind == VEIL_PUFF ? 0.4 + 1.2 * age : 1);
    struct vector centre = carried(&joints[veil->joint], veil->centre, 1), across = veil->across,
                  up = veil->up;
    if (veil->kind != VEIL_PANE) {
        across = vector_scale(matrix_row(moment->now.view, 0), radius);
        up = vector_scale(matrix_row(moment->now.view, 1), radius);
    }
    return (struct synth_veil){
        .centre = vec4_of(centre, veil->kind),
        .across = vec4_of(vector_scale(across, 1 / vector_dot(across, across)),
                          scene->veil_reactive * strength * MAX(veil->opacity, 0.25)),
        .up = vec4_of(vector_scale(up, 1 / vector_dot(up, up)), 0.37 * index),
        .colour = vec4_of(vector_scale(veil->colour, strength), veil->opacity * strength),
        .bounds = screen_bounds(to_clip, centre, across, up),
    };
}

static int further_first(const void *first, const void *second, void *forward)
{
    const struct synth_veil *a = first, *b = second;
    double gap =
        vector_dot(vector_subtract(vector_of(b->centre), vector_of(a->centre)), *(struct vector *)forward);
    return (gap > 0) - (gap < 0);
}

struct synth_frame scene_lighting(const struct scene *scene, const struct moment *moment,
                                  const struct synth_joint_pair *joints, ivec2 size, int shadow_size)
{
    struct synth_frame frame = scene->sky;
    double aspect = (double)size.x / size.y, half_height = tan(moment->now.vertical_fov / 2);
    struct matrix view = moment->now.view, to_clip = viewpoint_to_clip(moment->now, aspect);
    struct vector forward = vector_scale(matrix_row(view, 2), -1);
    matrix_to_columns(to_clip, &frame.to_clip_now);
    matrix_to_columns(viewpoint_to_clip(moment->before, aspect), &frame.to_clip_before);
    frame.eye = vec4_of(
        matrix_direction(matrix_transpose(view), XYZ(-view.m[0][3], -view.m[1][3], -view.m[2][3])), 1);
    frame.forward = vec4_of(forward, 0);
    frame.right = vec4_of(vector_scale(matrix_row(view, 0), half_height * aspect), 0);
    frame.down = vec4_of(vector_scale(matrix_row(view, 1), -half_height), 0);
    frame.pixel = (vec2){2 / (float)size.x, 2 / (float)size.y};
    frame.time = (float)moment->time;
    frame.exposure = (float)moment->exposure;

    for (int i = 0; i < scene->lamp_count; i++) {
        const struct lamp *lamp = &scene->lamps[i];
        double w = !lamp->is_distant,
               strength = 1 + lamp->flicker * sin(0.9 * moment->time + i) * sin(0.37 * moment->time);
        frame.lamps[i] = (struct synth_lamp){vec4_of(carried(&joints[lamp->joint], lamp->position, w), w),
                                             vec4_of(vector_scale(lamp->colour, strength), 1)};
    }
    if (scene->lamps[0].is_distant)
        frame.disc_direction = vec4_of(vector_of(frame.lamps[0].position), frame.disc_direction.w);
    aim_shadow_map(&frame, shadow_size);

    for (int i = 0; i < scene->veil_count; i++)
        frame.veils[i] = place_veil(scene, i, moment, joints, to_clip);
    qsort_r(frame.veils, scene->veil_count, sizeof *frame.veils, further_first, &forward);
    return frame;
}
