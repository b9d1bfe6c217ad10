/* Settings as JSON: an object whose keys are the options' names, alone or as a report's "settings". */
#pragma once

#include <cjson/cJSON.h>

#include "cli/command.h"

enum {
    SETTINGS_FILE_VERSION = 1 /* of reports too, since they are settings files */
};

/* Notes the values of the file that --settings names, and its operands if the command line has none. */
bool settings_file_read(struct invocation *invocation, struct error *error);

/* Every setting that is in effect, in the form that settings_file_read takes. */
cJSON *settings_file_describe(const struct invocation *invocation);
