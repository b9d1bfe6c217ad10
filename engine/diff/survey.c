/* The part of pairs.h that looks into the files. */
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/interrupt.h"
#include "base/memory.h"
#include "base/pool.h"
#include "engine/diff/pairs.h"

struct survey {
    struct pair *pairs;
    const struct buffer_source *choice;
};

static int compare_identities(const void *left, const void *right)
{
    const struct file_identity *a = left, *b = right;
    if (a->device != b->device)
        return a->device < b->device ? -1 : 1;
    return (a->inode > b->inode) - (a->inode < b->inode);
}

static bool identify(const char *path, struct file_identity *identity)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return false;
    *identity = (struct file_identity){status.st_dev, status.st_ino};
    return true;
}

static bool compare_bytes(struct pair *pair, struct error *error)
{
    struct file_view reference = {0}, test = {0};
    bool ok = file_map(&reference, pair->paths[SIDE_REFERENCE], error) &&
              file_map(&test, pair->paths[SIDE_TEST], error);
    pair->has_same_bytes =
        ok && reference.size == test.size && memcmp(reference.bytes, test.bytes, test.size) == 0;
    file_unmap(&reference);
    file_unmap(&test);
    return ok;
}

static bool survey_pair(void *context, int index, struct error *error)
{
    const struct survey *survey = context;
    struct pair *pair = &survey->pairs[index];
    const char *reference = pair->paths[SIDE_REFERENCE], *test = pair->paths[SIDE_TEST];
    for (int side = 0; side < SIDE_COUNT; side++) {
        if (!pair->exists[side])
            continue;
        if (!interrupt_check(error) ||
            !picture_probe(pair->paths[side], survey->choice, &pair->formats[side], error))
            return false;
        if (!identify(pair->paths[side], &pair->identities[side]))
            return FAIL_ERRNO(error, ERROR_INPUT, "cannot read %s", pair->paths[side]);
    }
    if (picture_is_named_exr(reference) != picture_is_named_exr(test))
        return FAIL(error, ERROR_INPUT,
                    "%s and %s: a PNG holds tone-mapped colour and an EXR linear light, so they cannot be "
                    "compared; write both sides in one format",
                    reference, test);
    return !pair_is_comparable(pair) || compare_bytes(pair, error);
}

bool pairs_survey(struct pair_list *list, const struct buffer_source *choice, struct error *error)
{
    return pool_for(list->count, survey_pair, &(struct survey){list->pairs, choice}, error);
}

static bool have_one_size(const struct picture_format *a, const struct picture_format *b)
{
    return a->size.x == b->size.x && a->size.y == b->size.y;
}

bool pair_is_comparable(const struct pair *pair)
{
    return pair->exists[SIDE_REFERENCE] && pair->exists[SIDE_TEST] &&
           have_one_size(&pair->formats[SIDE_REFERENCE], &pair->formats[SIDE_TEST]);
}

bool pair_follows(const struct pair *pair, const struct pair *before)
{
    return pair->sequence == before->sequence && pair->number == before->number + 1 &&
           pair_is_comparable(pair) && pair_is_comparable(before) &&
           have_one_size(&pair->formats[SIDE_TEST], &before->formats[SIDE_TEST]);
}

bool pair_is_one_file(const struct pair *pair)
{
    return pair->has_same_bytes &&
           compare_identities(&pair->identities[SIDE_REFERENCE], &pair->identities[SIDE_TEST]) == 0;
}

/* The files of the sides from `first` on, sorted for bsearch. */
struct file_set {
    struct file_identity *files;
    size_t count;
};

static struct file_set file_set_of(const struct pair_list *list, enum side first)
{
    struct file_set set = {.files = memory_zeroed((size_t)SIDE_COUNT * list->count, sizeof(*set.files))};
    for (int i = 0; i < list->count; i++)
        for (int side = first; side < SIDE_COUNT; side++)
            if (list->pairs[i].exists[side])
                set.files[set.count++] = list->pairs[i].identities[side];
    qsort(set.files, set.count, sizeof(*set.files), compare_identities);
    return set;
}

static bool file_set_has(struct file_set set, const char *path)
{
    struct file_identity file;
    return identify(path, &file) && bsearch(&file, set.files, set.count, sizeof(file), compare_identities);
}

bool pairs_protect(const struct pair_list *list, const char *const *paths, int count, struct error *error)
{
    struct file_set inputs = file_set_of(list, SIDE_REFERENCE);
    bool ok = true;
    for (int i = 0; ok && i < count; i++)
        if (paths[i] && file_set_has(inputs, paths[i]))
            ok = FAIL(error, ERROR_INPUT, "writing %s would replace a picture that is being compared",
                      paths[i]);
    free(inputs.files);
    return ok;
}

bool pairs_check_apart(const struct pair_list *list, struct error *error)
{
    struct file_set tests = file_set_of(list, SIDE_TEST);
    bool ok = true;
    for (const struct pair *pair = list->pairs; ok && pair < list->pairs + list->count; pair++)
        if (file_set_has(tests, pair->paths[SIDE_REFERENCE]))
            ok = FAIL(error, ERROR_INPUT, "%s is on both sides", pair->paths[SIDE_REFERENCE]);
    free(tests.files);
    return ok;
}
