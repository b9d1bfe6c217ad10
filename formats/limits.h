/* The largest pictures that the readers take. They refuse more from the header alone. */
#pragma once

enum {
    PICTURE_MAX_SIDE = 16384,
    PICTURE_MAX_PIXELS = 8192 * 8192, /* two 8K frames */
};
