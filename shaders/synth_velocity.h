/* Draws the jittered frame: which triangle each pixel sees, and its motion. Bindings: synth_pose.h. */
#ifndef SHADERS_SYNTH_VELOCITY_H
#define SHADERS_SYNTH_VELOCITY_H

#include "shaders/synth_pose.h"

SHADER(synth_velocity_vert)
SHADER(synth_velocity_frag)

#define VELOCITY_VIEW 2

/* World to Vulkan's clip space: y down, depth reversed. */
struct synth_velocity_view {
    mat4 jittered;
    mat4 now, before; /* without jitter */
    vec2 size;
    float gust_now, gust_before;
};

#endif
