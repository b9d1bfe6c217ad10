#include "engine/diff/meter.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/numbers.h"
#include "engine/diff/flip.h"
#include "engine/diff/tally.h"
#include "shaders/diff_compare.h"
#include "shaders/diff_flicker.h"
#include "shaders/diff_ghosting.h"
#include "shaders/diff_heat.h"
#include "shaders/diff_linear.h"
#include "shaders/diff_region.h"
#include "shaders/diff_ssim.h"

enum {
    /* Ghosting's mean is over at least this many pixels, so that a stray few cannot fail a frame. */
    LEAST_UNCOVERED = 64
};

struct meter {
    struct meter_plan plan;
    bool keeps_images;
    struct readback tallies;
    struct gpu_image *stored[SIDE_COUNT], *errors;
    struct gpu_image *linear[SIDE_COUNT]; /* the stored images themselves, for HDR */
    struct gpu_image *rows;               /* between the two passes of SSIM, then of FLIP */
    struct gpu_image *last_error, *heat;
    struct map maps[METRIC_COUNT];
    struct readback histogram;
    struct flip flip;

    unsigned mapped;     /* the metrics whose maps hold the last frame */
    bool has_last_error; /* otherwise the last frame had none */
};

/* ---- Resources ---- */

static bool plans(const struct meter *meter, enum metric metric)
{
    return meter->plan.metrics & METRIC_BIT(metric);
}

static bool create_images(struct meter *meter, struct gpu_scope *scope, struct error *error)
{
    const struct meter_plan *plan = &meter->plan;
    ivec2 kept = meter->keeps_images ? plan->size : (ivec2){1, 1};
    bool converts = !plan->is_hdr && (plan->draws || plans(meter, METRIC_FLIP));
    const struct {
        struct gpu_image **image;
        enum gpu_format format;
        int layers;
        bool needed;
    } images[] = {
        {&meter->stored[SIDE_REFERENCE], GPU_RGBA32F, 0, true},
        {&meter->stored[SIDE_TEST], GPU_RGBA32F, 0, true},
        {&meter->errors, GPU_R32F, 0, true},
        {&meter->linear[SIDE_REFERENCE], GPU_RGBA32F, 0, converts},
        {&meter->linear[SIDE_TEST], GPU_RGBA32F, 0, converts},
        {&meter->rows, GPU_RGBA32F, 4, plans(meter, METRIC_SSIM) || plans(meter, METRIC_FLIP)},
        {&meter->last_error, GPU_RGBA32F, 0, plans(meter, METRIC_FLICKER)},
        {&meter->heat, GPU_RGBA32F, 0, plan->draws},
    };
    for (size_t i = 0; i < COUNT_OF(images); i++) {
        if (!images[i].needed)
            continue;
        const struct gpu_image_shape shape = {images[i].format, kept.x, kept.y, .layers = images[i].layers};
        *images[i].image = gpu_image_create(scope, shape, error);
        if (!*images[i].image)
            return false;
    }
    for (int side = 0; side < SIDE_COUNT && plan->is_hdr; side++)
        meter->linear[side] = meter->stored[side];
    return true;
}

struct meter *meter_create(struct gpu_scope *scope, const struct meter_plan *plan, struct error *error)
{
    struct meter *meter = NEW(struct meter);
    meter->plan = *plan;
    meter->keeps_images = plan->draws || plan->metrics & ~BASIC_METRICS;
    flip_design(&meter->flip, plan->pixels_per_degree);

    int groups = divide_up(plan->size.x * plan->size.y, DIFF_COMPARE_GROUP * TALLY_PIXELS);
    size_t tally_bytes = sizeof(struct tally) * DIFF_COMPARE_GROUP * groups;
    bool ok =
        readback_create(&meter->tallies, scope, tally_bytes, error) && create_images(meter, scope, error);
    for (int metric = METRIC_REGION; ok && metric < METRIC_COUNT; metric++)
        ok = !plans(meter, metric) || map_create(&meter->maps[metric], scope, plan->size, error);
    if (ok && plan->is_hdr && plans(meter, METRIC_FLIP))
        ok = histogram_create(&meter->histogram, scope, error);
    if (ok)
        return meter;
    meter_destroy(meter);
    return NULL;
}

void meter_destroy(struct meter *meter)
{
    free(meter);
}

/* ---- Passes ---- */

