#include "cli/command.h"
#include "cli/console.h"

static bool list_devices(struct invocation *invocation, struct error *error)
{
    (void)invocation;
    struct gpu_list list;
    if (!gpu_list_devices(&list, error))
        return false;
    for (int i = 0; i < list.count; i++) {
        const struct gpu_info *device = &list.devices[i];
        console_print(stdout, STYLE_PLAIN, "%c %d  %s  (%s, %.1f GiB, %s)%s%s\n", i == list.best ? '*' : ' ',
                      device->index, device->name, device->kind, (double)device->memory_bytes / (1 << 30),
                      device->driver, device->unusable ? "  unusable: lacks " : "",
                      device->unusable ? device->unusable : "");
    }
    if (list.best < 0)
        return FAIL(error, ERROR_SYSTEM,
                    "no Vulkan device is usable; install your GPU's driver, or mesa-vulkan-drivers to run "
                    "without one");
    return true;
}

const struct command DEVICES_COMMAND = {
    .name = "devices",
    .summary = "list the Vulkan devices",
    .usage = USAGE(""),
    .examples = (const struct example[]){{"See which device is used by default", "taa devices"}, {0}},
    .is_query = true,
    .run = list_devices,
};
