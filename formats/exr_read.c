/* Opening an EXR file and finding its chunks. */
#include "formats/exr_read.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"
#include "formats/exr_read_layout.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "numbers are used as the files store them");

bool exr_read_bytes(const struct exr_reader *reader, uint64_t offset, void *bytes, size_t size,
                    struct error *error)
{
    for (size_t done = 0; done < size;) {
        ssize_t count = pread(reader->descriptor, (char *)bytes + done, size - done, (off_t)(offset + done));
        if (count < 0)
            return FAIL_ERRNO(error, ERROR_SYSTEM, "cannot read it");
        if (count == 0)
            return FAIL(error, ERROR_INPUT, "the file is cut short; write or copy it again");
        done += count;
    }
    return true;
}

static bool open_file(struct exr_reader *reader, struct error *error)
{
    /* Without O_NONBLOCK, opening a named pipe would wait for a writer. */
    reader->descriptor = open(reader->file.path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    struct stat status;
    if (reader->descriptor < 0 || fstat(reader->descriptor, &status) != 0)
        return FAIL_ERRNO(error, ERROR_INPUT, "cannot open it");
    if (!S_ISREG(status.st_mode))
        return FAIL(error, ERROR_INPUT, "not a regular file");
    if (status.st_size == 0)
        return FAIL(error, ERROR_INPUT, "the file is empty; write or copy it again");
    reader->size = status.st_size;
    return true;
}

/* A writer fills in the table last, so gaps in it mean that the writer died or is still at work. */
static bool check_offsets(const struct exr_reader *reader, const struct exr_grid *grid, uint64_t tables_end,
                          struct error *error)
{
    int count = grid->columns * grid->rows;
    for (int i = 0; i < count; i++) {
        if (grid->offsets[i] < tables_end)
            return FAIL(error, ERROR_INPUT,
                        "the file was never finished (its table lacks chunk %d of %d); write it again", i + 1,
                        count);
        if (grid->offsets[i] >= reader->size)
            return FAIL(error, ERROR_INPUT,
                        "the file is cut short (chunk %d of %d is missing); write or copy it again", i + 1,
                        count);
    }
    return true;
}

static bool read_tables(struct exr_reader *reader, struct error *error)
{
    uint64_t chunk_count = 0;
    for (int i = 0; i < reader->file.part_count; i++)
        chunk_count += reader->grids[i].table_length;
    if (chunk_count > EXR_MAX_CHUNKS)
        return FAIL(error, ERROR_INPUT, "too many chunks: the limit is %d; use larger tiles", EXR_MAX_CHUNKS);

    uint64_t position = reader->header_size;
    uint64_t tables_end = position + chunk_count * sizeof(uint64_t);
    for (int i = 0; i < reader->file.part_count; i++) {
        struct exr_grid *grid = &reader->grids[i];
        if (!reader->parts[i].unreadable) {
            size_t size = sizeof *grid->offsets * grid->columns * grid->rows;
            grid->offsets = malloc(size);
            if (!grid->offsets)
                return FAIL(error, ERROR_SYSTEM, "out of memory");
            if (!exr_read_bytes(reader, position, grid->offsets, size, error) ||
                !check_offsets(reader, grid, tables_end, error))
                return false;
        }
        position += grid->table_length * sizeof(uint64_t);
    }
    return true;
}

static bool check_any_readable(const struct exr_file *file, struct error *error)
{
    for (int i = 0; i < file->part_count; i++)
        if (!file->parts[i].unreadable)
            return true;
    return FAIL(error, ERROR_INPUT, "it %s", file->parts[0].unreadable);
}

struct exr_file *exr_open(const char *path, struct error *error)
{
    struct exr_reader *reader = NEW(struct exr_reader);
    reader->file.path = memory_printf("%s", path);
    if (open_file(reader, error) && exr_read_headers(reader, error) &&
        check_any_readable(&reader->file, error) && read_tables(reader, error))
        return &reader->file;
    error_prefix(error, "%s", path);
    exr_close(&reader->file);
    return NULL;
}

void exr_close(struct exr_file *file)
{
    struct exr_reader *reader = (struct exr_reader *)file;
    if (!reader)
        return;
    if (reader->descriptor >= 0)
        close(reader->descriptor);
    for (int i = 0; i < file->channel_count; i++)
        free((char *)reader->channels[i].name);
    for (int i = 0; i < file->part_count; i++) {
        free((char *)reader->parts[i].name);
        free(reader->grids[i].offsets);
    }
    free(reader->channels);
    free(reader->grids);
    free(reader->parts);
    free(reader->attributes);
    free(reader->header);
    free((char *)file->path);
    free(reader);
}

const struct exr_channel *exr_find_channel(const struct exr_file *file, const char *name)
{
    for (int i = 0; i < file->channel_count; i++)
        if (strcmp(file->channels[i].name, name) == 0)
            return &file->channels[i];

    for (int i = 0; i < file->channel_count; i++) {
        const struct exr_channel *channel = &file->channels[i];
        size_t length = strlen(channel->part->name);
        if (length > 0 && strncmp(name, channel->part->name, length) == 0 && name[length] == '.' &&
            strcmp(name + length + 1, channel->name) == 0)
            return channel;
    }
    return NULL;
}
