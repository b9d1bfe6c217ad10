/* Options, declared once. A row drives parsing, range errors, --help, the man page, the completions, the
 * keys of settings files and the settings in reports. Rows point into the struct that SETTINGS names:
 *
 *   #define SETTINGS struct sharpen_settings
 *   static const struct option SHARPEN_OPTIONS[] = {
 *       {OPTION_FLOAT("sharpen", amount), .min = 0, .max = 1, .help = "Contrast to restore"},
 *       {0},
 *   };
 *   #undef SETTINGS
 *
 * Defaults come from the settings themselves. A default that the row would refuse (NULL, NaN, a number out
 * of range, no choice) means "not set": help shows none, and reports leave the key out. */
#pragma once

#include <math.h>
#include <stddef.h>

#include "base/error.h"

struct option;

/* How a kind of value goes to and from text. */
struct option_type {
    const char *value; /* the placeholder in help; NULL for a switch */
    /* `text` outlives the settings. The caller adds the option's name to the message. */
    bool (*parse)(const struct option *option, const char *text, void *field, struct error *error);
    /* Text that parses back to the field, for the caller to free; NULL when it is not set. */
    char *(*print)(const struct option *option, const void *field);
};

struct option {
    const char *name; /* without dashes */
    const struct option_type *type;
    size_t offset;
    const char *help;  /* a phrase with no full stop; the range, choices and default are added to it */
    const char *value; /* replaces the type's placeholder */
    double min, max;   /* numbers, both included; max may be INFINITY */

    const char *const *choices;       /* names by value, ending in NULL; "" skips a value */
    const char *(*choice)(int value); /* the same, where the names are in a table of the engine's */

    char letter;    /* the short form, if any */
    bool transient; /* belongs to one call, such as --quiet or --list: never in a settings file or report */
    bool is_path;   /* shells complete file names */

    /* Given the command's whole settings: what the option lacks to take effect, such as "--mode offline", or
     * NULL. An option that is given and lacks something is refused. */
    const char *(*needs)(const void *settings);
};

/* The values of an option that may be given several times. */
struct text_list {
    const char **items;
    int count;
};

void text_list_add(struct text_list *list, const char *text);

extern const struct option_type OPTION_TYPE_BOOL, OPTION_TYPE_INT, OPTION_TYPE_FLOAT, OPTION_TYPE_CHOICE,
    OPTION_TYPE_TEXT, OPTION_TYPE_LIST, OPTION_TYPE_SIZE;

/* Compiles only if the field has the C type that the option's type writes. */
// NOLINTBEGIN(bugprone-macro-parentheses): types and member names cannot be parenthesised
#define OPTION_CUSTOM(option_name, field, option_type, c_type)                                               \
    .name = (option_name), .type = &(option_type),                                                           \
    .offset = _Generic(((SETTINGS *)0)->field, c_type                                                        \
                       : offsetof(SETTINGS, field))
#define OPTION_TEXT(option_name, field)                                                                      \
    .name = (option_name), .type = &OPTION_TYPE_TEXT,                                                        \
    .offset = _Generic((1 ? ((SETTINGS *)0)->field : (const char *)0), const char *: offsetof(SETTINGS, field))
// NOLINTEND(bugprone-macro-parentheses)

/* --NAME turns a bool on and --no-NAME off. Help shows the form that is not the default, so the row of a
 * bool that starts true describes turning it off. */
#define OPTION_BOOL(name, field) OPTION_CUSTOM(name, field, OPTION_TYPE_BOOL, bool)
#define OPTION_INT(name, field) OPTION_CUSTOM(name, field, OPTION_TYPE_INT, int)
#define OPTION_FLOAT(name, field) OPTION_CUSTOM(name, field, OPTION_TYPE_FLOAT, float)
#define OPTION_CHOICE(name, field) OPTION_CUSTOM(name, field, OPTION_TYPE_CHOICE, int)
#define OPTION_PATH(name, field) OPTION_TEXT(name, field), .is_path = true
#define OPTION_LIST(name, field) OPTION_CUSTOM(name, field, OPTION_TYPE_LIST, struct text_list)
/* WxH, into `width` and the int that follows it; min and max bound each side. */
#define OPTION_SIZE(name, width) OPTION_CUSTOM(name, width, OPTION_TYPE_SIZE, int)

/* For `.choices = CHOICES("a", "b")`, or with designators: CHOICES([MODE_A] = "a", [MODE_B] = "b"). The
 * highest value comes last. */
#define CHOICES(...) ((const char *const[]){__VA_ARGS__, NULL})

/* The name of a choice, "" for a value that is skipped, and NULL for the first value past the last. */
const char *option_choice(const struct option *option, int value);

/* The names of the choices, for the caller to free; NULL if there are none. */
char *option_join_choices(const struct option *option, const char *separator, const char *last_separator);

/* What the option accepts, such as "0 to 1" or "rgb, ycocg or ictcp", for the caller to free; or NULL. */
char *option_accepts(const struct option *option);
