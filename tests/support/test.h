/* cmocka, and the assertions that it lacks. */
#pragma once

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

#include "base/error.h"
#include "base/memory.h"
#include "base/numbers.h"
#include "base/random.h"

/* cmocka leaves a failed test by longjmp; the abort tells static analysis that it does not go on. */
#define assert_that(condition, ...)                                                                          \
    do {                                                                                                     \
        if (!(condition)) {                                                                                  \
            fail_msg(__VA_ARGS__);                                                                           \
            abort();                                                                                         \
        }                                                                                                    \
    } while (0)

/* For calls that fill a struct error. */
#define assert_ok(result, error) assert_that(result, "%s", (error).message)

/* Fails on NaN, which cmocka's assert_float_equal lets through. */
#define assert_near(actual, expected, tolerance)                                                             \
    assert_that(fabs((double)(actual) - (double)(expected)) <= (tolerance),                                  \
                "%s is %.9g, not %.9g within %g", #actual, (double)(actual), (double)(expected),             \
                (double)(tolerance))
