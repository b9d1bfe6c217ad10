/* Opens a frame's files, holds them to the first frame's layout, and decodes them. */
#include <assert.h>
#include <stdlib.h>

#include "base/interrupt.h"
#include "base/memory.h"
#include "base/numbers.h"
#include "base/pool.h"
#include "engine/capture_parts.h"

enum {
    BAND_PIXELS = 1 << 18, /* about a millisecond of inflating */
    CHECKS_PER_TASK = 8,
};

struct open_file {
    struct exr_file *exr;
    struct exr_plane planes[BUFFER_COUNT * BUFFER_MAX_CHANNELS];
    int plane_count;
};

struct open_frame {
    struct open_file files[BUFFER_COUNT];
    const struct exr_part *colour_part;
    int band_count;
    struct digest *digests; /* of each band of each file, or NULL */
};

static void close_frame(struct open_frame *frame)
{
    for (int file = 0; file < BUFFER_COUNT; file++)
        exr_close(frame->files[file].exr);
    free(frame->digests);
}

static bool open_file(struct open_file *opened, const struct capture *capture, int file, int number,
                      struct error *error)
{
    char *path = sequence_path(&capture->files[file], number);
    const struct exr_file *exr = opened->exr = exr_open(path, error);
    free(path);
    if (!exr)
        return false;
    return (exr->width == capture->width && exr->height == capture->height) ||
           FAIL(error, ERROR_INPUT,
                "%s is %dx%d, but the capture's colour starts at %dx%d; dump every buffer and frame at one "
                "size, or "
                "split the capture where the size changes",
                exr->path, exr->width, exr->height, capture->width, capture->height);
}

static const struct exr_channel *find_plane(const struct exr_file *exr, const struct capture_plane *plane,
                                            struct error *error)
{
    const struct exr_channel *channel = exr_find_channel(exr, plane->channel);
    if (channel && (int)channel->type == plane->type && !channel->part->unreadable)
        return channel;
    if (!channel) {
        error_set(error, ERROR_INPUT, "%s: no channel \"%s\"", exr->path, plane->channel);
        buffer_append_channels(error, exr);
        error_append(error, "; write every frame with the first one's channels");
    } else if (channel->part->unreadable) {
        error_set(error, ERROR_INPUT, "%s: %s; write it as a plain RGB image", exr->path,
                  channel->part->unreadable);
    } else {
        error_set(error, ERROR_INPUT,
                  "%s: channel \"%s\" is %s, unlike the first frame's; write every frame alike", exr->path,
                  plane->channel, channel->type == EXR_HALF ? "half" : "float");
    }
    return NULL;
}

/* `memory` may be NULL, when nothing is to be decoded. */
static bool open_frame(struct open_frame *frame, const struct capture *capture, int number,
                       unsigned char *memory, struct error *error)
{
    for (int file = 0; file < capture->file_count; file++)
        if (!open_file(&frame->files[file], capture, file, number, error))
            return false;
    for (int index = 0; index < BUFFER_COUNT; index++) {
        const struct capture_buffer *buffer = &capture->buffers[index];
        for (int i = 0; i < buffer->plane_count; i++) {
            const struct capture_plane *plane = &buffer->planes[i];
            struct open_file *opened = &frame->files[buffer->file];
            assert(opened->exr);
            const struct exr_channel *channel = find_plane(opened->exr, plane, error);
            if (!channel)
                return false;
            if (!frame->colour_part)
                frame->colour_part = channel->part;
            if (i == 0 || plane->offset != plane[-1].offset)
                opened->planes[opened->plane_count++] =
                    (struct exr_plane){channel, memory ? memory + plane->offset : NULL};
        }
    }
    return true;
}

static bool decode_band(void *context, int index, struct error *error)
{
    const struct open_frame *frame = context;
    const struct open_file *file = &frame->files[index / frame->band_count];
    return exr_decode_and_digest(file->exr, file->planes, file->plane_count, index % frame->band_count,
                                 frame->band_count, frame->digests ? &frame->digests[index] : NULL, error);
}

bool capture_decode_and_digest(const struct capture *capture, int number, void *memory,
                               struct exr_metadata *metadata, struct digest *digest, struct error *error)
{
    struct open_frame frame = {.band_count = divide_up(capture->width * capture->height, BAND_PIXELS)};
    int bands = capture->file_count * frame.band_count;
    frame.digests = digest ? memory_zeroed(bands, sizeof *frame.digests) : NULL;
    bool ok =
        open_frame(&frame, capture, number, memory, error) && pool_for(bands, decode_band, &frame, error);
    if (ok && digest) {
        *digest = (struct digest){0};
        digest_add(digest, frame.digests, bands * sizeof *frame.digests);
    }
    if (ok && metadata)
        *metadata = exr_metadata_copy(&frame.colour_part->metadata);
    close_frame(&frame);
    return ok || FAIL_WITHIN(error, "frame %d", number);
}

bool capture_decode(const struct capture *capture, int number, void *memory, struct error *error)
{
    return capture_decode_and_digest(capture, number, memory, NULL, NULL, error);
}

struct frame_checks {
    const struct capture *capture;
    int first, last;
};

static bool check_some_frames(void *context, int index, struct error *error)
{
    const struct frame_checks *checks = context;
    int first = checks->first + index * CHECKS_PER_TASK;
    for (int i = first; i <= MIN(first + CHECKS_PER_TASK - 1, checks->last); i++) {
        int number = checks->capture->frames[i].number;
        struct open_frame frame = {0};
        bool ok = open_frame(&frame, checks->capture, number, NULL, error);
        close_frame(&frame);
        if (!ok)
            return FAIL_WITHIN(error, "frame %d", number);
    }
    return interrupt_check(error);
}

bool capture_check_frames(const struct capture *capture, int first, int last, struct error *error)
{
    struct frame_checks checks = {capture, first, last};
    return pool_for(divide_up(last - first + 1, CHECKS_PER_TASK), check_some_frames, &checks, error);
}
