#include "cli/invocation.h"

#include <stdlib.h>
#include <string.h>

#include "base/log.h"
#include "base/memory.h"
#include "base/pool.h"
#include "cli/settings_file.h"
#include "cli/suggest.h"

#define SETTINGS struct common_settings
static const struct option WORK_OPTIONS[] = {
    {OPTION_PATH("settings", settings_file), .value = "FILE", .transient = true,
     .help = "Read options from a JSON file, or from the report of an earlier run; flags override it"},
    {OPTION_TEXT("device", device), .value = "NAME",
     .help = "The device's index or part of its name, as taa devices lists them; without it, the best"},
    {OPTION_INT("threads", threads), .min = 0, .max = POOL_MAX_THREADS,
     .help = "Threads that decode and encode; 0 is one a core"},
    {OPTION_BOOL("quiet", quiet), .letter = 'q', .transient = true, .help = "Print only warnings and errors"},
    {OPTION_BOOL("verbose", verbose), .letter = 'v', .transient = true, .help = "Print details of the work"},
    {0},
};
static const struct option HELP_OPTIONS[] = {
    {OPTION_BOOL("help", help), .letter = 'h', .transient = true, .help = "Print examples and options"},
    {0},
};
#undef SETTINGS

static void bind_options(struct invocation *invocation, const char *section, const struct option *options,
                         void *settings)
{
    for (const struct option *option = options; option->name; option++) {
        invocation->options =
            memory_resize(invocation->options, invocation->option_count + 1, sizeof *invocation->options);
        invocation->options[invocation->option_count++] = (struct bound_option){
            .option = option, .section = section, .field = (char *)settings + option->offset};
    }
}

void invocation_create(struct invocation *invocation, const struct command *command)
{
    *invocation =
        (struct invocation){.command = command, .settings = memory_zeroed(1, command->settings_size + 1)};
    if (command->set_defaults)
        command->set_defaults(invocation->settings);
    for (const struct option_section *section = command->sections; section && section->title; section++)
        bind_options(invocation, section->title,
                     section->options ? section->options : section->make_options(),
                     (char *)invocation->settings + section->offset);
    if (!command->is_query)
        bind_options(invocation, "General", WORK_OPTIONS, &invocation->common);
    bind_options(invocation, "General", HELP_OPTIONS, &invocation->common);
}

void invocation_destroy(struct invocation *invocation)
{
    for (int i = 0; i < invocation->option_count; i++) {
        free(invocation->options[i].from_file.items);
        free(invocation->options[i].from_flags.items);
    }
    for (int i = 0; i < invocation->kept_texts.count; i++)
        free((char *)invocation->kept_texts.items[i]);
    free(invocation->kept_texts.items);
    free(invocation->operands.items);
    free(invocation->options);
    free(invocation->settings);
}

const char *invocation_keep(struct invocation *invocation, const char *text)
{
    char *copy = memory_printf("%s", text);
    text_list_add(&invocation->kept_texts, copy);
    return copy;
}

/* ---- Finding options ---- */

static struct bound_option *find_name(const struct invocation *invocation, const char *name)
{
    for (int i = 0; i < invocation->option_count; i++) {
        if (strcmp(invocation->options[i].option->name, name) == 0)
            return &invocation->options[i];
    }
    return NULL;
}

static struct bound_option *find_letter(const struct invocation *invocation, char letter)
{
    for (int i = 0; i < invocation->option_count; i++) {
        if (invocation->options[i].option->letter == letter)
            return &invocation->options[i];
    }
    return NULL;
}

static bool is_switch(const struct bound_option *bound)
{
    return bound->option->type == &OPTION_TYPE_BOOL;
}

struct bound_option *invocation_find(const struct invocation *invocation, const char *name,
                                     const char *dashes, bool *is_negated, struct error *error)
{
    struct bound_option *bound = find_name(invocation, name);
    *is_negated = !bound && strncmp(name, "no-", 3) == 0;
    if (bound)
        return bound;
    struct suggestion suggestion = {.word = *is_negated ? name + 3 : name};
    bound = find_name(invocation, suggestion.word);
    if (bound && is_switch(bound))
        return bound;

    for (int i = 0; i < invocation->option_count; i++)
        suggestion_offer(&suggestion, invocation->options[i].option->name);
    error_set(error, ERROR_INPUT, "unknown option %s%s; ", dashes, name);
    if (suggestion.nearest)
        error_append(error, "did you mean %s%s%s?", dashes,
                     *is_negated && is_switch(find_name(invocation, suggestion.nearest)) ? "no-" : "",
                     suggestion.nearest);
    else
        error_append(error, "see taa %s --help", invocation->command->name);
    return NULL;
}

