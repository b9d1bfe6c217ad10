/* The rasteriser only finds the triangle that each sample sees, and its motion. Lighting is a compute pass,
 * since data-centre GPUs have few graphics units and truth needs hundreds of samples a pixel. */
#include "engine/synth/render.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/numbers.h"
#include "engine/synth/paint.h"
#include "gpu/raster.h"
#include "shaders/synth_shade.h"
#include "shaders/synth_velocity.h"
#include "shaders/synth_visibility.h"

struct renderer {
    const struct scene *scene;
    struct render_plan plan;
    struct rendered results;
    struct gpu_image *depth, *shadow, *truth_seen, *truth_depth;
    struct gpu_buffer *joints, *posed, *materials, *texture;
    struct gpu_raster *velocity_raster, *shadow_raster, *truth_raster;

    struct synth_frame frame;
    struct matrix to_clip;
};

/* Truth draws a grid of samples in each pixel at once, which saves passes over the triangles. The passes
 * shift that grid, and there must be enough of them to grade an edge that runs along it. */
static int truth_grid(const struct render_plan *plan)
{
    int grid = 4;
    while (grid > 1 &&
           (plan->truth_samples % (grid * grid) != 0 || plan->truth_samples / (grid * grid) < 2 * grid ||
            grid * MAX(plan->truth_size.x, plan->truth_size.y) > 4096))
        grid--;
    return grid;
}

static int shadow_size(const struct render_plan *plan)
{
    return CLAMP(5 * plan->size.x, 512, 4096);
}

struct image_need {
    struct gpu_image **image;
    struct gpu_image_shape shape; /* no width where the plan does without it */
};

enum {
    IMAGE_COUNT = 10
};

static void list_images(struct renderer *renderer, struct image_need needs[IMAGE_COUNT])
{
    const struct render_plan *plan = &renderer->plan;
    struct rendered *results = &renderer->results;
    int width = plan->size.x, height = plan->size.y, grid = truth_grid(plan), shadow = shadow_size(plan);
    ivec2 truth = plan->truth_samples ? plan->truth_size : (ivec2){0, 0};
    const struct image_need list[IMAGE_COUNT] = {
        {&results->colour, {GPU_RGBA32F, width, height, 0, false}},
        {&results->geometry, {GPU_RGBA32F, width, height, 0, false}},
        {&results->motion, {GPU_RG32F, width, height, 0, true}},
        {&results->seen, {GPU_R32UI, width, height, 0, true}},
        {&results->overlay, {GPU_RGBA8, plan->has_overlay ? width : 0, height, 0, false}},
        {&results->truth, {GPU_RGBA32F, truth.x, truth.y, 0, false}},
        {&renderer->depth, {GPU_DEPTH32F, width, height, 0, true}},
        {&renderer->shadow, {GPU_DEPTH32F, shadow, shadow, 0, true}},
        {&renderer->truth_seen, {GPU_R32UI, grid * truth.x, grid * truth.y, 0, true}},
        {&renderer->truth_depth, {GPU_DEPTH32F, grid * truth.x, grid * truth.y, 0, true}},
    };
    memcpy(needs, list, sizeof list);
}

uint64_t renderer_bytes(const struct render_plan *plan)
{
    struct image_need needs[IMAGE_COUNT];
    list_images(&(struct renderer){.plan = *plan}, needs);
    uint64_t bytes = 0;
    for (int i = 0; i < IMAGE_COUNT; i++)
        bytes += gpu_image_bytes(needs[i].shape);
    return bytes;
}

size_t renderer_staging_size(const struct scene *scene)
{
    return scene->joint_count * sizeof(struct synth_joint_pair);
}

static bool create_resources(struct renderer *renderer, struct gpu_scope *scope, struct error *error)
{
    struct image_need needs[IMAGE_COUNT];
    list_images(renderer, needs);
    for (int i = 0; i < IMAGE_COUNT; i++) {
        if (!needs[i].shape.width)
            continue;
        *needs[i].image = gpu_image_create(scope, needs[i].shape, error);
        if (!*needs[i].image)
            return false;
    }
    const struct scene *scene = renderer->scene;
    const struct {
        struct gpu_buffer **buffer;
        size_t size;
    } buffers[] = {
        {&renderer->results.vertices, scene->vertex_count * sizeof *scene->vertices},
        {&renderer->posed, scene->vertex_count * sizeof(struct synth_posed)},
        {&renderer->materials, scene->material_count * sizeof *scene->materials},
        {&renderer->joints, renderer_staging_size(scene)},
        {&renderer->texture, 4 * TEXTURE_TEXELS},
    };
    for (size_t i = 0; i < COUNT_OF(buffers); i++) {
        *buffers[i].buffer = gpu_buffer_create(scope, buffers[i].size, GPU_MEMORY_DEVICE, error);
        if (!*buffers[i].buffer)
            return false;
    }
    return true;
}

