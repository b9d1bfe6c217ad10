#include "formats/y4m.h"

#include <math.h>

#include "base/memory.h"

struct fraction {
    long numerator, denominator;
};

/* People type 23.976 or 23.98 for 24000/1001, and likewise for its multiples and those of 30000/1001. */
static struct fraction frame_rate(double fps)
{
    long nominal = lround(fps * 1.001);
    bool is_broadcast_rate = nominal > 0 && (nominal % 24 == 0 || nominal % 30 == 0);
    if (is_broadcast_rate && fabs(fps - (double)nominal / 1.001) < 0.005)
        return (struct fraction){nominal * 1000, 1001};
    struct fraction rate = {lround(fps * 1000), 1000};
    for (; rate.denominator > 1 && rate.numerator % 10 == 0; rate.denominator /= 10)
        rate.numerator /= 10;
    return rate;
}

char *y4m_header(const struct y4m_stream *stream)
{
    static const char *const LAYOUTS[2][2] = {{"444", "444p10"}, {"420jpeg", "420p10"}};
    struct fraction rate = frame_rate(stream->fps);
    return memory_printf("YUV4MPEG2 W%d H%d F%ld:%ld Ip A1:1 C%s XCOLORRANGE=%s\n", stream->width,
                         stream->height, rate.numerator, rate.denominator,
                         LAYOUTS[stream->is_subsampled][stream->bits > 8],
                         stream->is_full_range ? "FULL" : "LIMITED");
}
