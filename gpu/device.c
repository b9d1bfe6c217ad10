/* Finding, choosing and opening the Vulkan device. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/machine.h"
#include "base/memory.h"
#include "base/numbers.h"
#include "gpu/internal.h"

#define INSTALL_A_DRIVER                                                                                     \
    "install your GPU's Vulkan driver, or to run on the CPU: apt install libvulkan1 mesa-vulkan-drivers"

bool gpu_check(VkResult result, const char *call, struct error *error)
{
    switch (result) {
    case VK_SUCCESS:
        return true;
    case VK_ERROR_DEVICE_LOST:
        return FAIL(error, ERROR_SYSTEM, "the GPU was lost: it was reset, removed or its driver failed (%s)",
                    call);
    case VK_ERROR_OUT_OF_DEVICE_MEMORY:
        return FAIL(error, ERROR_SYSTEM, "the GPU is out of memory (%s)", call);
    case VK_ERROR_OUT_OF_HOST_MEMORY:
        return FAIL(error, ERROR_SYSTEM, "out of memory (%s)", call);
    case VK_ERROR_LAYER_NOT_PRESENT:
        return FAIL(error, ERROR_SYSTEM,
                    "a Vulkan layer is missing; TAA_VALIDATE needs vulkan-validationlayers");
    case VK_ERROR_INCOMPATIBLE_DRIVER:
        return FAIL(error, ERROR_SYSTEM, "no Vulkan driver was found; " INSTALL_A_DRIVER);
    default:
        return FAIL(error, ERROR_SYSTEM, "%s failed with Vulkan error %d", call, result);
    }
}

static VKAPI_ATTR VkBool32 VKAPI_CALL abort_on_complaint(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                                                         VkDebugUtilsMessageTypeFlagsEXT type,
                                                         const VkDebugUtilsMessengerCallbackDataEXT *data,
                                                         void *context)
{
    (void)severity, (void)type, (void)context;
    fprintf(stderr, "Vulkan validation: %s\n", data->pMessage);
    abort();
}

static bool create_instance(struct gpu *gpu, struct error *error)
{
    if (volkInitialize() != VK_SUCCESS)
        return FAIL(error, ERROR_SYSTEM, "the Vulkan loader was not found; " INSTALL_A_DRIVER);

    const char *setting = getenv("TAA_VALIDATE");
    bool validate = setting && strcmp(setting, "1") == 0;
    const VkValidationFeaturesEXT validation = {
        .sType = VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT,
        .enabledValidationFeatureCount = 1,
        .pEnabledValidationFeatures =
            (VkValidationFeatureEnableEXT[]){VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT},
    };
    const VkInstanceCreateInfo instance = {
        .sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
        .pNext = validate ? &validation : NULL,
        .pApplicationInfo = &(VkApplicationInfo){.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                                 .pApplicationName = "taa",
                                                 .apiVersion = VK_API_VERSION_1_3},
        .enabledLayerCount = validate,
        .ppEnabledLayerNames = (const char *[]){"VK_LAYER_KHRONOS_validation"},
        .enabledExtensionCount = validate ? 2 : 0,
        .ppEnabledExtensionNames =
            (const char *[]){VK_EXT_DEBUG_UTILS_EXTENSION_NAME, VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME},
    };
    if (!VK_TRY(error, vkCreateInstance, &instance, NULL, &gpu->instance))
        return false;
    volkLoadInstance(gpu->instance);

    const VkDebugUtilsMessengerCreateInfoEXT messenger = {
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
        .messageSeverity =
            VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
        .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
        .pfnUserCallback = abort_on_complaint,
    };
    return !validate ||
           VK_TRY(error, vkCreateDebugUtilsMessengerEXT, gpu->instance, &messenger, NULL, &gpu->messenger);
}

static bool has_extension(VkPhysicalDevice physical, const char *name)
{
    uint32_t count = 0;
    if (vkEnumerateDeviceExtensionProperties(physical, NULL, &count, NULL) != VK_SUCCESS)
        return false;
    VkExtensionProperties *extensions = memory_zeroed(count, sizeof *extensions);
    bool found = false;
    if (vkEnumerateDeviceExtensionProperties(physical, NULL, &count, extensions) == VK_SUCCESS)
        for (uint32_t i = 0; i < count; i++)
            found |= strcmp(extensions[i].extensionName, name) == 0;
    free(extensions);
    return found;
}

/* The first family that can both draw and compute, or -1. */
static int find_queue_family(VkPhysicalDevice physical, bool *has_timestamps)
{
    VkQueueFamilyProperties families[16];
    uint32_t count = COUNT_OF(families);
    vkGetPhysicalDeviceQueueFamilyProperties(physical, &count, families);
    const VkQueueFlags wanted = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
    for (uint32_t i = 0; i < count; i++) {
        if ((families[i].queueFlags & wanted) == wanted) {
            *has_timestamps = families[i].timestampValidBits > 0;
            return (int)i;
        }
    }
    return -1;
}

