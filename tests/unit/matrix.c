#include "base/matrix.h"
#include "tests/support/test.h"

static void assert_vector(struct vector actual, double x, double y, double z)
{
    assert_near(vector_length(vector_subtract(actual, (struct vector){x, y, z})), 0, 1e-9);
}

static void inverse_undoes_any_matrix(void **state)
{
    (void)state;
    struct random random = {1};
    for (int round = 0; round < 200; round++) {
        struct matrix a, inverse;
        for (int i = 0; i < 16; i++)
            a.m[i / 4][i % 4] = random_float(&random, -3, 3);
        assert_true(matrix_invert(a, &inverse));
        struct matrix product = matrix_multiply(a, inverse);
        for (int i = 0; i < 16; i++)
            assert_near(product.m[i / 4][i % 4], i % 5 == 0, 1e-9);
    }
    struct matrix unused;
    assert_false(matrix_invert(matrix_scaling((struct vector){1, 0, 1}), &unused));
    assert_false(matrix_invert(matrix_scaling((struct vector){1, NAN, 1}), &unused));
}

static void transforms_are_right_handed(void **state)
{
    (void)state;
    struct matrix turn = matrix_rotation((struct vector){0, 0, 5}, M_PI / 2);
    struct matrix both = matrix_multiply(matrix_translation((struct vector){10, 0, 0}), turn);
    assert_vector(matrix_point(both, (struct vector){1, 0, 0}), 10, 1, 0);
    assert_vector(matrix_direction(both, (struct vector){1, 0, 0}), 0, 1, 0);

    struct matrix view =
        matrix_look_at((struct vector){0, -5, 1}, (struct vector){0, 0, 1}, (struct vector){0, 0, 1});
    assert_vector(matrix_point(view, (struct vector){2, 0, 4}), 2, 3, -5);
    float columns[16];
    matrix_to_columns(both, columns);
    assert_near(columns[12], 10, 0);
}

static void perspective_maps_the_frustum(void **state)
{
    (void)state;
    struct matrix lens = matrix_perspective(M_PI / 2, 2, 0.5, 100);
    assert_vector(matrix_point(lens, (struct vector){1, 0.5, -0.5}), 1, 1, 0);
    assert_vector(matrix_point(lens, (struct vector){-200, 0, -100}), -1, 0, 1);
    struct matrix endless = matrix_reverse_depth(matrix_perspective(M_PI / 2, 2, 0.5, INFINITY));
    assert_vector(matrix_point(endless, (struct vector){0, 0, -4}), 0, 0, 0.125);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(inverse_undoes_any_matrix),
        cmocka_unit_test(transforms_are_right_handed),
        cmocka_unit_test(perspective_maps_the_frustum),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
