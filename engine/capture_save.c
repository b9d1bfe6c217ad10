/* Describes an open capture as a log that needs no flags. */
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "engine/capture_parts.h"

char *capture_channel_names(const struct capture *capture, enum buffer buffer)
{
    char *names = memory_printf("%s", "");
    for (int i = 0; i < capture->buffers[buffer].plane_count; i++) {
        char *longer =
            memory_printf("%s%s%s", names, i ? "," : "", capture->buffers[buffer].planes[i].channel);
        free(names);
        names = longer;
    }
    return names;
}

/* The way from one resolved folder to another: empty, or ending with a slash. */
static char *way_between(const char *from, const char *to)
{
    char *start = capture_join(from, ""), *end = capture_join(to, "");
    size_t shared = 0;
    for (size_t i = 0; start[i] && start[i] == end[i]; i++)
        shared = start[i] == '/' ? i + 1 : shared;
    /* Folders that share only the root will not be moved together. */
    char *way = memory_printf("%s", shared > 1 ? end + shared : end);
    for (const char *at = start + shared; shared > 1 && (at = strchr(at, '/')); at++) {
        char *longer = memory_printf("../%s", way);
        free(way);
        way = longer;
    }
    free(start);
    free(end);
    return way;
}

static char *resolve_folder_of(const char *path, struct error *error)
{
    char *folder = capture_folder_of(path), *real = realpath(folder, NULL);
    if (!real)
        error_set_errno(error, ERROR_INPUT, "%s", folder);
    free(folder);
    return real;
}

static bool describe_buffer(struct buffer_source *source, const struct capture *capture, enum buffer buffer,
                            const char *log_folder, struct error *error)
{
    if (!capture_has(capture, buffer)) {
        source->pattern = memory_printf(CAPTURE_NONE);
        return true;
    }
    struct pattern pattern = capture->files[capture->buffers[buffer].file].pattern;
    char *folder = resolve_folder_of(pattern.prefix, error);
    if (!folder)
        return false;
    char *way = way_between(log_folder, folder);
    pattern.prefix = memory_printf("%s%s", way, basename(pattern.prefix));
    source->pattern = pattern_text(&pattern);
    source->channels = capture_channel_names(capture, buffer);
    free(pattern.prefix);
    free(way);
    free(folder);
    return true;
}

bool capture_save_log(const struct capture *capture, const char *path, struct error *error)
{
    struct camera_log header = camera_log_empty();
    header.convention = capture->convention;
    header.frame_rate = capture->frame_rate;
    char *log_folder = file_make_parent(path, error) ? resolve_folder_of(path, error) : NULL;
    bool ok = log_folder;
    for (int buffer = 0; ok && buffer < BUFFER_COUNT; buffer++)
        ok = describe_buffer(&header.files[buffer], capture, buffer, log_folder, error);

    struct log_writer writer;
    ok = ok && log_writer_begin(&writer, path, &header, error);
    for (int i = 0; ok && i < capture->frame_count; i++)
        log_writer_add(&writer, &capture->frames[i]);
    ok = ok && log_writer_finish(&writer, error);
    camera_log_destroy(&header);
    free(log_folder);
    return ok;
}
