/* What both modes must do with their default settings, on shots whose right result is known. */
#include "shaders/diagnostics.h"
#include "tests/support/shot.h"

static struct shot_result resolve(void **state, struct shot shot)
{
    return shot_resolve(&shot, *state);
}

static struct shot_sample see_flat(float x, float y, int frame)
{
    struct shot_sample sample = {.colour = {0.3F, 60000, -0.01F, 0.7F}, .depth = 1 + shot_noise(x, y, frame)};
    sample.motion[0] = 4 * shot_noise(x, y, frame + 50) - 2;
    sample.motion[1] = 0.3F;
    return sample;
}

static void a_flat_colour_stays_exact_at_any_size(void **state)
{
    const int sizes[][2] = {{1, 1}, {2, 5}, {19, 9}};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        struct shot_result result =
            resolve(state, (struct shot){shot_layout(sizes[i][0], sizes[i][1]), 6, see_flat, NULL});
        for (int frame = 0; frame < result.frames; frame++)
            for (int value = 0; value < 4 * result.size.x * result.size.y; value++)
                assert_near(result.colour[frame][value], see_flat(0, 0, 0).colour[value % 4], 0);
        shot_result_free(&result);
    }
}

static struct shot_sample see_extremes(float x, float y, int frame)
{
    const float values[] = {0, 1e12F, -1e12F, 1e-30F, 1, -0.01F, 60000};
    struct shot_sample sample = {.depth = shot_noise(x, y, frame + 9) < 0.5F ? 1e-10F : SKY_DEPTH};
    for (int c = 0; c < 4; c++)
        sample.colour[c] = values[(int)(7 * shot_noise(x / 2, y / 2, 4 * frame + c))];
    sample.motion[frame % 2] = shot_noise(x, y, frame + 70) < 0.1F ? 65536 : 0.4F;
    return sample;
}

static void the_extremes_of_ingest_give_finite_results(void **state)
{
    struct shot_result result = resolve(state, (struct shot){shot_layout(17, 13), 8, see_extremes, NULL});
    for (int frame = 0; frame < result.frames; frame++)
        for (int value = 0; value < 4 * result.size.x * result.size.y; value++)
            assert_near(result.colour[frame][value], 0, 1e13);
    shot_result_free(&result);
}

static struct shot_sample see_disc(float x, float y, int frame)
{
    (void)frame;
    if (hypotf(x - 16, y - 16) > 9)
        return (struct shot_sample){.depth = SKY_DEPTH};
    return (struct shot_sample){.colour = {0.8F, 0.4F, 0.2F, 1}, .depth = 5};
}

static void alpha_is_resolved_like_colour(void **state)
{
    const struct shot shot = {shot_layout(32, 32), 17, see_disc, NULL};
    struct shot_result result = resolve(state, shot);
    assert_near(shot_error_ratio(&shot, &result, 3, 16), 0, 0.3);
    for (int y = 0; y < 32; y++) {
        for (int x = 0; x < 32; x++) {
            const float *pixel = shot_colour(&result, x, y, 16);
            assert_near(pixel[0], 0.8 * pixel[3], 1e-4);
            if (hypot(x - 15.5, y - 15.5) > 13)
                assert_near(pixel[3], 0, 0);
        }
    }
    shot_result_free(&result);
}

/* A slanted edge before a far background. The camera pans for 12 frames, then backs away 5% a frame. */
enum {
    PAN_FRAMES = 12
};
#define DOLLY 1.05F

static struct shot_sample see_edge(float x, float y, int frame)
{
    bool pans = frame < PAN_FRAMES;
    float distance = pans ? 1 : powf(DOLLY, (float)(frame - PAN_FRAMES + 1));
    float across =
        (x - 24) * distance - 0.7F * (float)MIN(frame, PAN_FRAMES - 1) + 0.3F * (y - 16) * distance;
    if (across > 0)
        return shot_grey(0.1F, 1000, 0, 0);
    return shot_grey(0.9F, 4 * distance, pans ? -0.7F : (DOLLY - 1) * (x - 24),
                     pans ? 0 : (DOLLY - 1) * (y - 16));
}

