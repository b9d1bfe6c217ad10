#include "engine/synth/files.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/memory.h"
#include "formats/exr_write.h"
#include "formats/fingerprint.h"
#include "formats/sequence.h"
#include "shaders/planes.h"
#include "shaders/synth_pack.h"

/* In every file, so that a later run knows which it may replace. */
static const char SIGNATURE[] = "synth";
static const double FAR_PLANE = 2000;

static const char *sheet_name(int sheet)
{
    return sheet == SHEET_TRUTH ? "truth" : BUFFER_NAMES[sheet];
}

static struct convention convention_for(int engine)
{
    struct convention convention = CONVENTION_DEFAULTS;
    convention_apply_preset(&convention, &ENGINE_PRESETS[engine], ORIGIN_LOG);
    /* Where the preset only guesses, the log states what was done. */
    for (int field = 0; field < CONVENTION_FIELD_COUNT; field++)
        if (convention.origin[field] == ORIGIN_RECOGNISED)
            convention.origin[field] = ORIGIN_LOG;
    return convention;
}

struct synth_files synth_files_plan(const struct synth_settings *settings, const struct render_plan *plan,
                                    size_t reserved)
{
    struct synth_files files = {.settings = settings,
                                .convention = convention_for(settings->engine),
                                .size = align_up(reserved, PLANE_ALIGNMENT)};
    const char *const channels[SHEET_COUNT] = {
        [BUFFER_COLOUR] = "RGB",
        [BUFFER_DEPTH] = "Z",
        [BUFFER_MOTION] = "RG",
        [BUFFER_NORMAL] = settings->normal ? "RGB" : NULL,
        [BUFFER_REACTIVE] = settings->reactive ? "Y" : NULL,
        [BUFFER_OVERLAY] = plan->has_overlay ? "RGBA" : NULL,
        [SHEET_TRUTH] = plan->truth_samples ? "RGB" : NULL,
    };
    /* Half floats are too coarse around a bias. */
    bool motion_is_biased =
        convention_motion_decoding(&files.convention, plan->size.x, plan->size.y).bias[0] != 0;
    for (int i = 0; i < SHEET_COUNT; i++) {
        struct sheet *sheet = &files.sheets[i];
        *sheet = (struct sheet){
            .name = sheet_name(i),
            .channels = channels[i],
            .type = i == BUFFER_DEPTH || (i == BUFFER_MOTION && motion_is_biased) ? EXR_FLOAT : EXR_HALF,
            .size = i == SHEET_TRUTH ? plan->truth_size : plan->size,
            .offset = files.size,
        };
        sheet->plane_size = plane_bytes(sheet->type, sheet->size.x, sheet->size.y);
        files.size += channels[i] ? strlen(channels[i]) * sheet->plane_size : 0;
    }
    return files;
}

static char *log_path(const char *folder)
{
    return memory_printf("%s/camera.json", folder);
}

static bool refuse_foreign(const char *path, struct error *error)
{
    return FAIL(error, ERROR_INPUT,
                "%s is not from an earlier taa synth, and would be overwritten or taken as part of "
                "the capture; give -o another folder",
                path);
}

static bool is_sheet(const char *file_name)
{
    for (int i = 0; i < SHEET_COUNT; i++) {
        size_t length = strlen(sheet_name(i));
        if (strncmp(file_name, sheet_name(i), length) == 0 && strcmp(file_name + length, ".") == 0)
            return true;
    }
    return false;
}

static bool delete_file(const char *path, struct error *error)
{
    return unlink(path) == 0 || FAIL_ERRNO(error, ERROR_INPUT, "cannot replace %s", path);
}

static bool clear_sequence(const struct sequence *sequence, bool remove, int *own_count, struct error *error)
{
    const char *name = basename(sequence->pattern.prefix);
    bool has_our_name = is_sheet(name) && strcmp(sequence->pattern.suffix, ".exr") == 0;
    if (!has_our_name && buffer_named_by(name, NULL) >= BUFFER_COUNT)
        return true;
    bool ok = true;
    for (int i = 0; ok && i < sequence->count; i++) {
        char *path = sequence_path(sequence, sequence->numbers[i]);
        ok = has_our_name && fingerprint_matches(path, SIGNATURE) ? !remove || delete_file(path, error)
                                                                  : refuse_foreign(path, error);
        free(path);
    }
    *own_count += sequence->count;
    return ok;
}

