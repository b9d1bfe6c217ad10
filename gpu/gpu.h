/* Vulkan compute behind a small interface: a device, scopes that own resources, and command lists.
 * All functions may be called from any thread; one command list is used by one thread at a time. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "base/error.h"
#include "gpu/shader.h"

/* ---- The device ---- */

struct gpu;

struct gpu_info {
    int index;
    char name[256];
    char driver[520];
    const char *kind;     /* "discrete", "integrated", "virtual", "software" or "other" */
    const char *unusable; /* what it lacks, or NULL */
    bool is_software;
    bool has_halves; /* shaders may compute in 16-bit floats */
    uint64_t memory_bytes;
    uint64_t largest_allocation;
    int largest_image; /* pixels along one side */
};

enum {
    GPU_MAX_DEVICES = 32
};

struct gpu_list {
    struct gpu_info devices[GPU_MAX_DEVICES];
    int count;
    int best; /* -1 when none is usable */
};

bool gpu_list_devices(struct gpu_list *list, struct error *error);

/* `choice` is an index or part of a name; NULL or "" takes the best. One device a process.
 * With TAA_VALIDATE=1 in the environment, the validation layer runs and any complaint aborts. */
struct gpu *gpu_open(const char *choice, struct error *error);
void gpu_close(struct gpu *gpu);
const struct gpu_info *gpu_describe(const struct gpu *gpu);

/* The device memory that is not in use, where the driver tells; otherwise all of it. */
uint64_t gpu_free_bytes(const struct gpu *gpu);

/* ---- Resources ---- */

/* Owns every image, buffer and command list made from it. Destroying it waits for the device. */
struct gpu_scope;

struct gpu_scope *gpu_scope_create(struct gpu *gpu);
void gpu_scope_destroy(struct gpu_scope *scope);
struct gpu *gpu_scope_device(const struct gpu_scope *scope);

enum gpu_format {
    GPU_R32F,
    GPU_RG32F,
    GPU_RGBA32F,
    GPU_RGBA16F,
    GPU_RGBA8,
    GPU_R32UI,
    GPU_RG32UI,
    GPU_RGBA32UI,
    GPU_DEPTH32F, /* a depth attachment; not a storage image */
};

size_t gpu_format_size(enum gpu_format format);

struct gpu_image_shape {
    enum gpu_format format;
    int width, height;
    int layers;      /* 0 makes an image2D, 1 or more an image2DArray */
    bool attachment; /* the rasteriser may draw into it */
};

struct gpu_image {
    struct gpu_image_shape shape;
};

uint64_t gpu_image_bytes(struct gpu_image_shape shape);

/* The contents start undefined. */
struct gpu_image *gpu_image_create(struct gpu_scope *scope, struct gpu_image_shape shape,
                                   struct error *error);

enum gpu_memory {
    GPU_MEMORY_DEVICE, /* not mapped */
    GPU_MEMORY_HOST,   /* mapped, cached and coherent; shaders reach it over the bus, so touch a byte once */
};

struct gpu_buffer {
    size_t size;
    void *mapped;
    uint64_t address; /* for buffer references in shaders, which have no limit on their range */
};

struct gpu_buffer *gpu_buffer_create(struct gpu_scope *scope, size_t size, enum gpu_memory memory,
                                     struct error *error);

/* ---- Commands ---- */

/* Recording cannot fail: the first fault is kept and gpu_submit reports it. Each command sees all that
 * earlier commands wrote, in this list and in lists submitted before it. */
struct gpu_commands;

struct gpu_commands *gpu_commands_create(struct gpu_scope *scope, struct error *error);

/* Starts recording afresh. The list's last submission must have been waited for. */
void gpu_begin(struct gpu_commands *commands);
bool gpu_submit(struct gpu_commands *commands, struct error *error);

/* Returns when the last submission is done and its writes to host memory can be read.
 * After a signal (base/interrupt.h) it gives up on a slow device, whose resources are then never freed. */
bool gpu_wait(struct gpu_commands *commands, struct error *error);

enum gpu_binding_kind {
    GPU_BINDING_NONE,
    GPU_BINDING_IMAGE,    /* storage image */
    GPU_BINDING_SAMPLED,  /* sampler2D: linear filter (nearest for depth), clamped to the edge */
    GPU_BINDING_BUFFER,   /* storage buffer; at most 128 MiB on some devices */
    GPU_BINDING_TEXELS,   /* a buffer as an rgba32ui uimageBuffer, which lavapipe reads much faster */
    GPU_BINDING_UNIFORMS, /* uniform block (std140), copied while recording; at most 16 KiB */
};

struct gpu_binding {
    enum gpu_binding_kind kind;
    const void *object;
    size_t size;
};

#define GPU_IMAGE(image) ((struct gpu_binding){GPU_BINDING_IMAGE, (image), 0})
#define GPU_SAMPLED(image) ((struct gpu_binding){GPU_BINDING_SAMPLED, (image), 0})
#define GPU_BUFFER(buffer) ((struct gpu_binding){GPU_BINDING_BUFFER, (buffer), 0})
#define GPU_TEXELS(buffer) ((struct gpu_binding){GPU_BINDING_TEXELS, (buffer), 0})
#define GPU_UNIFORMS(value) ((struct gpu_binding){GPU_BINDING_UNIFORMS, &(value), sizeof(value)})

enum {
    GPU_MAX_BINDINGS = 16,
    GPU_MAX_CONSTANTS = 24,
    GPU_CONSTANT_HAS_HALVES = GPU_MAX_CONSTANTS, /* set for every dispatch, from gpu_info */
    GPU_MAX_PARAMS = 128
};

struct gpu_dispatch {
    const struct gpu_shader *shader;
    int width, height;                             /* invocations, rounded up to whole groups */
    int constants[GPU_MAX_CONSTANTS];              /* specialisation constants by constant_id: int or bool */
    struct gpu_binding bindings[GPU_MAX_BINDINGS]; /* by binding number in set 0 */
    const void *params;                            /* push constants */
    size_t params_size;
};

#define GPU_PARAMS(value) .params = &(value), .params_size = sizeof(value)

/* A pipeline is built the first time its shader and constants are dispatched, and kept. */
void gpu_dispatch(struct gpu_commands *commands, const struct gpu_dispatch *dispatch);

/* Copies of one whole layer, with rows packed tightly in the buffer. */
void gpu_copy_to_image(struct gpu_commands *commands, const struct gpu_buffer *source, size_t offset,
                       const struct gpu_image *target, int layer);
void gpu_copy_from_image(struct gpu_commands *commands, const struct gpu_image *source, int layer,
                         const struct gpu_buffer *target, size_t offset);
void gpu_copy_buffer(struct gpu_commands *commands, const struct gpu_buffer *source, size_t source_offset,
                     const struct gpu_buffer *target, size_t target_offset, size_t size);
void gpu_zero_buffer(struct gpu_commands *commands, const struct gpu_buffer *buffer, size_t offset,
                     size_t size);

/* ---- Timings ---- */

struct gpu_timing {
    const char *name; /* of the shader */
    uint64_t count;
    double total_ms;
    double median_ms; /* of the latest 512 */
};

enum {
    GPU_MAX_TIMINGS = 64
};

/* The time of each shader in the submissions waited for since the last call. Returns the row count. */
int gpu_take_timings(struct gpu *gpu, struct gpu_timing timings[GPU_MAX_TIMINGS]);
