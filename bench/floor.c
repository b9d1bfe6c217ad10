/* The least that turning ZIP EXR files into PNG files can cost: reading, inflating, deflating and writing, on
 * every core, with the libraries that taa uses and nothing done to the pixels.
 *
 *   floor ROWS FOLDER FILES_A_FRAME FILE...
 *
 * ROWS holds the filtered rows of one PNG, which are deflated for each frame and written into FOLDER. */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <isa-l/igzip_lib.h>
#include <libdeflate.h>

#include "base/bytes.h"
#include "base/file.h"
#include "base/memory.h"
#include "base/pool.h"
#include "formats/exr_read_layout.h"

enum {
    CHUNK_LABEL_BYTES = 8 /* its first row and its size */
};

struct job {
    char *rows;
    size_t rows_size;
    const char *folder;
    int files_a_frame;
    char **files;
};

/* Kept from frame to frame, so that no time goes to the allocator. */
static _Thread_local struct {
    struct libdeflate_decompressor *inflater;
    struct bytes packed, unpacked, work;
} scratch;

static bool inflate_chunk(const struct exr_reader *reader, int chunk, struct error *error)
{
    const struct exr_grid *grid = reader->grids;
    size_t size = (chunk + 1 < grid->rows ? grid->offsets[chunk + 1] : reader->size) - grid->offsets[chunk];
    size_t room = (size_t)grid->chunk_width * grid->chunk_height * grid->pixel_bytes, inflated;
    if (!bytes_reserve(&scratch.packed, size, error) || !bytes_reserve(&scratch.unpacked, room, error) ||
        !exr_read_bytes(reader, grid->offsets[chunk], scratch.packed.data, size, error))
        return false;
    size -= CHUNK_LABEL_BYTES;
    return size == room /* stored as it is */ ||
           libdeflate_zlib_decompress(scratch.inflater, scratch.packed.data + CHUNK_LABEL_BYTES, size,
                                      scratch.unpacked.data, room, &inflated) == LIBDEFLATE_SUCCESS ||
           FAIL(error, ERROR_INPUT, "%s is not a scanline ZIP file", reader->file.path);
}

static bool inflate_file(const char *path, struct error *error)
{
    struct exr_reader *reader = (struct exr_reader *)exr_open(path, error);
    bool ok = reader != NULL;
    for (int chunk = 0; ok && chunk < reader->grids->rows; chunk++)
        ok = inflate_chunk(reader, chunk, error);
    exr_close((struct exr_file *)reader);
    return ok;
}

static bool deflate_and_write(const struct job *job, int frame, struct error *error)
{
    size_t room = 2 * job->rows_size + 1024;
    if (!bytes_reserve(&scratch.packed, room, error) ||
        !bytes_reserve(&scratch.work, ISAL_DEF_LVL1_DEFAULT, error))
        return false;
    struct isal_zstream stream;
    isal_deflate_stateless_init(&stream);
    stream.level = 1;
    stream.level_buf = scratch.work.data;
    stream.level_buf_size = ISAL_DEF_LVL1_DEFAULT;
    stream.gzip_flag = IGZIP_ZLIB;
    stream.end_of_stream = 1;
    stream.next_in = (uint8_t *)job->rows;
    stream.avail_in = (uint32_t)job->rows_size;
    stream.next_out = scratch.packed.data;
    stream.avail_out = (uint32_t)room;
    if (isal_deflate_stateless(&stream) != COMP_OK)
        return FAIL(error, ERROR_SYSTEM, "ISA-L failed");
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx"))
        __asm__("vzeroupper"); /* as formats/deflate.c must, or ISA-L slows the inflating that follows */
#endif

    char *path = memory_printf("%s/%d.zlib", job->folder, frame);
    int descriptor = open(path, O_WRONLY | O_CREAT | O_TRUNC, 0666);
    bool ok = descriptor >= 0 ? file_send(descriptor, path, scratch.packed.data, stream.total_out, error)
                              : FAIL_ERRNO(error, ERROR_SYSTEM, "%s", path);
    if (descriptor >= 0)
        close(descriptor);
    free(path);
    return ok;
}

static bool run_frame(void *context, int frame, struct error *error)
{
    const struct job *job = context;
    if (!scratch.inflater)
        scratch.inflater = libdeflate_alloc_decompressor();
    if (!scratch.inflater)
        return FAIL(error, ERROR_SYSTEM, "out of memory");
    for (int i = 0; i < job->files_a_frame; i++)
        if (!inflate_file(job->files[frame * job->files_a_frame + i], error))
            return false;
    return deflate_and_write(job, frame, error);
}

int main(int argc, char **argv)
{
    struct error error;
    struct job job = {.files_a_frame = argc > 4 ? (int)strtol(argv[3], NULL, 10) : 0};
    if (job.files_a_frame < 1) {
        fputs("usage: floor ROWS FOLDER FILES_A_FRAME FILE...\n", stderr);
        return 2;
    }
    job.folder = argv[2];
    job.files = argv + 4;
    job.rows = file_read(argv[1], 1 << 30, &job.rows_size, &error);
    bool ok = job.rows && file_make_folders(job.folder, &error) &&
              pool_for((argc - 4) / job.files_a_frame, run_frame, &job, &error);
    free(job.rows);
    if (!ok)
        fprintf(stderr, "floor: %s\n", error.message);
    return !ok;
}
