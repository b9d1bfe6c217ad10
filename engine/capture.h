/* A capture on disk: which files and channels hold each buffer, which frames there are, and how a frame is
 * decoded into upload memory. Nothing here touches the device. */
#pragma once

#include "formats/camera_log.h"
#include "formats/sequence.h"

/* What to do where a frame lacks a file or its log entry, or the numbers skip. */
enum {
    GAPS_ERROR,
    GAPS_CUT, /* leave the frame out, and start afresh after it */
    GAPS_JOIN /* leave it out, and take the rest as consecutive: for numbers that go up in steps */
};
extern const char *const GAPS_NAMES[]; /* ends with NULL */

/* All of it is optional, and overrides the log. Paths are relative to the working folder; a buffer's pattern
 * that matches nothing there is tried in the capture's folder. */
struct capture_settings {
    char *log;                                /* --log: a log kept elsewhere, or "none" */
    struct buffer_source files[BUFFER_COUNT]; /* --NAME, --NAME-layer, --NAME-channels, by BUFFER_NAMES */
    char *engine;                             /* --engine: one of ENGINE_NAMES */
    char *convention[CONVENTION_FIELD_COUNT]; /* the flags of CONVENTION_FIELDS, as typed */
    int gaps;                                 /* --gaps */
};

extern const struct capture_settings CAPTURE_DEFAULTS;

/* One decoded channel in a frame's upload memory, as shaders/planes.h lays it out. */
struct capture_plane {
    int type;      /* PLANE_HALF, PLANE_FLOAT, or PLANE_ABSENT */
    size_t offset; /* a multiple of PLANE_ALIGNMENT; planes may share one, as grey colour's do */
    char *channel; /* its name in the file */
};

struct capture_buffer {
    int file;        /* index into the capture's `files`, or -1 where the capture lacks the buffer */
    int plane_count; /* as in struct buffer_channels; the planes after them are PLANE_ABSENT */
    struct capture_plane planes[BUFFER_MAX_CHANNELS];
};

struct capture {
    char *name;     /* the shot's: its folder's name, or its log's where that is not camera.json */
    char *folder;   /* where files are looked for */
    char *log_path; /* NULL without a log */

    int width, height;
    int x, y;                                    /* where colour's display window starts */
    struct capture_buffer buffers[BUFFER_COUNT]; /* colour and depth are always there */
    struct sequence files[BUFFER_COUNT];         /* each sequence once, however many buffers it holds */
    int file_count;
    size_t frame_bytes; /* of upload memory */

    /* Defaults, recognised engine, log and flags in one. The check may change it before any frame is
     * ingested. Without a motion buffer, motion_source is MOTION_FROM_CAMERA. */
    struct convention convention;
    bool is_native_layout; /* a log, the native file names, and no other engine recognised */
    bool has_false_alpha;  /* the check found that colour's alpha is not coverage */

    /* Every frame that can be read, by rising number, with settled matrices. `cut` is also set on the first
     * frame and after a gap under GAPS_CUT. Without a log there is only `number`, `cut` and `exposure`. */
    struct log_frame *frames;
    int frame_count;
    bool has_logged_jitter;
    double frame_rate; /* 0 where the log gives none */

    struct capture_feed *feed; /* only for capture_begin_feed */
};

/* `path` is a folder, a log, one EXR pattern (colour, or multilayer files), or NULL where the settings name
 * the files. This reads the log, lists the files and reads the first frame's headers. */
struct capture *capture_open(const char *path, const struct capture_settings *settings, struct error *error);
void capture_close(struct capture *capture); /* accepts NULL */

/* Reads the headers of frames[first] to frames[last], on the pool, so that a changed size, a lost channel or
 * a broken header stops a run before it starts. capture_decode makes the same checks. */
bool capture_check_frames(const struct capture *capture, int first, int last, struct error *error);

/* The indices in `frames` of a range of frame numbers. A range that reaches past the capture's ends is an
 * error that says which frames exist. */
bool capture_find_range(const struct capture *capture, struct frame_range numbers, int *first, int *last,
                        struct error *error);

/* Decodes the frame with this number into `frame_bytes` of memory, opening each file once and sharing the
 * work with idle workers. Safe on many threads at once, and beside capture_feed_line. Errors name the frame
 * and the file. */
bool capture_decode(const struct capture *capture, int number, void *memory, struct error *error);

/* The same, with results that may each be NULL. `metadata` gets colour's, for exr_metadata_free. `digest`
 * gets that of the stored bytes behind the frame, which without `memory` are read but not decoded. */
bool capture_decode_and_digest(const struct capture *capture, int number, void *memory,
                               struct exr_metadata *metadata, struct digest *digest, struct error *error);

static inline bool capture_has(const struct capture *capture, enum buffer buffer)
{
    return capture->buffers[buffer].file >= 0;
}

/* A buffer's channels as "R,G,B". The caller frees it. */
char *capture_channel_names(const struct capture *capture, enum buffer buffer);

/* A capture whose log arrives as JSON Lines. Its files are looked for in `folder` when the first frame comes;
 * until then only `name` and `folder` hold. `settings` must outlive it. */
struct capture *capture_begin_feed(const char *folder, const struct capture_settings *settings,
                                   struct error *error);

/* Takes one line. If it is a frame, `frame_count` grows (by more, for a line with a list) and `frames` may
 * move: other threads must work on copies of its entries. */
bool capture_feed_line(struct capture *capture, const char *line, size_t length, struct error *error);

/* Writes the capture's log as it now stands, conventions and file names included, so that `path` opens as the
 * same capture with no flags. */
bool capture_save_log(const struct capture *capture, const char *path, struct error *error);
