/* Formats, settings, and the layout that follows from them. */
#include <string.h>
#include <strings.h>

#include "base/numbers.h"
#include "engine/output_layout.h"
#include "formats/deflate.h"

const struct output_settings OUTPUT_DEFAULTS = {
    .tone_map = TONE_MAP_CLIP,
    .alpha = true,
    .effort = DEFLATE_FAST,
    .png_depth = OUTPUT_8_BIT,
    .exr_type = OUTPUT_EXR_HALF,
    .exr_compression = EXR_ZIP,
    .y4m_depth = OUTPUT_8_BIT,
    .y4m_chroma = OUTPUT_CHROMA_444,
    .y4m_range = OUTPUT_RANGE_LIMITED,
    .y4m_matrix = OUTPUT_BT601, /* Y4M cannot name its matrix, and this is the one that ffmpeg assumes */
    .fps = 30,
};

const char *const OUTPUT_FORMAT_NAMES[] = {
    [OUTPUT_PNG] = "png",
    [OUTPUT_EXR] = "exr",
    [OUTPUT_Y4M] = "y4m",
    [OUTPUT_RGB24] = "rgb24",
    [OUTPUT_RGBA] = "rgba",
    [OUTPUT_RGB48] = "rgb48le",
    [OUTPUT_PLANAR_FLOAT] = "gbrpf32le",
    [OUTPUT_PLANAR_FLOAT_ALPHA] = "gbrapf32le",
    [OUTPUT_FLOAT] = "rgbf32le",
    NULL,
};
const char *const OUTPUT_CONTENT_NAMES[] = {
    [CONTENT_PICTURE] = "picture",
    [CONTENT_MOTION] = "motion",
    [CONTENT_REJECTION] = "rejection",
    [CONTENT_WEIGHT] = "weight",
    [CONTENT_TILE_MAX] = "tile-max",
    [CONTENT_NEIGHBOUR_MAX] = "neighbour-max",
    NULL,
};
const char *const OUTPUT_TONE_MAP_NAMES[] = {"clip", "reinhard", "aces", "agx", NULL};
const char *const OUTPUT_PNG_DEPTH_NAMES[] = {"8", "16", NULL};
const char *const OUTPUT_EXR_TYPE_NAMES[] = {"half", "float", NULL};
const char *const OUTPUT_Y4M_DEPTH_NAMES[] = {"8", "10", NULL};
const char *const OUTPUT_Y4M_CHROMA_NAMES[] = {"444", "420", NULL};
const char *const OUTPUT_Y4M_RANGE_NAMES[] = {"limited", "full", NULL};
const char *const OUTPUT_Y4M_MATRIX_NAMES[] = {"bt601", "bt709", NULL};

bool output_format_from_path(const char *path, enum output_format *format)
{
    const char *dot = strrchr(path, '.');
    for (enum output_format candidate = OUTPUT_PNG; dot && candidate <= OUTPUT_Y4M; candidate++) {
        if (strcasecmp(dot + 1, OUTPUT_FORMAT_NAMES[candidate]) == 0) {
            *format = candidate;
            return true;
        }
    }
    return false;
}

bool output_is_stream(enum output_format format)
{
    return format != OUTPUT_PNG && format != OUTPUT_EXR;
}

