#include "formats/camera_log.h"
#include "base/json.h"
#include "formats/sequence.h"
#include "tests/support/messages.h"
#include "tests/support/tools.h"

enum {
    FRAMES = 5
};

/* The ways in which one log can be written. */
enum {
    FORM_MARK = 1 << 0,
    FORM_CRLF = 1 << 1,
    FORM_UNKNOWN_KEYS = 1 << 2,
    FORM_SHUFFLED = 1 << 3,
    FORM_NESTED = 1 << 4,
    FORM_LINES = 1 << 5,
    FORM_COLUMNS = 1 << 6,
    FORM_COMBINED = 1 << 7,
    FORM_LEFT_HANDED = 1 << 8,
    FORM_CAPITALS = 1 << 9,
    FORM_COUNT = 1 << 10
};

static struct vector random_vector(struct random *random, float reach)
{
    return (struct vector){random_float(random, -reach, reach), random_float(random, -reach, reach),
                           random_float(random, -reach, reach)};
}

static void random_frames(struct log_frame *frames, struct random *random)
{
    int first = random_int(random, -9, 2000);
    struct matrix lens =
        matrix_perspective(random_float(random, 0.2F, 2), 1.5, random_float(random, 0.01F, 10),
                           random_int(random, 0, 1) ? INFINITY : 500);
    lens = random_int(random, 0, 1) ? matrix_reverse_depth(lens) : lens;
    lens.m[0][2] = random_int(random, 0, 1) * 0.2;
    for (int i = 0; i < FRAMES; i++)
        frames[i] = (struct log_frame){
            .number = first + i,
            .cut = random_int(random, 0, 1),
            .has_jitter = true,
            .has_view = true,
            .has_projection = true,
            .exposure = random_float(random, 0.1F, 9),
            .jitter = {random_float(random, -0.5F, 0.5F), random_float(random, -0.5F, 0.5F)},
            .view = matrix_look_at(random_vector(random, 1000), random_vector(random, 9),
                                   random_vector(random, 1)),
            .projection = lens};
}

static void print_matrix(FILE *text, const char *key, struct matrix matrix, int form)
{
    matrix = form & FORM_COLUMNS ? matrix_transpose(matrix) : matrix;
    fprintf(text, ", \"%s\": %s", key, form & FORM_NESTED ? "[[" : "[");
    for (int i = 0; i < 16; i++)
        fprintf(text, "%s%.17g",
                !i                               ? ""
                : i % 4 || !(form & FORM_NESTED) ? ","
                                                 : "], [",
                matrix.m[i / 4][i % 4]);
    fputs(form & FORM_NESTED ? "]]" : "]", text);
}

static void print_frame(FILE *text, const struct log_frame *frame, int form)
{
    fprintf(text,
            form & FORM_CAPITALS
                ? "{\"Jitter\": {\"X\": %.17g, \"Y\": %.17g}, \"CameraCut\": %s, \"Frame\": %d"
                : "{\"jitter\": [%.17g, %.17g], \"cut\": %s, \"frame\": %d",
            frame->jitter[0], frame->jitter[1], frame->cut ? "true" : "false", frame->number);
    fprintf(text, ", \"exposure\": %.9g", frame->exposure);
    if (form & FORM_UNKNOWN_KEYS)
        fputs(", \"_jitter\": 1, \"lens\": {\"frame\": \"}]\\\"\", \"view\": [null]}", text);
    struct matrix mirror = matrix_scaling((struct vector){1, 1, form & FORM_LEFT_HANDED ? -1 : 1});
    struct matrix view = matrix_multiply(mirror, frame->view),
                  lens = matrix_multiply(frame->projection, mirror);
    if (form & FORM_COMBINED) {
        print_matrix(text, form & FORM_CAPITALS ? "ViewProjection" : "view_projection",
                     matrix_multiply(lens, view), form);
    } else {
        print_matrix(text, "view", view, form);
        print_matrix(text, "projection", lens, form);
    }
    fputs("}", text);
}

