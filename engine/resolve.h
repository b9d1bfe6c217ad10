/* The resolve job: one capture in, any number of sequences out.
 *
 *   resolve_open   reads the log and the headers and checks the outputs, with no device
 *   resolve_run    checks conventions and memory, then streams the frames
 *
 * Several jobs may be open at once, and run one after another on one device. */
#pragma once

#include "engine/blur.h"
#include "engine/capture.h"
#include "engine/ingest.h"
#include "engine/output.h"
#include "engine/resolver.h"
#include "engine/sharpen.h"

/* In an output's pattern, it stands for the capture's name. */
#define RESOLVE_SHOT_FIELD "{shot}"

enum {
    RESOLVE_MAX_TARGETS = 32,
    RESOLVE_FORMAT_FROM_NAME = -1,
    RESOLVE_EXACT = -1
};

struct resolve_target {
    const char *pattern; /* numbered files; one file, for a stream format or a lone frame; "-" for stdout */
    int content;         /* CONTENT_PICTURE or a debug picture */
    int format;          /* an enum output_format, or RESOLVE_FORMAT_FROM_NAME */
};

struct resolve_settings {
    struct capture_settings capture;
    struct resolver_settings resolver;
    struct blur_settings blur;
    struct sharpen_settings sharpen;
    struct output_settings output; /* an `fps` of 0 takes the log's frame rate, if it has one */

    bool check;   /* test the conventions against the pixels first */
    char *frames; /* "A-B", "A" or "A-"; NULL for all */
    char *chunk;  /* "I/N": one of N near-equal parts of those frames; NULL for all */
    int preroll;  /* real-time mode: the most frames replayed before the first written, or RESOLVE_EXACT */
    bool resume;  /* keep the files that are already what this run would write */
    char *folder; /* where the files of a log on standard input are; NULL for the working folder */

    const struct resolve_target *targets;
    int target_count;
};

/* A function, since it gathers the stages' own defaults. */
struct resolve_settings resolve_defaults(void);

/* Called on the thread of resolve_run, in frame order. Either function may be NULL. */
struct resolve_observer {
    void *context;
    /* Counts the frames that are read, replayed ones too. `total` is 0 for a log on standard input. */
    void (*progress)(void *context, int done, int total);
    /* A file is whole under its name; `was_kept` says that `resume` found it so. */
    bool (*finished)(void *context, const char *path, bool was_kept, struct error *error);
};

/* For times, call clock_usage_since and gpu_take_timings around resolve_run. */
struct resolve_result {
    ivec2 input_size, output_size;
    struct frame_range frames; /* the numbers of the first and last frame selected, if there are any */
    int frames_selected;
    int frames_written;
    int frames_kept; /* by `resume` */
    int frames_read; /* with those only replayed, or in an offline window */
    uint64_t device_bytes;
    uint64_t non_finite[BUFFER_COUNT]; /* pixels with NaN or infinity that were repaired */
    struct repair_list repairs;        /* the same by frame; valid until resolve_close */
    double first_output_time; /* clock_seconds when the first frame was whole or sent; 0 if none was */
};

struct resolve_job;

/* `path` is as for capture_open, or "-" for JSON Lines on standard input. `settings` must outlive the job. */
struct resolve_job *resolve_open(const char *path, const struct resolve_settings *settings,
                                 struct error *error);
void resolve_close(struct resolve_job *job); /* accepts NULL */

/* For its name and, after the run, the conventions that were used. */
const struct capture *resolve_capture(const struct resolve_job *job);

/* For each pair in a batch: fails if one job would write the other's outputs or inputs. */
bool resolve_check_apart(const struct resolve_job *one, const struct resolve_job *other, struct error *error);

/* Fails if writing another file, such as a report, would overwrite one of the job's inputs or outputs. */
bool resolve_check_spared(const struct resolve_job *job, const char *path, struct error *error);

/* Optional, once before the run: does what it can of the run's start while the device is being opened. */
void resolve_read_ahead(struct resolve_job *job);

/* Once for each job. `result` is filled in as far as the run got, even on failure. */
bool resolve_run(struct resolve_job *job, struct gpu *gpu, const struct resolve_observer *observer,
                 struct resolve_result *result, struct error *error);
