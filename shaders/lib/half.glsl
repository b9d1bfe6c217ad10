// Halves in pairs. Use these and not packHalf2x16 or unpackHalf2x16: on a processor without F16C, arm64 among
// them, Mesa 22.3's lavapipe crashes on those. It is then that it reports no 16-bit floats.
#ifndef LIB_HALF_GLSL
#define LIB_HALF_GLSL

#include "shaders/interface.h"

layout(constant_id = DEVICE_HAS_HALVES) const bool device_has_halves = false;

// Rounds to nearest on every device, with ties going to the even half; what is too large becomes infinity.
// Vulkan lets packHalf2x16 and stores to a half image truncate instead, and lets a compiler drop a conversion
// that is undone at once.
uint pack_nearest_halves(vec2 values)
{
    uvec2 bits = floatBitsToUint(values);
    uvec2 magnitude = bits & 0x7fffffffu;
    // The exponent's bias goes from 127 to 15, and a carry out of the 13 dropped bits may raise it.
    uvec2 normal = (magnitude - (112u << 23) + 0xfffu + (magnitude >> 13 & 1u)) >> 13;
    uvec2 subnormal = uvec2(roundEven(abs(values) * 16777216.0));
    uvec2 halves = mix(min(normal, 0x7c00u), subnormal, lessThan(magnitude, uvec2(113u << 23)));
    halves = mix(halves, uvec2(0x7e00u), greaterThan(magnitude, uvec2(0x7f800000u))) | (bits >> 16 & 0x8000u);
    return halves.x | halves.y << 16;
}

// Rounds either way.
uint pack_halves(vec2 values)
{
    return device_has_halves ? packHalf2x16(values) : pack_nearest_halves(values);
}

vec2 unpack_halves(uint pair)
{
    if (device_has_halves)
        return unpackHalf2x16(pair);
    uvec2 halves = uvec2(pair, pair >> 16);
    uvec2 magnitude = halves & 0x7fffu;
    // The exponent's bias goes from 15 to 127; that of infinity and NaN goes to the top.
    uvec2 bits = (magnitude << 13) + mix(uvec2(112u << 23), uvec2(224u << 23), greaterThanEqual(magnitude, uvec2(0x7c00u)));
    bits = mix(bits, floatBitsToUint(vec2(magnitude) / 16777216.0), lessThan(magnitude, uvec2(0x400u)));
    return uintBitsToFloat(bits | (halves & 0x8000u) << 16);
}

#endif
