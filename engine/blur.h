/* Motion blur after the resolve: TileMax, NeighborMax and a depth-aware reconstruction filter. */
#pragma once

#include "engine/ring.h"

struct blur_settings {
    float shutter; /* the fraction of the frame interval that is exposed, centred, 0 to 2; 0 is off */
    int tile_size; /* output pixels, 2 to 128 */
    int reach;     /* tiles that a streak may cover on each side of its pixel, 1 to 8 */
    int samples;   /* the most for one pixel, 4 to 256; short streaks take fewer */
};

extern const struct blur_settings BLUR_DEFAULTS;

/* The device memory that blur_create takes. `size` is the resolved picture's. */
uint64_t blur_bytes(const struct blur_settings *settings, ivec2 size);

struct blur;

/* Needed only with a shutter above 0, or for the tile images. */
struct blur *blur_create(struct gpu_scope *scope, const struct blur_settings *settings,
                         const struct ring *ring, ivec2 size, struct error *error);
void blur_destroy(struct blur *blur); /* accepts NULL */

/* Read-only, and valid until the next blur_apply. */
struct blurred {
    const struct gpu_image *colour; /* rgba32f; the source itself where nothing was to be done */

    /* rgba32f, a texel for each tile of tile_size output pixels, whatever the shutter. xy is the fastest
     * motion, in output pixels a frame, of the tile and of the tiles whose streaks reach it; zw is the
     * motion that goes farthest across that one. */
    const struct gpu_image *tile_max, *neighbour_max;
};

/* `source` is the rgba32f resolved picture of `frame`, which must still be in the ring. `at_cut` says that
 * the log marks the frame as a cut: its vectors lead to another shot, so it is left sharp. */
struct blurred blur_apply(struct blur *blur, struct gpu_commands *commands, const struct ring_frame *frame,
                          bool at_cut, const struct gpu_image *source);
