#include "engine/inspect.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/numbers.h"
#include "engine/stream.h"

/* The pass over every frame: ingest counts the broken pixels, and the probe follows the vectors. */
struct scan {
    const struct inspect_job *job;
    struct ring ring;
    struct ingest *ingest;
    struct gpu_image *kept[2];
    const struct survey *survey; /* of the frame just consumed */
    struct fit *fits;            /* of each frame to the one before it */
};

struct scan_output {
    struct survey survey;
    struct probe_buffers buffers;
};

static bool load(void *context, struct stream_slot *input, struct error *error)
{
    const struct capture *capture = ((const struct scan *)context)->job->capture;
    if (!capture_decode(capture, capture->frames[input->index].number, input->buffer->mapped, error))
        return false;
    survey_frame(input->state, capture, input->buffer->mapped);
    return true;
}

static bool consume(void *context, struct stream_slot *input, struct gpu_commands *commands,
                    struct error *error)
{
    (void)error;
    struct scan *scan = context;
    const struct log_frame *frame = &scan->job->capture->frames[input->index];
    ingest_frame(scan->ingest, commands, input->buffer, frame, frame->cut ? NULL : frame - 1, 0);
    probe_keep(commands, scan->job->capture, input->buffer, scan->kept[input->index % 2]);
    scan->survey = input->state;
    return true;
}

static bool produce(void *context, struct stream_slot *slot, struct gpu_commands *commands,
                    struct error *error)
{
    const struct scan *scan = context;
    const struct capture *capture = scan->job->capture;
    struct scan_output *output = slot->state;
    if (!output->buffers.results &&
        !probe_buffers_create(&output->buffers, slot->scope, SURVEY_SITES, 1, error))
        return false;
    output->survey = *scan->survey;
    if (capture->frames[slot->index].cut) {
        output->survey.site_count = 0;
        return true;
    }
    memcpy(output->buffers.sites->mapped, output->survey.sites, sizeof output->survey.sites);
    struct probe_batch batch = {{probe_trial_of(capture, &capture->convention, slot->index)}};
    probe_run(commands, scan->kept[(slot->index - 1) % 2], output->buffers,
              (struct probe_params){.site_count = output->survey.site_count}, &batch, 1);
    return true;
}

static bool finish(void *context, struct stream_slot *slot, struct error *error)
{
    (void)error;
    struct scan *scan = context;
    const struct scan_output *output = slot->state;
    scan->fits[slot->index] = probe_fit(&output->survey, output->buffers.results->mapped).all;
    if (scan->job->progress)
        scan->job->progress(scan->job->capture->name, slot->index + 1, scan->job->capture->frame_count);
    return true;
}

/* A cut is a frame that hardly follows from the one before it, among frames that do. A pattern that aliases
 * in step is lost every few frames too, so there a whole round of jitter must follow on each side. */
static bool is_unflagged_cut(const struct fit *fits, int count, int index, enum texture texture)
{
    const int enough_sites = 30;
    int reach = texture == TEXTURE_VARIED ? 1 : 8;
    double usual = INFINITY;
    for (int other = MAX(index - reach, 0); other <= MIN(index + reach, count - 1); other++)
        if (other != index && fits[other].sites >= enough_sites)
            usual = MIN(usual, fit_share(fits[other]));
    return isfinite(usual) && usual > 0.1 && usual * fits[index].sites >= 20 &&
           fit_share(fits[index]) < 0.25 * usual;
}

static void note_cuts(struct inspection *inspection, struct capture *capture, const struct fit *fits)
{
    inspection->unflagged_cuts = memory_zeroed(capture->frame_count, sizeof(int));
    for (int i = 0; i < capture->frame_count; i++)
        if (is_unflagged_cut(fits, capture->frame_count, i, inspection->examination.texture)) {
            capture->frames[i].cut = true;
            inspection->unflagged_cuts[inspection->unflagged_cut_count++] = capture->frames[i].number;
        }
    if (inspection->unflagged_cut_count == 0)
        return;
    char *frames = frames_describe(inspection->unflagged_cuts, inspection->unflagged_cut_count);
    problems_add(
        &inspection->examination.problems, "unflagged-cut", false,
        "the picture changes entirely at frame%s %s, where the log flags no cut; add \"cut\": true, or let "
        "--write-log do it",
        inspection->unflagged_cut_count > 1 ? "s" : "", frames);
    free(frames);
}

static void note_repairs(struct inspection *inspection, struct repair_list list)
{
    inspection->repair_count = list.count;
    inspection->repairs = memory_zeroed(list.count + 1, sizeof(struct repair));
    int *numbers = memory_zeroed(list.count + 1, sizeof(int));
    for (int buffer = 0; buffer < BUFFER_COUNT; buffer++) {
        int count = 0;
        long long pixels = 0;
        for (int i = 0; i < list.count; i++)
            if ((int)list.repairs[i].buffer == buffer) {
                inspection->repairs[i] = list.repairs[i];
                numbers[count++] = list.repairs[i].frame;
                pixels += list.repairs[i].pixels;
            }
        char *frames = frames_describe(numbers, count);
        if (count > 0)
            problems_add(
                &inspection->examination.problems, "non-finite", false,
                "%s has NaN or infinity in %lld pixel%s of frame%s %s; resolve fills them in from their "
                "neighbours",
                BUFFER_NAMES[buffer], pixels, pixels > 1 ? "s" : "", count > 1 ? "s" : "", frames);
        free(frames);
    }
    free(numbers);
}

static bool scan_frames(struct inspection *inspection, struct gpu *gpu, const struct inspect_job *job,
                        struct error *error)
{
    struct capture *capture = job->capture;
    struct gpu_scope *scope = gpu_scope_create(gpu);
    struct scan scan = {.job = job, .fits = memory_zeroed(capture->frame_count, sizeof(struct fit))};
    struct stream_job stream = {
        .context = &scan,
        .input = {.buffer_size = capture->frame_bytes, .state_size = sizeof(struct survey)},
        .output = {.state_size = sizeof(struct scan_output)},
        .count = capture->frame_count,
        .load = load,
        .consume = consume,
        .produce = produce,
        .finish = finish,
    };
    bool ok = ring_create(&scan.ring, scope, ingest_layout(capture, 1), error);
    for (int i = 0; ok && i < 2; i++) {
        scan.kept[i] = probe_image_create(scope, capture, error);
        ok = scan.kept[i];
    }
    scan.ingest = ok ? ingest_create(scope, capture, &scan.ring, error) : NULL;
    ok = scan.ingest && stream_run(gpu, &stream, error);
    if (ok) {
        note_repairs(inspection, ingest_repairs(scan.ingest));
        note_cuts(inspection, capture, scan.fits);
    }
    ingest_destroy(scan.ingest);
    gpu_scope_destroy(scope);
    free(scan.fits);
    return ok;
}

bool inspect(struct inspection *inspection, struct gpu *gpu, const struct inspect_job *job,
             struct error *error)
{
    inspection->expected = job->capture->convention;
    if (!examine(&inspection->examination, gpu, job->capture, -1, error))
        return false;
    examination_apply(&inspection->examination, job->capture);
    return !job->reads_every_frame || scan_frames(inspection, gpu, job, error);
}

void inspection_destroy(struct inspection *inspection)
{
    examination_destroy(&inspection->examination);
    free(inspection->repairs);
    free(inspection->unflagged_cuts);
}
