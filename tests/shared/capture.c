/* Other people's captures and logs. */
#include "engine/capture.h"
#include "tests/support/messages.h"

static char *shared(const char *path)
{
    return memory_printf("%s/%s", getenv("SHARED"), path);
}

static struct capture *open_shared(const char *name)
{
    struct error error;
    char *path = shared(name);
    struct capture *capture = capture_open(path, &CAPTURE_DEFAULTS, &error);
    free(path);
    assert_ok(capture && capture_check_frames(capture, 0, capture->frame_count - 1, &error), error);
    return capture;
}

static void buffers_are_found_with_no_flags(void **state)
{
    (void)state;
    static const struct {
        const char *path, *depth, *motion;
        int frames, files;
    } CASES[] = {
        {"captures/blender-raw", "ViewLayer.Depth.Z", "ViewLayer.Vector.X,ViewLayer.Vector.Y", 12, 1},
        {"captures/neon", "Z", "R,G", 32, 4},
        {"real/box", "Y", "R,G", 3, 4},
        {"real/openexr", "Z", "forward.u,forward.v", 2, 1},
        {"exr/multipart.exr", "depth.Z", "motion.R,motion.G", 1, 1},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        struct capture *capture = open_shared(CASES[i].path);
        assert_text(capture_channel_names(capture, BUFFER_DEPTH), CASES[i].depth);
        assert_text(capture_channel_names(capture, BUFFER_MOTION), CASES[i].motion);
        assert_int_equal(capture->frame_count, CASES[i].frames);
        assert_int_equal(capture->file_count, CASES[i].files);
        capture_close(capture);
    }
}

static void blenders_vector_becomes_the_native_offset(void **state)
{
    (void)state;
    struct capture *capture = open_shared("real/blender-probe/moving.exr");
    struct error error;
    char *memory = memory_zeroed(capture->frame_bytes, 1);
    assert_ok(capture_decode(capture, 1, memory, &error), error);
    float motion[2];
    for (int axis = 0; axis < 2; axis++)
        motion[axis] =
            ((const float *)(memory +
                             capture->buffers[BUFFER_MOTION].planes[axis].offset))[30 * capture->width + 68];
    struct motion_decoding decoding =
        convention_motion_decoding(&capture->convention, capture->width, capture->height);
    motion_decode(&decoding, motion);
    assert_near(motion[0], -4, 1e-3);
    assert_near(motion[1], 2, 1e-3);
    free(memory);
    capture_close(capture);
}

static void arms_log_gives_its_own_field_of_view(void **state)
{
    (void)state;
    struct camera_log log = camera_log_empty();
    struct error error;
    char *path = shared("real/arm-camera-log/0002_camcut.json");
    assert_ok(camera_log_load(&log, path, &error) &&
                  camera_log_settle(log.frames, log.frame_count, &log.convention, &error),
              error);
    assert_true(log.frame_count == 100 && log.frame_rate == 30 &&
                log.convention.matrix_layout == MATRIX_ROWS);
    for (int i = 0; i < log.frame_count; i++)
        assert_int_equal(log.frames[i].cut, i == 0 || i == 10 || i == 15 || i == 45 || i == 75);
    assert_true(log.frames[0].jitter[0] == -0.1875 && log.frames[0].jitter[1] == 0.1875);
    assert_near(2 * atan(1 / log.frames[0].projection.m[0][0]), 1.07199192, 1e-5);
    assert_near(2 * atan(1 / log.frames[0].projection.m[1][1]), 0.64492571, 1e-5);
    assert_near(log.frames[0].projection.m[2][3], 10, 1e-9);
    camera_log_destroy(&log);
    free(path);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(buffers_are_found_with_no_flags),
        cmocka_unit_test(blenders_vector_becomes_the_native_offset),
        cmocka_unit_test(arms_log_gives_its_own_field_of_view),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
