/* A command of `taa`. To add one:
 *   1. In cli/cmd_NAME.c, define `const struct command NAME_COMMAND`; cmd_devices.c is the smallest.
 *   2. Add it to EACH_COMMAND in cli/commands.c.
 *   3. Write man/taa-NAME.1 after man/taa-devices.1. The build replaces the comments @SYNOPSIS@, @OPTIONS@
 *      and @EXAMPLES@ with text made from the command, so the page holds only prose. */
#pragma once

#include "cli/options.h"
#include "gpu/gpu.h"

enum status {
    STATUS_DONE = 0,
    STATUS_DIFFERENT = 1, /* diff found a difference */
    STATUS_BAD_INPUT = 2,
    STATUS_FAILED = 3, /* the device or the system */
};

/* Rows under one heading of the help. */
struct option_section {
    const char *title;
    const struct option *options;               /* ends with {0} */
    size_t offset;                              /* of the rows' struct within the command's settings */
    const struct option *(*make_options)(void); /* in place of `options`, for rows made from another table */
};

struct example {
    const char *purpose; /* a phrase with no full stop */
    const char *line;
};

/* The options that commands have without declaring them. */
struct common_settings {
    const char *device; /* for gpu_open */
    int threads;        /* 0 for every core */
    const char *settings_file;
    bool quiet, verbose, help;
};

/* One call of a command. */
struct invocation {
    const struct command *command;
    void *settings; /* the command's own struct, filled in; its texts live as long as the invocation */
    struct common_settings common;
    struct text_list operands;
    enum status status;           /* the exit status if `run` succeeds; starts as STATUS_DONE */
    struct bound_option *options; /* cli/invocation.h */
    int option_count;
    struct text_list kept_texts;
};

struct command {
    const char *name;
    const char *summary;                   /* a phrase in lower case, for `taa --help` */
    const char *const *usage;              /* forms after the name: "SCENE -o FOLDER [options]"; NULL ends */
    const struct example *examples;        /* ends with {0} */
    const struct option_section *sections; /* ends with {0} */

    int min_operands, max_operands;
    const char *(*operand_choice)(int index); /* for completions, until NULL; without it, file names */
    const char *operands_key;                 /* lets a settings file give the operands */
    bool is_query;                            /* does no work, so takes no common option but --help */

    size_t settings_size;
    void (*set_defaults)(void *settings);
    /* Optional. Sees the user's choices and changes defaults; the user's choices are then applied again. */
    void (*apply_preset)(void *settings);

    /* On failure the message is printed and its kind picks the exit status. */
    bool (*run)(struct invocation *invocation, struct error *error);
};

#define USAGE(...) ((const char *const[]){__VA_ARGS__, NULL})

extern const struct command *const COMMANDS[]; /* ends with NULL */

/* Whether a flag or the settings file set the option. */
bool invocation_has(const struct invocation *invocation, const char *name);

/* Opens the device that --device chose, and says which it is. */
struct gpu *invocation_open_device(const struct invocation *invocation, struct error *error);

/* The same in two steps, so that other work can go on in between. Each ending frees the opening. */
struct device_opening *invocation_begin_opening(const struct invocation *invocation);
struct gpu *device_opening_finish(struct device_opening *opening, struct error *error);
void device_opening_abandon(struct device_opening *opening); /* accepts NULL */

enum status status_of_error(const struct error *error);
