/* YUV4MPEG2 streams: one header, then for each frame a marker and the planes Y, Cb and Cr. */
#pragma once

#include <stdbool.h>

#define Y4M_FRAME_MARKER "FRAME\n"

struct y4m_stream {
    int width, height;
    int bits;           /* 8, or 10 in little-endian words */
    bool is_subsampled; /* 4:2:0, with chroma at the centre of its four pixels; otherwise 4:4:4 */
    bool is_full_range;
    double fps; /* 0.001 to 10000 */
};

/* For the caller to free. */
char *y4m_header(const struct y4m_stream *stream);
