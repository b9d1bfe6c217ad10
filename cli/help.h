/* --help, and the words about an option that it shares with the man pages and completions. */
#pragma once

#include <stdio.h>

#include "cli/invocation.h"

void help_print_overview(FILE *stream);
void help_print_command(FILE *stream, const struct command *command);

/* The long name as users type it, without dashes: "no-check" for a switch that starts on.
 * `bound` holds its default here and below, and the caller frees the result. */
char *help_flag(const struct bound_option *bound);

/* The placeholder of the option's value, or NULL for a switch. */
const char *help_value(const struct option *option);

/* The row's help, with what the option accepts and its default. */
char *help_description(const struct bound_option *bound);

/* Whether the option at `index` is the first under its heading. */
bool help_starts_section(const struct invocation *invocation, int index);
