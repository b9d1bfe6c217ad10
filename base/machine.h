/* How much of the machine this process may use. */
#pragma once

#include <stdint.h>

/* The cores in its affinity mask, cut down to the CPU quota of its cgroups. */
int machine_cores(void);

/* The machine's memory, cut down to the limit of its cgroups. */
uint64_t machine_memory_bytes(void);

struct cgroup_limits {
    double cores, memory_bytes; /* INFINITY where there is none */
};

/* The tightest limits of the cgroups that the file `membership` lists, and of their parents under `root`. */
struct cgroup_limits machine_cgroup_limits(const char *membership, const char *root);
