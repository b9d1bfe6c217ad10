/* Reads the log. Objects are walked key by key, so that no more than one value is ever held as a tree. */
#include "formats/camera_log.h"

#include <ctype.h>
#include <float.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/json.h"
#include "base/log.h"
#include "base/memory.h"
#include "base/numbers.h"
#include "formats/sequence.h"

enum key {
    KEY_FRAME,
    KEY_JITTER,
    KEY_VIEW,
    KEY_PROJECTION,
    KEY_VIEW_PROJECTION,
    KEY_CUT,
    KEY_EXPOSURE,
    KEY_FRAMES,
    KEY_VERSION,
    KEY_ENGINE,
    KEY_CONVENTIONS,
    KEY_FILES,
    KEY_FRAME_RATE,
    KEY_ARM_FRAME,
    KEY_ARM_CUT,
    KEY_ARM_NEAR,
    KEY_ARM_FAR,
    KEY_ARM_REVERSED,
    KEY_ARM_FRAME_RATE,
    KEY_COUNT
};

static const char *const KEY_NAMES[KEY_COUNT] = {
    [KEY_FRAME] = "frame",
    [KEY_JITTER] = "jitter",
    [KEY_VIEW] = "view",
    [KEY_PROJECTION] = "projection",
    [KEY_VIEW_PROJECTION] = "view-projection",
    [KEY_CUT] = "cut",
    [KEY_EXPOSURE] = "exposure",
    [KEY_FRAMES] = "frames",
    [KEY_VERSION] = "version",
    [KEY_ENGINE] = "engine",
    [KEY_CONVENTIONS] = "conventions",
    [KEY_FILES] = "files",
    [KEY_FRAME_RATE] = "fps",
    [KEY_ARM_FRAME] = "FrameNumber",
    [KEY_ARM_CUT] = "CameraCut",
    [KEY_ARM_NEAR] = "CameraNearPlane",
    [KEY_ARM_FAR] = "CameraFarPlane",
    [KEY_ARM_REVERSED] = "ReverseZ",
    [KEY_ARM_FRAME_RATE] = "EmulatedFramerate",
};

/* The known keys of one object. A key set to null counts as absent. */
struct object {
    const char *start;
    cJSON *values[KEY_COUNT];
    bool has_frames; /* they are read as they come, and not kept here */
};

static void object_destroy(struct object *object)
{
    for (int key = 0; key < KEY_COUNT; key++)
        cJSON_Delete(object->values[key]);
}

/* "view-projection", "view_projection" and "ViewProjection" are one key. */
static bool same_key(const char *a, const char *b)
{
    for (;; a++, b++) {
        a += *a == '-' || *a == '_';
        b += *b == '-' || *b == '_';
        if (tolower((unsigned char)*a) != tolower((unsigned char)*b))
            return false;
        if (!*a)
            return true;
    }
}

/* The index of `key` among `names`, or `count`. */
static int find_key(const char *const *names, int count, const char *key)
{
    int index = 0;
    /* A leading underscore is how people comment a key out. */
    while (index < count && (*key == '_' || !same_key(key, names[index])))
        index++;
    return index;
}

/* ---- Values ---- */

static bool read_number(const cJSON *value, double *number)
{
    *number = cJSON_GetNumberValue(value);
    return fabs(*number) <= FLT_MAX;
}

static bool read_numbers(const cJSON *list, double *numbers, int count)
{
    if (!cJSON_IsArray(list) || cJSON_GetArraySize(list) != count)
        return false;
    for (const cJSON *item = list->child; item; item = item->next)
        if (!read_number(item, numbers++))
            return false;
    return true;
}

static bool must_be(struct error *error, const char *key, const char *form)
{
    return FAIL(error, ERROR_INPUT, "\"%s\" must be %s", key, form);
}

