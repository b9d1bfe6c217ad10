#include "cli/help.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/numbers.h"
#include "cli/console.h"

enum {
    DESCRIPTION_COLUMN = 30,
    WIDEST_HELP = 110
};

char *help_flag(const struct bound_option *bound)
{
    bool starts_on = bound->option->type == &OPTION_TYPE_BOOL && *(const bool *)bound->field;
    return memory_printf("%s%s", starts_on ? "no-" : "", bound->option->name);
}

const char *help_value(const struct option *option)
{
    if (option->value)
        return option->value;
    return option->is_path ? "FILE" : option->type->value;
}

char *help_description(const struct bound_option *bound)
{
    const struct option *option = bound->option;
    bool shows_default = option->type != &OPTION_TYPE_BOOL && option->type != &OPTION_TYPE_LIST;
    char *initial = shows_default ? option->type->print(option, bound->field) : NULL;
    char *accepted = option_accepts(option);
    char *description;
    if (accepted && initial)
        description = memory_printf("%s (%s; default %s)", option->help, accepted, initial);
    else if (accepted)
        description = memory_printf("%s (%s)", option->help, accepted);
    else if (initial)
        description = memory_printf("%s (default %s)", option->help, initial);
    else
        description = memory_printf("%s", option->help);
    free(accepted);
    free(initial);
    return description;
}

bool help_starts_section(const struct invocation *invocation, int index)
{
    return index == 0 ||
           strcmp(invocation->options[index].section, invocation->options[index - 1].section) != 0;
}

/* Continues a line that has reached `column`, breaking the text between words. */
static void print_description(FILE *stream, int column, const char *text)
{
    int width = CLAMP(console_width(stream), DESCRIPTION_COLUMN + 20, WIDEST_HELP);
    if (column + 2 > DESCRIPTION_COLUMN)
        column = width;
    while (*text) {
        int length = (int)strcspn(text, " ");
        if (column + 1 + length >= width) {
            fputc('\n', stream);
            column = 0;
        }
        column += fprintf(stream, "%*s%.*s", MAX(DESCRIPTION_COLUMN - column, 1), "", length, text);
        text += length + strspn(text + length, " ");
    }
    fputc('\n', stream);
}

static void print_option(FILE *stream, const struct bound_option *bound)
{
    const struct option *option = bound->option;
    char *flag = help_flag(bound);
    char *description = help_description(bound);
    int column = option->letter ? fprintf(stream, "  -%c, --%s", option->letter, flag)
                                : fprintf(stream, "  --%s", flag);
    if (help_value(option))
        column += fprintf(stream, " %s", help_value(option));
    print_description(stream, column, description);
    free(description);
    free(flag);
}

void help_print_command(FILE *stream, const struct command *command)
{
    fprintf(stream, "taa %s: %s\n\n", command->name, command->summary);
    console_print(stream, STYLE_HEADING, "Examples:\n");
    for (const struct example *example = command->examples; example->line; example++)
        fprintf(stream, "  # %s\n  %s\n\n", example->purpose, example->line);
    console_print(stream, STYLE_HEADING, "Usage:\n");
    for (const char *const *form = command->usage; *form; form++)
        fprintf(stream, "  taa %s%s%s\n", command->name, **form ? " " : "", *form);

    struct invocation defaults;
    invocation_create(&defaults, command);
    for (int i = 0; i < defaults.option_count; i++) {
        if (help_starts_section(&defaults, i))
            console_print(stream, STYLE_HEADING, "\n%s:\n", defaults.options[i].section);
        print_option(stream, &defaults.options[i]);
    }
    invocation_destroy(&defaults);
    fprintf(stream, "\nMore: man taa-%s\n", command->name);
}

void help_print_overview(FILE *stream)
{
    fputs("taa: temporal anti-aliasing for captured frames\n\n", stream);
    console_print(stream, STYLE_HEADING, "Examples:\n");
    for (const struct command *const *command = COMMANDS; *command; command++)
        fprintf(stream, "  %s\n", (*command)->examples[0].line);
    console_print(stream, STYLE_HEADING, "\nUsage:\n");
    fputs("  taa COMMAND [options]\n  taa --version\n", stream);
    console_print(stream, STYLE_HEADING, "\nCommands:\n");
    for (const struct command *const *command = COMMANDS; *command; command++)
        fprintf(stream, "  %-10s%s\n", (*command)->name, (*command)->summary);
    fputs("\nMore: taa COMMAND --help, man taa, man taa-capture\n", stream);
}