static void log_the_dolly(struct ring_frame *state, int frame)
{
    if (frame >= PAN_FRAMES)
        state->depth_step.offset.z = 4 * powf(DOLLY, (float)(frame - PAN_FRAMES)) * (1 - DOLLY);
}

static void silhouettes_keep_their_history_under_a_pan_and_a_dolly(void **state)
{
    /* With the camera in the log, and without. */
    for (int logged = 0; logged < 2; logged++) {
        const struct shot shot = {shot_layout(48, 32), 24, see_edge, logged ? log_the_dolly : NULL};
        struct shot_result result = resolve(state, shot);
        assert_near(shot_error_ratio(&shot, &result, 0, PAN_FRAMES - 1), 0, 0.5);
        assert_near(shot_error_ratio(&shot, &result, 0, 23), 0, 0.5);
        assert_int_not_equal((int)shot_diagnostics(&result, 20, 16, 23)[3], REJECTED_DEPTH);
        shot_result_free(&result);
    }
}

/* Noise over noise of the same colours; alpha, which no decision looks at, marks the square. */
static struct shot_sample see_square(float x, float y, int frame)
{
    float left = 4 + 5 * (float)frame;
    bool in_square = x >= left && x < left + 16 && y >= 8 && y < 24;
    struct shot_sample sample = in_square ? shot_grey(shot_noise(x - left, y, 1), 2, -5, 0)
                                          : shot_grey(shot_noise(x, y, 2), 10, 0, 0);
    sample.colour[3] = in_square;
    return sample;
}

static void nothing_of_a_moving_square_stays_behind_it(void **state)
{
    struct shot_result result = resolve(state, (struct shot){shot_layout(72, 32), 10, see_square, NULL});
    for (int frame = 1; frame < 10; frame++)
        for (int y = 9; y < 23; y++)
            for (int x = 0; x < 4 + 5 * frame - 2;
                 x++) /* the column beside each earlier edge was partly the square's */
                assert_near(shot_colour(&result, x, y, frame)[3], 0, x % 5 == 3 ? 0.2 : 0.01);
    assert_int_equal((int)shot_diagnostics(&result, 4 + 5 * 6 - 3, 16, 6)[3], REJECTED_DEPTH);
    shot_result_free(&result);
}

static struct shot_sample see_texture(float x, float y, int frame)
{
    return shot_grey(shot_noise((x + 0.4F * (float)frame) / 2, y / 2, 3), 5, 0.4F, 0);
}

static struct shot_sample see_texture_brighten(float x, float y, int frame)
{
    return shot_grey(see_texture(x, y, frame).colour[0] * (frame < 5 ? 1.0F : 4.0F), 5, 0.4F, 0);
}

static void log_the_exposure(struct ring_frame *state, int frame)
{
    state->exposure = frame < 5 ? 1 : 4;
}

static struct shot_sample see_texture_bright(float x, float y, int frame)
{
    return see_texture_brighten(x + 0.4F * (float)(frame - 5), y, 5);
}

static void a_logged_exposure_change_loses_no_history(void **state)
{
    struct shot_result steady =
        resolve(state, (struct shot){shot_layout(24, 16), 10, see_texture_bright, NULL});
    struct shot_result changed =
        resolve(state, (struct shot){shot_layout(24, 16), 10, see_texture_brighten, log_the_exposure});
    double difference = 0;
    for (int pixel = 0; pixel < 24 * 16; pixel++)
        difference += fabsf(changed.colour[5][4 * pixel] - steady.colour[5][4 * pixel]) / (24 * 16);
    assert_near(difference, 0, 0.02 * 4);
    shot_result_free(&steady);
    shot_result_free(&changed);
}

static struct shot_sample see_reactive(float x, float y, int frame)
{
    struct shot_sample sample = shot_grey(frame % 2 ? 0.5F + 0.2F * shot_noise(x, y, 1) : 0.6F, 5, 0, 0);
    sample.reactive = 1;
    return sample;
}

static void a_full_reactive_mask_keeps_other_frames_out(void **state)
{
    struct shot_result result = resolve(state, (struct shot){shot_layout(16, 8), 6, see_reactive, NULL});
    for (int pixel = 0; pixel < 16 * 8; pixel++) {
        assert_near(result.colour[4][4 * pixel], 0.6F, 0);
        assert_near(result.diagnostics[4][4 * pixel + 2], 0, 1e-6);
        assert_int_equal((int)result.diagnostics[4][4 * pixel + 3], REJECTED_REACTIVE);
    }
    shot_result_free(&result);
}