static bool read_matrix(const struct object *object, enum key key, struct matrix *matrix, struct error *error)
{
    const cJSON *value = object->values[key];
    double numbers[16];
    bool ok = read_numbers(value, numbers, 16);
    if (!ok && cJSON_IsArray(value) && cJSON_GetArraySize(value) == 4) {
        ok = true;
        for (int row = 0; row < 4; row++)
            ok = ok && read_numbers(cJSON_GetArrayItem(value, row), &numbers[4 * row], 4);
    }
    if (!ok)
        return must_be(error, KEY_NAMES[key], "16 finite numbers, in one list or in four lists of four");
    memcpy(matrix->m, numbers, sizeof numbers);
    return true;
}

static bool read_jitter(const cJSON *value, double jitter[2], struct error *error)
{
    return read_numbers(value, jitter, 2) ||
           (cJSON_IsObject(value) && read_number(cJSON_GetObjectItem(value, "x"), &jitter[0]) &&
            read_number(cJSON_GetObjectItem(value, "y"), &jitter[1])) ||
           must_be(error, "jitter", "two finite numbers, as [x, y]");
}

static bool read_switch(const struct object *object, enum key key, bool *is_on, struct error *error)
{
    const cJSON *value = object->values[key];
    double number = cJSON_GetNumberValue(value);
    *is_on = cJSON_IsTrue(value) || number == 1;
    return !value || cJSON_IsBool(value) || number == 0 || number == 1 ||
           must_be(error, KEY_NAMES[key], "true or false");
}

/* Leaves `number` alone where the key is absent. */
static bool read_positive(const struct object *object, enum key key, double *number, struct error *error)
{
    return !object->values[key] || (read_number(object->values[key], number) && *number >= FLT_MIN) ||
           must_be(error, KEY_NAMES[key], "a number above 0");
}

static bool read_frame_number(const cJSON *value, int *number, struct error *error)
{
    if (!value)
        return FAIL(error, ERROR_INPUT, "this entry has no \"frame\"; add the number in its files' names");
    double real = cJSON_GetNumberValue(value);
    if (cJSON_IsString(value)) {
        char *end;
        real = (double)strtol(value->valuestring, &end, 10);
        real = end > value->valuestring && !*end ? real : NAN;
    }
    if (!(fabs(real) <= FRAME_NUMBER_LIMIT) || real != floor(real))
        return must_be(error, "frame", "a whole number of at most 9 digits");
    *number = (int)real;
    return true;
}

/* ---- Frames ---- */

static bool too_many_frames(struct error *error)
{
    return FAIL(error, ERROR_INPUT, "has more than the limit of %d frames; split the capture into shots",
                SEQUENCE_MAX_FRAMES);
}

static bool read_camera(const struct object *object, struct log_frame *frame, struct error *error)
{
    frame->has_view = object->values[KEY_VIEW];
    frame->has_projection = object->values[KEY_PROJECTION];
    if (object->values[KEY_VIEW_PROJECTION] && !(frame->has_view && frame->has_projection)) {
        frame->has_view = frame->has_projection = frame->is_combined = true;
        return read_matrix(object, KEY_VIEW_PROJECTION, &frame->projection, error);
    }
    return (!frame->has_view || read_matrix(object, KEY_VIEW, &frame->view, error)) &&
           (!frame->has_projection || read_matrix(object, KEY_PROJECTION, &frame->projection, error));
}

/* Arm's logs give the planes with every frame, and -1 for an infinite one. */
static void read_arm_planes(struct convention *convention, const struct object *object)
{
    double near, far;
    if (!read_number(object->values[KEY_ARM_NEAR], &near) ||
        !read_number(object->values[KEY_ARM_FAR], &far) || near < FLT_MIN ||
        convention_is_declared(convention, CONVENTION_DEPTH_NEAR))
        return;
    convention->depth_near = (float)near;
    convention->depth_far = far > near ? (float)far : INFINITY;
    convention->origin[CONVENTION_DEPTH_NEAR] = convention->origin[CONVENTION_DEPTH_FAR] = ORIGIN_LOG;
}