static bool upload_scene(struct renderer *renderer, struct gpu *gpu, struct error *error)
{
    const struct gpu_buffer *vertices = renderer->results.vertices;
    const struct gpu_image *overlay = renderer->results.overlay;
    size_t materials_at = vertices->size, texture_at = materials_at + renderer->materials->size;
    size_t overlay_at = texture_at + renderer->texture->size;

    struct gpu_scope *scope = gpu_scope_create(gpu);
    struct gpu_buffer *staging = gpu_buffer_create(
        scope, overlay_at + (overlay ? gpu_image_bytes(overlay->shape) : 0), GPU_MEMORY_HOST, error);
    struct gpu_commands *commands = staging ? gpu_commands_create(scope, error) : NULL;
    if (commands) {
        char *bytes = staging->mapped;
        memcpy(bytes, renderer->scene->vertices, vertices->size);
        memcpy(bytes + materials_at, renderer->scene->materials, renderer->materials->size);
        paint_texture(renderer->scene, (uint8_t(*)[4])(bytes + texture_at));
        gpu_begin(commands);
        gpu_copy_buffer(commands, staging, 0, vertices, 0, vertices->size);
        gpu_copy_buffer(commands, staging, materials_at, renderer->materials, 0, renderer->materials->size);
        gpu_copy_buffer(commands, staging, texture_at, renderer->texture, 0, renderer->texture->size);
        if (overlay) {
            paint_overlay(renderer->scene, (uint8_t(*)[4])(bytes + overlay_at), overlay->shape.width,
                          overlay->shape.height);
            gpu_copy_to_image(commands, staging, overlay_at, overlay, 0);
        }
    }
    bool uploaded = commands && gpu_submit(commands, error) && gpu_wait(commands, error);
    gpu_scope_destroy(scope);
    return uploaded;
}

static struct gpu_draw velocity_draw(const struct renderer *renderer, const struct synth_velocity_view *view)
{
    return (struct gpu_draw){
        .vertex_shader = &synth_velocity_vert,
        .fragment_shader = &synth_velocity_frag,
        .vertex_count = renderer->scene->vertex_count,
        .targets = {renderer->results.seen, renderer->results.motion},
        .depth = renderer->depth,
        .bindings = {[POSE_VERTICES] = GPU_BUFFER(renderer->results.vertices),
                     [POSE_JOINTS] = GPU_BUFFER(renderer->joints),
                     [VELOCITY_VIEW] = GPU_UNIFORMS(*view)},
    };
}

/* Without `seen`, depth alone. */
static struct gpu_draw visibility_draw(const struct renderer *renderer, const struct gpu_image *seen,
                                       const struct gpu_image *depth,
                                       const struct synth_visibility_params *params)
{
    return (struct gpu_draw){
        .vertex_shader = &synth_visibility_vert,
        .fragment_shader = seen ? &synth_visibility_frag : NULL,
        .vertex_count = renderer->scene->vertex_count,
        .targets = {seen},
        .depth = depth,
        .bindings = {[VISIBILITY_POSED] = GPU_BUFFER(renderer->posed)},
        GPU_PARAMS(*params),
    };
}

static bool create_raster(struct gpu_raster **raster, struct gpu_scope *scope, struct gpu_draw model,
                          struct error *error)
{
    *raster = gpu_raster_create(scope, &model, error);
    return *raster != NULL;
}

struct renderer *renderer_create(struct gpu_scope *scope, const struct scene *scene,
                                 const struct render_plan *plan, struct error *error)
{
    struct renderer *renderer = NEW(struct renderer);
    *renderer = (struct renderer){.scene = scene, .plan = *plan};
    const struct synth_velocity_view view = {0};
    const struct synth_visibility_params params = {0};
    if (create_resources(renderer, scope, error) && upload_scene(renderer, gpu_scope_device(scope), error) &&
        create_raster(&renderer->velocity_raster, scope, velocity_draw(renderer, &view), error) &&
        create_raster(&renderer->shadow_raster, scope,
                      visibility_draw(renderer, NULL, renderer->shadow, &params), error) &&
        (!plan->truth_samples ||
         create_raster(&renderer->truth_raster, scope,
                       visibility_draw(renderer, renderer->truth_seen, renderer->truth_depth, &params),
                       error)))
        return renderer;
    renderer_destroy(renderer);
    return NULL;
}

void renderer_destroy(struct renderer *renderer)
{
    free(renderer);
}

const struct rendered *renderer_results(const struct renderer *renderer)
{
    return &renderer->results;
}

/* To sample at +jitter, the projection moves the picture by -jitter. */
static void jitter_projection(struct matrix to_clip, vec2 jitter, const struct gpu_image *target,
                              mat4 *jittered)
{
    struct vector shift = {-2.0 * jitter.x / target->shape.width, -2.0 * jitter.y / target->shape.height, 0};
    matrix_to_columns(matrix_multiply(matrix_translation(shift), to_clip), jittered);
}