static float shadow_light;

/* A shadow's edge crosses a still, textured floor at 4 px a frame. */
static struct shot_sample see_shadow(float x, float y, int frame)
{
    float albedo = 0.7F + 0.3F * shot_noise(x / 3, y / 3, 5);
    return shot_grey(shadow_light * albedo * (x < 4 * (float)frame ? 0.2F : 1), 5, 0, 0);
}

static void a_moving_shadow_leaves_no_trail_at_any_exposure(void **state)
{
    const float lights[] = {1e-4F, 1, 1e4F};
    for (size_t i = 0; i < COUNT_OF(lights); i++) {
        shadow_light = lights[i];
        const struct shot shot = {shot_layout(64, 12), 16, see_shadow, NULL};
        struct shot_result result = resolve(state, shot);
        for (int x = 0; x < 64; x++) {
            double error = 0;
            for (int y = 0; y < 12; y++)
                error += (shot_colour(&result, x, y, 8)[0] - shot_truth(&shot, 0, x, y, 8)) / 12;
            if (abs(x - 32) > 1)
                assert_near(error / shadow_light, 0, 0.068); /* a tenth of the shadow's depth */
        }
        shot_result_free(&result);
    }
}

/* A soft spark with no depth or vectors crosses a dark wall at 6 px a frame. Its mask is its opacity. */
static struct shot_sample see_spark(float x, float y, int frame)
{
    float opacity = fmaxf(1 - powf(hypotf(x - 5 - 6 * (float)frame, y - 8) / 2.5F, 2), 0);
    struct shot_sample sample =
        shot_grey(0.02F + 0.03F * shot_noise(x / 3, y / 3, 1) + 30 * opacity * opacity, 5, 0, 0);
    sample.reactive = 0.9F * opacity;
    return sample;
}

static void a_spark_leaves_no_specks(void **state)
{
    struct shot_result result = resolve(state, (struct shot){shot_layout(112, 16), 17, see_spark, NULL});
    for (int frame = 4; frame < 13; frame++)
        for (int i = 0; i < 112 * 16; i++)
            if (abs(i % 112 - 5 - 6 * frame) > 4) /* the wall is 0.02 to 0.05, the spark 30 */
                assert_near(result.colour[frame][4 * i], 0.035, 0.075);
    shot_result_free(&result);
}

static struct shot_sample see_turning(float x, float y, int frame)
{
    struct shot_sample sample = shot_grey(shot_noise(x, y, frame / 4), 5, 0, 0);
    sample.normal[frame / 4] = 1;
    return sample;
}

static void history_of_a_surface_that_faced_another_way_is_dropped(void **state)
{
    struct shot_result result = resolve(state, (struct shot){shot_layout(12, 8), 6, see_turning, NULL});
    for (int pixel = 0; pixel < 12 * 8; pixel++) {
        assert_int_equal((int)result.diagnostics[0][4 * pixel + 3], REJECTED_NEW_SHOT);
        assert_int_not_equal((int)result.diagnostics[3][4 * pixel + 3], REJECTED_NORMAL);
        assert_int_equal((int)result.diagnostics[4][4 * pixel + 3], REJECTED_NORMAL);
        assert_near(result.diagnostics[4][4 * pixel + 2], 0, 0);
    }
    shot_result_free(&result);
}

static void the_first_frame_is_filled_from_the_future(void **state)
{
    const struct shot shot = {shot_layout(32, 32), 17, see_disc, NULL};
    struct shot_result result = resolve(state, shot);
    assert_near(shot_error_ratio(&shot, &result, 0, 0), 0, 0.3);
    shot_result_free(&result);
}

static struct shot_sample see_square_after_a_cut(float x, float y, int frame)
{
    struct shot_sample sample = see_square(x, y, frame);
    if (frame == 0)
        sample.motion[0] = 20 * shot_noise(x, y, 9);
    return sample;
}