static bool add_frame(struct camera_log *log, const struct object *object, struct error *error)
{
    cJSON *const *values = object->values;
    struct log_frame frame = {.has_jitter = values[KEY_JITTER]};
    if (!read_frame_number(values[values[KEY_FRAME] ? KEY_FRAME : KEY_ARM_FRAME], &frame.number, error))
        return false;
    double exposure = 1;
    if ((frame.has_jitter && !read_jitter(values[KEY_JITTER], frame.jitter, error)) ||
        !read_camera(object, &frame, error) ||
        !read_switch(object, values[KEY_CUT] ? KEY_CUT : KEY_ARM_CUT, &frame.cut, error) ||
        !read_positive(object, KEY_EXPOSURE, &exposure, error))
        return FAIL_WITHIN(error, "frame %d", frame.number);
    frame.exposure = (float)exposure;
    read_arm_planes(&log->convention, object);

    if (log->frame_count == SEQUENCE_MAX_FRAMES)
        return too_many_frames(error);
    if (log->frame_count == log->frame_capacity) {
        log->frame_capacity = CLAMP(2 * log->frame_capacity, 64, SEQUENCE_MAX_FRAMES);
        log->frames = memory_resize(log->frames, log->frame_capacity, sizeof frame);
    }
    log->frames[log->frame_count++] = frame;
    return true;
}

/* ---- The header ---- */

/* A string as it is, a number, or a list of either joined by commas. NULL for anything else. */
static char *value_text(const cJSON *value)
{
    bool is_list = cJSON_IsArray(value);
    if (is_list && cJSON_GetArraySize(value) > BUFFER_MAX_CHANNELS)
        return NULL;
    char *text = NULL;
    for (const cJSON *item = is_list ? value->child : value; item; item = is_list ? item->next : NULL) {
        char *before = text;
        const char *head = before ? before : "", *comma = before ? "," : "";
        text = cJSON_IsString(item)   ? memory_printf("%s%s%s", head, comma, item->valuestring)
               : cJSON_IsNumber(item) ? memory_printf("%s%s%.10g", head, comma, item->valuedouble)
                                      : NULL;
        free(before);
        if (!text)
            break;
    }
    return text;
}

static bool read_conventions(struct convention *convention, const cJSON *object, struct error *error)
{
    if (!cJSON_IsObject(object))
        return must_be(error, "conventions", "an object, such as {\"motion-y\": \"up\"}");
    const char *names[CONVENTION_FIELD_COUNT];
    for (int field = 0; field < CONVENTION_FIELD_COUNT; field++)
        names[field] = CONVENTION_FIELDS[field].name;
    for (const cJSON *item = object->child; item; item = item->next) {
        int field = find_key(names, CONVENTION_FIELD_COUNT, item->string);
        if (field == CONVENTION_FIELD_COUNT && *item->string != '_')
            log_print(LOG_WARNING, "the log's \"conventions\" has the unknown key \"%s\"; see taa-capture(5)",
                      item->string);
        if (field == CONVENTION_FIELD_COUNT || cJSON_IsNull(item))
            continue;
        char *text = value_text(item);
        bool ok = convention_set(convention, field, text ? text : "", ORIGIN_LOG, error);
        free(text);
        if (!ok)
            return FAIL_WITHIN(error, "\"%s\"", names[field]);
    }
    return true;
}

static bool read_source(struct buffer_source *source, const cJSON *value, struct error *error)
{
    bool is_object = cJSON_IsObject(value);
    const cJSON *parts[] = {is_object ? cJSON_GetObjectItem(value, "pattern") : value,
                            is_object ? cJSON_GetObjectItem(value, "layer") : NULL,
                            is_object ? cJSON_GetObjectItem(value, "channels") : NULL};
    char **texts[] = {&source->pattern, &source->layer, &source->channels};
    buffer_source_destroy(source);
    bool ok = parts[0] || parts[1] || parts[2];
    for (size_t i = 0; ok && i < COUNT_OF(parts); i++)
        if (parts[i] && !cJSON_IsNull(parts[i])) {
            *texts[i] = value_text(parts[i]);
            ok = *texts[i] && (cJSON_IsString(parts[i]) || texts[i] == &source->channels);
        }
    return ok || must_be(error, value->string,
                         "a pattern, or an object with \"pattern\", \"layer\" or \"channels\"");
}

