/* The device layer by itself: images that hold what was put in. */
#include <string.h>

#include "tests/support/device.h"

static void each_layer_keeps_its_own_pixels(void **state)
{
    (void)state;
    struct ring ring = test_ring((struct ring_layout){.width = 3, .height = 1, .length = 2});
    const float layers[2][12] = {{0, 1, -2, 0.5F, 65504, 0x1p-24F, 0x1p-14F, 1.5F, 3, 4, 5, 6}, {7, 8, 9}};
    for (int layer = 0; layer < 2; layer++)
        test_upload(ring.images[RING_HALF_COLOUR], layer, layers[layer]);
    for (int layer = 0; layer < 2; layer++) {
        float *pixels = test_download(ring.images[RING_HALF_COLOUR], layer);
        assert_memory_equal(pixels, layers[layer], sizeof layers[layer]);
        free(pixels);
    }
}

static void an_image_past_the_limit_is_refused(void **state)
{
    (void)state;
    struct error error;
    struct gpu_image_shape shape = {.width = gpu_describe(test_device.gpu)->largest_image + 1, .height = 1};
    assert_null(gpu_image_create(test_device.scope, shape, &error));
    assert_int_equal(error.kind, ERROR_INPUT);
    assert_non_null(strstr(error.message, "too large"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_layer_keeps_its_own_pixels),
        cmocka_unit_test(an_image_past_the_limit_is_refused),
    };
    return cmocka_run_group_tests(tests, test_device_open, test_device_close);
}
