#include "formats/convention.h"
#include "tests/support/messages.h"

enum {
    WIDTH = 200,
    HEIGHT = 100
};

static struct convention preset(const char *name, enum convention_origin origin)
{
    struct convention convention = CONVENTION_DEFAULTS;
    struct error error;
    assert_ok(convention_set_engine(&convention, name, origin, &error), error);
    return convention;
}

static void set(struct convention *convention, enum convention_field field, const char *text,
                enum convention_origin origin)
{
    struct error error;
    assert_ok(convention_set(convention, field, text, origin, &error), error);
}

/* Worked out by hand from each engine's formulas: a surface that was 4 pixels left of and 2 below where it is
 * now, and a sample a quarter of a pixel right of and an eighth below the pixel's centre. */
static void presets_decode_their_engines(void **state)
{
    (void)state;
    static const struct {
        const char *engine;
        float motion[2];
        double jitter[2];
    } CASES[] = {
        {"native", {-4, 2}, {0.25, 0.125}},
        {"blender", {-4, -2}, {0.25, 0.125}},
        {"unreal", {0.04F * 0.2495F + 32767.0F / 65535, 0.04F * 0.2495F + 32767.0F / 65535}, {-0.25, -0.125}},
        {"unreal-mrq", {0.52F, 0.52F}, {-0.25, -0.125}},
        {"unity-urp", {0.02F, 0.02F}, {-0.25, 0.125}},
        {"unity-hdrp", {0.02F, 0.02F}, {0.25, -0.125}},
        {"godot", {-0.02F, 0.02F}, {-0.0025, -0.0025}},
        {"bevy", {0.02F, -0.02F}, {0.25, 0.125}},
        {"falcor", {-0.02F, 0.02F}, {-0.00125, 0.00125}},
        {"fsr", {-4, 2}, {-0.25, -0.125}},
        {"xess", {-4, 2}, {-0.25, -0.125}},
        {"arm", {0.02F, -0.02F}, {-0.25, -0.125}},
    };
    assert_null(ENGINE_NAMES[COUNT_OF(CASES)]);
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        struct convention convention = preset(CASES[i].engine, ORIGIN_FLAG);
        struct motion_decoding decoding = convention_motion_decoding(&convention, WIDTH, HEIGHT);
        float motion[2] = {CASES[i].motion[0], CASES[i].motion[1]};
        motion_decode(&decoding, motion);
        assert_near(motion[0], -4, 1e-4);
        assert_near(motion[1], 2, 1e-4);
        double jitter[2];
        convention_jitter(&convention, 1, CASES[i].jitter, WIDTH, HEIGHT, jitter);
        assert_near(jitter[0], 0.25, 1e-9);
        assert_near(jitter[1], 0.125, 1e-9);
    }
}

static void encoding_undoes_decoding(void **state)
{
    (void)state;
    struct random random = {6};
    for (int round = 0; round < 1000; round++) {
        struct convention convention = CONVENTION_DEFAULTS;
        for (int field = 0; field < CONVENTION_FIELD_COUNT; field++)
            for (int i = 0; CONVENTION_FIELDS[field].choices && CONVENTION_FIELDS[field].choices[i]; i++)
                if (random_int(&random, 0, i) == 0)
                    *convention_choice(&convention, field) = i;
        convention.jitter = JITTER_LOG;
        convention.motion_scale[round % 2] = random_float(&random, -2, -0.5F);
        convention.motion_bias[round % 2] = random_float(&random, 0, 1);
        struct motion_decoding decoding = convention_motion_decoding(&convention, WIDTH, HEIGHT);
        float x = random_float(&random, -30, 30), y = random_float(&random, -30, 30), motion[2] = {x, y};
        motion_encode(&decoding, motion);
        motion_decode(&decoding, motion);
        assert_near(hypotf(motion[0] - x, motion[1] - y), 0, 1e-3);
        double jitter[2];
        convention_log_jitter(&convention, (double[]){0.3, -0.1}, WIDTH, HEIGHT, jitter);
        convention_jitter(&convention, 1, jitter, WIDTH, HEIGHT, jitter);
        assert_near(hypot(jitter[0] - 0.3, jitter[1] + 0.1), 0, 1e-12);
    }
}

