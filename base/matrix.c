#include "base/matrix.h"

#include <string.h>

const struct matrix MATRIX_IDENTITY = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}}};

struct matrix matrix_multiply(struct matrix a, struct matrix b)
{
    struct matrix product = {0};
    for (int row = 0; row < 4; row++)
        for (int column = 0; column < 4; column++)
            for (int k = 0; k < 4; k++)
                product.m[row][column] += a.m[row][k] * b.m[k][column];
    return product;
}

struct matrix matrix_transpose(struct matrix a)
{
    struct matrix transposed;
    for (int row = 0; row < 4; row++)
        for (int column = 0; column < 4; column++)
            transposed.m[row][column] = a.m[column][row];
    return transposed;
}

/* The signed determinant of what is left without one row and one column. */
static double cofactor(const struct matrix *a, int row, int column)
{
    struct vector rows[3];
    for (int i = 0; i < 3; i++) {
        const double *kept = a->m[i + (i >= row)];
        rows[i] = (struct vector){kept[column <= 0], kept[1 + (column <= 1)], kept[2 + (column <= 2)]};
    }
    double minor = vector_dot(rows[0], vector_cross(rows[1], rows[2]));
    return (row + column) % 2 ? -minor : minor;
}

bool matrix_invert(struct matrix a, struct matrix *inverse)
{
    double determinant = 0;
    for (int column = 0; column < 4; column++)
        determinant += a.m[0][column] * cofactor(&a, 0, column);
    if (!isnormal(determinant))
        return false;
    for (int row = 0; row < 4; row++)
        for (int column = 0; column < 4; column++)
            inverse->m[column][row] = cofactor(&a, row, column) / determinant;
    return true;
}

struct vector matrix_row(struct matrix a, int row)
{
    return (struct vector){a.m[row][0], a.m[row][1], a.m[row][2]};
}

void matrix_apply(struct matrix a, const double in[4], double out[4])
{
    double result[4];
    for (int row = 0; row < 4; row++)
        result[row] = a.m[row][0] * in[0] + a.m[row][1] * in[1] + a.m[row][2] * in[2] + a.m[row][3] * in[3];
    memcpy(out, result, sizeof result);
}

struct vector matrix_point(struct matrix a, struct vector point)
{
    double p[4] = {point.x, point.y, point.z, 1};
    matrix_apply(a, p, p);
    return (struct vector){p[0] / p[3], p[1] / p[3], p[2] / p[3]};
}

struct vector matrix_direction(struct matrix a, struct vector direction)
{
    double d[4] = {direction.x, direction.y, direction.z, 0};
    matrix_apply(a, d, d);
    return (struct vector){d[0], d[1], d[2]};
}

void matrix_to_columns(struct matrix a, void *columns)
{
    float values[16];
    for (int i = 0; i < 16; i++)
        values[i] = (float)a.m[i % 4][i / 4];
    memcpy(columns, values, sizeof values);
}

struct matrix matrix_translation(struct vector offset)
{
    return (struct matrix){{{1, 0, 0, offset.x}, {0, 1, 0, offset.y}, {0, 0, 1, offset.z}, {0, 0, 0, 1}}};
}

struct matrix matrix_scaling(struct vector factors)
{
    return (struct matrix){{{factors.x, 0, 0, 0}, {0, factors.y, 0, 0}, {0, 0, factors.z, 0}, {0, 0, 0, 1}}};
}

struct matrix matrix_rotation(struct vector axis, double angle)
{
    struct vector n = vector_normalise(axis);
    double c = cos(angle), s = sin(angle), t = 1 - c;
    return (struct matrix){{{t * n.x * n.x + c, t * n.x * n.y - s * n.z, t * n.x * n.z + s * n.y, 0},
                            {t * n.x * n.y + s * n.z, t * n.y * n.y + c, t * n.y * n.z - s * n.x, 0},
                            {t * n.x * n.z - s * n.y, t * n.y * n.z + s * n.x, t * n.z * n.z + c, 0},
                            {0, 0, 0, 1}}};
}

struct matrix matrix_look_at(struct vector eye, struct vector target, struct vector up)
{
    struct vector z = vector_normalise(vector_subtract(eye, target));
    struct vector x = vector_normalise(vector_cross(up, z));
    struct vector y = vector_cross(z, x);
    return (struct matrix){{{x.x, x.y, x.z, -vector_dot(x, eye)},
                            {y.x, y.y, y.z, -vector_dot(y, eye)},
                            {z.x, z.y, z.z, -vector_dot(z, eye)},
                            {0, 0, 0, 1}}};
}

struct matrix matrix_perspective(double vertical_fov, double aspect, double near, double far)
{
    double focal = 1 / tan(vertical_fov / 2);
    double range = 1 / (1 - near / far);
    return (struct matrix){
        {{focal / aspect, 0, 0, 0}, {0, focal, 0, 0}, {0, 0, -range, -range * near}, {0, 0, -1, 0}}};
}

struct matrix matrix_reverse_depth(struct matrix projection)
{
    for (int column = 0; column < 4; column++)
        projection.m[2][column] = projection.m[3][column] - projection.m[2][column];
    return projection;
}
