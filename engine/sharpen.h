/* Contrast-adaptive sharpening of the finished picture, outside the history and safe on HDR. */
#pragma once

#include "gpu/gpu.h"
#include "shaders/interface.h"

struct sharpen_settings {
    float amount; /* 0 to 1; 0 is off */
};

extern const struct sharpen_settings SHARPEN_DEFAULTS;

/* The device memory that sharpen_create takes: none when it is off. */
uint64_t sharpen_bytes(const struct sharpen_settings *settings, ivec2 size);

/* Holds nothing that the scope does not own. */
struct sharpen {
    struct sharpen_settings settings;
    struct gpu_image *target;
};

bool sharpen_create(struct sharpen *sharpen, struct gpu_scope *scope, const struct sharpen_settings *settings,
                    ivec2 size, struct error *error);

/* Both pictures are rgba32f and premultiplied. The result is valid until the next call, and is `source`
 * itself when sharpening is off. */
const struct gpu_image *sharpen_apply(const struct sharpen *sharpen, struct gpu_commands *commands,
                                      const struct gpu_image *source);
