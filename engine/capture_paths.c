/* Turns what the user and the log name into a folder, a log and usable patterns. */
#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "base/log.h"
#include "base/memory.h"
#include "base/numbers.h"
#include "engine/capture_parts.h"

static const char *const LOG_NAMES[] = {"camera.json", "camera.jsonl"};

enum {
    MOST_LOGS_TRIED = 16
};

/* ---- Paths ---- */

char *capture_join(const char *folder, const char *name)
{
    if (*name == '/' || strcmp(folder, ".") == 0)
        return memory_printf("%s", name);
    return memory_printf("%s%s%s", folder, folder[strlen(folder) - 1] == '/' ? "" : "/", name);
}

char *capture_folder_of(const char *path)
{
    int length = (int)(basename(path) - path);
    return length ? memory_printf("%.*s", MAX(length - 1, 1), path) : memory_printf(".");
}

static const char *extension_of(const char *path)
{
    const char *name = basename(path), *dot = strrchr(name, '.');
    return dot ? dot : name + strlen(name);
}

static char *stem_of(const char *path)
{
    return memory_printf("%.*s", (int)(extension_of(path) - basename(path)), basename(path));
}

static bool is_none(const char *text)
{
    return text && strcmp(text, CAPTURE_NONE) == 0;
}

/* As the user spelt it where that says anything, so that links to two shots keep their own names. */
char *capture_folder_name(const char *folder)
{
    char *path = memory_printf("%s", folder);
    for (size_t length = strlen(path); length > 1 && path[length - 1] == '/';)
        path[--length] = '\0';
    char *real = strspn(basename(path), ".") == strlen(basename(path)) ? realpath(path, NULL) : NULL;
    const char *last = basename(real ? real : path);
    char *name = memory_printf("%s", *last ? last : "capture");
    free(real);
    free(path);
    return name;
}

/* ---- Finding the log ---- */

static int is_json(const struct dirent *entry)
{
    const char *extension = extension_of(entry->d_name);
    return entry->d_name[0] != '.' &&
           (strcasecmp(extension, ".json") == 0 || strcasecmp(extension, ".jsonl") == 0);
}

/* Reports and settings are JSON too. */
static bool is_camera_log(const char *path)
{
    struct error error;
    struct camera_log log = camera_log_empty();
    /* One that breaks after some frames is still a log, whose error the user must hear. */
    camera_log_load(&log, path, &error);
    bool is_log = log.frame_count && (log.frames[0].has_jitter || log.frames[0].has_view);
    camera_log_destroy(&log);
    return is_log;
}

static bool find_log_by_content(struct capture *capture, struct error *error)
{
    struct dirent **entries = NULL;
    int count = scandir(capture->folder, &entries, is_json, alphasort);
    bool ok = true;
    for (int i = 0; i < count; i++) {
        char *path = capture_join(capture->folder, entries[i]->d_name);
        if (ok && i < MOST_LOGS_TRIED && is_camera_log(path)) {
            ok = !capture->log_path ||
                 FAIL(error, ERROR_INPUT,
                      "%s and %s are both camera logs; give one of them in place of the folder",
                      capture->log_path, path);
            if (ok)
                capture->log_path = memory_printf("%s", path);
        }
        free(path);
        free(entries[i]);
    }
    free(entries);
    if (ok && capture->log_path)
        log_print(LOG_NOTE, "using %s as the camera log", capture->log_path);
    return ok;
}

static void find_log_by_name(struct capture *capture)
{
    for (size_t i = 0; !capture->log_path && i < COUNT_OF(LOG_NAMES); i++) {
        char *path = capture_join(capture->folder, LOG_NAMES[i]);
        struct stat status;
        if (lstat(path, &status) == 0)
            capture->log_path = path;
        else
            free(path);
    }
}

/* The folder of a pattern's files or, where the number is in a folder's name, the one above. */
static bool folder_of_pattern(char **folder, const char *text, struct error *error)
{
    struct pattern pattern;
    if (!pattern_parse(&pattern, text, error))
        return false;
    *folder = capture_folder_of(pattern.prefix);
    pattern_destroy(&pattern);
    return true;
}

