#version 460
// NeighborMax: the fastest motion that can smear over each tile. That is the fastest of the 3x3 tiles around
// it and of those farther off whose streaks cross it, which lets a streak be longer than a tile.

#include "shaders/lib/blur.glsl"

layout(local_size_x = 8, local_size_y = 4) in;

layout(binding = BLUR_TILE_MAX, rgba32f) uniform restrict readonly image2D tile_max;
layout(binding = BLUR_NEIGHBOUR_MAX, rgba32f) uniform restrict writeonly image2D neighbour_max;

// Whether a tile at `offset`, swept along its streak, overlaps the tile at the origin: no gap shows along
// x, along y or across the streak.
bool streak_crosses(ivec2 offset, vec2 motion)
{
    vec2 streak = half_streak(motion) / float(params.tile_size);
    float across = abs(streak.x * float(offset.y) - streak.y * float(offset.x));
    return all(lessThan(vec2(abs(offset)), abs(streak) + 1.0)) && across < abs(streak.x) + abs(streak.y);
}

void main()
{
    ivec2 tile = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(tile, params.tile_count)))
        return;

    ivec2 first = max(tile - params.reach, 0);
    ivec2 last = min(tile + params.reach, params.tile_count - 1);
    vec2 fastest = vec2(0.0);
    for (int y = first.y; y <= last.y; y++) {
        for (int x = first.x; x <= last.x; x++) {
            vec2 motion = imageLoad(tile_max, ivec2(x, y)).xy;
            ivec2 offset = ivec2(x, y) - tile;
            if (all(lessThanEqual(abs(offset), ivec2(1))) || streak_crosses(offset, motion))
                fastest = faster_of(fastest, motion);
        }
    }
    imageStore(neighbour_max, tile, vec4(fastest, 0.0, 0.0));
}
