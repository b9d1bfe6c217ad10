/* The files of a synthetic capture: packing rendered images into planes, and writing those. */
#pragma once

#include "engine/synth/render.h"
#include "engine/synth/synth.h"
#include "formats/camera_log.h"
#include "formats/exr.h"

enum {
    SHEET_TRUTH = BUFFER_COUNT,
    SHEET_COUNT
};

/* The planes of one buffer, or of truth, within a frame's host memory. */
struct sheet {
    const char *name;
    const char *channels; /* a letter each; NULL where the capture has no such buffer */
    enum exr_type type;
    ivec2 size;
    size_t offset, plane_size;
};

struct synth_files {
    const struct synth_settings *settings;
    struct convention convention;
    struct sheet sheets[SHEET_COUNT];
    size_t size; /* of a frame's host memory */
};

/* The planes start after `reserved` bytes. */
struct synth_files synth_files_plan(const struct synth_settings *settings, const struct render_plan *plan,
                                    size_t reserved);

/* Fails if the folder holds a capture that synth did not make. */
bool synth_files_check_folder(const char *folder, struct error *error);

/* Deletes one that it did make: left there, its frames and buffers would pass for part of the new one. */
bool synth_files_clear_folder(const char *folder, struct error *error);

void synth_files_pack(const struct synth_files *files, struct gpu_commands *commands,
                      const struct rendered *rendered, bool has_truth, const struct gpu_buffer *target);
bool synth_files_write(const struct synth_files *files, const struct gpu_buffer *packed, int number,
                       bool has_truth, struct error *error);

bool synth_files_begin_log(const struct synth_files *files, struct log_writer *log, struct error *error);
void synth_files_log_frame(const struct synth_files *files, struct log_writer *log, int number,
                           const struct moment *moment, const double jitter[2]);
