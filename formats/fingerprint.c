#include "formats/fingerprint.h"

#include <string.h>

#include "base/file.h"
#include "formats/exr_read_layout.h"

/* png_write.c puts the text among the first few small chunks. */
static bool png_matches(const struct file_view *file, const char *fingerprint)
{
    static const char END[] = "IEND\xae\x42\x60\x82", KEY[] = "tEXt" FINGERPRINT_KEY;
    const size_t end_size = sizeof END - 1, length = strlen(fingerprint), reach = 256;
    if (file->size < end_size || memcmp(file->bytes + file->size - end_size, END, end_size) != 0)
        return false;
    const uint8_t *key = memmem(file->bytes, file->size < reach ? file->size : reach, KEY, sizeof KEY);
    if (!key || key < file->bytes + 4 || (size_t)(file->bytes + file->size - key) < sizeof KEY + length)
        return false;
    size_t chunk_size = (size_t)key[-2] << 8 | key[-1];
    return chunk_size == sizeof FINGERPRINT_KEY + length &&
           memcmp(key + sizeof KEY, fingerprint, length) == 0;
}

/* Opening a file shows that its last chunk starts within it, but not that it ends there. */
static bool exr_is_whole(const struct exr_file *file)
{
    const struct exr_reader *reader = (const struct exr_reader *)file;
    uint64_t last = reader->grids[0].offsets[reader->grids[0].rows - 1];
    uint32_t row_and_size[2];
    struct error ignored;
    return exr_read_bytes(reader, last, row_and_size, sizeof row_and_size, &ignored) &&
           last + sizeof row_and_size + row_and_size[1] == reader->size;
}

static bool exr_matches(const char *path, const char *fingerprint)
{
    struct error ignored;
    struct exr_file *file = exr_open(path, &ignored);
    const struct exr_attribute *stored =
        file ? exr_metadata_find(&file->parts[0].metadata, FINGERPRINT_KEY, "string") : NULL;
    bool same = stored && (size_t)stored->size == strlen(fingerprint) &&
                memcmp(stored->value, fingerprint, stored->size) == 0 && exr_is_whole(file);
    exr_close(file);
    return same;
}

bool fingerprint_matches(const char *path, const char *fingerprint)
{
    struct error ignored;
    struct file_view file;
    if (!file_map(&file, path, &ignored))
        return false;
    bool is_png = file.size > 4 && memcmp(file.bytes, "\x89PNG", 4) == 0;
    bool same = is_png ? png_matches(&file, fingerprint) : exr_matches(path, fingerprint);
    file_unmap(&file);
    return same;
}
