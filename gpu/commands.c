/* Recording, submitting and waiting for command lists. A full barrier follows every command: passes are
 * few, large and each needs the one before, so finer ones would gain nothing. */
#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "base/interrupt.h"
#include "base/memory.h"
#include "base/numbers.h"
#include "gpu/internal.h"

enum {
    UNIFORM_BLOCK_SIZE = 64 * 1024,
    LARGEST_UNIFORMS = 16 * 1024,
    SIGNAL_LOOK_NANOSECONDS = 200000000
};

static const VkCommandBufferBeginInfo ONCE = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                              .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};

static void release_commands(struct gpu *gpu, void *object)
{
    struct gpu_commands *commands = object;
    vkDestroyQueryPool(gpu->device, commands->timestamps, NULL);
    vkDestroyCommandPool(gpu->device, commands->pool, NULL);
    free(commands->uniform_blocks);
}

static bool create_command_buffers(struct gpu_commands *commands, struct error *error)
{
    const struct gpu *gpu = commands->gpu;
    const VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                          .queueFamilyIndex = gpu->queue_family};
    if (!VK_TRY(error, vkCreateCommandPool, gpu->device, &pool, NULL, &commands->pool))
        return false;
    const VkCommandBufferAllocateInfo buffer = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                                .commandPool = commands->pool,
                                                .commandBufferCount = 1};
    return VK_TRY(error, vkAllocateCommandBuffers, gpu->device, &buffer, &commands->buffer) &&
           VK_TRY(error, vkAllocateCommandBuffers, gpu->device, &buffer, &commands->prelude);
}

struct gpu_commands *gpu_commands_create(struct gpu_scope *scope, struct error *error)
{
    struct gpu_commands *commands = NEW(struct gpu_commands);
    gpu_scope_own(scope, commands, release_commands);
    commands->scope = scope;
    commands->gpu = gpu_scope_device(scope);
    const VkQueryPoolCreateInfo queries = {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                           .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                           .queryCount = 2 * GPU_MAX_TIMED_COMMANDS};
    bool made = create_command_buffers(commands, error) &&
                (!commands->gpu->has_timestamps || VK_TRY(error, vkCreateQueryPool, commands->gpu->device,
                                                          &queries, NULL, &commands->timestamps));
    return made ? commands : NULL;
}

void gpu_begin(struct gpu_commands *commands)
{
    commands->fault.kind = ERROR_NONE;
    commands->uniform_bytes = 0;
    commands->timed_count = 0;
    if (VK_TRY(&commands->fault, vkResetCommandPool, commands->gpu->device, commands->pool, 0) &&
        VK_TRY(&commands->fault, vkBeginCommandBuffer, commands->buffer, &ONCE) && commands->timestamps)
        vkCmdResetQueryPool(commands->buffer, commands->timestamps, 0, 2 * GPU_MAX_TIMED_COMMANDS);
}

/* Moves the device's new images to the general layout. The queue's lock must be held. */
static bool record_prelude(struct gpu_commands *commands, struct error *error)
{
    if (!VK_TRY(error, vkBeginCommandBuffer, commands->prelude, &ONCE))
        return false;
    for (const struct gpu_image_object *image = commands->gpu->new_images; image; image = image->next_new) {
        const VkImageMemoryBarrier2 transition = {
            .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER_2,
            .dstStageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT,
            .dstAccessMask = VK_ACCESS_2_MEMORY_READ_BIT | VK_ACCESS_2_MEMORY_WRITE_BIT,
            .newLayout = VK_IMAGE_LAYOUT_GENERAL,
            .image = image->image,
            .subresourceRange = {image->aspect, 0, 1, 0, VK_REMAINING_ARRAY_LAYERS},
        };
        vkCmdPipelineBarrier2(commands->prelude,
                              &(VkDependencyInfo){.sType = VK_STRUCTURE_TYPE_DEPENDENCY_INFO,
                                                  .imageMemoryBarrierCount = 1,
                                                  .pImageMemoryBarriers = &transition});
    }
    return VK_TRY(error, vkEndCommandBuffer, commands->prelude);
}

bool gpu_submit(struct gpu_commands *commands, struct error *error)
{
    if (commands->fault.kind) {
        *error = commands->fault;
        return false;
    }
    if (!VK_TRY(error, vkEndCommandBuffer, commands->buffer))
        return false;

    struct gpu *gpu = commands->gpu;
    pthread_mutex_lock(&gpu->queue_lock);
    bool has_prelude = gpu->new_images != NULL;
    const VkCommandBufferSubmitInfo buffers[] = {
        {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO, .commandBuffer = commands->prelude},
        {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO, .commandBuffer = commands->buffer},
    };
    const VkSubmitInfo2 submission = {
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO_2,
        .commandBufferInfoCount = has_prelude ? 2 : 1,
        .pCommandBufferInfos = has_prelude ? buffers : buffers + 1,
        .signalSemaphoreInfoCount = 1,
        .pSignalSemaphoreInfos = &(VkSemaphoreSubmitInfo){.sType = VK_STRUCTURE_TYPE_SEMAPHORE_SUBMIT_INFO,
                                                          .semaphore = gpu->timeline,
                                                          .value = gpu->submitted + 1,
                                                          .stageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT},
    };
    bool submitted = (!has_prelude || record_prelude(commands, error)) &&
                     VK_TRY(error, vkQueueSubmit2, gpu->queue, 1, &submission, VK_NULL_HANDLE);
    if (submitted) {
        commands->done_at = ++gpu->submitted;
        gpu->new_images = NULL;
    }
    pthread_mutex_unlock(&gpu->queue_lock);
    return submitted;
}

