#version 450
// Marks pixels where one broad surface gave way to another between two kept frames. Jitter cannot do that: it
// moves an edge by a pixel at most, and what it makes flicker is thin.
#include "shaders/probe.h"

layout(local_size_x = 8, local_size_y = 8) in;

layout(push_constant) uniform push { probe_change_params params; };
layout(binding = PROBE_KEPT, rg32f) uniform restrict readonly image2D earlier;
layout(binding = PROBE_LATER, rg32f) uniform restrict readonly image2D later;
layout(binding = PROBE_RESULTS) restrict writeonly buffer result_block { uint has_changed[]; };

void main()
{
    ivec2 index = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(index, params.count)))
        return;
    vec2 low = vec2(PROBE_LARGEST), high = vec2(PROBE_IGNORED);
    [[unroll]] for (int i = 0; i < 9; i++) {
        ivec2 pixel = index * params.stride + ivec2(i % 3, i / 3);
        vec2 depths = vec2(imageLoad(earlier, pixel)[PROBE_DEPTH], imageLoad(later, pixel)[PROBE_DEPTH]);
        low = min(low, depths);
        high = max(high, depths);
    }
    float gap = max(low.x - high.y, low.y - high.x);
    float spread = high.x - low.x + high.y - low.y;
    float size = min(probe_depth_size(low.x), probe_depth_size(low.y));
    bool is_usable = min(low.x, low.y) > PROBE_IGNORED;
    has_changed[index.y * params.count.x + index.x] = uint(is_usable && gap > 2.0 * spread + 0.02 * size);
}
