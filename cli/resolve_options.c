#include "cli/resolve_options.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "cli/capture_options.h"
#include "formats/deflate.h"

void resolve_request_set_defaults(void *settings)
{
    struct resolve_request *request = settings;
    *request = (struct resolve_request){.job = resolve_defaults(), .format = RESOLVE_FORMAT_FROM_NAME};
}

void resolve_request_apply_preset(void *settings)
{
    struct resolve_request *request = settings;
    if (request->preset == PRESET_TEXTBOOK)
        request->job.resolver = RESOLVER_TEXTBOOK;
}

/* An extension that names a format wins, so that one run can fill a pipe and write files. */
static struct resolve_target target_of(const struct resolve_request *request, const char *pattern,
                                       int content)
{
    enum output_format named;
    int format = output_format_from_path(pattern, &named) ? (int)named : request->format;
    return (struct resolve_target){.pattern = pattern, .content = content, .format = format};
}

struct resolve_target *resolve_request_targets(const struct resolve_request *request, int *count)
{
    struct resolve_target *targets = memory_zeroed(request->outputs.count + CONTENT_COUNT, sizeof *targets);
    *count = 0;
    for (int i = 0; i < request->outputs.count; i++)
        targets[(*count)++] = target_of(request, request->outputs.items[i], CONTENT_PICTURE);
    for (int content = 0; content < CONTENT_COUNT; content++) {
        if (request->debug_outputs[content])
            targets[(*count)++] = target_of(request, request->debug_outputs[content], content);
    }
    return targets;
}

/* ---- What each option needs in order to take effect ---- */

static const struct resolver_settings *resolver_of(const void *settings)
{
    return &((const struct resolve_request *)settings)->job.resolver;
}

static const char *offline(const void *settings)
{
    return resolver_of(settings)->mode == RESOLVER_OFFLINE ? NULL : "--mode offline";
}

static const char *realtime(const void *settings)
{
    return resolver_of(settings)->mode == RESOLVER_REALTIME ? NULL : "--mode realtime";
}

static const char *realtime_and(const void *settings, bool holds, const char *lacks)
{
    return realtime(settings) || holds ? realtime(settings) : lacks;
}

static const char *offline_to_scale(const void *settings)
{
    return resolver_of(settings)->scale == 1 ? NULL : offline(settings);
}

static const char *realtime_for_preset(const void *settings)
{
    const struct resolve_request *request = settings;
    return request->preset == PRESET_DEFAULT ? NULL : realtime(settings);
}

static const char *rectification(const void *settings)
{
    return realtime_and(settings, resolver_of(settings)->rectify != RECTIFY_OFF,
                        "--rectify clamp, clip or variance");
}

static const char *variance_box(const void *settings)
{
    return realtime_and(settings, resolver_of(settings)->rectify == RECTIFY_VARIANCE, "--rectify variance");
}

static const char *depth_rejection(const void *settings)
{
    return realtime_and(settings, resolver_of(settings)->depth_rejection, "--depth-rejection");
}

static const char *normal_rejection(const void *settings)
{
    return realtime_and(settings, resolver_of(settings)->normal_rejection, "--normal-rejection");
}

static const char *late_start(const void *settings)
{
    const struct resolve_settings *job = &((const struct resolve_request *)settings)->job;
    return realtime_and(settings, job->frames || job->chunk || job->resume, "--frames, --chunk or --resume");
}

static const char *motion_blur(const void *settings)
{
    const struct resolve_request *request = settings;
    return request->job.blur.shutter > 0 ? NULL : "--motion-blur";
}

static const char *blur_tiles(const void *settings)
{
    const struct resolve_request *request = settings;
    bool are_shown =
        request->debug_outputs[CONTENT_TILE_MAX] || request->debug_outputs[CONTENT_NEIGHBOUR_MAX];
    return are_shown ? NULL : motion_blur(settings);
}

/* `formats` has a bit for each. A missing output or format passes, since it gets a better message later. */
static bool writes(const struct resolve_request *request, unsigned formats)
{
    int count;
    struct resolve_target *targets = resolve_request_targets(request, &count);
    bool found = count == 0;
    for (int i = 0; i < count; i++)
        found |= targets[i].format == RESOLVE_FORMAT_FROM_NAME || formats >> targets[i].format & 1;
    free(targets);
    return found;
}

static const char *output_in_format(const void *settings)
{
    const struct resolve_request *request = settings;
    return request->format == RESOLVE_FORMAT_FROM_NAME || writes(request, 1U << request->format)
               ? NULL
               : "-o -, or an output whose extension does not name another format";
}