bool invocation_has(const struct invocation *invocation, const char *name)
{
    const struct bound_option *bound = find_name(invocation, name);
    return bound && bound->from_file.count + bound->from_flags.count > 0;
}

const char *invocation_lacks(const struct invocation *invocation, const struct option *option)
{
    return option->needs ? option->needs(invocation->settings) : NULL;
}

/* ---- Reading the command line ---- */

struct arguments {
    char *const *next, *const *end;
};

/* `attached` is the value in --name=VALUE or -oVALUE, or NULL. */
static bool take_value(struct bound_option *bound, const char *attached, struct arguments *arguments,
                       struct error *error)
{
    const char *value = attached;
    if (!value && is_switch(bound))
        value = "true";
    /* A value may begin with one dash ("-1", "-"), but two mean that it was forgotten. */
    if (!value && arguments->next < arguments->end && strncmp(*arguments->next, "--", 2) != 0)
        value = *arguments->next++;
    if (!value)
        return FAIL(error, ERROR_INPUT, "--%s needs a value", bound->option->name);
    text_list_add(&bound->from_flags, value);
    return true;
}

static bool take_long(struct invocation *invocation, const char *text, struct arguments *arguments,
                      struct error *error)
{
    size_t length = strcspn(text, "=");
    const char *attached = text[length] ? text + length + 1 : NULL;
    char *name = memory_printf("%.*s", (int)length, text);
    bool is_negated;
    struct bound_option *bound = invocation_find(invocation, name, "--", &is_negated, error);
    free(name);
    if (!bound)
        return false;
    if (is_negated && attached)
        return FAIL(error, ERROR_INPUT, "--no-%s takes no value", bound->option->name);
    return take_value(bound, is_negated ? "false" : attached, arguments, error);
}

static bool take_letters(struct invocation *invocation, const char *letters, struct arguments *arguments,
                         struct error *error)
{
    if (find_name(invocation, letters))
        return FAIL(error, ERROR_INPUT, "unknown option -%s; did you mean --%s?", letters, letters);
    for (const char *letter = letters; *letter; letter++) {
        struct bound_option *bound = find_letter(invocation, *letter);
        if (!bound)
            return FAIL(error, ERROR_INPUT, "unknown option -%s; see taa %s --help", letters,
                        invocation->command->name);
        if (!is_switch(bound))
            return take_value(bound, letter[1] ? letter + 1 : NULL, arguments, error);
        text_list_add(&bound->from_flags, "true");
    }
    return true;
}

static bool take_arguments(struct invocation *invocation, struct arguments arguments, struct error *error)
{
    bool takes_options = true;
    while (arguments.next < arguments.end) {
        const char *text = *arguments.next++;
        if (!takes_options || text[0] != '-' || !text[1])
            text_list_add(&invocation->operands, text);
        else if (strcmp(text, "--") == 0)
            takes_options = false;
        else if (text[1] == '-' ? !take_long(invocation, text + 2, &arguments, error)
                                : !take_letters(invocation, text + 1, &arguments, error))
            return false;
    }
    return true;
}

static bool asks_for_help(struct arguments arguments)
{
    for (; arguments.next < arguments.end && strcmp(*arguments.next, "--") != 0; arguments.next++) {
        if (strcmp(*arguments.next, "--help") == 0 || strcmp(*arguments.next, "-h") == 0)
            return true;
    }
    return false;
}

/* ---- Applying what was given ---- */

static bool apply_values(const struct bound_option *bound, struct text_list values, struct error *error)
{
    const struct option *option = bound->option;
    if (option->type == &OPTION_TYPE_LIST) {
        if (values.count)
            *(struct text_list *)bound->field = values;
        return true;
    }
    for (int i = 0; i < values.count; i++) {
        if (!option->type->parse(option, values.items[i], bound->field, error))
            return false;
    }
    return true;
}

