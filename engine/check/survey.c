#include "engine/check/survey.h"

#include <stdlib.h>

#include "engine/check/survey_frame.h"
#include "engine/conversion.h"

static int compare_floats(const void *a, const void *b)
{
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

float quantile(float *values, int count, double share)
{
    if (count == 0)
        return NAN;
    qsort(values, count, sizeof(float), compare_floats);
    return values[lround(share * (count - 1))];
}

static float typical_motion(const struct survey *survey, int axis)
{
    float values[SURVEY_POINTS];
    int count = 0;
    for (int i = 0; i < survey->point_count; i++)
        if (is_usable(survey->points[i]) && is_solid_depth(survey->points[i].depth))
            values[count++] = survey->points[i].motion[axis];
    return quantile(values, count, 0.5);
}

void survey_points(struct survey *survey, const struct capture *capture, const void *planes)
{
    struct grid grid = grid_over((ivec2){capture->width, capture->height}, SURVEY_POINTS, 1);
    survey->point_count = grid.count;
    for (int i = 0; i < grid.count; i++)
        survey->points[i] = point_at((struct frame){capture, planes}, grid_place(&grid, i));
}

static void count_flat_place(struct survey *survey, struct frame frame, ivec2 pixel, ivec2 step)
{
    /* Four in a row, so that a chance fit of three does not count. */
    double depths[4];
    if (pixel.x + 3 * step.x >= frame.capture->width || pixel.y + 3 * step.y >= frame.capture->height)
        return;
    for (int i = 0; i < 4; i++) {
        depths[i] = fabsf(stored_at(frame, BUFFER_DEPTH, 0, moved(pixel, i * step.x, i * step.y)));
        if (!is_solid_depth((float)depths[i]))
            return;
    }
    double even_miss = 0;
    double reciprocal_miss = 0;
    for (int i = 1; i < 3; i++) {
        double sum = depths[i - 1] + depths[i + 1];
        even_miss += fabs(depths[i] - sum / 2);
        reciprocal_miss += fabs(depths[i] - 2 * depths[i - 1] * depths[i + 1] / sum);
    }
    double rounding = plane_step(frame.capture->buffers[BUFFER_DEPTH].planes[0].type, (float)depths[1]);
    survey->even_places += reciprocal_miss > 8 * even_miss + 8 * rounding;
    survey->reciprocal_places += even_miss > 8 * reciprocal_miss + 8 * rounding;
}

static bool is_plane_uniform(struct frame frame, const struct capture_plane *plane)
{
    if (plane->type == PLANE_ABSENT)
        return true;
    size_t count = (size_t)frame.capture->width * frame.capture->height;
    const uint16_t *halves = (const void *)(frame.planes + plane->offset);
    const float *floats = (const void *)halves;
    size_t i = 1;
    /* 0 and -0 are one value. */
    if (plane->type == PLANE_HALF)
        while (i < count && (halves[i] == halves[0] || ((halves[i] | halves[0]) & 0x7fff) == 0))
            i++;
    else
        while (i < count && floats[i] == floats[0])
            i++;
    return i == count;
}

static void count_alpha(struct alpha_counts *counts, struct frame frame, ivec2 pixel)
{
    if (frame.capture->buffers[BUFFER_COLOUR].plane_count < 4 ||
        !(kept_at(frame, PROBE_BRIGHTNESS, pixel) > 0))
        return;
    float alpha = stored_at(frame, BUFFER_COLOUR, 3, pixel);
    bool is_surface = is_solid_depth(stored_at(frame, BUFFER_DEPTH, 0, pixel));
    counts->lit++;
    counts->hidden += alpha == 0;
    counts->lit_surfaces += is_surface;
    counts->hidden_surfaces += is_surface && alpha == 0;
    counts->out_of_range += alpha < -0.1F || alpha > 1.1F;
}

static void survey_values(struct survey *survey, struct frame frame)
{
    const struct capture *capture = frame.capture;
    struct grid grid = grid_over((ivec2){capture->width, capture->height}, SURVEY_POINTS, 1);
    int step = MAX(capture->height / 48, 2);
    survey->alpha = (struct alpha_counts){0};
    survey->even_places = survey->reciprocal_places = 0;
    for (int i = 0; i < grid.count; i++) {
        ivec2 pixel = grid_place(&grid, i);
        count_flat_place(survey, frame, pixel, i % 2 ? (ivec2){step, 0} : (ivec2){0, step});
        count_alpha(&survey->alpha, frame, pixel);
    }
    for (int axis = 0; axis < 2; axis++)
        survey->typical_motion[axis] = typical_motion(survey, axis);
    const struct capture_plane *motion = capture->buffers[BUFFER_MOTION].planes;
    survey->is_motion_uniform = is_plane_uniform(frame, &motion[0]) && is_plane_uniform(frame, &motion[1]);
}

void survey_frame(struct survey *survey, const struct capture *capture, const void *planes)
{
    survey_points(survey, capture, planes);
    survey_values(survey, (struct frame){capture, planes});
    survey_sites(survey, (struct frame){capture, planes});
}
