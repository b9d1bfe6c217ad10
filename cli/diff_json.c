#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/json.h"
#include "cli/console.h"
#include "cli/diff_report.h"
#include "cli/report.h"

static void add_exposures(cJSON *frame, const struct scores *scores)
{
    cJSON *exposures = cJSON_AddObjectToObject(frame, "flip_exposures");
    cJSON_AddItemToObject(exposures, "first", json_float(scores->first_exposure));
    cJSON_AddItemToObject(exposures, "last", json_float(scores->last_exposure));
    cJSON_AddNumberToObject(exposures, "count", scores->exposure_count);
}

static void add_scores(cJSON *frame, const struct gate *gate, const struct pair *pair)
{
    const struct scores *scores = &pair->scores;
    cJSON_AddNumberToObject(frame, "width", pair->formats[SIDE_TEST].size.x);
    cJSON_AddNumberToObject(frame, "height", pair->formats[SIDE_TEST].size.y);
    cJSON_AddNumberToObject(frame, "different_pixels", scores->different);
    cJSON *past = cJSON_AddArrayToObject(frame, "past_limits");
    for (int metric = 0; metric < METRIC_COUNT; metric++)
        if (gate_is_past(gate, scores, metric))
            cJSON_AddItemToArray(past, json_text(METRICS[metric].key));
    if (scores->different || !gate_passes(gate, pair)) {
        enum metric culprit = gate_culprit(gate, pair);
        cJSON *place = cJSON_AddObjectToObject(frame, "worst_place");
        cJSON_AddStringToObject(place, "metric", METRICS[culprit].key);
        cJSON_AddNumberToObject(place, "x", scores->places[culprit].x);
        cJSON_AddNumberToObject(place, "y", scores->places[culprit].y);
    }
    if (scores->exposure_count)
        add_exposures(frame, scores);
}

cJSON *diff_json_frame(const struct diff *diff, const struct pair *pair)
{
    cJSON *frame = cJSON_CreateObject();
    cJSON_AddItemToObject(frame, "name", json_text(pair->name));
    cJSON_AddNumberToObject(frame, "frame", pair->is_numbered ? (double)pair->number : NAN);
    for (int side = 0; side < SIDE_COUNT; side++)
        cJSON_AddItemToObject(frame, SIDE_NAMES[side],
                              json_text(pair->exists[side] ? pair->paths[side] : NULL));
    char *problem = gate_explain(&diff->gate, pair);
    cJSON_AddBoolToObject(frame, "passed", gate_passes(&diff->gate, pair));
    cJSON_AddItemToObject(frame, "problem", json_text(problem));
    free(problem);

    bool is_compared = pair_is_comparable(pair);
    cJSON_AddBoolToObject(frame, "equal", is_compared && pair->scores.different == 0);
    for (int metric = 0; metric < METRIC_COUNT; metric++)
        cJSON_AddItemToObject(frame, METRICS[metric].key,
                              json_float(is_compared ? pair->scores.values[metric] : NAN));
    if (is_compared)
        add_scores(frame, &diff->gate, pair);
    return frame;
}

static cJSON *describe_summary(const struct diff *diff)
{
    const struct verdict *verdict = &diff->verdict;
    cJSON *summary = cJSON_CreateObject();
    cJSON_AddBoolToObject(summary, "passed", verdict->failed == 0);
    cJSON_AddBoolToObject(summary, "equal", verdict->failed == 0 && verdict->different == 0);
    cJSON_AddNumberToObject(summary, "frames", diff->list.count);
    cJSON_AddNumberToObject(summary, "compared", verdict->compared);
    cJSON_AddNumberToObject(summary, "different", verdict->different);
    cJSON_AddNumberToObject(summary, "failed", verdict->failed);
    for (int metric = 0; metric < METRIC_COUNT; metric++)
        cJSON_AddItemToObject(summary, METRICS[metric].key, json_float(verdict->metrics[metric].overall));
    cJSON_AddItemToObject(summary, "worst_frame",
                          verdict->worst ? diff_json_frame(diff, verdict->worst) : cJSON_CreateNull());
    return summary;
}

cJSON *diff_json_head(const struct diff_report *report)
{
    const struct diff *diff = report->diff;
    cJSON *head = report_create(report->invocation, report->gpu);
    for (int side = 0; side < SIDE_COUNT; side++)
        cJSON_AddItemToObject(head, SIDE_NAMES[side], json_text(diff->list.operands[side]));
    cJSON *limits = cJSON_AddObjectToObject(head, "limits");
    for (int metric = 0; metric < METRIC_COUNT; metric++)
        if (gate_metrics(&diff->gate) & METRIC_BIT(metric))
            cJSON_AddItemToObject(limits, METRICS[metric].key, json_float(diff->gate.limits[metric]));
    cJSON_AddItemToObject(head, "summary", describe_summary(diff));
    report_add_passes(head, report->timings, report->timing_count);
    return head;
}

void diff_write_json(FILE *stream, const struct diff_report *report)
{
    char *head = diff_json_print(diff_json_head(report), true);
    fprintf(stream, "%.*s,\n\t\"frames\":\t[", (int)(strrchr(head, '\n') - head),
            head); /* less its last brace */
    free(head);
    for (int i = 0; i < report->diff->list.count; i++) {
        char *frame = diff_json_print(diff_json_frame(report->diff, &report->diff->list.pairs[i]), false);
        fprintf(stream, "%s\n\t\t%s", i ? "," : "", frame);
        free(frame);
    }
    fputs("\n\t]\n}\n", stream);
}

char *diff_json_print(cJSON *value, bool indented)
{
    char *text = cJSON_PrintBuffered(value, 1024, indented);
    cJSON_Delete(value);
    if (!text) { /* a small allocation: see base/memory.h */
        console_error(&(struct error){ERROR_SYSTEM, "out of memory"});
        _Exit(STATUS_FAILED);
    }
    return text;
}
