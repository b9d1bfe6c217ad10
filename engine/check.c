#include "engine/check.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/log.h"
#include "base/memory.h"
#include "engine/check/examination.h"

static void note_findings(const struct examination *examination, const struct capture *capture, bool is_first)
{
    char undecided[CONVENTION_FIELD_COUNT * 24] = "";
    for (int field = 0; field < CONVENTION_FIELD_COUNT; field++) {
        const struct finding *finding = &examination->findings[field];
        const char *name = CONVENTION_FIELDS[field].name;
        if (finding->verdict != VERDICT_NONE)
            log_print(finding->verdict == VERDICT_FOUND ? LOG_NOTE : LOG_DETAIL, "%s --%s %s: %s",
                      VERDICT_NAMES[finding->verdict], name, convention_get(&examination->found, field).text,
                      finding->evidence);
        size_t used = strlen(undecided);
        if (is_first && field == CONVENTION_JITTER && finding->verdict == VERDICT_UNDECIDED)
            log_print(LOG_NOTE,
                      "taking the frames as unjittered, so still edges stay aliased: %s (see --jitter)",
                      finding->evidence);
        else if (finding->verdict == VERDICT_UNDECIDED && capture->convention.origin[field] < ORIGIN_LOG)
            snprintf(undecided + used, sizeof undecided - used, "%s%s", used > 0 ? ", " : "", name);
    }
    if ((is_first || examination->is_motion_tested) && undecided[0])
        log_print(LOG_NOTE, "the data cannot decide %s; taking the %s convention", undecided,
                  capture->convention.engine ? capture->convention.engine->name : "native");
}

/* `last` is as for sample_choose. This uses up `ahead`, which may be NULL. */
static bool check(struct gpu *gpu, struct capture *capture, struct examination *ahead, int last,
                  bool may_adopt, bool *saw_motion, struct error *error)
{
    struct examination *examination = ahead ? ahead : NEW(struct examination);
    bool ok = examine(examination, gpu, capture, last, error);
    const struct problem *fatal = problems_fatal(&examination->problems);
    if (ok && fatal)
        ok = FAIL(error, ERROR_INPUT, "%s", fatal->message);
    if (ok && !may_adopt) {
        char *flags = convention_flags(&examination->found, &capture->convention);
        if (flags[0])
            ok = FAIL(error, ERROR_INPUT,
                      "the motion here shows what the still frames could not; run again with %s", flags);
        free(flags);
    }
    if (ok) {
        note_findings(examination, capture, last < 0);
        for (int i = 0; last < 0 && i < examination->problems.count; i++)
            log_print(LOG_WARNING, "%s", examination->problems.items[i].message);
        examination_apply(examination, capture);
        *saw_motion = examination->is_motion_tested;
    }
    check_abandon(examination);
    return ok;
}

struct examination *check_read_ahead(struct capture *capture)
{
    struct examination *ahead = NEW(struct examination);
    examination_read_ahead(ahead, capture);
    return ahead;
}

void check_abandon(struct examination *ahead)
{
    if (ahead)
        examination_destroy(ahead);
    free(ahead);
}

bool check_capture(struct gpu *gpu, struct capture *capture, struct examination *ahead, bool *saw_motion,
                   struct error *error)
{
    return check(gpu, capture, ahead, -1, true, saw_motion, error);
}

bool check_is_moving(const struct capture *capture, int index, const void *planes)
{
    if (capture->frames[index].cut)
        return false;
    struct survey *survey = NEW(struct survey);
    survey_points(survey, capture, planes);
    bool is_moving = frame_has_motion(capture, index, survey);
    free(survey);
    return is_moving;
}

bool check_first_motion(struct gpu *gpu, struct capture *capture, int index, bool may_adopt, bool *saw_motion,
                        struct error *error)
{
    return check(gpu, capture, NULL, index, may_adopt, saw_motion, error) ||
           FAIL_WITHIN(error, "frame %d", capture->frames[index].number);
}
