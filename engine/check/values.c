#include "engine/check/values.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/half.h"
#include "base/memory.h"
#include "base/numbers.h"
#include "engine/camera.h"
#include "engine/conversion.h"
#include "shaders/planes.h"

enum {
    MOST_VALUES = 2 * SAMPLE_MAX_FRAMES * SURVEY_POINTS
};

/* Floats count as halves when all are, and several neighbours are a half's step apart. `sorted` rises. */
static int true_type(int type, const float *sorted, int count)
{
    int steps = 0;
    for (int i = 0; i < count; i++) {
        if (float_from_half(half_from_float(sorted[i])) != sorted[i])
            return type;
        steps += i > 0 && sorted[i] - sorted[i - 1] == plane_step(PLANE_HALF, sorted[i - 1]);
    }
    return steps >= 2 ? PLANE_HALF : type;
}

static void note_depths(struct stored_values *values, const struct sample *sample, float *depths)
{
    int count = 0;
    for (int i = 0; i < sample->frame_count; i++) {
        const struct survey *survey = sample->frames[i].survey;
        values->even_places += survey->even_places;
        values->reciprocal_places += survey->reciprocal_places;
        for (int point = 0; point < survey->point_count; point++) {
            float depth = fabsf(survey->points[point].depth);
            values->has_depth_one |= depth == 1;
            if (is_solid_depth(depth) && depth != 1)
                depths[count++] = depth;
        }
    }
    values->median_depth = quantile(depths, count, 0.5);
    values->least_depth = count > 0 ? depths[0] : NAN;
    values->low_depth = count > 0 ? depths[count / 4] : NAN;
    values->high_depth = count > 0 ? depths[3 * count / 4] : NAN;
    values->greatest_depth = count > 0 ? depths[count - 1] : NAN;
    values->depth_type = true_type(sample->capture->buffers[BUFFER_DEPTH].planes[0].type, depths, count);
}

static void note_vectors(struct stored_values *values, const struct sample *sample, float *components)
{
    int markers[COUNT_OF(values->has_marker)] = {0};
    int points = 0;
    int count = 0;
    for (int i = 0; i < sample->frame_count; i++) {
        const struct survey *survey = sample->frames[i].survey;
        for (int point = 0; sample->frames[i].is_paired && point < survey->point_count; point++) {
            float x = survey->points[point].motion[0];
            float y = survey->points[point].motion[1];
            points++;
            markers[UNWRITTEN_ZERO] += x == 0 && y == 0 && is_solid_depth(survey->points[point].depth);
            markers[UNWRITTEN_X_ZERO] += x == 0;
            markers[UNWRITTEN_MINUS_ONE] += x == -1 && y == -1;
            markers[UNWRITTEN_ABOVE_ONE] += x == 2 && y == 0;
            if (isfinite(x) && isfinite(y) && (x != 0 || y != 0)) {
                components[count++] = x;
                components[count++] = y;
            }
        }
    }
    for (size_t marker = 0; marker < COUNT_OF(markers); marker++)
        values->has_marker[marker] = 100 * markers[marker] > points;
    float median = quantile(components, count, 0.5);
    values->may_be_biased =
        fabsf(median - 0.5F) < 0.2F && components[count / 50] > 0 && components[count - 1 - count / 50] < 1;
    values->motion_type =
        true_type(sample->capture->buffers[BUFFER_MOTION].planes[0].type, components, count);
}

struct stored_values stored_values_of(const struct sample *sample)
{
    struct stored_values values = {0};
    float *scratch = memory_zeroed(MOST_VALUES, sizeof(float));
    note_depths(&values, sample, scratch);
    note_vectors(&values, sample, scratch);
    free(scratch);
    return values;
}

PRINTF_LIKE(3) static struct depth_guess guess(int kind, bool is_certain, const char *format, ...)
{
    struct depth_guess result = {.kind = kind, .is_certain = is_certain};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(result.reason, sizeof result.reason, format, arguments);
    va_end(arguments);
    return result;
}

static bool outnumbers(int many, int few)
{
    return many >= 10 * few + 30;
}

struct depth_guess guess_depth_kind(const struct sample *sample, const struct stored_values *values,
                                    int expected)
{
    bool expects_buffer = expected == DEPTH_DEVICE || expected == DEPTH_REVERSED;
    int distance_kind = expects_buffer ? DEPTH_LINEAR : expected;
    if (!fits_depth_buffer(values))
        return guess(distance_kind, true, "values run from %.4g to %.4g, past a depth buffer's 0..1",
                     values->least_depth, values->greatest_depth);

    /* The rest holds only in perspective. */
    const struct log_frame *frame = &sample->capture->frames[sample->frames[0].index];
    if (camera_is_orthographic(frame) || isnan(values->median_depth) || expected == DEPTH_INVERSE)
        return (struct depth_guess){.kind = -1};
    if (outnumbers(values->reciprocal_places, values->even_places))
        return guess(distance_kind, frame->has_projection,
                     "1 / value changes evenly along flat surfaces at %d places, and the value itself at %d",
                     values->reciprocal_places, values->even_places);

    /* Whatever is more than twice as far as the near plane lies in the far half of a depth buffer's range. */
    int buffer_kind = values->median_depth > 0.5F ? DEPTH_DEVICE : DEPTH_REVERSED;
    bool is_crowded = values->low_depth > 0.9F || values->high_depth < 0.1F;
    if (outnumbers(values->even_places, values->reciprocal_places))
        return guess(expects_buffer && !is_crowded ? expected : buffer_kind, frame->has_projection,
                     "values around %.4g change evenly along flat surfaces at %d places, and 1 / value at %d",
                     values->median_depth, values->even_places, values->reciprocal_places);
    bool varies = values->least_depth < values->greatest_depth || values->has_depth_one;
    struct clip_planes planes;
    bool is_before_near = camera_clip_planes(frame, &planes) && values->median_depth < planes.near / 2;
    if (is_before_near || (is_crowded && (varies || frame->has_projection)))
        return guess(buffer_kind, is_crowded && expects_buffer && frame->has_projection,
                     "values lie in 0..1 and crowd around %.4g, as a depth buffer's do",
                     values->median_depth);
    return (struct depth_guess){.kind = -1};
}
