// What a surface is made of: patterns, and a texture with mipmaps. Part of synth_shade.comp.

layout(binding = SHADE_TEXTURE, std430) restrict readonly buffer Texture { uint texels[]; };

// Four numbers from 0 to 1 for a cell of a grid.
vec4 cell_hash(ivec2 cell)
{
    uint bits = uint(cell.x) * 0x9e3779b1u + uint(cell.y) * 0x85ebca77u + 0x632be5abu;
    bits = (bits ^ bits >> 15) * 0x2c1b3c6du;
    bits = (bits ^ bits >> 12) * 0x297a2d39u;
    return unpackUnorm4x8(bits ^ bits >> 15);
}

vec4 texture_bilinear(vec2 uv, int level)
{
    int size = TEXTURE_SIZE >> level;
    int start = (TEXTURE_SIZE * TEXTURE_SIZE - size * size) / 3 * 4;
    vec2 position = fract(uv) * size - 0.5, share = fract(position);
    ivec2 low = ivec2(floor(position)) & (size - 1), high = (low + 1) & (size - 1);
    int top = start + low.y * size, bottom = start + high.y * size;
    return mix(mix(unpackUnorm4x8(texels[top + low.x]), unpackUnorm4x8(texels[top + high.x]), share.x),
               mix(unpackUnorm4x8(texels[bottom + low.x]), unpackUnorm4x8(texels[bottom + high.x]), share.x),
               share.y);
}

// Trilinear, with the bias of -1 that engines use under TAA.
vec4 texture_mipmapped(vec2 uv, vec2 footprint)
{
    float level = log2(max(max(footprint.x, footprint.y) * TEXTURE_SIZE, 1.0)) - 1.0;
    level = clamp(level, 0.0, TEXTURE_LEVELS - 1.001);
    vec4 fine = texture_bilinear(uv, int(level));
    if (level > 0.0)
        return mix(fine, texture_bilinear(uv, int(level) + 1), fract(level));
    return fine;
}

// How much of a window `width` wide is covered by pulses that fill the first `duty` of each unit.
vec2 pulse_coverage(vec2 position, vec2 duty, vec2 width)
{
    vec2 low = fract(position) - 0.5 * width, high = low + width;
    vec2 covered = (floor(high) - floor(low)) * duty + min(fract(high), duty) - min(fract(low), duty);
    return mix(covered / width, vec2(lessThan(fract(position), duty)), lessThan(width, vec2(1e-3)));
}

struct finish {
    vec3 albedo, emission;
    vec2 tilt;
};

// `footprint` is the size of a pixel of the capture in texture coordinates.
finish material_finish(synth_material material, vec2 uv, vec2 footprint, float time)
{
    uv += material.scroll * time;
    footprint *= material.filtered;
    vec4 texel = texture_mipmapped(uv * material.repeats, footprint * material.repeats);
    float detail = dot(texel, vec4(equal(ivec4(material.channel), ivec4(0, 1, 2, 3))));

    vec2 place = uv / material.cell, width = 0.7 * footprint / material.cell;
    place.x += floor(place.y) * material.stagger;
    vec4 luck = cell_hash(ivec2(floor(place)));
    float sharpness = 1.0 - smoothstep(0.3, 1.0, max(width.x, width.y));
    vec2 joints = pulse_coverage(place, material.joint, width);

    vec3 first = material.colour.rgb * (1.0 + material.variation * sharpness * (2.0 * luck.x - 1.3 + 0.6 * luck.yzw));
    float second_share = 1.0 - (1.0 - joints.x) * (1.0 - joints.y);
    float glow = 1.0;
    if (material.pattern == PATTERN_PLAIN) {
        second_share = 0.0;
    } else if (material.pattern == PATTERN_CHECKS) {
        second_share -= joints.x * joints.y;
    } else if (material.pattern == PATTERN_DOTS) {
        second_share = float(length(fract(place) - 0.5) < material.joint.x);
    } else if (material.pattern == PATTERN_PRINT) {
        second_share = detail;
    } else if (material.pattern == PATTERN_WINDOWS) {
        glow = (1.0 - second_share) * mix(0.2, luck.y > 0.6 ? luck.z : 0.0, sharpness);
    } else if (material.pattern == PATTERN_SCREEN) {
        vec3 hue = 0.5 + 0.5 * cos(6.2832 * (luck.x + vec3(0.0, 0.33, 0.67)) + material.variation * time * luck.z);
        first = mix(material.colour.rgb * hue * hue * (0.3 + luck.y), vec3(1.0), detail * detail);
    }

    vec3 colour = mix(first, material.second.rgb, second_share) * (1.0 + material.grain * (2.0 * detail - 1.0));
    colour = max(colour, 0.0);
    vec3 light = material.pattern == PATTERN_WINDOWS ? vec3(1.0, 0.75, 0.3 + 0.6 * luck.w) : colour;
    return finish(colour, light * glow * material.emission, material.ripple * (texel.xy - 0.5));
}
