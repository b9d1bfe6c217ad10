/* Poses every vertex once a frame, for shadows, truth and shading. */
#ifndef SHADERS_SYNTH_POSE_H
#define SHADERS_SYNTH_POSE_H

#include "shaders/synth.h"

SHADER(synth_pose_comp)

/* synth_deform.glsl reads the first two, here and in synth_velocity.vert. */
#define POSE_VERTICES 0
#define POSE_JOINTS 1
#define POSE_POSED 2

struct synth_pose_params {
    int count;
    float gust; /* phase of the wind */
};

#endif
