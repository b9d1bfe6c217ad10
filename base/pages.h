/* Memory for whole frames. It comes in huge pages where the system has them, as page faults would otherwise
 * cost as much as decoding. */
#pragma once

#include <stddef.h>

enum {
    HUGE_PAGE = 2 << 20
};

/* Whole huge pages, for free(); NULL if there is too little memory. */
void *pages_allocate(size_t size);

/* These two share their work with idle workers. The first takes the page faults of new memory at once. */
void pages_populate(void *pages, size_t size);
void pages_copy(void *target, const void *source, size_t size);

/* What the frames that wait in one queue may take together; it grows with the threads that work on them. */
size_t pages_budget(void);