static struct output_layout samples_of(const struct output_plan *plan)
{
    const struct output_settings *settings = &plan->settings;
    bool is_picture = plan->content == CONTENT_PICTURE;
    bool is_for_display = plan->format == OUTPUT_PNG || plan->format == OUTPUT_RGBA;
    bool has_alpha =
        is_picture && plan->has_alpha && settings->alpha && !(is_for_display && plan->has_false_alpha);
    int colours = has_alpha ? 4 : 3;
    int raw_values = plan->content == CONTENT_WEIGHT ? 1 : 2;
    const struct {
        int signal, sample, channels;
        bool is_planar;
    } formats[OUTPUT_FORMAT_COUNT] = {
        [OUTPUT_PNG] = {SIGNAL_SRGB, settings->png_depth == OUTPUT_DEEP ? SAMPLE_16_HIGH_FIRST : SAMPLE_8,
                        colours, false},
        [OUTPUT_EXR] = {SIGNAL_LINEAR,
                        is_picture && settings->exr_type == OUTPUT_EXR_HALF ? SAMPLE_HALF : SAMPLE_FLOAT,
                        is_picture ? colours : raw_values, true},
        [OUTPUT_Y4M] = {SIGNAL_YCBCR, settings->y4m_depth == OUTPUT_DEEP ? SAMPLE_16 : SAMPLE_8, 3, true},
        [OUTPUT_RGB24] = {SIGNAL_SRGB, SAMPLE_8, 3, false},
        [OUTPUT_RGBA] = {SIGNAL_SRGB, SAMPLE_8, 4, false},
        [OUTPUT_RGB48] = {SIGNAL_SRGB, SAMPLE_16, 3, false},
        [OUTPUT_PLANAR_FLOAT] = {SIGNAL_LINEAR, SAMPLE_FLOAT, 3, true},
        [OUTPUT_PLANAR_FLOAT_ALPHA] = {SIGNAL_LINEAR, SAMPLE_FLOAT, 4, true},
        [OUTPUT_FLOAT] = {SIGNAL_LINEAR, SAMPLE_FLOAT, 3, false},
    };
    int channels = formats[plan->format].channels;
    return (struct output_layout){
        .signal = formats[plan->format].signal,
        .sample = formats[plan->format].sample,
        .channels = channels,
        .keeps_alpha = has_alpha && channels == 4,
        .is_subsampled = plan->format == OUTPUT_Y4M && settings->y4m_chroma == OUTPUT_CHROMA_420,
        .plane_count = formats[plan->format].is_planar ? channels : 1,
    };
}

ivec2 output_channel_size(const struct output_plan *plan, const struct output_layout *layout, int channel)
{
    int step = layout->is_subsampled && channel > 0 ? 2 : 1;
    return (ivec2){divide_up(plan->size.x, step), divide_up(plan->size.y, step)};
}

struct output_layout output_layout_of(const struct output_plan *plan)
{
    struct output_layout layout = samples_of(plan);
    size_t sample_size = layout.sample == SAMPLE_8 ? 1 : layout.sample == SAMPLE_FLOAT ? 4 : 2;
    size_t pixel_size = sample_size * layout.channels / layout.plane_count;
    for (int i = 0; i < layout.plane_count; i++) {
        ivec2 size = output_channel_size(plan, &layout, i);
        size_t pixels = (size_t)size.x * size.y;
        layout.planes[i] = (struct output_plane){layout.size, pixels * pixel_size};
        layout.size += align_up(align_up(pixels, OUTPUT_PIXELS_EACH) * pixel_size, 256);
    }
    return layout;
}

size_t output_packed_size(const struct output_plan *plan)
{
    return output_layout_of(plan).size;
}

struct output_settings output_effective_settings(const struct output_plan *plan)
{
    const struct output_settings *given = &plan->settings;
    struct output_settings used = OUTPUT_DEFAULTS;
    struct output_layout layout = samples_of(plan);
    bool is_picture = plan->content == CONTENT_PICTURE;
    if (is_picture && plan->has_alpha)
        used.alpha = layout.keeps_alpha;
    if (is_picture && layout.signal != SIGNAL_LINEAR) {
        used.exposure = given->exposure;
        used.tone_map = given->tone_map;
    }
    if (plan->format == OUTPUT_PNG) {
        used.png_depth = given->png_depth;
        used.effort = given->effort;
    } else if (plan->format == OUTPUT_EXR) {
        /* Debug values stay exact: in float, and never under a lossy compression. */
        if (is_picture)
            used.exr_type = given->exr_type;
        if (is_picture || given->exr_compression <= EXR_PIZ)
            used.exr_compression = given->exr_compression;
        if (used.exr_compression == EXR_ZIP || used.exr_compression == EXR_ZIPS)
            used.effort = given->effort;
    } else if (plan->format == OUTPUT_Y4M) {
        used.y4m_depth = given->y4m_depth;
        used.y4m_chroma = given->y4m_chroma;
        used.y4m_range = given->y4m_range;
        used.y4m_matrix = given->y4m_matrix;
        used.fps = given->fps;
    }
    return used;
}
