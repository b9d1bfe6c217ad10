/* Scopes, and the images and buffers they own. Each resource has an allocation to itself. */
#include <stdlib.h>

#include "base/memory.h"
#include "base/numbers.h"
#include "base/pages.h"
#include "gpu/internal.h"

struct owned {
    struct owned *next;
    void *object;
    void (*release)(struct gpu *gpu, void *object);
};

struct gpu_scope {
    struct gpu *gpu;
    pthread_mutex_t lock;
    struct owned *newest;
};

struct gpu_scope *gpu_scope_create(struct gpu *gpu)
{
    struct gpu_scope *scope = NEW(struct gpu_scope);
    scope->gpu = gpu;
    pthread_mutex_init(&scope->lock, NULL);
    return scope;
}

struct gpu *gpu_scope_device(const struct gpu_scope *scope)
{
    return scope->gpu;
}

void gpu_scope_own(struct gpu_scope *scope, void *object, void (*release)(struct gpu *gpu, void *object))
{
    struct owned *owned = NEW(struct owned);
    pthread_mutex_lock(&scope->lock);
    *owned = (struct owned){scope->newest, object, release};
    scope->newest = owned;
    pthread_mutex_unlock(&scope->lock);
}

void gpu_scope_destroy(struct gpu_scope *scope)
{
    if (!scope)
        return;
    pthread_mutex_lock(&scope->gpu->queue_lock);
    /* Its new images leave the list first, so that no submission after this one can name them. */
    for (struct gpu_image_object **link = &scope->gpu->new_images; *link;) {
        if ((*link)->scope == scope)
            *link = (*link)->next_new;
        else
            link = &(*link)->next_new;
    }
    uint64_t submitted = scope->gpu->submitted;
    pthread_mutex_unlock(&scope->gpu->queue_lock);
    /* A lost device counts as idle, and its objects may be destroyed all the same. */
    struct error ignored;
    gpu_await(scope->gpu, submitted, &ignored);
    if (scope->gpu->is_abandoned)
        return;
    while (scope->newest) {
        struct owned *owned = scope->newest;
        scope->newest = owned->next;
        owned->release(scope->gpu, owned->object);
        free(owned->object);
        free(owned);
    }
    free(scope);
}

struct memory_wish {
    VkMemoryPropertyFlags required, preferred;
};

#define MAPPED (VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT)
static const struct memory_wish DEVICE_MEMORY = {VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, 0};
static const struct memory_wish HOST_MEMORY = {MAPPED, VK_MEMORY_PROPERTY_HOST_CACHED_BIT};
static const struct memory_wish UNIFORM_MEMORY = {MAPPED, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT};

/* Vulkan lists plainer types first, so the first match is the best. */
static int find_memory_type(const struct gpu *gpu, uint32_t allowed, VkMemoryPropertyFlags flags)
{
    for (uint32_t i = 0; i < gpu->memory.memoryTypeCount; i++)
        if ((allowed >> i & 1) && (gpu->memory.memoryTypes[i].propertyFlags & flags) == flags)
            return (int)i;
    return -1;
}

static bool allocate(struct gpu *gpu, VkMemoryRequirements needs, struct memory_wish wish, const void *extra,
                     VkDeviceMemory *memory, struct error *error)
{
    if (needs.size > gpu->info.largest_allocation)
        return FAIL(error, ERROR_SYSTEM, "%.0f MB are needed in one piece, and %s allows %.0f MB",
                    (double)needs.size / 1e6, gpu->info.name, (double)gpu->info.largest_allocation / 1e6);
    int type = find_memory_type(gpu, needs.memoryTypeBits, wish.required | wish.preferred);
    if (type < 0)
        type = find_memory_type(gpu, needs.memoryTypeBits, wish.required);
    if (type < 0)
        return FAIL(error, ERROR_SYSTEM, "%s has no suitable memory type", gpu->info.name);
    const VkMemoryAllocateInfo allocation = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
        .pNext = extra,
        .allocationSize = needs.size,
        .memoryTypeIndex = (uint32_t)type,
    };
    return VK_TRY(error, vkAllocateMemory, gpu->device, &allocation, NULL, memory);
}

