#include "engine/resolve/destination.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"

/* After the pattern is parsed, so that a # or % in the shot's name stays a character. */
static void fill_in_shot(char **text, const char *shot)
{
    for (char *field = strstr(*text, RESOLVE_SHOT_FIELD); field;) {
        int before = (int)(field - *text);
        char *filled = memory_printf("%.*s%s%s", before, *text, shot, field + strlen(RESOLVE_SHOT_FIELD));
        free(*text);
        *text = filled;
        field = strstr(filled + before + strlen(shot), RESOLVE_SHOT_FIELD);
    }
}

/* realpath for a path whose folders may be yet to be made. What follows the last slash is left alone. */
static char *resolve_folders(const char *path)
{
    char *folder = realpath(path[0] == '/' ? "/" : ".", NULL);
    if (!folder)
        return memory_printf("%s", path);
    for (const char *slash; (slash = strchr(path, '/')); path = slash + 1) {
        int length = (int)(slash - path);
        char *joined = memory_printf("%s/%.*s", folder, length, path);
        char *real = realpath(joined, NULL);
        if (real || length > 2 || (int)strspn(path, ".") < length) {
            free(folder);
            folder = real ? real : memory_printf("%s", joined);
        } else if (length == 2 && strrchr(folder, '/')) {
            *strrchr(folder, '/') = '\0';
        }
        free(joined);
    }
    char *resolved = memory_printf("%s/%s", strcmp(folder, "/") == 0 ? "" : folder, path);
    free(folder);
    return resolved;
}

struct pattern destination_resolve(const struct pattern *pattern)
{
    char *suffix = memory_printf("%s", pattern->suffix ? pattern->suffix : "");
    return (struct pattern){resolve_folders(pattern->prefix), suffix, pattern->digits};
}

static bool choose_format(struct destination *destination, struct error *error)
{
    const struct resolve_target *target = destination->target;
    if (target->format != RESOLVE_FORMAT_FROM_NAME) {
        destination->format = (enum output_format)target->format;
        return true;
    }
    if (destination->is_standard_output)
        return FAIL(error, ERROR_INPUT,
                    "standard output has no extension to go by; add --format y4m, or another");
    return output_format_from_path(target->pattern, &destination->format) ||
           FAIL(error, ERROR_INPUT, "%s: the name must end in .png, .exr or .y4m, as in out/r.####.png",
                target->pattern);
}

static bool is_pipe_or_device(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && (S_ISFIFO(status.st_mode) || S_ISCHR(status.st_mode));
}

bool destination_create(struct destination *destination, const struct resolve_target *target,
                        const struct plan *plan, struct error *error)
{
    destination->target = target;
    destination->is_standard_output = strcmp(target->pattern, "-") == 0;
    struct pattern *pattern = &destination->pattern;
    if (!choose_format(destination, error) ||
        !pattern_parse(pattern, destination->is_standard_output ? "/dev/stdout" : target->pattern, error))
        return false;
    if (destination->is_standard_output && isatty(STDOUT_FILENO))
        return FAIL(error, ERROR_INPUT,
                    "standard output is a terminal; pipe the frames to a program or a file");
    fill_in_shot(&pattern->prefix, plan->capture->name);
    if (pattern->suffix)
        fill_in_shot(&pattern->suffix, plan->capture->name);
    destination->resolved = destination_resolve(pattern);
    if (pattern->digits > 0)
        return true;

    destination->is_stream = destination->is_standard_output || output_is_stream(destination->format) ||
                             is_pipe_or_device(pattern->prefix);
    bool is_one_frame = plan->frames ? plan->end - plan->first <= 1 && !plan->is_shared
                                     : plan->numbers.first == plan->numbers.last;
    return destination->is_stream || is_one_frame ||
           FAIL(error, ERROR_INPUT,
                "%s: every frame would get this one name; put #### where the frame number goes",
                target->pattern);
}

void destination_destroy(struct destination *destination)
{
    file_abandon(&destination->draft);
    pattern_destroy(&destination->pattern);
    pattern_destroy(&destination->resolved);
}

bool destination_begin(struct destination *destination, int number, struct error *error)
{
    char *path = pattern_path(&destination->pattern, number);
    bool ok = destination->is_standard_output || file_begin(&destination->draft, path, error);
    free(path);
    if (!destination->is_stream)
        file_abandon(&destination->draft);
    else if (ok) /* a pipe's usual 64 KiB would wake its reader a hundred times a frame */
        fcntl(destination_descriptor(destination), F_SETPIPE_SZ, 1 << 20);
    return ok;
}

int destination_descriptor(const struct destination *destination)
{
    return destination->is_standard_output ? STDOUT_FILENO : fileno(destination->draft.stream);
}

const char *destination_name(const struct destination *destination)
{
    return destination->is_standard_output ? "standard output" : destination->pattern.prefix;
}
