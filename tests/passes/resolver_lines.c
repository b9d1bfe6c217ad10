/* Thin lines, which a mean score hardly sees, in both modes. docs/quality.md quotes the figures printed. */
#include "formats/convention.h"
#include "tests/support/shot.h"

static bool is_offline(void **state)
{
    return ((struct resolver_settings *)*state)->mode == RESOLVER_OFFLINE;
}

/* ---- Still wires that cross every border ---- */

static struct {
    float slopes[2], width, colour, sky;
    float shift;  /* of the upright wires */
    float margin; /* by which the picture reaches further on each side */
} wires;

static struct shot_sample see_wires(float x, float y, int frame)
{
    (void)frame;
    x -= wires.margin, y -= wires.margin;
    bool on_wire = fmodf(y + wires.slopes[0] * x + 80, 8) < wires.width ||
                   fmodf(x + wires.slopes[1] * y + 79 + wires.shift, 7.9F) < wires.width;
    return on_wire ? shot_grey(wires.colour, 5, 0, 0) : shot_grey(wires.sky, SKY_DEPTH, 0, 0);
}

/* Squared changes from frame to frame, over one cycle of the jitter. */
struct flicker {
    double input, everywhere, on_border, same_pixels_inside;
};

static double squared_change(const struct shot_result *result, int x, int y, int frame)
{
    return pow(shot_colour(result, x, y, frame)[0] - shot_colour(result, x, y, frame - 1)[0], 2);
}

static struct flicker flicker_of_wires(const struct resolver_settings *settings, int width, int height)
{
    const int margin = 4, frames = 48;
    wires.margin = (float)margin;
    struct shot_result wider = shot_resolve(
        &(struct shot){shot_layout(width + 2 * margin, height + 2 * margin), frames, see_wires, NULL},
        settings);
    wires.margin = 0;
    const struct shot shot = {shot_layout(width, height), frames, see_wires, NULL};
    struct shot_result result = shot_resolve(&shot, settings);

    struct flicker sums = {0};
    for (int frame = 24; frame < 40; frame++) {
        for (int i = 0; i < width * height; i++) {
            int x = i % width, y = i / width;
            sums.input += pow(
                shot_pixel(&shot, x, y, frame).colour[0] - shot_pixel(&shot, x, y, frame - 1).colour[0], 2);
            sums.everywhere += squared_change(&result, x, y, frame);
            if (x == 0 || y == 0 || x == width - 1 || y == height - 1) {
                sums.on_border += squared_change(&result, x, y, frame);
                sums.same_pixels_inside += squared_change(&wider, x + margin, y + margin, frame);
            }
        }
    }
    assert_near(shot_error_ratio(&shot, &result, 0, frames - 1), 0,
                0.25); /* steady, but not by erasing them */
    shot_result_free(&result);
    shot_result_free(&wider);
    return sums;
}

static void a_fence_holds_still_up_to_the_borders(void **state)
{
    wires.slopes[0] = 0.11F, wires.slopes[1] = 0.07F, wires.shift = 0.1F;
    wires.width = 0.4F, wires.colour = 0.05F, wires.sky = 0.8F;
    struct flicker sums = flicker_of_wires(*state, 64, 48);
    assert_near(sqrt(sums.everywhere / sums.input), 0, 0.05);
    assert_near(sqrt(sums.on_border / sums.same_pixels_inside), 0, is_offline(state) ? 2.2 : 1.5);
}

static void thin_wires_hold_still_up_to_the_borders(void **state)
{
    const int scenes = 8;
    struct random random = {1};
    wires.shift = 0;
    double mean_flicker = 0, mean_ratio = 0, worst_ratio = 0;
    for (int scene = 0; scene < scenes; scene++) {
        for (int axis = 0; axis < 2; axis++)
            wires.slopes[axis] = random_float(&random, -0.7F, 0.7F);
        wires.width = random_float(&random, 0.25F, 1);
        wires.colour = scene % 2 ? 2 : 0.05F;
        wires.sky = scene % 2 ? 0.1F : 0.8F;
        struct flicker sums = flicker_of_wires(*state, 48, 32);
        double flicker = sqrt(sums.everywhere / sums.input),
               ratio = sqrt(sums.on_border / sums.same_pixels_inside);
        assert_near(flicker, 0, 0.06);
        mean_flicker += flicker / scenes;
        mean_ratio += ratio / scenes;
        worst_ratio = fmax(worst_ratio, ratio);
    }
    print_message("flicker %.1f%% of the input's; on the border %.2f times that, at worst %.2f\n",
                  100 * mean_flicker, mean_ratio, worst_ratio);
    /* A border pixel has fewer samples near it. A history can grow longer to make up; a window cannot. */
    assert_near(mean_ratio, 0, is_offline(state) ? 2.5 : 1.3);
}

