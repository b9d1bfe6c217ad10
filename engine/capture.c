/* Puts a capture together from its log, the user's settings and what is on disk. */
#include "engine/capture.h"

#include <stdlib.h>
#include <string.h>

#include "base/log.h"
#include "base/memory.h"
#include "engine/capture_parts.h"

const struct capture_settings CAPTURE_DEFAULTS = {.gaps = GAPS_ERROR};

struct capture_feed {
    const struct capture_settings *settings;
    struct camera_log log; /* the header, and the last frame */
};

static bool read_flags(struct convention *flags, const struct capture_settings *settings, struct error *error)
{
    *flags = CONVENTION_DEFAULTS;
    if (settings->engine && !convention_set_engine(flags, settings->engine, ORIGIN_FLAG, error))
        return FAIL_WITHIN(error, "--engine");
    for (int field = 0; field < CONVENTION_FIELD_COUNT; field++)
        if (settings->convention[field] &&
            !convention_set(flags, field, settings->convention[field], ORIGIN_FLAG, error))
            return FAIL_WITHIN(error, "--%s", CONVENTION_FIELDS[field].name);
    return true;
}

/* What the motion's names give away. */
static struct convention recognise(const struct capture *capture)
{
    struct convention convention = CONVENTION_DEFAULTS;
    if (!capture_has(capture, BUFFER_MOTION))
        return convention;
    const struct capture_buffer *motion = &capture->buffers[BUFFER_MOTION];
    const char *channel = motion->planes[0].channel;
    struct error ignored;
    if (strstr(channel, "MovieRenderQueue") ||
        strstr(capture->files[motion->file].pattern.prefix, "MovieRenderQueue_"))
        convention_set_engine(&convention, "unreal-mrq", ORIGIN_RECOGNISED, &ignored);
    else if (strstr(channel, ".Vector.X"))
        convention_set_engine(&convention, "blender", ORIGIN_RECOGNISED, &ignored);
    return convention;
}

static bool has_native_names(const struct capture *capture)
{
    for (int buffer = 0; buffer < BUFFER_COUNT; buffer++) {
        if (!capture_has(capture, buffer))
            continue;
        const char *name = basename(capture->files[capture->buffers[buffer].file].pattern.prefix);
        size_t length = strlen(BUFFER_NAMES[buffer]);
        if (strncmp(name, BUFFER_NAMES[buffer], length) != 0 || strcmp(name + length, ".") != 0)
            return false;
    }
    return true;
}

/* What was guessed from names other than the native ones gets a line, so that a wrong guess can be seen. */
static void report_buffers(const struct capture *capture, const struct buffer_source *sources)
{
    struct error guessed = {0};
    for (int buffer = 0; buffer < BUFFER_COUNT; buffer++) {
        if (!capture_has(capture, buffer))
            continue;
        const struct capture_buffer *found = &capture->buffers[buffer];
        char *pattern = pattern_text(&capture->files[found->file].pattern);
        char *channels = capture_channel_names(capture, buffer);
        log_print(LOG_DETAIL, "%s is %s in %s", BUFFER_NAMES[buffer], channels, pattern);
        const char *place = buffer > 0 && found->file == 0 ? found->planes[0].channel : basename(pattern);
        const char *dot = place == found->planes[0].channel ? strrchr(place, '.') : NULL;
        if (!buffer_source_is_given(&sources[buffer]))
            error_append(&guessed, "%s%s in %.*s", *guessed.message ? ", " : "", BUFFER_NAMES[buffer],
                         (int)(dot ? (size_t)(dot - place) : strlen(place)), place);
        free(channels);
        free(pattern);
    }
    if (*guessed.message && !has_native_names(capture))
        log_print(LOG_NOTE, "found %s", guessed.message);
}

static bool settle_convention(struct capture *capture, const struct camera_log *log,
                              const struct convention *flags, struct error *error)
{
    struct convention *convention = &capture->convention;
    *convention = recognise(capture);
    convention_override(convention, &log->convention);
    convention_override(convention, flags);
    capture->is_native_layout = (capture->log_path || capture->feed) && has_native_names(capture) &&
                                convention->engine_origin != ORIGIN_RECOGNISED;
    capture->frame_rate = log->frame_rate;

    if (convention->depth_far > 0 && convention->depth_far <= convention->depth_near)
        return FAIL(
            error, ERROR_INPUT,
            "depth-far (%g) must be beyond depth-near (%g); for reversed depth use --depth-kind reversed",
            convention->depth_far, convention->depth_near);
    /* A length makes sense only for a sequence. */
    if (convention_is_declared(convention, CONVENTION_JITTER_PHASES) &&
        !convention_is_declared(convention, CONVENTION_JITTER)) {
        convention->jitter = JITTER_HALTON;
        convention->origin[CONVENTION_JITTER] = convention->origin[CONVENTION_JITTER_PHASES];
    }
    if (capture_has(capture, BUFFER_MOTION) || convention->motion_source == MOTION_FROM_CAMERA)
        return true;
    if (convention_is_declared(convention, CONVENTION_MOTION_SOURCE))
        return FAIL(
            error, ERROR_INPUT,
            "motion-source is \"file\", but there is no motion.####.exr; name it with --motion PATTERN");
    convention->motion_source = MOTION_FROM_CAMERA;
    if (log->frame_count && log->frames[0].has_view)
        log_print(LOG_NOTE,
                  "no motion vectors: motion comes from depth and the camera, so moving objects have none");
    return true;
}

