#version 460
// Lays the overlay on, maps tones, and packs the pixels as an encoder or a pipe wants them.
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_buffer_reference_uvec2 : require

#include "shaders/output.h"
#include "shaders/lib/colour.glsl"
#include "shaders/lib/debug_colours.glsl"
#include "shaders/lib/half.glsl"
#include "shaders/lib/tonemap.glsl"

layout(local_size_x = 256) in;

layout(constant_id = OUTPUT_CONTENT) const int content = CONTENT_PICTURE;
layout(constant_id = OUTPUT_TONE_MAP) const int tone_map = TONE_MAP_CLIP;
layout(constant_id = OUTPUT_SIGNAL) const int signal = SIGNAL_LINEAR;
layout(constant_id = OUTPUT_SAMPLE) const int sample_kind = SAMPLE_FLOAT;
layout(constant_id = OUTPUT_CHANNELS) const int channels = 3;
layout(constant_id = OUTPUT_IS_PLANAR) const bool is_planar = false;
layout(constant_id = OUTPUT_HAS_ALPHA) const bool has_alpha = false;
layout(constant_id = OUTPUT_HAS_OVERLAY) const bool has_overlay = false;
layout(constant_id = OUTPUT_ENLARGES_OVERLAY) const bool enlarges_overlay = false;
layout(constant_id = OUTPUT_CONVERTS_PRIMARIES) const bool converts_primaries = false;

layout(binding = OUTPUT_SOURCE, rgba32f) uniform restrict readonly image2D source;
layout(binding = OUTPUT_OVERLAY, rgba16f) uniform restrict readonly image2DArray overlays;
layout(push_constant) uniform block { output_params params; };
layout(buffer_reference, buffer_reference_align = 4) restrict writeonly buffer words { uint at[]; };

// ---- The picture ----

vec4 overlay_texel(ivec2 texel)
{
    return imageLoad(overlays, ivec3(texel, params.overlay_layer));
}

// Enlarging averages the texels that the pixel covers, so whole factors repeat them exactly and nothing rings.
vec4 overlay_at(ivec2 pixel)
{
    if (!enlarges_overlay)
        return overlay_texel(pixel);
    ivec2 overlay_size = imageSize(overlays).xy;
    ivec2 first = pixel * overlay_size / params.size;
    ivec2 next = min(first + 1, overlay_size - 1);
    vec2 share = vec2(max((pixel + 1) * overlay_size - (first + 1) * params.size, 0)) / vec2(overlay_size);
    return mix(mix(overlay_texel(first), overlay_texel(ivec2(next.x, first.y)), share.x),
               mix(overlay_texel(ivec2(first.x, next.y)), overlay_texel(next), share.x), share.y);
}

vec4 scene_at(ivec2 pixel)
{
    vec4 colour = imageLoad(source, pixel);
    return vec4(colour.rgb, has_alpha ? colour.a : 1.0);
}

vec4 over(vec4 top, vec4 bottom)
{
    return top + (1.0 - clamp(top.a, 0.0, 1.0)) * bottom;
}

vec3 in_srgb_primaries(vec3 rgb)
{
    return converts_primaries ? rgb * mat3(params.to_srgb[0].rgb, params.to_srgb[1].rgb, params.to_srgb[2].rgb)
                              : rgb;
}

// Clipping is left until the overlay is on, so that by default a PNG is its EXR as a viewer shows it.
vec3 display_from_scene(vec3 scene)
{
    vec3 exposed = in_srgb_primaries(clamp(scene * params.exposure, -HALF_MAX, HALF_MAX));
    if (tone_map == TONE_MAP_CLIP)
        return exposed;
    exposed = max(exposed, 0.0);
    return tone_map == TONE_MAP_REINHARD ? tone_map_reinhard(exposed)
         : tone_map == TONE_MAP_ACES     ? tone_map_aces(exposed)
                                         : tone_map_agx(exposed);
}

// Where there is no coverage to divide by, the colour stays as it is.
float coverage(float alpha)
{
    return alpha > 1e-12 ? alpha : 1.0;
}

// Curves apply to the colour of the surface, not to its share of the pixel, or edges would get a fringe.
// The overlay was designed for the display, so it passes by exposure and tone mapping.
vec4 shown_picture(ivec2 pixel)
{
    vec4 scene = scene_at(pixel);
    float alpha = clamp(scene.a, 0.0, 1.0);
    vec3 shown = display_from_scene(has_alpha ? scene.rgb / coverage(alpha) : scene.rgb);
    if (has_overlay) {
        vec4 overlay = overlay_at(pixel);
        overlay.rgb = in_srgb_primaries(overlay.rgb);
        vec4 both = over(overlay, vec4(shown * (overlay.a > 0.0 ? alpha : coverage(alpha)), alpha));
        alpha = has_alpha ? clamp(both.a, 0.0, 1.0) : 1.0;
        shown = both.rgb / coverage(alpha);
    }
    return vec4(srgb_from_linear(clamp(shown, 0.0, 1.0)), alpha);
}

// ---- What a pixel holds, for any content ----