/* In rising order of preference. */
static const struct {
    VkPhysicalDeviceType type;
    const char *name;
} KINDS[] = {
    {VK_PHYSICAL_DEVICE_TYPE_OTHER, "other"},
    {VK_PHYSICAL_DEVICE_TYPE_CPU, "software"},
    {VK_PHYSICAL_DEVICE_TYPE_VIRTUAL_GPU, "virtual"},
    {VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU, "integrated"},
    {VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU, "discrete"},
};

/* Returns the rank of its kind. */
static int describe_device(VkPhysicalDevice physical, struct gpu_info *info)
{
    VkPhysicalDeviceProperties basic;
    vkGetPhysicalDeviceProperties(physical, &basic);
    int rank = 0;
    for (int i = 0; i < (int)COUNT_OF(KINDS); i++)
        if (KINDS[i].type == basic.deviceType)
            rank = i;
    snprintf(info->name, sizeof info->name, "%s", basic.deviceName);
    info->kind = KINDS[rank].name;
    info->is_software = basic.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
    info->largest_image = (int)basic.limits.maxImageDimension2D;

    VkPhysicalDeviceMemoryProperties memory;
    vkGetPhysicalDeviceMemoryProperties(physical, &memory);
    for (uint32_t i = 0; i < memory.memoryHeapCount; i++)
        if (memory.memoryHeaps[i].flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT)
            info->memory_bytes = MAX(info->memory_bytes, memory.memoryHeaps[i].size);
    if (info->is_software) /* its heap's size is only nominal */
        info->memory_bytes = machine_memory_bytes();

    if (basic.apiVersion < VK_API_VERSION_1_3) {
        info->unusable = "lacks Vulkan 1.3";
        return rank;
    }
    VkPhysicalDeviceVulkan12Properties v12 = {.sType =
                                                  VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_PROPERTIES};
    VkPhysicalDeviceVulkan11Properties v11 = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES, .pNext = &v12};
    VkPhysicalDeviceProperties2 all = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                       .pNext = &v11};
    vkGetPhysicalDeviceProperties2(physical, &all);
    snprintf(info->driver, sizeof info->driver, "%s %s", v12.driverName, v12.driverInfo);
    info->largest_allocation = v11.maxMemoryAllocationSize;

    VkPhysicalDeviceVulkan12Features features = {.sType =
                                                     VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES};
    vkGetPhysicalDeviceFeatures2(
        physical, &(VkPhysicalDeviceFeatures2){.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2,
                                               .pNext = &features});
    info->has_halves = features.shaderFloat16;

    bool has_timestamps = false;
    if (!has_extension(physical, VK_KHR_PUSH_DESCRIPTOR_EXTENSION_NAME))
        info->unusable = "lacks " VK_KHR_PUSH_DESCRIPTOR_EXTENSION_NAME;
    else if (find_queue_family(physical, &has_timestamps) < 0)
        info->unusable = "lacks a queue for both graphics and compute";
    return rank;
}

static bool list_devices(VkInstance instance, struct gpu_list *list,
                         VkPhysicalDevice physicals[GPU_MAX_DEVICES], struct error *error)
{
    uint32_t count = GPU_MAX_DEVICES;
    VkResult result = vkEnumeratePhysicalDevices(instance, &count, physicals);
    /* The loader says "initialization failed" when drivers are installed but none has a device. */
    if (result == VK_ERROR_INITIALIZATION_FAILED || (result == VK_SUCCESS && count == 0))
        return FAIL(error, ERROR_SYSTEM, "no Vulkan device was found; " INSTALL_A_DRIVER);
    if (result != VK_INCOMPLETE && !gpu_check(result, "vkEnumeratePhysicalDevices", error))
        return false;

    *list = (struct gpu_list){.count = (int)count, .best = -1};
    int best_rank = -1;
    for (int i = 0; i < list->count; i++) {
        struct gpu_info *info = &list->devices[i];
        info->index = i;
        int rank = describe_device(physicals[i], info);
        if (info->unusable || rank < best_rank)
            continue;
        if (rank > best_rank || info->memory_bytes > list->devices[list->best].memory_bytes)
            list->best = i;
        best_rank = rank;
    }
    return true;
}

