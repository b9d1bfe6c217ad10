/* Reads EXR files: open one, choose among its channels, and decode those into planes.
 * Every error message starts with the file's path. */
#pragma once

#include "base/digest.h"
#include "base/error.h"
#include "formats/exr.h"
#include "formats/limits.h"

enum {
    EXR_MAX_CHANNELS = 4096, /* in all parts together */
    EXR_MAX_PARTS = 1024,
    EXR_MAX_ATTRIBUTES = 65536,
    EXR_MAX_HEADER_BYTES = 64 << 20,
    EXR_MAX_CHUNKS = 4 << 20,      /* tiles or blocks of rows, in all parts together */
    EXR_MAX_CHUNK_BYTES = 1 << 30, /* one of them, unpacked */
};

struct exr_window {
    int x, y, width, height;
};

struct exr_part;

struct exr_channel {
    const char *name; /* with its layer: "ViewLayer.Combined.R" */
    const struct exr_part *part;
    enum exr_type stored_type;
    int bytes_before;   /* what the part's earlier channels take for one pixel */
    enum exr_type type; /* of its plane, EXR_HALF or EXR_FLOAT: integers become floats of the same value */
};

struct exr_part {
    const char *name; /* "" where it has none */
    enum exr_compression compression;
    bool is_tiled;
    const char *unreadable; /* why exr_decode refuses it ("holds deep data"), or NULL */
    struct exr_window data_window;
    const struct exr_channel *channels; /* a run of the file's */
    int channel_count;
    struct exr_metadata metadata; /* valid until exr_close */
};

/* Read-only, and safe to share between threads. */
struct exr_file {
    const char *path;
    int width, height; /* of the display window, and so of every plane */
    int x, y;          /* where the display window starts */
    const struct exr_part *parts;
    int part_count;
    const struct exr_channel *channels; /* of all parts; in the order stored */
    int channel_count;
};

/* Reads only the headers and chunk tables, so it is cheap on a file of any size. That is enough to refuse
 * one that is unfinished, past a limit, or without a readable part. */
struct exr_file *exr_open(const char *path, struct error *error);
void exr_close(struct exr_file *file); /* accepts NULL */

/* By its exact name, or by "part.name"; the first where several parts have it. NULL where none has. */
const struct exr_channel *exr_find_channel(const struct exr_file *file, const char *name);

/* Where one channel goes: width x height samples of the channel's `type`, top row first, with no padding.
 * Pixels outside the data window become zero. Channels may come from any parts, and may repeat. */
struct exr_plane {
    const struct exr_channel *channel;
    void *samples;
};

/* Decodes band `band` of `band_count`: (0, 1) is the whole picture. Any band_count is allowed. Bands share
 * no work and no output, so they can run in any order or on different threads, given the same planes. */
bool exr_decode(const struct exr_file *file, const struct exr_plane *planes, int plane_count, int band,
                int band_count, struct error *error);

/* The same, and adds to `digest` (unless NULL) the headers and the band's stored chunks of the planes' parts,
 * while those are in the cache anyway. Where the planes' samples are NULL, that is all that it does. */
bool exr_decode_and_digest(const struct exr_file *file, const struct exr_plane *planes, int plane_count,
                           int band, int band_count, struct digest *digest, struct error *error);
