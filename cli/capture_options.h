/* The flags that say where a capture's buffers are and what their numbers mean. */
#pragma once

#include "cli/command.h"

/* Rows that point into a struct capture_settings. */
const struct option *capture_file_options(void);
const struct option *capture_convention_options(void);

/* Two entries for a command's sections; `offset` is that of its struct capture_settings. */
// clang-format off
#define CAPTURE_SECTIONS(settings_offset) \
    {.title = "Capture files", .offset = (settings_offset), .make_options = capture_file_options}, \
    {.title = "Conventions", .offset = (settings_offset), .make_options = capture_convention_options}
// clang-format on

/* Whether the flags name enough for a command to need no CAPTURE argument. */
struct capture_settings;
bool capture_is_named_by(const struct capture_settings *settings);
