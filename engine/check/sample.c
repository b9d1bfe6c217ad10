#include "engine/check/sample.h"

#include <stdlib.h>
#include <sys/stat.h>

#include "base/interrupt.h"
#include "base/memory.h"
#include "base/numbers.h"
#include "base/pages.h"
#include "base/pool.h"
#include "engine/camera.h"
#include "engine/conversion.h"

enum {
    RUNS_WEIGHED = 64,  /* in each part of the capture */
    FRAMES_SEARCHED = 8 /* for motion, when the runs have none */
};

/* ---- What moves ---- */

double camera_activity(const struct capture *capture, int index)
{
    struct camera_change change;
    const struct log_frame *frame = &capture->frames[index];
    camera_change_since(frame, frame->cut ? NULL : frame - 1, (ivec2){capture->width, capture->height},
                        &change);
    double activity = 0;
    for (int corner = 0; corner < 4; corner++) {
        double x = corner % 2 * capture->width;
        double y = corner < 2 ? 0 : capture->height;
        double growth = change.z.x * x + change.z.y * y + change.z.z + change.z.w;
        activity += hypot(change.x.x * x + change.x.y * y + change.x.z + change.x.w - x * growth,
                          change.y.x * x + change.y.y * y + change.y.z + change.y.w - y * growth);
    }
    return activity / 4;
}

float largest_vector(const struct capture *capture, const struct convention *convention, int index,
                     const struct survey *survey)
{
    const struct log_frame *frame = &capture->frames[index];
    struct motion_conversion how = conversion_of(capture, convention, frame, frame - 1).motion;
    struct motion_decoding decoding = convention_motion_decoding(convention, capture->width, capture->height);
    /* Without jitter or a bias to round, any vector at all is motion, whatever its unit turns out to be. */
    bool is_exact = convention->motion_jitter == MOTION_JITTER_EXCLUDED && decoding.bias[0] == 0;
    float largest = 0;
    for (int i = 0; i < survey->point_count; i++) {
        float motion[2] = {survey->points[i].motion[0], survey->points[i].motion[1]};
        bool is_marker = how.has_marker && motion[0] >= how.unwritten.x && motion[0] <= how.unwritten.z &&
                         motion[1] >= how.unwritten.y && motion[1] <= how.unwritten.w;
        if (is_marker || (motion[0] == 0 && motion[1] == 0))
            continue;
        motion_decode(&decoding, motion);
        float length = hypotf(motion[0] - how.jitter_inside.x, motion[1] - how.jitter_inside.y);
        if (isfinite(length) && (is_exact || length > 2 * how.still))
            largest = MAX(largest, length);
    }
    return largest;
}

float sample_largest_vector(const struct sample *sample, const struct convention *convention)
{
    float largest = 0;
    for (const struct sampled_frame *frame = sample->frames; frame < sample->frames + sample->frame_count;
         frame++)
        if (frame->is_paired)
            largest =
                fmaxf(largest, largest_vector(sample->capture, convention, frame->index, frame->survey));
    return largest;
}

bool frame_has_motion(const struct capture *capture, int index, const struct survey *survey)
{
    if (capture->convention.motion_source == MOTION_FROM_CAMERA)
        return camera_activity(capture, index) > 0;
    return largest_vector(capture, &capture->convention, index, survey) > 0;
}

bool camera_moves(const struct sample *sample)
{
    for (int i = 0; i < sample->frame_count; i++)
        if (sample->frames[i].has_camera && camera_activity(sample->capture, sample->frames[i].index) > 0)
            return true;
    return false;
}

/* ---- Choosing runs ---- */

/* A compressed file of vectors grows with what moves in it. */
static double motion_file_size(const struct capture *capture, int index)
{
    if (!capture_has(capture, BUFFER_MOTION))
        return 0;
    char *path =
        sequence_path(&capture->files[capture->buffers[BUFFER_MOTION].file], capture->frames[index].number);
    struct stat status;
    double size = stat(path, &status) == 0 ? (double)status.st_size : 0;
    free(path);
    return size;
}

/* The end of the best run that ends from `first` to `last`: with the fewest cuts, then with a moving camera,
 * then with the most in its vectors. */
