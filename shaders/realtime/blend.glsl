// Blending. Colours are always mixed in linear light: mixing tone-mapped ones would dim every bright
// detail smaller than a pixel.
#include "shaders/weights/realtime.glsl"

struct Blend {
    vec4 colour;
    float history_share;
    float by_colour; // how far the history was distrusted for its colour; for diagnostics
    vec4 memory;     // x: the variance left of one sample's; yzw: the network's own notes
};

float relative_difference(float a, float b)
{
    return abs(a - b) / (max(abs(a), abs(b)) + DARKEST);
}

float moved_by_rectification(vec4 history, vec4 rectified)
{
    return max_of(abs(history.rgb - rectified.rgb)) / (max_of(max(abs(history.rgb), abs(rectified.rgb))) + DARKEST);
}

// The most that the blend settings leave to the history.
float history_ceiling(Neighbourhood near, Front front, vec4 history)
{
    // Against the neighbourhood's range: a single sample differs from its history on every jittered edge.
    float before = luminance(history.rgb);
    float now = clamp(before, luminance(near.lowest.rgb), luminance(near.highest.rgb));
    float change = hdr_weights ? relative_difference(before, now) : min(abs(before - now), 1.0);
    return max(1.0 - params.blend - params.velocity_blend * length(front.motion) - params.luminance_blend * change, 0.0);
}

float visible_before(History history, Disocclusion disocclusion)
{
    return history.exists ? 1.0 - max(disocclusion.by_depth, disocclusion.by_normal) : 0.0;
}

Blend blend_fixed(Neighbourhood near, Front front, History history, vec4 rectified, Disocclusion disocclusion)
{
    float share = history_ceiling(near, front, history.colour) * visible_before(history, disocclusion) * (1.0 - near.reactive);
    return Blend(towards(near.samples[MIDDLE], rectified, share), share,
                 moved_by_rectification(history.colour, rectified), vec4(0.0));
}

// bench/learn/realtime.py trains on these same features, in this order.
nvec4[8] describe(Neighbourhood near, Front front, History history, vec4 rectified, Disocclusion disocclusion)
{
    float level = 0.5 * (brightness(near.mean.rgb) + brightness(history.bilinear.rgb)) + DARKEST;
    float inverse_level = 1.0 / level;
    float before = stops(brightness(history.colour.rgb), inverse_level);
    vec4 around, around_stops;
    [[unroll]] for (int i = 0; i < 4; i++) {
        around[i] = brightness(near.samples[AROUND_CENTRE[i]].rgb);
        around_stops[i] = stops(around[i], inverse_level);
    }
#define STOPS(colour) stops(brightness(colour.rgb), inverse_level)
    vec4 new_range = vec4(STOPS(near.mean), STOPS(near.lowest), STOPS(near.highest),
                          stops(dot(around, bilinear_weights(near.offset)), inverse_level));
    vec4 old_range = vec4(STOPS(history.bilinear), STOPS(history.lowest), STOPS(history.highest), STOPS(rectified));
#undef STOPS
    vec3 change = (near.mean.rgb - history.bilinear.rgb) * inverse_level;
    float hue_change = abs(change.r - change.g) + abs(change.b - change.g);
    float out_of_range = dot(abs(history.colour.rgb - rectified.rgb), vec3(inverse_level));
    // A shot's first vectors point to no frame of it, and engines write anything there.
    vec3 motion = params.previous_layer < 0 ? vec3(0.0)
                                            : vec3(2.0 * dot(history.fraction, 1.0 - history.fraction), // resampling blur
                                                   squash(length(front.motion), 0.5),
                                                   squash(distance(front.motion, front.own_motion), 0.25));

    return nvec4[](
        nvec4(around_stops - before),
        nvec4(new_range - before),
        nvec4(old_range - before),
        nvec4(squash(hue_change, 0.3), squash(out_of_range, 0.3), sqrt(near.reactive_around), display_level(level)),
        nvec4(2.0 * near.offset, motion.xy),
        nvec4(disocclusion.covered, squash(disocclusion.parallax, 0.25), squash(disocclusion.depth_step, 0.1), motion.z),
        nvec4(0.25 * log2(history.memory.x), history.memory.yzw),
        nvec4(near.repeats, 1.0 - front.depth / front.own_depth, 0.0, 0.0));
}

Blend blend_learned(Neighbourhood near, Front front, History history, vec4 rectified, Disocclusion disocclusion)
{
    nvec4 choices[3];
    realtime_network(describe(near, front, history, rectified, disocclusion), choices);
    vec4 sample_logits = vec4(choices[0]);
    float history_logit = float(choices[1].x), unrectified_logit = float(choices[1].y);
    float mean_logit = float(choices[1].z), detail_gain = float(choices[1].w);
    vec3 notes = vec3(choices[2].xyz);

    // This frame, rebuilt at the pixel's centre: sharp from the four samples around it, or soft from all nine.
    vec4 sample_weights = (bilinear_weights(near.offset) + 0.01) * exp2(clamp(sample_logits, -20.0, 20.0));
    float mean_weight = exp2(clamp(mean_logit - 2.0, -20.0, 20.0));
    vec4 present = mean_weight * near.mean;
    [[unroll]] for (int i = 0; i < 4; i++)
        present += sample_weights[i] * near.samples[AROUND_CENTRE[i]];
    present = clamp(present / (mean_weight + dot(sample_weights, vec4(1.0))), near.lowest, near.highest);

    // The past, with the detail restored that resampling took, and rectified as far as the network sees fit.
    vec4 restored = clamp(history.colour + detail_gain * (history.colour - history.bilinear), history.lowest, history.highest);
    float unrectified = sigmoid(unrectified_logit);
    vec4 past = towards(rectify(restored, near), restored, unrectified);

    // A logit of 0 gives the running mean, which is the best blend where nothing changes.
    float variance = history.memory.x;
    float confidence = sigmoid(history_logit - log2(variance));
    float share = min(confidence, history_ceiling(near, front, history.colour)) *
                  visible_before(history, disocclusion) * reactive_trust(near.reactive);

    const float LEAST_VARIANCE = 1.0 / 64.0;
    variance = max(share * share * variance + (1.0 - share) * (1.0 - share), LEAST_VARIANCE);
    float by_colour = max(1.0 - confidence * (1.0 + history.memory.x),
                          (1.0 - unrectified) * moved_by_rectification(history.colour, rectified));
    return Blend(towards(present, past, share), share, by_colour, vec4(variance, notes / (1.0 + abs(notes))));
}
