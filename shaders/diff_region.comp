#version 460
#include "shaders/diff_region.h"

layout(local_size_x = 32, local_size_y = 2) in;
layout(push_constant) uniform block { diff_region_params params; };
layout(binding = DIFF_REGION_ERRORS, r32f) uniform restrict readonly image2D errors;
layout(binding = DIFF_REGION_MAP, r32f) uniform restrict writeonly image2D map;

void main()
{
    ivec2 first = ivec2(gl_GlobalInvocationID.xy) * ivec2(1, REGION_STRIP);
    if (any(greaterThanEqual(first, params.size)))
        return;
    ivec2 side = min(ivec2(REGION_SIDE), params.size);
    ivec2 corner = first - side / 2;

    // Each square is summed afresh: a running sum would lose small errors after a huge one.
    float sums[REGION_STRIP];
    [[unroll]] for (int i = 0; i < REGION_STRIP; i++)
        sums[i] = 0.0;
    for (int row = 0; row < REGION_STRIP + side.y - 1; row++) {
        float row_sum = 0.0;
        [[unroll]] for (int column = 0; column < REGION_SIDE; column++) {
            float error = imageLoad(errors, clamp(corner + ivec2(column, row), ivec2(0), params.size - 1)).x;
            row_sum += column < side.x ? error : 0.0;
        }
        [[unroll]] for (int i = 0; i < REGION_STRIP; i++)
            sums[i] += row >= i && row < i + side.y ? row_sum : 0.0;
    }

    [[unroll]] for (int i = 0; i < REGION_STRIP; i++) {
        ivec2 square = corner + ivec2(0, i);
        bool fits = all(greaterThanEqual(square, ivec2(0))) && all(lessThanEqual(square + side, params.size));
        if (first.y + i < params.size.y)
            imageStore(map, first + ivec2(0, i), vec4(fits ? sums[i] / float(side.x * side.y) : -1.0));
    }
}
