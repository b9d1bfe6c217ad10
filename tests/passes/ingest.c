/* Ingest against values worked out from a scene in doubles. */
#include "engine/ingest.h"
#include "base/half.h"
#include "shaders/planes.h"
#include "tests/support/device.h"

static const ivec2 SIZES[] = {{1, 1}, {7, 3}, {45, 26}, {131, 127}};
static const double NEAR = 0.25, FAR = 400;

/* One frame, and the log entry before it. */
struct fixture {
    struct capture capture;
    struct log_frame previous, frame;
    struct gpu_buffer *planes;
    int pixels;

    struct ring_frame ingested;
    float *ring[RING_BINDINGS];
    int repaired[BUFFER_COUNT];
};

static struct fixture fixture_create(ivec2 size, int colour_type, int data_type, bool has_extras)
{
    static const int PLANE_COUNTS[BUFFER_COUNT] = {4, 1, 2, 3, 1, 4};
    struct fixture fixture = {
        .capture = {.width = size.x, .height = size.y, .convention = CONVENTION_DEFAULTS},
        .previous = {.number = 6, .exposure = 1, .jitter = {0.125, -0.4}},
        .frame = {.number = 7, .exposure = 2, .jitter = {-0.375, 0.25}},
        .pixels = size.x * size.y,
    };
    for (int buffer = 0; buffer < BUFFER_COUNT; buffer++) {
        struct capture_buffer *to = &fixture.capture.buffers[buffer];
        bool is_there = has_extras || buffer <= BUFFER_MOTION;
        to->file = is_there ? buffer : -1;
        to->plane_count = is_there ? PLANE_COUNTS[buffer] - (buffer == BUFFER_COLOUR && !has_extras) : 0;
        for (int channel = 0; channel < to->plane_count; channel++) {
            int type = buffer == BUFFER_COLOUR ? colour_type : data_type;
            to->planes[channel] = (struct capture_plane){.type = type, .offset = fixture.capture.frame_bytes};
            fixture.capture.frame_bytes += plane_bytes(type, size.x, size.y);
        }
    }
    fixture.planes = test_buffer(fixture.capture.frame_bytes);
    return fixture;
}

static void fixture_destroy(struct fixture *fixture)
{
    for (int binding = 0; binding < RING_BINDINGS; binding++)
        free(fixture->ring[binding]);
}

static void put(struct fixture *fixture, enum buffer buffer, int channel, int pixel, double value)
{
    const struct capture_plane *plane = &fixture->capture.buffers[buffer].planes[channel];
    void *samples = (char *)fixture->planes->mapped + plane->offset;
    if (plane->type == PLANE_HALF)
        ((uint16_t *)samples)[pixel] = half_from_float((float)value);
    else if (plane->type == PLANE_FLOAT)
        ((float *)samples)[pixel] = (float)value;
}

static void fill(struct fixture *fixture, enum buffer buffer, double value)
{
    for (int channel = 0; channel < BUFFER_MAX_CHANNELS; channel++)
        for (int pixel = 0; pixel < fixture->pixels; pixel++)
            put(fixture, buffer, channel, pixel, value);
}

static void run(struct fixture *fixture)
{
    struct error error;
    struct ring ring = test_ring(ingest_layout(&fixture->capture, 2));
    struct ingest *ingest = ingest_create(test_device.scope, &fixture->capture, &ring, &error);
    assert_ok(ingest, error);
    fixture->ingested =
        ingest_frame(ingest, test_device.commands, fixture->planes, &fixture->frame, &fixture->previous, 1);
    fixture_destroy(fixture);
    for (int binding = 0; binding < RING_BINDINGS; binding++)
        fixture->ring[binding] = test_download(ring.images[binding], ring.images[binding]->shape.layers - 1);
    struct repair_list list = ingest_repairs(ingest);
    memset(fixture->repaired, 0, sizeof fixture->repaired);
    for (int i = 0; i < list.count; i++) {
        assert_int_equal(list.repairs[i].frame, fixture->frame.number);
        fixture->repaired[list.repairs[i].buffer] = list.repairs[i].pixels;
    }
    ingest_destroy(ingest);
}

