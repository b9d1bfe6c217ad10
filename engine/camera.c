#include "engine/camera.h"

bool camera_is_orthographic(const struct log_frame *frame)
{
    return frame->has_projection && vector_length(matrix_row(frame->projection, 3)) < 1e-9;
}

/* Whether a distance has three significant digits at most, as one that a person typed does. */
static bool is_round(double distance)
{
    double digits = distance / pow(10, floor(log10(distance)) - 2);
    return fabs(digits - round(digits)) < 1e-5 * digits;
}

/* The distance at which z/w takes a value; not above 0 where it never does in front of the camera. */
static double distance_at(const struct matrix *projection, double z)
{
    const double(*m)[4] = projection->m;
    return (m[2][3] - z * m[3][3]) / (m[2][2] - z * m[3][2]);
}

bool camera_clip_planes(const struct log_frame *frame, struct clip_planes *planes)
{
    if (!frame->has_projection)
        return false;
    const double(*m)[4] = frame->projection.m;
    bool is_orthographic = camera_is_orthographic(frame);
    double at_one = distance_at(&frame->projection, 1);
    double at_zero = distance_at(&frame->projection, 0);
    double at_minus_one = distance_at(&frame->projection, -1);

    planes->is_reversed = m[2][3] * m[3][2] - m[2][2] * m[3][3] < 0;
    if (planes->is_reversed) {
        planes->near = at_one;
        bool ends_at_minus_one =
            !is_orthographic && (at_minus_one > at_one || fabs(m[2][2] + m[3][2]) < 1e-9);
        planes->far = ends_at_minus_one ? at_minus_one : at_zero;
    } else {
        bool starts_at_minus_one =
            is_orthographic ? at_minus_one > -1e-6 * at_one : is_round(at_minus_one) && !is_round(at_zero);
        planes->near = starts_at_minus_one ? at_minus_one : at_zero;
        planes->far = at_one;
    }
    /* Rounding leaves an infinite far plane on either side of infinity. */
    if (!is_orthographic && !(planes->far > 0 && planes->far < 1e9 * planes->near))
        planes->far = INFINITY;
    if (is_orthographic)
        return isfinite(planes->near) && isfinite(planes->far) && planes->far > planes->near;
    return isfinite(planes->near) && planes->near > 0 && planes->far > planes->near;
}

/* From the world to (x h, y h, depth, 1), where (x, y) is in pixels and h is the depth in perspective and 1
 * otherwise. The projection's own z is left out: it need not match the depth file. */
static struct matrix world_to_pixels(const struct log_frame *frame, ivec2 size)
{
    const double(*clip)[4] = frame->projection.m;
    double scale = camera_is_orthographic(frame) ? clip[3][3] : -clip[3][2];
    struct matrix lens = {{{0}, {0}, {0, 0, -1, 0}, {0, 0, 0, 1}}};
    for (int column = 0; column < 4; column++) {
        lens.m[0][column] = 0.5 * size.x * (clip[3][column] + clip[0][column]) / scale;
        lens.m[1][column] = 0.5 * size.y * (clip[3][column] - clip[1][column]) / scale;
    }
    return frame->has_view ? matrix_multiply(lens, frame->view) : lens;
}

bool camera_change_since(const struct log_frame *frame, const struct log_frame *previous, ivec2 size,
                         struct camera_change *change)
{
    *change = (struct camera_change){0};
    if (!previous || !frame->has_projection || !previous->has_projection ||
        frame->has_view != previous->has_view ||
        camera_is_orthographic(frame) != camera_is_orthographic(previous))
        return false;

    struct matrix now = world_to_pixels(frame, size);
    struct matrix difference = world_to_pixels(previous, size);
    struct matrix to_world;
    if (!matrix_invert(now, &to_world))
        return false;
    /* Subtracting first makes a still camera's change exactly 0. */
    for (int row = 0; row < 4; row++)
        for (int column = 0; column < 4; column++)
            difference.m[row][column] -= now.m[row][column];
    difference = matrix_multiply(difference, to_world);

    vec4 rows[3];
    for (int row = 0; row < 3; row++) {
        const double *m = difference.m[row];
        if (!(fabs(m[0]) + fabs(m[1]) + fabs(m[2]) + fabs(m[3]) < 1e15))
            return false;
        rows[row] = (vec4){(float)m[0], (float)m[1], (float)m[2], (float)m[3]};
    }
    *change = (struct camera_change){rows[0], rows[1], rows[2]};
    return true;
}

struct depth_step camera_depth_step(const struct camera_change *change, bool is_orthographic)
{
    vec4 z = change->z;
    if (is_orthographic)
        return (struct depth_step){.scale = {0, 0, 1 + z.z, 0}, .offset = {z.x, z.y, z.w, 0}};
    return (struct depth_step){.scale = {z.x, z.y, 1 + z.z, 0}, .offset = {0, 0, z.w, 0}};
}

vec4 camera_zoom_since(const struct log_frame *frame, const struct log_frame *previous, ivec2 size)
{
    struct log_frame lenses[2] = {*frame, *previous};
    lenses[0].has_view = lenses[1].has_view = false;
    struct camera_change change;
    camera_change_since(&lenses[0], &lenses[1], size, &change);
    /* The constant term is z in perspective and w otherwise, and the other is 0. */
    return (vec4){change.x.x, change.y.y, change.x.z + change.x.w, change.y.z + change.y.w};
}

vec4 camera_rays(const struct log_frame *frame, ivec2 size)
{
    if (!frame->has_projection || camera_is_orthographic(frame))
        return (vec4){0};
    struct log_frame at_origin = *frame;
    at_origin.has_view = false;
    struct matrix lens = world_to_pixels(&at_origin, size);
    return (vec4){(float)(1 / lens.m[0][0]), (float)(1 / lens.m[1][1]), (float)(lens.m[0][2] / lens.m[0][0]),
                  (float)(lens.m[1][2] / lens.m[1][1])};
}

void camera_flip_y(struct log_frame *frame)
{
    for (int column = 0; column < 4; column++)
        frame->projection.m[1][column] *= -1;
}
