#include "base/pool.h"

#include <stdatomic.h>
#include <time.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/machine.h"
#include "tests/support/test.h"

enum {
    SIDE = 40
};

static bool visit_cell(void *row, int column, struct error *error)
{
    (void)error;
    ((atomic_int *)row)[column]++;
    return true;
}

static bool visit_row(void *grid, int row, struct error *error)
{
    return pool_for(SIDE, visit_cell, (atomic_int *)grid + row * SIDE, error);
}

static void nested_loops_run_each_task_once(void **state)
{
    (void)state;
    for (int threads = 1; threads <= 16; threads *= 2) {
        pool_set_threads(threads);
        atomic_int grid[SIDE * SIDE] = {0};
        struct error error;
        assert_ok(pool_for(SIDE, visit_row, grid, &error), error);
        for (int i = 0; i < SIDE * SIDE; i++)
            assert_int_equal(grid[i], 1);
    }
}

static bool fail_from_five_on(void *started, int index, struct error *error)
{
    ++*(atomic_int *)started;
    if (index == 5)
        usleep(20000); /* later ones fail first */
    return index < 5 || FAIL(error, ERROR_INPUT, "task %d", index);
}

static void the_lowest_failure_is_reported(void **state)
{
    (void)state;
    pool_set_threads(4);
    atomic_int started = 0;
    struct error error;
    assert_false(pool_for(1000, fail_from_five_on, &started, &error));
    assert_string_equal(error.message, "task 5");
    assert_in_range(started, 6, 9);
}

struct crowd {
    atomic_int present, arrived, most;
    int expected;
};

/* The first tasks return only once `expected` threads have come. */
static bool join_crowd(void *context, int index, struct error *error)
{
    struct crowd *crowd = context;
    int present = ++crowd->present;
    crowd->arrived++;
    for (int waited = 0; crowd->arrived < crowd->expected && waited < 20000; waited++)
        usleep(1000);
    usleep(1000);
    if (present > crowd->most)
        crowd->most = present;
    crowd->present--;
    return crowd->arrived >= crowd->expected || FAIL(error, ERROR_SYSTEM, "task %d was left alone", index);
}

static void as_many_threads_work_as_were_asked_for(void **state)
{
    (void)state;
    const int counts[] = {7, 1, 3};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        pool_set_threads(counts[i]);
        struct crowd crowd = {.expected = counts[i]};
        struct error error;
        assert_ok(pool_for(30, join_crowd, &crowd, &error), error);
        assert_in_range(crowd.most, 1, counts[i]);
    }
}

static bool spin(void *context, int index, struct error *error)
{
    (void)context, (void)index, (void)error;
    struct timespec start, now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &start);
    do
        clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    while ((now.tv_sec - start.tv_sec) * 1000000000 + now.tv_nsec - start.tv_nsec < 5000000);
    return true;
}

static void tasks_are_charged_to_their_callers_stage(void **state)
{
    (void)state;
    pool_set_threads(4);
    struct clock_usage start = clock_usage();
    struct error error;
    enum clock_stage before = clock_enter(CLOCK_STAGE_ENCODE);
    assert_ok(pool_for(8, spin, NULL, &error), error);
    clock_enter(before);
    struct clock_usage usage = clock_usage_since(start);
    assert_true(usage.cpu_seconds[CLOCK_STAGE_ENCODE] >= 0.04);
    assert_near(usage.cpu_seconds[CLOCK_STAGE_DECODE], 0, 0);
}

static void quotas_come_from_the_group_or_a_parent(void **state)
{
    (void)state;
    struct cgroup_limits limits = machine_cgroup_limits("testdata/cgroups/v2.txt", "testdata/cgroups/v2");
    assert_near(limits.cores, 2.5, 0);
    assert_near(limits.memory_bytes, 1 << 30, 0);
    limits = machine_cgroup_limits("testdata/cgroups/v1.txt", "testdata/cgroups/v1");
    assert_near(limits.cores, 4, 0);
    assert_true(isinf(limits.memory_bytes));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nested_loops_run_each_task_once),
        cmocka_unit_test(the_lowest_failure_is_reported),
        cmocka_unit_test(as_many_threads_work_as_were_asked_for),
        cmocka_unit_test(tasks_are_charged_to_their_callers_stage),
        cmocka_unit_test(quotas_come_from_the_group_or_a_parent),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
