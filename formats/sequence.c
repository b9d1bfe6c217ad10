#include "formats/sequence.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/numbers.h"

static const char DIGITS[] = "0123456789";
static const char HASHES[] = "####################";

enum {
    MAX_PADDING = sizeof HASHES - 1,
    DESCRIBED_RUNS = 8,
};

/* ---- Patterns ---- */

/* The length of the place for a number that starts at `text`, or 0. */
static size_t place_length(const char *text, long *digits)
{
    if (*text == '#')
        return *digits = (long)strspn(text, "#");
    if (*text != '%')
        return 0;
    /* A width needs its zero, or the "%20d" of "my%20dump" would count. */
    size_t width = text[1] == '0' ? strspn(text + 1, DIGITS) : 0;
    *digits = width ? MAX(strtol(text + 1, NULL, 10), 1) : 1;
    return text[1 + width] == 'd' ? width + 2 : 0;
}

bool pattern_parse(struct pattern *pattern, const char *text, struct error *error)
{
    *pattern = (struct pattern){0};
    if (!*text)
        return FAIL(error, ERROR_INPUT, "a file name or pattern is empty");
    const char *name = basename(text);
    const char *start = text + strlen(text), *end = start;
    long digits = 0;
    for (const char *at = text; *at;) {
        long found = 0;
        size_t length = place_length(at, &found);
        if (length > 1 || (length == 1 && at >= name)) {
            start = at;
            end = at + length;
            digits = found;
        }
        at += MAX(length, 1);
    }
    if (digits > MAX_PADDING)
        return FAIL(error, ERROR_INPUT, "%s: a frame number may be padded to %d digits at most", text,
                    MAX_PADDING);
    *pattern = (struct pattern){memory_printf("%.*s", (int)(start - text), text), memory_printf("%s", end),
                                (int)digits};
    return true;
}

void pattern_destroy(struct pattern *pattern)
{
    free(pattern->prefix);
    free(pattern->suffix);
    *pattern = (struct pattern){0};
}

static char *padded_path(const struct pattern *pattern, int number, int width)
{
    if (!pattern->digits)
        return memory_printf("%s", pattern->prefix);
    return memory_printf("%s%0*d%s", pattern->prefix, width, number, pattern->suffix);
}

char *pattern_path(const struct pattern *pattern, int number)
{
    return padded_path(pattern, number, pattern->digits);
}

char *pattern_text(const struct pattern *pattern)
{
    return memory_printf("%s%.*s%s", pattern->prefix, pattern->digits, HASHES, pattern->suffix);
}

/* Reads an optional minus sign and digits. Gives the characters taken, or 0. */
static size_t read_number(const char *text, size_t most, int *number)
{
    bool is_negative = most && *text == '-';
    size_t length = is_negative;
    long value = 0;
    for (; length < most && isdigit((unsigned char)text[length]); length++)
        if ((value = value * 10 + text[length] - '0') > FRAME_NUMBER_LIMIT)
            return 0;
    *number = (int)(is_negative ? -value : value);
    return is_negative && !value ? 0 : length;
}

/* The width of the number that stands between `before` and `after` in `text`, or 0. */
static size_t number_between(const char *text, const char *before, const char *after, int *number)
{
    size_t length = strlen(text), head = strlen(before), tail = strlen(after);
    if (length <= head + tail || memcmp(text, before, head) != 0 || strcmp(text + length - tail, after) != 0)
        return 0;
    size_t width = length - head - tail;
    return read_number(text + head, width, number) == width ? width : 0;
}

static int padded_width(int number, int digits)
{
    return snprintf(NULL, 0, "%0*d", digits, number);
}

bool pattern_match(const struct pattern *pattern, const char *path, int *number)
{
    *number = 1;
    if (!pattern->digits)
        return strcmp(path, pattern->prefix) == 0;
    size_t width = number_between(path, pattern->prefix, pattern->suffix, number);
    return width && (int)width == padded_width(*number, pattern->digits);
}

/* ---- Files on disk ---- */

/* A name in a folder, with its number at [start, start + width). */
struct entry {
    char *name;
    int start, width, number;
};

struct listing {
    struct entry *entries;
    int count, capacity;
};

static void listing_destroy(struct listing *listing)
{
    for (int i = 0; i < listing->count; i++)
        free(listing->entries[i].name);
    free(listing->entries);
}

/* Says whether a name belongs in the listing, and if so fills in where its number is. */
typedef bool entry_filter(const char *name, const void *context, struct entry *entry);

static int compare_patterns(const struct entry *a, const struct entry *b)
{
    int order = memcmp(a->name, b->name, MIN(a->start, b->start));
    if (!order)
        order = a->start - b->start;
    if (!order)
        order = strcmp(a->name + a->start + a->width, b->name + b->start + b->width);
    return order ? order : (a->width > 0) - (b->width > 0);
}

static int compare_entries(const void *left, const void *right)
{
    const struct entry *a = left, *b = right;
    int order = compare_patterns(a, b);
    if (!order)
        order = (a->number > b->number) - (a->number < b->number);
    return order ? order : a->width - b->width;
}

