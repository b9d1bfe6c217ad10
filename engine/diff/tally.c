#include "engine/diff/tally.h"

#include "base/numbers.h"

bool readback_create(struct readback *readback, struct gpu_scope *scope, size_t size, struct error *error)
{
    readback->device = gpu_buffer_create(scope, size, GPU_MEMORY_DEVICE, error);
    readback->host = readback->device ? gpu_buffer_create(scope, size, GPU_MEMORY_HOST, error) : NULL;
    return readback->host != NULL;
}

void readback_record(const struct readback *readback, struct gpu_commands *commands)
{
    gpu_copy_buffer(commands, readback->device, 0, readback->host, 0, readback->host->size);
}

struct total tally_total(const struct readback *tallies, int width)
{
    struct total total = {.peak = -1};
    uint peak_index = 0;
    const struct tally *tally = tallies->host->mapped;
    for (size_t left = tallies->host->size / sizeof(*tally); left > 0; left--, tally++) {
        for (int i = 0; i < TALLY_SUMS; i++)
            total.sums[i] += tally->sums[i];
        if (tally->peak > total.peak || (tally->peak == total.peak && tally->peak_index < peak_index)) {
            total.peak = tally->peak;
            peak_index = tally->peak_index;
        }
    }
    total.place = (ivec2){(int)peak_index % width, (int)peak_index / width};
    return total;
}

bool map_create(struct map *map, struct gpu_scope *scope, ivec2 size, struct error *error)
{
    const struct gpu_image_shape shape = {.format = GPU_R32F, .width = size.x, .height = size.y};
    size_t bytes = sizeof(struct tally) * size.x * divide_up(size.y, TALLY_PIXELS);
    map->image = gpu_image_create(scope, shape, error);
    return map->image && readback_create(&map->tallies, scope, bytes, error);
}

void map_record_tally(const struct map *map, struct gpu_commands *commands)
{
    const struct diff_tally_params params = {{map->image->shape.width, map->image->shape.height}};
    gpu_dispatch(commands, &(struct gpu_dispatch){
                               .shader = &diff_tally_comp,
                               .width = params.size.x,
                               .height = divide_up(params.size.y, TALLY_PIXELS),
                               .bindings = {[DIFF_TALLY_MAP] = GPU_IMAGE(map->image),
                                            [DIFF_TALLY_TALLIES] = GPU_BUFFER(map->tallies.device)},
                               GPU_PARAMS(params),
                           });
    readback_record(&map->tallies, commands);
}

bool commands_flush(struct gpu_commands *commands, struct error *error)
{
    if (!gpu_submit(commands, error) || !gpu_wait(commands, error))
        return false;
    gpu_begin(commands);
    return true;
}
