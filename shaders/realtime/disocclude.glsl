// Disocclusion: was the pixel's surface visible one frame earlier, where its motion points?

struct Disocclusion {
    float by_depth, by_normal; // how much of the history to drop

    // The evidence, which the network weighs again.
    float covered;    // the share of the earlier samples that lay in front of the surface
    float parallax;   // pixels by which the nearest of them moved otherwise
    float depth_step; // log2 of that one's depth over the depth expected
};

// A surface that is smooth now, where every earlier sample faced another way. On thin or bumpy things the
// normal jumps with the jitter and tells nothing.
float turned_away(ivec2 pixel, ivec2 corner, int layer)
{
    vec3 normal = ring_normal(neighbour(pixel, MIDDLE));
    float least_now = 1.0, most_before = -1.0;
    [[unroll]] for (int i = 0; i < 4; i++) {
        least_now = min(least_now, dot(normal, ring_normal(neighbour(pixel, i % 2 * 2 + i / 2 * 6))));
        ivec3 earlier = ivec3(inside(corner + ivec2(i % 2, i / 2)), layer);
        most_before = max(most_before, dot(normal, ring_normal(earlier)));
    }
    const float PACKING_ERROR = 0.015;
    return float(least_now > 0.9 && most_before + PACKING_ERROR < params.normal_cosine);
}

Disocclusion disocclude(ivec2 pixel, Front front)
{
    Disocclusion result = Disocclusion(0.0, 0.0, 0.0, 0.0, 0.0);
    // Where a shot starts, the frame is compared with itself, and the result is dropped.
    bool has_previous = params.previous_layer >= 0;
    int layer = has_previous ? params.previous_layer : params.layer;

    // The earlier frame's samples lie on its own jittered grid.
    vec2 shift = front.motion - params.previous_jitter;
    ivec2 corner = pixel + ivec2(floor(shift));
    if (normal_rejection && ring_has_normal)
        result.by_normal = turned_away(pixel, corner, layer);
    if (!depth_rejection)
        return result;

    vec4 depths;
    float nearest_depth = 2.0 * SKY_DEPTH;
    ivec2 nearest = corner;
    [[unroll]] for (int i = 0; i < 4; i++) {
        ivec2 texel = inside(corner + ivec2(i % 2, i / 2));
        depths[i] = ring_depth(ivec3(texel, layer));
        nearest = depths[i] < nearest_depth ? texel : nearest;
        nearest_depth = min(nearest_depth, depths[i]);
    }
    // Depths of two frames compare only in one camera's space.
    float expected = depth_one_frame_earlier(params.camera, vec2(pixel) + 0.5, front.depth);
    result.depth_step = has_previous ? log2(nearest_depth / expected) : 0.0;
    result.parallax = float(has_previous) * distance(front.motion, ring_motion(ivec3(nearest, params.previous_motion_layer)));

    // Only what moves otherwise can uncover something. What moved alike is most likely the same surface, on
    // its way to or from the camera, or a wire that this frame's samples missed; it must be far nearer, and
    // fill all four samples, to count.
    float is_other = smoothstep(0.25, 1.0, result.parallax);
    float tolerance = params.depth_tolerance * mix(8.0, 1.0, is_other) + front.slope +
                      1.5 * depth_resolution(params.camera, nearest_depth);
    bvec4 in_front = lessThan(depths * (1.0 + tolerance), vec4(expected));
    result.covered = float(has_previous) * dot(vec4(in_front), bilinear_weights(fract(shift)));
    bool has_four = all(equal(inside(corner) + 1, inside(corner + 1))); // on the border, a wire could fill the rest
    result.by_depth = all(in_front) && has_four && has_previous ? 1.0 : is_other * smoothstep(0.6, 0.9, result.covered);
    // Beside a silhouette the history holds a share of both surfaces. Left behind by a fast one, it is a trail.
    result.by_depth = max(result.by_depth, any(in_front) ? saturate(0.5 * result.parallax - 1.0) : 0.0);
    return result;
}
