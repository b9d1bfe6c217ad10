#include <stdlib.h>
#include <string.h>

#include "cli/describe/describe.h"

/* An option as the shells need it. */
struct entry {
    const struct command *command;
    const struct option *option;
    const char *flag;
    const char *choices; /* between spaces, or NULL */
    const char *value;   /* NULL for a switch */
};

static void each_option(const struct command *command, void (*write)(const struct entry *entry))
{
    struct invocation defaults;
    invocation_create(&defaults, command);
    for (int i = 0; i < defaults.option_count; i++) {
        const struct option *option = defaults.options[i].option;
        char *flag = help_flag(&defaults.options[i]);
        char *choices = option_join_choices(option, " ", " ");
        write(&(struct entry){command, option, flag, choices, help_value(option)});
        free(choices);
        free(flag);
    }
    invocation_destroy(&defaults);
}

/* Between spaces, for the caller to free; NULL unless the operands come from a list. */
static char *operand_choices(const struct command *command)
{
    return option_join_choices(&(struct option){.choice = command->operand_choice}, " ", " ");
}

static bool takes_files(const struct command *command)
{
    return command->max_operands > 0 && !command->operand_choice;
}

/* The first clause of a help text, for use inside single quotes; `special` characters get a backslash. */
static void write_brief(const char *text, const char *special)
{
    for (; *text && *text != ';'; text++) {
        if (*text == '\'')
            fputs("'\\''", stdout);
        else
            printf("%s%c", strchr(special, *text) ? "\\" : "", *text);
    }
}

/* ---- bash ---- */

static void write_bash_value(const struct entry *entry)
{
    if (!entry->value)
        return;
    printf("        --%s", entry->flag);
    if (entry->option->letter)
        printf(" | -%c", entry->option->letter);
    if (entry->choices)
        printf(") offers='%s' ;;\n", entry->choices);
    else
        printf(") %s ;;\n", entry->option->is_path ? "_filedir" : "return");
}

static void write_bash_flag(const struct entry *entry)
{
    printf("--%s ", entry->flag);
}

static void write_bash_command(const struct command *command)
{
    printf("    %s)\n        case $prev in\n", command->name);
    each_option(command, write_bash_value);
    fputs("        *)\n            if [[ $cur == -* ]]; then\n                offers='", stdout);
    each_option(command, write_bash_flag);
    puts("'");
    char *operands = operand_choices(command);
    if (operands)
        printf("            else\n                offers='%s'\n", operands);
    else if (takes_files(command))
        puts("            else\n                _filedir");
    free(operands);
    puts("            fi\n            ;;\n        esac\n        ;;");
}

void completions_write_bash(void)
{
    fputs("# shellcheck shell=bash\n"
          "_taa() {\n"
          "    # shellcheck disable=SC2034  # _init_completion sets them all\n"
          "    local cur prev words cword split\n"
          "    _init_completion -s || return\n"
          "    local command=${words[1]} offers=\n"
          "    ((cword > 1)) || command=help\n"

          "    case $command in\n"
          "    help) offers='--help --version",
          stdout);
    for (const struct command *const *command = COMMANDS; *command; command++)
        printf(" %s", (*command)->name);
    puts("' ;;");
    for (const struct command *const *command = COMMANDS; *command; command++)
        write_bash_command(*command);
    puts("    esac\n"
         "    [[ -z $offers ]] || mapfile -t COMPREPLY < <(compgen -W \"$offers\" -- \"$cur\")\n"
         "}\n"
         "complete -F _taa taa");
}

/* ---- zsh ---- */

static void write_zsh_option(const struct entry *entry)
{
    const struct option *option = entry->option;
    printf("        '%s'", option->type == &OPTION_TYPE_LIST ? "*" : "");
    if (option->letter)
        printf("{-%c%s,--%s%s}", option->letter, entry->value ? "+" : "", entry->flag,
               entry->value ? "=" : "");
    else
        printf("--%s%s", entry->flag, entry->value ? "=" : "");
    fputs("'[", stdout);
    write_brief(option->help, "[]:\\");
    putchar(']');
    if (entry->choices)
        printf(":%s:(%s)", entry->value, entry->choices);
    else if (entry->value)
        printf(":%s:%s", entry->value, option->is_path ? "_files" : " ");
    puts("'");
}

void completions_write_zsh(void)
{
    puts("#compdef taa\n"
         "if ((CURRENT == 2)); then\n"
         "    local -a subcommands=(");
    for (const struct command *const *command = COMMANDS; *command; command++) {
        printf("        '%s:", (*command)->name);
        write_brief((*command)->summary, "");
        puts("'");
    }
    puts(
        "    )\n"
        "    [[ $PREFIX == -* ]] && subcommands=('--help:print the commands' '--version:print the version')\n"
        "    _describe command subcommands\n"
        "    return\n"
        "fi\n"
        "shift words\n"
        "((CURRENT--))\n"
        "local -a arguments\n"
        "case $words[1] in");
    for (const struct command *const *command = COMMANDS; *command; command++) {
        printf("%s)\n    arguments=(\n", (*command)->name);
        each_option(*command, write_zsh_option);
        char *operands = operand_choices(*command);
        if (operands)
            printf("        ':name:(%s)'\n", operands);
        else if (takes_files(*command))
            puts("        '*:file:_files'");
        free(operands);
        puts("    )\n    ;;");
    }
    puts("esac\n_arguments -s -S $arguments");
}

/* ---- fish ---- */

static void write_fish_condition(const struct command *command)
{
    printf("complete -c taa -n '__taa_running %s'", command->name);
}

static void write_fish_option(const struct entry *entry)
{
    write_fish_condition(entry->command);
    printf(" -l %s", entry->flag);
    if (entry->option->letter)
        printf(" -s %c", entry->option->letter);
    if (entry->choices)
        printf(" -x -a '%s'", entry->choices);
    else if (entry->value)
        fputs(entry->option->is_path ? " -r -F" : " -x", stdout);
    fputs(" -d '", stdout);
    write_brief(entry->option->help, "\\");
    puts("'");
}

void completions_write_fish(void)
{
    puts("function __taa_running\n"
         "    set -l words (commandline -opc)\n"
         "    test \"$words[2]\" = \"$argv[1]\"\n"
         "end\n"
         "complete -c taa -f\n"
         "complete -c taa -n __taa_running -l help -d 'print the commands'\n"
         "complete -c taa -n __taa_running -l version -d 'print the version'");
    for (const struct command *const *command = COMMANDS; *command; command++) {
        printf("complete -c taa -n __taa_running -a %s -d '", (*command)->name);
        write_brief((*command)->summary, "\\");
        puts("'");
        char *operands = operand_choices(*command);
        if (operands || takes_files(*command))
            write_fish_condition(*command);
        if (operands)
            printf(" -a '%s'\n", operands);
        else if (takes_files(*command))
            puts(" -F");
        free(operands);
        each_option(*command, write_fish_option);
    }
}
