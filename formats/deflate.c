#include "formats/deflate.h"

#include <endian.h>
#include <stdlib.h>
#include <string.h>

#include <isa-l/igzip_lib.h>
#include <libdeflate.h>

const char *const DEFLATE_EFFORT_NAMES[] = {"fast", "small", "smallest", NULL};

struct deflater {
    struct libdeflate_compressor *thorough; /* NULL at DEFLATE_FAST */
    struct isal_zstream fast;
    uint8_t tokens[ISAL_DEF_LVL1_DEFAULT];
};

struct deflater *deflater_create(enum deflate_effort effort, struct error *error)
{
    struct deflater *deflater = malloc(sizeof *deflater);
    if (deflater) {
        deflater->thorough =
            effort == DEFLATE_FAST ? NULL : libdeflate_alloc_compressor(effort == DEFLATE_SMALL ? 6 : 10);
        if (effort == DEFLATE_FAST || deflater->thorough)
            return deflater;
    }
    free(deflater);
    error_set(error, ERROR_SYSTEM, "out of memory");
    return NULL;
}

void deflater_destroy(struct deflater *deflater)
{
    if (deflater)
        libdeflate_free_compressor(deflater->thorough);
    free(deflater);
}

size_t deflater_run(struct deflater *deflater, const uint8_t *data, size_t size, uint8_t *stream, size_t room)
{
    if (deflater->thorough)
        return libdeflate_zlib_compress(deflater->thorough, data, size, stream, room);
    const uint8_t start[] = {0x78, 0x01, 0x00, 0x01, 0x00, 0xfe, 0xff, data[0]};
    if (room < sizeof start + 4)
        return 0;
    memcpy(stream, start, sizeof start);
    struct isal_zstream *fast = &deflater->fast;
    isal_deflate_init(fast);
    fast->level = 1;
    fast->level_buf = deflater->tokens;
    fast->level_buf_size = sizeof deflater->tokens;
    isal_deflate_set_dict(fast, (uint8_t *)data, 1);
    fast->next_in = (uint8_t *)data + 1;
    fast->avail_in = (uint32_t)size - 1;
    fast->next_out = stream + sizeof start;
    fast->avail_out = (uint32_t)(room - sizeof start - 4);
    fast->end_of_stream = 1;
    if (isal_deflate(fast) != COMP_OK || fast->internal_state.state != ZSTATE_END)
        return 0;
    uint32_t checksum = htobe32(libdeflate_adler32(1, data, size));
    memcpy(fast->next_out, &checksum, 4);
    return (size_t)(fast->next_out + 4 - stream);
}
