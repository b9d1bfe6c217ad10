/* Motion blur against what a camera would record: the mean of many sharp pictures across the shutter. */
#include "engine/blur.h"

#include <string.h>

#include "tests/support/device.h"

enum {
    WIDTH = 101,
    HEIGHT = 43,
    PIXELS = WIDTH * HEIGHT,
    LAYER = 1
};

/* The ring's frame, and the resolved picture, which is `scale` times its size. */
static struct {
    ivec2 size;
    int scale;
    bool at_cut;
    float depth[PIXELS], motion[2 * PIXELS];
    float colour[4 * 4 * PIXELS];
} input;

static struct {
    float *colour, *tile_max, *neighbour_max;
} output;

static int forget_output(void **state)
{
    (void)state;
    free(output.colour);
    free(output.tile_max);
    free(output.neighbour_max);
    memset(&output, 0, sizeof output);
    return 0;
}

static void run(struct blur_settings settings)
{
    struct error error;
    struct ring ring =
        test_ring((struct ring_layout){.width = input.size.x, .height = input.size.y, .length = 2});
    test_upload(ring.images[RING_DEPTH], LAYER, input.depth);
    test_upload(ring.images[RING_MOTION], LAYER, input.motion);
    ivec2 size = {input.size.x * input.scale, input.size.y * input.scale};
    struct gpu_image *source = test_image(GPU_RGBA32F, size.x, size.y);
    test_upload(source, 0, input.colour);

    struct blur *blur = blur_create(test_device.scope, &settings, &ring, size, &error);
    assert_ok(blur, error);
    struct blurred blurred =
        blur_apply(blur, test_device.commands, &(struct ring_frame){.layer = LAYER}, input.at_cut, source);
    forget_output(NULL);
    output.colour = test_download(blurred.colour, 0);
    output.tile_max = test_download(blurred.tile_max, 0);
    output.neighbour_max = test_download(blurred.neighbour_max, 0);
    blur_destroy(blur);
}

static struct blur_settings with_shutter(float shutter)
{
    struct blur_settings settings = BLUR_DEFAULTS;
    settings.shutter = shutter;
    return settings;
}

/* Noise in colour and depth, all moving alike. */
static void make_noise(ivec2 size, int scale, vec2 motion)
{
    struct random random = {7};
    input.size = size;
    input.scale = scale;
    input.at_cut = false;
    for (size_t i = 0; i < COUNT_OF(input.colour); i++)
        input.colour[i] = random_float(&random, 0, 1);
    for (int i = 0; i < PIXELS; i++) {
        input.depth[i] = random_float(&random, 1, 100);
        input.motion[2 * i] = motion.x;
        input.motion[2 * i + 1] = motion.y;
    }
}

/* ---- Tiles ---- */

static vec2 fastest_within(const float *vectors, int stride, ivec2 size, ivec2 first, int side)
{
    vec2 best = {0, 0};
    for (int y = MAX(first.y, 0); y < MIN(first.y + side, size.y); y++) {
        for (int x = MAX(first.x, 0); x < MIN(first.x + side, size.x); x++) {
            const float *v = &vectors[stride * (y * size.x + x)];
            if (v[0] * v[0] + v[1] * v[1] > best.x * best.x + best.y * best.y)
                best = (vec2){v[0], v[1]};
        }
    }
    return best;
}

static void tiles_of_any_size_hold_the_fastest_motion(void **state)
{
    (void)state;
    static const int cases[][3] = {
        {WIDTH, HEIGHT, 16}, {WIDTH, HEIGHT, 20}, {WIDTH, HEIGHT, 128}, {7, 9, 2}, {1, 1, 16}};
    struct random random = {8};
    for (size_t c = 0; c < COUNT_OF(cases); c++) {
        struct blur_settings settings = BLUR_DEFAULTS;
        int side = settings.tile_size = cases[c][2];
        make_noise((ivec2){cases[c][0], cases[c][1]}, 1, (vec2){0, 0});
        for (int i = 0; i < 2 * PIXELS; i++) {
            input.depth[i / 2] = 5;
            input.motion[i] = (float)random_int(&random, -1000, 1000) / 8; /* exact as halves */
        }
        run(settings);

        ivec2 tiles = {divide_up(input.size.x, side), divide_up(input.size.y, side)};
        for (int i = 0; i < tiles.x * tiles.y; i++) {
            int x = i % tiles.x, y = i / tiles.x;
            vec2 own = fastest_within(input.motion, 2, input.size, (ivec2){x * side, y * side}, side);
            vec2 around = fastest_within(output.tile_max, 4, tiles, (ivec2){x - 1, y - 1}, 3);
            assert_memory_equal(&output.tile_max[4 * i], &own, sizeof own);
            assert_memory_equal(&output.neighbour_max[4 * i], &around, sizeof around);
        }
    }
}

