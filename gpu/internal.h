/* The Vulkan objects behind gpu.h, for the files of this folder only. */
#pragma once

#include <pthread.h>
#include <stdatomic.h>
#include <volk.h>

#include "gpu/gpu.h"

enum {
    GPU_TIMING_SAMPLES = 512,
    GPU_MAX_TIMED_COMMANDS = 256
};

struct gpu_timing_record {
    struct gpu_timing timing;
    float latest_ms[GPU_TIMING_SAMPLES];
};

struct gpu {
    struct gpu_info info;
    VkInstance instance;
    VkDebugUtilsMessengerEXT messenger;
    VkPhysicalDevice physical;
    VkPhysicalDeviceLimits limits;
    VkPhysicalDeviceMemoryProperties memory;
    VkDevice device;
    uint32_t queue_family;
    bool has_timestamps;
    bool has_memory_budget, can_import_pages;
    atomic_bool is_abandoned;         /* still at work, and no longer waited for */
    VkSampler sampler, depth_sampler; /* depth formats need not support a linear filter */

    pthread_mutex_t queue_lock; /* guards the queue, `submitted` and `new_images` */
    VkQueue queue;
    VkSemaphore timeline;
    uint64_t submitted;
    struct gpu_image_object *new_images; /* the next submission gives them their layout */

    pthread_mutex_t pipeline_lock;
    struct gpu_pipeline *pipelines;

    pthread_mutex_t timing_lock;
    struct gpu_timing_record timings[GPU_MAX_TIMINGS];
    int timing_count;
};

/* False, with an error that names the call, unless the result is VK_SUCCESS. */
bool gpu_check(VkResult result, const char *call, struct error *error);
#define VK_TRY(error, call, ...) gpu_check(call(__VA_ARGS__), #call, error)

/* ---- resource.c ---- */

struct gpu_image_object {
    struct gpu_image public;
    const struct gpu_scope *scope;
    VkFormat format;
    VkImageAspectFlags aspect;
    VkImage image; /* always in VK_IMAGE_LAYOUT_GENERAL */
    VkImageView view;
    struct gpu_image_object *next_new;
    VkDeviceMemory memory;
};

struct gpu_buffer_object {
    struct gpu_buffer public;
    VkBuffer buffer;
    VkBufferView texels; /* none where the buffer is too large for one */
    VkDeviceMemory memory;
    void *pages; /* ours, where the memory was imported */
};

static inline const struct gpu_image_object *gpu_image_object(const struct gpu_image *image)
{
    return (const struct gpu_image_object *)image;
}

static inline VkBuffer gpu_buffer_handle(const struct gpu_buffer *buffer)
{
    return ((const struct gpu_buffer_object *)buffer)->buffer;
}

/* When the scope is destroyed it calls release(gpu, object), then frees the object. */
void gpu_scope_own(struct gpu_scope *scope, void *object, void (*release)(struct gpu *gpu, void *object));

/* Mapped memory for uniforms: on the device where the host can write there. */
struct gpu_buffer *gpu_uniform_buffer_create(struct gpu_scope *scope, size_t size, struct error *error);

/* ---- pipeline.c ---- */

struct gpu_layout {
    VkShaderStageFlags stages;
    VkDescriptorSetLayout set;
    VkPipelineLayout pipeline;
};

struct gpu_pipeline {
    struct gpu_pipeline *next;
    const struct gpu_shader *shader;
    int constants[GPU_MAX_CONSTANTS];
    enum gpu_binding_kind kinds[GPU_MAX_BINDINGS];
    uint32_t group_width, group_height;
    struct gpu_layout layout;
    VkPipeline pipeline;
};

VkDescriptorType gpu_descriptor_type(enum gpu_binding_kind kind);

/* A push-descriptor layout for these bindings and GPU_MAX_PARAMS bytes of push constants. */
bool gpu_layout_create(struct gpu *gpu, const struct gpu_binding bindings[GPU_MAX_BINDINGS],
                       VkShaderStageFlags stages, struct gpu_layout *layout, struct error *error);
void gpu_layout_destroy(struct gpu *gpu, struct gpu_layout *layout);
bool gpu_module_create(struct gpu *gpu, const struct gpu_shader *shader, VkShaderModule *module,
                       struct error *error);

const struct gpu_pipeline *gpu_pipeline_for(struct gpu *gpu, const struct gpu_dispatch *dispatch,
                                            struct error *error);
void gpu_pipelines_destroy(struct gpu *gpu);

/* ---- commands.c ---- */

struct gpu_commands {
    struct gpu *gpu;
    struct gpu_scope *scope;
    VkCommandPool pool;
    VkCommandBuffer buffer;
    VkCommandBuffer prelude; /* runs first, where there are new images */
    uint64_t done_at;        /* the timeline's value once the last submission has run */
    struct error fault;      /* the first failure while recording */

    struct gpu_buffer **uniform_blocks;
    size_t uniform_block_count;
    size_t uniform_bytes; /* handed out since gpu_begin, counted across blocks */

    VkQueryPool timestamps;
    const char *timed[GPU_MAX_TIMED_COMMANDS];
    uint32_t timed_count;
};

/* Waits for the timeline to reach `value`. */
bool gpu_await(struct gpu *gpu, uint64_t value, struct error *error);

/* Makes all writes so far visible to all later commands and to the host. */
void gpu_barrier(struct gpu_commands *commands);

void gpu_push_bindings(struct gpu_commands *commands, VkPipelineBindPoint point,
                       const struct gpu_layout *layout, const struct gpu_binding bindings[GPU_MAX_BINDINGS]);

/* ---- timing.c ---- */

/* The commands between the two calls are timed under `name`, which must outlive the device. */
void gpu_time_begin(struct gpu_commands *commands, const char *name);
void gpu_time_end(struct gpu_commands *commands);
bool gpu_time_collect(struct gpu_commands *commands, struct error *error);
