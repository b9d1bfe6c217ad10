/* Blender's own vectors, from its file to the ring. */
#include "engine/ingest.h"
#include "tests/support/device.h"

static void a_square_that_moved_right_and_up_came_from_the_left_and_below(void **state)
{
    (void)state;
    struct error error;
    char *path = memory_printf("%s/real/blender-probe/moving.exr", getenv("SHARED"));
    struct capture *capture = capture_open(path, &CAPTURE_DEFAULTS, &error);
    assert_ok(capture, error);
    struct gpu_buffer *planes = test_buffer(capture->frame_bytes);
    assert_ok(capture_decode(capture, capture->frames[0].number, planes->mapped, &error), error);
    struct ring ring = test_ring(ingest_layout(capture, 1));
    struct ingest *ingest = ingest_create(test_device.scope, capture, &ring, &error);
    assert_ok(ingest, error);
    ingest_frame(ingest, test_device.commands, planes, &capture->frames[0], NULL, 0);

    int pixel = 30 * capture->width + 68;
    float *motion = test_download(ring.images[RING_MOTION], 0);
    float *depth = test_download(ring.images[RING_DEPTH], 0);
    assert_near(motion[2 * pixel], -4, 1e-3);
    assert_near(motion[2 * pixel + 1], 2, 1e-3);
    assert_near(depth[pixel], 8, 1e-3);
    assert_near(depth[0], SKY_DEPTH, 0);
    free(motion);
    free(depth);
    ingest_destroy(ingest);
    capture_close(capture);
    free(path);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_square_that_moved_right_and_up_came_from_the_left_and_below),
    };
    return cmocka_run_group_tests(tests, test_device_open, test_device_close);
}
