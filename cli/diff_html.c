/* The report as one page: diff_page.html with the style, the data and the script put in. Users' text enters
 * it only as JSON, and the script sets it only as text. */
#include <stdlib.h>
#include <string.h>

#include "base/json.h"
#include "base/numbers.h"
#include "cli/diff_report.h"
#include "shaders/diff_heat.h"

#define EMBED(symbol, path)                                                                                  \
    __asm__(".section .rodata\n" #symbol ":\n.incbin \"" path "\"\n.byte 0\n.previous");                     \
    extern const char(symbol)[] __attribute__((visibility("hidden")))

EMBED(diff_page_html, "cli/diff_page.html");
EMBED(diff_page_css, "cli/diff_page.css");
EMBED(diff_page_js, "cli/diff_page.js");

enum {
    MOST_ROWS = 1000 /* a longer shot is cut into this many runs, and each is shown by its worst frame */
};

static void write_base64(FILE *stream, const struct bytes *bytes)
{
    static const char DIGITS[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (size_t at = 0; at < bytes->size; at += 3) {
        size_t count = MIN(bytes->size - at, 3);
        uint32_t group = 0;
        for (size_t i = 0; i < count; i++)
            group |= (uint32_t)bytes->data[at + i] << (16 - 8 * i);
        for (size_t i = 0; i < 4; i++)
            putc_unlocked(i <= count ? DIGITS[group >> (18 - 6 * i) & 63] : '=', stream);
    }
}

static void write_pictures(FILE *stream, const struct gallery *gallery)
{
    static const char *const NAMES[VIEW_COUNT] = {"heat", "reference", "test"};
    for (int i = 0; i < gallery->count; i++) {
        for (int view = 0; view < VIEW_COUNT && gallery->frames[i].views[view].size; view++) {
            fprintf(stream, "<script type=\"text/plain\" id=\"%s-%d\">", NAMES[view], i);
            write_base64(stream, &gallery->frames[i].views[view]);
            fputs("</script>\n", stream);
        }
    }
}

static cJSON *describe_row(const struct diff_report *report, int index, bool stands_for_run)
{
    const struct pair *pair = &report->diff->list.pairs[index];
    int drawn = report->gallery.count - 1;
    while (drawn >= 0 && report->gallery.frames[drawn].pair != pair)
        drawn--;
    if (drawn < 0 && !stands_for_run)
        return NULL;
    cJSON *row = diff_json_frame(report->diff, pair);
    cJSON_AddNumberToObject(row, "index", index);
    cJSON_AddNumberToObject(row, "sequence", pair->sequence);
    if (drawn >= 0) {
        cJSON_AddNumberToObject(row, "picture", drawn);
        cJSON_AddStringToObject(row, "heat", METRICS[report->gallery.frames[drawn].heat].key);
        cJSON_AddBoolToObject(row, "is_hdr", pair->formats[SIDE_TEST].is_hdr);
    }
    return row;
}

static cJSON *describe_rows(const struct diff_report *report)
{
    const struct pair_list *list = &report->diff->list;
    cJSON *rows = cJSON_CreateArray();
    int run = divide_up(list->count, MOST_ROWS);
    for (int first = 0; first < list->count; first += run) {
        int end = MIN(first + run, list->count), worst = first;
        for (int i = first; i < end; i++)
            if (gate_compare(&report->diff->gate, &list->pairs[i], &list->pairs[worst]) > 0)
                worst = i;
        for (int i = first; i < end; i++)
            cJSON_AddItemToArray(rows, describe_row(report, i, i == worst)); /* which passes over NULL */
    }
    return rows;
}

static cJSON *describe_metrics(void)
{
    cJSON *metrics = cJSON_CreateArray();
    for (int metric = 0; metric < METRIC_COUNT; metric++) {
        cJSON *item = cJSON_CreateObject();
        cJSON_AddStringToObject(item, "key", METRICS[metric].key);
        cJSON_AddStringToObject(item, "label", METRICS[metric].label);
        cJSON_AddStringToObject(item, "unit", METRICS[metric].unit);
        cJSON_AddBoolToObject(item, "higher_is_better", METRICS[metric].higher_is_better);
        cJSON_AddBoolToObject(item, "heat_is_linear", heat_scale_of(metric) == HEAT_LINEAR);
        cJSON_AddItemToArray(metrics, item);
    }
    return metrics;
}

static void write_data(FILE *stream, const struct diff_report *report)
{
    static const int RAMP[] = {HEAT_RAMP};
    cJSON *data = diff_json_head(report);
    cJSON_AddItemToObject(data, "metrics", describe_metrics());
    cJSON_AddItemToObject(data, "heat_ramp", cJSON_CreateIntArray(RAMP, COUNT_OF(RAMP)));
    cJSON_AddItemToObject(data, "frames", describe_rows(report));

    /* Only a "<" can end the script element, or start a comment within it. */
    char *text = diff_json_print(data, false);
    fputs("<script type=\"application/json\" id=\"data\">", stream);
    for (const char *at = text; *at; at++) {
        if (*at == '<')
            fputs("\\u003c", stream);
        else
            fputc(*at, stream);
    }
    fputs("</script>\n", stream);
    free(text);
}

/* Writes the page up to a marker, and returns what follows the marker. */
static const char *write_until(FILE *stream, const char *page, const char *marker)
{
    const char *found = strstr(page, marker);
    fwrite(page, 1, found - page, stream);
    return found + strlen(marker);
}

void diff_write_html(FILE *stream, const struct diff_report *report)
{
    const char *rest = write_until(stream, diff_page_html, "<!-- style -->");
    fprintf(stream, "<style>\n%s</style>", diff_page_css);
    rest = write_until(stream, rest, "<!-- data and script -->");
    write_data(stream, report);
    write_pictures(stream, &report->gallery);
    fprintf(stream, "<script>\n%s</script>%s", diff_page_js, rest);
}
