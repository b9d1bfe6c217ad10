/* Opening the device that a command line names. That takes the driver a tenth of a second on one core. */
#include <stdlib.h>

#include "base/clock.h"
#include "base/log.h"
#include "base/memory.h"
#include "base/pool.h"
#include "cli/command.h"
#include "gpu/gpu.h"

struct device_opening {
    const char *choice;
    pthread_t thread;
    bool has_thread;
    struct gpu *gpu;
    struct error error;
};

static struct gpu *announce(struct gpu *gpu)
{
    if (gpu)
        log_print(LOG_NOTE, "using %s (%s)", gpu_describe(gpu)->name, gpu_describe(gpu)->kind);
    return gpu;
}

struct gpu *invocation_open_device(const struct invocation *invocation, struct error *error)
{
    return announce(gpu_open(invocation->common.device, error));
}

static void *open_device(void *context)
{
    struct device_opening *opening = context;
    opening->gpu = gpu_open(opening->choice, &opening->error);
    if (opening->gpu)
        clock_mark("device open");
    return NULL;
}

struct device_opening *invocation_begin_opening(const struct invocation *invocation)
{
    struct device_opening *opening = NEW(struct device_opening);
    opening->choice = invocation->common.device;
    opening->has_thread = pool_start_thread(&opening->thread, open_device, opening, &opening->error);
    return opening;
}

static struct gpu *await_device(struct device_opening *opening, struct error *error)
{
    if (opening->has_thread)
        pthread_join(opening->thread, NULL);
    struct gpu *gpu = opening->gpu;
    if (!gpu)
        *error = opening->error;
    free(opening);
    return gpu;
}

struct gpu *device_opening_finish(struct device_opening *opening, struct error *error)
{
    return announce(await_device(opening, error));
}

void device_opening_abandon(struct device_opening *opening)
{
    struct error ignored;
    if (opening)
        gpu_close(await_device(opening, &ignored));
}
