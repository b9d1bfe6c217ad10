/* The camera log, whole and line by line. */
#include <string.h>

#include "formats/camera_log.h"
#include "tests/fuzz/fuzz.h"

static void settle_and_check(struct camera_log *log)
{
    struct error error;
    if (!camera_log_settle(log->frames, log->frame_count, &log->convention, &error))
        return;
    for (int i = 0; i < log->frame_count; i++) {
        const struct log_frame *frame = &log->frames[i];
        double jitter[2];
        convention_jitter(&log->convention, frame->number, frame->jitter, 640, 360, jitter);
        require(isfinite(jitter[0]) && isfinite(jitter[1]) && frame->exposure > 0);
        require(i == 0 || frame->number > frame[-1].number);
        for (int k = 0; k < 16; k++)
            require(isfinite(frame->view.m[k / 4][k % 4]) && isfinite(frame->projection.m[k / 4][k % 4]));
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *text = (const char *)data, *end = text + size;
    struct error error;
    struct camera_log log = camera_log_empty();
    if (camera_log_parse(&log, text, size, &error))
        settle_and_check(&log);
    else
        require(error.kind == ERROR_INPUT && *error.message);
    camera_log_destroy(&log);

    bool ok = true;
    for (const char *newline; ok && (newline = memchr(text, '\n', end - text)); text = newline + 1)
        ok = camera_log_parse_line(&log, text, newline - text, &error);
    if (ok)
        settle_and_check(&log);
    camera_log_destroy(&log);
    return 0;
}
