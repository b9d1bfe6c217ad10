/* A comparison of two sets of pictures from start to end. docs/diff.md describes it for users.
 *
 *   diff_open      finds, pairs and checks the files, without the device
 *   diff_measure   scores and judges them
 *   diff_gallery   draws the worst, for a report
 *   diff_accept    makes the test the reference */
#pragma once

#include "engine/diff/gate.h"
#include "engine/diff/measure.h"

struct diff_settings {
    struct gate gate;
    struct buffer_source choice; /* the layer or channels of EXR files */
    char *frames;
    float pixels_per_degree;

    char *heat_maps; /* a pattern, a file or a folder */
    int heat_metric; /* -1 for FLIP in the heat maps, and each frame's culprit in the gallery */

    char *capture; /* for ghosting */
    struct capture_settings capture_settings;
    bool check_capture;

    bool measure_all; /* and not only what has a limit */
    bool accept;
};

struct diff_settings diff_defaults(void);

struct diff {
    const struct diff_settings *settings;
    struct gate gate; /* settled */
    struct pair_list list;
    struct capture *capture;
    struct measure_task *tasks;
    int task_count;
    char **heat_paths; /* for each pair, or NULL */
    struct verdict verdict;
};

/* Starts from a zeroed struct, which diff_close frees after a failure too. */
bool diff_open(struct diff *diff, const char *const operands[SIDE_COUNT],
               const struct diff_settings *settings, struct error *error);
void diff_close(struct diff *diff);

bool diff_needs_device(const struct diff *diff);

/* `gpu` may be NULL if it is not needed. */
typedef void diff_progress(int done, int total);
bool diff_measure(struct diff *diff, struct gpu *gpu, diff_progress *progress, struct error *error);

/* The job that diff_measure runs, for gallery.c to adapt. */
struct measure_job diff_job(const struct diff *diff);

/* ---- gallery.c ---- */

enum {
    GALLERY_MAX_FRAMES = 48
};

struct gallery {
    struct gallery_frame {
        const struct pair *pair;
        enum metric heat;
        struct bytes views[VIEW_COUNT]; /* PNG files; the test's is empty where it equals the reference */
    } frames[GALLERY_MAX_FRAMES];
    int count;
    size_t room;
};

/* Keeps the worst frames, worst first, for as long as they fit in `bytes`, and at least one. */
bool diff_gallery(const struct diff *diff, struct gpu *gpu, size_t bytes, struct gallery *gallery,
                  struct error *error);
void gallery_destroy(struct gallery *gallery);

/* ---- accept.c ---- */

/* What can be refused before measuring; diff_open calls it. */
bool accept_check(const struct pair_list *list, struct error *error);

/* Copies each test file that is new or differs at all over its reference. It never deletes, and it refuses
 * before copying anything. */
bool diff_accept(const struct diff *diff, int *copied, struct error *error);
