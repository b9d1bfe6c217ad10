#include "engine/diff/exposures.h"

#include <math.h>
#include <string.h>

#include "base/numbers.h"
#include "shaders/diff_histogram.h"

/* The light that the tone curve of diff_flip_rows.comp shows as 0.85. */
static const float BRIGHT = 2.1188723F;

bool histogram_create(struct readback *histogram, struct gpu_scope *scope, struct error *error)
{
    return readback_create(histogram, scope, HISTOGRAM_BINS * sizeof(uint32_t), error);
}

static bool count(const struct readback *histogram, struct gpu_commands *commands,
                  const struct gpu_image *picture, ivec2 chosen, struct error *error)
{
    const struct diff_histogram_params params = {{picture->shape.width, picture->shape.height}, chosen};
    gpu_zero_buffer(commands, histogram->device, 0, histogram->device->size);
    gpu_dispatch(commands, &(struct gpu_dispatch){
                               .shader = &diff_histogram_comp,
                               .width = params.size.x,
                               .height = divide_up(params.size.y, HISTOGRAM_STRIP),
                               .bindings = {[DIFF_HISTOGRAM_PICTURE] = GPU_IMAGE(picture),
                                            [DIFF_HISTOGRAM_COUNTS] = GPU_BUFFER(histogram->device)},
                               GPU_PARAMS(params),
                           });
    readback_record(histogram, commands);
    return commands_flush(commands, error);
}

/* The bin of the pixel with this rank; the rank becomes the pixel's rank within the bin. */
static int find_bin(const uint32_t *counts, int bin_count, uint32_t *rank)
{
    int bin = 0;
    for (; bin < bin_count - 1 && *rank >= counts[bin]; bin++)
        *rank -= counts[bin];
    return bin;
}

/* The exposure that makes the luminance with these bits bright. */
static float exposure_for(int high_bits, int low_bits)
{
    uint32_t bits = (uint32_t)high_bits << HISTOGRAM_LOW_BITS | (uint32_t)low_bits;
    float luminance;
    memcpy(&luminance, &bits, sizeof(luminance));
    return log2f(BRIGHT) - log2f(luminance);
}

bool exposures_find(const struct readback *histogram, struct gpu_commands *commands,
                    const struct gpu_image *picture, struct exposures *exposures, struct error *error)
{
    *exposures = (struct exposures){0};
    const uint32_t *counts = histogram->host->mapped;
    if (!count(histogram, commands, picture, (ivec2){-1, -1}, error))
        return false;
    uint32_t pixels = (uint32_t)picture->shape.width * (uint32_t)picture->shape.height;
    uint32_t black = counts[0];
    if (black == pixels)
        return true;

    uint32_t top_rank = pixels - 1;
    uint32_t median_rank = black > pixels / 2 ? black + (pixels - black) / 2 : pixels / 2;
    int top = find_bin(counts, HISTOGRAM_BINS, &top_rank);
    int median = find_bin(counts, HISTOGRAM_BINS, &median_rank);
    if (!count(histogram, commands, picture, (ivec2){top, median}, error))
        return false;

    const int half = HISTOGRAM_BINS / 2;
    exposures->first = exposure_for(top, find_bin(counts, half, &top_rank));
    exposures->last = exposure_for(median, find_bin(counts + (median == top ? 0 : half), half, &median_rank));
    exposures->count = CLAMP((int)ceilf(exposures->last - exposures->first), 2, MAX_EXPOSURES);
    return true;
}
