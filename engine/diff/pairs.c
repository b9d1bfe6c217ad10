#include "engine/diff/pairs.h"

#include <errno.h>
#include <fts.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/memory.h"
#include "base/numbers.h"
#include "formats/sequence.h"

enum operand_kind {
    OPERAND_FILE,
    OPERAND_PATTERN,
    OPERAND_FOLDER
};

struct operand {
    enum operand_kind kind;
    char *root; /* what comes before the names that are matched: a folder and its slash, or nothing */
    struct sequence_list found;
};

/* ---- One side ---- */

static bool list_folders(struct operand *operand, struct error *error)
{
    static const char *const extensions[] = {".exr", ".png", NULL};
    char *start = memory_printf("%s.", operand->root); /* so that every path below begins with the root */
    FTS *walk = fts_open((char *[]){start, NULL}, FTS_LOGICAL | FTS_NOCHDIR, NULL);
    bool ok = walk || FAIL_ERRNO(error, ERROR_INPUT, "cannot list %s", operand->root);
    for (FTSENT *entry; ok && (entry = fts_read(walk));) {
        if (entry->fts_level > 0 && entry->fts_name[0] == '.') {
            fts_set(walk, entry, FTS_SKIP);
        } else if (entry->fts_info == FTS_D) {
            char *folder = memory_printf("%s%s", operand->root,
                                         entry->fts_level > 0 ? entry->fts_path + strlen(start) + 1 : "");
            ok = sequence_list_folder(&operand->found, folder, extensions, error);
            free(folder);
        } else if (entry->fts_info == FTS_DNR || entry->fts_info == FTS_ERR || entry->fts_info == FTS_NS) {
            errno = entry->fts_errno;
            ok = FAIL_ERRNO(error, ERROR_INPUT, "cannot read %s", entry->fts_path);
        }
    }
    if (walk)
        fts_close(walk);
    free(start);
    return ok;
}

static bool list_pattern(struct operand *operand, const char *text, struct error *error)
{
    struct sequence *sequence = operand->found.sequences = NEW(struct sequence);
    operand->found.count = 1;
    if (!sequence_scan(sequence, text, error))
        return false;
    const char *prefix = sequence->pattern.prefix, *slash = strrchr(prefix, '/');
    operand->root = memory_printf("%.*s", slash ? (int)(slash + 1 - prefix) : 0, prefix);
    return true;
}

static bool is_pattern(const char *text)
{
    struct pattern pattern = {0};
    struct error malformed; /* reported when the pattern is scanned */
    bool has_place = !pattern_parse(&pattern, text, &malformed) || pattern.digits > 0;
    pattern_destroy(&pattern);
    return has_place;
}

/* What exists is taken as it is, even with a # in its name. A folder that does not exist has no frames. */
static bool operand_open(struct operand *operand, const char *text, bool may_be_new, struct error *error)
{
    if (!*text)
        return FAIL(error, ERROR_INPUT, "the name of a side is empty");
    struct stat status;
    bool exists = stat(text, &status) == 0;
    int reason = errno;
    if (!exists && is_pattern(text)) {
        operand->kind = OPERAND_PATTERN;
        return list_pattern(operand, text, error);
    }
    bool is_file = exists ? !S_ISDIR(status.st_mode) : picture_is_named(text);
    errno = reason;
    if (!exists && (reason != ENOENT || (is_file && !may_be_new)))
        return FAIL_ERRNO(error, ERROR_INPUT, "cannot read %s", text);
    if (is_file) {
        operand->kind = OPERAND_FILE;
        operand->found.count = 0;
        return true;
    }
    operand->kind = OPERAND_FOLDER;
    operand->root = memory_printf("%s%s", text, text[strlen(text) - 1] == '/' ? "" : "/");
    return !exists || list_folders(operand, error);
}

/* ---- Pairing ---- */

/* A sequence, and the side that it is on. */
struct member {
    const struct sequence *sequence;
    const char *prefix; /* without the root */
    enum side side;
};

static int compare_names(const struct member *a, const struct member *b)
{
    int order = strcmp(a->prefix, b->prefix);
    return order ? order : strcmp(a->sequence->pattern.suffix, b->sequence->pattern.suffix);
}

static int compare_members(const void *left, const void *right)
{
    const struct member *a = left, *b = right;
    int order = compare_names(a, b);
    return order ? order : (int)a->side - (int)b->side;
}

static struct pair *add_pair(struct pair_list *list)
{
    if ((list->count & (list->count - 1)) == 0) /* full at each power of two */
        list->pairs = memory_resize(list->pairs, MAX(2 * list->count, 1), sizeof(struct pair));
    struct pair *pair = &list->pairs[list->count++];
    *pair = (struct pair){.sequence = list->sequence_count};
    return pair;
}

/* Either sequence may be NULL. */
static void pair_sequences(struct pair_list *list, const struct operand *operands,
                           const struct sequence *const sequences[SIDE_COUNT])
{
    for (int next[SIDE_COUNT] = {0};;) {
        int numbers[SIDE_COUNT];
        for (int side = 0; side < SIDE_COUNT; side++)
            numbers[side] = sequences[side] && next[side] < sequences[side]->count
                                ? sequences[side]->numbers[next[side]]
                                : INT_MAX;
        int number = MIN(numbers[SIDE_REFERENCE], numbers[SIDE_TEST]);
        if (number == INT_MAX)
            break;

        struct pair *pair = add_pair(list);
        int named = numbers[SIDE_TEST] == number ? SIDE_TEST : SIDE_REFERENCE, other = 1 - named;
        pair->number = number;
        pair->is_numbered = sequences[named]->pattern.digits > 0;
        pair->paths[named] = sequence_path(sequences[named], number);
        pair->name = pair->paths[named] + strlen(operands[named].root);
        pair->paths[other] = sequences[other] ? sequence_path(sequences[other], number)
                                              : memory_printf("%s%s", operands[other].root, pair->name);
        for (int side = 0; side < SIDE_COUNT; side++) {
            pair->exists[side] = numbers[side] == number;
            next[side] += pair->exists[side];
        }
    }
    list->sequence_count += list->count > 0 && list->pairs[list->count - 1].sequence == list->sequence_count;
}

