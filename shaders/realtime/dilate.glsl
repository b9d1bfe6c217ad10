// Velocity dilation. A pixel on a silhouette follows the nearer surface, whichever one this frame's
// sample happened to hit; otherwise its history would jump between the two.

struct Front {
    vec2 motion;
    vec2 own_motion;
    float depth; // the nearest in 3x3, whatever the dilation
    float own_depth;
    float slope; // relative change of depth from pixel to pixel on the pixel's own surface
    bool is_edge;
};

// On a plane, 1 / depth is linear across the picture: are the two ends nearer than the middle's plane?
bool rises_above(float end, float middle, float other_end)
{
    return middle * (end + other_end) > 2.02 * end * other_end;
}

Front dilate(ivec2 pixel)
{
    float depths[9];
    [[unroll]] for (int i = 0; i < 9; i++)
        depths[i] = ring_depth(neighbour(pixel, i));

    Front front;
    front.own_depth = depths[MIDDLE];
    front.depth = depths[MIDDLE];
    front.is_edge = false;
    float chosen_depth = depths[MIDDLE];
    ivec3 chosen = neighbour(pixel, MIDDLE);
    [[unroll]] for (int i = 0; i < 9; i++) {
        front.depth = min(front.depth, depths[i]);
        if (i < MIDDLE)
            front.is_edge = front.is_edge || rises_above(depths[i], depths[MIDDLE], depths[8 - i]);
        bool is_candidate = dilation == DILATION_CROSS ? i % 2 == 1 : dilation != DILATION_OFF;
        bool is_nearer = is_candidate && depths[i] < chosen_depth;
        chosen_depth = is_nearer ? depths[i] : chosen_depth;
        chosen.xy = is_nearer ? neighbour(pixel, i).xy : chosen.xy;
    }
    // The gentler side of each axis is the one that stays on the surface.
    vec4 steps = abs(vec4(depths[3], depths[5], depths[1], depths[7]) - front.own_depth);
    front.slope = (min(steps.x, steps.y) + min(steps.z, steps.w)) / front.own_depth;

    front.own_motion = ring_motion(neighbour(pixel, MIDDLE));
    vec2 nearest_motion = ring_motion(chosen);
    front.motion = dilation == DILATION_EDGES && !front.is_edge ? front.own_motion : nearest_motion;
    return front;
}
