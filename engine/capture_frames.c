/* Which frames a capture has, and what happens at gaps. */
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/log.h"
#include "base/memory.h"
#include "base/numbers.h"
#include "engine/capture_parts.h"

const char *const GAPS_NAMES[] = {"error", "cut", "join", NULL};

static const char *log_name(const struct capture *capture)
{
    return capture->log_path ? capture->log_path : "the camera log";
}

static bool fail_missing_file(const struct capture *capture, int file, int number, struct error *error)
{
    const struct sequence *sequence = &capture->files[file];
    char *path = sequence_path(sequence, number),
         *present = frames_describe(sequence->numbers, sequence->count);
    error_set(error, ERROR_INPUT, "frame %d: %s is missing", number, path);
    if (!capture->feed)
        error_append(error, " (these files exist for frames %s)", present);
    error_append(error, "; restore it, or leave such frames out with --gaps cut");
    int buffer = 0;
    while (capture->buffers[buffer].file != file)
        buffer++;
    if (buffer > BUFFER_MOTION)
        error_append(error, ", or do without the buffer with --%s %s", BUFFER_NAMES[buffer], CAPTURE_NONE);
    free(path);
    free(present);
    return false;
}

/* What the conventions in force need from a frame's log entry. */
static bool check_entry(const struct capture *capture, const struct log_frame *frame, struct error *error)
{
    if (capture->convention.jitter == JITTER_LOG && frame->has_jitter != capture->frames[0].has_jitter)
        return FAIL(
            error, ERROR_INPUT,
            "frame %d: %s has no \"jitter\" for it, though it has for other frames; add it, or name a "
            "sequence with --jitter",
            frame->has_jitter ? capture->frames[0].number : frame->number, log_name(capture));
    bool is_alone = capture->frame_count == 1 && !capture->feed;
    if (capture_has(capture, BUFFER_MOTION) || (frame->has_view && frame->has_projection) || is_alone)
        return true;
    return FAIL(error, ERROR_INPUT,
                "frame %d: no motion vectors (motion.####.exr) are in use, and no \"view\" and "
                "\"projection\" in %s to "
                "rebuild them from; name the vectors with --motion PATTERN or --motion-layer NAME, or log "
                "the matrices",
                frame->number, log_name(capture));
}

/* Adds a frame that has all its files. `frames` has room for it. */
static bool add_frame(struct capture *capture, struct log_frame frame, int gaps, struct error *error)
{
    int expected = capture->frame_count ? capture->frames[capture->frame_count - 1].number + 1 : frame.number;
    if (frame.number != expected && gaps == GAPS_ERROR) {
        char *path = sequence_path(&capture->files[0], expected);
        error_set(error, ERROR_INPUT,
                  "frame %d: %s is missing: the numbers skip from %d to %d; restore the frames, or start "
                  "afresh after "
                  "gaps with --gaps cut, or use --gaps join if these frames are consecutive",
                  expected, path, expected - 1, frame.number);
        free(path);
        return false;
    }
    frame.cut |= capture->frame_count == 0 || (frame.number != expected && gaps == GAPS_CUT);
    capture->frames[capture->frame_count++] = frame;
    capture->has_logged_jitter |= frame.has_jitter;
    return true;
}

/* Walks, in rising order, every number that the log or the files have. */
struct walk {
    const struct capture *capture;
    const struct camera_log *log;
    int next_entry, next_file[BUFFER_COUNT];
};

/* Gives INT_MAX at the end. With a log's frames to go by, only colour can add to them. */
static int walk_peek(const struct walk *walk)
{
    const struct camera_log *log = walk->log;
    int number = walk->next_entry < log->frame_count ? log->frames[walk->next_entry].number : INT_MAX;
    for (int file = 0; file < (log->frame_count ? 1 : walk->capture->file_count); file++)
        if (walk->next_file[file] < walk->capture->files[file].count)
            number = MIN(number, walk->capture->files[file].numbers[walk->next_file[file]]);
    return number;
}

/* Passes the number, and says whether the frame is whole; if not, `error`, unless NULL, says why. */
static bool walk_take(struct walk *walk, int number, struct log_frame *frame, struct error *error)
{
    const struct capture *capture = walk->capture;
    int missing = -1;
    for (int file = capture->file_count - 1; file >= 0; file--) {
        int index = sequence_find(&capture->files[file], number);
        if (index < 0)
            missing = file;
        else
            walk->next_file[file] = index + 1;
    }
    const struct camera_log *log = walk->log;
    bool is_logged = walk->next_entry < log->frame_count && log->frames[walk->next_entry].number == number;
    *frame =
        is_logged ? log->frames[walk->next_entry++] : (struct log_frame){.number = number, .exposure = 1};
    if (missing >= 0)
        return error && fail_missing_file(capture, missing, number, error);
    if (is_logged || !log->frame_count)
        return true;
    return error &&
           FAIL(error, ERROR_INPUT,
                "frame %d: its files exist, but %s has no entry for it (it runs from %d to %d); add one, or "
                "leave such frames out with --gaps cut",
                number, log_name(capture), log->frames[0].number, log->frames[log->frame_count - 1].number);
}

