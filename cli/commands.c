/* The command table, in the order of `taa --help`. */
#include "cli/command.h"

#define EACH_COMMAND(ROW)                                                                                    \
    ROW(RESOLVE_COMMAND) ROW(DIFF_COMMAND) ROW(INSPECT_COMMAND) ROW(SYNTH_COMMAND) ROW(DEVICES_COMMAND)

#define DECLARATION(name) extern const struct command name;
#define ADDRESS(name) &(name),

EACH_COMMAND(DECLARATION)
const struct command *const COMMANDS[] = {EACH_COMMAND(ADDRESS) NULL};
