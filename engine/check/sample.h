/* The few frames that the check examines: a run or more of frames in a row, surveyed and kept on the device.
 */
#pragma once

#include "engine/check.h"
#include "engine/check/probe.h"
#include "engine/check/texture.h"

enum {
    SAMPLE_RUNS = 3,
    SAMPLE_MAX_FRAMES = (SAMPLE_RUNS + 1) * CHECK_RUN_LENGTH
};

struct sampled_frame {
    int index;       /* in capture->frames */
    bool is_paired;  /* the sampled frame before it is the one before it in its shot */
    bool has_camera; /* and the log says how the camera moved between them */
    int first_site;  /* of a paired frame, among the sites of all of them */
    struct survey *survey;
    void *read_ahead; /* its planes, from sample_read_ahead until it is kept */
    struct gpu_image *kept;
};

struct sample {
    const struct capture *capture;
    struct gpu_scope *scope;
    struct gpu_commands *commands;
    struct gpu_buffer *planes;

    struct sampled_frame frames[SAMPLE_MAX_FRAMES]; /* by rising index */
    int frame_count;
    int pair_count, site_count;
    enum texture texture;
    bool may_hide_motion; /* in the vectors of the frames that were not chosen */
    bool has_motion;      /* in a paired frame's vectors, or without vectors in the camera */
};

/* Chooses runs spread over the capture, where most moves. With `last` from 0 up, it chooses instead the one
 * run that ends at that index. A sample starts zeroed. */
void sample_choose(struct sample *sample, const struct capture *capture, int last);

/* Decodes and surveys side by side as many of the frames as memory allows, without a device. What fails here
 * is left for sample_take to try again and report. */
void sample_read_ahead(struct sample *sample);

bool sample_take(struct sample *sample, struct gpu *gpu, struct error *error);
void sample_destroy(struct sample *sample);

/* The largest vector among the survey's points that neither jitter nor a marker accounts for, in pixels under
 * the convention; it is above 0 however small the vector is. capture->frames[index] must not be a cut. */
float largest_vector(const struct capture *capture, const struct convention *convention, int index,
                     const struct survey *survey);

/* The same over the sample's paired frames. */
float sample_largest_vector(const struct sample *sample, const struct convention *convention);

/* In its vectors, or without vectors in the camera. The same holds for `index`. */
bool frame_has_motion(const struct capture *capture, int index, const struct survey *survey);

/* Whether the log has the camera moving between any paired frames. */
bool camera_moves(const struct sample *sample);

/* Roughly how far the camera's move shifts the picture, in pixels, for a scene one unit away. */
double camera_activity(const struct capture *capture, int index);

/* The share of pixels where a broad surface came or went from one of the sample's frames to
 * capture->frames[index], which is read if the sample lacks it; 0 for a few. */
bool sample_depth_change(struct sample *sample, const struct sampled_frame *from, int index, double *share,
                         struct error *error);
