/* Compute pipelines, built on first use from what a dispatch names. */
#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/numbers.h"
#include "gpu/internal.h"

VkDescriptorType gpu_descriptor_type(enum gpu_binding_kind kind)
{
    static const VkDescriptorType TYPES[] = {
        [GPU_BINDING_IMAGE] = VK_DESCRIPTOR_TYPE_STORAGE_IMAGE,
        [GPU_BINDING_SAMPLED] = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
        [GPU_BINDING_BUFFER] = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
        [GPU_BINDING_TEXELS] = VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER,
        [GPU_BINDING_UNIFORMS] = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER,
    };
    return TYPES[kind];
}

bool gpu_layout_create(struct gpu *gpu, const struct gpu_binding bindings[GPU_MAX_BINDINGS],
                       VkShaderStageFlags stages, struct gpu_layout *layout, struct error *error)
{
    VkDescriptorSetLayoutBinding slots[GPU_MAX_BINDINGS];
    uint32_t count = 0;
    for (uint32_t i = 0; i < GPU_MAX_BINDINGS; i++)
        if (bindings[i].kind)
            slots[count++] =
                (VkDescriptorSetLayoutBinding){i, gpu_descriptor_type(bindings[i].kind), 1, stages, NULL};
    const VkDescriptorSetLayoutCreateInfo set = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
        .flags = VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT_KHR,
        .bindingCount = count,
        .pBindings = slots,
    };
    const VkPipelineLayoutCreateInfo pipeline = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
        .setLayoutCount = 1,
        .pSetLayouts = &layout->set,
        .pushConstantRangeCount = 1,
        .pPushConstantRanges = &(VkPushConstantRange){stages, 0, GPU_MAX_PARAMS},
    };
    layout->stages = stages;
    return VK_TRY(error, vkCreateDescriptorSetLayout, gpu->device, &set, NULL, &layout->set) &&
           VK_TRY(error, vkCreatePipelineLayout, gpu->device, &pipeline, NULL, &layout->pipeline);
}

void gpu_layout_destroy(struct gpu *gpu, struct gpu_layout *layout)
{
    vkDestroyPipelineLayout(gpu->device, layout->pipeline, NULL);
    vkDestroyDescriptorSetLayout(gpu->device, layout->set, NULL);
}

bool gpu_module_create(struct gpu *gpu, const struct gpu_shader *shader, VkShaderModule *module,
                       struct error *error)
{
    const VkShaderModuleCreateInfo description = {
        .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
        .codeSize = (uintptr_t)shader->end - (uintptr_t)shader->begin,
        .pCode = shader->begin,
    };
    return VK_TRY(error, vkCreateShaderModule, gpu->device, &description, NULL, module);
}

/* The shader's local_size is the only place that states it (SPIR-V specification, 2.3 and 3.6). */
static void read_group_size(struct gpu_pipeline *pipeline)
{
    enum {
        HEADER_WORDS = 5,
        OP_EXECUTION_MODE = 16,
        MODE_LOCAL_SIZE = 17
    };
    const uint32_t *word = pipeline->shader->begin + HEADER_WORDS;
    while ((word[0] & 0xffff) != OP_EXECUTION_MODE || word[2] != MODE_LOCAL_SIZE) {
        word += word[0] >> 16;
        assert((uintptr_t)word < (uintptr_t)pipeline->shader->end);
    }
    pipeline->group_width = word[3];
    pipeline->group_height = word[4];
}

static bool build(struct gpu *gpu, const struct gpu_dispatch *dispatch, struct gpu_pipeline *pipeline,
                  struct error *error)
{
    read_group_size(pipeline);
    VkShaderModule module = VK_NULL_HANDLE;
    if (!gpu_layout_create(gpu, dispatch->bindings, VK_SHADER_STAGE_COMPUTE_BIT, &pipeline->layout, error) ||
        !gpu_module_create(gpu, dispatch->shader, &module, error))
        return false;

    /* Vulkan ignores the entries that the shader does not declare. */
    int values[] = {[GPU_CONSTANT_HAS_HALVES] = gpu->info.has_halves};
    memcpy(values, dispatch->constants, sizeof dispatch->constants);
    VkSpecializationMapEntry entries[COUNT_OF(values)];
    for (uint32_t i = 0; i < COUNT_OF(values); i++)
        entries[i] = (VkSpecializationMapEntry){i, i * (uint32_t)sizeof(int), sizeof(int)};
    const VkSpecializationInfo constants = {COUNT_OF(values), entries, sizeof values, values};
    const VkComputePipelineCreateInfo description = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                  .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                  .module = module,
                  .pName = "main",
                  .pSpecializationInfo = &constants},
        .layout = pipeline->layout.pipeline,
    };
    bool built = VK_TRY(error, vkCreateComputePipelines, gpu->device, VK_NULL_HANDLE, 1, &description, NULL,
                        &pipeline->pipeline);
    vkDestroyShaderModule(gpu->device, module, NULL);
    return built;
}

static void destroy(struct gpu *gpu, struct gpu_pipeline *pipeline)
{
    vkDestroyPipeline(gpu->device, pipeline->pipeline, NULL);
    gpu_layout_destroy(gpu, &pipeline->layout);
    free(pipeline);
}

static const struct gpu_pipeline *find(struct gpu *gpu, const struct gpu_pipeline *wanted)
{
    pthread_mutex_lock(&gpu->pipeline_lock);
    const struct gpu_pipeline *known = gpu->pipelines;
    while (known && (known->shader != wanted->shader ||
                     memcmp(known->constants, wanted->constants, sizeof wanted->constants) != 0 ||
                     memcmp(known->kinds, wanted->kinds, sizeof wanted->kinds) != 0))
        known = known->next;
    pthread_mutex_unlock(&gpu->pipeline_lock);
    return known;
}

const struct gpu_pipeline *gpu_pipeline_for(struct gpu *gpu, const struct gpu_dispatch *dispatch,
                                            struct error *error)
{
    struct gpu_pipeline wanted = {.shader = dispatch->shader};
    memcpy(wanted.constants, dispatch->constants, sizeof wanted.constants);
    for (int i = 0; i < GPU_MAX_BINDINGS; i++)
        wanted.kinds[i] = dispatch->bindings[i].kind;
    const struct gpu_pipeline *known = find(gpu, &wanted);
    if (known)
        return known;

    /* Built outside the lock, so that threads compile side by side; a rare twin does no harm. */
    struct gpu_pipeline *pipeline = NEW(struct gpu_pipeline);
    *pipeline = wanted;
    if (!build(gpu, dispatch, pipeline, error)) {
        error_prefix(error, "shader %s", dispatch->shader->name);
        destroy(gpu, pipeline);
        return NULL;
    }
    pthread_mutex_lock(&gpu->pipeline_lock);
    pipeline->next = gpu->pipelines;
    gpu->pipelines = pipeline;
    pthread_mutex_unlock(&gpu->pipeline_lock);
    return pipeline;
}

void gpu_pipelines_destroy(struct gpu *gpu)
{
    while (gpu->pipelines) {
        struct gpu_pipeline *pipeline = gpu->pipelines;
        gpu->pipelines = pipeline->next;
        destroy(gpu, pipeline);
    }
}
