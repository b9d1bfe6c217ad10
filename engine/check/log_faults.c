#include "engine/check/log_faults.h"

#include "base/numbers.h"
#include "engine/camera.h"

static void find_depth_direction(struct problems *problems, const struct log_frame *frame,
                                 const struct convention *convention)
{
    struct clip_planes planes;
    bool is_buffer = convention->depth_kind == DEPTH_DEVICE || convention->depth_kind == DEPTH_REVERSED;
    if (!is_buffer || convention->origin[CONVENTION_DEPTH_KIND] != ORIGIN_LOG ||
        !camera_clip_planes(frame, &planes) ||
        planes.is_reversed == (convention->depth_kind == DEPTH_REVERSED))
        return;
    problems_add(
        problems, "log-depth-direction", false,
        "the log contradicts itself: it says that depth is %sreversed, but its matrices are %sreversed%s; "
        "unless the depth files were converted, use --depth-kind %s",
        planes.is_reversed ? "not " : "", planes.is_reversed ? "" : "not ",
        isinf(planes.far) ? ", with an infinite far plane" : "", planes.is_reversed ? "reversed" : "device");
}

static void find_aspect(struct problems *problems, const struct log_frame *frame, ivec2 size)
{
    if (!frame->has_projection || size.x == 0)
        return;
    double aspect = fabs(frame->projection.m[1][1] / frame->projection.m[0][0]);
    /* A side may have been rounded to whole pixels. */
    if (fabs(log(aspect * size.y / size.x)) > 0.02 + 1.0 / MIN(size.x, size.y))
        problems_add(
            problems, "log-aspect", false,
            "the log's projection is %.3g times as wide as high, and the %dx%d pictures %.3g times; unless "
            "their pixels are not square, the log belongs to other pictures",
            aspect, size.x, size.y, (double)size.x / size.y);
}

static void find_wide_jitter(struct problems *problems, const struct log_frame *frames, int count,
                             const struct convention *convention, ivec2 size)
{
    for (int i = 0; i < count; i++) {
        double jitter[2];
        convention_jitter(convention, frames[i].number, frames[i].jitter, size.x, size.y, jitter);
        if (fabs(jitter[0]) <= 1.001 && fabs(jitter[1]) <= 1.001)
            continue;
        problems_add(problems, "log-jitter-range", false,
                     "frame %d: the jitter is (%.3g, %.3g) pixels, outside its pixel; check --jitter-unit",
                     frames[i].number, jitter[0], jitter[1]);
        return;
    }
}

/* Where a camera's axis meets the picture, in clip units. */
static double *lens_shift(struct log_frame *frame, int axis)
{
    return &frame->projection.m[axis][camera_is_orthographic(frame) ? 3 : 2];
}

/* No lens is shifted back and forth by part of a pixel from frame to frame. */
static bool are_projections_jittered(struct log_frame *frames, int count, int width)
{
    int reversals = 0;
    double last_step = 0;
    for (int i = 1; i < count; i++) {
        double step = (*lens_shift(&frames[i], 0) - *lens_shift(&frames[i - 1], 0)) * width / 2;
        if (!frames[i].has_projection || !frames[i - 1].has_projection || fabs(step) > 2)
            return false;
        reversals += step * last_step < -0.005;
        last_step = step;
    }
    return reversals >= 2 && 3 * reversals >= count;
}

void steady_projections(struct problems *problems, struct log_frame *frames, int count, int width)
{
    if (!are_projections_jittered(frames, count, width))
        return;
    for (int axis = 0; axis < 2; axis++) {
        double mean = 0;
        for (int i = 0; i < count; i++)
            mean += *lens_shift(&frames[i], axis) / count;
        for (int i = 0; i < count; i++)
            *lens_shift(&frames[i], axis) = mean;
    }
    problems_add(
        problems, "log-jittered-projection", false,
        "the log's projections have the jitter in them, which is taken out; log them before it is added");
}

void find_log_faults(struct problems *problems, const struct log_frame *frames, int count,
                     const struct convention *convention, ivec2 size)
{
    if (count == 0)
        return;
    find_depth_direction(problems, &frames[0], convention);
    find_aspect(problems, &frames[0], size);
    find_wide_jitter(problems, frames, count, convention, size);
}
