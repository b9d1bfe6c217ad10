/* The rasteriser against geometry worked out on the CPU. No resolver takes part, as it could share a mistake.
 */
#include <limits.h>
#include <stdio.h>

#include "engine/synth/build.h"
#include "engine/synth/render.h"
#include "formats/convention.h"
#include "shaders/ring.h"
#include "tests/support/device.h"

enum {
    WIDTH = 97,
    HEIGHT = 55,
    PIXELS = WIDTH * HEIGHT
};

static const double JITTER[2] = {0.375, -0.277};

struct shoot {
    struct scene *scene;
    struct renderer *renderer;
    const struct rendered *images;
    struct gpu_buffer *staging;
    struct moment moment;
};

static struct shoot shoot_begin(struct scene *scene, struct render_plan plan)
{
    struct error error;
    struct renderer *renderer = renderer_create(test_device.scope, scene, &plan, &error);
    assert_ok(renderer, error);
    return (struct shoot){.scene = scene,
                          .renderer = renderer,
                          .images = renderer_results(renderer),
                          .staging = test_buffer(renderer_staging_size(scene))};
}

static void shoot_frame(struct shoot *shoot, int frame, const double jitter[2])
{
    struct gpu_image_shape shape = shoot->images->colour->shape;
    shoot->moment = scene_moment(shoot->scene, frame, (double)shape.width / shape.height);
    renderer_draw_frame(shoot->renderer, test_device.commands, &shoot->moment, jitter, shoot->staging);
}

static void shoot_end(struct shoot *shoot)
{
    renderer_destroy(shoot->renderer);
    scene_destroy(shoot->scene);
}

/* An empty black world, and a still camera at the origin whose focal length is one picture width. */
static struct builder bare_stage(void)
{
    struct builder b = {.scene = NEW(struct scene), .random = {7}};
    *b.scene = (struct scene){.shot_count = 1, .shot_length = INT_MAX, .gust_rate = 0.4, .lamp_count = 1};
    b.scene->lamps[0] = (struct lamp){.position = {0.6, 0, 0.8}, .is_distant = true};
    b.scene->shots[0] = (struct shot){.start = -INFINITY, .stop = INFINITY};
    pen_at(&b, 0, 0, 0);
    pen_joint(&b, (struct joint){0});
    material_emitter(&b, XYZ(1, 1, 1), 1);
    return b;
}

/* ---- The reference ---- */

static struct vector by_joint(const struct synth_joint *joint, struct vector point)
{
    const vec4 *columns = joint->to_world.columns;
    return along(
        along(along(vector_of(columns[3]), point.x, vector_of(columns[0])), point.y, vector_of(columns[1])),
        point.z, vector_of(columns[2]));
}

static struct vector in_camera_space(const struct shoot *shoot, int index, bool is_before)
{
    const struct synth_vertex *vertex = &shoot->scene->vertices[index];
    const struct synth_joint_pair *joints = shoot->staging->mapped;
    const struct synth_joint *first =
        is_before ? &joints[vertex->links.x].before : &joints[vertex->links.x].now;
    const struct synth_joint *second =
        is_before ? &joints[vertex->links.y].before : &joints[vertex->links.y].now;
    double gust = shoot->scene->gust_rate * (shoot->moment.time - is_before);

    struct vector point = along(vector_of(vertex->position), first->morph.x, vector_of(vertex->morph));
    point = along(point, sin(gust - vertex->sway.w), vector_of(vertex->sway));
    point = along(vector_scale(by_joint(first, point), 1 - vertex->morph.w), vertex->morph.w,
                  by_joint(second, point));
    return matrix_point(is_before ? shoot->moment.before.view : shoot->moment.now.view, point);
}

static double focal_pixels(struct viewpoint viewpoint)
{
    return HEIGHT / 2.0 / tan(viewpoint.vertical_fov / 2);
}

struct traced {
    double motion[2], depth;
    bool is_inside; /* of the triangle; the rasteriser's snapping lets a few rays just miss */
};