static void record_compare(const struct meter *meter, struct gpu_commands *commands,
                           const struct meter_frame *frame)
{
    struct diff_compare_params params = {.size = meter->plan.size, .tolerance = meter->plan.tolerance};
    struct gpu_dispatch pass = {
        .shader = &diff_compare_comp,
        .width = (int)(meter->tallies.device->size / sizeof(struct tally)),
        .constants = {[DIFF_COMPARE_KEEPS] = meter->keeps_images},
        .bindings = {[DIFF_COMPARE_TALLIES] = GPU_BUFFER(meter->tallies.device),
                     [DIFF_COMPARE_REFERENCE] = GPU_IMAGE(meter->stored[SIDE_REFERENCE]),
                     [DIFF_COMPARE_TEST] = GPU_IMAGE(meter->stored[SIDE_TEST]),
                     [DIFF_COMPARE_ERRORS] = GPU_IMAGE(meter->errors)},
        GPU_PARAMS(params),
    };
    for (int plane = 0; plane < 8; plane++) {
        const struct plane_set *planes = &frame->planes[plane / 4];
        params.planes[plane] = frame->buffer->address + planes->offsets[plane % 4];
        pass.constants[DIFF_COMPARE_TYPES + plane] = planes->types[plane % 4];
    }
    gpu_dispatch(commands, &pass);
    readback_record(&meter->tallies, commands);
}

static void record_linear(const struct meter *meter, struct gpu_commands *commands, enum side side)
{
    const struct diff_linear_params params = {meter->plan.size};
    gpu_dispatch(commands, &(struct gpu_dispatch){
                               .shader = &diff_linear_comp,
                               .width = params.size.x,
                               .height = params.size.y,
                               .bindings = {[DIFF_LINEAR_SOURCE] = GPU_IMAGE(meter->stored[side]),
                                            [DIFF_LINEAR_TARGET] = GPU_IMAGE(meter->linear[side])},
                               GPU_PARAMS(params),
                           });
}

static void record_region(const struct meter *meter, struct gpu_commands *commands)
{
    const struct diff_region_params params = {meter->plan.size};
    gpu_dispatch(commands, &(struct gpu_dispatch){
                               .shader = &diff_region_comp,
                               .width = params.size.x,
                               .height = divide_up(params.size.y, REGION_STRIP),
                               .bindings = {[DIFF_REGION_ERRORS] = GPU_IMAGE(meter->errors),
                                            [DIFF_REGION_MAP] = GPU_IMAGE(meter->maps[METRIC_REGION].image)},
                               GPU_PARAMS(params),
                           });
}

static void record_ssim(const struct meter *meter, struct gpu_commands *commands, int channels)
{
    const struct diff_ssim_params params = {meter->plan.size, channels};
    gpu_dispatch(commands, &(struct gpu_dispatch){
                               .shader = &diff_ssim_rows_comp,
                               .width = params.size.y,
                               .height = divide_up(params.size.x, SSIM_STRIP),
                               .bindings = {[DIFF_SSIM_MOMENTS] = GPU_IMAGE(meter->rows),
                                            [DIFF_SSIM_REFERENCE] = GPU_IMAGE(meter->stored[SIDE_REFERENCE]),
                                            [DIFF_SSIM_TEST] = GPU_IMAGE(meter->stored[SIDE_TEST])},
                               GPU_PARAMS(params),
                           });
    gpu_dispatch(commands, &(struct gpu_dispatch){
                               .shader = &diff_ssim_comp,
                               .width = params.size.x,
                               .height = divide_up(params.size.y, SSIM_STRIP),
                               .bindings = {[DIFF_SSIM_MOMENTS] = GPU_IMAGE(meter->rows),
                                            [DIFF_SSIM_MAP] = GPU_IMAGE(meter->maps[METRIC_SSIM].image)},
                               GPU_PARAMS(params),
                           });
}

/* The reference chooses the exposures, unless it is black. */
static bool choose_exposures(const struct meter *meter, struct gpu_commands *commands,
                             struct exposures *exposures, struct error *error)
{
    for (int side = 0; side < SIDE_COUNT && exposures->count == 0; side++)
        if (!exposures_find(&meter->histogram, commands, meter->linear[side], exposures, error))
            return false;
    exposures->count = MAX(exposures->count, 1);
    return true;
}

static bool record_flip(const struct meter *meter, struct gpu_commands *commands, bool is_transparent,
                        struct scores *scores, struct error *error)
{
    struct flip_job job = {
        .pictures = {meter->linear[SIDE_REFERENCE], meter->linear[SIDE_TEST]},
        .rows = meter->rows,
        .map = meter->maps[METRIC_FLIP].image,
        .is_transparent = is_transparent,
    };
    if (meter->plan.is_hdr && !choose_exposures(meter, commands, &job.exposures, error))
        return false;
    scores->first_exposure = job.exposures.first;
    scores->last_exposure = job.exposures.last;
    scores->exposure_count = job.exposures.count;
    flip_record(&meter->flip, commands, &job);
    return true;
}

