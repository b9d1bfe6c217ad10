#include "cli/inspect_report.h"

#include <stdlib.h>
#include <string.h>

#include "base/json.h"
#include "base/memory.h"
#include "cli/console.h"
#include "engine/camera.h"
#include "shaders/planes.h"

/* ---- JSON ---- */

static void add_text(cJSON *object, const char *key, const char *text)
{
    cJSON_AddItemToObject(object, key, json_text(text));
}

/* Frees the text. */
static void add_new_text(cJSON *object, const char *key, char *text)
{
    add_text(object, key, text);
    free(text);
}

static cJSON *append_object(cJSON *array)
{
    cJSON *object = cJSON_CreateObject();
    cJSON_AddItemToArray(array, object);
    return object;
}

static void add_integers(cJSON *object, const char *key, const int *values, int count)
{
    cJSON_AddItemToObject(object, key, count > 0 ? cJSON_CreateIntArray(values, count) : cJSON_CreateArray());
}

static void add_camera(cJSON *log, const struct log_frame *frame)
{
    struct clip_planes planes;
    cJSON_AddBoolToObject(log, "has_view", frame->has_view);
    if (!frame->has_projection)
        return;
    cJSON *projection = cJSON_AddObjectToObject(log, "projection");
    add_text(projection, "kind", camera_is_orthographic(frame) ? "orthographic" : "perspective");
    if (!camera_clip_planes(frame, &planes))
        return;
    cJSON_AddItemToObject(projection, "near", json_float((float)planes.near));
    cJSON_AddItemToObject(projection, "far", json_float((float)planes.far));
    cJSON_AddBoolToObject(projection, "reversed", planes.is_reversed);
}

void inspect_report_add_log(cJSON *report, const char *path, const struct log_frame *frames, int count)
{
    int *numbers = memory_zeroed(count + 1, sizeof(int));
    int *cuts = memory_zeroed(count + 1, sizeof(int));
    int cut_count = 0;
    bool has_jitter = false;
    bool exposure_changes = false;
    for (int i = 0; i < count; i++) {
        numbers[i] = frames[i].number;
        if (i > 0 && frames[i].cut)
            cuts[cut_count++] = frames[i].number;
        has_jitter |= frames[i].jitter[0] != 0 || frames[i].jitter[1] != 0;
        exposure_changes |= frames[i].exposure != frames[0].exposure;
    }
    cJSON_AddNumberToObject(report, "frame_count", count);
    add_new_text(report, "frames", frames_describe(numbers, count));
    add_integers(report, "cuts", cuts, cut_count);
    free(numbers);
    free(cuts);
    if (!path || count == 0)
        return;
    cJSON *log = cJSON_AddObjectToObject(report, "log");
    add_text(log, "path", path);
    cJSON_AddBoolToObject(log, "has_jitter", has_jitter);
    cJSON_AddBoolToObject(log, "exposure_changes", exposure_changes);
    add_camera(log, &frames[0]);
}

void inspect_report_add_problems(cJSON *report, const struct problems *problems)
{
    cJSON *list = cJSON_AddArrayToObject(report, "problems");
    for (int i = 0; i < problems->count; i++) {
        cJSON *item = append_object(list);
        add_text(item, "kind", problems->items[i].kind);
        cJSON_AddBoolToObject(item, "stops_resolve", problems->items[i].is_fatal);
        add_text(item, "message", problems->items[i].message);
    }
    cJSON_AddBoolToObject(report, "resolves", !problems_fatal(problems));
}

static void add_buffers(cJSON *report, const struct capture *capture)
{
    cJSON *buffers = cJSON_AddObjectToObject(report, "buffers");
    for (int i = 0; i < BUFFER_COUNT; i++) {
        const struct capture_buffer *buffer = &capture->buffers[i];
        if (!capture_has(capture, i))
            continue;
        cJSON *item = cJSON_AddObjectToObject(buffers, BUFFER_NAMES[i]);
        add_new_text(item, "files", pattern_text(&capture->files[buffer->file].pattern));
        add_text(item, "type", buffer->planes[0].type == PLANE_HALF ? "half" : "float");
        cJSON *channels = cJSON_AddArrayToObject(item, "channels");
        for (int plane = 0; plane < buffer->plane_count; plane++)
            cJSON_AddItemToArray(channels, json_text(buffer->planes[plane].channel));
    }
}

