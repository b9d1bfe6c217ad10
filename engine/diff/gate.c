#include "engine/diff/gate.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/numbers.h"
#include "shaders/diff_ssim.h"

struct gate gate_settle(struct gate given)
{
    if (isnan(given.tolerance))
        given.tolerance = 0;
    else if (isnan(given.limits[METRIC_OFF_PERCENT]))
        given.limits[METRIC_OFF_PERCENT] = 0;
    return given;
}

unsigned gate_metrics(const struct gate *gate)
{
    unsigned metrics = 0;
    for (int metric = 0; metric < METRIC_COUNT; metric++)
        metrics |= isnan(gate->limits[metric]) ? 0 : METRIC_BIT(metric);
    return metrics;
}

static bool check_png_limit(const char *option, float limit, struct error *error)
{
    if (limit >= 1)
        return FAIL(error, ERROR_INPUT,
                    "--%s %g would let any PNG pass: its values count from 0 to 1, and one 8-bit step is "
                    "just under 0.004",
                    option, limit);
    return true;
}

bool gate_check_limits(const struct gate *gate, const struct pair_list *list, struct error *error)
{
    for (const struct pair *pair = list->pairs; pair < list->pairs + list->count; pair++) {
        if (!pair_is_comparable(pair))
            continue;
        const struct picture_format *format = &pair->formats[SIDE_TEST];
        if (!isnan(gate->limits[METRIC_SSIM]) && MIN(format->size.x, format->size.y) <= 2 * SSIM_RADIUS)
            return FAIL(error, ERROR_INPUT,
                        "--min-ssim cannot be checked: %s is %dx%d, and SSIM needs %d a side", pair->name,
                        format->size.x, format->size.y, 2 * SSIM_RADIUS + 1);
        if (format->is_hdr)
            continue;
        if (!check_png_limit("tolerance", gate->tolerance, error))
            return false;
        for (int metric = 0; metric < METRIC_COUNT; metric++)
            if (METRICS[metric].is_in_samples &&
                !check_png_limit(METRICS[metric].limit, gate->limits[metric], error))
                return false;
    }
    return true;
}

/* ---- One pair ---- */

static bool is_worse(enum metric metric, float value, float than)
{
    return METRICS[metric].higher_is_better ? value < than : value > than;
}

bool gate_is_past(const struct gate *gate, const struct scores *scores, enum metric metric)
{
    return is_worse(metric, scores->values[metric], gate->limits[metric]);
}

static bool has_lone_non_finite(const struct scores *scores)
{
    return scores->lone_nans[SIDE_REFERENCE] || scores->lone_nans[SIDE_TEST] || scores->lone_infinities;
}

bool gate_always_fails(const struct pair *pair)
{
    return !pair_is_comparable(pair) || has_lone_non_finite(&pair->scores);
}

bool gate_passes(const struct gate *gate, const struct pair *pair)
{
    if (gate_always_fails(pair))
        return false;
    for (int metric = 0; metric < METRIC_COUNT; metric++)
        if (gate_is_past(gate, &pair->scores, metric))
            return false;
    return gate_metrics(gate) || pair->scores.different == 0;
}

/* Takes `phrase` over. */
static void add_phrase(char **text, char *phrase)
{
    if (*text) {
        char *joined = memory_printf("%s; %s", *text, phrase);
        free(*text);
        free(phrase);
        phrase = joined;
    }
    *text = phrase;
}

static void add_pixels(char **text, int count, const char *what, const char *where)
{
    if (count)
        add_phrase(text, memory_printf("%d pixel%s %s%s", count, count == 1 ? " is" : "s are", what, where));
}

char *gate_explain(const struct gate *gate, const struct pair *pair)
{
    for (int side = 0; side < SIDE_COUNT; side++)
        if (!pair->exists[side])
            return memory_printf("missing from the %s", SIDE_NAMES[side]);
    ivec2 reference = pair->formats[SIDE_REFERENCE].size, test = pair->formats[SIDE_TEST].size;
    if (!pair_is_comparable(pair))
        return memory_printf("the sizes differ: %dx%d in the reference, %dx%d in the test", reference.x,
                             reference.y, test.x, test.y);

    const struct scores *scores = &pair->scores;
    char *text = NULL;
    for (int side = 0; side < SIDE_COUNT; side++)
        add_pixels(&text, scores->lone_nans[side], "NaN only in the ", SIDE_NAMES[side]);
    add_pixels(&text, scores->lone_infinities, "infinite on one side only", "");
    for (int metric = 0; metric < METRIC_COUNT; metric++) {
        const struct metric_info *info = &METRICS[metric];
        if (gate_is_past(gate, scores, metric))
            add_phrase(&text,
                       memory_printf("%s %.5g%s is %s the limit of %g%s", info->label, scores->values[metric],
                                     info->unit, info->higher_is_better ? "under" : "over",
                                     gate->limits[metric], info->unit));
    }
    if (!gate_metrics(gate))
        add_pixels(&text, scores->different, "different", "");
    return text;
}

