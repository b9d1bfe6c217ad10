#version 460
// TileMax: the fastest motion in each tile. One invocation walks a tile, so any size works, and tiles at
// the right and bottom edges stop at the picture's.

#include "shaders/lib/blur.glsl"

layout(local_size_x = 8, local_size_y = 4) in;

layout(binding = BLUR_GUIDE, rg32ui) uniform restrict readonly uimage2D guides;
layout(binding = BLUR_TILE_MAX, rgba32f) uniform restrict writeonly image2D tile_max;

void main()
{
    ivec2 tile = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(tile, params.tile_count)))
        return;

    ivec2 first = tile * params.tile_size;
    ivec2 end = min(first + params.tile_size, params.size);
    vec2 fastest = vec2(0.0);
    for (int y = first.y; y < end.y; y++)
        for (int x = first.x; x < end.x; x++)
            fastest = faster_of(fastest, guide_unpack(imageLoad(guides, ivec2(x, y))).motion);

    vec2 across = vec2(0.0);
    for (int y = first.y; y < end.y; y++)
        for (int x = first.x; x < end.x; x++)
            across = farther_across(across, guide_unpack(imageLoad(guides, ivec2(x, y))).motion, fastest);
    imageStore(tile_max, tile, vec4(fastest, across));
}
