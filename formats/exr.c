#include "formats/exr.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

const char *const EXR_COMPRESSION_NAMES[EXR_COMPRESSION_COUNT + 1] = {
    "none", "rle", "zips", "zip", "piz", "pxr24", "b44", "b44a", "dwaa", "dwab", NULL,
};

int exr_chunk_rows(enum exr_compression compression)
{
    static const int rows[EXR_COMPRESSION_COUNT] = {
        [EXR_NONE] = 1,   [EXR_RLE] = 1,  [EXR_ZIPS] = 1,  [EXR_ZIP] = 16,  [EXR_PIZ] = 32,
        [EXR_PXR24] = 16, [EXR_B44] = 32, [EXR_B44A] = 32, [EXR_DWAA] = 32, [EXR_DWAB] = 256,
    };
    return rows[compression];
}

static const void *append(char **end, const void *bytes, size_t size)
{
    const void *start = *end;
    *end = mempcpy(*end, bytes, size);
    return start;
}

/* One allocation: the array, then the bytes it points to. */
struct exr_metadata exr_metadata_copy(const struct exr_metadata *metadata)
{
    if (metadata->count == 0)
        return (struct exr_metadata){0};

    size_t size = 0;
    for (int i = 0; i < metadata->count; i++) {
        const struct exr_attribute *from = &metadata->attributes[i];
        size += sizeof *from + strlen(from->name) + 1 + strlen(from->type) + 1 + from->size;
    }
    struct exr_metadata copy = {memory_zeroed(1, size), metadata->count};
    char *end = (char *)(copy.attributes + copy.count);
    for (int i = 0; i < copy.count; i++) {
        const struct exr_attribute *from = &metadata->attributes[i];
        copy.attributes[i].name = append(&end, from->name, strlen(from->name) + 1);
        copy.attributes[i].type = append(&end, from->type, strlen(from->type) + 1);
        copy.attributes[i].value = append(&end, from->value, from->size);
        copy.attributes[i].size = from->size;
    }
    return copy;
}

void exr_metadata_free(struct exr_metadata *copy)
{
    free(copy->attributes);
    *copy = (struct exr_metadata){0};
}

const struct exr_attribute *exr_metadata_find(const struct exr_metadata *metadata, const char *name,
                                              const char *type)
{
    for (int i = 0; i < metadata->count; i++) {
        const struct exr_attribute *attribute = &metadata->attributes[i];
        if (strcmp(attribute->name, name) == 0 && strcmp(attribute->type, type) == 0)
            return attribute;
    }
    return NULL;
}
