/* A growing run of bytes, such as an encoded file. All zeroes is an empty one. Keeping one from frame to
 * frame saves mapping fresh pages for each. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

#ifdef __cplusplus
extern "C" {
#endif

struct bytes {
    uint8_t *data;
    size_t size, capacity;
};

/* Makes room for `extra` bytes after `size`. The data may move. */
bool bytes_reserve(struct bytes *bytes, size_t extra, struct error *error);
bool bytes_append(struct bytes *bytes, const void *data, size_t size, struct error *error);
void bytes_free(struct bytes *bytes);

#ifdef __cplusplus
}
#endif
