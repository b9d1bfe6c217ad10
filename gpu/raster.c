#include "gpu/raster.h"

#include "base/memory.h"
#include "gpu/internal.h"

struct gpu_raster {
    struct gpu_layout layout;
    VkShaderModule vertex_module, fragment_module;
    VkPipeline pipeline;
};

static void release_raster(struct gpu *gpu, void *object)
{
    struct gpu_raster *raster = object;
    vkDestroyPipeline(gpu->device, raster->pipeline, NULL);
    vkDestroyShaderModule(gpu->device, raster->vertex_module, NULL);
    vkDestroyShaderModule(gpu->device, raster->fragment_module, NULL);
    gpu_layout_destroy(gpu, &raster->layout);
}

static uint32_t count_targets(const struct gpu_draw *draw)
{
    uint32_t count = 0;
    while (count < GPU_MAX_TARGETS && draw->targets[count])
        count++;
    return count;
}

static VkPipelineShaderStageCreateInfo stage_of(VkShaderStageFlagBits stage, VkShaderModule module)
{
    return (VkPipelineShaderStageCreateInfo){.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                             .stage = stage,
                                             .module = module,
                                             .pName = "main"};
}

static bool create_pipeline(struct gpu *gpu, const struct gpu_draw *model, struct gpu_raster *raster,
                            struct error *error)
{
    uint32_t target_count = count_targets(model);
    VkFormat formats[GPU_MAX_TARGETS] = {0};
    VkPipelineColorBlendAttachmentState blends[GPU_MAX_TARGETS] = {0};
    for (uint32_t i = 0; i < target_count; i++) {
        formats[i] = gpu_image_object(model->targets[i])->format;
        blends[i].colorWriteMask = VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_G_BIT |
                                   VK_COLOR_COMPONENT_B_BIT | VK_COLOR_COMPONENT_A_BIT;
    }
    const VkPipelineShaderStageCreateInfo stages[] = {
        stage_of(VK_SHADER_STAGE_VERTEX_BIT, raster->vertex_module),
        stage_of(VK_SHADER_STAGE_FRAGMENT_BIT, raster->fragment_module),
    };
    const VkGraphicsPipelineCreateInfo description = {
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        .pNext =
            &(VkPipelineRenderingCreateInfo){.sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
                                             .colorAttachmentCount = target_count,
                                             .pColorAttachmentFormats = formats,
                                             .depthAttachmentFormat = gpu_image_object(model->depth)->format},
        .stageCount = model->fragment_shader ? 2 : 1,
        .pStages = stages,
        .pVertexInputState =
            &(VkPipelineVertexInputStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO},
        .pInputAssemblyState =
            &(VkPipelineInputAssemblyStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
                .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST},
        .pViewportState = &(
            VkPipelineViewportStateCreateInfo){.sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
                                               .viewportCount = 1,
                                               .scissorCount = 1},
        .pRasterizationState =
            &(VkPipelineRasterizationStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1},
        .pMultisampleState =
            &(VkPipelineMultisampleStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
                .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT},
        .pDepthStencilState =
            &(VkPipelineDepthStencilStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
                .depthTestEnable = true,
                .depthWriteEnable = true,
                .depthCompareOp = VK_COMPARE_OP_GREATER},
        .pColorBlendState =
            &(VkPipelineColorBlendStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
                .attachmentCount = target_count,
                .pAttachments = blends},
        .pDynamicState =
            &(VkPipelineDynamicStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
                .dynamicStateCount = 2,
                .pDynamicStates = (VkDynamicState[]){VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR}},
        .layout = raster->layout.pipeline,
    };
    return VK_TRY(error, vkCreateGraphicsPipelines, gpu->device, VK_NULL_HANDLE, 1, &description, NULL,
                  &raster->pipeline);
}

struct gpu_raster *gpu_raster_create(struct gpu_scope *scope, const struct gpu_draw *model,
                                     struct error *error)
{
    struct gpu *gpu = gpu_scope_device(scope);
    struct gpu_raster *raster = NEW(struct gpu_raster);
    gpu_scope_own(scope, raster, release_raster);
    if (gpu_layout_create(gpu, model->bindings, VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT,
                          &raster->layout, error) &&
        gpu_module_create(gpu, model->vertex_shader, &raster->vertex_module, error) &&
        (!model->fragment_shader ||
         gpu_module_create(gpu, model->fragment_shader, &raster->fragment_module, error)) &&
        create_pipeline(gpu, model, raster, error))
        return raster;
    error_prefix(error, "shader %s", model->vertex_shader->name);
    return NULL;
}

static VkRenderingAttachmentInfo cleared(const struct gpu_image *image)
{
    return (VkRenderingAttachmentInfo){
        .sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
        .imageView = gpu_image_object(image)->view,
        .imageLayout = VK_IMAGE_LAYOUT_GENERAL,
        .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
        .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
    };
}

void gpu_draw(struct gpu_commands *commands, const struct gpu_raster *raster, const struct gpu_draw *draw)
{
    if (commands->fault.kind)
        return;
    VkCommandBuffer buffer = commands->buffer;
    vkCmdBindPipeline(buffer, VK_PIPELINE_BIND_POINT_GRAPHICS, raster->pipeline);
    gpu_push_bindings(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, &raster->layout, draw->bindings);
    if (commands->fault.kind)
        return;
    if (draw->params_size)
        vkCmdPushConstants(buffer, raster->layout.pipeline, raster->layout.stages, 0,
                           (uint32_t)draw->params_size, draw->params);

    uint32_t target_count = count_targets(draw);
    VkRenderingAttachmentInfo targets[GPU_MAX_TARGETS];
    for (uint32_t i = 0; i < target_count; i++)
        targets[i] = cleared(draw->targets[i]);
    const VkRenderingAttachmentInfo depth = cleared(draw->depth);
    const VkRect2D area = {.extent = {draw->depth->shape.width, draw->depth->shape.height}};
    vkCmdSetViewport(
        buffer, 0, 1,
        &(VkViewport){.width = (float)area.extent.width, .height = (float)area.extent.height, .maxDepth = 1});
    vkCmdSetScissor(buffer, 0, 1, &area);

    gpu_time_begin(commands, draw->fragment_shader ? draw->vertex_shader->name : "depth only");
    vkCmdBeginRendering(buffer, &(VkRenderingInfo){.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                                                   .renderArea = area,
                                                   .layerCount = 1,
                                                   .colorAttachmentCount = target_count,
                                                   .pColorAttachments = targets,
                                                   .pDepthAttachment = &depth});
    vkCmdDraw(buffer, draw->vertex_count, 1, 0, 0);
    vkCmdEndRendering(buffer);
    gpu_time_end(commands);
    gpu_barrier(commands);
}
