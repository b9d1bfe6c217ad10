/* ISA-L where time matters, and libdeflate where size does. */
#include "formats/deflate.h"

#include <endian.h>
#include <stdlib.h>
#include <string.h>

#ifdef __x86_64__
#include <immintrin.h>
#endif

#include <isa-l/igzip_lib.h>
#include <libdeflate.h>

#include "base/memory.h"
#include "base/numbers.h"

const char *const DEFLATE_EFFORT_NAMES[] = {"fast", "small", "smallest", NULL};

static const int LIBDEFLATE_LEVELS[] = {[DEFLATE_FAST] = 2, [DEFLATE_SMALL] = 6, [DEFLATE_SMALLEST] = 10};

/* On nearly flat pictures ISA-L's streams are up to four times the size of zlib's, and libdeflate is at its
 * quickest. So data that shrinks by more than this factor is compressed again. */
enum {
    NEARLY_FLAT_RATIO = 24
};

struct deflater {
    enum deflate_effort effort;
    struct bytes input;
    struct libdeflate_compressor *thorough; /* made at first use */
    struct isal_zstream quick;
    uint8_t quick_memory[ISAL_DEF_LVL1_DEFAULT];
};

struct deflater *deflater_create(enum deflate_effort effort)
{
    struct deflater *deflater = memory_resize(NULL, 1, sizeof *deflater); /* too large to clear for nothing */
    deflater->effort = effort;
    deflater->input = (struct bytes){0};
    deflater->thorough = NULL;
    return deflater;
}

void deflater_destroy(struct deflater *deflater)
{
    if (!deflater)
        return;
    bytes_free(&deflater->input);
    libdeflate_free_compressor(deflater->thorough);
    free(deflater);
}

#ifdef __x86_64__
__attribute__((target("avx"))) static void clear_upper_halves(void)
{
    _mm256_zeroupper();
}
#endif

static bool run_isal(struct isal_zstream *quick)
{
    bool ok = isal_deflate(quick) == COMP_OK && quick->avail_in == 0;
#ifdef __x86_64__
    /* ISA-L 2.30 leaves the AVX registers dirty, which slows all later SSE code on this thread. */
    if (__builtin_cpu_supports("avx"))
        clear_upper_halves();
#endif
    return ok;
}

/* When ISA-L starts with no history, it puts bits of its own state's address into its hash table, and now and
 * then that changes the stream. To get the same bytes every time, the first byte goes into a stored block of
 * our own and serves as the history. */
static size_t compress_quickly(struct deflater *deflater, const struct deflate_source *source,
                               uint8_t *stream, size_t room)
{
    static const uint8_t ZLIB_HEADER_AND_BLOCK_OF_ONE[] = {0x78, 0x01, 0x00, 0x01, 0x00, 0xfe, 0xff};
    const size_t start_size = sizeof ZLIB_HEADER_AND_BLOCK_OF_ONE + 1;
    uint32_t checksum = 1;
    if (room <= start_size + sizeof checksum)
        return 0;
    memcpy(stream, ZLIB_HEADER_AND_BLOCK_OF_ONE, start_size - 1);

    struct isal_zstream *quick = &deflater->quick;
    isal_deflate_init(quick);
    quick->level = 1;
    quick->level_buf = deflater->quick_memory;
    quick->level_buf_size = sizeof deflater->quick_memory;
    quick->next_out = stream + start_size;
    quick->avail_out = (uint32_t)(room - start_size - sizeof checksum);

    uint8_t *piece = deflater->input.data;
    for (size_t offset = 0; offset < source->size; offset += source->piece_size) {
        size_t size = MIN(source->piece_size, source->size - offset);
        source->fill(source->context, offset, size, piece);
        checksum = libdeflate_adler32(checksum, piece, size);
        size_t stored = offset == 0;
        if (stored) {
            stream[start_size - 1] = piece[0];
            isal_deflate_set_dict(quick, piece, 1);
        }
        quick->next_in = piece + stored;
        quick->avail_in = (uint32_t)(size - stored);
        quick->end_of_stream = offset + size == source->size;
        if (!run_isal(quick))
            return 0;
    }
    if (quick->internal_state.state != ZSTATE_END)
        return 0;
    memcpy(quick->next_out, &(uint32_t){htobe32(checksum)}, sizeof checksum);
    return (size_t)(quick->next_out - stream) + sizeof checksum;
}

bool deflater_run(struct deflater *deflater, const struct deflate_source *source, uint8_t *stream,
                  size_t *size, struct error *error)
{
    size_t room = *size;
    if (deflater->effort == DEFLATE_FAST) {
        if (!bytes_reserve(&deflater->input, source->piece_size, error))
            return false;
        *size = compress_quickly(deflater, source, stream, room);
        if (*size == 0 || *size * NEARLY_FLAT_RATIO > source->size)
            return true;
    }
    if (!deflater->thorough)
        deflater->thorough = libdeflate_alloc_compressor(LIBDEFLATE_LEVELS[deflater->effort]);
    if (!deflater->thorough)
        return FAIL(error, ERROR_SYSTEM, "out of memory");
    if (!bytes_reserve(&deflater->input, source->size, error))
        return false;
    source->fill(source->context, 0, source->size, deflater->input.data);
    *size = libdeflate_zlib_compress(deflater->thorough, deflater->input.data, source->size, stream, room);
    return true;
}
