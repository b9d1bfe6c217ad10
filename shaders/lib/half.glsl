// Floats to halves, rounded to nearest on every device. Vulkan lets packHalf2x16 and stores to a half image
// truncate instead, and lets a compiler drop a conversion that is undone at once.
#ifndef LIB_HALF_GLSL
#define LIB_HALF_GLSL

// As packHalf2x16, with ties going to the even half. What is too large becomes infinity.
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

#endif
