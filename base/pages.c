#include "base/pages.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "base/numbers.h"
#include "base/pool.h"

enum {
    BYTES_PER_THREAD = 48 << 20,
    BYTES_AT_MOST = 800 << 20,
};

void *pages_allocate(size_t size)
{
    size = align_up(size, HUGE_PAGE);
    void *pages = aligned_alloc(HUGE_PAGE, size);
    if (pages)
        madvise(pages, size, MADV_HUGEPAGE);
    return pages;
}

struct filling {
    char *target;
    const char *source; /* NULL only to populate */
    size_t size;
};

static bool fill_page(void *context, int index, struct error *error)
{
    (void)error;
    const struct filling *filling = context;
    size_t start = (size_t)index * HUGE_PAGE;
    size_t size = MIN(filling->size - start, HUGE_PAGE);
    if (filling->source)
        memcpy(filling->target + start, filling->source + start, size);
    else
        madvise(filling->target + start, size, MADV_POPULATE_WRITE);
    return true;
}

static void fill(struct filling filling)
{
    struct error unused;
    pool_for((int)(align_up(filling.size, HUGE_PAGE) / HUGE_PAGE), fill_page, &filling, &unused);
}

void pages_populate(void *pages, size_t size)
{
    fill((struct filling){pages, NULL, size});
}

void pages_copy(void *target, const void *source, size_t size)
{
    fill((struct filling){target, source, size});
}

size_t pages_budget(void)
{
    return MIN((size_t)pool_threads() * BYTES_PER_THREAD, BYTES_AT_MOST);
}
