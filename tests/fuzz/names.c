/* Short texts: patterns, ranges, conventions' values, buffers' names and text for JSON. */
#include <string.h>

#include "base/json.h"
#include "base/memory.h"
#include "formats/buffer.h"
#include "formats/convention.h"
#include "formats/sequence.h"
#include "tests/fuzz/fuzz.h"

static void try_pattern(const char *text, int number)
{
    struct error error;
    struct pattern pattern;
    if (!pattern_parse(&pattern, text, &error))
        return;
    char *path = pattern_path(&pattern, number);
    int found;
    require(pattern_match(&pattern, path, &found) && (!pattern.digits || found == number));
    pattern_match(&pattern, text, &found);
    free(path);
    free(pattern_text(&pattern));
    pattern_destroy(&pattern);
}

static void try_conventions(const char *text)
{
    for (int field = 0; field < CONVENTION_FIELD_COUNT; field++) {
        struct error error;
        struct convention first = CONVENTION_DEFAULTS, second = CONVENTION_DEFAULTS;
        if (convention_set(&first, field, text, ORIGIN_FLAG, &error))
            require(convention_set(&second, field, convention_get(&first, field).text, ORIGIN_FLAG, &error) &&
                    !convention_differs(&first, &second, field));
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = memory_zeroed(size + 1, 1);
    memcpy(text, data, size);
    struct error error;
    struct frame_range range;
    if (frame_range_parse(&range, text, &error))
        require(-FRAME_NUMBER_LIMIT <= range.first && range.first <= range.last &&
                range.last <= FRAME_NUMBER_LIMIT);
    try_pattern(text, 7 * (int)size - 99);
    try_conventions(text);
    buffer_named_by(text, NULL);
    free(buffer_name_stem(text));

    char *valid = json_valid_utf8(text), *again = json_valid_utf8(valid);
    require(strcmp(valid, again) == 0);
    free(again);
    free(valid);
    free(text);
    return 0;
}