static const char *png_output(const void *settings)
{
    return writes(settings, 1U << OUTPUT_PNG) ? NULL : "a PNG output";
}

static const char *exr_output(const void *settings)
{
    return writes(settings, 1U << OUTPUT_EXR) ? NULL : "an EXR output";
}

static const char *y4m_output(const void *settings)
{
    return writes(settings, 1U << OUTPUT_Y4M) ? NULL : "a Y4M output";
}

static const char *deflated_output(const void *settings)
{
    int compression = ((const struct resolve_request *)settings)->job.output.exr_compression;
    unsigned exr = compression == EXR_ZIP || compression == EXR_ZIPS ? 1U << OUTPUT_EXR : 0;
    return writes(settings, 1U << OUTPUT_PNG | exr) ? NULL : "a PNG output, or an EXR output in zip or zips";
}

static const char *display_output(const void *settings)
{
    unsigned linear =
        1U << OUTPUT_EXR | 1U << OUTPUT_PLANAR_FLOAT | 1U << OUTPUT_PLANAR_FLOAT_ALPHA | 1U << OUTPUT_FLOAT;
    struct resolve_request pictures = *(const struct resolve_request *)settings;
    memset(pictures.debug_outputs, 0, sizeof pictures.debug_outputs); /* they have a fixed scale */
    return writes(&pictures, ~linear) ? NULL : "a PNG, Y4M or raw integer output (floats stay scene-linear)";
}

/* ---- The rows ---- */

#define SETTINGS struct resolve_request

static const struct option MAIN_OPTIONS[] = {
    {OPTION_LIST("output", outputs), .letter = 'o', .value = "PATTERN", .is_path = true,
     .help = "Where frames go; may be repeated. #### or %04d is the frame number and " RESOLVE_SHOT_FIELD
             " the capture's name; .png, .exr or .y4m picks the format; - is standard output"},
    {OPTION_CHOICE("mode", job.resolver.mode),
     .choices = CHOICES([RESOLVER_REALTIME] = "realtime", [RESOLVER_OFFLINE] = "offline"),
     .help = "Use past frames only, as a game does, or also future ones for a cleaner picture"},
    {OPTION_CHOICE("preset", preset), .needs = realtime_for_preset,
     .choices = CHOICES([PRESET_DEFAULT] = "default", [PRESET_TEXTBOOK] = "textbook"),
     .help = "Starting values for the real-time options; textbook is plain TAA, to compare against"},
    {OPTION_FLOAT("sharpen", job.sharpen.amount), .min = 0, .max = 1,
     .help = "Contrast-adaptive sharpening after the resolve; 0 is off"},
    {OPTION_FLOAT("motion-blur", job.blur.shutter), .value = "SHUTTER", .min = 0, .max = 2,
     .help = "The part of the frame interval that is exposed, centred; 0.5 is 180 degrees and 0 is off"},
    {OPTION_FLOAT("reactive-scale", job.resolver.reactive_scale), .min = 0, .max = 4,
     .help = "Multiplies the reactive mask"},
    {OPTION_BOOL("check", job.check),
     .help = "Take the conventions as given, without testing them on the pixels"},
    {OPTION_PATH("report", report), .transient = true,
     .help = "Write the settings, device, results and times as JSON; - is standard output"},
    {0},
};

static const struct option RANGE_OPTIONS[] = {
    {OPTION_TEXT("frames", job.frames), .value = "A-B",
     .help = "Write only frames A to B (or A, or A- to the end), with the bytes of a whole run"},
    {OPTION_TEXT("chunk", job.chunk), .value = "I/N",
     .help = "Write only the Ith of N near-equal parts of those frames, counting from 1"},
    {OPTION_INT("preroll", job.preroll), .min = 0, .max = INT_MAX, .needs = late_start,
     .help = "Replay at most N frames before the first one written: faster, but no longer exact"},
    {OPTION_BOOL("resume", job.resume), .help = "Keep the files that are already what this run would write"},
    {OPTION_BOOL("dry-run", dry_run), .transient = true,
     .help = "Check the options, logs, file lists and output names, then stop before any pixel is read"},
    {OPTION_PATH("folder", job.folder), .value = "FOLDER",
     .help = "Where the files are when the log comes on standard input; without it, the working folder"},
    {OPTION_BOOL("print-files", print_files), .transient = true,
     .help = "Print each file's name on standard output once it is whole"},
    {OPTION_BOOL("print0", print0), .transient = true,
     .help = "The same with a zero byte after each name, for xargs -0"},
    {0},
};