static void shade(const struct renderer *renderer, struct gpu_commands *commands,
                  const struct gpu_image *seen, const struct gpu_image *colour,
                  struct synth_shade_params params)
{
    params.size = (ivec2){colour->shape.width, colour->shape.height};
    gpu_dispatch(commands, &(struct gpu_dispatch){
                               .shader = &synth_shade_comp,
                               .width = params.size.x,
                               .height = params.size.y,
                               .constants = {[SHADE_GRID] = seen->shape.width / params.size.x,
                                             [SHADE_IS_FRAME] = colour == renderer->results.colour},
                               .bindings = {[SHADE_FRAME] = GPU_UNIFORMS(renderer->frame),
                                            [SHADE_VERTICES] = GPU_BUFFER(renderer->results.vertices),
                                            [SHADE_POSED] = GPU_BUFFER(renderer->posed),
                                            [SHADE_MATERIALS] = GPU_BUFFER(renderer->materials),
                                            [SHADE_TEXTURE] = GPU_BUFFER(renderer->texture),
                                            [SHADE_SHADOW] = GPU_SAMPLED(renderer->shadow),
                                            [SHADE_SEEN] = GPU_IMAGE(seen),
                                            [SHADE_COLOUR] = GPU_IMAGE(colour),
                                            [SHADE_GEOMETRY] = GPU_IMAGE(renderer->results.geometry),
                                            [SHADE_MOTION] = GPU_IMAGE(renderer->results.motion)},
                               GPU_PARAMS(params),
                           });
}

static void pose_vertices(const struct renderer *renderer, struct gpu_commands *commands, float gust)
{
    const struct synth_pose_params params = {renderer->scene->vertex_count, gust};
    gpu_dispatch(commands, &(struct gpu_dispatch){
                               .shader = &synth_pose_comp,
                               .width = params.count,
                               .bindings = {[POSE_VERTICES] = GPU_BUFFER(renderer->results.vertices),
                                            [POSE_JOINTS] = GPU_BUFFER(renderer->joints),
                                            [POSE_POSED] = GPU_BUFFER(renderer->posed)},
                               GPU_PARAMS(params),
                           });
}

void renderer_draw_frame(struct renderer *renderer, struct gpu_commands *commands,
                         const struct moment *moment, const double jitter[2],
                         const struct gpu_buffer *staging)
{
    ivec2 size = renderer->plan.size;
    scene_pose(renderer->scene, moment, staging->mapped);
    renderer->frame =
        scene_lighting(renderer->scene, moment, staging->mapped, size, renderer->shadow->shape.width);
    renderer->to_clip = viewpoint_to_clip(moment->now, (double)size.x / size.y);
    gpu_copy_buffer(commands, staging, 0, renderer->joints, 0, renderer->joints->size);
    pose_vertices(renderer, commands, moment->gust_now);

    const struct synth_visibility_params lamp = {renderer->frame.to_shadow};
    struct gpu_draw draw = visibility_draw(renderer, NULL, renderer->shadow, &lamp);
    gpu_draw(commands, renderer->shadow_raster, &draw);

    const struct synth_shade_params params = {.jitter = {(float)jitter[0], (float)jitter[1]}, .weight = 1};
    struct synth_velocity_view view = {
        .now = renderer->frame.to_clip_now,
        .before = renderer->frame.to_clip_before,
        .size = {(float)size.x, (float)size.y},
        .gust_now = moment->gust_now,
        .gust_before = moment->gust_before,
    };
    jitter_projection(renderer->to_clip, params.jitter, renderer->depth, &view.jittered);
    draw = velocity_draw(renderer, &view);
    gpu_draw(commands, renderer->velocity_raster, &draw);
    shade(renderer, commands, renderer->results.seen, renderer->results.colour, params);
}

/* The step of a rank-1 lattice of `count` points: near the golden section, which spreads them evenly, and
 * coprime, so that no two share a row. */
static int lattice_step(int count)
{
    for (int step = (int)lround(0.382 * count);; step++) {
        int a = count, b = step;
        while (b != 0) {
            int remainder = a % b;
            a = b;
            b = remainder;
        }
        if (a == 1)
            return step;
    }
}

void renderer_draw_truth(struct renderer *renderer, struct gpu_commands *commands)
{
    int samples = renderer->plan.truth_samples, grid = truth_grid(&renderer->plan);
    int passes = samples / (grid * grid), step = lattice_step(passes);
    for (int pass = 0; pass < passes; pass++) {
        vec2 jitter = {(float)((pass + 0.5) / passes - 0.5),
                       (float)((pass * step % passes + 0.5) / passes - 0.5)};
        struct synth_visibility_params view;
        jitter_projection(renderer->to_clip, jitter, renderer->truth_depth, &view.to_clip);
        struct gpu_draw draw = visibility_draw(renderer, renderer->truth_seen, renderer->truth_depth, &view);
        gpu_draw(commands, renderer->truth_raster, &draw);
        shade(renderer, commands, renderer->truth_seen, renderer->results.truth,
              (struct synth_shade_params){.jitter = jitter, .weight = 1 / (float)samples, .adds = pass > 0});
    }
}
