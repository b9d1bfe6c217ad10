/* A seeded generator (SplitMix64) that gives the same numbers on every machine. */
#pragma once

#include <stdint.h>

struct random {
    uint64_t state; /* any value is a good seed */
};

static inline uint64_t random_bits(struct random *random)
{
    uint64_t bits = random->state += 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return bits ^ bits >> 31;
}

static inline float random_float(struct random *random, float low, float high)
{
    return low + (high - low) * (float)(random_bits(random) >> 40) * 0x1p-24F;
}

/* From low to high, both included. */
static inline int random_int(struct random *random, int low, int high)
{
    return low + (int)(random_bits(random) % (uint64_t)(high - low + 1));
}
