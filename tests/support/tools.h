/* A scratch folder, and other programs as independent judges of the files written there. */
#pragma once

#include "base/bytes.h"
#include "tests/support/test.h"

/* Made at first use, and removed when the test program ends. */
const char *test_folder(void);

/* A path in that folder. It lasts until the next call. */
PRINTF_LIKE(1) const char *test_path(const char *format, ...);

/* Runs a shell command in that folder, and fails the test unless it succeeds. Returns its standard output,
 * followed by a zero byte; that lasts until the next call. */
PRINTF_LIKE(1) const struct bytes *test_shell(const char *format, ...);
