#version 460
// Each vertex is posed and projected twice: as it is, and as it was one frame earlier.
#include "shaders/synth_velocity.h"
#include "shaders/synth_deform.glsl"

layout(binding = VELOCITY_VIEW, std140) uniform View { synth_velocity_view view; };

layout(location = 0) flat out uint triangle;
layout(location = 1) out vec3 clip_now; // x, y and w
layout(location = 2) out vec3 clip_before;

void main()
{
    synth_vertex vertex = vertices[gl_VertexIndex];
    synth_joint_pair first = joints[vertex.links.x], second = joints[vertex.links.y];
    vec4 now = deformed_position(vertex, first.now, second.now, view.gust_now);
    vec4 before = deformed_position(vertex, first.before, second.before, view.gust_before);

    // Jitter decides where the triangle is sampled, and stays out of its motion.
    gl_Position = view.jittered * now;
    clip_now = (view.now * now).xyw;
    clip_before = (view.before * before).xyw;
    triangle = gl_VertexIndex / 3 + 1;
}
