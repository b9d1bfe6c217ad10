#include "engine/synth/synth.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/numbers.h"
#include "engine/stream.h"
#include "engine/synth/files.h"
#include "formats/limits.h"
#include "formats/sequence.h"

const struct synth_settings SYNTH_DEFAULTS = {
    .width = 640,
    .height = 360,
    .frames = 32,
    .seed = 1,
    .camera_speed = NAN,
    .jitter_phases = 16,
    .truth_samples = 64,
    .truth_frames = "all",
    .truth_scale = 1,
    .compression = EXR_ZIP,
    .normal = true,
    .reactive = true,
    .overlay = true,
};

struct synth {
    const struct synth_settings *settings;
    struct frame_range *truth_ranges;
    int truth_range_count;
    struct scene *scene;
    struct render_plan plan;
    struct synth_files files;

    struct renderer *renderer;
    struct log_writer log;
    void (*progress)(int done, int total);
};

static bool find_scene(const char *name, int *index, struct error *error)
{
    for (*index = 0; scene_name(*index); ++*index)
        if (strcmp(scene_name(*index), name) == 0)
            return true;
    error_set(error, ERROR_INPUT, "there is no scene \"%s\"; the scenes are", name);
    for (int i = 0; scene_name(i); i++)
        error_append(error, "%s %s", i ? "," : "", scene_name(i));
    return false;
}

static bool parse_truth_frames(struct synth *synth, struct error *error)
{
    const struct synth_settings *settings = synth->settings;
    if (strcmp(settings->truth_frames, "none") == 0)
        return true;
    char *text =
             memory_printf("%s", strcmp(settings->truth_frames, "all") == 0 ? "1-" : settings->truth_frames),
         *rest = text;
    bool ok = true;
    while (ok && rest) {
        synth->truth_ranges =
            memory_resize(synth->truth_ranges, synth->truth_range_count + 1, sizeof *synth->truth_ranges);
        struct frame_range *range = &synth->truth_ranges[synth->truth_range_count++];
        rest += strspn(rest, " ");
        ok = frame_range_parse(range, strsep(&rest, ","), error);
        if (ok && (range->first < 1 || range->first > settings->frames))
            ok = FAIL(error, ERROR_INPUT, "there is no frame %d; the capture has 1-%d", range->first,
                      settings->frames);
    }
    free(text);
    return ok || FAIL_WITHIN(error, "--truth-frames");
}

static bool has_truth(const struct synth *synth, int number)
{
    for (int i = 0; i < synth->truth_range_count; i++)
        if (number >= synth->truth_ranges[i].first && number <= synth->truth_ranges[i].last)
            return synth->plan.truth_samples > 0;
    return false;
}

static bool check_size(const char *what, ivec2 size, int largest_side, struct error *error)
{
    if (MIN(size.x, size.y) < 1 || MAX(size.x, size.y) > largest_side ||
        (int64_t)size.x * size.y > PICTURE_MAX_PIXELS)
        return FAIL(error, ERROR_INPUT, "%s of %dx%d is past the limit of %d pixels a side and %d in all",
                    what, size.x, size.y, largest_side, PICTURE_MAX_PIXELS);
    return true;
}

static bool check_sizes(const struct render_plan *plan, int largest_side, struct error *error)
{
    return check_size("a size", plan->size, largest_side, error) &&
           (!plan->truth_samples || check_size("truth", plan->truth_size, largest_side, error));
}