static bool read_files(struct camera_log *log, const cJSON *object, struct error *error)
{
    if (!cJSON_IsObject(object))
        return must_be(error, "files", "an object, such as {\"color\": \"beauty_####.exr\"}");
    for (const cJSON *item = object->child; item; item = item->next) {
        int buffer = same_key(item->string, "colour") ? BUFFER_COLOUR
                                                      : find_key(BUFFER_NAMES, BUFFER_COUNT, item->string);
        if (buffer < BUFFER_COUNT && !read_source(&log->files[buffer], item, error))
            return FAIL_WITHIN(error, "\"files\"");
        if (buffer == BUFFER_COUNT && *item->string != '_' &&
            buffer_named_by(item->string, NULL) != BUFFER_UNWANTED)
            log_print(LOG_WARNING, "the log's \"files\" has the unknown key \"%s\"; see taa-capture(5)",
                      item->string);
    }
    return true;
}

static bool read_arm_header(struct camera_log *log, const struct object *object, struct convention *stated,
                            struct error *error)
{
    bool is_reversed;
    if (!read_switch(object, KEY_ARM_REVERSED, &is_reversed, error) ||
        !read_positive(object, KEY_ARM_FRAME_RATE, &log->frame_rate, error) ||
        !convention_set_engine(stated, "arm", ORIGIN_RECOGNISED, error))
        return false;
    stated->depth_kind = is_reversed ? DEPTH_REVERSED : DEPTH_DEVICE;
    stated->origin[CONVENTION_DEPTH_KIND] = ORIGIN_LOG;
    log->is_arm = true;
    return true;
}

static bool read_header(struct camera_log *log, const struct object *object, struct error *error)
{
    cJSON *const *values = object->values;
    if (cJSON_GetNumberValue(values[KEY_VERSION]) >= CAMERA_LOG_VERSION + 1)
        return FAIL(error, ERROR_INPUT, "the log is version %g, and this taa reads version %d; update taa",
                    values[KEY_VERSION]->valuedouble, CAMERA_LOG_VERSION);
    struct convention stated = CONVENTION_DEFAULTS;
    if (values[KEY_ARM_REVERSED] && !read_arm_header(log, object, &stated, error))
        return false;
    if (values[KEY_ENGINE]) {
        const char *name = cJSON_GetStringValue(values[KEY_ENGINE]);
        if (!convention_set_engine(&stated, name ? name : "", ORIGIN_LOG, error))
            return FAIL_WITHIN(error, "\"engine\"");
    }
    if ((values[KEY_CONVENTIONS] && !read_conventions(&stated, values[KEY_CONVENTIONS], error)) ||
        (values[KEY_FILES] && !read_files(log, values[KEY_FILES], error)) ||
        !read_positive(object, KEY_FRAME_RATE, &log->frame_rate, error))
        return false;
    convention_override(&log->convention, &stated);
    return true;
}

/* ---- The text ---- */

static bool expect(struct json_reader *reader, char expected, struct error *error)
{
    if (json_accept(reader, expected))
        return true;
    json_syntax_error(reader, error);
    return false;
}

static bool fail_at(const struct json_reader *reader, const char *place, struct error *error)
{
    json_locate(reader, place, error);
    return false;
}

/* Reads a key and its colon. An unknown key is KEY_COUNT. */
static bool read_key(struct json_reader *reader, enum key *key, struct error *error)
{
    if (json_peek(reader) != '"')
        return expect(reader, '"', error);
    cJSON *name = json_next(reader, error);
    if (!name)
        return false;
    *key = find_key(KEY_NAMES, KEY_COUNT, name->valuestring);
    cJSON_Delete(name);
    return expect(reader, ':', error);
}

static bool read_value(struct json_reader *reader, struct object *object, enum key key, struct error *error)
{
    const char *start = reader->at;
    cJSON *value = json_next(reader, error);
    if (!value)
        return false;
    if (key == KEY_COUNT || cJSON_IsNull(value)) {
        cJSON_Delete(value);
        return true;
    }
    bool is_repeated = object->values[key];
    cJSON_Delete(object->values[key]);
    object->values[key] = value;
    if (is_repeated)
        error_set(error, ERROR_INPUT, "\"%s\" is given twice; remove one", KEY_NAMES[key]);
    return !is_repeated || fail_at(reader, start, error);
}

