#include <stdlib.h>

#include "base/file.h"
#include "base/interrupt.h"
#include "engine/diff/diff.h"

bool accept_check(const struct pair_list *list, struct error *error)
{
    const char *reference = list->operands[SIDE_REFERENCE], *test = list->operands[SIDE_TEST];
    if (list->is_renamed)
        return FAIL(
            error, ERROR_INPUT,
            "nothing accepted: the frames in %s have other names than those in %s; if they are the same "
            "shot, give the reference as a pattern",
            reference, test);
    for (const struct pair *pair = list->pairs; pair < list->pairs + list->count; pair++)
        if (!pair->exists[SIDE_TEST])
            return FAIL(
                error, ERROR_INPUT,
                "nothing accepted: %s has no match for %s; finish the test, delete that file if it is "
                "no longer wanted, or choose frames with --frames",
                test, pair->paths[SIDE_REFERENCE]);
    return pairs_check_apart(list, error) || FAIL_WITHIN(error, "nothing accepted");
}

static bool is_new(const struct pair *pair)
{
    return !pair_is_comparable(pair) || pair->scores.different > 0;
}

static bool copy_file(const char *from, const char *to, struct error *error)
{
    struct file_view source = {0};
    bool ok = interrupt_check(error) && file_map(&source, from, error) &&
              file_write(to, source.bytes, source.size, error);
    file_unmap(&source);
    return ok;
}

bool diff_accept(const struct diff *diff, int *copied, struct error *error)
{
    const struct pair *first = diff->list.pairs, *end = first + diff->list.count;
    for (const struct pair *pair = first; pair < end; pair++)
        if (is_new(pair) && (pair->scores.lone_nans[SIDE_TEST] || pair->scores.shared_nans))
            return FAIL(error, ERROR_INPUT, "nothing accepted: %s holds NaN", pair->paths[SIDE_TEST]);

    *copied = 0;
    for (const struct pair *pair = first; pair < end; pair++) {
        if (is_new(pair) && !copy_file(pair->paths[SIDE_TEST], pair->paths[SIDE_REFERENCE], error))
            return FAIL_WITHIN(error, "after accepting %d frames", *copied);
        *copied += is_new(pair);
    }
    return true;
}
