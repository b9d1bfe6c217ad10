// Reads decoded channels (planes.h) through device addresses, which have no limit on their range.
// Include it first, as it enables extensions. Give `type` as a specialisation constant: a software
// device runs every branch that is left. NaN and infinity come through as they are.
#ifndef LIB_PLANES_GLSL
#define LIB_PLANES_GLSL

#extension GL_EXT_buffer_reference : require
#extension GL_EXT_buffer_reference_uvec2 : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require

#include "shaders/planes.h"
#include "shaders/lib/half.glsl"

// Lavapipe pays for each component of a load, whatever its width, hence the 64-bit integers.
layout(buffer_reference, buffer_reference_align = 4) restrict readonly buffer plane_words { uint at[]; };
layout(buffer_reference, buffer_reference_align = 8) restrict readonly buffer plane_pairs { uint64_t at[]; };
layout(buffer_reference, buffer_reference_align = 16) restrict readonly buffer plane_quads { u64vec2 at[]; };

// The sample at `index`, which is y * width + x. An absent plane is `absent` everywhere.
float plane_load(device_address plane, int type, uint index, float absent)
{
    if (type == PLANE_HALF)
        return unpack_halves(plane_words(plane).at[index >> 1] >> (index << 4 & 16u)).x;
    if (type == PLANE_FLOAT)
        return uintBitsToFloat(plane_words(plane).at[index]);
    if (type == PLANE_UNORM8)
        return unpackUnorm4x8(plane_words(plane).at[index >> 2] >> (index << 3 & 24u)).x;
    if (type == PLANE_UNORM16)
        return unpackUnorm2x16(plane_words(plane).at[index >> 1] >> (index << 4 & 16u)).x;
    return absent;
}

// Samples 4 * quad to 4 * quad + 3 in one load, which is the fast way through a whole plane. They may
// straddle rows, and those past the last pixel hold anything.
vec4 plane_load_four(device_address plane, int type, uint quad, float absent)
{
    if (type == PLANE_HALF) {
        uvec2 words = unpackUint2x32(plane_pairs(plane).at[quad]);
        return vec4(unpack_halves(words.x), unpack_halves(words.y));
    }
    if (type == PLANE_FLOAT) {
        u64vec2 pairs = plane_quads(plane).at[quad];
        return uintBitsToFloat(uvec4(unpackUint2x32(pairs.x), unpackUint2x32(pairs.y)));
    }
    if (type == PLANE_UNORM8)
        return unpackUnorm4x8(plane_words(plane).at[quad]);
    if (type == PLANE_UNORM16) {
        uvec2 words = unpackUint2x32(plane_pairs(plane).at[quad]);
        return vec4(unpackUnorm2x16(words.x), unpackUnorm2x16(words.y));
    }
    return vec4(absent);
}

#endif