static char *print_log(const struct log_frame *frames, int form)
{
    char *result;
    size_t size;
    FILE *text = open_memstream(&result, &size);
    const char *newline = form & FORM_CRLF ? "\r\n" : "\n";
    fprintf(text, "%s{%s\"version\": 1%s%s", form & FORM_MARK ? "\xef\xbb\xbf" : "",
            form & FORM_UNKNOWN_KEYS ? "\"about\": {\"frames\": 3}, " : "",
            form & FORM_LINES ? "}" : ", \"frames\": [", newline);
    for (int i = 0; i < FRAMES; i++) {
        print_frame(text, &frames[form & FORM_SHUFFLED ? (3 * i + 2) % FRAMES : i], form);
        fprintf(text, "%s%s", form & FORM_LINES || i == FRAMES - 1 ? "" : ",", newline);
    }
    fputs(form & FORM_LINES ? newline : form & FORM_UNKNOWN_KEYS ? "], \"tail\": 1}" : "]}", text);
    fclose(text);
    return result;
}

static bool parse(struct camera_log *log, const char *text, struct error *error)
{
    camera_log_destroy(log);
    return camera_log_parse(log, text, strlen(text), error) &&
           camera_log_settle(log->frames, log->frame_count, &log->convention, error);
}

static void assert_frames(const struct camera_log *log, const struct log_frame *frames)
{
    assert_int_equal(log->frame_count, FRAMES);
    for (int i = 0; i < FRAMES; i++) {
        const struct log_frame *read = &log->frames[i];
        assert_true(read->number == frames[i].number && read->cut == frames[i].cut &&
                    read->exposure == frames[i].exposure);
        assert_true(read->has_jitter && read->has_view && read->has_projection && !read->is_combined);
        assert_near(hypot(read->jitter[0] - frames[i].jitter[0], read->jitter[1] - frames[i].jitter[1]), 0,
                    1e-15);
        for (int k = 0; k < 16; k++) {
            assert_near(read->view.m[k / 4][k % 4], frames[i].view.m[k / 4][k % 4], 1e-9);
            assert_near(read->projection.m[k / 4][k % 4], frames[i].projection.m[k / 4][k % 4], 1e-9);
        }
    }
}

static void every_form_reads_the_same(void **state)
{
    (void)state;
    struct random random = {7};
    struct camera_log log = camera_log_empty();
    struct error error;
    for (int form = 0; form < FORM_COUNT; form++) {
        struct log_frame frames[FRAMES];
        random_frames(frames, &random);
        char *text = print_log(frames, form);
        assert_ok(parse(&log, text, &error), error);
        assert_frames(&log, frames);

        if ((form & FORM_LINES) && !(form & FORM_SHUFFLED)) {
            camera_log_destroy(&log);
            for (const char *line = text; *line; line = strchr(line, '\n') + 1)
                assert_ok(camera_log_parse_line(&log, line, strcspn(line, "\n"), &error), error);
            assert_ok(camera_log_settle(log.frames, log.frame_count, &log.convention, &error), error);
            assert_frames(&log, frames);
        }
        free(text);
    }
    camera_log_destroy(&log);
}

static void a_log_cut_short_anywhere_is_refused(void **state)
{
    (void)state;
    struct log_frame frames[FRAMES];
    random_frames(frames, &(struct random){8});
    char *text = print_log(frames, FORM_UNKNOWN_KEYS | FORM_NESTED);
    for (size_t length = 0; length < strlen(text); length++) {
        struct camera_log log = camera_log_empty();
        struct error error;
        assert_false(camera_log_parse(&log, text, length, &error));
        assert_int_equal(error.kind, ERROR_INPUT);
        camera_log_destroy(&log);
    }
    free(text);
}

