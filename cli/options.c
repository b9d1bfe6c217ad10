#include "cli/options.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/json.h"
#include "base/memory.h"
#include "base/numbers.h"

void text_list_add(struct text_list *list, const char *text)
{
    /* The capacity is the next power of two. */
    if ((list->count & (list->count - 1)) == 0)
        list->items = memory_resize(list->items, MAX(2 * list->count, 1), sizeof *list->items);
    list->items[list->count++] = text;
}

const char *option_choice(const struct option *option, int value)
{
    if (option->choice)
        return option->choice(value);
    return option->choices ? option->choices[value] : NULL;
}

char *option_join_choices(const struct option *option, const char *separator, const char *last_separator)
{
    char *joined = NULL;
    const char *held = NULL; /* kept back until we know whether it is the last */
    for (int value = 0;; value++) {
        const char *name = option_choice(option, value);
        if (name && !*name)
            continue;
        if (held) {
            char *longer = joined ? memory_printf("%s%s%s", joined, name ? separator : last_separator, held)
                                  : memory_printf("%s", held);
            free(joined);
            joined = longer;
        }
        if (!name)
            return joined;
        held = name;
    }
}

char *option_accepts(const struct option *option)
{
    if (option_choice(option, 0))
        return option_join_choices(option, ", ", " or ");
    if (option->min >= option->max || isinf(option->min))
        return NULL;
    if (option->max >= INT_MAX)
        return memory_printf("%.10g or more", option->min);
    return memory_printf("%.10g to %.10g%s", option->min, option->max,
                         option->type == &OPTION_TYPE_SIZE ? " a side" : "");
}

static bool refuse(const struct option *option, const char *text, const char *fault, struct error *error)
{
    error_set(error, ERROR_INPUT, "\"%s\" is %s", text, fault);
    char *accepted = option_accepts(option);
    if (accepted)
        error_append(error, "; give %s", accepted);
    free(accepted);
    return false;
}

/* ---- Switches ---- */

static bool parse_bool(const struct option *option, const char *text, void *field, struct error *error)
{
    static const char *const WORDS[] = {"false", "true", "no", "yes", "off", "on", "0", "1"};
    for (size_t i = 0; i < COUNT_OF(WORDS); i++) {
        if (strcasecmp(text, WORDS[i]) == 0) {
            *(bool *)field = i % 2;
            return true;
        }
    }
    return refuse(option, text, "neither true nor false", error);
}

static char *print_bool(const struct option *option, const void *field)
{
    (void)option;
    return memory_printf("%s", *(const bool *)field ? "true" : "false");
}

const struct option_type OPTION_TYPE_BOOL = {NULL, parse_bool, print_bool};

/* ---- Numbers ---- */

static bool int_fits(const struct option *option, long value)
{
    return (double)value >= MAX(option->min, INT_MIN) && (double)value <= MIN(option->max, INT_MAX);
}

static bool parse_int(const struct option *option, const char *text, void *field, struct error *error)
{
    char *end;
    long value = strtol(text, &end, 10);
    if (end == text || *end)
        return refuse(option, text, "not a whole number", error);
    if (value > INT_MAX && option->max >= INT_MAX)
        return FAIL(error, ERROR_INPUT, "\"%s\" is too large; give at most %d", text, INT_MAX);
    if (!int_fits(option, value))
        return refuse(option, text, "out of range", error);
    *(int *)field = (int)value;
    return true;
}

static char *print_int(const struct option *option, const void *field)
{
    int value = *(const int *)field;
    return int_fits(option, value) ? memory_printf("%d", value) : NULL;
}

const struct option_type OPTION_TYPE_INT = {"N", parse_int, print_int};

static bool float_fits(const struct option *option, float value)
{
    return isfinite(value) && value >= (float)option->min && value <= (float)option->max;
}

static bool parse_float(const struct option *option, const char *text, void *field, struct error *error)
{
    char *end;
    float value = strtof(text, &end);
    if (end == text || *end || isnan(value))
        return refuse(option, text, *end == ',' ? "not a number (decimals take a point)" : "not a number",
                      error);
    if (!float_fits(option, value))
        return refuse(option, text, "out of range", error);
    *(float *)field = value;
    return true;
}

static char *print_float(const struct option *option, const void *field)
{
    float value = *(const float *)field;
    if (!float_fits(option, value))
        return NULL;
    cJSON *shortest = json_float(value);
    char *text = memory_printf("%.9g", cJSON_GetNumberValue(shortest));
    cJSON_Delete(shortest);
    return text;
}

const struct option_type OPTION_TYPE_FLOAT = {"X", parse_float, print_float};

static bool parse_size(const struct option *option, const char *text, void *field, struct error *error)
{
    char *middle;
    char *end = NULL;
    long width = strtol(text, &middle, 10);
    long height = *middle == 'x' || *middle == 'X' ? strtol(middle + 1, &end, 10) : 0;
    if (middle == text || !end || end == middle + 1 || *end)
        return refuse(option, text, "not a size such as 1920x1080", error);
    if (!int_fits(option, width) || !int_fits(option, height))
        return refuse(option, text, "out of range", error);
    int size[2] = {(int)width, (int)height};
    memcpy(field, size, sizeof size);
    return true;
}

static char *print_size(const struct option *option, const void *field)
{
    int size[2];
    memcpy(size, field, sizeof size);
    return int_fits(option, size[0]) ? memory_printf("%dx%d", size[0], size[1]) : NULL;
}

const struct option_type OPTION_TYPE_SIZE = {"WxH", parse_size, print_size};

/* ---- Names and texts ---- */

static bool parse_choice(const struct option *option, const char *text, void *field, struct error *error)
{
    const char *name;
    for (int value = 0; (name = option_choice(option, value)); value++) {
        if (*name && strcasecmp(text, name) == 0) {
            *(int *)field = value;
            return true;
        }
    }
    return refuse(option, text, "unknown", error);
}

static char *print_choice(const struct option *option, const void *field)
{
    const char *name;
    for (int value = 0; (name = option_choice(option, value)); value++) {
        if (*name && value == *(const int *)field)
            return memory_printf("%s", name);
    }
    return NULL;
}

const struct option_type OPTION_TYPE_CHOICE = {"NAME", parse_choice, print_choice};

static bool parse_text(const struct option *option, const char *text, void *field, struct error *error)
{
    if (option->is_path && !*text)
        return FAIL(error, ERROR_INPUT, "the name is empty");
    *(const char **)field = text;
    return true;
}

static char *print_text(const struct option *option, const void *field)
{
    (void)option;
    const char *text = *(const char *const *)field;
    return text ? memory_printf("%s", text) : NULL;
}

const struct option_type OPTION_TYPE_TEXT = {"TEXT", parse_text, print_text};

/* The invocation keeps every value that an option was given, and hands a list over whole. */
const struct option_type OPTION_TYPE_LIST = {"TEXT", NULL, NULL};
