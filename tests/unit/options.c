/* The option tables: parsing and precedence on a small command, and a round trip of every real row. */
#include <string.h>

#include "base/file.h"
#include "cli/invocation.h"
#include "cli/report.h"
#include "tests/support/tools.h"

struct toy {
    int count, kind, preset, width, height;
    float amount;
    bool check;
    const char *name;
    struct text_list outputs;
};

static void set_toy_defaults(void *settings)
{
    *(struct toy *)settings = (struct toy){.count = 1, .amount = 0.5F, .check = true};
}

static void apply_toy_preset(void *settings)
{
    struct toy *toy = settings;
    if (toy->preset) {
        toy->count = 5;
        toy->amount = 1;
        toy->check = false;
    }
}

static const char *round_kind(const void *settings)
{
    return ((const struct toy *)settings)->kind == 2 ? NULL : "--kind round";
}

#define SETTINGS struct toy
static const struct option TOY_OPTIONS[] = {
    {OPTION_INT("count", count), .min = -3, .max = 9, .help = ""},
    {OPTION_FLOAT("blur-amount", amount), .min = -1, .max = 1, .help = ""},
    {OPTION_CHOICE("kind", kind), .choices = CHOICES("flat", "", "round"), .help = ""},
    {OPTION_CHOICE("preset", preset), .choices = CHOICES("default", "plain"), .help = ""},
    {OPTION_SIZE("size", width), .min = 1, .max = 100, .needs = round_kind, .help = ""},
    {OPTION_BOOL("check", check), .help = ""},
    {OPTION_PATH("name", name), .help = ""},
    {OPTION_LIST("output", outputs), .letter = 'o', .help = ""},
    {0},
};

static const struct command TOY = {
    .name = "toy",
    .usage = USAGE("A [B]"),
    .sections = (const struct option_section[]){{.title = "Toy", .options = TOY_OPTIONS}, {0}},
    .max_operands = 2,
    .operands_key = "inputs",
    .settings_size = sizeof(struct toy),
    .set_defaults = set_toy_defaults,
    .apply_preset = apply_toy_preset,
};

/* Splits `line` at spaces; `file` is the text of a settings file, or NULL. */
static bool parse(struct invocation *invocation, const char *line, const char *file, struct error *error)
{
    invocation_create(invocation, &TOY);
    char *arguments[32];
    int count = 0;
    if (file) {
        assert_ok(file_write(test_path("toy.json"), file, strlen(file), error), *error);
        arguments[count++] = "--settings";
        arguments[count++] = (char *)invocation_keep(invocation, test_path("toy.json"));
    }
    char *rest = (char *)invocation_keep(invocation, line);
    for (char *word; (word = strtok_r(rest, " ", &rest));)
        arguments[count++] = word;
    return invocation_parse(invocation, count, arguments, error);
}

static void reads_every_spelling(void **state)
{
    (void)state;
    struct invocation invocation;
    struct error error;
    assert_ok(
        parse(&invocation,
              "- --count 7 --count -3 --blur-amount=-.25 -oa -qo - --output=c=d --kind ROUND --size 3X4 "
              "--no-check -- --name",
              NULL, &error),
        error);
    const struct toy *toy = invocation.settings;
    assert_int_equal(toy->count, -3);
    assert_near(toy->amount, -0.25, 0);
    assert_true(toy->kind == 2 && toy->width == 3 && toy->height == 4 && !toy->check && !toy->name);
    assert_int_equal(toy->outputs.count, 3);
    assert_string_equal(toy->outputs.items[1], "-");
    assert_string_equal(toy->outputs.items[2], "c=d");
    assert_int_equal(invocation.operands.count, 2);
    assert_string_equal(invocation.operands.items[1], "--name");
    assert_true(invocation.common.quiet && invocation_has(&invocation, "size"));
    assert_false(invocation_has(&invocation, "name"));
    invocation_destroy(&invocation);
}

