#version 460
#include "shaders/diff_histogram.h"
#include "shaders/lib/colour.glsl"

layout(local_size_x = 32, local_size_y = 2) in;
layout(push_constant) uniform block { diff_histogram_params params; };
layout(binding = DIFF_HISTOGRAM_PICTURE, rgba32f) uniform restrict readonly image2D picture;
layout(binding = DIFF_HISTOGRAM_COUNTS) restrict buffer histogram { uint counts[]; };

// -1 for a pixel that this run leaves out.
int bin_of(ivec2 pixel)
{
    int bits = max(floatBitsToInt(luminance(imageLoad(picture, pixel).rgb)), 0);
    int high = bits >> HISTOGRAM_LOW_BITS, low = bits & (1 << HISTOGRAM_LOW_BITS) - 1;
    if (params.chosen.x < 0)
        return high;
    return high == params.chosen.x ? low : high == params.chosen.y ? HISTOGRAM_BINS / 2 + low : -1;
}

void main()
{
    ivec2 first = ivec2(gl_GlobalInvocationID.xy) * ivec2(1, HISTOGRAM_STRIP);
    if (any(greaterThanEqual(first, params.size)))
        return;

    // A run of pixels in one bin is added at once, so that a flat picture does not queue on one counter.
    int bin = -1;
    uint run = 0u;
    for (int y = first.y; y < min(first.y + HISTOGRAM_STRIP, params.size.y); y++) {
        int next = bin_of(ivec2(first.x, y));
        if (next != bin && bin >= 0)
            atomicAdd(counts[bin], run);
        run = next == bin ? run + 1u : 1u;
        bin = next;
    }
    if (bin >= 0)
        atomicAdd(counts[bin], run);
}
