#version 460
// Sums a map. An invocation takes a column of TALLY_PIXELS pixels.
#include "shaders/diff_tally.h"

layout(local_size_x = 64) in;
layout(push_constant) uniform block { diff_tally_params params; };
layout(binding = DIFF_TALLY_MAP, r32f) uniform restrict readonly image2D map;
layout(binding = DIFF_TALLY_TALLIES) restrict writeonly buffer results { tally tallies[]; };

void main()
{
    ivec2 column = ivec2(gl_GlobalInvocationID.xy);
    if (column.x >= params.size.x)
        return;

    tally total = tally(float[](0, 0, 0, 0, 0, 0, 0, 0), -1.0, 0u);
    int end = min((column.y + 1) * TALLY_PIXELS, params.size.y);
    for (int y = column.y * TALLY_PIXELS; y < end; y++) {
        float value = imageLoad(map, ivec2(column.x, y)).x;
        // Written so that a NaN spoils the sums and is never taken for a pixel that does not count.
        bool skipped = value < 0.0;
        total.sums[MAP_COUNT] += skipped ? 0.0 : 1.0;
        total.sums[MAP_SUM] += skipped ? 0.0 : value;
        total.sums[MAP_SQUARES] += skipped ? 0.0 : value * value;
        if (value > total.peak) {
            total.peak = value;
            total.peak_index = uint(y * params.size.x + column.x);
        }
    }
    tallies[column.y * params.size.x + column.x] = total;
}
