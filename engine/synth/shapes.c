/* The pen, and the shapes that it draws. Texture coordinates are in metres. */
#include "base/memory.h"
#include "engine/synth/build.h"

void pen_at(struct builder *b, double x, double z, double yaw)
{
    b->place = matrix_multiply(matrix_translation(XYZ(x, 0, z)), matrix_rotation(XYZ(0, 1, 0), yaw));
    b->joint = 0;
}

void pen_move(struct builder *b, struct vector offset)
{
    b->place = matrix_multiply(b->place, matrix_translation(offset));
}

void pen_turn(struct builder *b, struct vector axis, double angle)
{
    b->place = matrix_multiply(b->place, matrix_rotation(axis, angle));
}

int pen_joint(struct builder *b, struct joint joint)
{
    joint.parent = b->joint;
    joint.pivot = matrix_point(b->place, joint.pivot);
    joint.axis = matrix_direction(b->place, vector_length(joint.axis) > 0 ? joint.axis : XYZ(0, 1, 0));
    joint.slide = matrix_direction(b->place, joint.slide);
    joint.velocity = matrix_direction(b->place, joint.velocity);
    struct scene *scene = b->scene;
    scene->joints = memory_resize(scene->joints, scene->joint_count + 1, sizeof joint);
    scene->joints[scene->joint_count] = joint;
    return b->joint = scene->joint_count++;
}

void add_lamp(struct builder *b, struct vector position, struct vector colour)
{
    if (b->scene->lamp_count < SYNTH_MAX_LAMPS)
        b->scene->lamps[b->scene->lamp_count++] =
            (struct lamp){.joint = b->joint,
                          .position = matrix_point(b->place, position),
                          .colour = colour,
                          .flicker = chance(b, 0.15) ? pick(b, 0.1, 0.6) : 0};
}

void add_veil(struct builder *b, struct veil veil)
{
    veil.joint = b->joint;
    veil.centre = matrix_point(b->place, veil.centre);
    veil.across = matrix_direction(b->place, veil.across);
    veil.up = matrix_direction(b->place, veil.up);
    if (b->scene->veil_count < SYNTH_MAX_VEILS)
        b->scene->veils[b->scene->veil_count++] = veil;
}

static struct synth_vertex vertex_at(const struct builder *b, struct vector position, struct vector normal,
                                     double u, double v)
{
    return (struct synth_vertex){
        .position = vec4_of(matrix_point(b->place, position), u),
        .normal = vec4_of(matrix_direction(b->place, normal), v),
        .links = {b->joint, b->joint, b->material, 0},
    };
}

static void add_vertex(struct builder *b, struct synth_vertex vertex)
{
    struct scene *scene = b->scene;
    if (scene->vertex_count == b->vertex_capacity) {
        b->vertex_capacity = MAX(2 * b->vertex_capacity, 1 << 15);
        scene->vertices = memory_resize(scene->vertices, b->vertex_capacity, sizeof vertex);
    }
    scene->vertices[scene->vertex_count++] = vertex;
}

/* The corners come row by row. */
static void add_patch(struct builder *b, const struct synth_vertex corners[4])
{
    static const int ORDER[] = {0, 1, 3, 0, 3, 2};
    for (size_t i = 0; i < COUNT_OF(ORDER); i++)
        add_vertex(b, corners[ORDER[i]]);
}

static const struct vector FLAT = {0};

void shape_triangle(struct builder *b, struct vector first, struct vector second, struct vector third)
{
    const struct vector corners[] = {first, second, third};
    for (int i = 0; i < 3; i++)
        add_vertex(b, vertex_at(b, corners[i], FLAT, corners[i].x + corners[i].z, corners[i].y));
}

void shape_quad(struct builder *b, struct vector corner, struct vector across, struct vector up)
{
    struct synth_vertex corners[4];
    for (int i = 0; i < 4; i++) {
        struct vector position = along(along(corner, i & 1, across), i >> 1, up);
        corners[i] = vertex_at(b, position, FLAT, vector_dot(position, vector_normalise(across)),
                               vector_dot(position, vector_normalise(up)));
    }
    add_patch(b, corners);
}

void shape_box(struct builder *b, struct vector bottom_centre, struct vector size)
{
    struct vector x = {size.x, 0, 0}, y = {0, size.y, 0}, z = {0, 0, size.z};
    struct vector corner = along(along(bottom_centre, -0.5, x), -0.5, z);
    for (int far = 1; far >= 0; far--) {
        shape_quad(b, along(corner, far, z), x, y);
        shape_quad(b, along(corner, far, x), z, y);
        shape_quad(b, along(corner, far, y), x, z);
    }
}

