/* Plans for seeded captures, ranges and kept files, against the rules stated frame by frame. */
#include "engine/resolve/plan.h"

#include "tests/support/test.h"

enum {
    MOST_FRAMES = 40,
    FIRST_NUMBER = -3
};

struct scenario {
    struct log_frame frames[MOST_FRAMES];
    bool kept[MOST_FRAMES];
    int count, first, last;
    struct resolve_settings settings;
};

static struct scenario random_scenario(struct random *random)
{
    struct scenario scenario = {.count = random_int(random, 1, MOST_FRAMES), .settings = resolve_defaults()};
    for (int i = 0; i < scenario.count; i++) {
        scenario.frames[i] =
            (struct log_frame){.number = FIRST_NUMBER + i, .cut = !i || !random_int(random, 0, 7)};
        scenario.kept[i] = random_int(random, 0, 2) > 0;
    }
    scenario.first = random_int(random, 0, scenario.count - 1);
    scenario.last = random_int(random, scenario.first, scenario.count - 1);
    scenario.settings.frames =
        memory_printf("%d-%d", FIRST_NUMBER + scenario.first, FIRST_NUMBER + scenario.last);
    scenario.settings.target_count = 1;
    scenario.settings.resolver.mode = random_int(random, RESOLVER_REALTIME, RESOLVER_OFFLINE);
    scenario.settings.resolver.window = random_int(random, 1, 5);
    scenario.settings.preroll = random_int(random, RESOLVE_EXACT, 3);
    return scenario;
}

static struct resolver_span expected_sources(const struct scenario *scenario, int frame)
{
    struct resolver_span shot = {frame, frame};
    while (!scenario->frames[shot.first].cut)
        shot.first--;
    while (shot.last + 1 < scenario->count && !scenario->frames[shot.last + 1].cut)
        shot.last++;
    const struct resolve_settings *settings = &scenario->settings;
    if (settings->resolver.mode == RESOLVER_OFFLINE)
        return resolver_window(&settings->resolver, shot, frame);
    int earliest = settings->preroll == RESOLVE_EXACT ? 0 : scenario->first - settings->preroll;
    return (struct resolver_span){MAX(shot.first, earliest), frame};
}

static void check_plan(struct scenario *scenario, bool is_growing)
{
    struct capture capture = {.frames = scenario->frames, .frame_count = is_growing ? 0 : scenario->count};
    struct plan plan;
    struct error error;
    assert_ok(plan_create(&plan, &scenario->settings, &capture, is_growing, &error), error);
    while (!plan.is_whole) {
        bool has_ended = capture.frame_count == scenario->count;
        capture.frame_count += !has_ended;
        while (plan_next(&plan, has_ended))
            plan_decide(&plan, scenario->kept[plan.decided]);
    }
    assert_int_equal(plan.first, scenario->first);
    assert_int_equal(plan.end, scenario->last + 1);

    bool needed[MOST_FRAMES] = {0};
    for (int frame = scenario->first; frame <= scenario->last; frame++) {
        struct resolver_span sources = expected_sources(scenario, frame);
        assert_memory_equal(&plan.frames[frame].sources, &sources, sizeof sources);
        assert_int_equal(plan.frames[frame].is_written, !scenario->kept[frame]);
        for (int source = sources.first; source <= sources.last; source++)
            needed[source] |= !scenario->kept[frame];
    }
    for (int frame = 0; frame < scenario->count; frame++)
        assert_int_equal(frame < plan.frame_count && plan.frames[frame].is_read, needed[frame]);
    plan_destroy(&plan);
}

static void just_the_sources_of_written_frames_are_read(void **state)
{
    (void)state;
    struct random random = {8};
    for (int round = 0; round < 3000; round++) {
        struct scenario scenario = random_scenario(&random);
        check_plan(&scenario, false);
        check_plan(&scenario, true);
        free(scenario.settings.frames);
    }
}

static void chunks_tile_the_frames_evenly(void **state)
{
    (void)state;
    struct log_frame frames[MOST_FRAMES] = {0};
    struct resolve_settings settings = resolve_defaults();
    for (int count = 1; count <= MOST_FRAMES; count++) {
        for (int chunks = 1; chunks <= count + 3; chunks++) {
            int end = 0;
            for (int chunk = 1; chunk <= chunks; chunk++) {
                settings.chunk = memory_printf("%d/%d", chunk, chunks);
                struct capture capture = {.frames = frames, .frame_count = count};
                struct plan plan;
                struct error error;
                assert_ok(plan_create(&plan, &settings, &capture, false, &error), error);
                assert_int_equal(plan.first, end);
                assert_in_range(plan.end - plan.first, count / chunks, divide_up(count, chunks));
                end = plan.end;
                plan_destroy(&plan);
                free(settings.chunk);
            }
            assert_int_equal(end, count);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(just_the_sources_of_written_frames_are_read),
        cmocka_unit_test(chunks_tile_the_frames_evenly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