/* Everything but the frames. */
static bool assemble(struct capture *capture, const struct camera_log *log,
                     const struct capture_settings *settings, const struct buffer_source *colour,
                     struct error *error)
{
    struct convention flags, stated = log->convention;
    if (!read_flags(&flags, settings, error))
        return false;
    convention_override(&stated, &flags);

    struct buffer_source sources[BUFFER_COUNT] = {0};
    capture_gather_sources(sources, capture, log, settings, colour);
    if (stated.motion_source == MOTION_FROM_CAMERA)
        buffer_source_override(&sources[BUFFER_MOTION], &(struct buffer_source){.pattern = CAPTURE_NONE});
    bool ok = capture_find_buffers(capture, sources,
                                   log->frame_count ? log->frames[0].number : -FRAME_NUMBER_LIMIT, error);
    if (ok)
        report_buffers(capture, sources);
    for (int buffer = 0; buffer < BUFFER_COUNT; buffer++)
        buffer_source_destroy(&sources[buffer]);
    if (!ok || !settle_convention(capture, log, &flags, error))
        return false;

    /* Not the first whole frame: a lost file must not shift the phases of the rest. */
    if (!convention_is_declared(&capture->convention, CONVENTION_JITTER_START))
        capture->convention.jitter_start =
            log->frame_count ? log->frames[0].number : capture->files[0].numbers[0];
    return true;
}

static struct capture *capture_create(void)
{
    struct capture *capture = NEW(struct capture);
    capture->convention = CONVENTION_DEFAULTS;
    for (int buffer = 0; buffer < BUFFER_COUNT; buffer++)
        capture->buffers[buffer].file = -1;
    return capture;
}

struct capture *capture_open(const char *path, const struct capture_settings *settings, struct error *error)
{
    struct capture *capture = capture_create();
    struct camera_log log = camera_log_empty();
    struct buffer_source colour = {0};
    buffer_source_override(&colour, &settings->files[BUFFER_COLOUR]);
    bool ok = capture_locate(capture, path, settings, &colour, error) &&
              (!capture->log_path || camera_log_load(&log, capture->log_path, error)) &&
              assemble(capture, &log, settings, &colour, error) &&
              (camera_log_settle(log.frames, log.frame_count, &capture->convention, error) ||
               FAIL_WITHIN(error, "%s", capture->log_path)) &&
              capture_list_frames(capture, &log, settings->gaps, error) &&
              capture_check_frames(capture, 0, 0, error);
    buffer_source_destroy(&colour);
    camera_log_destroy(&log);
    if (ok)
        return capture;
    capture_close(capture);
    return NULL;
}

void capture_close(struct capture *capture)
{
    if (!capture)
        return;
    for (int buffer = 0; buffer < BUFFER_COUNT; buffer++) {
        sequence_destroy(&capture->files[buffer]);
        for (int i = 0; i < BUFFER_MAX_CHANNELS; i++)
            free(capture->buffers[buffer].planes[i].channel);
    }
    if (capture->feed)
        camera_log_destroy(&capture->feed->log);
    free(capture->feed);
    free(capture->frames);
    free(capture->log_path);
    free(capture->folder);
    free(capture->name);
    free(capture);
}

/* ---- A log that arrives line by line ---- */

struct capture *capture_begin_feed(const char *folder, const struct capture_settings *settings,
                                   struct error *error)
{
    struct convention flags;
    if (!read_flags(&flags, settings, error))
        return NULL;
    if (settings->log) {
        error_set(error, ERROR_INPUT, "--log cannot be used when the log comes from standard input");
        return NULL;
    }
    struct capture *capture = capture_create();
    capture->folder = memory_printf("%s", folder && *folder ? folder : ".");
    capture->name = capture_folder_name(capture->folder);
    capture->feed = NEW(struct capture_feed);
    *capture->feed = (struct capture_feed){settings, camera_log_empty()};
    return capture;
}

bool capture_feed_line(struct capture *capture, const char *line, size_t length, struct error *error)
{
    const struct capture_settings *settings = capture->feed->settings;
    struct camera_log *log = &capture->feed->log;
    int first = log->frame_count;
    if (!camera_log_parse_line(log, line, length, error)) {
        if (!first)
            error_append(error,
                         " (a stream takes one frame a line, as `jq -c '.frames[]' camera.json` gives them)");
        return FAIL_WITHIN(error, "standard input");
    }
    if (log->frame_count == first)
        return true;
    if ((!first && !assemble(capture, log, settings, &settings->files[BUFFER_COLOUR], error)) ||
        !camera_log_settle(log->frames + first, log->frame_count - first, &capture->convention, error))
        return false;
    for (int i = first; i < log->frame_count; i++)
        if (!capture_append_frame(capture, &log->frames[i], settings->gaps, error))
            return false;
    log->frames[0] = log->frames[log->frame_count - 1];
    log->frame_count = 1;
    return true;
}