static const struct {
    VkFormat vulkan;
    size_t size;
} FORMATS[] = {
    [GPU_R32F] = {VK_FORMAT_R32_SFLOAT, 4},
    [GPU_RG32F] = {VK_FORMAT_R32G32_SFLOAT, 8},
    [GPU_RGBA32F] = {VK_FORMAT_R32G32B32A32_SFLOAT, 16},
    [GPU_RGBA16F] = {VK_FORMAT_R16G16B16A16_SFLOAT, 8},
    [GPU_RGBA8] = {VK_FORMAT_R8G8B8A8_UNORM, 4},
    [GPU_R32UI] = {VK_FORMAT_R32_UINT, 4},
    [GPU_RG32UI] = {VK_FORMAT_R32G32_UINT, 8},
    [GPU_RGBA32UI] = {VK_FORMAT_R32G32B32A32_UINT, 16},
    [GPU_DEPTH32F] = {VK_FORMAT_D32_SFLOAT, 4},
};

size_t gpu_format_size(enum gpu_format format)
{
    return FORMATS[format].size;
}

uint64_t gpu_image_bytes(struct gpu_image_shape shape)
{
    return (uint64_t)gpu_format_size(shape.format) * shape.width * shape.height * MAX(shape.layers, 1);
}

static VkImageUsageFlags image_usage(struct gpu_image_shape shape)
{
    VkImageUsageFlags usage =
        VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;
    if (shape.format == GPU_DEPTH32F)
        return usage | VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT;
    return usage | VK_IMAGE_USAGE_STORAGE_BIT | (shape.attachment ? VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT : 0);
}

static void release_image(struct gpu *gpu, void *object)
{
    const struct gpu_image_object *image = object;
    vkDestroyImageView(gpu->device, image->view, NULL);
    vkDestroyImage(gpu->device, image->image, NULL);
    vkFreeMemory(gpu->device, image->memory, NULL);
}

struct gpu_image *gpu_image_create(struct gpu_scope *scope, struct gpu_image_shape shape, struct error *error)
{
    struct gpu *gpu = scope->gpu;
    if (MAX(shape.width, shape.height) > gpu->info.largest_image) {
        error_set(error, ERROR_INPUT, "%dx%d is too large: %s takes at most %d pixels a side", shape.width,
                  shape.height, gpu->info.name, gpu->info.largest_image);
        return NULL;
    }
    struct gpu_image_object *image = NEW(struct gpu_image_object);
    gpu_scope_own(scope, image, release_image);
    image->public.shape = shape;
    image->scope = scope;
    image->format = FORMATS[shape.format].vulkan;
    image->aspect = shape.format == GPU_DEPTH32F ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT;

    const VkImageCreateInfo description = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        .imageType = VK_IMAGE_TYPE_2D,
        .format = image->format,
        .extent = {shape.width, shape.height, 1},
        .mipLevels = 1,
        .arrayLayers = MAX(shape.layers, 1),
        .samples = VK_SAMPLE_COUNT_1_BIT,
        .usage = image_usage(shape),
    };
    if (!VK_TRY(error, vkCreateImage, gpu->device, &description, NULL, &image->image))
        return NULL;
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(gpu->device, image->image, &needs);
    const VkImageViewCreateInfo view = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
        .image = image->image,
        .viewType = shape.layers ? VK_IMAGE_VIEW_TYPE_2D_ARRAY : VK_IMAGE_VIEW_TYPE_2D,
        .format = image->format,
        .subresourceRange = {image->aspect, 0, 1, 0, description.arrayLayers},
    };
    bool made = allocate(gpu, needs, DEVICE_MEMORY, NULL, &image->memory, error) &&
                VK_TRY(error, vkBindImageMemory, gpu->device, image->image, image->memory, 0) &&
                VK_TRY(error, vkCreateImageView, gpu->device, &view, NULL, &image->view);
    if (!made)
        return NULL;
    pthread_mutex_lock(&gpu->queue_lock);
    image->next_new = gpu->new_images;
    gpu->new_images = image;
    pthread_mutex_unlock(&gpu->queue_lock);
    return &image->public;
}

static void release_buffer(struct gpu *gpu, void *object)
{
    const struct gpu_buffer_object *buffer = object;
    vkDestroyBufferView(gpu->device, buffer->texels, NULL);
    vkDestroyBuffer(gpu->device, buffer->buffer, NULL);
    vkFreeMemory(gpu->device, buffer->memory, NULL);
    free(buffer->pages);
}

static const VkMemoryAllocateFlagsInfo ADDRESSABLE = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                                      .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};

