/* How much of the machine this process may use. */
#pragma once

/* The cores in its affinity mask, cut down to the CPU quota of its cgroups. */
int cores_available(void);

/* The smallest quota, in whole cores, of the cgroups that the file `membership` lists and of their parents
 * under the mount point `root`; INT_MAX where there is none. */
int cores_in_quota(const char *membership, const char *root);
