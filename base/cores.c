#include "base/cores.h"

#include <limits.h>
#include <math.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/numbers.h"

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

static int group_quota(const char *folder, bool unified)
{
    double quota = read_number(folder, unified ? "cpu.max" : "cpu.cfs_quota_us", 0);
    double period = unified ? read_number(folder, "cpu.max", 1) : read_number(folder, "cpu.cfs_period_us", 0);
    return quota > 0 && period > 0 ? (int)fmin(ceil(quota / period), INT_MAX) : INT_MAX;
}

int cores_in_quota(const char *membership, const char *root)
{
    FILE *file = fopen(membership, "re");
    if (!file)
        return INT_MAX;
    int cores = INT_MAX;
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
            int quota = group_quota(folder, !*controllers);
            cores = MIN(cores, quota);
            free(folder);
        }
    }
    fclose(file);
    return cores;
}

int cores_available(void)
{
    cpu_set_t mask;
    int cores =
        sched_getaffinity(0, sizeof mask, &mask) == 0 ? CPU_COUNT(&mask) : (int)sysconf(_SC_NPROCESSORS_ONLN);
    int quota = cores_in_quota("/proc/self/cgroup", "/sys/fs/cgroup");
    return MAX(1, MIN(cores, quota));
}
