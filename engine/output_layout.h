/* Within engine/output*: how a plan's pixels lie in memory between the device and the encoder. */
#pragma once

#include "engine/output.h"

enum {
    OUTPUT_MAX_PLANES = 4
};

struct output_layout {
    int signal, sample; /* shaders/output.h */
    int channels;
    bool keeps_alpha;   /* a format with a fixed fourth channel is opaque without it */
    bool is_subsampled; /* the second and third planes have half the width and height, rounded up */

    int plane_count; /* 1 where the channels are interleaved */
    struct output_plane {
        size_t offset, size;
    } planes[OUTPUT_MAX_PLANES];
    size_t size;
};

struct output_layout output_layout_of(const struct output_plan *plan);

/* The size of each channel's picture; only subsampled chroma differs from the plan's. */
ivec2 output_channel_size(const struct output_plan *plan, const struct output_layout *layout, int channel);

struct output {
    struct output_plan plan; /* with its effective settings */
    struct output_layout layout;
    struct gpu_buffer *staging;   /* NULL on a software device */
    struct gpu_image *no_overlay; /* one texel, bound where there is no overlay */
};
