/* JUnit XML: a test case for each frame. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/json.h"
#include "cli/diff_report.h"

/* For attributes and content alike. XML cannot hold most control characters, U+FFFE or U+FFFF at all. */
static void write_text(FILE *stream, const char *text)
{
    static const char REPLACEMENT[] = "\uFFFD";
    char *valid = json_valid_utf8(text);
    for (const char *at = valid; *at; at++) {
        bool is_noncharacter = strncmp(at, "\xEF\xBF\xBE", 3) == 0 || strncmp(at, "\xEF\xBF\xBF", 3) == 0;
        if (strchr("<>&\"'\t\n\r", *at))
            fprintf(stream, "&#%d;", *at);
        else if (is_noncharacter || (unsigned char)*at < ' ')
            fputs(REPLACEMENT, stream);
        else
            fputc(*at, stream);
        at += is_noncharacter ? 2 : 0;
    }
    free(valid);
}

static void write_attribute(FILE *stream, const char *name, const char *value)
{
    fprintf(stream, " %s=\"", name);
    write_text(stream, value);
    fputc('"', stream);
}

static void write_case(FILE *stream, const struct diff *diff, const struct pair *pair)
{
    fputs("    <testcase", stream);
    write_attribute(stream, "classname", diff->list.operands[SIDE_REFERENCE]);
    write_attribute(stream, "name", pair->name);
    fputs(">\n", stream);

    char *problem = gate_explain(&diff->gate, pair);
    if (problem) {
        fputs("      <failure", stream);
        write_attribute(stream, "message", problem);
        fputc('>', stream);
        write_text(stream, problem);
        if (pair_is_comparable(pair)) {
            ivec2 place = pair->scores.places[gate_culprit(&diff->gate, pair)];
            fprintf(stream, "; worst at (%d, %d)", place.x, place.y);
        }
        fputs("</failure>\n", stream);
    }
    free(problem);

    if (pair_is_comparable(pair)) {
        fputs("      <system-out>", stream);
        for (int metric = 0; metric < METRIC_COUNT; metric++)
            if (!isnan(pair->scores.values[metric]))
                fprintf(stream, "%s%s=%g", metric ? " " : "", METRICS[metric].key,
                        pair->scores.values[metric]);
        fputs("</system-out>\n", stream);
    }
    fputs("    </testcase>\n", stream);
}

void diff_write_junit(FILE *stream, const struct diff_report *report)
{
    const struct diff *diff = report->diff;
    fprintf(stream,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
            "<testsuites tests=\"%d\" failures=\"%d\">\n"
            "  <testsuite name=\"taa diff\" tests=\"%d\" failures=\"%d\" errors=\"0\" skipped=\"0\">\n",
            diff->list.count, diff->verdict.failed, diff->list.count, diff->verdict.failed);
    for (int i = 0; i < diff->list.count; i++)
        write_case(stream, diff, &diff->list.pairs[i]);
    fputs("  </testsuite>\n</testsuites>\n", stream);
}
