#version 460
// Gives each pixel of the resolved picture a motion and a depth. The ring has one jittered sample a pixel,
// but a resolved edge pixel is partly the nearer surface whichever its sample hit. So the nearest of 3x3
// wins; otherwise a moving object would leave a sharp outline behind.

#include "shaders/lib/blur.glsl"
#include "shaders/lib/colour.glsl"
#include "shaders/lib/ring.glsl"

layout(local_size_x = 16, local_size_y = 8) in;

layout(binding = BLUR_GUIDE, rg32ui) uniform restrict writeonly uimage2D guides;

void main()
{
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, params.size)))
        return;

    vec2 scale = vec2(params.size) / vec2(params.ring_size);
    ivec2 centre = ivec2(floor((vec2(pixel) + 0.5) / scale - params.jitter));

    ivec3 nearest = ivec3(clamp(centre, ivec2(0), params.ring_size - 1), params.layer);
    float nearest_depth = ring_depth(nearest);
    [[unroll]] for (int i = 0; i < 9; i++) {
        if (i == 4)
            continue;
        ivec2 offset = ivec2(i % 3 - 1, i / 3 - 1);
        ivec3 texel = ivec3(clamp(centre + offset, ivec2(0), params.ring_size - 1), params.layer);
        float depth = ring_depth(texel);
        nearest = depth < nearest_depth ? texel : nearest;
        nearest_depth = min(depth, nearest_depth);
    }

    vec2 motion = clamp(ring_motion(nearest) * scale, -HALF_MAX, HALF_MAX);
    imageStore(guides, pixel, guide_pack(guide(motion, nearest_depth)));
}
