/* Faults that show in the stored values alone. */
#include "engine/check/faults.h"

#include "engine/conversion.h"
#include "shaders/planes.h"

/* ---- Precision ---- */

static void measure_depth_step(struct precision *precision, const struct sample *sample,
                               const struct stored_values *values, const struct convention *convention)
{
    const struct log_frame *frame = &sample->capture->frames[sample->frames[0].index];
    struct depth_conversion how = conversion_of(sample->capture, convention, frame, NULL).depth;
    /* The derivative of the curve, times the step of the stored value. */
    double t = fabsf(values->median_depth - how.origin);
    double divisor = how.curve.z * t + how.curve.w;
    precision->depth = (how.curve.x * t + how.curve.y) / divisor;
    precision->depth_step = fabsf(how.curve.x * how.curve.w - how.curve.y * how.curve.z) /
                            (divisor * divisor) *
                            (isnan(t) ? NAN : plane_step(values->depth_type, values->median_depth));
}

static double motion_step(const struct capture *capture, const struct convention *convention, int type)
{
    struct motion_decoding decoding = convention_motion_decoding(convention, capture->width, capture->height);
    double step = 0;
    /* A bias of 0.5 has steps twice as long on one side as on the other. */
    for (int pixels = -1; pixels <= 1; pixels += 2) {
        float stored[2] = {(float)pixels, (float)pixels};
        motion_encode(&decoding, stored);
        float next[2] = {stored[0] + plane_step(type, stored[0]), stored[1] + plane_step(type, stored[1])};
        motion_decode(&decoding, stored);
        motion_decode(&decoding, next);
        step = fmax(step, fmaxf(fabsf(next[0] - stored[0]), fabsf(next[1] - stored[1])));
    }
    return step;
}

struct precision find_coarse_values(struct problems *problems, const struct sample *sample,
                                    const struct stored_values *values, const struct convention *convention)
{
    struct precision precision = {.motion_step = NAN};
    measure_depth_step(&precision, sample, values, convention);
    if (precision.depth_step > 0.01 * precision.depth)
        problems_add(
            problems, "coarse-depth", false,
            "depth comes in steps of %.3g scene units at a distance of %.3g, so surfaces closer together "
            "than that cannot be told apart; save it as 32-bit float",
            precision.depth_step, precision.depth);
    if (convention->motion_source == MOTION_FROM_CAMERA)
        return precision;
    precision.motion_step = motion_step(sample->capture, convention, values->motion_type);
    if (precision.motion_step > 0.1)
        problems_add(
            problems, "coarse-motion", precision.motion_step > 0.5,
            "motion comes in steps of %.2f pixels, which %s; save it as 32-bit float, or use the camera's "
            "motion alone with --motion-source camera",
            precision.motion_step,
            precision.motion_step > 0.5 ? "is too coarse to resolve" : "softens the result");
    return precision;
}

/* ---- Alpha ---- */

/* Premultiplied light may lack coverage here and there, as a glow does, but not on nearly every surface. */
bool find_false_alpha(struct problems *problems, const struct sample *sample)
{
    struct alpha_counts sum = {0};
    for (int i = 0; i < sample->frame_count; i++) {
        const struct alpha_counts *counts = &sample->frames[i].survey->alpha;
        sum.lit += counts->lit;
        sum.hidden += counts->hidden;
        sum.lit_surfaces += counts->lit_surfaces;
        sum.hidden_surfaces += counts->hidden_surfaces;
        sum.out_of_range += counts->out_of_range;
    }
    bool hides = (sum.lit > 0 && sum.hidden == sum.lit) || 10 * sum.hidden_surfaces > 9 * sum.lit_surfaces;
    bool is_data = 4 * sum.out_of_range > sum.lit;
    if (hides || is_data)
        problems_add(
            problems, "false-alpha", false,
            "colour's alpha is %s where things show, so it is not coverage: PNG and rgba outputs are "
            "opaque, and EXR keeps it unless --no-alpha is given",
            is_data ? "outside 0..1" : "0");
    return hides || is_data;
}
