/* What the two halves of a survey share: a decoded frame's pixels, and grids of places in it. */
#pragma once

#include "base/half.h"
#include "base/numbers.h"
#include "base/random.h"
#include "engine/check/survey.h"
#include "shaders/planes.h"

struct frame {
    const struct capture *capture;
    const char *planes;
};

static inline float stored_at(struct frame frame, enum buffer buffer, int channel, ivec2 pixel)
{
    const struct capture_plane *plane = &frame.capture->buffers[buffer].planes[channel];
    const void *samples = frame.planes + plane->offset;
    size_t index = (size_t)pixel.y * frame.capture->width + pixel.x;
    if (plane->type == PLANE_ABSENT)
        return 0;
    return plane->type == PLANE_HALF ? float_from_half(((const uint16_t *)samples)[index])
                                     : ((const float *)samples)[index];
}

/* What probe_keep.comp keeps, but NaN for a pixel to ignore. */
static inline float kept_at(struct frame frame, int channel, ivec2 pixel)
{
    float value = 0;
    if (channel == PROBE_DEPTH) {
        value = fabsf(stored_at(frame, BUFFER_DEPTH, 0, pixel));
    } else {
        for (int i = 0; i < 3; i++)
            value += stored_at(frame, BUFFER_COLOUR, i, pixel);
        value = isfinite(value) ? sqrtf(MAX(value, 0)) : NAN;
    }
    if (stored_at(frame, BUFFER_REACTIVE, 0, pixel) >= PROBE_REACTIVE)
        return NAN;
    return value > PROBE_LARGEST ? PROBE_LARGEST : value;
}

static inline struct survey_point point_at(struct frame frame, ivec2 pixel)
{
    return (struct survey_point){
        .depth = stored_at(frame, BUFFER_DEPTH, 0, pixel),
        .motion = {stored_at(frame, BUFFER_MOTION, 0, pixel), stored_at(frame, BUFFER_MOTION, 1, pixel)},
    };
}

static inline bool is_usable(struct survey_point point)
{
    return point.depth > -INFINITY && isfinite(point.motion[0]) && isfinite(point.motion[1]);
}

static inline ivec2 moved(ivec2 pixel, int x, int y)
{
    return (ivec2){pixel.x + x, pixel.y + y};
}

/* ---- Grids ---- */

/* A place in each square cell of an area, scattered so that no pattern in the picture lines up with them. */
struct grid {
    ivec2 area;
    int spacing, columns, count;
};

static inline struct grid grid_over(ivec2 area, int most_cells, int least_spacing)
{
    struct grid grid = {.area = area, .spacing = least_spacing};
    if (area.x < 1 || area.y < 1)
        return grid;
    for (;; grid.spacing++) {
        grid.columns = divide_up(area.x, grid.spacing);
        grid.count = grid.columns * divide_up(area.y, grid.spacing);
        if (grid.count <= most_cells)
            return grid;
    }
}

static inline ivec2 grid_place(const struct grid *grid, int cell)
{
    struct random random = {cell};
    int x = cell % grid->columns * grid->spacing;
    int y = cell / grid->columns * grid->spacing;
    x = random_int(&random, x, MIN(x + grid->spacing, grid->area.x) - 1);
    return (ivec2){x, random_int(&random, y, MIN(y + grid->spacing, grid->area.y) - 1)};
}

/* Fills in the survey's sites, once it has its points and typical motion. */
void survey_sites(struct survey *survey, struct frame frame);
