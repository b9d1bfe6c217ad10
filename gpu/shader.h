/* SPIR-V that the build embeds in the program. */
#pragma once

#include <stdint.h>

struct gpu_shader {
    const char *name; /* the file's name without its extension; labels its timings */
    const uint32_t *begin;
    const uint32_t *end;
};
