#include "engine/resolve/plan.h"

#include <limits.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/numbers.h"

static bool take_chunk(struct plan *plan, const char *text, struct error *error)
{
    char *end = NULL;
    long index = strtol(text, &end, 10);
    long count = *end == '/' ? strtol(end + 1, &end, 10) : 0;
    if (*end || index < 1 || index > count || count > SEQUENCE_MAX_FRAMES)
        return FAIL(error, ERROR_INPUT, "--chunk takes I/N with I from 1 to N, as in 3/8, not \"%s\"", text);
    /* Rounding up gives the first chunk a frame even when there are fewer frames than chunks. */
    int64_t frames = plan->end - plan->first;
    plan->end = plan->first + (int)((index * frames + count - 1) / count);
    plan->first += (int)(((index - 1) * frames + count - 1) / count);
    plan->is_shared = frames > 1 && count > 1;
    return true;
}

bool plan_create(struct plan *plan, const struct resolve_settings *settings, const struct capture *capture,
                 bool is_growing, struct error *error)
{
    *plan = (struct plan){
        .settings = settings,
        .capture = capture,
        .numbers = {-FRAME_NUMBER_LIMIT, FRAME_NUMBER_LIMIT},
    };
    if (settings->frames && !frame_range_parse(&plan->numbers, settings->frames, error))
        return FAIL_WITHIN(error, "--frames");
    if (is_growing)
        return !settings->chunk ||
               FAIL(error, ERROR_INPUT,
                    "--chunk needs to know all frames; with standard input, use --frames");

    int last = capture->frame_count - 1;
    if (settings->frames && !capture_find_range(capture, plan->numbers, &plan->first, &last, error))
        return false;
    plan->end = last + 1;
    if (settings->chunk && !take_chunk(plan, settings->chunk, error))
        return false;
    plan->decided = plan->first;
    plan->frame_count = capture->frame_count;
    plan->frames = memory_zeroed(plan->frame_count, sizeof *plan->frames);
    return true;
}

void plan_destroy(struct plan *plan)
{
    free(plan->frames);
}

void plan_take_arrivals(struct plan *plan)
{
    int count = plan->capture->frame_count;
    if (count == plan->frame_count)
        return;
    plan->frames = memory_resize(plan->frames, count, sizeof *plan->frames);
    for (; plan->frame_count < count; plan->frame_count++) {
        plan->frames[plan->frame_count] = (struct planned_frame){0};
        int number = plan->capture->frames[plan->frame_count].number;
        if (number < plan->numbers.first)
            plan->first = plan->decided = plan->end = plan->frame_count + 1;
        else if (number <= plan->numbers.last)
            plan->end = plan->frame_count + 1;
    }
}

/* Moves `shot` on to the one that holds the frame, and to its last known frame. */
static void follow_shot(const struct capture *capture, struct resolver_span *shot, int frame)
{
    for (; shot->last + 1 < capture->frame_count; shot->last++) {
        if (!capture->frames[shot->last + 1].cut)
            continue;
        if (shot->last >= frame)
            return;
        shot->first = shot->last + 1;
    }
}

static struct planned_frame plan_frame(const struct plan *plan, struct resolver_span shot, int frame)
{
    const struct resolve_settings *settings = plan->settings;
    struct planned_frame planned = {.window = resolver_window(&settings->resolver, shot, frame)};
    planned.sources = planned.window;
    if (settings->resolver.mode == RESOLVER_REALTIME) {
        int earliest = settings->preroll == RESOLVE_EXACT ? 0 : plan->first - settings->preroll;
        planned.sources.first = MAX(shot.first, earliest);
    }
    return planned;
}

bool plan_next(struct plan *plan, bool has_ended)
{
    const struct capture *capture = plan->capture;
    plan_take_arrivals(plan);
    if (plan->decided == plan->end) {
        int count = capture->frame_count;
        plan->is_whole = has_ended || (count > 0 && capture->frames[count - 1].number >= plan->numbers.last);
        return false;
    }
    follow_shot(capture, &plan->shot, plan->decided);
    struct resolver_span shot = plan->shot;
    if (!has_ended && shot.last == capture->frame_count - 1)
        shot.last = INT_MAX;
    struct planned_frame planned = plan_frame(plan, shot, plan->decided);
    plan->frames[plan->decided].window = planned.window;
    plan->frames[plan->decided].sources = planned.sources;
    return planned.window.last < capture->frame_count;
}

void plan_decide(struct plan *plan, uint32_t kept)
{
    struct planned_frame *frame = &plan->frames[plan->decided++];
    frame->kept = kept;
    frame->is_written = __builtin_popcount(kept) < plan->settings->target_count;
    if (!frame->is_written)
        return;
    /* Spans never move backwards, so the frames before read_end are settled. */
    for (int source = MAX(frame->sources.first, plan->read_end); source <= frame->sources.last; source++) {
        plan->frames[source].is_read = true;
        plan->read_count++;
        plan->read_end = source + 1;
    }
}

struct resolver_span plan_reach(const struct plan *plan)
{
    struct resolver_span shot = {0}, reach;
    follow_shot(plan->capture, &shot, plan->first);
    reach.first = plan_frame(plan, shot, plan->first).sources.first;
    follow_shot(plan->capture, &shot, plan->end - 1);
    reach.last = plan_frame(plan, shot, plan->end - 1).sources.last;
    return reach;
}
