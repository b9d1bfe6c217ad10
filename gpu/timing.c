/* GPU time by pass, from timestamp queries. */
#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"
#include "gpu/internal.h"

static bool can_time(const struct gpu_commands *commands)
{
    return commands->timestamps && commands->timed_count < GPU_MAX_TIMED_COMMANDS;
}

static void write_timestamp(struct gpu_commands *commands, uint32_t query)
{
    vkCmdWriteTimestamp2(commands->buffer, VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT, commands->timestamps, query);
}

void gpu_time_begin(struct gpu_commands *commands, const char *name)
{
    if (!can_time(commands))
        return;
    commands->timed[commands->timed_count] = name;
    write_timestamp(commands, 2 * commands->timed_count);
}

void gpu_time_end(struct gpu_commands *commands)
{
    if (can_time(commands))
        write_timestamp(commands, 2 * commands->timed_count++ + 1);
}

static void add_sample(struct gpu *gpu, const char *name, double ms)
{
    int row = 0;
    while (row < gpu->timing_count && strcmp(gpu->timings[row].timing.name, name) != 0)
        row++;
    if (row == GPU_MAX_TIMINGS)
        return;
    struct gpu_timing_record *record = &gpu->timings[row];
    if (row == gpu->timing_count) {
        record->timing = (struct gpu_timing){.name = name};
        gpu->timing_count++;
    }
    record->latest_ms[record->timing.count++ % GPU_TIMING_SAMPLES] = (float)ms;
    record->timing.total_ms += ms;
}

bool gpu_time_collect(struct gpu_commands *commands, struct error *error)
{
    struct gpu *gpu = commands->gpu;
    uint32_t count = commands->timed_count;
    commands->timed_count = 0;
    if (!count)
        return true;
    uint64_t ticks[GPU_MAX_TIMED_COMMANDS][2];
    if (!VK_TRY(error, vkGetQueryPoolResults, gpu->device, commands->timestamps, 0, 2 * count, sizeof ticks,
                ticks, sizeof(uint64_t), VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT))
        return false;
    pthread_mutex_lock(&gpu->timing_lock);
    for (uint32_t i = 0; i < count; i++)
        if (ticks[i][1] >= ticks[i][0]) /* else a narrow counter wrapped */
            add_sample(gpu, commands->timed[i],
                       (double)(ticks[i][1] - ticks[i][0]) * gpu->limits.timestampPeriod * 1e-6);
    pthread_mutex_unlock(&gpu->timing_lock);
    return true;
}

static int compare_floats(const void *left, const void *right)
{
    float a = *(const float *)left;
    float b = *(const float *)right;
    return (a > b) - (a < b);
}

int gpu_take_timings(struct gpu *gpu, struct gpu_timing timings[GPU_MAX_TIMINGS])
{
    pthread_mutex_lock(&gpu->timing_lock);
    int count = gpu->timing_count;
    for (int row = 0; row < count; row++) {
        struct gpu_timing_record *record = &gpu->timings[row];
        size_t samples = MIN(record->timing.count, GPU_TIMING_SAMPLES);
        qsort(record->latest_ms, samples, sizeof(float), compare_floats);
        timings[row] = record->timing;
        timings[row].median_ms = record->latest_ms[samples / 2];
    }
    gpu->timing_count = 0;
    pthread_mutex_unlock(&gpu->timing_lock);
    return count;
}