static const struct option OUTPUT_OPTIONS[] = {
    {OPTION_CHOICE("format", format), .choices = OUTPUT_FORMAT_NAMES, .needs = output_in_format,
     .help = "The format of -o - and of outputs whose extension names none; raw ones have ffmpeg's names"},
    {OPTION_FLOAT("exposure", job.output.exposure), .value = "STOPS", .min = -32, .max = 32,
     .needs = display_output, .help = "Brighten before tone mapping; EXR and raw floats stay as they are"},
    {OPTION_CHOICE("tone-map", job.output.tone_map), .choices = OUTPUT_TONE_MAP_NAMES,
     .needs = display_output, .help = "How PNG, Y4M and raw integers show values above 1"},
    {OPTION_BOOL("alpha", job.output.alpha), .help = "Write no alpha, even if the capture has it"},
    {OPTION_CHOICE("effort", job.output.effort), .choices = DEFLATE_EFFORT_NAMES, .needs = deflated_output,
     .help = "Trades time for size in PNG, and in EXR with zip or zips"},
    {OPTION_CHOICE("png-depth", job.output.png_depth), .value = "BITS", .choices = OUTPUT_PNG_DEPTH_NAMES,
     .needs = png_output, .help = "Bits a channel in PNG"},
    {OPTION_CHOICE("exr-type", job.output.exr_type), .choices = OUTPUT_EXR_TYPE_NAMES, .needs = exr_output,
     .help = "The type of EXR channels"},
    {OPTION_CHOICE("exr-compression", job.output.exr_compression), .choices = EXR_COMPRESSION_NAMES,
     .needs = exr_output, .help = "The compression of EXR files"},
    {OPTION_CHOICE("y4m-depth", job.output.y4m_depth), .value = "BITS", .choices = OUTPUT_Y4M_DEPTH_NAMES,
     .needs = y4m_output, .help = "Bits a channel in Y4M"},
    {OPTION_CHOICE("y4m-chroma", job.output.y4m_chroma), .choices = OUTPUT_Y4M_CHROMA_NAMES,
     .needs = y4m_output, .help = "Y4M's chroma sampling"},
    {OPTION_CHOICE("y4m-range", job.output.y4m_range), .choices = OUTPUT_Y4M_RANGE_NAMES, .needs = y4m_output,
     .help = "Y4M's range of values"},
    {OPTION_CHOICE("y4m-matrix", job.output.y4m_matrix), .choices = OUTPUT_Y4M_MATRIX_NAMES,
     .needs = y4m_output, .help = "Y4M's colour matrix"},
    {OPTION_FLOAT("fps", job.output.fps), .value = "RATE", .min = 0.001, .max = 10000, .needs = y4m_output,
     .help = "The frame rate in Y4M's header; without it, the log's if it has one"},
    {0},
};

static const struct option OFFLINE_OPTIONS[] = {
    {OPTION_FLOAT("scale", job.resolver.scale), .value = "FACTOR", .min = 1, .max = 3,
     .needs = offline_to_scale, .help = "Rebuild a larger picture from the same samples"},
    {OPTION_INT("window", job.resolver.window), .min = 1, .max = RESOLVER_MAX_WINDOW, .needs = offline,
     .help = "Frames used on each side of the one being rebuilt"},
    {0},
};