/* Sorted by pattern, then by number. */
static bool list_folder(struct listing *listing, const char *folder, entry_filter *filter,
                        const void *context, struct error *error)
{
    DIR *directory = opendir(*folder ? folder : ".");
    if (!directory)
        return FAIL_ERRNO(error, ERROR_INPUT, "%s: cannot list the folder", folder);
    for (struct dirent *item; (errno = 0, item = readdir(directory));) {
        struct entry entry = {0};
        if (!filter(item->d_name, context, &entry))
            continue;
        if (listing->count == listing->capacity) {
            listing->capacity = MAX(64, 2 * listing->capacity);
            listing->entries = memory_resize(listing->entries, listing->capacity, sizeof entry);
        }
        entry.name = memory_printf("%s", item->d_name);
        listing->entries[listing->count++] = entry;
    }
    bool ok = !errno || FAIL_ERRNO(error, ERROR_SYSTEM, "%s: cannot list the folder", folder);
    closedir(directory);
    if (listing->count)
        qsort(listing->entries, listing->count, sizeof *listing->entries, compare_entries);
    return ok;
}

/* Takes the entries of one pattern. Where a number is there twice, the pattern's own padding decides. */
static bool sequence_fill(struct sequence *sequence, const struct entry *entries, int count,
                          bool knows_padding, struct error *error)
{
    if (count > SEQUENCE_MAX_FRAMES)
        return FAIL(error, ERROR_INPUT, "%s#%s: %d files are more than the limit of %d frames",
                    sequence->pattern.prefix, sequence->pattern.suffix, count, SEQUENCE_MAX_FRAMES);
    sequence->numbers = memory_zeroed(count, sizeof *sequence->numbers);
    sequence->widths = memory_zeroed(count, sizeof *sequence->widths);
    int narrowest = MAX_PADDING;
    for (int i = 0, end = 0; i < count; i = end) {
        const struct entry *chosen = NULL;
        for (end = i; end < count && entries[end].number == entries[i].number; end++)
            if (knows_padding &&
                entries[end].width == padded_width(entries[i].number, sequence->pattern.digits))
                chosen = &entries[end];
        if (!chosen && end > i + 1)
            return FAIL(error, ERROR_INPUT, "frame %d is there twice, as %s%0*d%s and %s; remove one",
                        entries[i].number, sequence->pattern.prefix, entries[i].width, entries[i].number,
                        sequence->pattern.suffix, entries[i + 1].name);
        chosen = chosen ? chosen : &entries[i];
        sequence->numbers[sequence->count] = chosen->number;
        sequence->widths[sequence->count++] = (unsigned char)chosen->width;
        narrowest = MIN(narrowest, chosen->width);
    }
    if (count)
        sequence->pattern.digits = narrowest;
    return true;
}

/* In "shot-0001" the dash is a separator; in "shot.-0001" and "-0001" it is a sign. */
static bool may_be_signed(const char *name, size_t start)
{
    return start == 0 || name[start - 1] == '.' || name[start - 1] == '_';
}

/* A pattern cut at the slashes on both sides of its number. */
struct pattern_parts {
    char *folder, *after;
    const char *before, *below;
};

static bool fits_pattern(const char *name, const void *context, struct entry *entry)
{
    const struct pattern_parts *parts = context;
    entry->start = (int)strlen(parts->before);
    entry->width = (int)number_between(name, parts->before, parts->after, &entry->number);
    if (!entry->width || (entry->number < 0 && !may_be_signed(name, entry->start)))
        return false;
    if (!*parts->below)
        return true;
    char *path = memory_printf("%s%s%s", parts->folder, name, parts->below);
    bool exists = access(path, F_OK) == 0;
    free(path);
    return exists;
}

static bool is_missing(const char *path)
{
    return *path && access(path, F_OK) != 0 && (errno == ENOENT || errno == ENOTDIR);
}

bool sequence_scan(struct sequence *sequence, const char *pattern, struct error *error)
{
    *sequence = (struct sequence){0};
    if (!pattern_parse(&sequence->pattern, pattern, error))
        return false;
    if (!sequence->pattern.digits)
        return sequence_fill(sequence, &(struct entry){.number = 1}, !is_missing(pattern), false, error);

    const char *prefix = sequence->pattern.prefix, *suffix = sequence->pattern.suffix;
    struct pattern_parts parts = {.before = basename(prefix), .below = suffix + strcspn(suffix, "/")};
    parts.folder = memory_printf("%.*s", (int)(parts.before - prefix), prefix);
    parts.after = memory_printf("%.*s", (int)(parts.below - suffix), suffix);
    struct listing listing = {0};
    bool ok =
        is_missing(parts.folder) || (list_folder(&listing, parts.folder, fits_pattern, &parts, error) &&
                                     sequence_fill(sequence, listing.entries, listing.count, true, error));
    listing_destroy(&listing);
    free(parts.folder);
    free(parts.after);
    if (!ok)
        sequence_destroy(sequence);
    return ok;
}

