#include "engine/diff/flip.h"

#include <assert.h>
#include <math.h>

#include "base/numbers.h"

/* The eye's contrast sensitivity as the paper fits it: sums of a sqrt(pi / b) exp(-pi^2 x^2 / b), with x in
 * degrees. Y and Cx have one term, and Cz two. */
static const struct {
    double a, b;
} SENSITIVITY[4] = {{1, 0.0047}, {1, 0.0053}, {34.1, 0.04}, {13.5, 0.025}};

static const double FEATURE_WIDTH = 0.082; /* degrees */

/* Scales the positive weights to add up to 1 and the negative ones to -1. Returns what the former came to. */
static double normalise(double weights[FLIP_MAX_TAPS])
{
    double positive = 0, negative = 0;
    for (int tap = 0; tap < FLIP_MAX_TAPS; tap++)
        *(weights[tap] > 0 ? &positive : &negative) += fabs(weights[tap]);
    for (int tap = 0; tap < FLIP_MAX_TAPS; tap++)
        if (weights[tap] != 0)
            weights[tap] /= weights[tap] > 0 ? positive : negative;
    return positive;
}

static void design_colour(struct flip *flip, double pixels_per_degree)
{
    double weights[4][FLIP_MAX_TAPS] = {0}, volumes[4];
    for (int term = 0; term < 4; term++) {
        for (int x = -flip->radius; x <= flip->radius; x++)
            weights[term][x + flip->radius] =
                exp(-pow(M_PI * x / pixels_per_degree, 2) / SENSITIVITY[term].b);
        volumes[term] =
            SENSITIVITY[term].a * sqrt(M_PI / SENSITIVITY[term].b) * pow(normalise(weights[term]), 2);
    }
    /* Cz's terms share the weight by their volumes. Rows and columns each apply the root of that share. */
    double wide_share = volumes[2] / (volumes[2] + volumes[3]);
    for (int tap = 0; tap < FLIP_MAX_TAPS; tap++)
        flip->filters.colour[tap] = (vec4){(float)weights[0][tap], (float)weights[1][tap],
                                           (float)(sqrt(wide_share) * weights[2][tap]),
                                           (float)(sqrt(1 - wide_share) * weights[3][tap])};
}

/* Edges and points are found by a Gaussian's first and second derivatives. */
static void design_features(struct flip *flip, double pixels_per_degree)
{
    double sigma = 0.5 * FEATURE_WIDTH * pixels_per_degree;
    int reach = (int)ceil(3 * sigma);
    double smooth[FLIP_MAX_TAPS] = {0}, edge[FLIP_MAX_TAPS] = {0}, point[FLIP_MAX_TAPS] = {0};
    for (int x = -reach; x <= reach; x++) {
        int tap = x + flip->radius;
        smooth[tap] = exp(-0.5 * pow(x / sigma, 2));
        edge[tap] = -x * smooth[tap];
        point[tap] = (pow(x / sigma, 2) - 1) * smooth[tap];
    }
    normalise(smooth);
    normalise(edge);
    normalise(point);
    for (int tap = 0; tap < FLIP_MAX_TAPS; tap++)
        flip->filters.features[tap] =
            (vec4){(float)edge[tap], (float)smooth[tap], (float)point[tap], (float)smooth[tap]};
}

void flip_design(struct flip *flip, float pixels_per_degree)
{
    /* Three sigmas of the widest Gaussian, which covers the features too. */
    flip->radius = (int)ceil(3 * sqrt(SENSITIVITY[2].b / 2) / M_PI * pixels_per_degree);
    assert(flip->radius <= FLIP_MAX_RADIUS);
    design_colour(flip, pixels_per_degree);
    design_features(flip, pixels_per_degree);
}

static void record_view(const struct flip *flip, struct gpu_commands *commands, const struct flip_job *job,
                        struct diff_flip_params params)
{
    struct gpu_dispatch pass = {
        .shader = &diff_flip_rows_comp,
        .width = params.size.y,
        .height = divide_up(params.size.x, FLIP_STRIP),
        .constants = {[DIFF_FLIP_RADIUS] = flip->radius, [DIFF_FLIP_IS_HDR] = job->exposures.count > 0},
        .bindings =
            {[DIFF_FLIP_FILTERS] = GPU_UNIFORMS(flip->filters), [DIFF_FLIP_ROWS] = GPU_IMAGE(job->rows)},
        GPU_PARAMS(params),
    };
    for (params.side = 0; params.side < SIDE_COUNT; params.side++) {
        pass.bindings[DIFF_FLIP_PICTURE] = GPU_IMAGE(job->pictures[params.side]);
        gpu_dispatch(commands, &pass);
    }
    pass.shader = &diff_flip_comp;
    pass.width = params.size.x;
    pass.height = divide_up(params.size.y, FLIP_STRIP);
    pass.constants[DIFF_FLIP_IS_HDR] = false;
    pass.bindings[DIFF_FLIP_MAP] = GPU_IMAGE(job->map);
    gpu_dispatch(commands, &pass);
}

void flip_record(const struct flip *flip, struct gpu_commands *commands, const struct flip_job *job)
{
    const struct exposures *range = &job->exposures;
    struct diff_flip_params params = {.size = {job->map->shape.width, job->map->shape.height},
                                      .is_first = true};
    for (int step = 0; step < MAX(range->count, 1); step++) {
        float along = (float)step / (float)MAX(range->count - 1, 1);
        params.exposure = exp2f(fminf(range->first + along * (range->last - range->first), 127));
        for (int background = 0; background <= job->is_transparent; background++) {
            params.background = (float)background;
            record_view(flip, commands, job, params);
            params.is_first = false;
        }
    }
}
