/* The summary for the terminal. Its length does not depend on the number of frames. */
#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "cli/console.h"
#include "cli/diff_report.h"

enum {
    MOST_LINES = 5 /* of one kind */
};

static const char *plural(int count)
{
    return count == 1 ? "" : "s";
}

static void print_metrics(FILE *stream, const struct diff *diff)
{
    console_print(stream, STYLE_HEADING, "%-14s %12s %12s %12s\n", "", "overall", "worst frame", "limit");
    for (int metric = 0; metric < METRIC_COUNT; metric++) {
        const struct metric_summary *summary = &diff->verdict.metrics[metric];
        if (!summary->worst)
            continue;
        const struct metric_info *info = &METRICS[metric];
        const float values[] = {summary->overall, summary->worst->scores.values[metric],
                                diff->gate.limits[metric]};
        char cells[3][32];
        for (int i = 0; i < 3; i++)
            snprintf(cells[i], sizeof(cells[i]), isnan(values[i]) ? "-" : "%.5g%s", values[i], info->unit);
        console_print(stream, STYLE_PLAIN, "%-14s %12s %12s %12s", info->label, cells[0], cells[1], cells[2]);
        if (summary->past)
            console_print(stream, STYLE_BAD, "  %d frame%s past it", summary->past, plural(summary->past));
        console_print(stream, STYLE_PLAIN, "\n");
    }
}

/* Names the frames that one side lacks, a line for each sequence. */
static void print_missing(FILE *stream, const struct pair_list *list, enum side side)
{
    int *numbers = memory_zeroed(list->count, sizeof(int));
    int lines = 0, unnamed = 0, present = 0;
    for (int i = 0; i < list->count; i++)
        present += list->pairs[i].exists[side];
    if (!present)
        console_print(stream, STYLE_BAD, "no frames in the %s, %s\n", SIDE_NAMES[side], list->operands[side]);

    for (int i = 0; i < list->count;) {
        const struct pair *first = NULL;
        int count = 0;
        for (int sequence = list->pairs[i].sequence; i < list->count && list->pairs[i].sequence == sequence;
             i++) {
            if (!list->pairs[i].exists[side]) {
                first = first ? first : &list->pairs[i];
                numbers[count++] = list->pairs[i].number;
            }
        }
        if (!first || lines++ >= MOST_LINES) {
            unnamed += count;
            continue;
        }
        char *frames = frames_describe(numbers, count);
        console_print(stream, STYLE_BAD, "missing from the %s: ", SIDE_NAMES[side]);
        if (first->is_numbered)
            console_print(stream, STYLE_PLAIN, "frame%s %s (%s%s)\n", plural(count), frames, first->name,
                          count > 1 ? ", ..." : "");
        else
            console_print(stream, STYLE_PLAIN, "%s\n", first->name);
        free(frames);
    }
    if (unnamed)
        console_print(stream, STYLE_BAD, "and %d more missing from the %s\n", unnamed, SIDE_NAMES[side]);
    free(numbers);
}

/* Names the frames that fail whatever the limits, though both sides have them. */
static void print_faults(FILE *stream, const struct diff *diff)
{
    int count = 0;
    for (const struct pair *pair = diff->list.pairs; pair < diff->list.pairs + diff->list.count; pair++) {
        bool is_faulty = pair->exists[SIDE_REFERENCE] && pair->exists[SIDE_TEST] && gate_always_fails(pair);
        if (!is_faulty || pair == diff->verdict.worst || count++ >= MOST_LINES)
            continue;
        char *problem = gate_explain(&diff->gate, pair);
        console_print(stream, STYLE_BAD, "%s: ", pair->name);
        console_print(stream, STYLE_PLAIN, "%s\n", problem);
        free(problem);
    }
    if (count > MOST_LINES)
        console_print(stream, STYLE_BAD, "and %d more with another size, NaN or infinity\n",
                      count - MOST_LINES);
}

static void print_worst(FILE *stream, const struct diff *diff, const struct pair *pair)
{
    enum metric culprit = gate_culprit(&diff->gate, pair);
    char *problem = gate_explain(&diff->gate, pair);
    console_print(stream, STYLE_HEADING, "worst frame: ");
    console_print(stream, STYLE_PLAIN, "%s at (%d, %d)%s%s\n", pair->name, pair->scores.places[culprit].x,
                  pair->scores.places[culprit].y, problem ? ": " : ", by ",
                  problem ? problem : METRICS[culprit].label);
    free(problem);
}

void diff_write_summary(FILE *stream, const struct diff_report *report)
{
    const struct diff *diff = report->diff;
    const struct verdict *verdict = &diff->verdict;
    int count = diff->list.count;
    if (verdict->different)
        print_metrics(stream, diff);
    for (int side = 0; side < SIDE_COUNT; side++)
        print_missing(stream, &diff->list, side);
    print_faults(stream, diff);
    if (verdict->worst)
        print_worst(stream, diff, verdict->worst);

    if (diff->settings->accept)
        return; /* the limits decide nothing */
    if (verdict->failed)
        console_print(stream, STYLE_BAD, "FAILED: %d of %d frame%s%s\n", verdict->failed, count,
                      plural(count),
                      gate_metrics(&diff->gate) || !verdict->different
                          ? ""
                          : " (with no limit given, any difference fails)");
    else
        console_print(stream, STYLE_GOOD, "passed: %d frame%s %s\n", count, plural(count),
                      verdict->different ? "within the limits" : "equal");
}
