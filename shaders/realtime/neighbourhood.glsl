// The new frame's 3x3 samples around a pixel.
//
// The grid is mirrored so that the pixel's centre always lies between the middle sample and the last:
//     0 1 2
//     3 4 5     the centre is at `offset` from sample 4, towards sample 8
//     6 7 8

const int MIDDLE = 4;
const int AROUND_CENTRE[4] = int[](4, 5, 7, 8);

struct Neighbourhood {
    vec4 samples[9];
    vec2 offset;
    float reactive;        // of the middle sample
    float reactive_around; // the most of the four around the centre, which all reach the history
    float repeats;         // 1 on the border, where some samples are repeats; 2 if those are around the centre
    vec4 lowest, highest;
    vec4 mean; // weighted so that its centre of mass is the pixel's centre, whatever the jitter
};

ivec2 mirror()
{
    return ivec2(params.jitter.x > 0.0 ? -1 : 1, params.jitter.y > 0.0 ? -1 : 1);
}

ivec3 neighbour(ivec2 pixel, int index)
{
    return ivec3(inside(pixel + mirror() * ivec2(index % 3 - 1, index / 3 - 1)), params.layer);
}

vec3 quadratic_spline(float offset)
{
    return vec3(0.5 * (0.5 - offset) * (0.5 - offset), 0.75 - offset * offset, 0.5 * (0.5 + offset) * (0.5 + offset));
}

Neighbourhood read_neighbourhood(ivec2 pixel)
{
    Neighbourhood near;
    near.repeats = any(equal(neighbour(pixel, 8).xy, pixel)) ? 2.0 : float(any(equal(neighbour(pixel, 0).xy, pixel)));
    near.offset = min(abs(params.jitter), 0.75);
    vec3 across = quadratic_spline(near.offset.x);
    vec3 down = quadratic_spline(near.offset.y);
    near.mean = vec4(0.0);
    [[unroll]] for (int i = 0; i < 9; i++) {
        vec4 colour = ring_colour(neighbour(pixel, i));
        near.samples[i] = colour;
        near.lowest = i == 0 ? colour : min(near.lowest, colour);
        near.highest = i == 0 ? colour : max(near.highest, colour);
        near.mean += across[i % 3] * down[i / 3] * colour;
    }
    vec4 masks;
    [[unroll]] for (int i = 0; i < 4; i++)
        masks[i] = min(ring_reactive(neighbour(pixel, AROUND_CENTRE[i])) * params.reactive_scale, 1.0);
    near.reactive = masks[0];
    near.reactive_around = max_of(masks);
    return near;
}
