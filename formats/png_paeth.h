/* Shared by the PNG reader and writer. */
#pragma once

#include <stdint.h>

#include "base/numbers.h"

/* The specification's Paeth predictor, rearranged so that no step needs more than eight bits. */
static inline uint8_t png_paeth(uint8_t left, uint8_t above, uint8_t corner)
{
    uint8_t low = MIN(left, above), high = MAX(left, above);
    uint8_t ceiling = MAX(high, corner), floor = MIN(low, corner);
    uint8_t headroom = (uint8_t)(ceiling - corner), depth = (uint8_t)(corner - floor);
    uint8_t nearer = MIN(headroom, depth), farther = MAX(headroom, depth);
    uint8_t opposite = headroom == nearer ? low : high;
    return nearer <= (uint8_t)(farther - nearer) ? opposite : corner;
}