static int choose_run_end(const struct capture *capture, int first, int last)
{
    int best = last;
    double best_merit = -1;
    for (int end = last; end >= first; end -= divide_up(last - first + 1, RUNS_WEIGHED)) {
        double merit = log1p(motion_file_size(capture, end));
        for (int index = MAX(end - CHECK_RUN_LENGTH + 2, 1); index <= end; index++)
            merit += capture->frames[index].cut ? 0 : 1000 + 100 * MIN(camera_activity(capture, index), 1);
        if (merit > best_merit) {
            best = end;
            best_merit = merit;
        }
    }
    return best;
}

/* ---- Loading ---- */

static bool decode(const struct capture *capture, int index, void *planes, struct error *error)
{
    return interrupt_check(error) && capture_decode(capture, capture->frames[index].number, planes, error);
}

static void add_frame(struct sample *sample, int index)
{
    int place = 0;
    while (place < sample->frame_count && sample->frames[place].index < index)
        place++;
    if (place < sample->frame_count && sample->frames[place].index == index)
        return;
    for (int i = sample->frame_count++; i > place; i--)
        sample->frames[i] = sample->frames[i - 1];
    sample->frames[place] = (struct sampled_frame){.index = index, .survey = NEW(struct survey)};
}

static void add_run(struct sample *sample, int last)
{
    for (int index = MAX(last - CHECK_RUN_LENGTH + 1, 0); index <= last; index++)
        add_frame(sample, index);
}

void sample_choose(struct sample *sample, const struct capture *capture, int last)
{
    sample->capture = capture;
    if (last >= 0) {
        add_run(sample, last);
        return;
    }
    int count = capture->frame_count;
    int runs = MIN(divide_up(count, CHECK_RUN_LENGTH), SAMPLE_RUNS);
    for (int run = 0; run < runs; run++) {
        int end = count * (run + 1) / runs - 1;
        int first_end = MIN(count * run / runs + CHECK_RUN_LENGTH - 1, end);
        add_run(sample, choose_run_end(capture, first_end, end));
    }
    sample->may_hide_motion =
        count > sample->frame_count && capture->convention.motion_source == MOTION_FROM_FILE;
}

static bool read_frame_ahead(void *context, int place, struct error *error)
{
    struct sample *sample = context;
    struct sampled_frame *frame = &sample->frames[place];
    void *planes = pages_allocate(sample->capture->frame_bytes);
    if (planes && decode(sample->capture, frame->index, planes, error)) {
        survey_frame(frame->survey, sample->capture, planes);
        frame->read_ahead = planes;
    } else {
        free(planes);
    }
    return true;
}

void sample_read_ahead(struct sample *sample)
{
    size_t fitting = pages_budget() / sample->capture->frame_bytes;
    struct error unused;
    pool_for((int)MIN(fitting, (size_t)sample->frame_count), read_frame_ahead, sample, &unused);
}

static bool load_frame(struct sample *sample, struct sampled_frame *frame, struct error *error)
{
    const struct capture *capture = sample->capture;
    frame->kept = probe_image_create(sample->scope, capture, error);
    if (!frame->kept)
        return false;
    if (frame->read_ahead)
        pages_copy(sample->planes->mapped, frame->read_ahead, capture->frame_bytes);
    else if (!decode(capture, frame->index, sample->planes->mapped, error))
        return false;
    gpu_begin(sample->commands);
    probe_keep(sample->commands, capture, sample->planes, frame->kept);
    if (!gpu_submit(sample->commands, error))
        return false;
    if (!frame->read_ahead)
        survey_frame(frame->survey, capture, sample->planes->mapped);
    free(frame->read_ahead);
    frame->read_ahead = NULL;
    return gpu_wait(sample->commands, error);
}

static void pair_frames(struct sample *sample)
{
    const struct capture *capture = sample->capture;
    sample->pair_count = sample->site_count = 0;
    for (int i = 1; i < sample->frame_count; i++) {
        struct sampled_frame *frame = &sample->frames[i];
        const struct log_frame *logged = &capture->frames[frame->index];
        frame->is_paired = frame[-1].index == frame->index - 1 && !logged->cut;
        if (!frame->is_paired)
            continue;
        struct camera_change change;
        frame->has_camera =
            logged->has_view && camera_change_since(logged, logged - 1, (ivec2){1, 1}, &change);
        frame->first_site = sample->site_count;
        sample->site_count += frame->survey->site_count;
        sample->pair_count++;
        sample->has_motion |= frame_has_motion(capture, frame->index, frame->survey);
    }
}