static bool clear_folder(const char *folder, bool remove, struct error *error)
{
    struct sequence_list list = {0};
    char *log = log_path(folder);
    bool has_log = access(log, F_OK) == 0;
    /* The log goes first, so that a capture half deleted never looks whole. */
    bool ok = (!remove || !has_log || delete_file(log, error)) &&
              (access(folder, F_OK) != 0 ||
               sequence_list_folder(&list, folder, (const char *const[]){".exr", NULL}, error));
    int own_count = 0;
    for (int i = 0; ok && i < list.count; i++)
        ok = clear_sequence(&list.sequences[i], remove, &own_count, error);
    if (ok && has_log && own_count == 0)
        ok = refuse_foreign(log, error);
    sequence_list_destroy(&list);
    free(log);
    return ok;
}

bool synth_files_check_folder(const char *folder, struct error *error)
{
    return clear_folder(folder, false, error);
}

bool synth_files_clear_folder(const char *folder, struct error *error)
{
    return synth_files_check_folder(folder, error) && clear_folder(folder, true, error);
}

static struct matrix logged_projection(const struct synth_files *files, double vertical_fov)
{
    double aspect = (double)files->settings->width / files->settings->height;
    if (files->convention.depth_kind == DEPTH_REVERSED)
        return matrix_reverse_depth(matrix_perspective(vertical_fov, aspect, SCENE_NEAR, INFINITY));
    return matrix_perspective(vertical_fov, aspect, SCENE_NEAR, FAR_PLANE);
}

static struct synth_pack_params conventions_as_params(const struct synth_files *files)
{
    const struct convention *convention = &files->convention;
    struct motion_decoding decoding =
        convention_motion_decoding(convention, files->settings->width, files->settings->height);
    assert(!decoding.is_squared && convention->motion_jitter == MOTION_JITTER_EXCLUDED &&
           convention->depth_kind <= DEPTH_REVERSED);
    struct synth_pack_params params = {
        .scale = {1 / (decoding.gain[0] * decoding.to_pixels[0]),
                  1 / (decoding.gain[1] * decoding.to_pixels[1])},
        .bias = {decoding.bias[0], decoding.bias[1]},
    };
    if (convention->motion_unwritten == UNWRITTEN_X_ZERO) {
        params.skips = SKIPS_STILL;
    } else if (convention->motion_unwritten == UNWRITTEN_MINUS_ONE) {
        params.skips = SKIPS_SKY;
        params.marker = (vec2){-1, -1};
    }
    if (convention->depth_kind != DEPTH_LINEAR) {
        struct matrix projection = logged_projection(files, 1);
        params.depth_buffer = (vec2){(float)-projection.m[2][2], (float)projection.m[2][3]};
    }
    return params;
}

static bool is_written(const struct synth_files *files, int sheet, bool has_truth)
{
    return files->sheets[sheet].channels && (sheet != SHEET_TRUTH || has_truth);
}

