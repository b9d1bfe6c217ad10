/* Allocation for small objects, which ends the program with status 3 when it fails. Memory whose size
 * comes from a picture or a file is taken with malloc, and its failure is reported as an error. */
#pragma once

#include <stddef.h>

#include "base/error.h"

#define MEMORY_RESULT __attribute__((returns_nonnull, warn_unused_result))

MEMORY_RESULT void *memory_zeroed(size_t count, size_t size);
MEMORY_RESULT void *memory_resize(void *memory, size_t count, size_t size);
MEMORY_RESULT PRINTF_LIKE(1) char *memory_printf(const char *format, ...);

#define NEW(type) ((type *)memory_zeroed(1, sizeof(type)))