static void record_flicker(const struct meter *meter, struct gpu_commands *commands)
{
    const struct diff_flicker_params params = {meter->plan.size, meter->has_last_error};
    gpu_dispatch(commands,
                 &(struct gpu_dispatch){
                     .shader = &diff_flicker_comp,
                     .width = params.size.x,
                     .height = params.size.y,
                     .constants = {[DIFF_FLICKER_IS_HDR] = meter->plan.is_hdr},
                     .bindings = {[DIFF_FLICKER_REFERENCE] = GPU_IMAGE(meter->stored[SIDE_REFERENCE]),
                                  [DIFF_FLICKER_TEST] = GPU_IMAGE(meter->stored[SIDE_TEST]),
                                  [DIFF_FLICKER_HISTORY] = GPU_IMAGE(meter->last_error),
                                  [DIFF_FLICKER_MAP] = GPU_IMAGE(meter->maps[METRIC_FLICKER].image)},
                     GPU_PARAMS(params),
                 });
}

static void record_ghosting(const struct meter *meter, struct gpu_commands *commands,
                            const struct uncovering *uncovering)
{
    const struct diff_ghosting_params params = {
        .depth_scale = uncovering->frame.depth_step.scale,
        .depth_offset = uncovering->frame.depth_step.offset,
        .size = meter->plan.size,
        .capture_size = {uncovering->ring->layout.width, uncovering->ring->layout.height},
        .jitter = uncovering->frame.jitter,
        .last_jitter = uncovering->previous.jitter,
        .layer = uncovering->frame.layer,
        .last_layer = uncovering->previous.layer,
        .is_cut = uncovering->is_cut,
    };
    ring_dispatch(uncovering->ring, commands,
                  (struct gpu_dispatch){
                      .shader = &diff_ghosting_comp,
                      .width = params.size.x,
                      .height = params.size.y,
                      .constants = {[DIFF_GHOSTING_IS_HDR] = meter->plan.is_hdr},
                      .bindings = {[DIFF_GHOSTING_REFERENCE] = GPU_IMAGE(meter->stored[SIDE_REFERENCE]),
                                   [DIFF_GHOSTING_TEST] = GPU_IMAGE(meter->stored[SIDE_TEST]),
                                   [DIFF_GHOSTING_MAP] = GPU_IMAGE(meter->maps[METRIC_GHOSTING].image)},
                      GPU_PARAMS(params),
                  });
}

/* ---- Scores ---- */

/* Returns whether alpha counts as a channel. Where it is 1 throughout it would only dilute the means. */
static bool score_basics(const struct meter *meter, struct scores *scores)
{
    struct total total = tally_total(&meter->tallies, meter->plan.size.x);
    double pixels = (double)meter->plan.size.x * meter->plan.size.y;
    bool is_transparent = total.sums[COMPARE_TRANSPARENT] > 0;
    scores->different = (int)total.sums[COMPARE_DIFFERENT];
    scores->lone_nans[SIDE_REFERENCE] = (int)total.sums[COMPARE_NAN_IN_REFERENCE];
    scores->lone_nans[SIDE_TEST] = (int)total.sums[COMPARE_NAN_IN_TEST];
    scores->lone_infinities = (int)total.sums[COMPARE_LONE_INFINITY];
    scores->shared_nans = (int)total.sums[COMPARE_NAN_IN_BOTH];
    scores->mean_square = total.sums[COMPARE_SQUARES] / (pixels * (is_transparent ? 4 : 3));

    /* A difference too small for the device's arithmetic must still fail a limit of 0. */
    double off = total.sums[meter->plan.tolerance > 0 ? COMPARE_PAST_TOLERANCE : COMPARE_DIFFERENT];
    scores->values[METRIC_MAX_ERROR] = scores->different ? fmaxf(total.peak, FLT_TRUE_MIN) : 0;
    scores->values[METRIC_OFF_PERCENT] = (float)(100 * off / pixels);
    scores->values[METRIC_PSNR] = psnr_of(scores->mean_square);
    for (int metric = 0; metric < METRIC_REGION; metric++)
        scores->places[metric] = total.place;
    return is_transparent;
}

static float score_of_map(enum metric metric, const struct total *total)
{
    double count = total->sums[MAP_COUNT];
    if (count == 0)
        return NAN;
    if (isnan(total->sums[MAP_SUM])) /* arithmetic that broke down must fail, and not go unmeasured */
        return METRICS[metric].higher_is_better ? -INFINITY : INFINITY;
    switch (metric) {
    case METRIC_REGION:
        return total->peak;
    case METRIC_SSIM:
        return (float)(1 - total->sums[MAP_SUM] / count);
    case METRIC_FLICKER:
        return (float)sqrt(total->sums[MAP_SQUARES] / count);
    case METRIC_GHOSTING:
        return (float)(total->sums[MAP_SUM] / MAX(count, LEAST_UNCOVERED));
    default:
        return (float)(total->sums[MAP_SUM] / count);
    }
}

