#include "formats/sequence.h"
#include "base/file.h"
#include "tests/support/messages.h"
#include "tests/support/tools.h"

static const char *const EXR[] = {".exr", NULL};

static void patterns_name_frames(void **state)
{
    (void)state;
    static const struct {
        const char *pattern, *frame_7;
    } CASES[] = {
        {"a.####.exr", "a.0007.exr"},
        {"a.%04d.exr", "a.0007.exr"},
        {"a_%d.exr", "a_7.exr"},
        {"#.exr", "7.exr"},
        {"take#2 ##.exr", "take#2 07.exr"},
        {"C# game/100%/%s%n.png", "C# game/100%/%s%n.png"},
        {"my%20dump/a.exr", "my%20dump/a.exr"},
        {"frame_###/color.exr", "frame_007/color.exr"},
        {"###/\xe6\x97\xa5.##.exr", "###/\xe6\x97\xa5.07.exr"},
    };
    struct pattern pattern;
    struct error error;
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        assert_ok(pattern_parse(&pattern, CASES[i].pattern, &error), error);
        assert_text(pattern_path(&pattern, 7), CASES[i].frame_7);
        pattern_destroy(&pattern);
    }
    assert_refused(pattern_parse(&pattern, "", &error), error, "empty");
    assert_refused(pattern_parse(&pattern, "%099999999999999999999d", &error), error, "20 digits");
}

static char *random_word(struct random *random)
{
    static const char *const PIECES[] = {"a",        "Z",    " ",  ".",   "_", "-",
                                         "\xc3\xa9", "\xff", "%s", "v2x", "'", "["};
    return memory_printf("w%s%s", PIECES[random_int(random, 0, COUNT_OF(PIECES) - 1)],
                         PIECES[random_int(random, 0, COUNT_OF(PIECES) - 1)]);
}

static void a_path_matches_only_its_own_number(void **state)
{
    (void)state;
    struct random random = {3};
    for (int round = 0; round < 2000; round++) {
        char *before = random_word(&random), *after = random_word(&random);
        int digits = random_int(&random, 1, 12), limit = round % 2 ? 120 : FRAME_NUMBER_LIMIT;
        int number = random_int(&random, -limit, limit), found;
        char *text = round % 3 ? memory_printf("%s%.*s%s", before, digits, "############", after)
                               : memory_printf("%s%%0%dd%s", before, digits, after);
        struct pattern pattern;
        struct error error;
        assert_ok(pattern_parse(&pattern, text, &error), error);
        char *path = memory_printf("%s%0*d%s", before, digits, number, after);
        char *wider = memory_printf("%s%013d%s", before, number, after);
        assert_text(pattern_path(&pattern, number), path);
        assert_true(pattern_match(&pattern, path, &found));
        assert_int_equal(found, number);
        assert_false(pattern_match(&pattern, wider, &found));
        assert_false(pattern_match(&pattern, path + 1, &found));
        pattern_destroy(&pattern);
        free(before), free(after), free(text), free(path), free(wider);
    }
}

static void assert_sequence(const struct sequence *sequence, const int *numbers, char *const *paths,
                            int count)
{
    assert_int_equal(sequence->count, count);
    for (int i = 0; i < count; i++) {
        assert_int_equal(sequence->numbers[i], numbers[i]);
        assert_int_equal(sequence_find(sequence, numbers[i]), i);
        assert_text(sequence_path(sequence, numbers[i]), paths[i]);
    }
    assert_int_equal(sequence_find(sequence, numbers[0] - 1), -1);
}