void synth_files_pack(const struct synth_files *files, struct gpu_commands *commands,
                      const struct rendered *rendered, bool has_truth, const struct gpu_buffer *target)
{
    const struct {
        const struct gpu_image *image;
        int kind;
    } sources[SHEET_COUNT] = {
        [BUFFER_COLOUR] = {rendered->colour, PACK_RGBA},    [BUFFER_DEPTH] = {rendered->geometry, PACK_DEPTH},
        [BUFFER_MOTION] = {rendered->motion, PACK_MOTION},  [BUFFER_NORMAL] = {rendered->geometry, PACK_RGBA},
        [BUFFER_REACTIVE] = {rendered->colour, PACK_ALPHA}, [BUFFER_OVERLAY] = {rendered->overlay, PACK_RGBA},
        [SHEET_TRUTH] = {rendered->truth, PACK_RGBA},
    };
    struct synth_pack_params params = conventions_as_params(files);
    for (int i = 0; i < SHEET_COUNT; i++) {
        const struct sheet *sheet = &files->sheets[i];
        if (!is_written(files, i, has_truth))
            continue;
        params.planes = target->address + sheet->offset;
        params.size = sheet->size;
        params.plane_words = (int)(sheet->plane_size / 4);
        params.channels = (int)strlen(sheet->channels);
        params.is_float = sheet->type == EXR_FLOAT;
        gpu_dispatch(commands, &(struct gpu_dispatch){
                                   .shader = &synth_pack_comp,
                                   .width = sheet->size.x,
                                   .height = divide_up(sheet->size.y, 2),
                                   .constants = {[PACK_KIND] = sources[i].kind},
                                   .bindings = {[PACK_SOURCE] = GPU_SAMPLED(sources[i].image),
                                                [PACK_SEEN] = GPU_IMAGE(rendered->seen),
                                                [PACK_VERTICES] = GPU_BUFFER(rendered->vertices)},
                                   GPU_PARAMS(params),
                               });
    }
}

/* Writes sheets `first` to `last` as one file: the first gives it its name, and the rest become layers. */
static bool write_sheets(const struct synth_files *files, const char *packed, int first, int last, int number,
                         struct error *error)
{
    struct exr_picture_channel channels[SHEET_COUNT * BUFFER_MAX_CHANNELS];
    char names[COUNT_OF(channels)][32];
    int count = 0;
    for (int i = first; i <= last; i++) {
        const struct sheet *sheet = &files->sheets[i];
        for (int c = 0; sheet->channels && sheet->channels[c]; c++, count++) {
            snprintf(names[count], sizeof names[count], "%s%s%c", i > first ? sheet->name : "",
                     i > first ? "." : "", sheet->channels[c]);
            channels[count] =
                (struct exr_picture_channel){.name = names[count],
                                             .type = sheet->type,
                                             .samples = packed + sheet->offset + c * sheet->plane_size};
        }
    }
    const struct sheet *sheet = &files->sheets[first];
    const struct exr_picture picture = {.width = sheet->size.x,
                                        .height = sheet->size.y,
                                        .channels = channels,
                                        .channel_count = count,
                                        .compression = files->settings->compression,
                                        .fingerprint = SIGNATURE};
    char *path = memory_printf("%s/%s.%04d.exr", files->settings->folder, sheet->name, number);
    bool written = exr_write(path, &picture, error);
    free(path);
    return written;
}

bool synth_files_write(const struct synth_files *files, const struct gpu_buffer *packed, int number,
                       bool has_truth, struct error *error)
{
    for (int first = 0, last; first < SHEET_COUNT; first = last + 1) {
        last = first == BUFFER_COLOUR && files->settings->multilayer ? BUFFER_COUNT - 1 : first;
        if (is_written(files, first, has_truth) &&
            !write_sheets(files, packed->mapped, first, last, number, error))
            return false;
    }
    return true;
}

bool synth_files_begin_log(const struct synth_files *files, struct log_writer *log, struct error *error)
{
    struct camera_log header = camera_log_empty();
    header.convention = files->convention;
    char *path = log_path(files->settings->folder);
    bool begun = log_writer_begin(log, path, &header, error);
    free(path);
    return begun;
}

void synth_files_log_frame(const struct synth_files *files, struct log_writer *log, int number,
                           const struct moment *moment, const double jitter[2])
{
    struct log_frame frame = {
        .number = number,
        .cut = moment->cut,
        .has_jitter = true,
        .has_view = true,
        .has_projection = true,
        .exposure = (float)moment->exposure,
        .view = moment->now.view,
        .projection = logged_projection(files, moment->now.vertical_fov),
    };
    convention_log_jitter(&files->convention, jitter, files->settings->width, files->settings->height,
                          frame.jitter);
    log_writer_add(log, &frame);
}
