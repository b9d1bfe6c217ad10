#include <unistd.h>

#include "engine/capture.h"
#include "formats/exr_write.h"
#include "tests/support/messages.h"
#include "tests/support/tools.h"

enum {
    WIDTH = 5,
    HEIGHT = 3
};

#define CAMERA                                                                                               \
    "\"view\": [1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1], \"projection\": [1,0,0,0,0,1,0,0,0,0,0,0.1,0,0,-1,0]"
#define RGB(layer) layer ".R " layer ".G " layer ".B "
#define BLENDER_LAYER(name)                                                                                  \
    name ".Combined.R " name ".Combined.G " name ".Combined.B " name ".Depth.Z " name ".Vector.W " name      \
         ".Vector.X " name ".Vector.Y " name ".Vector.Z "

/* Tells the frame, the channel and the pixel apart. */
static float sample(int frame, const char *channel, int pixel)
{
    unsigned hash = 0;
    for (; *channel; channel++)
        hash = (hash * 31 + (unsigned char)*channel) % 997;
    return (float)((frame * 1000 + (int)hash) * 16 + pixel);
}

static void write_sized(const char *pattern_name, const char *channel_names, int first, int last, int width)
{
    struct pattern pattern;
    struct error error;
    assert_ok(pattern_parse(&pattern, pattern_name, &error), error);
    for (int frame = first; frame <= last; frame++) {
        char *names = memory_printf("%s", channel_names), *rest = NULL, *path = pattern_path(&pattern, frame);
        struct exr_picture_channel channels[20];
        float samples[COUNT_OF(channels)][WIDTH * HEIGHT];
        int count = 0;
        for (const char *name; (name = strtok_r(count ? NULL : names, " ", &rest)); count++) {
            for (int pixel = 0; pixel < WIDTH * HEIGHT; pixel++)
                samples[count][pixel] = sample(frame, name, pixel);
            channels[count] = (struct exr_picture_channel){name, EXR_FLOAT, samples[count], 0};
        }
        struct exr_picture picture = {width, HEIGHT, .channels = channels, .channel_count = count};
        assert_ok(exr_write(path, &picture, &error), error);
        free(names), free(path);
    }
    pattern_destroy(&pattern);
}

static void write_frames(const char *pattern, const char *channels)
{
    write_sized(pattern, channels, 9, 11, WIDTH);
}

static void write_text(const char *path, const char *text)
{
    struct error error;
    assert_ok(file_write(path, text, strlen(text), &error), error);
}

/* Works in an empty folder from here on. */
static void start_afresh(void)
{
    static int count;
    struct error error;
    assert_ok(file_make_folders(test_path("%d", ++count), &error), error);
    assert_int_equal(chdir(test_path("%d", count)), 0);
}

static void write_native(void)
{
    start_afresh();
    write_frames("shot/color.####.exr", "R G B");
    write_frames("shot/depth.####.exr", "Z");
    write_frames("shot/motion.####.exr", "R G");
    write_frames("shot/truth.####.exr", "R G B");
    write_text("shot/camera.json",
               "{\"frame\": 9, \"jitter\": [0, 0], " CAMERA "}{\"frame\": 10, \"jitter\": [0, 0], " CAMERA
               "}{\"frame\": 11, \"jitter\": [0.25, 0], " CAMERA "}");
}

static struct capture *must_open(const char *path, struct capture_settings settings)
{
    struct error error;
    struct capture *capture = capture_open(path, &settings, &error);
    assert_ok(capture, error);
    return capture;
}