struct sequence sequence_copy(const struct sequence *sequence)
{
    const struct pattern *pattern = &sequence->pattern;
    struct sequence copy = {.pattern = {memory_printf("%s", pattern->prefix),
                                        memory_printf("%s", pattern->suffix), pattern->digits},
                            .count = sequence->count,
                            .numbers = memory_zeroed(sequence->count, sizeof *copy.numbers),
                            .widths = memory_zeroed(sequence->count, sizeof *copy.widths)};
    for (int i = 0; i < sequence->count; i++) {
        copy.numbers[i] = sequence->numbers[i];
        copy.widths[i] = sequence->widths[i];
    }
    return copy;
}

void sequence_destroy(struct sequence *sequence)
{
    pattern_destroy(&sequence->pattern);
    free(sequence->numbers);
    free(sequence->widths);
    *sequence = (struct sequence){0};
}

static int compare_numbers(const void *left, const void *right)
{
    int a = *(const int *)left, b = *(const int *)right;
    return (a > b) - (a < b);
}

int sequence_find(const struct sequence *sequence, int number)
{
    if (!sequence->count)
        return -1;
    const int *found = bsearch(&number, sequence->numbers, sequence->count, sizeof number, compare_numbers);
    return found ? (int)(found - sequence->numbers) : -1;
}

char *sequence_path(const struct sequence *sequence, int number)
{
    int index = sequence_find(sequence, number);
    return padded_path(&sequence->pattern, number,
                       index < 0 ? sequence->pattern.digits : sequence->widths[index]);
}

static bool has_extension(const char *name, const void *context, struct entry *entry)
{
    const char *const *extension = context;
    const char *dot = strrchr(name, '.');
    while (dot && *extension && strcasecmp(dot, *extension) != 0)
        extension++;
    if (*name == '.' || !dot || !*extension)
        return false;

    size_t end = dot - name;
    while (end && !isdigit((unsigned char)name[end - 1]))
        end--;
    size_t start = end;
    while (start && isdigit((unsigned char)name[start - 1]))
        start--;
    if (start && name[start - 1] == '-' && may_be_signed(name, start - 1))
        start--;
    entry->width = (int)read_number(name + start, end - start, &entry->number);
    entry->start = (int)(entry->width ? start : strlen(name));
    if (!entry->width)
        entry->number = 1;
    return true;
}

bool sequence_list_folder(struct sequence_list *list, const char *folder, const char *const *extensions,
                          struct error *error)
{
    struct listing listing = {0};
    bool ok = list_folder(&listing, folder, has_extension, extensions, error);
    const char *slash = *folder && folder[strlen(folder) - 1] != '/' ? "/" : "";
    int count = list->count;
    for (int i = 0; i < listing.count; i++)
        count += i == 0 || compare_patterns(&listing.entries[i - 1], &listing.entries[i]) != 0;
    list->sequences = memory_resize(list->sequences, count, sizeof *list->sequences);

    for (int i = 0, end = 0; ok && i < listing.count; i = end) {
        const struct entry *first = &listing.entries[i];
        while (end < listing.count && compare_patterns(first, &listing.entries[end]) == 0)
            end++;
        struct sequence *sequence = &list->sequences[list->count++];
        *sequence = (struct sequence){
            .pattern.prefix = memory_printf("%s%s%.*s", folder, slash, first->start, first->name),
            .pattern.suffix = memory_printf("%s", first->name + first->start + first->width)};
        ok = sequence_fill(sequence, first, end - i, false, error);
    }
    listing_destroy(&listing);
    return ok;
}

void sequence_list_destroy(struct sequence_list *list)
{
    for (int i = 0; i < list->count; i++)
        sequence_destroy(&list->sequences[i]);
    free(list->sequences);
    *list = (struct sequence_list){0};
}

/* ---- Ranges ---- */

bool frame_range_parse(struct frame_range *range, const char *text, struct error *error)
{
    size_t length = read_number(text, strlen(text), &range->first);
    const char *rest = text + length;
    range->last = *rest ? FRAME_NUMBER_LIMIT : range->first;
    if (*rest == '-')
        rest += 1 + (rest[1] ? read_number(rest + 1, strlen(rest + 1), &range->last) : 0);
    if (!length || *rest)
        return FAIL(error, ERROR_INPUT, "\"%s\" is not a range of frames; write it as 10-20, 10- or 10",
                    text);
    if (range->last < range->first)
        return FAIL(error, ERROR_INPUT, "the range %s runs backwards; write it as %d-%d", text, range->last,
                    range->first);
    return true;
}

char *frames_describe(const int *numbers, int count)
{
    char text[DESCRIBED_RUNS * 24 + 32] = "none";
    int used = 0;
    for (int i = 0, runs = 0; i < count; i++, runs++) {
        if (runs == DESCRIBED_RUNS) {
            snprintf(text + used, sizeof text - used, " and %d more", count - i);
            break;
        }
        int first = numbers[i];
        while (i + 1 < count && numbers[i + 1] == numbers[i] + 1)
            i++;
        used += snprintf(text + used, sizeof text - used, "%s%d", runs ? ", " : "", first);
        if (numbers[i] != first)
            used += snprintf(text + used, sizeof text - used, "-%d", numbers[i]);
    }
    return memory_printf("%s", text);
}