static void scans_find_the_files_that_were_written(void **state)
{
    (void)state;
    struct random random = {4};
    struct error error;
    for (int round = 0; round < 60; round++) {
        char *word = random_word(&random), *folder = memory_printf("%s", test_path("%d %s", round, word));
        int digits = random_int(&random, 1, 5), numbers[12];
        char *paths[COUNT_OF(numbers)];
        for (size_t i = 0; i < COUNT_OF(numbers); i++) {
            numbers[i] = i ? numbers[i - 1] + random_int(&random, 1, 3)
                           : random_int(&random, -12, 12) + round % 2 * 990;
            paths[i] = memory_printf("%s/%s.%0*d.exr", folder, word, digits, numbers[i]);
            assert_ok(file_write(paths[i], "", 0, &error), error);
        }
        struct sequence sequence;
        assert_ok(sequence_scan(&sequence, test_path("%d %s/%s.####.exr", round, word, word), &error), error);
        assert_sequence(&sequence, numbers, paths, COUNT_OF(numbers));
        sequence_destroy(&sequence);

        struct sequence_list list = {0};
        assert_ok(sequence_list_folder(&list, folder, EXR, &error), error);
        assert_int_equal(list.count, 1);
        assert_sequence(&list.sequences[0], numbers, paths, COUNT_OF(numbers));
        sequence_list_destroy(&list);
        for (size_t i = 0; i < COUNT_OF(numbers); i++)
            free(paths[i]);
        free(word), free(folder);
    }
}

static void folders_part_into_sequences(void **state)
{
    (void)state;
    test_shell("mkdir -p mixed f_01 f_02 f_03 twice && touch f_01/c.exr f_03/c.exr twice/1.exr twice/01.exr "
               "&& cd mixed &&"
               "touch a-1.exr a-2.exr b9.EXR b10.EXR ._b9.EXR still.exr b9.png");
    struct error error;
    struct sequence_list list = {0};
    assert_ok(sequence_list_folder(&list, test_path("mixed"), EXR, &error), error);
    assert_int_equal(list.count, 3);
    assert_text(frames_describe(list.sequences[0].numbers, list.sequences[0].count), "1-2");
    assert_text(frames_describe(list.sequences[1].numbers, list.sequences[1].count), "9-10");
    assert_int_equal(list.sequences[2].pattern.digits, 0);
    assert_refused(sequence_list_folder(&list, test_path("twice"), EXR, &error), error,
                   "frame 1 is there twice");
    sequence_list_destroy(&list);

    static const char *const SCANS[][2] = {
        {"f_##/c.exr", "1, 3"}, {"nowhere/#.exr", "none"}, {"mixed/a#.exr", "none"}, {"twice/##.exr", "1"}};
    for (size_t i = 0; i < COUNT_OF(SCANS); i++) {
        struct sequence sequence;
        assert_ok(sequence_scan(&sequence, test_path("%s", SCANS[i][0]), &error), error);
        assert_text(frames_describe(sequence.numbers, sequence.count), SCANS[i][1]);
        sequence_destroy(&sequence);
    }
}

static void ranges_read_back_as_described(void **state)
{
    (void)state;
    struct random random = {5};
    struct frame_range range;
    struct error error;
    for (int round = 0; round < 2000; round++) {
        int limit = round % 2 ? 10 : FRAME_NUMBER_LIMIT - 9, count = random_int(&random, 1, 9), numbers[9];
        for (int i = 0; i < count; i++)
            numbers[i] = i ? numbers[i - 1] + 1 : random_int(&random, -limit, limit);
        char *text = frames_describe(numbers, count);
        assert_ok(frame_range_parse(&range, text, &error), error);
        assert_true(range.first == numbers[0] && range.last == numbers[count - 1]);
        free(text);
    }
    assert_ok(frame_range_parse(&range, "0007-", &error), error);
    assert_true(range.first == 7 && range.last == FRAME_NUMBER_LIMIT);
    static const char *const BAD[] = {"",    "-",  "a",   "1-2-3",        "1--",       "1.5",
                                      "1,2", " 1", "1-x", "1-9999999999", "9999999999"};
    for (size_t i = 0; i < COUNT_OF(BAD); i++)
        assert_refused(frame_range_parse(&range, BAD[i], &error), error, "not a range");
    assert_refused(frame_range_parse(&range, "9-3", &error), error, "3-9");
    assert_text(frames_describe((int[]){1, 3, 5, 7, 9, 11, 13, 15, 17, 18}, 10),
                "1, 3, 5, 7, 9, 11, 13, 15 and 2 more");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(patterns_name_frames),
        cmocka_unit_test(a_path_matches_only_its_own_number),
        cmocka_unit_test(scans_find_the_files_that_were_written),
        cmocka_unit_test(folders_part_into_sequences),
        cmocka_unit_test(ranges_read_back_as_described),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