/* Drivers are slow to allocate host memory, and quick to adopt ours. False where this one will not. */
static bool import_pages(struct gpu *gpu, struct gpu_buffer_object *buffer, VkMemoryRequirements needs)
{
    needs.size = align_up(needs.size, HUGE_PAGE);
    buffer->pages = pages_allocate(needs.size);
    if (!buffer->pages)
        return false;
    if (!gpu->info.is_software) /* here rather than inside the driver, where threads would take turns */
        pages_populate(buffer->pages, needs.size);
    const VkImportMemoryHostPointerInfoEXT import = {
        .sType = VK_STRUCTURE_TYPE_IMPORT_MEMORY_HOST_POINTER_INFO_EXT,
        .pNext = &ADDRESSABLE,
        .handleType = VK_EXTERNAL_MEMORY_HANDLE_TYPE_HOST_ALLOCATION_BIT_EXT,
        .pHostPointer = buffer->pages,
    };
    VkMemoryHostPointerPropertiesEXT allowed = {.sType =
                                                    VK_STRUCTURE_TYPE_MEMORY_HOST_POINTER_PROPERTIES_EXT};
    struct error ignored;
    if (vkGetMemoryHostPointerPropertiesEXT(gpu->device, import.handleType, buffer->pages, &allowed) ==
        VK_SUCCESS) {
        needs.memoryTypeBits &= allowed.memoryTypeBits;
        if (allocate(gpu, needs, HOST_MEMORY, &import, &buffer->memory, &ignored))
            return true;
    }
    free(buffer->pages);
    buffer->pages = NULL;
    return false;
}

static struct gpu_buffer *create_buffer(struct gpu_scope *scope, size_t size, struct memory_wish wish,
                                        struct error *error)
{
    struct gpu *gpu = scope->gpu;
    struct gpu_buffer_object *buffer = NEW(struct gpu_buffer_object);
    gpu_scope_own(scope, buffer, release_buffer);
    buffer->public.size = size;

    bool may_import = gpu->can_import_pages && (wish.required & MAPPED) && size >= HUGE_PAGE;
    const VkExternalMemoryBufferCreateInfo importable = {
        .sType = VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_BUFFER_CREATE_INFO,
        .handleTypes = VK_EXTERNAL_MEMORY_HANDLE_TYPE_HOST_ALLOCATION_BIT_EXT};
    const VkBufferCreateInfo description = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .pNext = may_import ? &importable : NULL,
        .size = align_up(size, gpu_format_size(GPU_RGBA32UI)),
        .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
                 VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                 VK_BUFFER_USAGE_VERTEX_BUFFER_BIT | VK_BUFFER_USAGE_INDEX_BUFFER_BIT |
                 VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT,
    };
    if (!VK_TRY(error, vkCreateBuffer, gpu->device, &description, NULL, &buffer->buffer))
        return NULL;
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(gpu->device, buffer->buffer, &needs);
    bool has_memory = (may_import && import_pages(gpu, buffer, needs)) ||
                      allocate(gpu, needs, wish, &ADDRESSABLE, &buffer->memory, error);
    if (!has_memory || !VK_TRY(error, vkBindBufferMemory, gpu->device, buffer->buffer, buffer->memory, 0))
        return NULL;
    if ((wish.required & MAPPED) &&
        !VK_TRY(error, vkMapMemory, gpu->device, buffer->memory, 0, VK_WHOLE_SIZE, 0, &buffer->public.mapped))
        return NULL;
    const VkBufferViewCreateInfo texels = {.sType = VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO,
                                           .buffer = buffer->buffer,
                                           .format = FORMATS[GPU_RGBA32UI].vulkan,
                                           .range = description.size};
    if (texels.range / gpu_format_size(GPU_RGBA32UI) <= gpu->limits.maxTexelBufferElements &&
        !VK_TRY(error, vkCreateBufferView, gpu->device, &texels, NULL, &buffer->texels))
        return NULL;
    const VkBufferDeviceAddressInfo query = {.sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO,
                                             .buffer = buffer->buffer};
    buffer->public.address = vkGetBufferDeviceAddress(gpu->device, &query);
    return &buffer->public;
}

struct gpu_buffer *gpu_buffer_create(struct gpu_scope *scope, size_t size, enum gpu_memory memory,
                                     struct error *error)
{
    return create_buffer(scope, size, memory == GPU_MEMORY_HOST ? HOST_MEMORY : DEVICE_MEMORY, error);
}

struct gpu_buffer *gpu_uniform_buffer_create(struct gpu_scope *scope, size_t size, struct error *error)
{
    return create_buffer(scope, size, UNIFORM_MEMORY, error);
}
