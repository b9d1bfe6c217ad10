#version 460
#include "shaders/synth_deform.glsl"

layout(local_size_x = 64) in;
layout(push_constant) uniform Params { synth_pose_params params; };
layout(binding = POSE_POSED, std430) restrict writeonly buffer Posed { synth_posed posed[]; };

void main()
{
    int index = int(gl_GlobalInvocationID.x);
    if (index >= params.count)
        return;
    synth_vertex vertex = vertices[index];
    synth_joint first = joints[vertex.links.x].now, second = joints[vertex.links.y].now;
    vec3 position = deformed_position(vertex, first, second, params.gust).xyz;
    vec3 normal = mat3(skinning(vertex, first, second)) * (vertex.normal.xyz + first.morph.x * vertex.tilt.xyz);
    posed[index] = synth_posed(vec4(position, vertex.position.w), vec4(normal, vertex.normal.w));
}
