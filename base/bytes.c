#include "base/bytes.h"

#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"

bool bytes_reserve(struct bytes *bytes, size_t extra, struct error *error)
{
    if (bytes->data && extra <= bytes->capacity - bytes->size)
        return true;
    size_t capacity = MAX(bytes->size + extra, bytes->size + bytes->size / 2 + 256);
    uint8_t *data = realloc(bytes->data, capacity);
    if (!data)
        return FAIL(error, ERROR_SYSTEM, "out of memory: %zu MiB more were needed", (extra >> 20) + 1);
    bytes->data = data;
    bytes->capacity = capacity;
    return true;
}

bool bytes_append(struct bytes *bytes, const void *data, size_t size, struct error *error)
{
    if (size == 0)
        return true;
    if (!bytes_reserve(bytes, size, error))
        return false;
    memcpy(bytes->data + bytes->size, data, size);
    bytes->size += size;
    return true;
}

void bytes_free(struct bytes *bytes)
{
    free(bytes->data);
    *bytes = (struct bytes){0};
}
