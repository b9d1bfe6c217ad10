/* Assertions on texts and on refusals. */
#pragma once

#include <string.h>

#include "tests/support/test.h"

static inline void assert_has_parts(const char *text, const char *const *parts)
{
    for (; *parts; parts++)
        assert_that(strstr(text, *parts), "\"%s\" is not in \"%s\"", *parts, text);
}

static inline void assert_input_error(bool succeeded, const struct error *error, const char *const *parts)
{
    assert_that(!succeeded, "accepted what should fail with \"%s\"", parts[0]);
    assert_int_equal(error->kind, ERROR_INPUT);
    assert_has_parts(error->message, parts);
}

/* The call failed as bad input, and its message holds each of the parts. */
#define assert_refused(result, error, ...)                                                                   \
    assert_input_error(result, &(error), (const char *const[]){__VA_ARGS__, NULL})

/* Compares an allocated text, and frees it. */
static inline void assert_text(char *actual, const char *expected)
{
    assert_string_equal(actual, expected);
    free(actual);
}
