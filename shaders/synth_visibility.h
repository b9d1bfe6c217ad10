/* Draws posed triangles for truth, giving the triangle each sample sees, and for the shadow map. */
#ifndef SHADERS_SYNTH_VISIBILITY_H
#define SHADERS_SYNTH_VISIBILITY_H

#include "shaders/synth.h"

SHADER(synth_visibility_vert)
SHADER(synth_visibility_frag)

#define VISIBILITY_POSED 0

struct synth_visibility_params {
    mat4 to_clip;
};

#endif
