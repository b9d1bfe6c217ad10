/* A motion pass that was left empty. */
#include "engine/check/faults.h"

#include <stdlib.h>

#include "base/numbers.h"
#include "engine/check/slide.h"
#include "engine/conversion.h"

static const double LEAST_CHANGE = 2e-4; /* of the picture, to count as motion */

static bool are_vectors_empty(const struct sample *sample)
{
    const struct capture *capture = sample->capture;
    struct motion_decoding decoding =
        convention_motion_decoding(&capture->convention, capture->width, capture->height);
    for (int i = 0; i < sample->frame_count; i++) {
        const struct survey *survey = sample->frames[i].survey;
        const float *stored = survey->points[0].motion;
        bool is_zero = (stored[0] == 0 && stored[1] == 0) ||
                       (stored[0] == decoding.bias[0] && stored[1] == decoding.bias[1]);
        if (sample->frames[i].is_paired && !(survey->is_motion_uniform && is_zero))
            return false;
    }
    return sample->pair_count > 0;
}

static bool is_one_shot(const struct capture *capture, int first, int last)
{
    while (first < last && !capture->frames[first + 1].cut)
        first++;
    return first == last;
}

/* The next frame of the same shot that has the same jitter, or -1. */
static int next_in_phase(const struct capture *capture, const struct convention *convention, int index)
{
    vec2 jitter = conversion_jitter(capture, convention, &capture->frames[index]);
    for (int next = index + 1; next < capture->frame_count && !capture->frames[next].cut; next++) {
        vec2 other = conversion_jitter(capture, convention, &capture->frames[next]);
        if (hypotf(other.x - jitter.x, other.y - jitter.y) < 1e-3F)
            return next;
    }
    return -1;
}

/* One change alone may be something that was switched on or off, or a cut that the log does not flag. */
static bool do_surfaces_move(struct sample *sample, const struct convention *convention, bool *do_move,
                             struct error *error)
{
    int steps = 0;
    int changes = 0;
    const struct sampled_frame *changed = NULL;
    for (int i = 1; i < sample->frame_count; i++) {
        double share;
        if (!is_one_shot(sample->capture, sample->frames[i - 1].index, sample->frames[i].index))
            continue;
        if (!sample_depth_change(sample, &sample->frames[i - 1], sample->frames[i].index, &share, error))
            return false;
        steps++;
        if (share > LEAST_CHANGE && share < 0.9 && changes++ == 0) /* past that, the scene was replaced */
            changed = &sample->frames[i - 1];
    }
    *do_move = changes >= MIN(steps, 2);

    /* The moire of a far fence sweeps over broad areas too, but is back when the jitter is. */
    int in_phase = *do_move && changed ? next_in_phase(sample->capture, convention, changed->index) : -1;
    if (in_phase < 0)
        return true;
    double share;
    if (!sample_depth_change(sample, changed, in_phase, &share, error))
        return false;
    *do_move = share > LEAST_CHANGE;
    return true;
}

bool find_empty_vectors(struct problems *problems, struct court *court, const struct trial *best,
                        struct error *error)
{
    struct sample *sample = court->sample;
    const struct capture *capture = sample->capture;
    int unwritten = capture->convention.motion_unwritten;
    bool has_file = capture->convention.motion_source == MOTION_FROM_FILE;
    if (!has_file || unwritten == UNWRITTEN_ZERO || unwritten == UNWRITTEN_X_ZERO ||
        !are_vectors_empty(sample))
        return true;

    /* Where the camera moves, the search has taken every zero for a marker. */
    bool follows_camera = best->convention.motion_unwritten == UNWRITTEN_ZERO;
    bool do_move = false, does_slide = false;
    if (!follows_camera && !do_surfaces_move(sample, &best->convention, &do_move, error))
        return false;
    if (!follows_camera && !do_move && !does_picture_slide(court, best, &does_slide, error))
        return false;
    if (!follows_camera && !do_move && !does_slide)
        return true;

    const struct capture_buffer *motion = &capture->buffers[BUFFER_MOTION];
    char *pattern = pattern_text(&capture->files[motion->file].pattern);
    problems_add(
        problems, "empty-vectors", true,
        "the motion pass (%s, %s in %s) is empty, although %s; write it again (Blender leaves it empty "
        "while motion blur is on), or use the camera's motion alone with --motion-source camera",
        motion->planes[0].channel, motion->planes[1].channel, pattern,
        follows_camera ? "the camera moves"
        : does_slide   ? "the whole picture moves"
                       : "things move in the depth buffer");
    free(pattern);
    return true;
}
