// What a track sees in each frame, and how that is put to the networks.

// The frame being resolved, at the pixel.
struct Present {
    vec2 position;
    vec2 offset;         // of the position from the middle of `around`
    float around[9];     // brightness of the nearest 3x3 samples, in stops
    float level, inverse_level;
    vec4 darkest;        // colours are summed relative to this, so that a flat one stays exact
    vec4 bilinear;
    vec3 bilinear_stops;
    float brightness_stops, contrast, reactive;
};

struct Sighting {
    vec4 colours[4];
    vec4 brightness_stops;
    vec4 reactive;
    vec4 bilinear;
    float contrast;
};

float reactive_at(ivec3 texel)
{
    return min(ring_reactive(texel) * params.reactive_scale, 1.0);
}

Sighting sight(Quad quad, float exposure_ratio, float inverse_level)
{
    Sighting seen;
    [[unroll]] for (int i = 0; i < 4; i++) {
        seen.colours[i] = ring_colour(quad.texels[i]) * vec4(vec3(exposure_ratio), 1.0);
        seen.brightness_stops[i] = stops(brightness(seen.colours[i].rgb), inverse_level);
        seen.reactive[i] = reactive_at(quad.texels[i]);
    }
    seen.bilinear = towards(towards(seen.colours[0], seen.colours[1], quad.fraction.x),
                            towards(seen.colours[2], seen.colours[3], quad.fraction.x), quad.fraction.y);
    seen.contrast = max_of(seen.brightness_stops) + max_of(-seen.brightness_stops);
    return seen;
}

Present read_present(ivec2 pixel)
{
    Present present;
    present.position = (vec2(pixel) + 0.5) * (vec2(params.input_size) / vec2(params.output_size));
    vec2 on_grid = present.position - 0.5 - window.frames[params.centre].jitter;
    ivec2 nearest = ivec2(floor(on_grid + 0.5));
    present.offset = on_grid - vec2(nearest);
    present.level = DARKEST;
    [[unroll]] for (int i = 0; i < 9; i++) {
        ivec3 texel = ivec3(clamp(nearest + ivec2(i % 3 - 1, i / 3 - 1), ivec2(0), params.input_size - 1),
                            window.frames[params.centre].layer);
        vec4 colour = ring_colour(texel);
        present.around[i] = brightness(colour.rgb);
        present.level += present.around[i] / 9.0;
        present.darkest = i == 0 ? colour : min(present.darkest, colour);
        if (i == 4)
            present.reactive = reactive_at(texel);
    }
    present.inverse_level = 1.0 / present.level;
    [[unroll]] for (int i = 0; i < 9; i++)
        present.around[i] = stops(present.around[i], present.inverse_level);

    Sighting seen = sight(locate_quad(params.centre, present.position), 1.0, present.inverse_level);
    present.bilinear = seen.bilinear;
    present.bilinear_stops = stops(seen.bilinear.rgb, present.inverse_level);
    present.brightness_stops = stops(brightness(seen.bilinear.rgb), present.inverse_level);
    present.contrast = seen.contrast;
    return present;
}

// `trend` is a running mean of the change along the walk: aliasing averages out in it, a shadow does not.
nvec4[4] describe_frame(int time, Track track, Sighting seen, Present present, inout float trend)
{
    vec3 change = stops(seen.bilinear.rgb, present.inverse_level) - present.bilinear_stops;
    trend = (abs(time) <= 1 ? 0.0 : 0.6 * trend) + 0.4 / 3.0 * (change.r + change.g + change.b);
    float age = abs(float(time));
    return nvec4[](
        nvec4(sign(time), 1.0 / (1.0 + age), min(0.1 * age, 1.6), saturate(0.25 * track.lost)),
        nvec4(track.coverage, squash(track.surprise, 0.3),
              sqrt(max_of(seen.reactive)), present.reactive),
        nvec4(change, 2.0 * trend),
        nvec4(seen.contrast, present.contrast, squash(taxicab(track.motion), 1.0), display_level(present.level)));
}

// Pixels by which a sample's own motion would miss the track, over the frames between.
float drift(int index, int time, Track track)
{
    return taxicab(track.quad.motions[index] - track.motion) * abs(float(time));
}

// `residual` is the sample's brightness against what the pass expected there.
nvec4[2] describe_sample(int index, int time, Track track, Sighting seen, Present present, float residual)
{
    vec2 offset = offset_of(track.quad, index) * sqrt(params.scale);
    return nvec4[](
        nvec4(dot(offset, offset), max(abs(offset.x), abs(offset.y)),
              seen.brightness_stops[index] - present.brightness_stops, clamp(8.0 * track.quad.gaps[index], -1.0, 1.0)),
        nvec4(saturate(0.6 * drift(index, time, track)), residual, offset));
}

// A sample's weight, within limits that no network can lift.
// The frame's own samples always count a little, so there is an answer.
float trust(float logit, int index, int time, Track track, Sighting seen, Present present)
{
    float weight = exp2(min(logit - 2.0, 2.0)) * track.quad.inside[index];
    if (time == 0)
        return weight + 1e-9;
    // Something that only passed in front would leave a trail. A shot's first frame cannot tell what moved.
    bool is_passer_by = track.quad.gaps[index] < -0.1 && (drift(index, time, track) > 3.0 || !has_own_vectors(params.centre + time));
    return is_passer_by ? 0.0 : weight * reactive_trust(present.reactive) * reactive_trust(seen.reactive[index]);
}
