#version 460
#include "shaders/synth_shade.h"
#include "shaders/ring.h"

layout(local_size_x = 8, local_size_y = 8) in;
layout(constant_id = SHADE_GRID) const int grid = 1;
layout(constant_id = SHADE_IS_FRAME) const bool is_frame = true;
layout(push_constant) uniform Params { synth_shade_params params; };
layout(binding = SHADE_FRAME, std140) uniform Frame { synth_frame frame; };
layout(binding = SHADE_VERTICES, std430) restrict readonly buffer Vertices { synth_vertex vertices[]; };
layout(binding = SHADE_POSED, std430) restrict readonly buffer Posed { synth_posed posed[]; };
layout(binding = SHADE_MATERIALS, std430) restrict readonly buffer Materials { synth_material materials[]; };
layout(binding = SHADE_SEEN, r32ui) uniform restrict readonly uimage2D seen_image;
layout(binding = SHADE_COLOUR, rgba32f) uniform restrict image2D colour_image;
layout(binding = SHADE_GEOMETRY, rgba32f) uniform restrict writeonly image2D geometry_image;
layout(binding = SHADE_MOTION, rg32f) uniform restrict writeonly image2D motion_image;

#include "shaders/synth_material.glsl"
#include "shaders/synth_light.glsl"
#include "shaders/synth_motion.glsl"

struct hit {
    vec3 position, normal;
    vec2 uv, footprint;
};

// Where the ray meets the triangle that the rasteriser found for it.
hit meet_triangle(uint first, vec3 ray)
{
    synth_posed a = posed[first], b = posed[first + 1], c = posed[first + 2];
    vec4 ab = b.position - a.position, ac = c.position - a.position;
    vec3 face = cross(ab.xyz, ac.xyz), from_a = frame.eye.xyz - a.position.xyz;
    mat2x3 edges = mat2x3(cross(from_a, ac.xyz), cross(ab.xyz, from_a));
    float slant = dot(ray, face);
    float scale = abs(slant) > 1e-20 ? 1.0 / slant : 0.0;
    vec2 share = ray * edges * scale;

    mat2 to_uv = mat2(ab.w, b.normal.w - a.normal.w, ac.w, c.normal.w - a.normal.w);
    vec3 right = frame.pixel.x * frame.right.xyz, down = frame.pixel.y * frame.down.xyz;
    vec2 along_x = to_uv * (right * edges - share * dot(right, face)) * scale;
    vec2 along_y = to_uv * (down * edges - share * dot(down, face)) * scale;

    // The rasteriser snaps vertices, so the ray may just miss; on a sliver that would be far outside.
    share = clamp(share, 0.0, 1.0);
    share /= max(share.x + share.y, 1.0);
    vec3 normal = a.normal.xyz + mat2x3(b.normal.xyz - a.normal.xyz, c.normal.xyz - a.normal.xyz) * share;
    if (dot(normal, normal) < 1e-12)
        normal = dot(face, face) < 1e-30 ? -ray : slant > 0.0 ? -face : face;
    return hit(a.position.xyz + mat2x3(ab.xyz, ac.xyz) * share, normalize(normal),
               vec2(a.position.w, a.normal.w) + to_uv * share, max(abs(along_x), abs(along_y)));
}

struct shaded {
    vec4 colour;   // radiance, and the reactive mask
    vec4 geometry; // normal, and depth
};

shaded shade_opaque(uint seen, vec3 ray)
{
    vec3 direction = normalize(ray);
    shaded result = shaded(vec4(0.0), vec4(0.0, 0.0, 0.0, SKY_DEPTH));
    vec3 sky_share = vec3(1.0);
    if (seen != 0) {
        hit hit = meet_triangle(3 * (seen - 1), ray);
        synth_material material = materials[vertices[3 * (seen - 1)].links.z];
        finish finish = material_finish(material, hit.uv, hit.footprint, frame.time);
        vec3 normal = normalize(hit.normal + vec3(finish.tilt.x, 0.0, finish.tilt.y));
        float depth = dot(hit.position - frame.eye.xyz, frame.forward.xyz);

        vec3 diffuse = finish.albedo * (1.0 - 0.8 * material.metal);
        vec3 specular = mix(vec3(0.06 * material.gloss), finish.albedo * 0.7, material.metal);
        // Walls darken towards the ground, which stands in for ambient occlusion.
        float openness = (0.7 + 0.3 * normal.y) * mix(0.6, 1.0, clamp(0.6 * hit.position.y + normal.y, 0.0, 1.0));
        vec3 lit = finish.emission + diffuse * frame.ambient.rgb * openness +
                   lamp_light(hit.position, normal, hit.normal, -direction, diffuse, specular, material.gloss);

        float clear = exp(-frame.horizon.w * depth), grazing = 1.0 - abs(dot(normal, direction));
        result = shaded(vec4(mix(frame.horizon.rgb, lit, clear), material.reactive), vec4(hit.normal, depth));
        sky_share = clear * material.gloss * material.gloss * mix(specular, vec3(0.8), pow(max(grazing, 1e-6), 5.0));
        direction = reflect(direction, normal);
    }
    if (sky_share != vec3(0.0))
        result.colour.rgb += sky_share * sky_radiance(direction);
    return result;
}

void main()
{
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, params.size)))
        return;
    uint veils = veils_near((pixel + 0.5) / params.size, 1.0 / params.size);

    vec4 sum = vec4(0.0);
    [[dont_unroll]] for (int i = 0; i < grid * grid; i++) {
        ivec2 texel = pixel * grid + ivec2(i % grid, i / grid);
        vec2 clip = 2.0 * (texel + 0.5 + params.jitter) / (params.size * grid) - 1.0;
        vec3 ray = frame.forward.xyz + clip.x * frame.right.xyz + clip.y * frame.down.xyz;
        uint seen = imageLoad(seen_image, texel).x;

        shaded result = shade_opaque(seen, ray);
        for (uint left = veils; left != 0; left &= left - 1)
            result.colour = blend_veil(result.colour, frame.veils[findLSB(left)], ray, result.geometry.w);
        // The limit keeps every sample within half precision, so truth stays the mean of what frames store.
        sum += vec4(min(result.colour.rgb * frame.exposure, 2000.0), result.colour.a);

        if (is_frame) {
            imageStore(geometry_image, pixel, result.geometry);
            if (seen == 0) {
                vec3 now = (frame.to_clip_now * vec4(ray, 0.0)).xyw, before = (frame.to_clip_before * vec4(ray, 0.0)).xyw;
                imageStore(motion_image, pixel, motion_between(now, before, params.size).xyxy);
            }
        }
    }
    sum *= params.weight;
    imageStore(colour_image, pixel, params.adds != 0 ? sum + imageLoad(colour_image, pixel) : sum);
}
