/* Writers of the files that the build makes from the command and option tables. All write to stdout. */
#pragma once

#include "cli/help.h"

/* Copies an mdoc page, filling in its @...@ comments. `command` is NULL for a page of no one command. */
void manual_write(FILE *source, const struct command *command);

void completions_write_bash(void);
void completions_write_zsh(void);
void completions_write_fish(void);
