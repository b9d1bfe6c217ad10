#version 460
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_buffer_reference_uvec2 : require
#include "shaders/synth_pack.h"
#include "shaders/ring.h"
#include "shaders/lib/half.glsl"

layout(local_size_x = 64, local_size_y = 1) in;
layout(constant_id = PACK_KIND) const int kind = PACK_RGBA;
layout(push_constant) uniform Params { synth_pack_params params; };
layout(binding = PACK_SOURCE) uniform sampler2D source;
layout(binding = PACK_SEEN, r32ui) uniform restrict readonly uimage2D seen_image;
layout(binding = PACK_VERTICES, std430) restrict readonly buffer Vertices { synth_vertex vertices[]; };
layout(buffer_reference, buffer_reference_align = 4) restrict writeonly buffer Words { uint at[]; };
layout(buffer_reference, buffer_reference_align = 8) restrict writeonly buffer Pairs { vec2 at[]; };

bool is_skipped(ivec2 pixel)
{
    if (params.skips == SKIPS_NOTHING)
        return false;
    uint seen = imageLoad(seen_image, pixel).x;
    if (seen == 0 || params.skips == SKIPS_SKY)
        return seen == 0;
    bool is_still = true;
    for (uint i = 3 * (seen - 1); i < 3 * seen; i++)
        is_still = is_still && vertices[i].links.x == 0 && vertices[i].sway.xyz == vec3(0.0);
    return is_still;
}

vec4 stored_value(int index)
{
    ivec2 pixel = ivec2(index % params.size.x, min(index / params.size.x, params.size.y - 1));
    vec4 value = texelFetch(source, pixel, 0);
    if (kind == PACK_MOTION)
        return (is_skipped(pixel) ? params.marker : value.xy * params.scale + params.bias).xyxy;
    if (kind == PACK_DEPTH && params.depth_buffer.y != 0.0)
        return vec4(value.w >= SKY_DEPTH ? float(params.depth_buffer.y < 0.0)
                                         : params.depth_buffer.x + params.depth_buffer.y / value.w);
    return kind == PACK_RGBA ? value : value.wwww;
}

// Two pixels each, which may straddle rows; the grid is as wide as the picture and half as high.
void main()
{
    int pair = int(gl_GlobalInvocationID.y) * params.size.x + int(gl_GlobalInvocationID.x);
    if (gl_GlobalInvocationID.x >= params.size.x || 2 * pair >= params.size.x * params.size.y)
        return;
    vec4 first = stored_value(2 * pair), second = stored_value(2 * pair + 1);
    [[unroll]] for (int channel = 0; channel < 4; channel++) {
        vec2 samples = vec2(first[channel], second[channel]);
        if (channel < params.channels && params.is_float != 0)
            Pairs(params.planes).at[channel * params.plane_words / 2 + pair] = samples;
        else if (channel < params.channels)
            Words(params.planes).at[channel * params.plane_words + pair] = pack_nearest_halves(samples);
    }
}