bool gpu_await(struct gpu *gpu, uint64_t value, struct error *error)
{
    const VkSemaphoreWaitInfo wait = {
        .sType = VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO,
        .semaphoreCount = 1,
        .pSemaphores = &gpu->timeline,
        .pValues = &value,
    };
    /* A software device can take many seconds over one frame, and a signal should not have to wait for it. */
    while (!gpu->is_abandoned) {
        VkResult result = vkWaitSemaphores(gpu->device, &wait, SIGNAL_LOOK_NANOSECONDS);
        if (result != VK_TIMEOUT)
            return gpu_check(result, "vkWaitSemaphores", error);
        if (interrupt_signal())
            gpu->is_abandoned = true;
    }
    return interrupt_check(error);
}

bool gpu_wait(struct gpu_commands *commands, struct error *error)
{
    return gpu_await(commands->gpu, commands->done_at, error) && gpu_time_collect(commands, error);
}

void gpu_barrier(struct gpu_commands *commands)
{
    const VkMemoryBarrier2 everything = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER_2,
        .srcStageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT,
        .srcAccessMask = VK_ACCESS_2_MEMORY_WRITE_BIT,
        .dstStageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_2_HOST_BIT,
        .dstAccessMask = VK_ACCESS_2_MEMORY_READ_BIT | VK_ACCESS_2_MEMORY_WRITE_BIT,
    };
    vkCmdPipelineBarrier2(commands->buffer, &(VkDependencyInfo){.sType = VK_STRUCTURE_TYPE_DEPENDENCY_INFO,
                                                                .memoryBarrierCount = 1,
                                                                .pMemoryBarriers = &everything});
}

/* Copies the value into this list's own memory, which lasts until the list is begun again. */
static bool place_uniforms(struct gpu_commands *commands, struct gpu_binding binding,
                           VkDescriptorBufferInfo *place)
{
    assert(binding.size <= LARGEST_UNIFORMS);
    size_t start = align_up(commands->uniform_bytes, commands->gpu->limits.minUniformBufferOffsetAlignment);
    if (start % UNIFORM_BLOCK_SIZE + binding.size > UNIFORM_BLOCK_SIZE)
        start = align_up(start, UNIFORM_BLOCK_SIZE);
    size_t index = start / UNIFORM_BLOCK_SIZE;
    if (index == commands->uniform_block_count) {
        struct gpu_buffer *block =
            gpu_uniform_buffer_create(commands->scope, UNIFORM_BLOCK_SIZE, &commands->fault);
        if (!block)
            return false;
        commands->uniform_blocks =
            memory_resize(commands->uniform_blocks, index + 1, sizeof(struct gpu_buffer *));
        commands->uniform_blocks[commands->uniform_block_count++] = block;
    }
    const struct gpu_buffer *block = commands->uniform_blocks[index];
    *place = (VkDescriptorBufferInfo){gpu_buffer_handle(block), start % UNIFORM_BLOCK_SIZE, binding.size};
    memcpy((char *)block->mapped + place->offset, binding.object, binding.size);
    commands->uniform_bytes = start + binding.size;
    return true;
}

static VkDescriptorImageInfo describe_image(const struct gpu *gpu, const struct gpu_image *image)
{
    VkSampler sampler = image->shape.format == GPU_DEPTH32F ? gpu->depth_sampler : gpu->sampler;
    return (VkDescriptorImageInfo){sampler, gpu_image_object(image)->view, VK_IMAGE_LAYOUT_GENERAL};
}