bool capture_locate(struct capture *capture, const char *path, const struct capture_settings *settings,
                    struct buffer_source *colour, struct error *error)
{
    struct stat status = {0};
    bool exists = path && stat(path, &status) == 0, is_folder = S_ISDIR(status.st_mode);
    bool is_pattern = path && !is_folder && strcasecmp(extension_of(path), ".exr") == 0;
    if (path && !exists && !is_pattern)
        return FAIL_ERRNO(error, ERROR_INPUT,
                          "cannot open the capture %s (a folder, a camera log or an EXR pattern)", path);
    if (is_pattern && !colour->pattern)
        colour->pattern = memory_printf("%s", path);
    const char *log = settings->log ? settings->log : (is_folder || is_pattern ? NULL : path);

    if (is_folder)
        capture->folder = memory_printf("%s", path);
    else if (path && !is_pattern)
        capture->folder = capture_folder_of(path);
    else if (colour->pattern && !folder_of_pattern(&capture->folder, colour->pattern, error))
        return false;
    else if (!colour->pattern && log && !is_none(log))
        capture->folder = capture_folder_of(log);
    if (!capture->folder)
        return FAIL(error, ERROR_INPUT,
                    "no capture is named; give a folder, a camera log, or --color PATTERN");

    if (log && !is_none(log))
        capture->log_path = memory_printf("%s", log);
    if (!log)
        find_log_by_name(capture);
    if (!log && !capture->log_path && is_folder && !find_log_by_content(capture, error))
        return false;

    bool is_named_by_log = log && log == path && strncmp(basename(log), "camera.", strlen("camera.")) != 0;
    capture->name = is_named_by_log ? stem_of(log) : capture_folder_name(capture->folder);
    return true;
}

/* ---- Patterns ---- */

static bool matches_files(const char *pattern)
{
    struct error ignored;
    struct sequence sequence;
    bool matches = sequence_scan(&sequence, pattern, &ignored) && sequence.count > 0;
    sequence_destroy(&sequence);
    return matches;
}

/* Tries a pattern inside a folder, and keeps it there if `always` or if it matches files there. */
static void move_into(char **pattern, const char *folder, bool always)
{
    if (!*pattern || !**pattern || is_none(*pattern))
        return;
    char *moved = capture_join(folder, *pattern);
    bool keep = always || matches_files(moved);
    free(keep ? *pattern : moved);
    if (keep)
        *pattern = moved;
}

/* A log written on Windows parts its folders with backslashes. */
static void use_slashes(char *pattern)
{
    while (pattern && (pattern = strchr(pattern, '\\')))
        *pattern = '/';
}

static char *arm_pattern(const struct capture *capture, enum buffer buffer)
{
    char *stem = stem_of(capture->log_path), *folder = capture_folder_of(capture->log_path);
    char *inside = memory_printf("x2/%s/%s/####.exr", BUFFER_NAMES[buffer], stem);
    char *pattern = capture_join(folder, inside);
    free(inside);
    free(folder);
    free(stem);
    if (matches_files(pattern))
        return pattern;
    free(pattern);
    return NULL;
}

void capture_gather_sources(struct buffer_source sources[BUFFER_COUNT], const struct capture *capture,
                            const struct camera_log *log, const struct capture_settings *settings,
                            const struct buffer_source *colour)
{
    char *log_folder =
        capture->log_path ? capture_folder_of(capture->log_path) : memory_printf("%s", capture->folder);
    for (int buffer = 0; buffer < BUFFER_COUNT; buffer++) {
        struct buffer_source *source = &sources[buffer];
        const struct buffer_source *users = buffer == BUFFER_COLOUR ? colour : &settings->files[buffer];
        buffer_source_override(source, &log->files[buffer]);
        use_slashes(source->pattern);
        move_into(&source->pattern, log_folder, true);
        if (!source->pattern && log->is_arm && capture->log_path)
            source->pattern = arm_pattern(capture, buffer);
        buffer_source_override(source, users);
        if (users->pattern && !matches_files(users->pattern))
            move_into(&source->pattern, capture->folder, false);
    }
    free(log_folder);
}
