#include "base/json.h"
#include "tests/support/messages.h"
#include "tests/support/tools.h"

static void files_load_with_a_mark_and_fail_with_a_place(void **state)
{
    (void)state;
    struct error error;
    test_shell("printf '\\357\\273\\277{\"a\": 2}\\r\\n' >mark; printf '{\"a\": 1,\\n \"b\": NaN}' >nan;"
               "printf '{\"a\": [1, 2' >cut; printf '{} {}' >two; printf '\\377\\376{\\0}\\0' >wide");
    test_shell("printf '{\"a\": 1,\\n}\\n' >comma");
    assert_refused(json_load(test_path("comma"), 100, &error), error, "line 1, column 8", "trailing commas");
    cJSON *value = json_load(test_path("mark"), 100, &error);
    assert_ok(value, error);
    assert_near(cJSON_GetNumberValue(cJSON_GetObjectItem(value, "a")), 2, 0);
    cJSON_Delete(value);
    assert_refused(json_load(test_path("mark"), 5, &error), error, "limit");
    assert_refused(json_load(test_path("nan"), 100, &error), error, "nan: line 2, column 7", "'NaN}'");
    assert_refused(json_load(test_path("cut"), 100, &error), error, "ends too early");
    assert_refused(json_load(test_path("two"), 100, &error), error, "column 4");
    assert_refused(json_load(test_path("wide"), 100, &error), error, "UTF-8");
}

static void any_bytes_save_as_valid_json(void **state)
{
    (void)state;
    assert_text(json_valid_utf8("\xc3\xa9\xe6\x97\xa5\xf0\x9f\x8e\xa5"),
                "\xc3\xa9\xe6\x97\xa5\xf0\x9f\x8e\xa5");
    assert_text(json_valid_utf8("caf\xe9"), "caf\xef\xbf\xbd");

    struct random random = {2};
    cJSON *list = cJSON_CreateArray();
    cJSON_AddItemToArray(list, json_float(0.1F));
    cJSON_AddItemToArray(list, json_float(INFINITY));
    for (int round = 0; round < 2000; round++) {
        char text[8] = "";
        for (int i = 0; i < 7; i++)
            text[i] = (char)random_int(&random, i % 3 ? 0x80 : 1, i % 3 ? 0xc1 : 0xff);
        cJSON_AddItemToArray(list, json_text(text));
    }
    struct error error;
    assert_ok(json_save(test_path("out.json"), list, &error), error);
    cJSON_Delete(list);
    test_shell("/usr/bin/python3 -c 'import json; v = json.load(open(\"out.json\", encoding=\"utf-8\"));"
               "assert v[:2] == [0.1, None] and len(v) == 2002'");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(files_load_with_a_mark_and_fail_with_a_place),
        cmocka_unit_test(any_bytes_save_as_valid_json),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
