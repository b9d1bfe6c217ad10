/* Resolves a shot that a function describes, with no files and no ingest. */
#pragma once

#include "engine/resolver.h"
#include "tests/support/device.h"

struct shot_sample {
    float colour[4];
    float depth;
    float motion[2];
    float normal[3];
    float reactive;
};

struct shot {
    struct ring_layout layout; /* its length is filled in */
    int frames;
    /* What frame `frame` (from 0) sees at (x, y) of the unjittered picture. */
    struct shot_sample (*see)(float x, float y, int frame);
    /* Optional: changes the frame's jitter (Halton by default), exposure or depth step. */
    void (*adjust)(struct ring_frame *state, int frame);
};

struct shot_result {
    ivec2 size;
    int frames;
    float **colour, **diagnostics; /* four floats a pixel, by frame */
};

struct ring_frame shot_frame(const struct shot *shot, int frame);

/* The sample that a pixel holds; coordinates are clamped to the picture. */
struct shot_sample shot_pixel(const struct shot *shot, int x, int y, int frame);

struct shot_result shot_resolve(const struct shot *shot, const struct resolver_settings *settings);
void shot_result_free(struct shot_result *result);

const float *shot_colour(const struct shot_result *result, int x, int y, int frame);
const float *shot_diagnostics(const struct shot_result *result, int x, int y, int frame);

/* One layout with every buffer, so that each shader is compiled once. */
struct ring_layout shot_layout(int width, int height);

/* Box-filtered. */
double shot_truth(const struct shot *shot, int channel, int x, int y, int frame);

/* The result's root mean square error in a frame, over the input's. */
double shot_error_ratio(const struct shot *shot, const struct shot_result *result, int channel, int frame);

/* Entries for cmocka's list, whose state is the resolver_settings named `realtime` or `offline`. */
#define IN(mode, test)                                                                                       \
    {                                                                                                        \
#mode ": " #test, test, NULL, NULL, &(mode)                                                          \
    }
#define IN_BOTH(test) IN(realtime, test), IN(offline, test)

/* The same value from 0 to 1 for the same arguments. */
float shot_noise(float x, float y, int seed);

static inline struct shot_sample shot_grey(float value, float depth, float motion_x, float motion_y)
{
    return (struct shot_sample){
        .colour = {value, value, value, 1}, .depth = depth, .motion = {motion_x, motion_y}};
}
