#version 460
// The division by w happens here: done for each vertex, it would not interpolate rightly.
#include "shaders/synth_velocity.h"
#include "shaders/synth_motion.glsl"

layout(binding = VELOCITY_VIEW, std140) uniform View { synth_velocity_view view; };

layout(location = 0) flat in uint triangle;
layout(location = 1) in vec3 clip_now;
layout(location = 2) in vec3 clip_before;

layout(location = 0) out uint seen;
layout(location = 1) out vec2 motion;

void main()
{
    seen = triangle;
    motion = motion_between(clip_now, clip_before, view.size);
}