static void a_long_streak_marks_only_the_tiles_that_it_crosses(void **state)
{
    (void)state;
    make_noise((ivec2){99, 36}, 1, (vec2){0, 0});
    for (int i = 0; i < PIXELS; i++)
        input.depth[i] = 5;
    input.motion[2 * (13 * 99 + 49)] = 60; /* in tile (5, 1); it sweeps 30 pixels each way */
    run((struct blur_settings){.shutter = 1, .tile_size = 9, .reach = 8, .samples = 64});
    for (int i = 0; i < 11 * 4; i++) {
        int dx = abs(i % 11 - 5), dy = abs(i / 11 - 1);
        assert_near(output.neighbour_max[4 * i], (dx <= 1 && dy <= 1) || (dx <= 4 && dy == 0) ? 60 : 0, 0);
    }
}

/* ---- Everything moving alike ---- */

/* The picture slides along one axis by `length` pixels, read with linear interpolation. */
static double slid(ivec2 size, int x, int y, int channel, bool vertically, double length)
{
    const int moments = 1000;
    double sum = 0;
    for (int i = 0; i < moments; i++) {
        double shift = length * ((i + 0.5) / moments - 0.5), fraction = shift - floor(shift);
        for (int side = 0; side < 2; side++) {
            int step = (int)floor(shift) + side;
            int at = vertically ? CLAMP(y + step, 0, size.y - 1) * size.x + x
                                : y * size.x + CLAMP(x + step, 0, size.x - 1);
            sum += (side ? fraction : 1 - fraction) * input.colour[4 * at + channel];
        }
    }
    return sum / moments;
}

static void a_pan_is_the_mean_over_the_shutter(void **state)
{
    (void)state;
    static const struct {
        ivec2 size;
        vec2 motion;
        int scale;
        float shutter;
    } cases[] = {
        {{33, 9}, {13, 0}, 1, 0.5F}, {{33, 9}, {-0.75F, 0}, 1, 1}, {{9, 33}, {0, 7.5F}, 1, 0.3F},
        {{71, 3}, {50, 0}, 1, 1},    {{17, 5}, {5, 0}, 2, 0.5F},   {{1, 1}, {9, 0}, 1, 1},
    };
    for (size_t c = 0; c < COUNT_OF(cases); c++) {
        make_noise(cases[c].size, cases[c].scale, cases[c].motion);
        run(with_shutter(cases[c].shutter));
        ivec2 size = {input.size.x * input.scale, input.size.y * input.scale};
        double length = (double)input.scale * cases[c].shutter * (cases[c].motion.x + cases[c].motion.y);
        for (int i = 0; i < 4 * size.x * size.y; i++)
            assert_near(output.colour[i],
                        slid(size, i / 4 % size.x, i / 4 / size.x, i % 4, cases[c].motion.y != 0, length),
                        1e-3);
    }
}

static void slow_motion_a_closed_shutter_and_a_cut_leave_the_picture_alone(void **state)
{
    (void)state;
    for (int c = 0; c < 3; c++) {
        make_noise((ivec2){WIDTH, HEIGHT}, 1, c == 0 ? (vec2){0.6F, -0.7F} : (vec2){9, 9});
        input.at_cut = c == 2;
        run(with_shutter(c == 1 ? 0 : 0.5F));
        assert_memory_equal(output.colour, input.colour, sizeof(float) * 4 * PIXELS);
    }
}

static void a_flat_colour_stays_exact_under_any_motion(void **state)
{
    (void)state;
    struct random random = {9};
    make_noise((ivec2){WIDTH, HEIGHT}, 1, (vec2){0, 0});
    for (int i = 0; i < 4 * PIXELS; i++) {
        input.colour[i] = (const float[]){60000, 0.1F, -0.01F, 1}[i % 4];
        input.motion[i / 2] = random_float(&random, -1, 1) * powf(10, random_float(&random, -3, 9));
        input.depth[i / 4] = i % 28 == 3 ? SKY_DEPTH : powf(10, random_float(&random, -6, 9));
    }
    run(with_shutter(1));
    assert_memory_equal(output.colour, input.colour, sizeof(float) * 4 * PIXELS);
}

/* ---- A white box and a dark background, each with its own motion ---- */

/* The sharp picture does not say where in a pixel an edge lies. That costs up to an eighth of a pixel, spread
 * over the streak, and the shortest here is 8 pixels. */
static const double EDGE_ERROR = 0.125 / 8;

struct scene {
    vec2 box_motion, background_motion;
    float box_depth; /* the background is at 10 */
    double left, right, top, bottom;
};

static bool in_box(const struct scene *scene, double x, double y)
{
    return x > scene->left && x < scene->right && y > scene->top && y < scene->bottom;
}

static double overlap(double pixel, double low, double high)
{
    return fmax(0, fmin(pixel + 1, high) - fmax(pixel, low));
}