static const struct option REALTIME_OPTIONS[] = {
    {OPTION_CHOICE("dilation", job.resolver.dilation), .needs = realtime,
     .choices = CHOICES([DILATION_OFF] = "off", [DILATION_CROSS] = "cross", [DILATION_3X3] = "3x3",
                        [DILATION_EDGES] = "edges"),
     .help =
         "The neighbours among which the closest one's motion is followed; edges is 3x3 at depth edges only"},
    {OPTION_CHOICE("history-filter", job.resolver.history_filter), .needs = realtime,
     .choices = CHOICES([HISTORY_BILINEAR] = "bilinear", [HISTORY_CATMULL_ROM] = "catmull-rom",
                        [HISTORY_LANCZOS] = "lanczos"),
     .help = "How history is resampled"},
    {OPTION_CHOICE("rectify", job.resolver.rectify), .needs = realtime,
     .choices = CHOICES([RECTIFY_OFF] = "off", [RECTIFY_CLAMP] = "clamp", [RECTIFY_CLIP] = "clip",
                        [RECTIFY_VARIANCE] = "variance"),
     .help = "How history is held to the colours around the pixel"},
    {OPTION_CHOICE("rectify-space", job.resolver.rectify_space), .needs = rectification,
     .choices = CHOICES([SPACE_RGB] = "rgb", [SPACE_YCOCG] = "ycocg", [SPACE_ICTCP] = "ictcp"),
     .help = "The colour space in which it is held"},
    {OPTION_FLOAT("gamma", job.resolver.gamma), .min = 0.25, .max = 8, .needs = variance_box,
     .help = "Half the width of the variance box, in standard deviations"},
    {OPTION_BOOL("depth-rejection", job.resolver.depth_rejection), .needs = realtime,
     .help = "Keep history that a nearer surface hid"},
    {OPTION_FLOAT("depth-tolerance", job.resolver.depth_tolerance), .min = 0, .max = 1,
     .needs = depth_rejection,
     .help = "The relative difference in depth taken as one surface; slope widens it"},
    {OPTION_BOOL("normal-rejection", job.resolver.normal_rejection), .needs = realtime,
     .help = "Keep history whose surface faced another way"},
    {OPTION_FLOAT("normal-tolerance", job.resolver.normal_tolerance), .value = "DEGREES", .min = 1,
     .max = 180, .needs = normal_rejection, .help = "The angle between normals taken as one surface"},
    {OPTION_CHOICE("weights", job.resolver.weights), .needs = realtime,
     .choices = CHOICES([WEIGHTS_LEARNED] = "learned", [WEIGHTS_FIXED] = "fixed"),
     .help = "What sets the new frame's share: a small network with the three blend options as a floor, "
             "or those options alone"},
    {OPTION_FLOAT("blend", job.resolver.blend), .min = 0, .max = 1, .needs = realtime,
     .help = "The least share of the new frame"},
    {OPTION_FLOAT("velocity-blend", job.resolver.velocity_blend), .min = 0, .max = 1, .needs = realtime,
     .help = "The share added for each pixel a frame of motion"},
    {OPTION_FLOAT("luminance-blend", job.resolver.luminance_blend), .min = 0, .max = 1, .needs = realtime,
     .help = "The share added where history is wholly off in luminance"},
    {OPTION_BOOL("hdr-weights", job.resolver.hdr_weights), .needs = realtime,
     .help = "Compare and rectify colours as they are, not on a compressed scale"},
    {0},
};

static const struct option BLUR_OPTIONS[] = {
    {OPTION_INT("blur-tile", job.blur.tile_size), .value = "PIXELS", .min = 2, .max = 128,
     .needs = blur_tiles, .help = "The side of TileMax's tiles"},
    {OPTION_INT("blur-reach", job.blur.reach), .value = "TILES", .min = 1, .max = 8, .needs = blur_tiles,
     .help = "How far a streak may reach on each side of its pixel"},
    {OPTION_INT("blur-samples", job.blur.samples), .min = 4, .max = 256, .needs = motion_blur,
     .help = "The most samples for one pixel; short streaks take fewer"},
    {0},
};

#define DEBUG_OPTION(name, content) OPTION_PATH("debug-" name, debug_outputs[content]), .value = "PATTERN"

static const struct option DEBUG_OPTIONS[] = {
    {DEBUG_OPTION("motion", CONTENT_MOTION), .help = "Write the dilated motion that was followed"},
    {DEBUG_OPTION("rejection", CONTENT_REJECTION),
     .help = "Write where other frames were distrusted, and why"},
    {DEBUG_OPTION("weight", CONTENT_WEIGHT), .help = "Write the share of each pixel that other frames gave"},
    {DEBUG_OPTION("tile-max", CONTENT_TILE_MAX), .help = "Write the fastest motion in each blur tile"},
    {DEBUG_OPTION("neighbour-max", CONTENT_NEIGHBOUR_MAX),
     .help = "Write the fastest motion that reaches each blur tile"},
    {0},
};

const struct option_section RESOLVE_SECTIONS[] = {
    {.title = "Main options", .options = MAIN_OPTIONS},
    {.title = "Ranges and pipelines", .options = RANGE_OPTIONS},
    {.title = "Output formats", .options = OUTPUT_OPTIONS},
    {.title = "Offline mode", .options = OFFLINE_OPTIONS},
    {.title = "Real-time mode", .options = REALTIME_OPTIONS},
    {.title = "Motion blur", .options = BLUR_OPTIONS},
    {.title = "Debug sequences", .options = DEBUG_OPTIONS},
    CAPTURE_SECTIONS(offsetof(struct resolve_request, job.capture)),
    {0},
};