/* A camera far from the origin that turns, rolls, moves and zooms. */
static void set_cameras(struct fixture *fixture, bool is_orthographic)
{
    struct log_frame *frames[] = {&fixture->previous, &fixture->frame};
    for (int i = 0; i < 2; i++) {
        struct vector eye = {90000 + 0.2 * i, 3, -50000 - 0.3 * i};
        struct vector target = vector_add(eye, (struct vector){0.3 + 0.03 * i, 0.1 - 0.02 * i, -1});
        frames[i]->view = matrix_look_at(eye, target, (struct vector){0.02 * i, 1, 0});
        frames[i]->projection = matrix_perspective(1 + 0.02 * i, 1.5, NEAR, FAR);
        frames[i]->projection.m[0][2] = 0.1;
        if (is_orthographic)
            frames[i]->projection = (struct matrix){{{0.1, 0, 0, 0.2},
                                                     {0, 0.15, 0, 0},
                                                     {0, 0, -2 / (FAR - NEAR), -(FAR + NEAR) / (FAR - NEAR)},
                                                     {0, 0, 0, 1}}};
        frames[i]->has_view = frames[i]->has_projection = true;
    }
}

/* What a still point seen in a pixel at some depth truly does. */
struct truth {
    double position[2], motion[2];
    double earlier_depth, distance, device_depth;
};

static struct truth truth_at(const struct fixture *fixture, int pixel, double depth)
{
    int width = fixture->capture.width;
    int height = fixture->capture.height;
    int row = pixel / width;
    struct truth truth = {
        .position = {pixel % width + 0.5 + fixture->frame.jitter[0], row + 0.5 + fixture->frame.jitter[1]}};
    const double(*lens)[4] = fixture->frame.projection.m;
    double w = lens[3][3] - lens[3][2] * depth;
    struct vector seen = {((2 * truth.position[0] / width - 1) * w + lens[0][2] * depth - lens[0][3]) /
                              lens[0][0],
                          (1 - 2 * truth.position[1] / height) * w / lens[1][1], -depth};
    struct matrix to_world;
    assert_true(matrix_invert(fixture->frame.view, &to_world));
    struct vector earlier = matrix_point(fixture->previous.view, matrix_point(to_world, seen));
    struct vector clip = matrix_point(fixture->previous.projection, earlier);
    truth.motion[0] = (1 + clip.x) / 2 * width - truth.position[0];
    truth.motion[1] = (1 - clip.y) / 2 * height - truth.position[1];
    truth.earlier_depth = -earlier.z;
    truth.distance = vector_length(seen);
    truth.device_depth = (depth - NEAR) / (FAR - NEAR) * (lens[3][3] == 0 ? FAR / depth : 1);
    return truth;
}

static void assert_motion(const struct fixture *fixture, int pixel, double x, double y, double tolerance)
{
    assert_near(fixture->ring[RING_MOTION][2 * pixel], x, tolerance);
    assert_near(fixture->ring[RING_MOTION][2 * pixel + 1], y, tolerance);
}

static void colour_overlay_and_surface_arrive(void **state)
{
    (void)state;
    for (size_t i = 0; i < 2 * COUNT_OF(SIZES); i++) {
        bool is_float = i % 2;
        struct fixture fixture =
            fixture_create(SIZES[i / 2], is_float ? PLANE_FLOAT : PLANE_HALF, PLANE_FLOAT, true);
        struct random random = {i};
        for (int value = 0; value < 4 * fixture.pixels; value++) {
            put(&fixture, BUFFER_COLOUR, value % 4, value / 4, random_float(&random, -1, 60000));
            put(&fixture, BUFFER_OVERLAY, value % 4, value / 4, random_float(&random, 0, 1));
            put(&fixture, BUFFER_NORMAL, value % 4, value / 4, value % 4 == value / 4 % 3);
            put(&fixture, BUFFER_REACTIVE, 0, value / 4, value / 4 % 2);
        }
        run(&fixture);
        random = (struct random){i};
        for (int value = 0; value < 4 * fixture.pixels; value++) {
            float colour = random_float(&random, -1, 60000);
            float overlay = random_float(&random, 0, 1);
            if (is_float)
                assert_near(fixture.ring[RING_FLOAT_COLOUR][value], colour, 0);
            else
                assert_near(fixture.ring[RING_HALF_COLOUR][value], float_from_half(half_from_float(colour)),
                            0);
            assert_near(fixture.ring[RING_OVERLAY][value], overlay, 0x1p-12);
            uint32_t surface;
            memcpy(&surface, &fixture.ring[RING_SURFACE][value / 4], sizeof surface);
            assert_int_equal(surface, 127U << 8 * (value / 4 % 3) | (value / 4 % 2 ? 255U << 24 : 0));
        }
        assert_near(fixture.ingested.jitter.x, -0.375, 0);
        assert_near(fixture.ingested.exposure, 2, 0);
        fixture_destroy(&fixture);
    }
}