static struct traced trace(const struct shoot *shoot, int pixel, uint32_t seen)
{
    int row = pixel / WIDTH;
    double x = pixel % WIDTH + 0.5 + JITTER[0] - WIDTH / 2.0, y = row + 0.5 + JITTER[1] - HEIGHT / 2.0;
    struct vector ray = {x, -y, -focal_pixels(shoot->moment.now)}, before = {0};
    struct traced traced = {.depth = SKY_DEPTH, .is_inside = true};
    if (seen == 0) {
        before = matrix_direction(shoot->moment.before.view,
                                  matrix_direction(matrix_transpose(shoot->moment.now.view), ray));
    } else {
        int first = 3 * ((int)seen - 1);
        struct vector corners[3];
        for (int i = 0; i < 3; i++)
            corners[i] = in_camera_space(shoot, first + i, false);
        double volumes[3], total = 0;
        for (int i = 0; i < 3; i++)
            total += volumes[i] = vector_dot(ray, vector_cross(corners[(i + 1) % 3], corners[(i + 2) % 3]));
        traced.depth = 0;
        for (int i = 0; i < 3; i++) {
            traced.is_inside &= volumes[i] / total >= 0;
            traced.depth -= volumes[i] / total * corners[i].z;
            before = along(before, volumes[i] / total, in_camera_space(shoot, first + i, true));
        }
    }
    double scale = focal_pixels(shoot->moment.before) / -before.z;
    traced.motion[0] = scale * before.x - x;
    traced.motion[1] = -scale * before.y - y;
    return traced;
}

/* Returns the fastest motion seen, so that a test can tell that something moved. */
static double check_against_reference(struct scene *scene, int frame)
{
    struct shoot shoot = shoot_begin(scene, (struct render_plan){.size = {WIDTH, HEIGHT}});
    shoot_frame(&shoot, frame, JITTER);
    float *motion = test_download(shoot.images->motion, 0),
          *geometry = test_download(shoot.images->geometry, 0);
    uint32_t *seen = (uint32_t *)test_download(shoot.images->seen, 0);
    double fastest = 0, worst = 0;
    int misses = 0;
    for (int i = 0; i < PIXELS; i++) {
        struct traced expected = trace(&shoot, i, seen[i]);
        misses += !expected.is_inside;
        if (!expected.is_inside)
            continue;
        assert_near(motion[2 * i], expected.motion[0], 0.01);
        assert_near(motion[2 * i + 1], expected.motion[1], 0.01);
        assert_near(geometry[4 * i + 3], expected.depth, 1e-3 * expected.depth);
        if (seen[i])
            assert_near(vector_length(XYZ(geometry[4 * i], geometry[4 * i + 1], geometry[4 * i + 2])), 1,
                        1e-3);
        fastest = MAX(fastest, hypot(expected.motion[0], expected.motion[1]));
        worst = MAX(worst, hypot(motion[2 * i] - expected.motion[0], motion[2 * i + 1] - expected.motion[1]));
    }
    print_message("largest motion %.2f px, largest error %.5f px, %d rays off their triangle\n", fastest,
                  worst, misses);
    assert_in_range(misses, 0, PIXELS / 100); /* with a jitter's sign wrong, every edge would miss */
    free(motion);
    free(geometry);
    free(seen);
    shoot_end(&shoot);
    return fastest;
}

/* ---- Motion ---- */

static void a_slide_has_the_motion_that_arithmetic_gives(void **state)
{
    (void)state;
    struct builder b = bare_stage();
    pen_joint(&b, (struct joint){.velocity = {0.2, 0.1, 0}, .life = 100});
    shape_quad(&b, XYZ(-9, -9, -5), XYZ(18, 0, 0), XYZ(0, 18, 0));
    struct shoot shoot = shoot_begin(b.scene, (struct render_plan){.size = {WIDTH, HEIGHT}});
    shoot_frame(&shoot, 3, JITTER);
    float *motion = test_download(shoot.images->motion, 0);
    for (int i = 0; i < PIXELS; i++) { /* it moves right and up, so it was further left and lower */
        assert_near(motion[2 * i], -0.2 / 5 * WIDTH, 0.001);
        assert_near(motion[2 * i + 1], 0.1 / 5 * WIDTH, 0.001);
    }
    free(motion);
    shoot_end(&shoot);
}

static void camera_motion_is_right_on_every_axis(void **state)
{
    (void)state;
    for (int axis = 0; axis < CAMERA_AXES; axis++) {
        struct builder b = bare_stage();
        b.scene->shots[0].reach[axis] = axis <= CAMERA_Z ? 1 : 0.3;
        b.scene->shots[0].rate[axis] = 0.2;
        shape_ball(&b, XYZ(0.3, 0, -4), 1, 8);
        shape_quad(&b, XYZ(-20, -1, 5), XYZ(40, 0, 0), XYZ(0, 0, -30));
        assert_true(check_against_reference(b.scene, 1) > 1);
    }
}

static void rigid_motion_is_right(void **state)
{
    (void)state;
    struct builder b = bare_stage();
    pen_at(&b, 0, -4, 0);
    pen_joint(&b, (struct joint){.axis = {1, 2, 3}, .spin = 0.3, .slide = {1, 0, 1}, .rate = 0.2});
    shape_box(&b, XYZ(0, -0.7, 0), XYZ(1.4, 1.4, 1.4));
    assert_true(check_against_reference(b.scene, 2) > 3);
}

