/* 16-bit floats on the CPU, for single values. Whole pictures are converted on the device. */
#pragma once

#include <math.h>
#include <stdint.h>
#include <string.h>

static inline float float_from_half(uint16_t half)
{
    /* Moved into a float's place, a half is 2^112 too small, subnormal or not. */
    uint32_t bits = (uint32_t)(half & 0x7fff) << 13;
    if (bits >= 0x7c00 << 13)
        bits |= 0x7f800000;
    bits |= (uint32_t)(half & 0x8000) << 16;
    float value;
    memcpy(&value, &bits, sizeof value);
    return value * 0x1p112F;
}

/* Rounds to nearest; what is too large becomes infinity. */
static inline uint16_t half_from_float(float value)
{
    int sign = signbit(value) ? 0x8000 : 0;
    if (!(fabsf(value) < 65520))
        return (uint16_t)(sign | (isnan(value) ? 0x7e00 : 0x7c00));
    int exponent = ilogbf(fmaxf(fabsf(value), 0x1p-14F));
    return (uint16_t)(sign + ((exponent + 14) << 10) + lrintf(ldexpf(fabsf(value), 10 - exponent)));
}
