#version 450
// Replaces NaN and infinity with values from the neighbours, and counts them. Each group takes one block, and
// leaves at once unless ingest.comp flagged it. Neighbours are read from the planes, so order does not matter.
#include "shaders/lib/ingest.glsl"

// The `i`th of the 3x3 around a pixel.
uint neighbour(ivec2 pixel, int i)
{
    ivec2 at = clamp(pixel + ivec2(i % 3, i / 3) - 1, ivec2(0), frame.size - 1);
    return uint(at.y * frame.size.x + at.x);
}

// Bad channels take the mean of the good neighbours, or 0. The clamp keeps a flat area exactly flat.
vec4 repair_with_mean(int which, vec4 value, ivec2 pixel)
{
    vec4 sum = vec4(0.0), count = vec4(0.0), low = vec4(BRIGHTEST), high = vec4(-BRIGHTEST);
    [[dont_unroll]] for (int i = 0; i < 9 && any(not_finite(value)); i++) {
        vec4 other = load_pixel(which, neighbour(pixel, i));
        bvec4 is_good = not(not_finite(other));
        other = clamp(mix(vec4(0.0), other, is_good), -BRIGHTEST, BRIGHTEST);
        sum += other;
        count += vec4(is_good);
        low = mix(low, min(low, other), is_good);
        high = mix(high, max(high, other), is_good);
    }
    vec4 mean = mix(min(max(sum / max(count, 1.0), low), high), vec4(0.0), equal(count, vec4(0.0)));
    return mix(value, which == FRAME_COLOUR && !ring_is_float ? round_to_half(mean) : mean, not_finite(value));
}

// A mean of depths would be a surface that is not there. The farthest neighbour hides nothing.
float repair_depth(float stored, ivec2 pixel)
{
    float farthest = 0.0;
    [[dont_unroll]] for (int i = 0; i < 9 && is_bad_depth(stored); i++) {
        float other = load_pixel(FRAME_DEPTH, neighbour(pixel, i)).x;
        if (!is_bad_depth(other))
            farthest = max(farthest, convert_depth(how.depth, other, sample_position(pixel)));
    }
    if (is_bad_depth(stored))
        return farthest > 0.0 ? farthest : SKY_DEPTH;
    return convert_depth(how.depth, stored, sample_position(pixel));
}

// The vector of the neighbour closest in depth, if that is the same surface; otherwise the camera's.
vec2 repair_motion(vec4 stored, float depth, ivec2 pixel)
{
    const float SAME_SURFACE = 0.05;
    vec2 position = sample_position(pixel);
    float least_gap = SAME_SURFACE * depth;
    vec4 best = stored;
    [[dont_unroll]] for (int i = 0; i < 9 && any(not_finite(stored)); i++) {
        vec4 other = load_pixel(FRAME_MOTION, neighbour(pixel, i));
        float other_depth = load_pixel(FRAME_DEPTH, neighbour(pixel, i)).x;
        float gap = abs(convert_depth(how.depth, other_depth, position) - depth);
        if (!any(not_finite(other)) && !is_bad_depth(other_depth) && gap < least_gap) {
            least_gap = gap;
            best = other;
        }
    }
    if (any(not_finite(best)))
        return clamp(camera_motion(how, position, depth), -LONGEST_MOTION, LONGEST_MOTION);
    return convert_motion(how, best.xy, position, depth);
}

void main()
{
    uint block = gl_GlobalInvocationID.y;
    uint end = is_block_damaged[block] != 0 ? min((block + 1) * INGEST_BLOCK, uint(frame.size.x * frame.size.y)) : 0;
    uint counts[FRAME_BUFFERS] = uint[](0, 0, 0, 0, 0, 0);
    for (uint index = block * INGEST_BLOCK + gl_GlobalInvocationID.x; index < end; index += INGEST_GROUP) {
        vec4 colour = load_pixel(FRAME_COLOUR, index);
        float stored_depth = load_pixel(FRAME_DEPTH, index).x;
        vec4 motion = load_pixel(FRAME_MOTION, index);
        vec4 normal = load_pixel(FRAME_NORMAL, index);
        vec4 reactive = load_pixel(FRAME_REACTIVE, index);
        vec4 overlay = load_pixel(FRAME_OVERLAY, index);
        uint bad = bad_buffers(colour, stored_depth, motion, normal, reactive, overlay);
        if (bad == 0)
            continue;

        ivec2 pixel = pixel_at(index);
        float depth = repair_depth(stored_depth, pixel);
        store_pixel(pixel, repair_with_mean(FRAME_COLOUR, colour, pixel), depth, repair_motion(motion, depth, pixel),
                    repair_with_mean(FRAME_NORMAL, normal, pixel).xyz,
                    repair_with_mean(FRAME_REACTIVE, reactive, pixel).x,
                    repair_with_mean(FRAME_OVERLAY, overlay, pixel));
        [[unroll]] for (int which = 0; which < FRAME_BUFFERS; which++)
            counts[which] += bad >> which & 1;
    }
    [[unroll]] for (int which = 0; which < FRAME_BUFFERS; which++) {
        if (counts[which] != 0)
            atomicAdd(bad_pixels[which], counts[which]);
    }
}