static void skinned_motion_is_right(void **state)
{
    (void)state;
    struct builder b = bare_stage();
    pen_at(&b, 0, -2, 0);
    pen_move(&b, XYZ(0, -0.6, 0));
    prop_walker(&b);
    b.scene->joints[1].velocity = XYZ(0, 0, 0); /* on the spot, so that only the limbs move */
    assert_true(check_against_reference(b.scene, 3) > 1);
}

static void morph_motion_is_right(void **state)
{
    (void)state;
    struct builder b = bare_stage();
    pen_joint(&b, (struct joint){.morphs = true, .rate = 0.6});
    shape_solid(&b, (struct solid){.centre = {0, 0, -4},
                                   .radius = 1,
                                   .half_height = 1,
                                   .lobes_round = 3,
                                   .lobes_up = 2,
                                   .morph_depth = 0.5,
                                   .detail = 10});
    assert_true(check_against_reference(b.scene, 1) > 1);
}

static void wind_motion_is_right(void **state)
{
    (void)state;
    struct builder b = bare_stage();
    pen_at(&b, -1, -4, 0);
    for (int i = 0; i < 8; i++)
        shape_quad(&b, XYZ(0.25 * i, -1, 0), XYZ(0.25, 0, 0), XYZ(0, 2, 0));
    shape_sway(&b, 0, XYZ(1, 0, 0), XYZ(0.1, 0.2, 0.3), 3);
    assert_true(check_against_reference(b.scene, 40) > 1);
}

static void every_scene_has_the_right_motion_and_depth(void **state)
{
    (void)state;
    for (int i = 0; scene_name(i); i++)
        assert_true(check_against_reference(scene_create(i, 100 + i, 20), 5 * i) > 0.5);
}

static void a_still_scene_has_no_motion_at_all(void **state)
{
    (void)state;
    struct scene *scene = scene_create(0, 3, 0);
    scene->is_frozen = true;
    struct shoot shoot = shoot_begin(scene, (struct render_plan){.size = {WIDTH, HEIGHT}});
    shoot_frame(&shoot, 4, JITTER);
    float *motion = test_download(shoot.images->motion, 0);
    for (int i = 0; i < 2 * PIXELS; i++)
        assert_near(motion[i], 0, 0);
    free(motion);
    shoot_end(&shoot);
}

/* ---- Truth and light ---- */

static double overlap(int pixel, double from, double to)
{
    return MAX(MIN(pixel + 1, to) - MAX(pixel, from), 0);
}

static void check_box_filter(ivec2 size, int scale, int samples)
{
    const double left = -0.213, right = 0.171, bottom = -0.087, top = 0.133;
    struct builder b = bare_stage();
    shape_quad(&b, XYZ(left, bottom, -1), XYZ(right - left, 0, 0), XYZ(0, top - bottom, 0));
    int width = scale * size.x, height = scale * size.y;
    struct shoot shoot = shoot_begin(
        b.scene, (struct render_plan){.size = size, .truth_size = {width, height}, .truth_samples = samples});
    shoot_frame(&shoot, 0, JITTER);
    renderer_draw_truth(shoot.renderer, test_device.commands);
    float *truth = test_download(shoot.images->truth, 0);
    for (int i = 0; i < width * height; i++)
        assert_near(truth[4 * i],
                    overlap(i % width, width * (0.5 + left), width * (0.5 + right)) *
                        overlap(i / width, height / 2.0 - width * top, height / 2.0 - width * bottom),
                    0.025);
    free(truth);
    shoot_end(&shoot);
}

static void truth_is_the_area_that_a_rectangle_covers(void **state)
{
    (void)state;
    check_box_filter((ivec2){33, 19}, 1, 256);
    check_box_filter((ivec2){17, 9}, 2, 64);
    check_box_filter((ivec2){17, 9}, 1, 90);
    check_box_filter((ivec2){1, 1}, 1, 101);
}

static double compressed_error(const double *sum, int count, const float *truth, int values)
{
    double squares = 0;
    for (int i = 0; i < values; i++)
        if (i % 4 != 3)
            squares += pow(sum[i] / (count + sum[i]) - truth[i] / (1.0 + truth[i]), 2);
    return sqrt(squares / (0.75 * values));
}

