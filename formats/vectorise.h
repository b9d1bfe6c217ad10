/* Plain C loops over bytes that the compiler turns into vector code. */
#pragma once

#include <stddef.h>

/* Builds a function twice; the loader picks the version that the processor can run. */
#ifdef __x86_64__
#define VECTORISED __attribute__((target_clones("avx2", "default")))
#else
#define VECTORISED
#endif

/* Runs the statement for each index from `first` up to but not including `end`. At -O2, GCC vectorises only
 * loops whose count is a known multiple of the vector's width, so the remainder gets a loop of its own. */
// NOLINTBEGIN(bugprone-macro-parentheses): a declared name cannot be parenthesised
#define FOR_EACH_IN_VECTORS(index, first, end, statement)                                                    \
    do {                                                                                                     \
        size_t whole_vectors = ((end) - (first)) & ~(size_t)31;                                              \
        for (size_t lane = 0; lane < whole_vectors; lane++) {                                                \
            size_t index = (first) + lane;                                                                   \
            statement;                                                                                       \
        }                                                                                                    \
        for (size_t index = (first) + whole_vectors; index < (end); index++)                                 \
            statement;                                                                                       \
    } while (0)
// NOLINTEND(bugprone-macro-parentheses)