static void written_logs_read_back(void **state)
{
    (void)state;
    struct random random = {9};
    struct error error;
    for (int engine = 0; ENGINE_NAMES[engine]; engine++) {
        struct camera_log header = camera_log_empty(), log = camera_log_empty();
        convention_apply_preset(&header.convention, &ENGINE_PRESETS[engine],
                                engine % 2 ? ORIGIN_FLAG : ORIGIN_RECOGNISED);
        header.convention.clip_y = engine % 3 ? CLIP_Y_UP : CLIP_Y_DOWN;
        header.convention.depth_far = INFINITY;
        header.convention.motion_scale[1] = -0.1F;
        header.frame_rate = 23.976;
        header.files[BUFFER_MOTION] = (struct buffer_source){"a \"b\".####.exr", "Vector", "X,Y"};
        struct log_frame frames[FRAMES];
        random_frames(frames, &random);
        struct log_writer writer;
        assert_ok(log_writer_begin(&writer, test_path("log.json"), &header, &error), error);
        for (int i = 0; i < FRAMES; i++)
            log_writer_add(&writer, &frames[i]);
        assert_ok(log_writer_finish(&writer, &error), error);

        assert_ok(parse(&log, (const char *)test_shell("jq . log.json")->data, &error), error);
        assert_frames(&log, frames);
        assert_text(convention_flags(&log.convention, &header.convention), "");
        assert_near(log.frame_rate, 23.976, 0);
        assert_string_equal(log.files[BUFFER_MOTION].pattern, "a \"b\".####.exr");
        assert_string_equal(log.files[BUFFER_MOTION].channels, "X,Y");
        camera_log_destroy(&log);
    }
}

#define IDENTITY "[1,0,0,0, 0,1,0,0, 0,0,1,0, 0,0,0,1]"
#define FLIPPED_LENS "[2,0,0,0, 0,-3,0,0, 0,0,0,0.1, 0,0,-1,0]"

static void headers_apply_to_the_frames(void **state)
{
    (void)state;
    struct camera_log log = camera_log_empty();
    struct error error;
    assert_ok(
        parse(
            &log,
            "{\"frames\": [{\"frame\": \"0007\", \"view\": " IDENTITY ", \"cut\": 1, \"exposure\": null}],"
            "\"projection\": " FLIPPED_LENS
            ", \"conventions\": {\"motion_scale\": [2, -1], \"depth-far\": \"inf\"},"
            "\"engine\": \"Godot\", \"files\": {\"colour\": \"c#.exr\", \"depth\": {\"channels\": [\"Z\"]}}}",
            &error),
        error);
    assert_true(log.frames[0].number == 7 && log.frames[0].cut && log.frames[0].exposure == 1 &&
                !log.frames[0].has_jitter);
    assert_near(log.frames[0].projection.m[1][1], 3, 0);
    assert_true(log.convention.clip_y == CLIP_Y_DOWN && log.convention.motion_unit == UNIT_UV);
    assert_true(log.convention.motion_scale[1] == -1 && isinf(log.convention.depth_far));
    assert_string_equal(log.files[BUFFER_COLOUR].pattern, "c#.exr");
    assert_string_equal(log.files[BUFFER_DEPTH].channels, "Z");

    assert_ok(
        parse(
            &log,
            "{\"Version\": \"1.0.1\", \"ReverseZ\": true, \"Frames\": [{\"FrameNumber\": 0, \"Exposure\": 2,"
            "\"CameraNearPlane\": 10, \"CameraFarPlane\": -1, \"ViewProjection\": " FLIPPED_LENS "}]}",
            &error),
        error);
    assert_true(log.is_arm && log.convention.depth_kind == DEPTH_REVERSED && log.frames[0].exposure == 1);
    assert_true(log.convention.depth_near == 10 && isinf(log.convention.depth_far));
    assert_int_equal(log.convention.motion_direction, MOTION_FROM_PREVIOUS);
    camera_log_destroy(&log);
}

