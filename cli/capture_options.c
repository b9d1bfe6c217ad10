#include "cli/capture_options.h"

#include <string.h>

#include "base/memory.h"
#include "engine/capture.h"

#define SETTINGS struct capture_settings

static const char *const BUFFER_HELP[BUFFER_COUNT] = {
    [BUFFER_COLOUR] = "The colour files, such as beauty.####.exr",
    [BUFFER_DEPTH] = "The depth files",
    [BUFFER_MOTION] = "The motion files, or none",
    [BUFFER_NORMAL] = "The files of world-space normals, or none",
    [BUFFER_REACTIVE] = "The reactive mask's files, or none",
    [BUFFER_OVERLAY] = "The overlay's files, or none",
};

const struct option *capture_file_options(void)
{
    enum {
        FIXED_ROWS = 2
    };
    static struct option rows[FIXED_ROWS + 3 * BUFFER_COUNT + 1] = {
        {OPTION_PATH("log", log), .help = "A camera log kept outside the capture, or none"},
        {OPTION_CHOICE("gaps", gaps), .choices = GAPS_NAMES,
         .help =
             "Where frames are missing: stop, start afresh after the gap, or take the rest as consecutive"},
    };
    struct option *row = rows + FIXED_ROWS;
    if (row->name)
        return rows;
    for (int buffer = 0; buffer < BUFFER_COUNT; buffer++) {
        const char *name = BUFFER_NAMES[buffer];
        struct option *first = row;
        *row++ = (struct option){OPTION_PATH(name, files[0].pattern), .value = "PATTERN",
                                 .help = BUFFER_HELP[buffer]};
        *row++ = (struct option){OPTION_TEXT(memory_printf("%s-layer", name), files[0].layer),
                                 .value = "NAME", .help = "Their layer or part"};
        *row++ = (struct option){OPTION_TEXT(memory_printf("%s-channels", name), files[0].channels),
                                 .value = "A,B,...", .help = "Their channels, in order"};
        for (; first < row; first++)
            first->offset += buffer * sizeof(struct buffer_source);
    }
    return rows;
}

/* The capture lays these over its log as typed. They are tried here so that a slip stops a batch at once. */
static bool parse_convention(const struct option *option, const char *text, void *field, struct error *error)
{
    struct convention trial = CONVENTION_DEFAULTS;
    int index = 0;
    while (index < CONVENTION_FIELD_COUNT && option->name != CONVENTION_FIELDS[index].name)
        index++;
    bool ok = index < CONVENTION_FIELD_COUNT ? convention_set(&trial, index, text, ORIGIN_FLAG, error)
                                             : convention_set_engine(&trial, text, ORIGIN_FLAG, error);
    return ok && OPTION_TYPE_TEXT.parse(option, text, field, error);
}

static char *print_convention(const struct option *option, const void *field)
{
    return OPTION_TYPE_TEXT.print(option, field);
}

static const struct option_type CONVENTION = {"NAME", parse_convention, print_convention};

const struct option *capture_convention_options(void)
{
    static struct option rows[1 + CONVENTION_FIELD_COUNT + 1] = {
        {OPTION_CUSTOM("engine", engine, CONVENTION, char *), .choices = ENGINE_NAMES,
         .help = "Take an engine's conventions; the flags below override them one by one"},
    };
    for (int i = 0; i < CONVENTION_FIELD_COUNT; i++) {
        const struct convention_field_info *field = &CONVENTION_FIELDS[i];
        rows[1 + i] =
            (struct option){OPTION_CUSTOM(field->name, convention[0], CONVENTION, char *),
                            .value = field->argument, .choices = field->choices, .help = field->help};
        rows[1 + i].offset += i * sizeof(char *);
    }
    return rows;
}

bool capture_is_named_by(const struct capture_settings *settings)
{
    return settings->files[BUFFER_COLOUR].pattern || (settings->log && strcmp(settings->log, "none") != 0);
}
