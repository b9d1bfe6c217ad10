#include "engine/diff/ghosts.h"

#include <math.h>

#include "base/numbers.h"
#include "engine/diff/tally.h"

static bool find_frame(const struct capture *capture, int number, int *index, struct error *error)
{
    return capture_find_range(capture, (struct frame_range){number, number}, index, &(int){0}, error) ||
           FAIL_WITHIN(error, "--capture");
}

bool ghosts_check_pairs(const struct capture *capture, const struct pair_list *list, struct error *error)
{
    if (list->sequence_count > 1 || !list->pairs[0].is_numbered)
        return FAIL(error, ERROR_INPUT,
                    "--capture needs one numbered sequence on each side; give two patterns");
    for (const struct pair *pair = list->pairs; pair < list->pairs + list->count; pair++) {
        if (!pair_is_comparable(pair))
            continue;
        if (!find_frame(capture, pair->number, &(int){0}, error))
            return false;
        /* Each side of a scaled picture was rounded to a whole pixel. */
        ivec2 size = pair->formats[SIDE_TEST].size;
        double mismatch = (double)size.x / capture->width - (double)size.y / capture->height;
        if (fabs(mismatch) > 1.0 / capture->width + 1.0 / capture->height)
            return FAIL(error, ERROR_INPUT, "%s is %dx%d, which is not the capture's %dx%d at any scale",
                        pair->name, size.x, size.y, capture->width, capture->height);
    }
    return true;
}

bool ghosts_create(struct ghosts *ghosts, struct gpu_scope *scope, const struct capture *capture,
                   struct error *error)
{
    *ghosts = (struct ghosts){.capture = capture, .uncovering.ring = &ghosts->ring, .last_index = -1};
    if (!ring_create(&ghosts->ring, scope, ingest_layout(capture, 2), error))
        return false;
    ghosts->earlier = gpu_buffer_create(scope, capture->frame_bytes, GPU_MEMORY_HOST, error);
    ghosts->ingest = ghosts->earlier ? ingest_create(scope, capture, &ghosts->ring, error) : NULL;
    return ghosts->ingest != NULL;
}

void ghosts_destroy(struct ghosts *ghosts)
{
    ingest_destroy(ghosts->ingest);
}

static void ingest(struct ghosts *ghosts, struct gpu_commands *commands, const struct gpu_buffer *planes,
                   int index)
{
    const struct log_frame *frame = &ghosts->capture->frames[index];
    ghosts->uncovering.previous = ghosts->uncovering.frame;
    ghosts->uncovering.frame =
        ingest_frame(ghosts->ingest, commands, planes, frame, index > 0 ? frame - 1 : NULL, index % 2);
    ghosts->uncovering.is_cut = frame->cut;
    ghosts->last_index = index;
}

bool ghosts_admit(struct ghosts *ghosts, struct gpu_commands *commands, const struct gpu_buffer *planes,
                  int number, const struct uncovering **uncovering, struct error *error)
{
    const struct capture *capture = ghosts->capture;
    int index;
    if (!find_frame(capture, number, &index, error))
        return false;
    if (!capture->frames[index].cut && ghosts->last_index != index - 1) {
        if (!capture_decode(capture, capture->frames[index - 1].number, ghosts->earlier->mapped, error))
            return false;
        ingest(ghosts, commands, ghosts->earlier, index - 1);
    }
    ingest(ghosts, commands, planes, index);
    *uncovering = index > 0 ? &ghosts->uncovering : NULL;
    return commands_flush(commands, error);
}