static bool score_maps(const struct meter *meter, struct gpu_commands *commands, struct scores *scores,
                       struct error *error)
{
    for (int metric = 0; metric < METRIC_COUNT; metric++)
        if (meter->mapped & METRIC_BIT(metric))
            map_record_tally(&meter->maps[metric], commands);
    if (!commands_flush(commands, error))
        return false;
    for (int metric = 0; metric < METRIC_COUNT; metric++) {
        if (meter->mapped & METRIC_BIT(metric)) {
            struct total total = tally_total(&meter->maps[metric].tallies, meter->plan.size.x);
            scores->values[metric] = score_of_map(metric, &total);
            scores->places[metric] = total.place;
        }
    }
    return true;
}

/* The maps whose scores are not already known. Flicker's pass also keeps the error for the next frame. */
static unsigned maps_needed(const struct meter *meter, const struct meter_frame *frame, bool differs)
{
    unsigned needed = differs ? ALL_METRICS & ~BASIC_METRICS & ~METRIC_BIT(METRIC_GHOSTING) : 0;
    if (meter->has_last_error)
        needed |= METRIC_BIT(METRIC_FLICKER);
    if (frame->uncovering)
        needed |= METRIC_BIT(METRIC_GHOSTING);
    return needed & frame->metrics & meter->plan.metrics;
}

bool meter_measure(struct meter *meter, struct gpu_commands *commands, const struct meter_frame *frame,
                   struct scores *scores, struct error *error)
{
    *scores = scores_of_equal(meter->plan.size, frame->metrics, frame->follows);
    meter->has_last_error &= frame->follows;
    if (frame->known_equal && !meter->plan.draws && !maps_needed(meter, frame, false))
        return true;

    record_compare(meter, commands, frame);
    if (!commands_flush(commands, error))
        return false;
    bool is_transparent = score_basics(meter, scores);
    if (!meter->keeps_images)
        return true;

    unsigned needed = maps_needed(meter, frame, scores->different > 0);
    if (!meter->plan.is_hdr && (meter->plan.draws || needed & METRIC_BIT(METRIC_FLIP)))
        for (int side = 0; side < SIDE_COUNT; side++)
            record_linear(meter, commands, side);
    if (needed & METRIC_BIT(METRIC_FLIP) && !record_flip(meter, commands, is_transparent, scores, error))
        return false;
    if (needed & METRIC_BIT(METRIC_REGION))
        record_region(meter, commands);
    if (needed & METRIC_BIT(METRIC_SSIM))
        record_ssim(meter, commands, is_transparent ? 4 : 3);
    if (needed & METRIC_BIT(METRIC_FLICKER))
        record_flicker(meter, commands);
    if (needed & METRIC_BIT(METRIC_GHOSTING))
        record_ghosting(meter, commands, frame->uncovering);

    meter->has_last_error = needed & METRIC_BIT(METRIC_FLICKER) && scores->different > 0;
    meter->mapped = frame->follows ? needed : needed & ~METRIC_BIT(METRIC_FLICKER);
    return score_maps(meter, commands, scores, error);
}

/* ---- Pictures ---- */

const struct gpu_image *meter_picture(const struct meter *meter, enum side side)
{
    return meter->linear[side];
}

const struct gpu_image *meter_record_heat(const struct meter *meter, struct gpu_commands *commands,
                                          enum metric metric)
{
    bool is_mapped = meter->mapped & METRIC_BIT(metric);
    const struct diff_heat_params params = {
        .size = meter->plan.size,
        .scale = is_mapped || METRIC_BIT(metric) & BASIC_METRICS ? heat_scale_of(metric) : HEAT_BLANK,
    };
    gpu_dispatch(commands, &(struct gpu_dispatch){
                               .shader = &diff_heat_comp,
                               .width = params.size.x,
                               .height = params.size.y,
                               .bindings = {[DIFF_HEAT_MAP] = GPU_IMAGE(is_mapped ? meter->maps[metric].image
                                                                                  : meter->errors),
                                            [DIFF_HEAT_ERRORS] = GPU_IMAGE(meter->errors),
                                            [DIFF_HEAT_TARGET] = GPU_IMAGE(meter->heat)},
                               GPU_PARAMS(params),
                           });
    return meter->heat;
}
