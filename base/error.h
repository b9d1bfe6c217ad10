/* How a failure travels: functions return false or NULL and fill an error, callers add context,
 * and only the command line prints it. */
#pragma once

#include <stdbool.h>

enum error_kind {
    ERROR_NONE,
    ERROR_INPUT,       /* bad usage or bad input: the user can fix it */
    ERROR_SYSTEM,      /* the device or the system failed */
    ERROR_INTERRUPTED, /* a signal asked us to stop */
    ERROR_PIPE_CLOSED, /* the reader of standard output went away */
};

struct error {
    enum error_kind kind;
    char message[2048];
};

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

PRINTF_LIKE(3) void error_set(struct error *error, enum error_kind kind, const char *format, ...);

/* Like error_set, followed by ": " and the text of errno. */
PRINTF_LIKE(3) void error_set_errno(struct error *error, enum error_kind kind, const char *format, ...);

/* Puts "context: " before the message. */
PRINTF_LIKE(2) void error_prefix(struct error *error, const char *format, ...);

/* Adds text, such as a remedy that only the caller knows, after the message. */
PRINTF_LIKE(2) void error_append(struct error *error, const char *format, ...);

/* For `return FAIL(...)`. Macros, so that static analysis sees the false. */
#define FAIL(...) (error_set(__VA_ARGS__), false)
#define FAIL_ERRNO(...) (error_set_errno(__VA_ARGS__), false)
#define FAIL_WITHIN(...) (error_prefix(__VA_ARGS__), false)