static void add_findings(cJSON *report, const struct inspection *inspection)
{
    const struct examination *examination = &inspection->examination;
    add_integers(report, "examined_frames", examination->frames, examination->frame_count);
    cJSON *conventions = cJSON_AddObjectToObject(report, "conventions");
    for (int field = 0; field < CONVENTION_FIELD_COUNT; field++) {
        const struct finding *finding = &examination->findings[field];
        if (finding->verdict == VERDICT_NONE)
            continue;
        cJSON *item = cJSON_AddObjectToObject(conventions, CONVENTION_FIELDS[field].name);
        add_text(item, "value", convention_get(&examination->found, field).text);
        add_text(item, "verdict", VERDICT_NAMES[finding->verdict]);
        add_text(item, "evidence", finding->evidence);
    }
    add_new_text(report, "flags", convention_flags(&examination->found, &inspection->expected));

    cJSON *precision = cJSON_AddObjectToObject(report, "precision");
    cJSON_AddItemToObject(precision, "depth", json_float((float)examination->precision.depth));
    cJSON_AddItemToObject(precision, "depth_step", json_float((float)examination->precision.depth_step));
    cJSON_AddItemToObject(precision, "motion_step", json_float((float)examination->precision.motion_step));
}

void inspect_report_add(cJSON *report, const struct capture *capture, const struct inspection *inspection)
{
    add_text(report, "capture", capture->name);
    cJSON_AddNumberToObject(report, "width", capture->width);
    cJSON_AddNumberToObject(report, "height", capture->height);
    add_text(report, "engine", capture->convention.engine ? capture->convention.engine->name : NULL);
    inspect_report_add_log(report, capture->log_path, capture->frames, capture->frame_count);
    add_buffers(report, capture);
    add_findings(report, inspection);

    cJSON *repairs = cJSON_AddArrayToObject(report, "non_finite");
    for (int i = 0; i < inspection->repair_count; i++) {
        cJSON *item = append_object(repairs);
        cJSON_AddNumberToObject(item, "frame", inspection->repairs[i].frame);
        add_text(item, "buffer", BUFFER_NAMES[inspection->repairs[i].buffer]);
        cJSON_AddNumberToObject(item, "pixels", inspection->repairs[i].pixels);
    }
    add_integers(report, "unflagged_cuts", inspection->unflagged_cuts, inspection->unflagged_cut_count);
    inspect_report_add_problems(report, &inspection->examination.problems);
}

/* ---- Text ---- */

#define PRINT(...) console_print(stdout, STYLE_PLAIN, __VA_ARGS__)

static const cJSON *member(const cJSON *object, const char *key)
{
    return cJSON_GetObjectItemCaseSensitive(object, key);
}

static const char *text_of(const cJSON *object, const char *key)
{
    return cJSON_GetStringValue(member(object, key));
}

static double number_of(const cJSON *object, const char *key)
{
    return cJSON_GetNumberValue(member(object, key));
}

static bool holds(const cJSON *object, const char *key)
{
    return cJSON_IsTrue(member(object, key));
}

static void print_frames(const cJSON *array)
{
    int *numbers = memory_zeroed(cJSON_GetArraySize(array) + 1, sizeof(int));
    int count = 0;
    for (const cJSON *item = array->child; item; item = item->next)
        numbers[count++] = item->valueint;
    char *text = frames_describe(numbers, count);
    PRINT("%s\n", text);
    free(text);
    free(numbers);
}