/* Reads members until the object ends or, where `frames_ahead` is given, until the value of "frames". */
static bool read_members(struct json_reader *reader, struct object *object, bool *frames_ahead,
                         struct error *error)
{
    do {
        enum key key = KEY_COUNT;
        if (!read_key(reader, &key, error))
            return false;
        if (key == KEY_FRAMES && frames_ahead)
            return *frames_ahead = true;
        if (!read_value(reader, object, key, error))
            return false;
    } while (json_accept(reader, ','));
    return expect(reader, '}', error);
}

static bool read_object(struct json_reader *reader, struct object *object, bool *frames_ahead,
                        struct error *error)
{
    int first = json_peek(reader);
    object->start = reader->at;
    if (first == '"' || first == '[' || isdigit(first)) {
        error_set(error, ERROR_INPUT, "expected an object such as {\"frame\": 1, \"jitter\": [0, 0]}");
        return fail_at(reader, reader->at, error);
    }
    return expect(reader, '{', error) &&
           (json_accept(reader, '}') || read_members(reader, object, frames_ahead, error));
}

static bool read_frame_list(struct camera_log *log, struct json_reader *reader, struct error *error)
{
    if (!json_accept(reader, '[')) {
        must_be(error, "frames", "a list with an object for each frame");
        return fail_at(reader, reader->at, error);
    }
    if (json_accept(reader, ']'))
        return true;
    do {
        struct object object = {0};
        bool ok = read_object(reader, &object, NULL, error) &&
                  (add_frame(log, &object, error) || fail_at(reader, object.start, error));
        object_destroy(&object);
        if (!ok)
            return false;
    } while (json_accept(reader, ','));
    return expect(reader, ']', error);
}

/* An object outside any list is a header, a frame, or a header with its frames inside. */
static bool use_outer_object(struct camera_log *log, const struct object *object, bool follows_frames,
                             struct error *error)
{
    cJSON *const *values = object->values;
    if (follows_frames && (values[KEY_ENGINE] || values[KEY_CONVENTIONS] || values[KEY_FILES]))
        return FAIL(error, ERROR_INPUT,
                    "\"engine\", \"conventions\" and \"files\" must come before the first frame");
    if (!read_header(log, object, error))
        return false;
    if (!object->has_frames && (values[KEY_FRAME] || values[KEY_ARM_FRAME] || values[KEY_JITTER] ||
                                values[KEY_VIEW] || values[KEY_VIEW_PROJECTION]))
        return add_frame(log, object, error);
    if (!values[KEY_PROJECTION])
        return true;
    if (log->has_shared_projection)
        return FAIL(error, ERROR_INPUT,
                    "\"projection\" is given twice outside the frames; give it with each frame");
    log->has_shared_projection = true;
    return read_matrix(object, KEY_PROJECTION, &log->shared_projection, error);
}

static bool read_outer_object(struct camera_log *log, struct json_reader *reader, bool is_line,
                              struct error *error)
{
    bool follows_frames = is_line && log->frame_count > 0, frames_ahead = false;
    struct object object = {0};
    bool ok = read_object(reader, &object, &frames_ahead, error);
    while (ok && frames_ahead) {
        frames_ahead = false;
        /* A header line may say how many frames follow. */
        bool is_count = isdigit(json_peek(reader));
        object.has_frames |= !is_count;
        ok = (is_count ? read_value(reader, &object, KEY_COUNT, error)
                       : read_frame_list(log, reader, error)) &&
             (json_accept(reader, ',') ? read_members(reader, &object, &frames_ahead, error)
                                       : expect(reader, '}', error));
    }
    ok =
        ok && (use_outer_object(log, &object, follows_frames, error) || fail_at(reader, object.start, error));
    object_destroy(&object);
    return ok;
}

static int compare_frames(const void *left, const void *right)
{
    int a = ((const struct log_frame *)left)->number, b = ((const struct log_frame *)right)->number;
    return (a > b) - (a < b);
}

