#include "cli/command.h"
#include "cli/console.h"
#include "engine/synth/scene.h"
#include "engine/synth/synth.h"
#include "formats/convention.h"
#include "formats/exr.h"
#include "formats/limits.h"
#include "formats/sequence.h"

struct synth_command_settings {
    struct synth_settings job;
    bool list;
};

#define SETTINGS struct synth_command_settings
static const struct option SCENE_OPTIONS[] = {
    {OPTION_BOOL("list", list), .transient = true, .help = "Print the scenes, a name a line"},
    {OPTION_SIZE("size", job.width), .min = 1, .max = PICTURE_MAX_SIDE, .help = "Size of the frames"},
    {OPTION_INT("frames", job.frames), .min = 1, .max = SEQUENCE_MAX_FRAMES, .help = "Number of frames"},
    {OPTION_INT("seed", job.seed), .min = 0, .max = INFINITY,
     .help = "Picks layout, materials, light and camera move"},
    {OPTION_FLOAT("camera-speed", job.camera_speed), .min = 0, .max = 1000, .value = "PIXELS",
     .help = "Rough speed of the picture a frame, in place of the seed's; 0 holds the camera still"},
    {OPTION_BOOL("freeze", job.freeze), .help = "Stop everything but the camera"},
    {OPTION_INT("jitter-phases", job.jitter_phases), .min = 1, .max = SEQUENCE_MAX_FRAMES,
     .help = "Length of the Halton(2,3) sequence"},
    {0},
};

static const struct option TRUTH_OPTIONS[] = {
    {OPTION_INT("truth-samples", job.truth_samples), .min = 0, .max = SYNTH_MAX_TRUTH_SAMPLES,
     .help = "Samples a pixel; 0 writes no truth"},
    {OPTION_TEXT("truth-frames", job.truth_frames), .value = "LIST",
     .help = "Frames that get truth: all, none, or a list such as 1,12-13"},
    {OPTION_FLOAT("truth-scale", job.truth_scale), .min = 1, .max = 4,
     .help = "Size of truth over that of the frames, to score upscaling"},
    {0},
};

static const struct option FILE_OPTIONS[] = {
    {OPTION_PATH("output", job.folder), .letter = 'o', .value = "FOLDER",
     .help = "Where the capture goes; an earlier synthetic one there is replaced"},
    {OPTION_CHOICE("engine", job.engine), .choices = ENGINE_NAMES,
     .help = "Whose conventions motion, depth and the log follow"},
    {OPTION_CHOICE("exr-compression", job.compression), .choices = EXR_COMPRESSION_NAMES,
     .help = "Compression of the EXR files"},
    {OPTION_BOOL("multilayer", job.multilayer),
     .help = "Put a frame's buffers in its colour file, as layers"},
    {OPTION_BOOL("normal", job.normal), .help = "Leave out the normals"},
    {OPTION_BOOL("reactive", job.reactive), .help = "Leave out the reactive mask"},
    {OPTION_BOOL("overlay", job.overlay), .help = "Leave out the overlay of scenes that have one"},
    {0},
};
#undef SETTINGS

static void set_defaults(void *settings)
{
    *(struct synth_command_settings *)settings = (struct synth_command_settings){.job = SYNTH_DEFAULTS};
}

static void show_progress(int done, int total)
{
    console_progress("synth", done, total);
}

static bool synthesise(struct invocation *invocation, struct error *error)
{
    const struct synth_command_settings *settings = invocation->settings;
    if (settings->list) {
        for (int i = 0; scene_name(i); i++)
            console_print(stdout, STYLE_PLAIN, "%s\n", scene_name(i));
        return true;
    }
    if (invocation->operands.count == 0)
        return FAIL(error, ERROR_INPUT, "name a scene, as in `taa synth %s -o capture`; --list prints them",
                    scene_name(0));
    if (!settings->job.folder || !*settings->job.folder)
        return FAIL(error, ERROR_INPUT, "say where the capture goes, with -o FOLDER");

    struct synth *synth = synth_create(invocation->operands.items[0], &settings->job, error);
    struct gpu *gpu = synth ? invocation_open_device(invocation, error) : NULL;
    bool done = gpu && synth_run(synth, gpu, show_progress, error);
    console_progress_end();
    if (done)
        log_print(LOG_NOTE, "wrote %d frame%s to %s", settings->job.frames,
                  settings->job.frames == 1 ? "" : "s", settings->job.folder);
    gpu_close(gpu);
    synth_destroy(synth);
    return done;
}

const struct command SYNTH_COMMAND = {
    .name = "synth",
    .summary = "render a capture with ground truth",
    .usage = USAGE("SCENE -o FOLDER [options]", "--list"),
    .examples =
        (const struct example[]){
            {"Render a capture, with truth for its last frame", "taa synth plaza -o plaza --truth-frames 32"},
            {"Render a long one at 1080p, without truth",
             "taa synth arena -o arena --size 1920x1080 --frames 300 --truth-frames none"},
            {"See how a capture from Godot should look", "taa synth yard -o yard --engine godot --frames 8"},
            {0}},
    .sections = (const struct option_section[]){{.title = "Scene", .options = SCENE_OPTIONS},
                                                {.title = "Truth", .options = TRUTH_OPTIONS},
                                                {.title = "Files", .options = FILE_OPTIONS},
                                                {0}},
    .max_operands = 1,
    .operand_choice = scene_name,
    .settings_size = sizeof(struct synth_command_settings),
    .set_defaults = set_defaults,
    .run = synthesise,
};
