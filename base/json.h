/* What cJSON leaves to its callers: files, limits, errors that say where, and output that is always valid. */
#pragma once

#include <cjson/cJSON.h>
#include <stddef.h>

#include "base/error.h"

/* Reads a file that holds one value. A byte order mark is fine. Errors name the file, line and column. */
cJSON *json_load(const char *path, size_t byte_limit, struct error *error);

/* Writes the value, indented and with a final newline. The file appears whole or not at all. */
bool json_save(const char *path, const cJSON *value, struct error *error);

/* A string item. Bytes that are not UTF-8, as a file name may hold, become U+FFFD. NULL gives null. */
cJSON *json_text(const char *text);

/* The same repair for other formats that must be UTF-8. The caller frees the result. */
char *json_valid_utf8(const char *text);

/* A number item with the fewest digits that give the float back: 0.1, not 0.10000000149.
 * NaN and infinity print as null, as they do in every cJSON number. */
cJSON *json_float(float value);
double json_shortest(float value);

/* Walks a text too large to hold as one tree, a value at a time. */
struct json_reader {
    const char *start, *at, *end;
    int first_line; /* the line number of `start`, for messages */
};

bool json_reader_start(struct json_reader *reader, const char *text, size_t length, int first_line,
                       struct error *error);

/* Skips white space, and gives the next byte, or EOF. */
int json_peek(struct json_reader *reader);

/* Passes the next byte if it is `expected`. */
bool json_accept(struct json_reader *reader, char expected);

/* The next value, which may take JSON_VALUE_LIMIT bytes; that bounds the memory of its tree. */
enum {
    JSON_VALUE_LIMIT = 4 << 20
};
cJSON *json_next(struct json_reader *reader, struct error *error);

/* Sets a syntax error at the reader's place, quoting what stands there. */
void json_syntax_error(const struct json_reader *reader, struct error *error);

/* Puts the line and column of `place` before an error's message. */
void json_locate(const struct json_reader *reader, const char *place, struct error *error);