static void the_vectors_of_a_first_frame_change_nothing(void **state)
{
    struct shot_result clean = resolve(state, (struct shot){shot_layout(48, 32), 4, see_square, NULL});
    struct shot_result junk =
        resolve(state, (struct shot){shot_layout(48, 32), 4, see_square_after_a_cut, NULL});
    for (int frame = 0; frame < 4; frame++)
        assert_memory_equal(clean.colour[frame], junk.colour[frame], sizeof(float[32][48][4]));
    shot_result_free(&clean);
    shot_result_free(&junk);
}

static void the_shaders_for_gpus_agree_with_the_others(void **state)
{
    struct gpu_info *device = (struct gpu_info *)gpu_describe(test_device.gpu);
    if (!device->has_halves)
        skip();
    bool is_software = device->is_software;
    const struct shot shot = {shot_layout(40, 32), 6, see_square, NULL};
    struct shot_result usual = resolve(state, shot);
    device->is_software = !is_software;
    struct shot_result other = resolve(state, shot);
    device->is_software = is_software;
    double error = 0;
    for (int pixel = 0; pixel < 40 * 32; pixel++)
        error += pow(usual.colour[5][4 * pixel] - other.colour[5][4 * pixel], 2) / (40 * 32);
    assert_true(error > 0);
    assert_near(error, 0, pow(10, -5.5)); /* 55 dB */
    shot_result_free(&usual);
    shot_result_free(&other);
}

static void a_larger_picture_is_rebuilt_from_the_same_samples(void **state)
{
    struct resolver_settings settings = *(struct resolver_settings *)*state;
    settings.scale = 2.5F;
    struct shot_result result =
        shot_resolve(&(struct shot){shot_layout(32, 32), 17, see_disc, NULL}, &settings);
    assert_int_equal(result.size.x, 80);
    for (int y = 0; y < 80; y++) {
        for (int x = 0; x < 80; x++) {
            double outside = hypot(x - 39.5, y - 39.5) - 22.5;
            if (fabs(outside) > 1.25) /* half an input pixel */
                assert_near(shot_colour(&result, x, y, 8)[3], outside < 0, 0.06);
        }
    }
    shot_result_free(&result);
}

static void a_window_keeps_its_length_inside_the_shot(void **state)
{
    struct resolver_settings settings = *(struct resolver_settings *)*state;
    settings.window = 3;
    const int cases[][5] = {/* shot, frame, window */
                            {10, 30, 10, 10, 16}, {10, 30, 14, 11, 17}, {10, 30, 29, 24, 30},
                            {10, 13, 12, 10, 13}, {5, 5, 5, 5, 5},      {0, INT_MAX, 1, 0, 6}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct resolver_span span =
            resolver_window(&settings, (struct resolver_span){cases[i][0], cases[i][1]}, cases[i][2]);
        assert_int_equal(span.first, cases[i][3]);
        assert_int_equal(span.last, cases[i][4]);
    }
}

int main(void)
{
    struct resolver_settings realtime = RESOLVER_DEFAULTS, offline = RESOLVER_DEFAULTS;
    offline.mode = RESOLVER_OFFLINE;
    const struct CMUnitTest tests[] = {
        IN_BOTH(a_flat_colour_stays_exact_at_any_size),
        IN_BOTH(the_extremes_of_ingest_give_finite_results),
        IN_BOTH(alpha_is_resolved_like_colour),
        IN_BOTH(silhouettes_keep_their_history_under_a_pan_and_a_dolly),
        IN_BOTH(nothing_of_a_moving_square_stays_behind_it),
        IN_BOTH(a_logged_exposure_change_loses_no_history),
        IN_BOTH(a_full_reactive_mask_keeps_other_frames_out),
        IN_BOTH(a_moving_shadow_leaves_no_trail_at_any_exposure),
        IN_BOTH(a_spark_leaves_no_specks),
        IN_BOTH(the_shaders_for_gpus_agree_with_the_others),
        IN_BOTH(the_vectors_of_a_first_frame_change_nothing),
        IN(realtime, history_of_a_surface_that_faced_another_way_is_dropped),
        IN(offline, the_first_frame_is_filled_from_the_future),
        IN(offline, a_larger_picture_is_rebuilt_from_the_same_samples),
        IN(offline, a_window_keeps_its_length_inside_the_shot),
    };
    return cmocka_run_group_tests(tests, test_device_open, test_device_close);
}
