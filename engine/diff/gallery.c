/* Which frames are worst is known only at the end, so they are read a second time. That keeps memory flat,
 * and encodes no picture that is then dropped. */
#include <string.h>

#include "engine/diff/diff.h"

/* An insertion sort that keeps the worst few, and among equals the earliest. Returns their count. */
static int choose_worst(const struct diff *diff, struct pair *worst[GALLERY_MAX_FRAMES + 1])
{
    int count = 0;
    for (struct pair *pair = diff->list.pairs; pair < diff->list.pairs + diff->list.count; pair++) {
        if (!pair_is_comparable(pair))
            continue;
        int place = count;
        for (; place > 0 && gate_compare(&diff->gate, pair, worst[place - 1]) > 0; place--)
            worst[place] = worst[place - 1];
        worst[place] = pair;
        count += count < GALLERY_MAX_FRAMES;
    }
    return count;
}

static bool keep_views(void *context, const struct measure_task *task, struct bytes views[VIEW_COUNT])
{
    struct gallery *gallery = context;
    if (task->view_count == 0)
        return true;
    int view_count = task->pair->scores.different ? VIEW_COUNT : VIEW_TEST;
    size_t bytes = 0;
    for (int view = 0; view < view_count; view++)
        bytes += views[view].size;
    if (gallery->count > 0 && bytes > gallery->room)
        return false;

    struct gallery_frame *frame = &gallery->frames[gallery->count++];
    *frame = (struct gallery_frame){.pair = task->pair, .heat = task->heat};
    memcpy(frame->views, views, view_count * sizeof(*views));
    memset(views, 0, view_count * sizeof(*views));
    gallery->room -= bytes < gallery->room ? bytes : gallery->room;
    return true;
}

bool diff_gallery(const struct diff *diff, struct gpu *gpu, size_t bytes, struct gallery *gallery,
                  struct error *error)
{
    struct pair *worst[GALLERY_MAX_FRAMES + 1];
    struct measure_task tasks[2 * GALLERY_MAX_FRAMES];
    struct measure_job job = diff_job(diff);
    job.tasks = tasks;
    job.count = 0;
    job.finished = keep_views;
    job.context = gallery;

    int chosen = diff->settings->heat_metric;
    for (int i = 0, count = choose_worst(diff, worst); i < count; i++) {
        struct pair *pair = worst[i];
        enum metric heat = chosen < 0 ? gate_culprit(&diff->gate, pair) : (enum metric)chosen;
        if (heat == METRIC_FLICKER && pair > diff->list.pairs && pair_follows(pair, pair - 1))
            tasks[job.count++] = (struct measure_task){.pair = pair - 1, .metrics = METRIC_BIT(heat)};
        tasks[job.count++] = (struct measure_task){
            .pair = pair, .metrics = METRIC_BIT(heat), .view_count = VIEW_COUNT, .heat = heat};
    }
    *gallery = (struct gallery){.room = bytes};
    return measure_run(gpu, &job, error);
}

void gallery_destroy(struct gallery *gallery)
{
    for (int i = 0; i < gallery->count; i++)
        for (int view = 0; view < VIEW_COUNT; view++)
            bytes_free(&gallery->frames[i].views[view]);
}
