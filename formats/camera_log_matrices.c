/* Brings the matrices that engines log to the one native form. */
#include "base/log.h"
#include "formats/camera_log.h"

/* Wide enough for floats printed with four decimals. */
static const double TOLERANCE = 1e-3;

static bool is_near(double value, double target)
{
    return fabs(value - target) <= TOLERANCE;
}

static bool is_affine(struct matrix a)
{
    return vector_length(matrix_row(a, 3)) <= 1e-5 && is_near(a.m[3][3], 1);
}

/* Each likeness is 0 for a matrix that cannot be what it is logged as, 1 for one that can, and 2 for one that
 * also makes clip w the depth, as nearly every engine's does. A transposed matrix scores lower. */
static int projection_likeness(struct matrix p)
{
    if (is_affine(p))
        return 2;
    bool is_perspective =
        is_near(p.m[3][0], 0) && is_near(p.m[3][1], 0) && p.m[3][2] != 0 && is_near(p.m[3][3], 0);
    return is_perspective ? 1 + is_near(fabs(p.m[3][2]), 1) : 0;
}

static int combined_likeness(struct matrix a)
{
    if (is_affine(a))
        return 2;
    /* Clip z and w both grow along the view axis only. */
    struct vector z = matrix_row(a, 2), w = matrix_row(a, 3);
    bool is_parallel = vector_length(vector_cross(z, vector_normalise(w))) <= TOLERANCE;
    return vector_length(w) > 0 ? is_parallel + is_near(vector_length(w), 1) : 0;
}

static struct matrix in_layout(struct matrix a, int layout)
{
    return layout == MATRIX_COLUMNS ? matrix_transpose(a) : a;
}

static int frame_likeness(const struct log_frame *frame, int layout)
{
    struct matrix projection = in_layout(frame->projection, layout);
    if (frame->is_combined)
        return combined_likeness(projection);
    return (frame->has_view && is_affine(in_layout(frame->view, layout)) ? 2 : 0) +
           (frame->has_projection ? projection_likeness(projection) : 0);
}

static bool find_layout(const struct log_frame *frames, int count, struct convention *convention,
                        struct error *error)
{
    int given = convention->matrix_layout, other = given == MATRIX_ROWS ? MATRIX_COLUMNS : MATRIX_ROWS;
    int lead = 0;
    for (int i = 0; i < count; i++)
        lead += frame_likeness(&frames[i], other) - frame_likeness(&frames[i], given);
    if (lead <= 0)
        return true;
    const struct convention_field_info *field = &CONVENTION_FIELDS[CONVENTION_MATRIX_LAYOUT];
    if (convention_is_declared(convention, CONVENTION_MATRIX_LAYOUT))
        return FAIL(error, ERROR_INPUT, "the matrices are declared as %s but are listed by %s; use --%s %s",
                    field->choices[given], field->choices[other], field->name, field->choices[other]);
    log_print(LOG_NOTE, "the log lists its matrices by %s (--%s %s)", field->choices[other], field->name,
              field->choices[other]);
    convention->matrix_layout = other;
    convention->origin[CONVENTION_MATRIX_LAYOUT] = ORIGIN_MEASURED;
    return true;
}

/* A projection for Vulkan, or for a flipped render target, has its Y scale negated. */
static void find_clip_y(const struct log_frame *frames, int count, struct convention *convention)
{
    if (convention->origin[CONVENTION_CLIP_Y] != ORIGIN_UNDECLARED)
        return;
    for (int i = 0; i < count; i++)
        if (frames[i].has_projection && !frames[i].is_combined && frames[i].projection.m[1][1] < 0) {
            log_print(LOG_NOTE, "the log's projection has Y pointing down (--%s down)",
                      CONVENTION_FIELDS[CONVENTION_CLIP_Y].name);
            convention->clip_y = CLIP_Y_DOWN;
            convention->origin[CONVENTION_CLIP_Y] = ORIGIN_MEASURED;
            return;
        }
}

/* The view's rows are the combined matrix's x, y and w rows, with the lens and its shift taken out. */
static bool split_combined(struct log_frame *frame)
{
    struct matrix combined = frame->projection, inverse;
    struct vector forward = matrix_row(combined, 3);
    frame->view = MATRIX_IDENTITY;
    for (int axis = 0; axis < 2; axis++) {
        double shift = vector_dot(matrix_row(combined, axis), forward) / vector_dot(forward, forward);
        double lens =
            vector_length(vector_subtract(matrix_row(combined, axis), vector_scale(forward, shift))) /
            vector_length(forward);
        for (int column = 0; column < 4; column++)
            frame->view.m[axis][column] = (combined.m[axis][column] - shift * combined.m[3][column]) / lens;
    }
    for (int column = 0; column < 4; column++)
        frame->view.m[2][column] = -combined.m[3][column];
    if (!matrix_invert(frame->view, &inverse))
        return false;
    frame->projection = matrix_multiply(combined, inverse);
    for (int column = 0; column < 4; column++)
        frame->projection.m[3][column] = column == 2 ? -1 : 0;
    return true;
}

/* Makes a perspective camera look down -Z with clip w equal to depth. The product keeps its meaning. */
static void face_minus_z(struct log_frame *frame)
{
    double w_per_z = frame->projection.m[3][2];
    struct matrix flip = matrix_scaling((struct vector){1, 1, w_per_z > 0 ? -1 : 1});
    frame->view = matrix_multiply(flip, frame->view);
    frame->projection = matrix_multiply(frame->projection, flip);
    for (int i = 0; i < 16; i++)
        frame->projection.m[i / 4][i % 4] /= fabs(w_per_z);
}

static bool not_a_camera(const char *key, const char *form, struct error *error)
{
    return FAIL(error, ERROR_INPUT, "\"%s\" is not %s; correct it or leave it out", key, form);
}

static bool settle_frame(struct log_frame *frame, const struct convention *convention, struct error *error)
{
    struct matrix inverse;
    frame->view = in_layout(frame->view, convention->matrix_layout);
    frame->projection = in_layout(frame->projection, convention->matrix_layout);
    for (int column = 0; convention->clip_y == CLIP_Y_DOWN && column < 4; column++)
        frame->projection.m[1][column] *= -1;

    if (frame->is_combined) {
        frame->is_combined = false;
        if (is_affine(frame->projection))
            return not_a_camera(
                "view-projection",
                "a perspective camera's (an orthographic one needs \"view\" and \"projection\" apart)",
                error);
        return (combined_likeness(frame->projection) && split_combined(frame)) ||
               not_a_camera("view-projection", "a world-to-clip matrix", error);
    }
    if (frame->has_view && !(is_affine(frame->view) && matrix_invert(frame->view, &inverse)))
        return not_a_camera("view", "an invertible world-to-camera matrix with the last row 0 0 0 1", error);
    if (!frame->has_projection)
        return true;
    if (!projection_likeness(frame->projection) || !matrix_invert(frame->projection, &inverse))
        return not_a_camera("projection", "an invertible perspective or orthographic matrix", error);
    if (!is_affine(frame->projection))
        face_minus_z(frame);
    return true;
}

bool camera_log_settle(struct log_frame *frames, int count, struct convention *convention,
                       struct error *error)
{
    if (!find_layout(frames, count, convention, error))
        return false;
    find_clip_y(frames, count, convention);
    for (int i = 0; i < count; i++)
        if (!settle_frame(&frames[i], convention, error))
            return FAIL_WITHIN(error, "frame %d", frames[i].number);
    return true;
}