static const struct gpu_info *choose_device(const struct gpu_list *list, const char *choice,
                                            struct error *error)
{
    if (!choice || !*choice) {
        if (list->best >= 0)
            return &list->devices[list->best];
        error_set(error, ERROR_SYSTEM, "%s %s; " INSTALL_A_DRIVER, list->devices[0].name,
                  list->devices[0].unusable);
        return NULL;
    }
    char *end = NULL;
    long index = strtol(choice, &end, 10);
    /* A small number is an index; "4090" is part of a name. */
    bool by_index = *end == '\0' && index < GPU_MAX_DEVICES;
    for (int i = 0; i < list->count; i++) {
        const struct gpu_info *info = &list->devices[i];
        if (by_index ? index != i : !strcasestr(info->name, choice))
            continue;
        if (!info->unusable)
            return info;
        error_set(error, ERROR_SYSTEM, "%s %s", info->name, info->unusable);
        return NULL;
    }
    error_set(error, ERROR_INPUT,
              "no device matches \"%s\"; choose an index or part of a name from:", choice);
    for (int i = 0; i < list->count; i++)
        error_append(error, "%s %d (%s)", i ? "," : "", i, list->devices[i].name);
    return NULL;
}

static bool create_device(struct gpu *gpu, struct error *error)
{
    gpu->queue_family = (uint32_t)find_queue_family(gpu->physical, &gpu->has_timestamps);
    VkPhysicalDeviceVulkan13Features v13 = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
        .synchronization2 = true,
        .dynamicRendering = true,
    };
    VkPhysicalDeviceVulkan12Features v12 = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
        .pNext = &v13,
        .bufferDeviceAddress = true,
        .timelineSemaphore = true,
        .scalarBlockLayout = true,
        .shaderFloat16 = gpu->info.has_halves,
    };
    VkPhysicalDeviceVulkan11Features v11 = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES,
        .pNext = &v12,
        .storageBuffer16BitAccess = true,
    };
    const char *extensions[3] = {VK_KHR_PUSH_DESCRIPTOR_EXTENSION_NAME};
    uint32_t extension_count = 1;
    if (gpu->has_memory_budget)
        extensions[extension_count++] = VK_EXT_MEMORY_BUDGET_EXTENSION_NAME;
    if (gpu->can_import_pages)
        extensions[extension_count++] = VK_EXT_EXTERNAL_MEMORY_HOST_EXTENSION_NAME;
    const VkDeviceCreateInfo device = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
        .pNext = &v11,
        .queueCreateInfoCount = 1,
        .pQueueCreateInfos = &(VkDeviceQueueCreateInfo){.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                                        .queueFamilyIndex = gpu->queue_family,
                                                        .queueCount = 1,
                                                        .pQueuePriorities = (float[]){1}},
        .enabledExtensionCount = extension_count,
        .ppEnabledExtensionNames = extensions,
        .pEnabledFeatures = &(VkPhysicalDeviceFeatures){.shaderStorageImageExtendedFormats = true,
                                                        .shaderInt16 = true,
                                                        .shaderInt64 = true,
                                                        .independentBlend = true},
    };
    if (!VK_TRY(error, vkCreateDevice, gpu->physical, &device, NULL, &gpu->device))
        return false;
    volkLoadDevice(gpu->device);
    vkGetDeviceQueue(gpu->device, gpu->queue_family, 0, &gpu->queue);

    const VkSemaphoreCreateInfo timeline = {
        .sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO,
        .pNext = &(VkSemaphoreTypeCreateInfo){.sType = VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO,
                                              .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE},
    };
    const VkSamplerCreateInfo sampler = {
        .sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
        .magFilter = VK_FILTER_LINEAR,
        .minFilter = VK_FILTER_LINEAR,
        .addressModeU = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
        .addressModeV = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
        .addressModeW = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
    };
    VkSamplerCreateInfo nearest = sampler;
    nearest.magFilter = nearest.minFilter = VK_FILTER_NEAREST;
    return VK_TRY(error, vkCreateSampler, gpu->device, &nearest, NULL, &gpu->depth_sampler) &&
           VK_TRY(error, vkCreateSemaphore, gpu->device, &timeline, NULL, &gpu->timeline) &&
           VK_TRY(error, vkCreateSampler, gpu->device, &sampler, NULL, &gpu->sampler);
}

