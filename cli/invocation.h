/* From a command line and a settings file to a command's settings.
 * Precedence, lowest first: defaults, preset, settings file, flags. */
#pragma once

#include "cli/command.h"

/* An option of one invocation. */
struct bound_option {
    const struct option *option;
    const char *section;
    void *field;
    struct text_list from_file, from_flags; /* the values given, in order */
};

/* Starts with the defaults. */
void invocation_create(struct invocation *invocation, const struct command *command);
void invocation_destroy(struct invocation *invocation);

/* Takes the arguments after the command's name, which must outlive the invocation. With --help among them,
 * it sets that alone. */
bool invocation_parse(struct invocation *invocation, int count, char *const *arguments, struct error *error);

/* Looks up NAME, or no-NAME for a switch. The message writes `dashes` before names, and suggests one. */
struct bound_option *invocation_find(const struct invocation *invocation, const char *name,
                                     const char *dashes, bool *is_negated, struct error *error);

/* A copy of the text that lasts as long as the invocation. */
const char *invocation_keep(struct invocation *invocation, const char *text);

/* What the option lacks to take effect, or NULL. */
const char *invocation_lacks(const struct invocation *invocation, const struct option *option);