void gpu_push_bindings(struct gpu_commands *commands, VkPipelineBindPoint point,
                       const struct gpu_layout *layout, const struct gpu_binding bindings[GPU_MAX_BINDINGS])
{
    VkWriteDescriptorSet writes[GPU_MAX_BINDINGS];
    VkDescriptorImageInfo images[GPU_MAX_BINDINGS] = {0};
    VkDescriptorBufferInfo buffers[GPU_MAX_BINDINGS] = {0};
    VkBufferView texels[GPU_MAX_BINDINGS] = {0};
    uint32_t count = 0;
    for (uint32_t i = 0; i < GPU_MAX_BINDINGS; i++) {
        switch (bindings[i].kind) {
        case GPU_BINDING_NONE:
            continue;
        case GPU_BINDING_IMAGE:
        case GPU_BINDING_SAMPLED:
            images[i] = describe_image(commands->gpu, bindings[i].object);
            break;
        case GPU_BINDING_BUFFER:
            buffers[i] = (VkDescriptorBufferInfo){gpu_buffer_handle(bindings[i].object), 0, VK_WHOLE_SIZE};
            break;
        case GPU_BINDING_TEXELS:
            texels[i] = ((const struct gpu_buffer_object *)bindings[i].object)->texels;
            if (texels[i])
                break;
            error_set(&commands->fault, ERROR_SYSTEM, "the frame is too large for the texel buffers of %s",
                      commands->gpu->info.name);
            return;
        case GPU_BINDING_UNIFORMS:
            if (!place_uniforms(commands, bindings[i], &buffers[i]))
                return;
            break;
        }
        writes[count++] = (VkWriteDescriptorSet){
            .sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
            .dstBinding = i,
            .descriptorCount = 1,
            .descriptorType = gpu_descriptor_type(bindings[i].kind),
            .pImageInfo = &images[i],
            .pBufferInfo = &buffers[i],
            .pTexelBufferView = &texels[i],
        };
    }
    if (count)
        vkCmdPushDescriptorSetKHR(commands->buffer, point, layout->pipeline, 0, count, writes);
}

void gpu_dispatch(struct gpu_commands *commands, const struct gpu_dispatch *dispatch)
{
    assert(dispatch->params_size <= GPU_MAX_PARAMS);
    if (commands->fault.kind)
        return;
    const struct gpu_pipeline *pipeline = gpu_pipeline_for(commands->gpu, dispatch, &commands->fault);
    if (!pipeline)
        return;
    vkCmdBindPipeline(commands->buffer, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline->pipeline);
    gpu_push_bindings(commands, VK_PIPELINE_BIND_POINT_COMPUTE, &pipeline->layout, dispatch->bindings);
    if (commands->fault.kind)
        return;
    if (dispatch->params_size)
        vkCmdPushConstants(commands->buffer, pipeline->layout.pipeline, pipeline->layout.stages, 0,
                           (uint32_t)dispatch->params_size, dispatch->params);
    gpu_time_begin(commands, dispatch->shader->name);
    vkCmdDispatch(commands->buffer, divide_up(dispatch->width, (int)pipeline->group_width),
                  divide_up(MAX(dispatch->height, 1), (int)pipeline->group_height), 1);
    gpu_time_end(commands);
    gpu_barrier(commands);
}

static VkBufferImageCopy whole_layer(const struct gpu_image *image, int layer, size_t offset)
{
    return (VkBufferImageCopy){
        .bufferOffset = offset,
        .imageSubresource = {gpu_image_object(image)->aspect, 0, layer, 1},
        .imageExtent = {image->shape.width, image->shape.height, 1},
    };
}

void gpu_copy_to_image(struct gpu_commands *commands, const struct gpu_buffer *source, size_t offset,
                       const struct gpu_image *target, int layer)
{
    if (commands->fault.kind)
        return;
    const VkBufferImageCopy region = whole_layer(target, layer, offset);
    vkCmdCopyBufferToImage(commands->buffer, gpu_buffer_handle(source), gpu_image_object(target)->image,
                           VK_IMAGE_LAYOUT_GENERAL, 1, &region);
    gpu_barrier(commands);
}

void gpu_copy_from_image(struct gpu_commands *commands, const struct gpu_image *source, int layer,
                         const struct gpu_buffer *target, size_t offset)
{
    if (commands->fault.kind)
        return;
    const VkBufferImageCopy region = whole_layer(source, layer, offset);
    vkCmdCopyImageToBuffer(commands->buffer, gpu_image_object(source)->image, VK_IMAGE_LAYOUT_GENERAL,
                           gpu_buffer_handle(target), 1, &region);
    gpu_barrier(commands);
}

void gpu_copy_buffer(struct gpu_commands *commands, const struct gpu_buffer *source, size_t source_offset,
                     const struct gpu_buffer *target, size_t target_offset, size_t size)
{
    if (commands->fault.kind)
        return;
    gpu_time_begin(commands, "copy");
    vkCmdCopyBuffer(commands->buffer, gpu_buffer_handle(source), gpu_buffer_handle(target), 1,
                    &(VkBufferCopy){source_offset, target_offset, size});
    gpu_time_end(commands);
    gpu_barrier(commands);
}

void gpu_zero_buffer(struct gpu_commands *commands, const struct gpu_buffer *buffer, size_t offset,
                     size_t size)
{
    if (commands->fault.kind)
        return;
    vkCmdFillBuffer(commands->buffer, gpu_buffer_handle(buffer), offset, size, 0);
    gpu_barrier(commands);
}
