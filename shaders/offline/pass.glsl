// What the three offline passes declare alike. bench/learn/offline.py trains on the same features as they
// build, in the same order.
#include "shaders/offline.h"
#include "shaders/lib/network.glsl"
#include "shaders/lib/half.glsl"
#include "shaders/lib/mixing.glsl"
#include "shaders/lib/ring.glsl"
#include "shaders/weights/offline.glsl"

layout(local_size_x = 32, local_size_y = 4) in;

layout(binding = OFFLINE_WINDOW, std140) uniform window_block { offline_window window; };
layout(binding = OFFLINE_OLD_ESTIMATE, rgba32f) uniform restrict readonly image2D old_estimate;
layout(binding = OFFLINE_NEW_ESTIMATE, rgba32f) uniform restrict writeonly image2D new_estimate;
layout(binding = OFFLINE_OLD_NOTES, rgba32ui) uniform restrict readonly uimage2D old_notes;
layout(binding = OFFLINE_NEW_NOTES, rgba32ui) uniform restrict writeonly uimage2D new_notes;
// The nearest surface over the pixel: motion and depth; then the share of other frames in the survey.
layout(binding = OFFLINE_FRONT, rgba32f) uniform restrict image2D fronts;

layout(push_constant) uniform block { offline_params params; };

ivec2 neighbour(ivec2 pixel, int index)
{
    return clamp(pixel + ivec2(index % 3 - 1, index / 3 - 1), ivec2(0), params.output_size - 1);
}

// Notes are eight halves that one network leaves for the next.
void store_notes(ivec2 pixel, nvec4 first, nvec4 second)
{
    vec4 a = vec4(first), b = vec4(second);
    imageStore(new_notes, pixel, uvec4(pack_halves(a.xy), pack_halves(a.zw), pack_halves(b.xy), pack_halves(b.zw)));
}

void load_notes(ivec2 pixel, out nvec4 first, out nvec4 second)
{
    uvec4 packed = imageLoad(old_notes, pixel);
    first = nvec4(unpack_halves(packed.x), unpack_halves(packed.y));
    second = nvec4(unpack_halves(packed.z), unpack_halves(packed.w));
}

void store_estimate(ivec2 pixel, vec4 colour)
{
    imageStore(new_estimate, pixel, vec4(colour.rgb, ring_has_alpha ? colour.a : 1.0));
}