/* The share of a pixel that the box covers at a time in frames. */
static double coverage(const struct scene *scene, int pixel, double time)
{
    int x = pixel % WIDTH, y = pixel / WIDTH;
    return overlap(x + time * scene->box_motion.x, scene->left, scene->right) *
           overlap(y + time * scene->box_motion.y, scene->top, scene->bottom);
}

struct verdict {
    double worst, energy; /* the last as a share of the sharp picture's */
};

static struct verdict judge(struct scene scene, struct blur_settings settings)
{
    make_noise((ivec2){WIDTH, HEIGHT}, 1, scene.background_motion);
    for (int i = 0; i < PIXELS; i++) {
        int x = i % WIDTH, y = i / WIDTH;
        bool hit = in_box(&scene, x + 0.5, y + 0.5);
        input.colour[4 * i] = (float)coverage(&scene, i, 0);
        input.depth[i] = hit ? scene.box_depth : 10;
        if (hit)
            memcpy(&input.motion[2 * i], &scene.box_motion, sizeof(vec2));
    }
    run(settings);

    struct verdict verdict = {0};
    for (int i = 0; i < PIXELS; i++) {
        double truth = 0;
        for (int moment = 0; moment < 200; moment++)
            truth += coverage(&scene, i, settings.shutter * ((moment + 0.5) / 200 - 0.5)) / 200;
        double error = fabs(output.colour[4 * i] - truth);
        verdict.worst = fmax(verdict.worst, error);
        verdict.energy += output.colour[4 * i] / ((scene.right - scene.left) * (scene.bottom - scene.top));
    }
    return verdict;
}

static void a_moving_box_smears_over_a_still_background(void **state)
{
    (void)state;
    /* Its edges fall inside pixels, where the ring's one sample misses it. */
    struct scene scene = {{24, 0}, {0, 0}, 2, 40.7, 60.3, 15.7, 27.3};
    assert_near(judge(scene, with_shutter(0.5F)).worst, 0, EDGE_ERROR);

    struct blur_settings settings = with_shutter(1);
    settings.tile_size = 20;
    scene.box_motion = (vec2){-60, 0}; /* beyond the next tile */
    assert_near(judge(scene, settings).worst, 0, EDGE_ERROR);

    settings.samples = 16;
    struct verdict dithered = judge(scene, settings);
    assert_near(dithered.worst, 0, 0.08);
    assert_near(dithered.energy, 1, 0.02);

    scene.box_motion = (vec2){20, -9};
    assert_near(judge(scene, with_shutter(1)).worst, 0, 0.06);

    scene = (struct scene){{24, 0}, {0, 0}, 10, 40, 60, 15, 27}; /* at the background's own depth */
    assert_near(judge(scene, with_shutter(0.5F)).worst, 0, EDGE_ERROR);
}

static void a_thin_line_keeps_its_energy(void **state)
{
    (void)state;
    struct verdict verdict = judge((struct scene){{17, 0}, {0, 0}, 2, 50.2, 51.2, 5, 38}, with_shutter(1));
    assert_near(verdict.energy, 1, 0.002);
    assert_near(verdict.worst, 0, EDGE_ERROR);
}

static void a_box_in_front_of_a_faster_background_keeps_to_its_own_streak(void **state)
{
    (void)state;
    struct scene scene = {{0, 0}, {30, 4}, 2, 40.7, 60.3, 15.7, 27.3};
    assert_near(judge(scene, with_shutter(1)).worst, 0, 1e-3);
    scene.box_motion = (vec2){8, 0};
    scene.background_motion = (vec2){30, 0};
    assert_near(judge(scene, with_shutter(1)).worst, 0, EDGE_ERROR);
    scene.box_motion = (vec2){0, 8}; /* across the background's */
    assert_near(judge(scene, with_shutter(1)).worst, 0, EDGE_ERROR);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(tiles_of_any_size_hold_the_fastest_motion, forget_output),
        cmocka_unit_test_teardown(a_long_streak_marks_only_the_tiles_that_it_crosses, forget_output),
        cmocka_unit_test_teardown(a_pan_is_the_mean_over_the_shutter, forget_output),
        cmocka_unit_test_teardown(slow_motion_a_closed_shutter_and_a_cut_leave_the_picture_alone,
                                  forget_output),
        cmocka_unit_test_teardown(a_flat_colour_stays_exact_under_any_motion, forget_output),
        cmocka_unit_test_teardown(a_moving_box_smears_over_a_still_background, forget_output),
        cmocka_unit_test_teardown(a_thin_line_keeps_its_energy, forget_output),
        cmocka_unit_test_teardown(a_box_in_front_of_a_faster_background_keeps_to_its_own_streak,
                                  forget_output),
    };
    return cmocka_run_group_tests(tests, test_device_open, test_device_close);
}