static void the_mean_of_jittered_frames_converges_to_truth(void **state)
{
    (void)state;
    enum {
        SIDE = 24,
        VALUES = 4 * SIDE * SIDE
    };
    struct scene *scene = scene_create(6, 2, 0); /* glass, screens, glints and thin HDR tubes */
    scene->is_frozen = true;
    struct shoot shoot = shoot_begin(
        scene, (struct render_plan){.size = {SIDE, SIDE}, .truth_size = {SIDE, SIDE}, .truth_samples = 2048});
    shoot_frame(&shoot, 0, JITTER);
    renderer_draw_truth(shoot.renderer, test_device.commands);
    float *truth = test_download(shoot.images->truth, 0);

    double *sum = memory_zeroed(VALUES, sizeof *sum), last_error = INFINITY;
    for (int count = 1; count <= 256; count++) {
        double jitter[2];
        jitter_halton(count - 1, jitter);
        shoot_frame(&shoot, count, jitter);
        float *colour = test_download(shoot.images->colour, 0);
        for (int i = 0; i < VALUES; i++)
            sum[i] += colour[i];
        free(colour);
        if (count == 1 || count == 16 || count == 256) {
            double error = compressed_error(sum, count, truth, VALUES);
            print_message("the mean of %d frames is %.5f from truth\n", count, error);
            /* Slow at first: a tube that covers a hundredth of a pixel can outshine the rest. */
            assert_true(error < last_error / 1.5);
            last_error = error;
        }
    }
    assert_true(last_error < 0.015);
    free(sum);
    free(truth);
    shoot_end(&shoot);
}

static void a_shadow_falls_where_it_should_and_nowhere_else(void **state)
{
    (void)state;
    struct builder b = bare_stage();
    b.scene->lamps[0].colour = XYZ(1, 1, 1);
    material_plain(&b, XYZ(1, 1, 1), 0);
    shape_quad(&b, XYZ(-9, -9, -8), XYZ(18, 0, 0), XYZ(0, 18, 0));
    /* Out of sight, 4 m before the wall: the sun shifts its edge by 3 m, to the picture's middle. */
    shape_quad(&b, XYZ(3, -9, -4), XYZ(9, 0, 0), XYZ(0, 18, 0));
    struct shoot shoot = shoot_begin(b.scene, (struct render_plan){.size = {WIDTH, HEIGHT}});
    shoot_frame(&shoot, 0, JITTER);
    float *colour = test_download(shoot.images->colour, 0);
    for (int i = 0; i < PIXELS; i++)
        if (abs(i % WIDTH - WIDTH / 2) > 2)
            assert_near(colour[4 * i], i % WIDTH < WIDTH / 2 ? 0.8 : 0, 1e-4);
    free(colour);
    shoot_end(&shoot);
}

static void glass_tints_the_picture_and_marks_only_the_reactive_mask(void **state)
{
    (void)state;
    struct builder b = bare_stage();
    b.scene->veil_reactive = 1;
    shape_quad(&b, XYZ(-9, -9, -8), XYZ(18, 0, 0), XYZ(0, 18, 0));
    struct veil pane = {
        .kind = VEIL_PANE, .centre = {5, 0, -4}, .across = {5, 0, 0}, .up = {0, 9, 0}, .opacity = 0.5};
    add_veil(&b, pane);
    pane.centre = XYZ(-5, 0, -9); /* hidden by the wall */
    add_veil(&b, pane);
    struct shoot shoot = shoot_begin(b.scene, (struct render_plan){.size = {WIDTH, HEIGHT}});
    shoot_frame(&shoot, 0, JITTER);
    float *colour = test_download(shoot.images->colour, 0),
          *geometry = test_download(shoot.images->geometry, 0);
    for (int i = 0; i < PIXELS; i++) {
        assert_int_equal(colour[4 * i + 3] > 0, i % WIDTH >= WIDTH / 2);
        assert_near(colour[4 * i], 1 - colour[4 * i + 3], 1e-5);
        assert_near(geometry[4 * i + 3], 8, 1e-4);
    }
    free(colour);
    free(geometry);
    shoot_end(&shoot);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_slide_has_the_motion_that_arithmetic_gives),
        cmocka_unit_test(camera_motion_is_right_on_every_axis),
        cmocka_unit_test(rigid_motion_is_right),
        cmocka_unit_test(skinned_motion_is_right),
        cmocka_unit_test(morph_motion_is_right),
        cmocka_unit_test(wind_motion_is_right),
        cmocka_unit_test(every_scene_has_the_right_motion_and_depth),
        cmocka_unit_test(a_still_scene_has_no_motion_at_all),
        cmocka_unit_test(truth_is_the_area_that_a_rectangle_covers),
        cmocka_unit_test(the_mean_of_jittered_frames_converges_to_truth),
        cmocka_unit_test(a_shadow_falls_where_it_should_and_nowhere_else),
        cmocka_unit_test(glass_tints_the_picture_and_marks_only_the_reactive_mask),
    };
    return cmocka_run_group_tests(tests, test_device_open, test_device_close);
}
