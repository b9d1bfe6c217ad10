/* Double-precision 3-vectors and 4x4 matrices. Matrices act on column vectors and are stored row by row,
 * as in the camera log. Spaces are right-handed, a camera looks down -Z, and angles are in radians. */
#pragma once

#include <math.h>
#include <stdbool.h>

struct vector {
    double x, y, z;
};

struct matrix {
    double m[4][4]; /* [row][column] */
};

static inline struct vector vector_add(struct vector a, struct vector b)
{
    return (struct vector){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline struct vector vector_subtract(struct vector a, struct vector b)
{
    return (struct vector){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline struct vector vector_scale(struct vector a, double factor)
{
    return (struct vector){a.x * factor, a.y * factor, a.z * factor};
}

static inline double vector_dot(struct vector a, struct vector b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline struct vector vector_cross(struct vector a, struct vector b)
{
    return (struct vector){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double vector_length(struct vector a)
{
    return sqrt(vector_dot(a, a));
}

/* The zero vector stays zero. */
static inline struct vector vector_normalise(struct vector a)
{
    double length = vector_length(a);
    return length > 0 ? vector_scale(a, 1 / length) : a;
}

extern const struct matrix MATRIX_IDENTITY;

/* The product applies `b` first. */
struct matrix matrix_multiply(struct matrix a, struct matrix b);
struct matrix matrix_transpose(struct matrix a);

/* False where `a` is singular or not finite. */
bool matrix_invert(struct matrix a, struct matrix *inverse);

/* The first three entries of a row. */
struct vector matrix_row(struct matrix a, int row);

void matrix_apply(struct matrix a, const double in[4], double out[4]);

/* Transforms (point, 1) and divides by w. */
struct vector matrix_point(struct matrix a, struct vector point);

/* Transforms (direction, 0). */
struct vector matrix_direction(struct matrix a, struct vector direction);

/* Sixteen floats, column by column: a GLSL mat4. */
void matrix_to_columns(struct matrix a, void *columns);

struct matrix matrix_translation(struct vector offset);
struct matrix matrix_scaling(struct vector factors);

/* Anticlockwise, seen from the tip of the axis, which may have any length. */
struct matrix matrix_rotation(struct vector axis, double angle);

/* World to camera. */
struct matrix matrix_look_at(struct vector eye, struct vector target, struct vector up);

/* Camera to clip, y up, with z/w from 0 at `near` to 1 at `far`, which may be INFINITY. */
struct matrix matrix_perspective(double vertical_fov, double aspect, double near, double far);

/* Turns a projection's z/w into 1 - z/w. */
struct matrix matrix_reverse_depth(struct matrix projection);
