// What ingest.comp and ingest_repair.comp share: their bindings, and writing a pixel to the ring.
#ifndef LIB_INGEST_GLSL
#define LIB_INGEST_GLSL

#define FRAME_PLANES_BINDING INGEST_PLANES
#define RING_ACCESS writeonly

#include "shaders/ingest.h"
#include "shaders/lib/frame_planes.glsl"
#include "shaders/lib/colour.glsl"
#include "shaders/lib/conversion.glsl"
#include "shaders/lib/half.glsl"
#include "shaders/lib/ring.glsl"

layout(local_size_x = INGEST_GROUP) in;

layout(push_constant) uniform push { ingest_params params; };
layout(binding = INGEST_CONVERSION) uniform conversion_block { conversion how; };
layout(binding = INGEST_DAMAGE) restrict buffer damage_block
{
    uint bad_pixels[INGEST_COUNTS];
    uint is_block_damaged[];
};

// Later passes square colours and sum the squares, which must stay finite.
const float BRIGHTEST = 1e12;

// Some devices truncate what they store in a half image.
vec4 round_to_half(vec4 value)
{
    value = clamp(value, -HALF_MAX, HALF_MAX);
    return vec4(unpack_halves(pack_nearest_halves(value.xy)), unpack_halves(pack_nearest_halves(value.zw)));
}

vec2 sample_position(ivec2 pixel)
{
    return vec2(pixel) + 0.5 + how.jitter;
}

// A half ring holds half planes, so its colour needs no rounding.
void store_pixel(ivec2 pixel, vec4 colour, float depth, vec2 motion, vec3 normal, float reactive, vec4 overlay)
{
    ivec3 texel = ivec3(pixel, params.layer);
    if (ring_is_float)
        imageStore(ring_float_colours, texel, clamp(colour, -BRIGHTEST, BRIGHTEST));
    else
        imageStore(ring_half_colours, texel, colour);
    imageStore(ring_depths, texel, vec4(depth));
    imageStore(ring_motions, texel, vec4(motion, 0.0, 0.0));
    if (ring_has_normal || ring_has_reactive)
        imageStore(ring_surfaces, texel, uvec4(surface_pack(normal, reactive)));
    if (ring_has_overlay)
        imageStore(ring_overlays, texel, round_to_half(overlay));
}

// A bit for each buffer in which the pixel holds NaN or infinity.
uint bad_buffers(vec4 colour, float depth, vec4 motion, vec4 normal, vec4 reactive, vec4 overlay)
{
    return uint(any(not_finite(colour))) << FRAME_COLOUR | uint(is_bad_depth(depth)) << FRAME_DEPTH |
           uint(any(not_finite(motion))) << FRAME_MOTION | uint(any(not_finite(normal))) << FRAME_NORMAL |
           uint(any(not_finite(reactive))) << FRAME_REACTIVE | uint(any(not_finite(overlay))) << FRAME_OVERLAY;
}

#endif