/* ---- A bright line, one pixel wide, in motion ---- */

#define GROUND 0.05F

static struct {
    float start, speed, slant, brightness;
    bool is_painted; /* on the ground, which moves with it */
    bool is_horizontal;
    int jitter_phases;
} line;

static struct shot_sample see_line(float x, float y, int frame)
{
    float across = (line.is_horizontal ? y + line.slant * x : x + line.slant * y) - line.start -
                   line.speed * (float)frame;
    bool on_line = across >= 0 && across < 1, moves = on_line || line.is_painted;
    struct shot_sample sample = shot_grey(on_line ? line.brightness : GROUND, moves ? 5 : 20, 0, 0);
    sample.motion[line.is_horizontal] = moves ? -line.speed : 0;
    return sample;
}

static void cycle_jitter(struct ring_frame *state, int frame)
{
    double jitter[2];
    jitter_halton(frame % line.jitter_phases, jitter);
    state->jitter = (vec2){(float)jitter[0], (float)jitter[1]};
}

/* The share of the line's light that warm frames hold. */
struct light {
    double least, most;
    int frames, strays; /* all of them, and those that are more than a fifth off */
};

static void measure_light(struct light *light, const struct resolver_settings *settings, float offset)
{
    const int length = 24, frames = 24, first_warm = 12;
    int room = (int)(fabsf(line.speed) * (float)frames) + 20;
    line.start = (float)(line.speed > 0 ? 10 : room - 10) + offset;
    struct ring_layout layout = line.is_horizontal ? shot_layout(length, room) : shot_layout(room, length);
    struct shot_result result =
        shot_resolve(&(struct shot){layout, frames, see_line, cycle_jitter}, settings);
    for (int frame = first_warm; frame < frames; frame++) {
        double share = 0;
        for (int pixel = 0; pixel < room * length; pixel++)
            share +=
                (result.colour[frame][4 * pixel] - GROUND) / ((float)length * (line.brightness - GROUND));
        light->least = fmin(light->least, share);
        light->most = fmax(light->most, share);
        light->frames++;
        light->strays += fabs(share - 1) > 0.2;
    }
    shot_result_free(&result);
}

static struct light light_of_lines(void **state, float slant)
{
    struct random random = {2};
    struct light light = {.least = INFINITY};
    for (int i = 0; i < (is_offline(state) ? 16 : 64); i++) {
        line.slant = slant;
        line.speed = (i & 1 ? -0.08F : 0.08F) * powf(45, random_float(&random, 0, 1));
        line.brightness = 2 * powf(500, random_float(&random, 0, 1));
        line.is_painted = i & 2;
        line.is_horizontal = i & 4;
        line.jitter_phases = i & 8 ? 8 : 16;
        measure_light(&light, *state, random_float(&random, 0, 1));
    }
    print_message("%.0f to %.0f%% of the light; %d of %d frames stray\n", 100 * light.least, 100 * light.most,
                  light.strays, light.frames);
    return light;
}

static void a_slanted_line_keeps_its_light(void **state)
{
    assert_int_equal(light_of_lines(state, 0.13F).strays, 0);
}

/* Half a pixel a frame is the worst for resampling, and random speeds miss it. */
static void a_slanted_line_keeps_its_light_at_awkward_speeds(void **state)
{
    const float cases[][2] = {{0.13F, 50}, {0.5F, 4}, {0.5F, 1000}, {1.3F, 50}, {3.7F, 20}};
    struct light light = {.least = INFINITY};
    line.slant = 0.13F, line.jitter_phases = 16;
    line.is_painted = line.is_horizontal = false;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        line.speed = cases[i][0], line.brightness = cases[i][1];
        measure_light(&light, *state, 0);
    }
    assert_int_equal(light.strays, 0);
}

/* Its whole length is sampled in step, so no error averages out along it. */
static void a_line_along_the_grid_keeps_its_light(void **state)
{
    struct light light = light_of_lines(state, 0);
    assert_in_range(light.strays, 0, light.frames / (is_offline(state) ? 40 : 200));
}

int main(void)
{
    struct resolver_settings realtime = RESOLVER_DEFAULTS, offline = RESOLVER_DEFAULTS;
    offline.mode = RESOLVER_OFFLINE;
    const struct CMUnitTest tests[] = {
        IN_BOTH(a_fence_holds_still_up_to_the_borders),
        IN_BOTH(thin_wires_hold_still_up_to_the_borders),
        IN_BOTH(a_slanted_line_keeps_its_light),
        IN_BOTH(a_slanted_line_keeps_its_light_at_awkward_speeds),
        IN_BOTH(a_line_along_the_grid_keeps_its_light),
    };
    return cmocka_run_group_tests(tests, test_device_open, test_device_close);
}
