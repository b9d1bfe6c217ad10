#include "base/machine.h"

#include <limits.h>
#include <math.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/memory.h"

/* The number in a file's first or second column; 0 where there is none. */
static double read_number(const char *folder, const char *name, int column)
{
    char *path = memory_printf("%s/%s", folder, name);
    FILE *file = fopen(path, "re");
    free(path);
    if (!file)
        return 0;
    char words[2][32] = {"", ""};
    int count = fscanf(file, "%31s %31s", words[0], words[1]);
    fclose(file);
    return column < count ? strtod(words[column], NULL) : 0;
}

static void tighten(struct cgroup_limits *limits, const char *folder, bool unified)
{
    double quota = read_number(folder, unified ? "cpu.max" : "cpu.cfs_quota_us", 0);
    double period = unified ? read_number(folder, "cpu.max", 1) : read_number(folder, "cpu.cfs_period_us", 0);
    double memory = read_number(folder, unified ? "memory.max" : "memory.limit_in_bytes", 0);
    if (quota > 0 && period > 0)
        limits->cores = fmin(limits->cores, quota / period);
    if (memory > 0)
        limits->memory_bytes = fmin(limits->memory_bytes, memory);
}

struct cgroup_limits machine_cgroup_limits(const char *membership, const char *root)
{
    struct cgroup_limits limits = {INFINITY, INFINITY};
    FILE *file = fopen(membership, "re");
    if (!file)
        return limits;
    char line[PATH_MAX];
    while (fgets(line, sizeof line, file)) {
        /* "id:controllers:path"; version 2 has one hierarchy, and names no controllers. */
        char *rest = line;
        strsep(&rest, ":");
        const char *controllers = strsep(&rest, ":");
        char *group = strsep(&rest, "\n");
        for (char *end = group ? strchr(group, '\0') : NULL; end; end = strrchr(group, '/')) {
            *end = '\0';
            char *folder = memory_printf("%s/%s%s", root, controllers, group);
            tighten(&limits, folder, !*controllers);
            free(folder);
        }
    }
    fclose(file);
    return limits;
}

static struct cgroup_limits own_limits(void)
{
    return machine_cgroup_limits("/proc/self/cgroup", "/sys/fs/cgroup");
}

int machine_cores(void)
{
    cpu_set_t mask;
    long cores =
        sched_getaffinity(0, sizeof mask, &mask) == 0 ? CPU_COUNT(&mask) : sysconf(_SC_NPROCESSORS_ONLN);
    return (int)fmin((double)cores, ceil(own_limits().cores));
}

uint64_t machine_memory_bytes(void)
{
    double installed = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    return (uint64_t)fmin(installed, own_limits().memory_bytes);
}