static bool prepare(struct synth *synth, const char *scene, struct error *error)
{
    const struct synth_settings *settings = synth->settings;
    int index;
    if (!find_scene(scene, &index, error) || !parse_truth_frames(synth, error))
        return false;
    synth->plan = (struct render_plan){
        .size = {settings->width, settings->height},
        .truth_size = {(int)lroundf((float)settings->width * settings->truth_scale),
                       (int)lroundf((float)settings->height * settings->truth_scale)},
        .truth_samples = synth->truth_range_count ? settings->truth_samples : 0,
    };
    if (!check_sizes(&synth->plan, PICTURE_MAX_SIDE, error) ||
        !synth_files_check_folder(settings->folder, error))
        return false;

    synth->scene = scene_create(index, settings->seed,
                                1000.0 * settings->camera_speed / MAX(settings->width, settings->height));
    synth->scene->is_frozen = settings->freeze;
    synth->plan.has_overlay = synth->scene->has_overlay && settings->overlay;
    synth->files = synth_files_plan(settings, &synth->plan, renderer_staging_size(synth->scene));
    return true;
}

struct synth *synth_create(const char *scene, const struct synth_settings *settings, struct error *error)
{
    struct synth *synth = NEW(struct synth);
    synth->settings = settings;
    if (prepare(synth, scene, error))
        return synth;
    synth_destroy(synth);
    return NULL;
}

void synth_destroy(struct synth *synth)
{
    if (!synth)
        return;
    scene_destroy(synth->scene);
    free(synth->truth_ranges);
    free(synth);
}

static bool produce_frame(void *context, struct stream_slot *output, struct gpu_commands *commands,
                          struct error *error)
{
    (void)error;
    struct synth *synth = context;
    int number = output->index + 1;
    double jitter[2];
    jitter_halton(output->index % synth->settings->jitter_phases, jitter);
    struct moment moment =
        scene_moment(synth->scene, output->index, (double)synth->plan.size.x / synth->plan.size.y);

    renderer_draw_frame(synth->renderer, commands, &moment, jitter, output->buffer);
    if (has_truth(synth, number))
        renderer_draw_truth(synth->renderer, commands);
    synth_files_pack(&synth->files, commands, renderer_results(synth->renderer), has_truth(synth, number),
                     output->buffer);
    synth_files_log_frame(&synth->files, &synth->log, number, &moment, jitter);
    return true;
}

static bool store_frame(void *context, struct stream_slot *output, struct error *error)
{
    const struct synth *synth = context;
    return synth_files_write(&synth->files, output->buffer, output->index + 1,
                             has_truth(synth, output->index + 1), error);
}

static bool finish_frame(void *context, struct stream_slot *output, struct error *error)
{
    (void)error;
    const struct synth *synth = context;
    if (synth->progress)
        synth->progress(output->index + 1, synth->settings->frames);
    return true;
}

static bool check_device(const struct synth *synth, const struct gpu *gpu, struct error *error)
{
    const struct gpu_info *device = gpu_describe(gpu);
    uint64_t needed = renderer_bytes(&synth->plan), available = gpu_free_bytes(gpu);
    if (needed > available)
        return FAIL(error, ERROR_INPUT,
                    "this size needs %d MiB on %s, which has %d MiB free; give a smaller --size",
                    (int)(needed >> 20), device->name, (int)(available >> 20));
    return check_sizes(&synth->plan, device->largest_image, error);
}

bool synth_run(struct synth *synth, struct gpu *gpu, void (*progress)(int done, int total),
               struct error *error)
{
    if (!check_device(synth, gpu, error))
        return false;
    const struct stream_job job = {
        .context = synth,
        .output = {.buffer_size = synth->files.size},
        .count = synth->settings->frames,
        .produce = produce_frame,
        .store = store_frame,
        .finish = finish_frame,
    };
    struct gpu_scope *scope = gpu_scope_create(gpu);
    synth->progress = progress;
    synth->renderer = renderer_create(scope, synth->scene, &synth->plan, error);
    /* The log appears last, so a capture that has one is whole. */
    bool done = synth->renderer && synth_files_clear_folder(synth->settings->folder, error) &&
                synth_files_begin_log(&synth->files, &synth->log, error) && stream_run(gpu, &job, error) &&
                log_writer_finish(&synth->log, error);
    log_writer_abandon(&synth->log);
    renderer_destroy(synth->renderer);
    gpu_scope_destroy(scope);
    return done;
}
