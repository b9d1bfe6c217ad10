/* The largest pictures that the readers take. They refuse more from the header alone. */
#pragma once

#include "base/error.h"

enum {
    PICTURE_MAX_SIDE = 16384,
    PICTURE_MAX_PIXELS = 8192 * 8192, /* two 8K frames */
};

/* Refuses a size that is empty or past the limits. */
bool picture_check_size(long long width, long long height, struct error *error);