static void print_log(const cJSON *log)
{
    const cJSON *projection = member(log, "projection");
    if (!log) {
        PRINT("  %-9s none\n", "log");
        return;
    }
    PRINT("  %-9s %s: %sjitter, %sviews%s, %s projection", "log", text_of(log, "path"),
          holds(log, "has_jitter") ? "" : "no ", holds(log, "has_view") ? "" : "no ",
          holds(log, "exposure_changes") ? ", changing exposure" : "",
          projection ? text_of(projection, "kind") : "no");
    double far = number_of(projection, "far");
    if (member(projection, "near"))
        PRINT(" from %.4g to %.4g%s", number_of(projection, "near"), isnan(far) ? INFINITY : far,
              holds(projection, "reversed") ? ", reversed" : "");
    PRINT("\n");
}

static void print_contents(const cJSON *report)
{
    const cJSON *buffers = member(report, "buffers");
    console_print(stdout, STYLE_HEADING, "Capture\n");
    PRINT("  %-9s %s (%.0f)\n", "frames", text_of(report, "frames"), number_of(report, "frame_count"));
    PRINT("  %-9s ", "cuts");
    print_frames(member(report, "cuts"));
    if (buffers)
        PRINT("  %-9s %.0fx%.0f\n", "size", number_of(report, "width"), number_of(report, "height"));
    if (text_of(report, "engine"))
        PRINT("  %-9s %s\n", "engine", text_of(report, "engine"));
    print_log(member(report, "log"));
    for (const cJSON *buffer = buffers ? buffers->child : NULL; buffer; buffer = buffer->next) {
        PRINT("  %-9s %s: %s", buffer->string, text_of(buffer, "files"), text_of(buffer, "type"));
        for (const cJSON *channel = member(buffer, "channels")->child; channel; channel = channel->next)
            PRINT(" %s", channel->valuestring);
        PRINT("\n");
    }
}

static void print_findings(const cJSON *report)
{
    static const enum style STYLES[] = {[VERDICT_CONFIRMED] = STYLE_GOOD,
                                        [VERDICT_FOUND] = STYLE_WARNING,
                                        [VERDICT_CONTRADICTED] = STYLE_BAD,
                                        [VERDICT_UNDECIDED] = STYLE_PLAIN,
                                        [VERDICT_AMBIGUOUS] = STYLE_BAD};
    console_print(stdout, STYLE_HEADING, "\nConventions");
    PRINT(", from frames ");
    print_frames(member(report, "examined_frames"));
    for (const cJSON *item = member(report, "conventions")->child; item; item = item->next) {
        int verdict = VERDICT_AMBIGUOUS;
        while (verdict > VERDICT_NONE && strcmp(VERDICT_NAMES[verdict], text_of(item, "verdict")) != 0)
            verdict--;
        PRINT("  %-17s %-14s ", item->string, text_of(item, "value"));
        console_print(stdout, STYLES[verdict], "%s", VERDICT_NAMES[verdict]);
        PRINT(": %s\n", text_of(item, "evidence"));
    }

    const cJSON *precision = member(report, "precision");
    console_print(stdout, STYLE_HEADING, "\nPrecision\n");
    if (isfinite(number_of(precision, "depth_step")))
        PRINT("  %-9s steps of %.3g scene units at a distance of %.3g\n", "depth",
              number_of(precision, "depth_step"), number_of(precision, "depth"));
    if (isfinite(number_of(precision, "motion_step")))
        PRINT("  %-9s steps of %.2g pixels at a speed of one pixel\n", "motion",
              number_of(precision, "motion_step"));
}

void inspect_report_print(const cJSON *report)
{
    print_contents(report);
    if (member(report, "conventions"))
        print_findings(report);

    const cJSON *problem = member(report, "problems")->child;
    console_print(stdout, STYLE_HEADING, "\nProblems\n");
    if (!problem)
        PRINT("  none\n");
    for (; problem; problem = problem->next) {
        bool is_fatal = holds(problem, "stops_resolve");
        console_print(stdout, is_fatal ? STYLE_BAD : STYLE_WARNING, "  %s",
                      is_fatal ? "stops resolve" : "warning");
        PRINT(": %s\n", text_of(problem, "message"));
    }

    const char *flags = text_of(report, "flags");
    if (!flags)
        return;
    console_print(stdout, STYLE_HEADING, "\nFlags to use\n");
    PRINT("  %s\n", flags[0] ? flags : "none");
}