static bool read_text(struct camera_log *log, const char *text, size_t length, bool is_line,
                      struct error *error)
{
    int first = log->frame_count;
    struct json_reader reader;
    if (!json_reader_start(&reader, text, length, ++log->line_count, error))
        return false;
    for (int next; (next = json_peek(&reader)) != EOF;)
        if (!(next == '[' ? read_frame_list(log, &reader, error)
                          : read_outer_object(log, &reader, is_line, error)))
            return false;

    if (log->frame_count > first)
        qsort(log->frames + first, log->frame_count - first, sizeof *log->frames, compare_frames);
    for (int i = first; i < log->frame_count; i++) {
        struct log_frame *frame = &log->frames[i];
        if (i > 0 && frame->number == frame[-1].number)
            return FAIL(error, ERROR_INPUT, "frame %d is listed twice; remove one entry", frame->number);
        if (i > 0 && frame->number < frame[-1].number)
            return FAIL(error, ERROR_INPUT, "frame %d came after frame %d; a stream must be in order",
                        frame->number, frame[-1].number);
        if (!frame->has_projection && log->has_shared_projection) {
            frame->has_projection = true;
            frame->projection = log->shared_projection;
        }
        /* Arm's is the exposure to show the frame with, not one that is already in its colour. */
        if (log->is_arm)
            frame->exposure = 1;
    }
    return true;
}

/* Tells a log that is too long in a fraction of the time that parsing it would take. */
static bool lists_too_many_frames(const char *text, size_t length)
{
    static const char KEY[] = "rame\"";
    int count = 0;
    const char *end = text + length;
    for (const char *at = text; (at = memmem(at, end - at, KEY, strlen(KEY))); at++)
        if (at - text >= 2 && at[-2] == '"' && (at[-1] == 'f' || at[-1] == 'F') &&
            ++count > SEQUENCE_MAX_FRAMES)
            return true;
    return false;
}

bool camera_log_parse(struct camera_log *log, const char *text, size_t length, struct error *error)
{
    if (lists_too_many_frames(text, length))
        return too_many_frames(error);
    if (!read_text(log, text, length, false, error))
        return false;
    bool says_something = log->frame_count || log->convention.engine;
    for (int field = 0; field < CONVENTION_FIELD_COUNT; field++)
        says_something |= log->convention.origin[field] == ORIGIN_LOG;
    for (int buffer = 0; buffer < BUFFER_COUNT; buffer++)
        says_something |= buffer_source_is_given(&log->files[buffer]);
    return says_something || FAIL(error, ERROR_INPUT,
                                  "lists no frames; a log is {\"version\": 1, \"frames\": [{\"frame\": 1, "
                                  "\"jitter\": [0, 0]}, ...]}");
}

bool camera_log_parse_line(struct camera_log *log, const char *line, size_t length, struct error *error)
{
    return read_text(log, line, length, true, error);
}

bool camera_log_load(struct camera_log *log, const char *path, struct error *error)
{
    /* A file is mapped, so that its text costs no memory of ours; a pipe has to be read. */
    struct stat status;
    struct file_view view = {0};
    char *piped = NULL;
    size_t size = 0;
    if (stat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_size <= CAMERA_LOG_MAX_BYTES) {
        if (!file_map(&view, path, error))
            return false;
        size = view.size;
    } else if (!(piped = file_read(path, CAMERA_LOG_MAX_BYTES, &size, error))) {
        return false;
    }
    bool ok = camera_log_parse(log, piped ? piped : (const char *)view.bytes, size, error) ||
              FAIL_WITHIN(error, "%s", path);
    file_unmap(&view);
    free(piped);
    return ok;
}

struct camera_log camera_log_empty(void)
{
    return (struct camera_log){.convention = CONVENTION_DEFAULTS};
}

void camera_log_destroy(struct camera_log *log)
{
    free(log->frames);
    for (int buffer = 0; buffer < BUFFER_COUNT; buffer++)
        buffer_source_destroy(&log->files[buffer]);
    *log = camera_log_empty();
}
