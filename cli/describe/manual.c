#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "cli/describe/describe.h"

/* Hyphens and quotes are written so that they can be pasted into a shell. */
static void write_escaped(const char *text, size_t length)
{
    for (const char *end = text + length; text < end; text++) {
        if (*text == '\\')
            fputs("\\e", stdout);
        else if (*text == '-')
            fputs("\\-", stdout);
        else if (*text == '\'')
            fputs("\\(aq", stdout);
        else
            putchar(*text);
    }
}

/* mdoc wants each sentence on a line of its own, and takes a leading full stop for a macro. */
static void write_prose(const char *text, const char *ending)
{
    for (const char *stop;; text = stop + 2) {
        stop = strstr(text, ". ");
        fputs(*text == '.' ? "\\&" : "", stdout);
        write_escaped(text, stop ? (size_t)(stop - text) : strlen(text));
        printf("%s\n", stop ? "." : ending);
        if (!stop)
            return;
    }
}

/* A word of a usage line, such as "-o", "FOLDER" or "[options]". */
static void write_usage_word(const char *word, int length)
{
    bool opens = word[0] == '[';
    bool closes = word[length - 1] == ']';
    word += opens;
    length -= opens + closes;
    bool is_flag = word[0] == '-';
    const char *macro = is_flag ? "Fl" : isupper((unsigned char)word[0]) || opens ? "Ar" : "Cm";
    printf("%s.%s \\&%.*s\n%s", opens ? ".Oo\n" : "", macro, length - is_flag, word + is_flag,
           closes ? ".Oc\n" : "");
}

/* The page has already named the command for the first form. */
static void write_synopsis(const struct command *command)
{
    for (const char *const *form = command->usage; *form; form++) {
        if (form != command->usage)
            printf(".Nm taa %s\n", command->name);
        for (const char *word = *form; *word; word += strspn(word, " ")) {
            int length = (int)strcspn(word, " ");
            write_usage_word(word, length);
            word += length;
        }
    }
}

static void write_option(const struct bound_option *bound)
{
    const struct option *option = bound->option;
    char *flag = help_flag(bound);
    char *description = help_description(bound);
    fputs(".It ", stdout);
    if (option->letter)
        printf("Fl %c , ", option->letter);
    fputs("Fl \\-", stdout);
    write_escaped(flag, strlen(flag));
    if (help_value(option))
        printf(" Ar %s", help_value(option));
    putchar('\n');
    write_prose(description, ".");
    free(description);
    free(flag);
}

static void write_options(const struct command *command)
{
    struct invocation defaults;
    invocation_create(&defaults, command);
    for (int i = 0; i < defaults.option_count; i++) {
        if (help_starts_section(&defaults, i))
            printf("%s.Ss %s\n.Bl -tag -width Ds\n", i ? ".El\n" : "", defaults.options[i].section);
        write_option(&defaults.options[i]);
    }
    puts(".El");
    invocation_destroy(&defaults);
}

static void write_examples(const struct command *command)
{
    for (const struct example *example = command->examples; example->line; example++) {
        if (example != command->examples)
            puts(".Pp");
        write_prose(example->purpose, ":");
        puts(".Bd -literal -offset 2n");
        write_escaped(example->line, strlen(example->line));
        puts("\n.Ed");
    }
}

static void write_commands(void)
{
    puts(".Bl -tag -width taa-resolve(1)");
    for (const struct command *const *command = COMMANDS; *command; command++) {
        printf(".It Xr taa-%s 1\n", (*command)->name);
        write_prose((*command)->summary, "");
    }
    puts(".El");
}

void manual_write(FILE *source, const struct command *command)
{
    char *line = NULL;
    size_t capacity = 0;
    while (getline(&line, &capacity, source) > 0) {
        if (strcmp(line, ".Os\n") == 0)
            puts(".Os taa " TAA_VERSION);
        else if (strcmp(line, ".\\\" @COMMANDS@\n") == 0)
            write_commands();
        else if (command && strcmp(line, ".\\\" @SYNOPSIS@\n") == 0)
            write_synopsis(command);
        else if (command && strcmp(line, ".\\\" @OPTIONS@\n") == 0)
            write_options(command);
        else if (command && strcmp(line, ".\\\" @EXAMPLES@\n") == 0)
            write_examples(command);
        else
            fputs(line, stdout);
    }
    free(line);
}
