#version 460
#include "shaders/synth_visibility.h"

layout(push_constant) uniform Params { synth_visibility_params params; };
layout(binding = VISIBILITY_POSED, std430) restrict readonly buffer Posed { synth_posed posed[]; };

layout(location = 0) flat out uint triangle;

void main()
{
    gl_Position = params.to_clip * vec4(posed[gl_VertexIndex].position.xyz, 1.0);
    triangle = gl_VertexIndex / 3 + 1; // 0 is the sky
}