static bool load_new_frames(struct sample *sample, struct error *error)
{
    for (int i = 0; i < sample->frame_count; i++)
        if (!sample->frames[i].kept && !load_frame(sample, &sample->frames[i], error))
            return false;
    pair_frames(sample);
    sample->texture = texture_of(sample);
    return true;
}

/* Uncompressed files do not show by their size where things move. */
static bool add_run_with_motion(struct sample *sample, struct error *error)
{
    const struct capture *capture = sample->capture;
    struct survey *survey = NEW(struct survey);
    bool ok = true;
    for (int i = 0; ok && !sample->has_motion && i < FRAMES_SEARCHED; i++) {
        int index = (int)((int64_t)(2 * i + 1) * capture->frame_count / (2 * FRAMES_SEARCHED));
        if (capture->frames[index].cut || !(ok = decode(capture, index, sample->planes->mapped, error)))
            continue;
        survey_points(survey, capture, sample->planes->mapped);
        if (frame_has_motion(capture, index, survey)) {
            add_run(sample, index);
            ok = load_new_frames(sample, error);
        }
    }
    free(survey);
    return ok;
}

bool sample_take(struct sample *sample, struct gpu *gpu, struct error *error)
{
    sample->scope = gpu_scope_create(gpu);
    sample->commands = gpu_commands_create(sample->scope, error);
    if (sample->commands)
        sample->planes =
            gpu_buffer_create(sample->scope, sample->capture->frame_bytes, GPU_MEMORY_HOST, error);
    return sample->planes && load_new_frames(sample, error) &&
           (sample->has_motion || !sample->may_hide_motion || add_run_with_motion(sample, error));
}

void sample_destroy(struct sample *sample)
{
    for (int i = 0; i < sample->frame_count; i++) {
        free(sample->frames[i].survey);
        free(sample->frames[i].read_ahead);
    }
    if (sample->scope)
        gpu_scope_destroy(sample->scope);
    *sample = (struct sample){0};
}

static const struct gpu_image *kept_picture(struct sample *sample, int index, struct error *error)
{
    for (int i = 0; i < sample->frame_count; i++)
        if (sample->frames[i].index == index)
            return sample->frames[i].kept;
    struct sampled_frame other = {.index = index, .survey = NEW(struct survey)};
    bool ok = load_frame(sample, &other, error);
    free(other.survey);
    return ok ? other.kept : NULL;
}

bool sample_depth_change(struct sample *sample, const struct sampled_frame *from, int index, double *share,
                         struct error *error)
{
    const int most_pixels = 50000;
    const int few = 12;
    const struct capture *capture = sample->capture;
    struct probe_change_params params = {
        .stride = (int)ceil(sqrt((double)capture->width * capture->height / most_pixels))};
    params.count =
        (ivec2){divide_up(capture->width - 2, params.stride), divide_up(capture->height - 2, params.stride)};
    *share = 0;
    if (params.count.x < 1 || params.count.y < 1)
        return true;

    const struct gpu_image *later = kept_picture(sample, index, error);
    if (!later)
        return false;
    struct gpu_buffer *results = gpu_buffer_create(
        sample->scope, sizeof(uint32_t) * params.count.x * params.count.y, GPU_MEMORY_HOST, error);
    if (!results)
        return false;
    gpu_begin(sample->commands);
    gpu_dispatch(sample->commands, &(struct gpu_dispatch){
                                       .shader = &probe_change_comp,
                                       .width = params.count.x,
                                       .height = params.count.y,
                                       .bindings = {[PROBE_KEPT] = GPU_IMAGE(from->kept),
                                                    [PROBE_LATER] = GPU_IMAGE(later),
                                                    [PROBE_RESULTS] = GPU_BUFFER(results)},
                                       GPU_PARAMS(params),
                                   });
    if (!gpu_submit(sample->commands, error) || !gpu_wait(sample->commands, error))
        return false;
    int changed = 0;
    for (int i = 0; i < params.count.x * params.count.y; i++)
        changed += (int)((const uint32_t *)results->mapped)[i];
    *share = changed > few ? (double)changed / (params.count.x * params.count.y) : 0;
    return true;
}