static void check_depth_kind(ivec2 size, int kind, bool is_orthographic)
{
    struct fixture fixture = fixture_create(size, PLANE_HALF, PLANE_FLOAT, false);
    set_cameras(&fixture, is_orthographic);
    fixture.capture.convention.depth_kind = kind;
    fixture.capture.convention.depth_scale = 0.01F;
    fixture.capture.convention.motion_source = MOTION_FROM_CAMERA;
    for (int pixel = 0; pixel < fixture.pixels; pixel++) {
        double depth = 2 + pixel % 23;
        struct truth truth = truth_at(&fixture, pixel, depth);
        const double stored[] = {[DEPTH_LINEAR] = 100 * depth,
                                 [DEPTH_DEVICE] = truth.device_depth,
                                 [DEPTH_REVERSED] = 1 - truth.device_depth,
                                 [DEPTH_RADIAL] = 100 * (is_orthographic ? depth : truth.distance),
                                 [DEPTH_INVERSE] = 0.01 / depth};
        put(&fixture, BUFFER_DEPTH, 0, pixel, stored[kind]);
    }
    run(&fixture);
    struct depth_step step = fixture.ingested.depth_step;
    for (int pixel = 0; pixel < fixture.pixels; pixel++) {
        double depth = 2 + pixel % 23;
        struct truth truth = truth_at(&fixture, pixel, depth);
        assert_near(fixture.ring[RING_DEPTH][pixel], depth, 2e-5 * depth);
        assert_motion(&fixture, pixel, truth.motion[0], truth.motion[1], 1e-3);
        double earlier = (depth * step.scale.x + step.offset.x) * truth.position[0] +
                         (depth * step.scale.y + step.offset.y) * truth.position[1] + depth * step.scale.z +
                         step.offset.z;
        assert_near(earlier, truth.earlier_depth, 1e-4);
    }
    fixture_destroy(&fixture);
}

static void every_depth_kind_gives_depth_and_camera_motion(void **state)
{
    (void)state;
    for (int i = 0; i < 2 * (DEPTH_INVERSE + 1); i++)
        check_depth_kind(SIZES[i % COUNT_OF(SIZES)], i / 2, i % 2);
}

static void every_motion_convention_gives_pixels(void **state)
{
    (void)state;
    struct fixture fixture = fixture_create(SIZES[1], PLANE_HALF, PLANE_FLOAT, false);
    fill(&fixture, BUFFER_DEPTH, 5);
    for (int i = 0; i < 3 * 8 * 3; i++) {
        struct convention *convention = &fixture.capture.convention;
        convention->motion_direction = i & 1;
        convention->motion_y = i >> 1 & 1;
        convention->motion_jitter = i >> 2 & 1;
        convention->motion_unit = i / 8 % 3;
        convention->motion_encoding = i / 24;
        for (int value = 0; value < 2 * fixture.pixels; value++) {
            int axis = value % 2;
            double stored = 0.1 * value - 2.05;
            if (convention->motion_jitter == MOTION_JITTER_INCLUDED)
                stored += fixture.frame.jitter[axis] - fixture.previous.jitter[axis];
            stored *= convention->motion_direction == MOTION_FROM_PREVIOUS ? -1 : 1;
            stored *= axis == 1 && convention->motion_y == Y_UP ? -1 : 1;
            if (convention->motion_unit != UNIT_PIXELS)
                stored *=
                    (convention->motion_unit == UNIT_NDC ? 2.0 : 1.0) / (axis ? SIZES[1].y : SIZES[1].x);
            if (convention->motion_encoding == ENCODING_UNREAL_SQRT)
                stored = copysign(sqrt(2 * fabs(stored)), stored);
            if (convention->motion_encoding != ENCODING_PLAIN)
                stored = stored * 0.2495 + 32767.0 / 65535;
            put(&fixture, BUFFER_MOTION, axis, value / 2, stored);
        }
        run(&fixture);
        for (int pixel = 0; pixel < fixture.pixels; pixel++)
            assert_motion(&fixture, pixel, 0.2 * pixel - 2.05, 0.2 * pixel - 1.95, 1e-4);
    }
    fixture_destroy(&fixture);
}

