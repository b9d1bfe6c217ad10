/* What the user can ask of `taa resolve`. */
#pragma once

#include "cli/command.h"
#include "engine/resolve.h"

enum {
    PRESET_DEFAULT,
    PRESET_TEXTBOOK
};

struct resolve_request {
    struct resolve_settings job; /* all but its targets, which come from the three fields below */
    struct text_list outputs;
    const char *debug_outputs[CONTENT_COUNT];
    int format;

    int preset;
    const char *report;
    bool dry_run, print_files, print0;
};

extern const struct option_section RESOLVE_SECTIONS[];

void resolve_request_set_defaults(void *settings);
void resolve_request_apply_preset(void *settings);

/* The pictures, then the debug sequences. The caller frees the result. */
struct resolve_target *resolve_request_targets(const struct resolve_request *request, int *count);
