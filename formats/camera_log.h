/* The camera log: each frame's jitter and matrices, and optionally the capture's files and conventions. */
#pragma once

#include <stddef.h>

#include "base/file.h"
#include "base/matrix.h"
#include "formats/buffer.h"
#include "formats/convention.h"

enum {
    CAMERA_LOG_VERSION = 1,
    CAMERA_LOG_MAX_BYTES = 512 << 20,
};

struct log_frame {
    int number;
    bool cut;
    bool has_jitter;
    bool has_view, has_projection;
    bool is_combined; /* until settled: `projection` holds view and projection in one */
    float exposure;
    double jitter[2]; /* as logged: convention_jitter gives pixels */
    struct matrix view, projection;
};

struct camera_log {
    struct log_frame *frames; /* by rising number */
    int frame_count;
    struct convention convention;
    struct buffer_source files[BUFFER_COUNT]; /* patterns are relative to the log's folder */
    double frame_rate;                        /* 0 where not given */
    bool is_arm;                              /* Arm's dataset layout, which has its own place for files */

    int frame_capacity, line_count;
    bool has_shared_projection; /* a "projection" outside the frames, for those that have none */
    struct matrix shared_projection;
};

/* Every log starts from this, and ends with camera_log_destroy. */
struct camera_log camera_log_empty(void);
void camera_log_destroy(struct camera_log *log);

/* Reads a whole log: one JSON object, a list of frames, or JSON Lines. */
bool camera_log_load(struct camera_log *log, const char *path, struct error *error);
bool camera_log_parse(struct camera_log *log, const char *text, size_t length, struct error *error);

/* Reads one line of JSON Lines: nothing, a header, or a frame, which is added to `frames`. Numbers must rise.
 */
bool camera_log_parse_line(struct camera_log *log, const char *line, size_t length, struct error *error);

/* Brings frames' matrices, as read, to the native form: apart, row by row, looking down -Z, clip y up and
 * clip w the depth. Layout and clip y are taken from the numbers where `convention` leaves them undeclared,
 * and noted there; a declared layout that the numbers contradict is an error. */
bool camera_log_settle(struct log_frame *frames, int count, struct convention *convention,
                       struct error *error);

/* Writes a log a frame at a time. It appears whole or not at all. */
struct log_writer {
    struct file_draft draft;
    struct convention convention;
    int frame_count;
    bool is_out_of_memory;
};

/* Of `header`, which starts from camera_log_empty, this writes the frame rate, the files, the engine, and
 * each convention that was measured or given one by one (ORIGIN_MEASURED, ORIGIN_LOG, ORIGIN_FLAG). */
bool log_writer_begin(struct log_writer *writer, const char *path, const struct camera_log *header,
                      struct error *error);

/* Takes matrices in the native form and writes them in the convention's. Jitter goes as it is. */
void log_writer_add(struct log_writer *writer, const struct log_frame *frame);

/* Either one ends the writer. Abandoning a zeroed or ended writer does nothing. */
bool log_writer_finish(struct log_writer *writer, struct error *error);
void log_writer_abandon(struct log_writer *writer);