/* Sequences pair by name. Where each side is just one numbered sequence, their names may differ. */
static void pair_sides(struct pair_list *list, const struct operand *operands)
{
    int count = 0;
    struct member *members = memory_zeroed(
        operands[SIDE_REFERENCE].found.count + operands[SIDE_TEST].found.count + 1, sizeof(*members));
    for (int side = 0; side < SIDE_COUNT; side++) {
        for (int i = 0; i < operands[side].found.count; i++) {
            const struct sequence *sequence = &operands[side].found.sequences[i];
            members[count++] =
                (struct member){sequence, sequence->pattern.prefix + strlen(operands[side].root), side};
        }
    }
    qsort(members, count, sizeof(*members), compare_members);
    bool one_each = count == 2 && members[0].side != members[1].side &&
                    members[0].sequence->pattern.digits > 0 && members[1].sequence->pattern.digits > 0;
    list->is_renamed = one_each && operands[SIDE_REFERENCE].kind == OPERAND_FOLDER &&
                       compare_names(&members[0], &members[1]) != 0;

    for (int i = 0; i < count; i++) {
        const struct sequence *sequences[SIDE_COUNT] = {0};
        sequences[members[i].side] = members[i].sequence;
        if (i + 1 < count && (one_each || compare_names(&members[i], &members[i + 1]) == 0)) {
            i++;
            sequences[members[i].side] = members[i].sequence;
        }
        pair_sequences(list, operands, sequences);
    }
    free(members);
}

static void pair_files(struct pair_list *list)
{
    struct pair *pair = add_pair(list);
    struct stat status;
    for (int side = 0; side < SIDE_COUNT; side++) {
        pair->paths[side] = memory_printf("%s", list->operands[side]);
        pair->exists[side] = stat(pair->paths[side], &status) == 0;
    }
    const char *slash = strrchr(pair->paths[SIDE_TEST], '/');
    pair->name = slash ? slash + 1 : pair->paths[SIDE_TEST];
    pair->number = 1;
    list->sequence_count = 1;
}

static void pair_destroy(struct pair *pair)
{
    for (int side = 0; side < SIDE_COUNT; side++)
        free(pair->paths[side]);
}

/* A range that reaches past the frames of both sides is refused: those frames would pass unseen. */
static bool keep_range(struct pair_list *list, const char *text, struct error *error)
{
    struct frame_range range, present = {INT_MAX, INT_MIN};
    if (!frame_range_parse(&range, text, error))
        return FAIL_WITHIN(error, "--frames");
    int inside = 0;
    for (const struct pair *pair = list->pairs; pair < list->pairs + list->count; pair++) {
        if (!pair->is_numbered)
            return FAIL(error, ERROR_INPUT, "--frames needs numbered frames, and %s is a single picture",
                        pair->name);
        present = (struct frame_range){MIN(present.first, pair->number), MAX(present.last, pair->number)};
        inside += pair->number >= range.first && pair->number <= range.last;
    }
    if (!inside || range.first < present.first ||
        (range.last > present.last && range.last != FRAME_NUMBER_LIMIT))
        return FAIL(error, ERROR_INPUT,
                    "--frames %s asks for frames that neither side has; they have %d to %d%s", text,
                    present.first, present.last, inside ? "" : ", and none in that range");

    int kept = 0;
    for (int i = 0; i < list->count; i++) {
        if (list->pairs[i].number >= range.first && list->pairs[i].number <= range.last)
            list->pairs[kept++] = list->pairs[i];
        else
            pair_destroy(&list->pairs[i]);
    }
    list->count = kept;
    return true;
}

bool pairs_find(struct pair_list *list, const char *const operands[SIDE_COUNT], const char *range,
                bool reference_may_be_new, struct error *error)
{
    struct operand sides[SIDE_COUNT] = {0};
    const char *reference = list->operands[SIDE_REFERENCE] = operands[SIDE_REFERENCE];
    const char *test = list->operands[SIDE_TEST] = operands[SIDE_TEST];
    bool ok = operand_open(&sides[SIDE_REFERENCE], reference, reference_may_be_new, error) &&
              operand_open(&sides[SIDE_TEST], test, false, error);
    bool is_file = sides[SIDE_REFERENCE].kind == OPERAND_FILE;
    if (ok && is_file != (sides[SIDE_TEST].kind == OPERAND_FILE))
        ok = FAIL(error, ERROR_INPUT,
                  "%s is one picture and %s is not; give two files, or patterns or folders",
                  is_file ? reference : test, is_file ? test : reference);
    if (ok && is_file)
        pair_files(list);
    else if (ok)
        pair_sides(list, sides);
    if (ok && list->count == 0)
        ok = FAIL(error, ERROR_INPUT, "no frames: neither %s nor %s has a PNG or EXR file", reference, test);

    for (int side = 0; side < SIDE_COUNT; side++) {
        free(sides[side].root);
        sequence_list_destroy(&sides[side].found);
    }
    return ok && (!range || keep_range(list, range, error));
}

void pairs_destroy(struct pair_list *list)
{
    for (int i = 0; i < list->count; i++)
        pair_destroy(&list->pairs[i]);
    free(list->pairs);
    *list = (struct pair_list){0};
}