static void flags_override_the_file_which_overrides_the_preset(void **state)
{
    (void)state;
    struct invocation invocation;
    struct error error;
    const char *file = "\xef\xbb\xbf{\"version\": \"1\", \"count\": 6, \"blur_amount\": \"0.75\", "
                       "\"--preset\": \"plain\",\r\n"
                       "\"name\": null, \"output\": [\"a\", \"b\"], \"inputs\": \"in\"}";
    assert_ok(parse(&invocation, "--count 7 -o c", file, &error), error);
    const struct toy *toy = invocation.settings;
    assert_int_equal(toy->count, 7);
    assert_near(toy->amount, 0.75, 0);
    assert_false(toy->check);
    assert_int_equal(toy->outputs.count, 1);
    assert_string_equal(toy->outputs.items[0], "c");
    assert_string_equal(invocation.operands.items[0], "in");
    invocation_destroy(&invocation);
}

static void refusals_name_the_cause(void **state)
{
    (void)state;
    static const struct {
        const char *line, *file, *message;
    } CASES[] = {
        {"--cuont 1", NULL, "did you mean --count?"},
        {"--blur 1", NULL, "did you mean --blur-amount?"},
        {"--no-chek", NULL, "did you mean --no-check?"},
        {"--no-count", NULL, "did you mean --count?"},
        {"-output a", NULL, "did you mean --output?"},
        {"--zebra", NULL, "see taa toy --help"},
        {"--count", NULL, "--count needs a value"},
        {"-o --check", NULL, "--output needs a value"},
        {"--count 10", NULL, "--count: \"10\" is out of range; give -3 to 9"},
        {"--count 4294967297", NULL, "out of range"},
        {"--count 1.5", NULL, "not a whole number"},
        {"--count=", NULL, "not a whole number"},
        {"--blur-amount 0,5", NULL, "decimals take a point"},
        {"--blur-amount nan", NULL, "not a number"},
        {"--kind square", NULL, "give flat or round"},
        {"--kind=", NULL, "give flat or round"},
        {"--kind round --size 5x", NULL, "not a size"},
        {"--kind round --size 5x101", NULL, "give 1 to 100 a side"},
        {"--size 5x5", NULL, "--size has no effect without --kind round"},
        {"--no-check=1", NULL, "takes no value"},
        {"--name=", NULL, "the name is empty"},
        {"-qv", NULL, "not both"},
        {"a b c", NULL, "unexpected argument \"c\""},
        {"", "[]", "expected an object"},
        {"", "{\"version\": 2}", "\"version\" is 1"},
        {"", "{\"cont\": 2}", "toy.json: unknown option cont; did you mean count?"},
        {"", "{\"count\": 2, \"count\": 3}", "count is set twice"},
        {"--count 1", "{\"count\": 20}", "toy.json: count: \"20\" is out of range"},
        {"", "{\"count\": [1]}", "count: give one"},
        {"", "{\"quiet\": true}", "on the command line"},
        {"", "{\"size\": \"5x5\"}", "toy.json: size has no effect without --kind round"},
        {"", "{\"command\": \"diff\", \"settings\": {}}", "a report of taa diff"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        struct invocation invocation;
        struct error error = {0};
        bool ok = parse(&invocation, CASES[i].line, CASES[i].file, &error);
        assert_that(!ok && error.kind == ERROR_INPUT && strstr(error.message, CASES[i].message),
                    "case %zu gave \"%s\", not \"%s\"", i, error.message, CASES[i].message);
        invocation_destroy(&invocation);
    }
}

/* ---- The real tables ---- */

static void no_two_rows_share_a_name_or_a_field(void **state)
{
    (void)state;
    for (const struct command *const *command = COMMANDS; *command; command++) {
        struct invocation all;
        invocation_create(&all, *command);
        for (const struct bound_option *a = all.options; a < all.options + all.option_count; a++) {
            assert_that(a->option->help && *a->option->help, "--%s has no help", a->option->name);
            for (const struct bound_option *b = all.options; b < a; b++)
                assert_that(a->field != b->field && strcmp(a->option->name, b->option->name) != 0 &&
                                !(a->option->letter && a->option->letter == b->option->letter),
                            "%s: --%s clashes with --%s", (*command)->name, a->option->name, b->option->name);
        }
        invocation_destroy(&all);
    }
}

static const char *random_text(struct invocation *invocation, const struct option *option,
                               struct random *random)
{
    static const char *const TEXTS[] = {"true",  "false",       "2",     "0.5,3",
                                        "64x36", "\"a\" é.png", "b.exr", "c.y4m"};
    int choices = 0;
    while (option_choice(option, choices))
        choices++;
    if (choices)
        return option_choice(option, random_int(random, 0, choices - 1));
    if (option->type != &OPTION_TYPE_INT && option->type != &OPTION_TYPE_FLOAT)
        return TEXTS[random_int(random, 0, COUNT_OF(TEXTS) - 1)];
    float value = random_float(random, (float)MAX(option->min, -1e6), (float)MIN(option->max, 1e6));
    char text[32];
    snprintf(text, sizeof text, option->type == &OPTION_TYPE_INT ? "%.0f" : "%.9g", value);
    return invocation_keep(invocation, text);
}

/* A text that a row refuses leaves its default. */
static void set_at_random(struct invocation *invocation, struct random *random)
{
    for (struct bound_option *row = invocation->options; row < invocation->options + invocation->option_count;
         row++) {
        const char *text = random_text(invocation, row->option, random);
        struct error ignored;
        if (row->option->type == &OPTION_TYPE_LIST) {
            text_list_add(&row->from_flags, text);
            *(struct text_list *)row->field = row->from_flags;
        } else if (!row->option->transient && strcmp(row->option->name, "preset") != 0) {
            row->option->type->parse(row->option, text, row->field, &ignored);
        }
    }
}

/* Adds the names of the saved settings to `seen`. */
static void save_and_reload(const struct command *command, struct random *random, cJSON *seen)
{
    struct invocation saved;
    struct invocation loaded;
    struct error error;
    invocation_create(&saved, command);
    invocation_create(&loaded, command);
    set_at_random(&saved, random);
    cJSON *report = report_create(&saved, NULL);
    char *path = (char *)invocation_keep(&loaded, test_path("report.json"));
    assert_ok(report_write(report, path, &error), error);
    char *arguments[] = {"--settings", path, "a", "b"};
    assert_ok(invocation_parse(&loaded, 2 + command->min_operands, arguments, &error), error);

    const cJSON *settings = cJSON_GetObjectItem(report, "settings");
    for (int i = 0; i < saved.option_count; i++) {
        const struct option *option = saved.options[i].option;
        if (!cJSON_HasObjectItem(settings, option->name))
            continue;
        const void *before = saved.options[i].field;
        const void *after = loaded.options[i].field;
        if (option->type == &OPTION_TYPE_LIST) {
            assert_string_equal(((const struct text_list *)before)->items[0],
                                ((const struct text_list *)after)->items[0]);
        } else if (option->type == &OPTION_TYPE_FLOAT) {
            assert_near(*(const float *)after, *(const float *)before, 0);
        } else {
            char *texts[] = {option->type->print(option, before), option->type->print(option, after)};
            assert_string_equal(texts[0], texts[1]);
            free(texts[0]);
            free(texts[1]);
        }
        if (!cJSON_HasObjectItem(seen, option->name))
            cJSON_AddTrueToObject(seen, option->name);
    }
    cJSON_Delete(report);
    invocation_destroy(&loaded);
    invocation_destroy(&saved);
}

static void every_row_survives_a_report(void **state)
{
    (void)state;
    struct random random = {1};
    for (const struct command *const *command = COMMANDS; *command; command++) {
        if ((*command)->is_query)
            continue;
        cJSON *seen = cJSON_CreateObject();
        for (int round = 0; round < 200; round++)
            save_and_reload(*command, &random, seen);
        struct invocation all;
        invocation_create(&all, *command);
        for (int i = 0; i < all.option_count; i++) {
            const struct option *option = all.options[i].option;
            assert_that(option->transient || cJSON_HasObjectItem(seen, option->name),
                        "%s --%s was never saved", (*command)->name, option->name);
        }
        invocation_destroy(&all);
        cJSON_Delete(seen);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_every_spelling),
        cmocka_unit_test(flags_override_the_file_which_overrides_the_preset),
        cmocka_unit_test(refusals_name_the_cause),
        cmocka_unit_test(no_two_rows_share_a_name_or_a_field),
        cmocka_unit_test(every_row_survives_a_report),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