static void jitter_alone_leaves_exactly_no_motion(void **state)
{
    (void)state;
    struct fixture fixture = fixture_create(SIZES[2], PLANE_HALF, PLANE_HALF, false);
    fixture.capture.convention.motion_jitter = MOTION_JITTER_INCLUDED;
    fixture.capture.convention.motion_unit = UNIT_UV;
    fill(&fixture, BUFFER_DEPTH, 5);
    for (int pixel = 0; pixel < fixture.pixels; pixel++) {
        put(&fixture, BUFFER_MOTION, 0, pixel, -0.5 / SIZES[2].x);
        put(&fixture, BUFFER_MOTION, 1, pixel, 0.65 / SIZES[2].y);
    }
    for (int cut = 0; cut < 2; cut++) {
        fixture.frame.cut = cut;
        run(&fixture);
        for (int pixel = 0; pixel < fixture.pixels; pixel++)
            assert_motion(&fixture, pixel, 0, 0, 0);
    }
    fixture_destroy(&fixture);
}

static void zoom_left_out_of_the_vectors_is_added(void **state)
{
    (void)state;
    struct fixture fixture = fixture_create(SIZES[2], PLANE_HALF, PLANE_FLOAT, false);
    set_cameras(&fixture, false);
    fixture.previous.projection.m[0][2] = 0.15;
    fixture.capture.convention.motion_zoom = MOTION_ZOOM_EXCLUDED;
    fill(&fixture, BUFFER_DEPTH, 5);
    struct fixture one_lens = fixture;
    one_lens.previous.projection = fixture.frame.projection;
    for (int value = 0; value < 2 * fixture.pixels; value++)
        put(&fixture, BUFFER_MOTION, value % 2, value / 2,
            truth_at(&one_lens, value / 2, 5).motion[value % 2]);
    run(&fixture);
    for (int pixel = 0; pixel < fixture.pixels; pixel++) {
        struct truth truth = truth_at(&fixture, pixel, 5);
        assert_motion(&fixture, pixel, truth.motion[0], truth.motion[1], 1e-3);
    }
    fixture_destroy(&fixture);
}

static void sky_with_zero_vectors_follows_the_camera(void **state)
{
    (void)state;
    static const struct {
        int kind;
        double sky, solid;
    } CASES[] = {{DEPTH_LINEAR, 0, 5},   {DEPTH_LINEAR, 1e10, 5},  {DEPTH_LINEAR, INFINITY, 5},
                 {DEPTH_DEVICE, 1, 0.9}, {DEPTH_REVERSED, 0, 0.1}, {DEPTH_INVERSE, 0, 0.2}};
    struct fixture fixture = fixture_create(SIZES[2], PLANE_HALF, PLANE_FLOAT, false);
    set_cameras(&fixture, false);
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        fixture.capture.convention.depth_kind = CASES[i].kind;
        fill(&fixture, BUFFER_DEPTH, CASES[i].sky);
        put(&fixture, BUFFER_DEPTH, 0, 0, CASES[i].solid);
        put(&fixture, BUFFER_MOTION, 0, 1, 3);
        run(&fixture);
        assert_motion(&fixture, 0, 0, 0, 0); /* a thing that moves with the camera */
        assert_motion(&fixture, 1, 3, 0, 0); /* sky whose vector was written */
        for (int pixel = 2; pixel < fixture.pixels; pixel++) {
            struct truth truth = truth_at(&fixture, pixel, 1e12);
            assert_near(fixture.ring[RING_DEPTH][pixel], SKY_DEPTH, 0);
            assert_motion(&fixture, pixel, truth.motion[0], truth.motion[1], 1e-3);
        }
        assert_int_equal(fixture.repaired[BUFFER_DEPTH], 0);
    }
    fixture_destroy(&fixture);
}

