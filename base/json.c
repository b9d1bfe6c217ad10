#include "base/json.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/numbers.h"

static const char BYTE_ORDER_MARK[] = "\xef\xbb\xbf";
static const char REPLACEMENT[] = "\xef\xbf\xbd";

bool json_reader_start(struct json_reader *reader, const char *text, size_t length, int first_line,
                       struct error *error)
{
    if (memchr(text, '\0', MIN(length, 4)))
        return FAIL(error, ERROR_INPUT, "is not UTF-8 text (UTF-16, or not JSON at all); save it as UTF-8");
    size_t mark = length >= 3 && memcmp(text, BYTE_ORDER_MARK, 3) == 0 ? 3 : 0;
    *reader = (struct json_reader){text + mark, text + mark, text + length, first_line};
    return true;
}

int json_peek(struct json_reader *reader)
{
    for (; reader->at < reader->end; reader->at++)
        if (*reader->at != ' ' && *reader->at != '\n' && *reader->at != '\r' && *reader->at != '\t')
            return (unsigned char)*reader->at;
    return EOF;
}

bool json_accept(struct json_reader *reader, char expected)
{
    if (json_peek(reader) != expected)
        return false;
    reader->at++;
    return true;
}

void json_locate(const struct json_reader *reader, const char *place, struct error *error)
{
    int line = reader->first_line;
    const char *line_start = reader->start;
    for (const char *newline; (newline = memchr(line_start, '\n', place - line_start)); line++)
        line_start = newline + 1;
    error_prefix(error, "line %d, column %td", line, place - line_start + 1);
}

void json_syntax_error(const struct json_reader *reader, struct error *error)
{
    int length = 0;
    while (length < 16 && length < reader->end - reader->at && reader->at[length] >= ' ' &&
           reader->at[length] <= '~')
        length++;
    struct json_reader rest = *reader;
    if (json_peek(&rest) == EOF)
        error_set(error, ERROR_INPUT, "the JSON ends too early; was it written to its end?");
    else
        error_set(
            error, ERROR_INPUT,
            "not valid JSON at '%.*s'; JSON has no comments, trailing commas, single quotes, NaN or lone "
            "backslashes",
            length, reader->at);
    json_locate(reader, reader->at, error);
}

static const char *last_printed(const char *start, const char *at)
{
    while (at > start && (unsigned char)*at <= ' ')
        at--;
    return at;
}

cJSON *json_next(struct json_reader *reader, struct error *error)
{
    json_peek(reader);
    size_t length = MIN(reader->end - reader->at, JSON_VALUE_LIMIT);
    const char *stop = reader->at;
    cJSON *value = length ? cJSON_ParseWithLengthOpts(reader->at, length, &stop, false) : NULL;
    if (value) {
        reader->at = stop;
        return value;
    }
    /* After a trailing comma, cJSON stops at the bracket or just past it. */
    const char *bracket = length ? last_printed(reader->at, stop) : stop;
    if (bracket > reader->at && (*bracket == '}' || *bracket == ']') &&
        *last_printed(reader->at, bracket - 1) == ',') {
        reader->at = last_printed(reader->at, bracket - 1);
        json_syntax_error(reader, error);
        return NULL;
    }
    /* Where its input runs out, cJSON points at the last byte, or at the start of an open string. */
    const char *limit = reader->at + length;
    bool ran_out =
        stop + 1 >= limit || (stop > reader->at && stop[-1] == '"' && !memchr(stop, '"', limit - stop));
    if (limit < reader->end && (ran_out || limit - stop < 8)) {
        error_set(error, ERROR_INPUT, "a value is longer than the limit of %d MiB", JSON_VALUE_LIMIT >> 20);
        json_locate(reader, reader->at, error);
        return NULL;
    }
    reader->at = ran_out ? limit : stop;
    json_syntax_error(reader, error);
    return NULL;
}

cJSON *json_load(const char *path, size_t byte_limit, struct error *error)
{
    size_t size;
    char *text = file_read(path, byte_limit, &size, error);
    if (!text)
        return NULL;
    struct json_reader reader;
    cJSON *value = json_reader_start(&reader, text, size, 1, error) ? json_next(&reader, error) : NULL;
    if (value && json_peek(&reader) != EOF) {
        json_syntax_error(&reader, error);
        cJSON_Delete(value);
        value = NULL;
    }
    if (!value)
        error_prefix(error, "%s", path);
    free(text);
    return value;
}

bool json_save(const char *path, const cJSON *value, struct error *error)
{
    char *text = cJSON_Print(value);
    if (!text)
        return FAIL(error, ERROR_SYSTEM, "%s: out of memory", path);
    size_t length = strlen(text);
    text[length] = '\n';
    bool ok = file_write(path, text, length + 1, error);
    cJSON_free(text);
    return ok;
}

/* The bytes of the well-formed character at `text`, or 0 (RFC 3629, section 4). */
static int character_length(const unsigned char *text)
{
    unsigned lead = text[0];
    if (lead < 0x80)
        return 1;
    if (lead < 0xc2 || lead > 0xf4)
        return 0;
    int length = 2 + (lead >= 0xe0) + (lead >= 0xf0);
    unsigned low = lead == 0xe0 ? 0xa0 : lead == 0xf0 ? 0x90 : 0x80;
    unsigned high = lead == 0xed ? 0x9f : lead == 0xf4 ? 0x8f : 0xbf;
    for (int i = 1; i < length; i++, low = 0x80, high = 0xbf)
        if (text[i] < low || text[i] > high)
            return 0;
    return length;
}

char *json_valid_utf8(const char *text)
{
    char *valid = memory_zeroed(strlen(text) + 1, strlen(REPLACEMENT));
    for (char *out = valid; *text;) {
        int length = character_length((const unsigned char *)text);
        out = length ? mempcpy(out, text, length) : stpcpy(out, REPLACEMENT);
        text += MAX(length, 1);
    }
    return valid;
}

cJSON *json_text(const char *text)
{
    if (!text)
        return cJSON_CreateNull();
    char *valid = json_valid_utf8(text);
    cJSON *item = cJSON_CreateString(valid);
    free(valid);
    return item;
}

double json_shortest(float value)
{
    char text[32];
    for (int digits = 6; digits <= 9; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, value);
        if (strtof(text, NULL) == value)
            break;
    }
    return strtod(text, NULL);
}

cJSON *json_float(float value)
{
    return cJSON_CreateNumber(json_shortest(value));
}