/* Decodes the last frame, checks every sample, and compares "FILE:CHANNELS ..." with what is expected. */
static void assert_holds(struct capture *capture, const char *expected)
{
    struct error error, found = {0};
    int number = capture->frames[capture->frame_count - 1].number;
    char *memory = memory_zeroed(capture->frame_bytes, 1);
    assert_ok(capture_decode(capture, number, memory, &error), error);
    for (int index = 0; index < BUFFER_COUNT; index++) {
        const struct capture_buffer *buffer = &capture->buffers[index];
        for (int i = 0; i < buffer->plane_count; i++)
            for (int pixel = 0; pixel < WIDTH * HEIGHT; pixel++)
                assert_near(((const float *)(memory + buffer->planes[i].offset))[pixel],
                            sample(number, buffer->planes[i].channel, pixel), 0);
        if (!capture_has(capture, index))
            continue;
        char *names = capture_channel_names(capture, index);
        error_append(&found, "%s%s:%s", index ? " " : "",
                     basename(capture->files[buffer->file].pattern.prefix), names);
        free(names);
    }
    assert_string_equal(found.message, expected);
    free(memory);
    capture_close(capture);
}

static void assert_not_opened(const char *path, struct capture_settings settings, const char *const *parts)
{
    struct error error;
    assert_input_error(capture_open(path, &settings, &error), &error, parts);
}

#define assert_open_refused(path, settings, ...)                                                             \
    assert_not_opened(path, settings, (const char *const[]){__VA_ARGS__, NULL})
#define SETTINGS(...) ((struct capture_settings){__VA_ARGS__})

static const char NATIVE[] = "color.:R,G,B depth.:Z motion.:R,G";

static void a_native_capture_opens_by_any_name(void **state)
{
    (void)state;
    write_native();
    static const char *const PATHS[] = {"shot", "shot/", "./shot/.", "shot/camera.json",
                                        "shot/color.%04d.exr"};
    for (size_t i = 0; i < COUNT_OF(PATHS); i++) {
        struct capture *capture = must_open(PATHS[i], CAPTURE_DEFAULTS);
        assert_string_equal(capture->name, "shot");
        assert_true(capture->is_native_layout && capture->has_logged_jitter && capture->frame_count == 3);
        assert_true(capture->frames[0].cut && !capture->frames[1].cut &&
                    capture->frames[2].jitter[0] == 0.25);
        assert_holds(capture, NATIVE);
    }
    assert_int_equal(rename("shot/camera.json", "shot/take 2.json"), 0);
    write_text("shot/report.json", "{\"frames\": [{\"frame\": 9, \"psnr\": 30}]}");
    struct capture *capture = must_open("shot", CAPTURE_DEFAULTS);
    assert_string_equal(capture->log_path, "shot/take 2.json");
    capture_close(capture);
    assert_open_refused("shut", CAPTURE_DEFAULTS, "shut", "No such file");
}