vec4 linear_value(ivec2 pixel)
{
    if (content == CONTENT_PICTURE)
        return has_overlay ? over(overlay_at(pixel), scene_at(pixel)) : scene_at(pixel);
    bool is_tiled = content == CONTENT_TILE_MAX || content == CONTENT_NEIGHBOUR_MAX;
    vec4 texel = imageLoad(source, is_tiled ? pixel / params.tile_size : pixel);
    vec2 value = content == CONTENT_REJECTION ? vec2(floor(texel.w), fract(texel.w))
               : content == CONTENT_WEIGHT    ? vec2(texel.z, 0.0)
                                              : texel.xy;
    return vec4(value, 0.0, 1.0);
}

vec4 srgb_value(ivec2 pixel)
{
    if (content == CONTENT_PICTURE)
        return shown_picture(pixel);
    vec2 value = linear_value(pixel).xy;
    return vec4(content == CONTENT_REJECTION ? rejection_colour(int(value.x), value.y)
                : content == CONTENT_WEIGHT  ? weight_colour(value.x)
                                             : motion_colour(value), 1.0);
}

vec3 video_codes(vec3 srgb)
{
    float luma = dot(srgb, params.luma_weights.rgb);
    vec2 chroma = 0.5 * (srgb.br - luma) / (1.0 - params.luma_weights.br);
    // At full range, pure blue and red lie half a code past the last.
    return min(vec3(luma, chroma) * params.code_range.xyy + params.code_zero.xyy, 2.0 * params.code_zero.y - 1.0);
}

vec3 srgb_of_block(ivec2 block)
{
    vec3 sum = vec3(0.0);
    [[dont_unroll]] for (int corner = 0; corner < 4; corner++)
        sum += srgb_value(min(2 * block + ivec2(corner & 1, corner >> 1), params.size - 1)).rgb;
    return 0.25 * sum;
}

// The numbers to store; for integer samples, before rounding.
vec4 samples_at(ivec2 position)
{
    if (signal == SIGNAL_LINEAR)
        return linear_value(position);
    if (signal == SIGNAL_CBCR)
        return video_codes(srgb_of_block(position)).yzyz;
    vec4 srgb = srgb_value(position);
    return signal == SIGNAL_YCBCR ? video_codes(srgb.rgb).xyzz : srgb * (sample_kind == SAMPLE_8 ? 255.0 : 65535.0);
}

// ---- Packing ----

// Stores the group'th four samples of a plane.
void store_four(uint plane_start, uint group, vec4 samples)
{
    words target = words(params.target);
    uvec4 codes = uvec4(ivec4(samples + 0.5));
    if (sample_kind == SAMPLE_8) {
        target.at[plane_start + group] = codes.x | codes.y << 8 | codes.z << 16 | codes.w << 24;
    } else if (sample_kind == SAMPLE_FLOAT) {
        [[unroll]] for (int i = 0; i < 4; i++)
            target.at[plane_start + 4 * group + i] = floatBitsToUint(samples[i]);
    } else {
        uvec2 pair = codes.xz | codes.yw << 16;
        if (sample_kind == SAMPLE_16_HIGH_FIRST)
            pair = (pair & 0x00ff00ffu) << 8 | (pair >> 8 & 0x00ff00ffu);
        if (sample_kind == SAMPLE_HALF) {
            samples = clamp(samples, -HALF_MAX, HALF_MAX);
            pair = uvec2(pack_nearest_halves(samples.xy), pack_nearest_halves(samples.zw));
        }
        target.at[plane_start + 2 * group] = pair.x;
        target.at[plane_start + 2 * group + 1] = pair.y;
    }
}

void main()
{
    ivec2 size = signal == SIGNAL_CBCR ? (params.size + 1) / 2 : params.size;
    uint group = gl_GlobalInvocationID.y * OUTPUT_GRID_WIDTH + gl_GlobalInvocationID.x;
    int first = int(group) * OUTPUT_PIXELS_EACH;
    if (first >= size.x * size.y)
        return;

    mat4 pixels;
    ivec2 position = ivec2(0, first / size.x);
    position.x = first - position.y * size.x;
    [[unroll]] for (int i = 0; i < OUTPUT_PIXELS_EACH; i++) {
        pixels[i] = samples_at(position);
        // Past the last pixel, the padding takes the last row's values again.
        position = position.x + 1 < size.x ? position + ivec2(1, 0) : ivec2(0, min(position.y + 1, size.y - 1));
    }

    [[unroll]] for (int i = 0; i < 4; i++) {
        if (i >= channels)
            continue;
        if (is_planar)
            store_four(i * params.plane_words, group, transpose(pixels)[i]);
        else if (channels == 4)
            store_four(0, 4 * group + i, pixels[i]);
        else
            store_four(0, 3 * group + i, i == 0   ? vec4(pixels[0].rgb, pixels[1].r)
                                         : i == 1 ? vec4(pixels[1].gb, pixels[2].rg)
                                                  : vec4(pixels[2].b, pixels[3].rgb));
    }
}