static void markers_follow_the_camera(void **state)
{
    (void)state;
    static const double MARKERS[][2] = {[UNWRITTEN_NONE] = {NAN, NAN},
                                        [UNWRITTEN_ZERO] = {0, 0},
                                        [UNWRITTEN_X_ZERO] = {0, 0.7},
                                        [UNWRITTEN_MINUS_ONE] = {-1, -1},
                                        [UNWRITTEN_ABOVE_ONE] = {2, 0}};
    struct fixture fixture = fixture_create(SIZES[1], PLANE_HALF, PLANE_HALF, false);
    set_cameras(&fixture, false);
    fill(&fixture, BUFFER_DEPTH, 5);
    for (int marker = 0; marker < (int)COUNT_OF(MARKERS); marker++) {
        fixture.capture.convention.motion_unwritten = marker;
        for (int value = 0; value < 2 * fixture.pixels; value++)
            put(&fixture, BUFFER_MOTION, value % 2, value / 2, value < 2 ? 0.5 : MARKERS[marker][value % 2]);
        run(&fixture);
        assert_motion(&fixture, 0, 0.5, 0.5, 0);
        struct truth truth = truth_at(&fixture, 10, 5);
        assert_motion(&fixture, 10, truth.motion[0], truth.motion[1], 1e-3);
    }
    fixture_destroy(&fixture);
}

static void nan_and_infinity_take_their_neighbours_values(void **state)
{
    (void)state;
    for (int type = PLANE_HALF; type <= PLANE_FLOAT; type++) {
        struct fixture fixture = fixture_create(SIZES[3], type, type, true);
        for (int buffer = 0; buffer < BUFFER_COUNT; buffer++)
            fill(&fixture, buffer, 0.3);
        run(&fixture);
        struct fixture clean = fixture;
        memset(fixture.ring, 0, sizeof fixture.ring);
        for (int buffer = 0; buffer < BUFFER_COUNT; buffer++) {
            put(&fixture, buffer, 0, 0, NAN);
            put(&fixture, buffer, 0, 1, -INFINITY);
            put(&fixture, buffer, fixture.capture.buffers[buffer].plane_count - 1, fixture.pixels - 1, NAN);
        }
        run(&fixture);
        for (int buffer = 0; buffer < BUFFER_COUNT; buffer++)
            assert_int_equal(fixture.repaired[buffer], 3);
        const int channels[RING_BINDINGS] = {4 * (type == PLANE_HALF), 4 * (type == PLANE_FLOAT), 1, 2, 1, 4};
        for (int binding = 0; binding < RING_BINDINGS; binding++)
            if (channels[binding] > 0)
                assert_memory_equal(fixture.ring[binding], clean.ring[binding],
                                    sizeof(float) * channels[binding] * fixture.pixels);
        fixture_destroy(&fixture);
        fixture_destroy(&clean);
    }
}

static void a_frame_of_nothing_but_nan_comes_out_finite(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(SIZES); i++) {
        struct fixture fixture = fixture_create(SIZES[i], PLANE_HALF, PLANE_HALF, true);
        for (int buffer = 0; buffer < BUFFER_COUNT; buffer++)
            fill(&fixture, buffer, NAN);
        run(&fixture);
        for (int buffer = 0; buffer < BUFFER_COUNT; buffer++)
            assert_int_equal(fixture.repaired[buffer], fixture.pixels);
        for (int value = 0; value < 4 * fixture.pixels; value++) {
            assert_near(fixture.ring[RING_HALF_COLOUR][value], 0, 0);
            assert_near(fixture.ring[RING_OVERLAY][value], 0, 0);
            assert_near(fixture.ring[RING_DEPTH][value / 4], SKY_DEPTH, 0);
            assert_motion(&fixture, value / 4, 0, 0, 0);
        }
        fixture_destroy(&fixture);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(colour_overlay_and_surface_arrive),
        cmocka_unit_test(every_depth_kind_gives_depth_and_camera_motion),
        cmocka_unit_test(every_motion_convention_gives_pixels),
        cmocka_unit_test(jitter_alone_leaves_exactly_no_motion),
        cmocka_unit_test(zoom_left_out_of_the_vectors_is_added),
        cmocka_unit_test(sky_with_zero_vectors_follows_the_camera),
        cmocka_unit_test(markers_follow_the_camera),
        cmocka_unit_test(nan_and_infinity_take_their_neighbours_values),
        cmocka_unit_test(a_frame_of_nothing_but_nan_comes_out_finite),
    };
    return cmocka_run_group_tests(tests, test_device_open, test_device_close);
}
