/* The buffers that make up a captured frame, and how their channels are found in an EXR file. */
#pragma once

#include "formats/exr_read.h"

enum buffer {
    BUFFER_COLOUR,
    BUFFER_DEPTH,
    BUFFER_MOTION,
    BUFFER_NORMAL,
    BUFFER_REACTIVE,
    BUFFER_OVERLAY,
    BUFFER_COUNT
};

/* "color", "depth", ...: the native file name, the flag, and the key in the log's "files". */
extern const char *const BUFFER_NAMES[BUFFER_COUNT];

/* Where to find a buffer. What is NULL is looked for. */
struct buffer_source {
    char *pattern;  /* or "none", to leave out a buffer that is there */
    char *layer;    /* "ViewLayer.Vector", or a part's name */
    char *channels; /* "X,Y": whole names, or names within the layer */
};

static inline bool buffer_source_is_given(const struct buffer_source *source)
{
    return source->pattern || source->layer || source->channels;
}

/* Copies each part of `above` that is given. A new pattern drops the layer and channels of the old one. */
void buffer_source_override(struct buffer_source *source, const struct buffer_source *above);
void buffer_source_destroy(struct buffer_source *source);

enum {
    BUFFER_MAX_CHANNELS = 4
};

/* Colour and overlay: R, G, B, and A where there is one (grey fills all three). Depth and reactive: one.
 * Motion: x, y. Normal: x, y, z. */
struct buffer_channels {
    const struct exr_channel *channels[BUFFER_MAX_CHANNELS];
    int count; /* 0 where the buffer was not found */
};

/* For a file that must hold the buffer, perhaps among others. `source` may be NULL. The error names the file
 * and lists its channels; the caller adds the remedy. */
bool buffer_channels_require(struct buffer_channels *found, const struct exr_file *file, enum buffer buffer,
                             const struct buffer_source *source, struct error *error);

/* For a file that may hold the buffer: only a layer or part with a telling name counts, and for depth a
 * plain Z. Fails only where several are equally good. */
bool buffer_channels_search(struct buffer_channels *found, const struct exr_file *file, enum buffer buffer,
                            struct error *error);

/* The buffer that a file, folder or layer name speaks of ("shot_beauty.", "MotionVectors"), or one of these.
 */
enum {
    BUFFER_UNNAMED = BUFFER_COUNT,
    BUFFER_UNWANTED /* truth, albedo, and the like */
};

/* `rank` may be NULL. It is lower for a surer name, and BUFFER_WEAK_RANK or more where other words follow. */
enum {
    BUFFER_WEAK_RANK = 100
};
int buffer_named_by(const char *name, int *rank);

/* What is left of a name without its buffer and separators: "shot2" of "shot2_depth.". The caller frees it.
 */
char *buffer_name_stem(const char *name);

/* Adds " (has R, G, B)" to a message. */
void buffer_append_channels(struct error *error, const struct exr_file *file);
