// The real-time resolve. Each step has its own file in this folder.
#include "shaders/realtime.h"
#include "shaders/diagnostics.h"
#include "shaders/lib/network.glsl"
#include "shaders/lib/colour.glsl"
#include "shaders/lib/ring.glsl"
#include "shaders/lib/mixing.glsl"

layout(local_size_x = 32, local_size_y = 4) in;

layout(constant_id = REALTIME_DILATION) const int dilation = 0;
layout(constant_id = REALTIME_HISTORY_FILTER) const int history_filter = 0;
layout(constant_id = REALTIME_RECTIFY) const int rectification = 0;
layout(constant_id = REALTIME_RECTIFY_SPACE) const int rectify_space = 0;
layout(constant_id = REALTIME_DEPTH_REJECTION) const bool depth_rejection = false;
layout(constant_id = REALTIME_NORMAL_REJECTION) const bool normal_rejection = false;
layout(constant_id = REALTIME_WEIGHTS) const int weights = 0;
layout(constant_id = REALTIME_HDR_WEIGHTS) const bool hdr_weights = false;
layout(constant_id = REALTIME_DIAGNOSE) const bool diagnose = false;

// The same texels either way: a GPU reads them faster through a sampler, and a CPU without.
#ifdef FOR_GPU
layout(binding = REALTIME_OLD_HISTORY) uniform sampler2D old_history;
#define OLD_HISTORY_AT(pixel) texelFetch(old_history, pixel, 0)
#else
layout(binding = REALTIME_OLD_HISTORY, rgba32f) uniform restrict readonly image2D old_history;
#define OLD_HISTORY_AT(pixel) imageLoad(old_history, pixel)
#endif
layout(binding = REALTIME_NEW_HISTORY, rgba32f) uniform restrict writeonly image2D new_history;
layout(binding = REALTIME_OLD_MEMORY) uniform sampler2D old_memory;
layout(binding = REALTIME_NEW_MEMORY, rgba16f) uniform restrict writeonly image2D new_memory;
layout(binding = REALTIME_DIAGNOSTICS, rgba32f) uniform restrict writeonly image2D diagnostics;

layout(push_constant) uniform block { realtime_params params; };

ivec2 inside(ivec2 pixel)
{
    return clamp(pixel, ivec2(0), params.size - 1);
}

#include "shaders/realtime/neighbourhood.glsl"
#include "shaders/realtime/dilate.glsl"
#include "shaders/realtime/reproject.glsl"
#include "shaders/realtime/rectify.glsl"
#include "shaders/realtime/disocclude.glsl"
#include "shaders/realtime/blend.glsl"

float rejection_code(History history, Disocclusion disocclusion, float reactive, Blend blend)
{
    if (!history.exists)
        return float(params.previous_layer < 0 ? REJECTED_NEW_SHOT : REJECTED_OFF_SCREEN) + FULLY_REJECTED;
    float strongest = max(max(disocclusion.by_depth, disocclusion.by_normal), max(reactive, blend.by_colour));
    int reason = strongest < 0.02                      ? REJECTED_NOTHING
                 : disocclusion.by_depth == strongest  ? REJECTED_DEPTH
                 : disocclusion.by_normal == strongest ? REJECTED_NORMAL
                 : reactive == strongest               ? REJECTED_REACTIVE
                                                       : REJECTED_COLOUR;
    return float(reason) + min(strongest, FULLY_REJECTED);
}

void main()
{
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, params.size)))
        return;

    Front front = dilate(pixel);
    Neighbourhood near = read_neighbourhood(pixel);
    Disocclusion disocclusion = disocclude(pixel, front);
    History history = reproject(pixel, front.motion, near.mean);
    vec4 rectified = rectify(history.colour, near);

    Blend blend;
    if (weights == WEIGHTS_LEARNED)
        blend = blend_learned(near, front, history, rectified, disocclusion);
    else
        blend = blend_fixed(near, front, history, rectified, disocclusion);

    imageStore(new_history, pixel, vec4(blend.colour.rgb, ring_has_alpha ? blend.colour.a : 1.0));
    if (weights == WEIGHTS_LEARNED)
        imageStore(new_memory, pixel, blend.memory);
    if (diagnose)
        imageStore(diagnostics, pixel,
                   vec4(front.motion, blend.history_share, rejection_code(history, disocclusion, near.reactive, blend)));
}
