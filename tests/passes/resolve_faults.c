/* A resolve on a device that is lost or too small. The faults are put in behind gpu.h. */
#include <stdatomic.h>
#include <string.h>

#include "base/pool.h"
#include "engine/resolve.h"
#include "gpu/internal.h"
#include "tests/support/device.h"
#include "tests/support/tools.h"

static PFN_vkWaitSemaphores real_wait;
static atomic_bool is_lost;

static VKAPI_ATTR VkResult VKAPI_CALL wait_or_lose(VkDevice device, const VkSemaphoreWaitInfo *wait,
                                                   uint64_t timeout)
{
    VkResult result = real_wait(device, wait, is_lost ? UINT64_MAX : timeout);
    return is_lost ? VK_ERROR_DEVICE_LOST : result;
}

static void lose_after_three_frames(void *context, int done, int total)
{
    (void)context, (void)total;
    is_lost = done >= 3;
}

static bool resolve(const char *folder, const struct resolve_observer *observer,
                    struct resolve_result *result, struct error *error)
{
    char *pattern = memory_printf("%s", test_path("%s/####.png", folder));
    struct resolve_settings settings = resolve_defaults();
    settings.targets = &(struct resolve_target){.pattern = pattern, .format = RESOLVE_FORMAT_FROM_NAME};
    settings.target_count = 1;
    settings.check = false;
    pool_set_threads(2); /* so that few frames are under way */
    struct resolve_job *job = resolve_open(test_path("shot"), &settings, error);
    assert_ok(job, *error);
    bool ok = resolve_run(job, test_device.gpu, observer, result, error);
    resolve_close(job);
    free(pattern);
    return ok;
}

static void a_lost_device_leaves_only_right_frames(void **state)
{
    (void)state;
    struct resolve_result result;
    struct error error;
    assert_ok(resolve("whole", &(struct resolve_observer){0}, &result, &error), error);

    real_wait = vkWaitSemaphores;
    vkWaitSemaphores = wait_or_lose;
    bool ok =
        resolve("lost", &(struct resolve_observer){.progress = lose_after_three_frames}, &result, &error);
    vkWaitSemaphores = real_wait;
    assert_false(ok);
    assert_int_equal(error.kind, ERROR_SYSTEM);
    assert_non_null(strstr(error.message, "the GPU was lost"));
    assert_in_range(result.frames_written, 3, 20);
    test_shell("cd lost && for file in $(ls -A); do cmp $file ../whole/$file || exit; done");
}

static void too_little_memory_is_refused_before_any_work(void **state)
{
    (void)state;
    struct gpu *gpu = test_device.gpu;
    uint64_t memory_bytes = gpu->info.memory_bytes;
    gpu->info.memory_bytes = 100000;
    gpu->has_memory_budget = false;
    struct resolve_result result;
    struct error error;
    bool ok = resolve("small", &(struct resolve_observer){0}, &result, &error);
    gpu->info.memory_bytes = memory_bytes;
    assert_false(ok);
    assert_non_null(strstr(error.message, "64x40 resolve needs"));
    assert_true(result.device_bytes > 64 * 40 * 2 * (20 + 16)); /* two frames, and two histories */
    test_shell("test ! -e small");
}

static int set_up(void **state)
{
    char *project = realpath(".", NULL);
    test_shell("/usr/bin/python3 -B '%s/tests/support/panning_capture.py' shot 24", project);
    free(project);
    return test_device_open(state);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_lost_device_leaves_only_right_frames),
        cmocka_unit_test(too_little_memory_is_refused_before_any_work),
    };
    return cmocka_run_group_tests(tests, set_up, test_device_close);
}
