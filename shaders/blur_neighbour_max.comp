#version 460
// NeighborMax: the fastest motion that can smear over each tile. That is the fastest of the 3x3 tiles around
// it and of those farther off whose streaks cross it, which lets a streak be longer than a tile.

#include "shaders/lib/blur.glsl"

layout(local_size_x = 8, local_size_y = 4) in;

layout(binding = BLUR_TILE_MAX, rgba32f) uniform restrict readonly image2D tile_max;
layout(binding = BLUR_NEIGHBOUR_MAX, rgba32f) uniform restrict writeonly image2D neighbour_max;

// `motion` if it can smear a tile at `offset` over the tile at the origin, and otherwise none. A swept tile
// misses when a gap shows along x, along y or across the streak.
vec2 if_it_reaches(vec2 motion, ivec2 offset)
{
    vec2 streak = half_streak(motion) / float(params.tile_size);
    bool is_adjacent = all(lessThanEqual(abs(offset), ivec2(1)));
    bool crosses = all(lessThan(vec2(abs(offset)), abs(streak) + 1.0)) &&
                   span(streak, vec2(offset)) < abs(streak.x) + abs(streak.y);
    return is_adjacent || crosses ? motion : vec2(0.0);
}

void main()
{
    ivec2 tile = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(tile, params.tile_count)))
        return;

    ivec2 first = max(tile - params.reach, 0);
    ivec2 last = min(tile + params.reach, params.tile_count - 1);
    vec2 fastest = vec2(0.0);
    for (int y = first.y; y <= last.y; y++)
        for (int x = first.x; x <= last.x; x++)
            fastest = faster_of(fastest, if_it_reaches(imageLoad(tile_max, ivec2(x, y)).xy, ivec2(x, y) - tile));

    vec2 across = vec2(0.0);
    for (int y = first.y; y <= last.y; y++) {
        for (int x = first.x; x <= last.x; x++) {
            vec4 motions = imageLoad(tile_max, ivec2(x, y));
            across = farther_across(across, if_it_reaches(motions.xy, ivec2(x, y) - tile), fastest);
            across = farther_across(across, if_it_reaches(motions.zw, ivec2(x, y) - tile), fastest);
        }
    }
    imageStore(neighbour_max, tile, vec4(fastest, across));
}