static struct gpu *new_gpu(void)
{
    struct gpu *gpu = NEW(struct gpu);
    pthread_mutex_init(&gpu->queue_lock, NULL);
    pthread_mutex_init(&gpu->pipeline_lock, NULL);
    pthread_mutex_init(&gpu->timing_lock, NULL);
    return gpu;
}

bool gpu_list_devices(struct gpu_list *list, struct error *error)
{
    struct gpu *gpu = new_gpu();
    VkPhysicalDevice physicals[GPU_MAX_DEVICES];
    bool listed = create_instance(gpu, error) && list_devices(gpu->instance, list, physicals, error);
    gpu_close(gpu);
    return listed;
}

static bool open_device(struct gpu *gpu, const char *choice, struct error *error)
{
    struct gpu_list list;
    VkPhysicalDevice physicals[GPU_MAX_DEVICES];
    if (!create_instance(gpu, error) || !list_devices(gpu->instance, &list, physicals, error))
        return false;
    const struct gpu_info *chosen = choose_device(&list, choice, error);
    if (!chosen)
        return false;
    gpu->info = *chosen;
    gpu->physical = physicals[chosen->index];

    VkPhysicalDeviceProperties properties;
    vkGetPhysicalDeviceProperties(gpu->physical, &properties);
    gpu->limits = properties.limits;
    vkGetPhysicalDeviceMemoryProperties(gpu->physical, &gpu->memory);
    gpu->has_memory_budget = has_extension(gpu->physical, VK_EXT_MEMORY_BUDGET_EXTENSION_NAME);
    gpu->can_import_pages = has_extension(gpu->physical, VK_EXT_EXTERNAL_MEMORY_HOST_EXTENSION_NAME);
    return create_device(gpu, error) || FAIL_WITHIN(error, "%s", gpu->info.name);
}

struct gpu *gpu_open(const char *choice, struct error *error)
{
    struct gpu *gpu = new_gpu();
    if (open_device(gpu, choice, error))
        return gpu;
    gpu_close(gpu);
    return NULL;
}

void gpu_close(struct gpu *gpu)
{
    if (!gpu || gpu->is_abandoned)
        return;
    if (gpu->device) {
        (void)vkDeviceWaitIdle(gpu->device);
        gpu_pipelines_destroy(gpu);
        vkDestroySampler(gpu->device, gpu->sampler, NULL);
        vkDestroySampler(gpu->device, gpu->depth_sampler, NULL);
        vkDestroySemaphore(gpu->device, gpu->timeline, NULL);
        vkDestroyDevice(gpu->device, NULL);
    }
    if (gpu->messenger)
        vkDestroyDebugUtilsMessengerEXT(gpu->instance, gpu->messenger, NULL);
#ifndef __SANITIZE_ADDRESS__ /* the driver must stay loaded for LeakSanitizer to tell its leaks from ours */
    if (gpu->instance)
        vkDestroyInstance(gpu->instance, NULL);
#endif
    free(gpu);
}

const struct gpu_info *gpu_describe(const struct gpu *gpu)
{
    return &gpu->info;
}

uint64_t gpu_free_bytes(const struct gpu *gpu)
{
    if (!gpu->has_memory_budget || gpu->info.is_software)
        return gpu->info.memory_bytes;
    VkPhysicalDeviceMemoryBudgetPropertiesEXT budget = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MEMORY_BUDGET_PROPERTIES_EXT};
    VkPhysicalDeviceMemoryProperties2 memory = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MEMORY_PROPERTIES_2, .pNext = &budget};
    vkGetPhysicalDeviceMemoryProperties2(gpu->physical, &memory);
    uint64_t most = 0;
    for (uint32_t i = 0; i < gpu->memory.memoryHeapCount; i++)
        if ((gpu->memory.memoryHeaps[i].flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT) &&
            budget.heapBudget[i] > budget.heapUsage[i])
            most = MAX(most, budget.heapBudget[i] - budget.heapUsage[i]);
    return most;
}
