/* What is wrong with a capture. */
#pragma once

#include "base/error.h"

struct problem {
    const char *kind; /* a fixed name, for scripts */
    bool is_fatal;    /* it stops a resolve */
    char *message;    /* with the remedy */
};

struct problems {
    struct problem *items;
    int count;
};

PRINTF_LIKE(4)
void problems_add(struct problems *problems, const char *kind, bool is_fatal, const char *format, ...);
void problems_destroy(struct problems *problems);

/* The first that is fatal, or NULL. */
const struct problem *problems_fatal(const struct problems *problems);