static void broken_logs_name_the_cause(void **state)
{
    (void)state;
    static const char *const CASES[][2] = {
        {"", "lists no frames"},
        {"{\"version\": 1, \"frames\": []}", "lists no frames"},
        {"{\"version\": 2, \"frames\": [{\"frame\": 1}]}", "version 2"},
        {"{\"frames\": {\"1\": {}}}", "\"frames\" must be a list"},
        {"{\"frames\": [1]}", "expected an object"},
        {"{\"frames\": [{\"frame\": 1},\n]}", "line 2, column 1: not valid JSON"},
        {"{\"frame\": 1}\n{\"jitter\": [0, 0]}", "line 2, column 1: this entry has no \"frame\""},
        {"{\"frame\": 1.5}", "whole number"},
        {"{\"frame\": 1e30}", "whole number"},
        {"{\"frame\": 3}{\"frame\": 3}", "frame 3 is listed twice"},
        {"{\"frame\": 3, \"jitter\": [0, 0], \"jitter\": [1, 1]}", "given twice"},
        {"{\"frame\": 3, \"jitter\": [0,25, 0,5]}", "frame 3: \"jitter\" must be"},
        {"{\"frame\": 3, \"jitter\": [1e999, 0]}", "frame 3: \"jitter\" must be"},
        {"{\"frame\": 3, \"jitter\": [\"0\", 0]}", "frame 3: \"jitter\" must be"},
        {"{\"frame\": 3, \"view\": [1, 2, 3]}", "frame 3: \"view\" must be 16"},
        {"{\"frame\": 3, \"view\": " FLIPPED_LENS "}", "frame 3: \"view\" is not"},
        {"{\"frame\": 3, \"projection\": [0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0]}",
         "frame 3: \"projection\" is not"},
        {"{\"frame\": 3, \"exposure\": 0}", "frame 3: \"exposure\" must be"},
        {"{\"frame\": 3, \"cut\": \"false\"}", "frame 3: \"cut\" must be"},
        {"{\"engine\": \"source\"}", "native, blender"},
        {"{\"conventions\": {\"motion-y\": true}}", "down, up"},
        {"{\"files\": {\"depth\": 3}}", "\"depth\" must be a pattern"},
        {"{\"conventions\": {\"matrix-layout\": \"columns\"}} {\"frame\": 1, \"projection\": " FLIPPED_LENS
         "}",
         "--matrix-layout rows"},
    };
    struct camera_log log = camera_log_empty();
    struct error error;
    for (size_t i = 0; i < COUNT_OF(CASES); i++)
        assert_refused(parse(&log, CASES[i][0], &error), error, CASES[i][1]);

    assert_ok(parse(&log, "{\"frame\": 5}", &error), error);
    assert_refused(camera_log_parse_line(&log, "{\"engine\": \"fsr\"}", 17, &error), error, "line 2",
                   "before the first");
    assert_refused(camera_log_parse_line(&log, "{\"frame\": 4}", 12, &error), error, "in order");
    camera_log_destroy(&log);
}

static void limits_are_enforced(void **state)
{
    (void)state;
    test_shell("seq %d | sed 's/.*/{\"frame\":&}/' >most; (cat most; echo '{\"frame\":0}') >more; truncate "
               "-s %d large;"
               "(printf '{\"frame\": 1, \"x\": ['; yes 0, | head -c %d; echo '0]}') >wide",
               SEQUENCE_MAX_FRAMES, CAMERA_LOG_MAX_BYTES + 1, JSON_VALUE_LIMIT / 3 * 3 + 3);
    struct camera_log log = camera_log_empty();
    struct error error;
    assert_refused(camera_log_load(&log, test_path("more"), &error), error, "limit of 500000 frames");
    assert_refused(camera_log_load(&log, test_path("large"), &error), error, "limit");
    assert_refused(camera_log_load(&log, test_path("wide"), &error), error, "limit of 4 MiB");
    assert_int_equal(log.frame_capacity, 0);
    assert_ok(camera_log_load(&log, test_path("most"), &error), error);
    assert_int_equal(log.frame_count, SEQUENCE_MAX_FRAMES);
    camera_log_destroy(&log);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_form_reads_the_same),  cmocka_unit_test(a_log_cut_short_anywhere_is_refused),
        cmocka_unit_test(written_logs_read_back),     cmocka_unit_test(headers_apply_to_the_frames),
        cmocka_unit_test(broken_logs_name_the_cause), cmocka_unit_test(limits_are_enforced),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