void shape_tube(struct builder *b, struct vector from, struct vector to, double from_radius, double to_radius,
                int sides)
{
    struct vector run = vector_subtract(to, from), direction = vector_normalise(run);
    struct vector first =
        vector_normalise(vector_cross(direction, fabs(direction.y) < 0.9 ? XYZ(0, 1, 0) : XYZ(1, 0, 0)));
    struct vector second = vector_cross(direction, first);
    for (int side = 0; side < sides; side++) {
        struct synth_vertex corners[4];
        for (int i = 0; i < 4; i++) {
            int step = side + (i & 1), end = i >> 1;
            double angle = TAU * (step % sides) / sides;
            struct vector normal = along(vector_scale(first, cos(angle)), sin(angle), second);
            corners[i] = vertex_at(b, along(end ? to : from, end ? to_radius : from_radius, normal), normal,
                                   TAU * step / sides * from_radius, end * vector_length(run));
        }
        add_patch(b, corners);
    }
}

void shape_wire(struct builder *b, struct vector from, struct vector to, double radius)
{
    shape_tube(b, from, to, radius, radius, 3);
}

/* Longitude and latitude are in radians. */
static struct vector solid_point(const struct solid *solid, double longitude, double latitude, double morph)
{
    double round = solid->lobes_round ? cos(solid->lobes_round * longitude + 2 * morph) * cos(latitude) : 1;
    double swell =
        1 + (solid->lobe_depth + morph * solid->morph_depth) * round * cos(solid->lobes_up * latitude + 1);
    double radius = solid->ring + solid->radius * swell * cos(latitude);
    return vector_add(solid->centre, XYZ(radius * sin(longitude), solid->half_height * swell * sin(latitude),
                                         radius * cos(longitude)));
}

static struct vector solid_normal(const struct solid *solid, double longitude, double latitude, double morph)
{
    const double step = 1e-3;
    if (solid->ring == 0) /* a pole has no eastward tangent */
        latitude = CLAMP(latitude, -TAU / 4 + 2 * step, TAU / 4 - 2 * step);
    struct vector here = solid_point(solid, longitude, latitude, morph);
    return vector_normalise(
        vector_cross(vector_subtract(solid_point(solid, longitude + step, latitude, morph), here),
                     vector_subtract(solid_point(solid, longitude, latitude + step, morph), here)));
}

static struct synth_vertex solid_vertex(const struct builder *b, const struct solid *solid, double longitude,
                                        double latitude)
{
    struct vector position = solid_point(solid, longitude, latitude, 0),
                  normal = solid_normal(solid, longitude, latitude, 0);
    struct synth_vertex vertex = vertex_at(b, position, normal, longitude * (solid->ring + solid->radius),
                                           latitude * solid->half_height);
    if (solid->morph_depth != 0) {
        vertex.morph = vec4_of(
            matrix_direction(b->place, vector_subtract(solid_point(solid, longitude, latitude, 1), position)),
            0);
        vertex.tilt = vec4_of(
            matrix_direction(b->place, vector_subtract(solid_normal(solid, longitude, latitude, 1), normal)),
            0);
    }
    return vertex;
}

void shape_solid(struct builder *b, struct solid solid)
{
    double step_round = TAU / (2 * solid.detail), step_up = (solid.ring > 0 ? TAU : TAU / 2) / solid.detail;
    for (int row = 0; row < solid.detail; row++) {
        struct synth_vertex corners[4];
        for (int column = 0; column <= 2 * solid.detail; column++) {
            for (int top = 0; top < 2; top++)
                corners[2 * top + 1] =
                    solid_vertex(b, &solid, column * step_round, (row + top) * step_up - TAU / 4);
            if (column > 0)
                add_patch(b, corners);
            corners[0] = corners[1];
            corners[2] = corners[3];
        }
    }
}

void shape_ball(struct builder *b, struct vector centre, double radius, int detail)
{
    shape_solid(b,
                (struct solid){.centre = centre, .radius = radius, .half_height = radius, .detail = detail});
}

void shape_sway(struct builder *b, int first, struct vector direction, struct vector offset, double lag)
{
    struct vector origin = matrix_point(b->place, XYZ(0, 0, 0));
    direction = matrix_direction(b->place, direction);
    offset = matrix_direction(b->place, offset);
    for (int i = first; i < b->scene->vertex_count; i++) {
        struct synth_vertex *vertex = &b->scene->vertices[i];
        struct vector position = vector_of(vertex->position);
        double reach = vector_dot(vector_subtract(position, origin), direction);
        vertex->sway = vec4_of(vector_scale(offset, reach), lag * (reach + 0.3 * position.y) + position.x);
    }
}
