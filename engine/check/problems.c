#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "engine/check/problems.h"

void problems_add(struct problems *problems, const char *kind, bool is_fatal, const char *format, ...)
{
    struct error text;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text.message, sizeof text.message, format, arguments);
    va_end(arguments);
    problems->items = memory_resize(problems->items, problems->count + 1, sizeof(struct problem));
    problems->items[problems->count++] = (struct problem){kind, is_fatal, memory_printf("%s", text.message)};
}

void problems_destroy(struct problems *problems)
{
    for (int i = 0; i < problems->count; i++)
        free(problems->items[i].message);
    free(problems->items);
}

const struct problem *problems_fatal(const struct problems *problems)
{
    for (int i = 0; i < problems->count; i++)
        if (problems->items[i].is_fatal)
            return &problems->items[i];
    return NULL;
}
