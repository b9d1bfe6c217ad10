#include "base/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

__attribute__((format(printf, 2, 0))) static void append(struct error *error, const char *format,
                                                         va_list arguments)
{
    size_t used = strlen(error->message);
    vsnprintf(error->message + used, sizeof error->message - used, format, arguments);
}

/* Appends the variadic arguments of the calling function. */
#define APPEND_ARGUMENTS(error, format)                                                                      \
    do {                                                                                                     \
        va_list arguments;                                                                                   \
        va_start(arguments, format);                                                                         \
        append(error, format, arguments);                                                                    \
        va_end(arguments);                                                                                   \
    } while (0)

void error_set(struct error *error, enum error_kind kind, const char *format, ...)
{
    *error = (struct error){.kind = kind};
    APPEND_ARGUMENTS(error, format);
}

void error_set_errno(struct error *error, enum error_kind kind, const char *format, ...)
{
    int cause = errno;
    *error = (struct error){.kind = kind};
    APPEND_ARGUMENTS(error, format);
    char text[128];
    error_append(error, ": %s", strerror_r(cause, text, sizeof text));
}

void error_prefix(struct error *error, const char *format, ...)
{
    struct error inner = *error;
    error->message[0] = '\0';
    APPEND_ARGUMENTS(error, format);
    error_append(error, ": %s", inner.message);
}

void error_append(struct error *error, const char *format, ...)
{
    APPEND_ARGUMENTS(error, format);
}
