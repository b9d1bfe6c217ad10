/* EXR headers and chunk tables, the search for buffers' channels, and the decoders that are our own. */
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/memory.h"
#include "formats/buffer.h"
#include "tests/fuzz/fuzz.h"

enum {
    MOST_PIXELS = 1 << 16
};

static void try_file(const struct exr_file *file)
{
    struct error error;
    struct buffer_channels found;
    for (int buffer = 0; buffer < BUFFER_COUNT; buffer++) {
        buffer_channels_search(&found, file, buffer, &error);
        buffer_channels_require(&found, file, buffer, NULL, &error);
    }
    if (!file->channel_count || file->width * file->height > MOST_PIXELS)
        return;
    const struct exr_channel *channel = &file->channels[file->channel_count - 1];
    if (channel->part->compression > EXR_ZIP)
        return;
    struct exr_plane plane = {channel,
                              memory_zeroed(file->width * file->height, exr_type_size(channel->type))};
    for (int band = 0; band < 2; band++)
        exr_decode(file, &plane, 1, band, 2, &error);
    free(plane.samples);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    int descriptor = memfd_create("input", MFD_CLOEXEC);
    require(descriptor >= 0 && write(descriptor, data, size) == (ssize_t)size);
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", descriptor);
    struct error error;
    struct exr_file *file = exr_open(path, &error);
    if (file)
        try_file(file);
    exr_close(file);
    close(descriptor);
    return 0;
}