static void other_layouts_need_no_flags(void **state)
{
    (void)state;
    static const struct {
        const char *files[6][2], *expected;
    } CASES[] = {
        {{{"####.exr", BLENDER_LAYER("Z") RGB("Composite.Combined") RGB("Z.GlossyColor")},
          {"truth.####.exr", "R G B"},
          {"out.####.exr", "R G B"}},
         ":Z.Combined.R,Z.Combined.G,Z.Combined.B :Z.Depth.Z :Z.Vector.X,Z.Vector.Y"},
        {{{"beauty_#.exr", "R G B"},
          {"depth_#.exr", "Y"},
          {"motion_#.exr", "R G"},
          {"normal_#.exr", "R G B"},
          {"motion_debug_#.exr", "R G"}},
         "beauty_:R,G,B depth_:Y motion_:R,G normal_:R,G,B"},
        {{{"Image####.exr", "R G B A"},
          {"Depth####.exr", "R G B A"},
          {"Vector####.exr", "R G B A"},
          {"BaseColor####.exr", "R G B"}},
         "Image:R,G,B,A Depth:R Vector:R,G"},
        {{{"speed_test.####.exr", "R G B Z forward.u forward.v backward.u backward.v ui.R ui.G ui.B ui.A"}},
         "speed_test.:R,G,B speed_test.:Z speed_test.:backward.u,backward.v speed_test.:ui.R,ui.G,ui.B,ui.A"},
        {{{"s.####.exr",
           "R G B FinalImageMovieRenderQueue_WorldDepth.R FinalImageMovieRenderQueue_MotionVectors.R "
           "FinalImageMovieRenderQueue_MotionVectors.G"}},
         "s.:R,G,B s.:FinalImageMovieRenderQueue_WorldDepth.R "
         "s.:FinalImageMovieRenderQueue_MotionVectors.R,FinalImageMovieRenderQueue_MotionVectors.G"},
        {{{"color/c#.exr", "Y"}, {"depth/d#.exr", "Z"}, {"motion/m#.exr", "X Y"}}, "c:Y,Y,Y d:Z m:X,Y"},
        {{{"a.Tone.dst.#.exr", "R G B"},
          {"a.GBuffer.depth.#.exr", "R"},
          {"a.GBuffer.mvec.#.exr", "R G"},
          {"a.GBuffer.mvecW.#.exr", "R G B"}},
         "a.Tone.dst.:R,G,B a.GBuffer.depth.:R a.GBuffer.mvec.:R,G"},
        {{{"color.#.exr", "R G B"}, {"aov.#.exr", "depth.Z motion.R motion.G"}},
         "color.:R,G,B aov.:depth.Z aov.:motion.R,motion.G"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        start_afresh();
        for (int file = 0; CASES[i].files[file][0]; file++)
            write_frames(CASES[i].files[file][0], CASES[i].files[file][1]);
        struct capture *capture = must_open(".", CAPTURE_DEFAULTS);
        assert_false(capture->is_native_layout);
        assert_string_equal(capture->convention.engine ? capture->convention.engine->name : "",
                            i == 0   ? "blender"
                            : i == 4 ? "unreal-mrq"
                                     : "");
        assert_holds(capture, CASES[i].expected);
    }
}

static void ambiguity_is_the_users_to_settle(void **state)
{
    (void)state;
    start_afresh();
    write_frames("layers/#.exr", BLENDER_LAYER("A") BLENDER_LAYER("B"));
    assert_open_refused("layers", CAPTURE_DEFAULTS, "\"A.Combined\" and \"B.Combined\"", "--color-layer");
    assert_holds(must_open("layers", SETTINGS(.files = {{.layer = "B"},
                                                        {.channels = "A.Depth.Z"},
                                                        {.layer = "B.Vector", .channels = "Z, W"}})),
                 ":B.Combined.R,B.Combined.G,B.Combined.B :A.Depth.Z :B.Vector.Z,B.Vector.W");

    write_frames("layers/beauty_aa#.exr", "R G B");
    write_frames("layers/#.exr", BLENDER_LAYER("A"));
    assert_open_refused("layers", CAPTURE_DEFAULTS, "layers/#.exr and layers/beauty_aa#.exr");

    write_frames("a_color#.exr", "R G B");
    write_frames("b_color#.exr", "R G B");
    write_frames("a_depth#.exr", "Z");
    write_frames("b_depth#.exr", "Z");
    write_frames("b_motion#.exr", "R G");
    write_frames("a_normal#.exr", "R G B");
    assert_open_refused(".", CAPTURE_DEFAULTS, "a_color#.exr and b_color#.exr", "--color PATTERN");
    assert_holds(must_open("b_color#.exr", CAPTURE_DEFAULTS), "b_color:R,G,B b_depth:Z b_motion:R,G");
    assert_open_refused("a_color#.exr", CAPTURE_DEFAULTS, "no motion vectors", "--motion PATTERN");
    assert_holds(must_open(NULL, SETTINGS(.files = {{.pattern = "a_color#.exr"},
                                                    {.pattern = "layers/#.exr", .layer = "A.Depth"},
                                                    {.pattern = "b_motion%d.exr"},
                                                    {.pattern = "none"}})),
                 "a_color:R,G,B :A.Depth.Z b_motion:R,G");
}

static void the_log_names_files_and_flags_override_it(void **state)
{
    (void)state;
    write_native();
    write_frames("shot/sub/v#.exr", "R G B");
    write_text("shot/other.json",
               "{\"engine\": \"bevy\", \"conventions\": {\"jitter-phases\": 16},"
               "\"files\": {\"motion\": {\"pattern\": \"sub\\\\v#.exr\", \"channels\": \"G,B\"}}}");
    struct capture *capture =
        must_open("shot/other.json", SETTINGS(.convention[CONVENTION_MOTION_UNIT] = "ndc"));
    struct convention expected = capture->convention;
    assert_string_equal(capture->name, "other");
    assert_true(expected.motion_unit == UNIT_NDC && expected.depth_kind == DEPTH_REVERSED);
    assert_true(expected.jitter == JITTER_HALTON && expected.jitter_start == 9);
    struct error error;
    assert_ok(capture_save_log(capture, "far/away/log.json", &error), error);
    assert_holds(capture, "color.:R,G,B depth.:Z v:G,B");

    capture = must_open("far/away/log.json", CAPTURE_DEFAULTS);
    assert_text(convention_flags(&capture->convention, &expected), "");
    assert_holds(capture, "color.:R,G,B depth.:Z v:G,B");
    assert_holds(must_open("shot/other.json", SETTINGS(.files[BUFFER_MOTION].pattern = "motion.####.exr")),
                 NATIVE);
    assert_holds(must_open("shot", SETTINGS(.convention[CONVENTION_MOTION_SOURCE] = "camera")),
                 "color.:R,G,B depth.:Z");
}

static void arms_layout_is_found_from_its_log(void **state)
{
    (void)state;
    start_afresh();
    write_sized("x2/color/0002/####.exr", "R G B A", 0, 1, WIDTH);
    write_sized("x2/depth/0002/####.exr", "R", 0, 1, WIDTH);
    write_sized("x2/motion/0002/####.exr", "R G", 0, 1, WIDTH);
    write_text("0002.json",
               "{\"ReverseZ\": false, \"Frames\": [{\"Frame\": 0, \"Jitter\": {\"X\": 0, \"Y\": 0}},"
               "{\"Frame\": 1, \"Jitter\": {\"X\": 0, \"Y\": 0}}]}");
    assert_holds(must_open("0002.json", CAPTURE_DEFAULTS), ":R,G,B,A :R :R,G");
    assert_holds(must_open(".", CAPTURE_DEFAULTS), ":R,G,B,A :R :R,G");
}

static void gaps_need_a_policy(void **state)
{
    (void)state;
    write_native();
    write_sized("shot/color.####.exr", "R G B", 12, 12, WIDTH);
    write_sized("shot/depth.####.exr", "Z", 12, 12, WIDTH);
    write_sized("shot/motion.####.exr", "R G", 12, 12, WIDTH);
    assert_open_refused("shot", CAPTURE_DEFAULTS, "frame 12", "camera.json has no entry", "--gaps cut");
    assert_int_equal(remove("shot/depth.0010.exr"), 0);
    assert_open_refused("shot", CAPTURE_DEFAULTS, "frame 10: shot/depth.0010.exr is missing", "9, 11-12",
                        "--gaps cut");
    for (int gaps = GAPS_CUT; gaps <= GAPS_JOIN; gaps++) {
        struct capture *capture = must_open("shot", SETTINGS(.gaps = gaps));
        assert_true(capture->frame_count == 2 && capture->frames[1].number == 11);
        assert_int_equal(capture->frames[1].cut, gaps == GAPS_CUT);
        int first, last;
        struct error error;
        assert_ok(
            capture_find_range(capture, (struct frame_range){10, FRAME_NUMBER_LIMIT}, &first, &last, &error),
            error);
        assert_true(first == 1 && last == 1);
        assert_refused(capture_find_range(capture, (struct frame_range){11, 80}, &first, &last, &error),
                       error, "11-80", "frames 9, 11");
        capture_close(capture);
    }
    assert_int_equal(remove("shot/color.0010.exr") | remove("shot/motion.0010.exr"), 0);
    assert_open_refused("shot", SETTINGS(.log = "none"), "frame 10", "skip from 9 to 11", "--gaps join");
}

static void bad_frames_are_named_before_decoding(void **state)
{
    (void)state;
    write_native();
    struct error error;
    struct capture *capture = must_open("shot", CAPTURE_DEFAULTS);
    write_sized("shot/motion.####.exr", "R G", 11, 11, WIDTH - 1);
    assert_refused(capture_check_frames(capture, 0, 2, &error), error,
                   "frame 11: shot/motion.0011.exr is 4x3", "5x3");
    assert_ok(capture_check_frames(capture, 0, 1, &error), error);
    write_sized("shot/depth.####.exr", "Y a.R a.G", 10, 10, WIDTH);
    assert_refused(capture_check_frames(capture, 0, 2, &error), error, "frame 10",
                   "no channel \"Z\" (has Y, a.G/R)");
    write_text("shot/color.0010.exr", "");
    assert_refused(capture_check_frames(capture, 0, 2, &error), error, "frame 10: shot/color.0010.exr",
                   "again");
    capture_close(capture);

    assert_open_refused("shot", SETTINGS(.files[BUFFER_DEPTH].channels = "Q"), "frame 9",
                        "Q for depth (has Z)", "--depth-channels");
    assert_open_refused("shot", SETTINGS(.files[BUFFER_MOTION].channels = "R"), "2 channel names");
    assert_open_refused("shot", SETTINGS(.files[BUFFER_NORMAL].pattern = "n#.exr"),
                        "no normal file matches n#.exr", "color.####.exr");
    assert_open_refused("shot", SETTINGS(.engine = "doom"), "--engine", "godot");
    write_text("shot/camera.json", "{\"frame\": 9, \"jitter\": [0, 0]}{\"frame\": 10}{\"frame\": 11}");
    assert_open_refused("shot", CAPTURE_DEFAULTS, "frame 10", "camera.json has no \"jitter\"");
    write_text("shot/camera.json", "{\"frame\": 0}{\"frame\": 1}{\"frame\": 2}");
    assert_open_refused("shot", CAPTURE_DEFAULTS, "0 to 2, but the files are 9 to 11");
}

static void a_feed_takes_frames_as_they_appear(void **state)
{
    (void)state;
    start_afresh();
    struct error error;
    struct capture *capture = capture_begin_feed(".", &CAPTURE_DEFAULTS, &error);
    assert_ok(capture, error);
    static const char HEADER[] = "{\"engine\": \"fsr\"}\n";
    assert_ok(capture_feed_line(capture, HEADER, strlen(HEADER), &error), error);
    for (int frame = 8; frame <= 13; frame++) {
        char *line = memory_printf("{\"frame\": %d, \"jitter\": [0, 0], " CAMERA "}", frame);
        write_sized("color.#.exr", "R G B", frame, frame, WIDTH);
        write_sized("depth.#.exr", "Z", frame, MIN(frame, 12), WIDTH);
        if (frame <= 12)
            assert_ok(capture_feed_line(capture, line, strlen(line), &error), error);
        else
            assert_refused(capture_feed_line(capture, line, strlen(line), &error), error,
                           "frame 13: depth.13.exr is missing");
        assert_int_equal(capture->frame_count, MIN(frame, 12) - 7);
        free(line);
    }
    assert_true(capture->convention.jitter_x == X_LEFT &&
                capture->convention.motion_source == MOTION_FROM_CAMERA);
    assert_holds(capture, "color.:R,G,B depth.:Z");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_native_capture_opens_by_any_name),
        cmocka_unit_test(other_layouts_need_no_flags),
        cmocka_unit_test(ambiguity_is_the_users_to_settle),
        cmocka_unit_test(the_log_names_files_and_flags_override_it),
        cmocka_unit_test(arms_layout_is_found_from_its_log),
        cmocka_unit_test(gaps_need_a_policy),
        cmocka_unit_test(bad_frames_are_named_before_decoding),
        cmocka_unit_test(a_feed_takes_frames_as_they_appear),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
