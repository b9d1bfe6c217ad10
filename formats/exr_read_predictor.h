/* Undoes what ZIP compression does to a chunk before deflating it: the even bytes are moved ahead of the
 * odd ones, and each byte is replaced by its difference from the one before, plus 128.
 * Any range can be restored straight to its destination; skipping the rest costs little. */
#pragma once

#include <stddef.h>
#include <stdint.h>

struct exr_predictor {
    const uint8_t *even, *odd;   /* the two halves of the inflated chunk */
    size_t position;             /* in each half */
    uint8_t last_even, last_odd; /* the restored bytes just before it */
};

/* Every size and offset is even. */
struct exr_predictor exr_predictor_start(const uint8_t *inflated, size_t size);

/* Fastest when offsets rise from call to call. */
void exr_predictor_restore(struct exr_predictor *predictor, size_t offset, size_t size, uint8_t *target);

/* Call it before another thread or a device reads what this thread restored. */
void exr_predictor_publish(void);
