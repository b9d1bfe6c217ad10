/* Sixteen bytes at a time, as the compiler's portable vectors: SSE2 on x86-64 and NEON on arm64. */
#pragma once

#include <stdint.h>
#include <string.h>

enum {
    LANES = 16
};

typedef uint8_t byte_lanes __attribute__((vector_size(LANES)));

static inline byte_lanes lanes_load(const uint8_t *bytes)
{
    byte_lanes lanes;
    memcpy(&lanes, bytes, sizeof lanes);
    return lanes;
}

static inline void lanes_store(uint8_t *bytes, byte_lanes lanes)
{
    memcpy(bytes, &lanes, sizeof lanes);
}
