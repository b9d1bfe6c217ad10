/* Finding the name that a mistyped word was meant to be. */
#pragma once

struct suggestion {
    const char *word;
    const char *nearest; /* NULL while no name is near enough */
    int distance;
};

/* Start with {.word = ...} and offer each name; the first of equals wins. */
void suggestion_offer(struct suggestion *suggestion, const char *name);
