// Access to the ring of ingested frames (ring.h). A texel is (x, y, layer) and must lie inside.
// The one shader that fills the ring defines RING_ACCESS as writeonly before including this.
#ifndef LIB_RING_GLSL
#define LIB_RING_GLSL

#include "shaders/ring.h"
#include "shaders/lib/surface.glsl"

#ifndef RING_ACCESS
#define RING_ACCESS readonly
#define RING_READS
#endif

layout(constant_id = RING_IS_FLOAT) const bool ring_is_float = false;
layout(constant_id = RING_HAS_ALPHA) const bool ring_has_alpha = false;
layout(constant_id = RING_HAS_NORMAL) const bool ring_has_normal = false;
layout(constant_id = RING_HAS_REACTIVE) const bool ring_has_reactive = false;
layout(constant_id = RING_HAS_OVERLAY) const bool ring_has_overlay = false;

layout(binding = RING_HALF_COLOUR, rgba16f) uniform restrict RING_ACCESS image2DArray ring_half_colours;
layout(binding = RING_FLOAT_COLOUR, rgba32f) uniform restrict RING_ACCESS image2DArray ring_float_colours;
layout(binding = RING_DEPTH, r32f) uniform restrict RING_ACCESS image2DArray ring_depths;
layout(binding = RING_MOTION, rg32f) uniform restrict RING_ACCESS image2DArray ring_motions;
layout(binding = RING_SURFACE, r32ui) uniform restrict RING_ACCESS uimage2DArray ring_surfaces;
layout(binding = RING_OVERLAY, rgba16f) uniform restrict RING_ACCESS image2DArray ring_overlays;

#ifdef RING_READS

vec4 ring_colour(ivec3 texel)
{
    vec4 colour = ring_is_float ? imageLoad(ring_float_colours, texel) : imageLoad(ring_half_colours, texel);
    return vec4(colour.rgb, ring_has_alpha ? colour.a : 1.0);
}

float ring_depth(ivec3 texel)
{
    return imageLoad(ring_depths, texel).x;
}

vec2 ring_motion(ivec3 texel)
{
    return imageLoad(ring_motions, texel).xy;
}

// Only where ring_has_normal.
vec3 ring_normal(ivec3 texel)
{
    return surface_normal(imageLoad(ring_surfaces, texel).x);
}

float ring_reactive(ivec3 texel)
{
    return ring_has_reactive ? surface_reactive(imageLoad(ring_surfaces, texel).x) : 0.0;
}

vec4 ring_overlay(ivec3 texel)
{
    return ring_has_overlay ? imageLoad(ring_overlays, texel) : vec4(0.0);
}

#endif

// The relative step between the depths that the capture's file could store around this one.
float depth_resolution(depth_step step, float depth)
{
    return step.offset.w * depth;
}

float depth_one_frame_earlier(depth_step step, vec2 position, float depth)
{
    if (depth >= SKY_DEPTH)
        return SKY_DEPTH;
    return max(dot(depth * step.scale.xyz + step.offset.xyz, vec3(position, 1.0)), 1e-6 * depth);
}

#endif