static bool apply_given(struct invocation *invocation, struct error *error)
{
    for (int i = 0; i < invocation->option_count; i++) {
        const struct bound_option *bound = &invocation->options[i];
        if (!apply_values(bound, bound->from_file, error))
            return FAIL_WITHIN(error, "%s: %s", invocation->common.settings_file, bound->option->name);
        if (!apply_values(bound, bound->from_flags, error))
            return FAIL_WITHIN(error, "--%s", bound->option->name);
    }
    return true;
}

static bool same_value(const struct bound_option *a, const struct bound_option *b)
{
    if (a->option->type == &OPTION_TYPE_LIST)
        return ((struct text_list *)a->field)->items == ((struct text_list *)b->field)->items;
    char *first = a->option->type->print(a->option, a->field);
    char *second = b->option->type->print(b->option, b->field);
    bool same = first && second && strcmp(first, second) == 0;
    free(first);
    free(second);
    return same;
}

/* A settings file may restate a default that has no effect, as a report does when a flag changes the mode. */
static bool check_effects(const struct invocation *invocation, struct error *error)
{
    struct invocation defaults;
    invocation_create(&defaults, invocation->command);
    bool ok = true;
    for (int i = 0; ok && i < invocation->option_count; i++) {
        const struct bound_option *bound = &invocation->options[i];
        const char *name = bound->option->name;
        const char *lacks = invocation_lacks(invocation, bound->option);
        if (lacks && bound->from_flags.count)
            ok = FAIL(error, ERROR_INPUT, "--%s%s has no effect without %s",
                      is_switch(bound) && !*(bool *)bound->field ? "no-" : "", name, lacks);
        else if (lacks && bound->from_file.count && !same_value(bound, &defaults.options[i]))
            ok = FAIL(error, ERROR_INPUT, "%s: %s has no effect without %s", invocation->common.settings_file,
                      name, lacks);
    }
    invocation_destroy(&defaults);
    return ok;
}

/* A report lists every setting, so it would otherwise undo --preset without a word. */
static void warn_of_overridden_preset(const struct invocation *invocation)
{
    const struct bound_option *flag = find_name(invocation, "preset");
    if (!flag || !flag->from_flags.count)
        return;
    struct invocation preset;
    invocation_create(&preset, invocation->command);
    memcpy(preset.settings, invocation->settings, invocation->command->settings_size);
    preset.common = invocation->common;
    invocation->command->apply_preset(preset.settings);
    for (int i = 0; i < invocation->option_count; i++) {
        const struct bound_option *bound = &invocation->options[i];
        if (bound->from_file.count && !bound->from_flags.count && !same_value(bound, &preset.options[i]))
            log_print(LOG_WARNING, "%s sets %s, which overrides --preset", invocation->common.settings_file,
                      bound->option->name);
    }
    invocation_destroy(&preset);
}

static bool check_operands(const struct invocation *invocation, struct error *error)
{
    const struct command *command = invocation->command;
    if (invocation->operands.count > command->max_operands)
        error_set(error, ERROR_INPUT, "unexpected argument \"%s\"",
                  invocation->operands.items[command->max_operands]);
    else if (invocation->operands.count < command->min_operands)
        error_set(error, ERROR_INPUT, "an argument is missing");
    else
        return true;
    error_append(error, "; usage: taa %s%s%s", command->name, *command->usage[0] ? " " : "",
                 command->usage[0]);
    return false;
}

bool invocation_parse(struct invocation *invocation, int count, char *const *arguments, struct error *error)
{
    struct arguments all = {arguments, arguments + count};
    invocation->common.help = asks_for_help(all);
    if (invocation->common.help)
        return true;
    /* The flags name the settings file, and either names the preset, which both override. */
    if (!take_arguments(invocation, all, error) || !apply_given(invocation, error))
        return false;
    if (invocation->common.settings_file &&
        !(settings_file_read(invocation, error) && apply_given(invocation, error)))
        return false;
    if (invocation->command->apply_preset)
        invocation->command->apply_preset(invocation->settings);
    if (!apply_given(invocation, error))
        return false;
    if (invocation->common.quiet && invocation->common.verbose)
        return FAIL(error, ERROR_INPUT, "give --quiet or --verbose, not both");
    warn_of_overridden_preset(invocation);
    return check_effects(invocation, error) && check_operands(invocation, error);
}

enum status status_of_error(const struct error *error)
{
    return error->kind == ERROR_INPUT ? STATUS_BAD_INPUT : STATUS_FAILED;
}