static void named_sequences_repeat_from_their_start(void **state)
{
    (void)state;
    static const double HALTON[3][2] = {{0, -1 / 6.0}, {-0.25, 1 / 6.0}, {0.25, -7 / 18.0}};
    struct convention convention = CONVENTION_DEFAULTS;
    set(&convention, CONVENTION_JITTER_PHASES, "3", ORIGIN_FLAG);
    set(&convention, CONVENTION_JITTER_START, "3", ORIGIN_FLAG);
    set(&convention, CONVENTION_JITTER_UNIT, "uv", ORIGIN_FLAG);
    for (int frame = -6; frame < 9; frame++) {
        int phase = (frame + 6) % 3;
        double jitter[2];
        convention.jitter = JITTER_HALTON;
        convention_jitter(&convention, frame, (double[]){9, 9}, WIDTH, HEIGHT, jitter);
        assert_near(hypot(jitter[0] - HALTON[phase][0], jitter[1] - HALTON[phase][1]), 0, 1e-12);
        convention.jitter = JITTER_ZERO_HALTON;
        convention_jitter(&convention, frame, (double[]){9, 9}, WIDTH, HEIGHT, jitter);
        assert_near(jitter[1], phase ? HALTON[phase - 1][1] : 0, 1e-12);
    }
}

static void flags_override_the_log(void **state)
{
    (void)state;
    struct convention logged = preset("godot", ORIGIN_LOG);
    set(&logged, CONVENTION_MOTION_Y, "up", ORIGIN_LOG);
    set(&logged, CONVENTION_DEPTH_NEAR, "0.1", ORIGIN_LOG);
    assert_true(convention_is_declared(&logged, CONVENTION_MOTION_UNIT));
    assert_false(convention_is_declared(&logged, CONVENTION_DEPTH_KIND));

    struct convention merged = logged, flags = preset("godot", ORIGIN_FLAG);
    convention_override(&merged, &flags);
    assert_text(convention_flags(&merged, &logged), "");

    flags = preset("native", ORIGIN_FLAG);
    set(&flags, CONVENTION_MOTION_SCALE, "2, -0.5", ORIGIN_FLAG);
    convention_override(&merged, &flags);
    assert_text(convention_flags(&merged, &CONVENTION_DEFAULTS), "--motion-scale 2,-0.5 --depth-near 0.1");

    merged = preset("blender", ORIGIN_RECOGNISED);
    assert_false(convention_is_declared(&merged, CONVENTION_MOTION_Y));
    flags = preset("blender", ORIGIN_FLAG);
    convention_override(&merged, &flags);
    assert_true(convention_is_declared(&merged, CONVENTION_MOTION_Y));
}

static void bad_values_say_what_is_allowed(void **state)
{
    (void)state;
    static const struct {
        enum convention_field field;
        const char *text, *message;
    } CASES[] = {
        {CONVENTION_MOTION_UNIT, "px", "pixels, uv, ndc"}, {CONVENTION_JITTER_PHASES, "0", "from 1"},
        {CONVENTION_JITTER_PHASES, "8x", "whole"},         {CONVENTION_DEPTH_NEAR, "inf", "above 0"},
        {CONVENTION_DEPTH_FAR, "nan", "or inf"},           {CONVENTION_DEPTH_NEAR, "0,1", "above 0"},
        {CONVENTION_MOTION_SCALE, "0,5", "point"},         {CONVENTION_MOTION_BIAS, "1,", "X,Y"},
        {CONVENTION_MOTION_BIAS, "1,2,3", "X,Y"},          {CONVENTION_MOTION_BIAS, "", "X,Y"},
    };
    struct convention convention = CONVENTION_DEFAULTS;
    struct error error;
    for (size_t i = 0; i < COUNT_OF(CASES); i++)
        assert_refused(convention_set(&convention, CASES[i].field, CASES[i].text, ORIGIN_FLAG, &error), error,
                       CASES[i].message);
    assert_text(convention_flags(&convention, &CONVENTION_DEFAULTS), "");
    assert_refused(convention_set_engine(&convention, "unity", ORIGIN_FLAG, &error), error,
                   "unity-urp, unity-hdrp");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(presets_decode_their_engines),
        cmocka_unit_test(encoding_undoes_decoding),
        cmocka_unit_test(named_sequences_repeat_from_their_start),
        cmocka_unit_test(flags_override_the_log),
        cmocka_unit_test(bad_values_say_what_is_allowed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
