// Morph target, wind and skinning, in that order. engine/synth/animate.c moves the joints.
#include "shaders/synth_pose.h"

layout(binding = POSE_VERTICES, std430) restrict readonly buffer Vertices { synth_vertex vertices[]; };
layout(binding = POSE_JOINTS, std430) restrict readonly buffer Joints { synth_joint_pair joints[]; };

// A rigid object is the case where the second joint has no share.
mat4 skinning(synth_vertex vertex, synth_joint first, synth_joint second)
{
    return first.to_world + vertex.morph.w * (second.to_world - first.to_world);
}

vec4 deformed_position(synth_vertex vertex, synth_joint first, synth_joint second, float gust)
{
    vec3 position = vertex.position.xyz + first.morph.x * vertex.morph.xyz;
    position += sin(gust - vertex.sway.w) * vertex.sway.xyz;
    return skinning(vertex, first, second) * vec4(position, 1.0);
}
