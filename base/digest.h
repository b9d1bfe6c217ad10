/* A running 128-bit hash. It tells apart what differs by accident, and is no defence against forgery. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* Starts zeroed. */
struct digest {
    uint64_t low, high;
};

/* The order of the pieces matters, and so does where each one ends. */
void digest_add(struct digest *digest, const void *bytes, size_t size);
