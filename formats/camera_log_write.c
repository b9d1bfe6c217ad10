/* Writes the log: one JSON object, with a line for each frame. */
#include <stdlib.h>

#include "base/json.h"
#include "formats/camera_log.h"

static cJSON *convention_value(const struct convention *convention, enum convention_field field)
{
    struct convention copy = *convention;
    const void *value = convention_choice(&copy, field);
    const float *real = value;
    enum convention_type type = CONVENTION_FIELDS[field].type;
    if (type == CONVENTION_INTEGER)
        return cJSON_CreateNumber(*(const int *)value);
    if (type == CONVENTION_POSITIVE && isfinite(real[0]))
        return json_float(real[0]);
    if (type == CONVENTION_PAIR)
        return cJSON_CreateDoubleArray((double[]){json_shortest(real[0]), json_shortest(real[1])}, 2);
    return json_text(convention_get(convention, field).text);
}

static void add_unless_empty(cJSON *object, const char *key, cJSON *value)
{
    if (value && value->child)
        cJSON_AddItemToObject(object, key, value);
    else
        cJSON_Delete(value);
}

static void add_conventions(cJSON *header, const struct convention *convention)
{
    struct convention implied = CONVENTION_DEFAULTS;
    if (convention->engine && convention->engine_origin >= ORIGIN_PRESET) {
        cJSON_AddStringToObject(header, "engine", convention->engine->name);
        convention_apply_preset(&implied, convention->engine, ORIGIN_LOG);
    }
    bool is_named_jitter = convention->jitter == JITTER_HALTON || convention->jitter == JITTER_ZERO_HALTON;
    cJSON *fields = cJSON_CreateObject();
    for (int field = 0; field < CONVENTION_FIELD_COUNT; field++) {
        bool is_stated =
            convention->origin[field] == ORIGIN_MEASURED || convention->origin[field] >= ORIGIN_LOG;
        bool is_unused = (field == CONVENTION_JITTER_START && !is_named_jitter) ||
                         (field == CONVENTION_DEPTH_NEAR && convention->depth_near == 0) ||
                         (field == CONVENTION_DEPTH_FAR && convention->depth_far == 0);
        if (!is_unused && (is_stated || convention_differs(convention, &implied, field)))
            cJSON_AddItemToObject(fields, CONVENTION_FIELDS[field].name, convention_value(convention, field));
    }
    add_unless_empty(header, "conventions", fields);
}

/* Names go byte for byte, since a repaired one would name another file. */
static void add_files(cJSON *header, const struct buffer_source *sources)
{
    cJSON *files = cJSON_CreateObject();
    for (int buffer = 0; buffer < BUFFER_COUNT; buffer++) {
        cJSON *source = cJSON_CreateObject();
        if (sources[buffer].pattern)
            cJSON_AddStringToObject(source, "pattern", sources[buffer].pattern);
        if (sources[buffer].layer)
            cJSON_AddStringToObject(source, "layer", sources[buffer].layer);
        if (sources[buffer].channels)
            cJSON_AddStringToObject(source, "channels", sources[buffer].channels);
        add_unless_empty(files, BUFFER_NAMES[buffer], source);
    }
    add_unless_empty(header, "files", files);
}

static void write_value(struct log_writer *writer, const cJSON *value)
{
    char *text = cJSON_PrintUnformatted(value);
    writer->is_out_of_memory |= !text;
    fputs(text ? text : "", writer->draft.stream);
    cJSON_free(text);
}

bool log_writer_begin(struct log_writer *writer, const char *path, const struct camera_log *header,
                      struct error *error)
{
    *writer = (struct log_writer){.convention = header->convention};
    if (!file_begin(&writer->draft, path, error))
        return false;
    cJSON *keys = cJSON_CreateObject();
    if (header->frame_rate > 0)
        cJSON_AddNumberToObject(keys, "fps", header->frame_rate);
    add_conventions(keys, &header->convention);
    add_files(keys, header->files);

    fprintf(writer->draft.stream, "{\"version\": %d,\n", CAMERA_LOG_VERSION);
    for (const cJSON *item = keys ? keys->child : NULL; item; item = item->next) {
        fprintf(writer->draft.stream, " \"%s\": ", item->string);
        write_value(writer, item);
        fputs(",\n", writer->draft.stream);
    }
    fputs(" \"frames\": [", writer->draft.stream);
    cJSON_Delete(keys);
    return true;
}

static cJSON *matrix_value(struct matrix matrix, int layout)
{
    double numbers[16];
    for (int i = 0; i < 16; i++)
        numbers[i] = layout == MATRIX_COLUMNS ? matrix.m[i % 4][i / 4] : matrix.m[i / 4][i % 4];
    return cJSON_CreateDoubleArray(numbers, 16);
}

void log_writer_add(struct log_writer *writer, const struct log_frame *frame)
{
    const struct convention *convention = &writer->convention;
    struct matrix flip = matrix_scaling((struct vector){1, convention->clip_y == CLIP_Y_DOWN ? -1 : 1, 1});
    cJSON *entry = cJSON_CreateObject();
    cJSON_AddNumberToObject(entry, "frame", frame->number);
    if (frame->has_jitter)
        cJSON_AddItemToObject(entry, "jitter", cJSON_CreateDoubleArray(frame->jitter, 2));
    if (frame->cut)
        cJSON_AddTrueToObject(entry, "cut");
    if (frame->exposure != 1)
        cJSON_AddItemToObject(entry, "exposure", json_float(frame->exposure));
    if (frame->has_view)
        cJSON_AddItemToObject(entry, "view", matrix_value(frame->view, convention->matrix_layout));
    if (frame->has_projection)
        cJSON_AddItemToObject(
            entry, "projection",
            matrix_value(matrix_multiply(flip, frame->projection), convention->matrix_layout));
    fputs(writer->frame_count++ ? ",\n  " : "\n  ", writer->draft.stream);
    write_value(writer, entry);
    cJSON_Delete(entry);
}

bool log_writer_finish(struct log_writer *writer, struct error *error)
{
    if (writer->is_out_of_memory) {
        error_set(error, ERROR_SYSTEM, "%s: out of memory", writer->draft.path);
        log_writer_abandon(writer);
        return false;
    }
    fputs("\n]}\n", writer->draft.stream);
    return file_commit(&writer->draft, error);
}

void log_writer_abandon(struct log_writer *writer)
{
    file_abandon(&writer->draft);
}
