#include "engine/check/probe.h"

#include "base/numbers.h"
#include "engine/camera.h"
#include "engine/conversion.h"

struct gpu_image *probe_image_create(struct gpu_scope *scope, const struct capture *capture,
                                     struct error *error)
{
    struct gpu_image_shape shape = {.format = GPU_RG32F, .width = capture->width, .height = capture->height};
    return gpu_image_create(scope, shape, error);
}

void probe_keep(struct gpu_commands *commands, const struct capture *capture, const struct gpu_buffer *planes,
                const struct gpu_image *kept)
{
    const int quads_in_row = 1024;
    int quads = divide_up(capture->width * capture->height, 4);
    struct gpu_dispatch dispatch = {
        .shader = &probe_keep_comp,
        .width = MIN(quads, quads_in_row),
        .height = divide_up(quads, quads_in_row),
        .bindings = {[PROBE_KEPT] = GPU_IMAGE(kept)},
    };
    frame_planes_dispatch(capture, planes, PROBE_PLANES, NULL, commands, dispatch);
}

struct probe_trial probe_trial_of(const struct capture *capture, const struct convention *convention,
                                  int index)
{
    struct log_frame frame = capture->frames[index];
    struct log_frame previous = capture->frames[index - 1];
    if (convention->clip_y != capture->convention.clip_y) {
        camera_flip_y(&frame);
        camera_flip_y(&previous);
    }
    struct probe_trial trial = {.how = conversion_of(capture, convention, &frame, &previous)};
    vec2 before = conversion_jitter(capture, convention, &previous);
    trial.jitter_step = (vec2){trial.how.jitter.x - before.x, trial.how.jitter.y - before.y};
    return trial;
}

bool probe_buffers_create(struct probe_buffers *buffers, struct gpu_scope *scope, int sites, int trials,
                          struct error *error)
{
    buffers->sites = gpu_buffer_create(scope, sites * sizeof(struct probe_site), GPU_MEMORY_HOST, error);
    if (buffers->sites)
        buffers->results =
            gpu_buffer_create(scope, sites * sizeof(struct probe_result) * trials, GPU_MEMORY_HOST, error);
    return buffers->sites && buffers->results;
}

void probe_run(struct gpu_commands *commands, const struct gpu_image *previous, struct probe_buffers buffers,
               struct probe_params params, const struct probe_batch *batch, int trial_count)
{
    if (params.site_count == 0)
        return;
    gpu_dispatch(commands, &(struct gpu_dispatch){
                               .shader = &probe_comp,
                               .width = params.site_count,
                               .height = trial_count,
                               .bindings = {[PROBE_KEPT] = GPU_IMAGE(previous),
                                            [PROBE_SITES] = GPU_BUFFER(buffers.sites),
                                            [PROBE_TRIALS] = GPU_UNIFORMS(*batch),
                                            [PROBE_RESULTS] = GPU_BUFFER(buffers.results)},
                               GPU_PARAMS(params),
                           });
}

static void count_site(struct fit *fit, bool matches)
{
    fit->sites++;
    fit->matches += matches;
}

struct frame_fit probe_fit(const struct survey *survey, const struct probe_result *results)
{
    struct frame_fit fit = {0};
    int moving[2] = {0};
    for (int i = 0; i < survey->site_count; i++) {
        if (isinf(survey->roughness[i]) || survey->sites[i].channel == PROBE_LANDING)
            continue;
        /* Smooth patches are alike by chance, and must match more closely. */
        count_site(&fit.all, results[i].mismatch < fminf(2 * survey->roughness[i] + 0.02F, PROBE_MATCH));
        fit.off_screen += results[i].mismatch == PROBE_OFF_SCREEN;
        if (results[i].mismatch == PROBE_OFF_SCREEN || hypotf(results[i].motion.x, results[i].motion.y) < 1)
            continue;
        moving[survey->sites[i].channel]++;
        if (survey->roughness[i] < PROBE_NOISE)
            count_site(&fit.moving_shapes[survey->sites[i].channel], results[i].mismatch < PROBE_MATCH);
    }
    /* Some patches of noise look like shapes by chance. */
    for (int channel = 0; channel < 2; channel++)
        if (2 * fit.moving_shapes[channel].sites < moving[channel])
            fit.moving_shapes[channel] = (struct fit){0};
    return fit;
}