/* Leaving out the odd frame at each end would give every other frame its neighbour's jitter. */
static bool check_numbering(const struct capture *capture, const struct camera_log *log, struct error *error)
{
    const struct sequence *colour = &capture->files[0];
    int last = colour->count - 1;
    if (log->frame_count != colour->count || log->frames[0].number == colour->numbers[0] ||
        log->frames[last].number == colour->numbers[last])
        return true;
    return FAIL(error, ERROR_INPUT,
                "frame %d: %s numbers its frames %d to %d, but the files are %d to %d; make each \"frame\" "
                "the number in its files' names",
                log->frames[0].number, log_name(capture), log->frames[0].number, log->frames[last].number,
                colour->numbers[0], colour->numbers[last]);
}

bool capture_list_frames(struct capture *capture, const struct camera_log *log, int gaps, struct error *error)
{
    if (gaps == GAPS_ERROR && !check_numbering(capture, log, error))
        return false;
    capture->frames = memory_zeroed(capture->files[0].count, sizeof *capture->frames);
    struct walk walk = {.capture = capture, .log = log};
    int left_out = 0, first_left_out = 0;
    bool has_lost_cut = false;
    for (int number; (number = walk_peek(&walk)) != INT_MAX;) {
        struct log_frame frame;
        bool is_whole = walk_take(&walk, number, &frame, gaps == GAPS_ERROR ? error : NULL);
        frame.cut |= has_lost_cut;
        has_lost_cut = !is_whole && frame.cut;
        if (is_whole ? !add_frame(capture, frame, gaps, error) : gaps == GAPS_ERROR)
            return false;
        if (!is_whole && left_out++ == 0)
            first_left_out = number;
    }
    if (!capture->frame_count) {
        walk = (struct walk){.capture = capture, .log = log};
        walk_take(&walk, first_left_out, &(struct log_frame){0}, error);
        return FAIL_WITHIN(error, "no frame has all its files and a log entry");
    }
    if (left_out)
        log_print(LOG_WARNING, "left out %d frame%s without a file or a log entry, the first being %d",
                  left_out, left_out > 1 ? "s" : "", first_left_out);
    for (int i = 0; i < capture->frame_count; i++)
        if (!check_entry(capture, &capture->frames[i], error))
            return false;
    return true;
}

bool capture_append_frame(struct capture *capture, const struct log_frame *frame, int gaps,
                          struct error *error)
{
    for (int file = 0; file < capture->file_count; file++) {
        char *path = sequence_path(&capture->files[file], frame->number);
        bool exists = access(path, F_OK) == 0;
        if (!exists && gaps != GAPS_ERROR)
            log_print(LOG_WARNING, "left out frame %d: %s is missing", frame->number, path);
        free(path);
        if (!exists)
            return gaps != GAPS_ERROR || fail_missing_file(capture, file, frame->number, error);
    }
    int count = capture->frame_count;
    if (count == SEQUENCE_MAX_FRAMES)
        return FAIL(error, ERROR_INPUT,
                    "frame %d is past the limit of %d frames; split the capture into shots", frame->number,
                    SEQUENCE_MAX_FRAMES);
    if (powerof2(count))
        capture->frames = memory_resize(capture->frames, MAX(2 * count, 1), sizeof *frame);
    bool ok = add_frame(capture, *frame, gaps, error) && check_entry(capture, &capture->frames[count], error);
    if (!ok)
        capture->frame_count = count;
    return ok;
}

bool capture_find_range(const struct capture *capture, struct frame_range numbers, int *first, int *last,
                        struct error *error)
{
    const struct log_frame *frames = capture->frames;
    for (*first = 0; *first < capture->frame_count && frames[*first].number < numbers.first;)
        ++*first;
    for (*last = capture->frame_count - 1; *last >= 0 && frames[*last].number > numbers.last;)
        --*last;
    bool is_open = numbers.last == FRAME_NUMBER_LIMIT;
    if (*first <= *last && numbers.first >= frames[0].number &&
        (is_open || numbers.last <= frames[capture->frame_count - 1].number))
        return true;

    int *present = memory_zeroed(capture->frame_count, sizeof *present);
    for (int i = 0; i < capture->frame_count; i++)
        present[i] = frames[i].number;
    char *text = frames_describe(present, capture->frame_count);
    error_set(error, ERROR_INPUT, "asked for frames %d-", numbers.first);
    if (!is_open)
        error_append(error, "%d", numbers.last);
    error_append(error, ", but %s has frames %s", capture->name, text);
    free(text);
    free(present);
    return false;
}