/* A value as an error: 0 for equal pictures, and growing with their difference. */
static double error_of(enum metric metric, double value)
{
    if (metric == METRIC_PSNR)
        return pow(10, -value / 20);
    return metric == METRIC_SSIM ? 1 - value : value;
}

/* How many times its limit a score is; NaN without either. */
static double share_of_limit(const struct gate *gate, const struct pair *pair, enum metric metric)
{
    return error_of(metric, pair->scores.values[metric]) / (error_of(metric, gate->limits[metric]) + FLT_MIN);
}

enum metric gate_culprit(const struct gate *gate, const struct pair *pair)
{
    enum metric culprit = METRIC_MAX_ERROR;
    double highest = 0;
    for (int metric = 0; metric < METRIC_COUNT && !has_lone_non_finite(&pair->scores); metric++) {
        double share = share_of_limit(gate, pair, metric);
        if (share > highest) {
            highest = share;
            culprit = metric;
        }
    }
    return culprit;
}

int gate_compare(const struct gate *gate, const struct pair *a, const struct pair *b)
{
    double keys[2][5];
    for (int i = 0; i < 2; i++) {
        const struct pair *pair = i ? b : a;
        keys[i][0] = !gate_passes(gate, pair);
        keys[i][1] = gate_always_fails(pair);
        keys[i][2] = fmax(share_of_limit(gate, pair, gate_culprit(gate, pair)), 0);
        keys[i][3] = pair->scores.mean_square;
        keys[i][4] = pair->scores.different;
    }
    for (size_t key = 0; key < COUNT_OF(keys[0]); key++)
        if (keys[0][key] != keys[1][key])
            return keys[0][key] > keys[1][key] ? 1 : -1;
    return 0;
}

/* ---- All pairs ---- */

static struct metric_summary summarise(const struct gate *gate, const struct pair_list *list,
                                       enum metric metric)
{
    struct metric_summary summary = {.overall = NAN};
    double sum = 0, weights = 0;
    for (const struct pair *pair = list->pairs; pair < list->pairs + list->count; pair++) {
        float value = pair->scores.values[metric];
        if (!pair_is_comparable(pair) || isnan(value))
            continue;
        double pixels = (double)pair->formats[SIDE_TEST].size.x * pair->formats[SIDE_TEST].size.y;
        sum += metric == METRIC_PSNR ? pixels * pair->scores.mean_square : value;
        weights += metric == METRIC_PSNR ? pixels : 1;
        summary.past += gate_is_past(gate, &pair->scores, metric);
        if (!summary.worst || is_worse(metric, value, summary.worst->scores.values[metric]))
            summary.worst = pair;
    }
    if (summary.worst && metric == METRIC_PSNR)
        summary.overall = psnr_of(sum / weights);
    else if (summary.worst)
        summary.overall =
            metric <= METRIC_REGION ? summary.worst->scores.values[metric] : (float)(sum / weights);
    return summary;
}

bool gate_judge(const struct gate *gate, const struct pair_list *list, struct verdict *verdict,
                struct error *error)
{
    *verdict = (struct verdict){0};
    for (const struct pair *pair = list->pairs; pair < list->pairs + list->count; pair++) {
        bool is_compared = pair_is_comparable(pair), differs = is_compared && pair->scores.different > 0;
        bool fails = !gate_passes(gate, pair); /* an equal frame can flicker, after one that was not */
        verdict->compared += is_compared;
        verdict->different += differs;
        verdict->failed += fails;
        if (is_compared && (differs || fails) &&
            (!verdict->worst || gate_compare(gate, pair, verdict->worst) > 0))
            verdict->worst = pair;
    }
    for (int metric = 0; metric < METRIC_COUNT; metric++) {
        verdict->metrics[metric] = summarise(gate, list, metric);
        if (!verdict->failed && !isnan(gate->limits[metric]) && !verdict->metrics[metric].worst)
            return FAIL(error, ERROR_INPUT, "--%s cannot be checked: %s", METRICS[metric].limit,
                        metric == METRIC_GHOSTING ? "the capture uncovers nothing in these frames"
                                                  : "no two frames have consecutive numbers");
    }
    return true;
}
