/* Written with the compiler's vector types, in operations that both SSE2 and NEON have. */
#include "formats/exr_read_predictor.h"

#include <string.h>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

typedef uint8_t bytes __attribute__((vector_size(16)));
typedef uint16_t pairs __attribute__((vector_size(16)));

enum {
    BIAS = 128
};

static bytes load(const uint8_t *source)
{
    bytes vector;
    memcpy(&vector, source, sizeof vector);
    return vector;
}

/* A frame is far larger than the cache. x86 would read each line of it from memory just to overwrite it. */
static void store(uint8_t *target, bytes vector)
{
#ifdef __SSE2__
    if ((uintptr_t)target % sizeof vector == 0) {
        _mm_stream_si128((__m128i *)target, (__m128i)vector);
        return;
    }
#endif
    memcpy(target, &vector, sizeof vector);
}

void exr_predictor_publish(void)
{
#ifdef __SSE2__
    _mm_sfence();
#endif
}

/* What a run of differences adds up to. */
static uint8_t total_change(const uint8_t *differences, size_t count)
{
    bytes sums = {0}, more_sums = {0};
    size_t i = 0;
    for (; i + 2 * sizeof(bytes) <= count; i += 2 * sizeof(bytes)) {
        sums += load(differences + i);
        more_sums += load(differences + i + sizeof(bytes));
    }
    sums += more_sums;
    size_t total = count * BIAS; /* modulo 256, adding the bias is the same as taking it away */
    for (size_t lane = 0; lane < sizeof(bytes); lane++)
        total += sums[lane];
    for (; i < count; i++)
        total += differences[i];
    return (uint8_t)total;
}

struct exr_predictor exr_predictor_start(const uint8_t *inflated, size_t size)
{
    return (struct exr_predictor){
        .even = inflated,
        .odd = inflated + size / 2,
        .last_even = BIAS, /* which leaves the first byte as it is stored */
        .last_odd = (uint8_t)(BIAS + total_change(inflated, size / 2)),
    };
}

static void seek(struct exr_predictor *predictor, size_t position)
{
    size_t from = predictor->position;
    if (position > from) {
        predictor->last_even += total_change(predictor->even + from, position - from);
        predictor->last_odd += total_change(predictor->odd + from, position - from);
    } else if (position < from) {
        predictor->last_even -= total_change(predictor->even + position, from - position);
        predictor->last_odd -= total_change(predictor->odd + position, from - position);
    }
    predictor->position = position;
}

/* Restores eight pairs of an even and an odd byte. `last` holds the pair before them in every lane. */
static inline void restore_pairs(bytes differences, bytes *last, uint8_t *target)
{
    const pairs zero = {0};
    bytes sums = differences ^ BIAS;
    sums += (bytes)__builtin_shufflevector(zero, (pairs)sums, 7, 8, 9, 10, 11, 12, 13, 14);
    sums += (bytes)__builtin_shufflevector(zero, (pairs)sums, 6, 7, 8, 9, 10, 11, 12, 13);
    sums += (bytes)__builtin_shufflevector(zero, (pairs)sums, 4, 5, 6, 7, 8, 9, 10, 11);
    store(target, sums + *last);
    *last += (bytes)__builtin_shufflevector((pairs)sums, (pairs)sums, 7, 7, 7, 7, 7, 7, 7, 7);
}

void exr_predictor_restore(struct exr_predictor *predictor, size_t offset, size_t size, uint8_t *target)
{
    seek(predictor, offset / 2);
    const uint8_t *even = predictor->even + offset / 2, *odd = predictor->odd + offset / 2;
    size_t count = size / 2, i = 0;

    bytes last = (bytes)((pairs){0} + (uint16_t)(predictor->last_even | predictor->last_odd << 8));
    for (; i + sizeof(bytes) <= count; i += sizeof(bytes)) {
        bytes a = load(even + i), b = load(odd + i);
        restore_pairs(__builtin_shufflevector(a, b, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23),
                      &last, target + 2 * i);
        restore_pairs(
            __builtin_shufflevector(a, b, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31),
            &last, target + 2 * i + sizeof(bytes));
    }

    uint8_t last_even = last[0], last_odd = last[1];
    for (; i < count; i++) {
        target[2 * i] = last_even += (uint8_t)(even[i] - BIAS);
        target[2 * i + 1] = last_odd += (uint8_t)(odd[i] - BIAS);
    }
    predictor->position += count;
    predictor->last_even = last_even;
    predictor->last_odd = last_odd;
}
