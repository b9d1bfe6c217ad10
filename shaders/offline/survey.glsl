// The first offline pass; offline.h gives the plan.
#include "shaders/offline/pass.glsl"
#include "shaders/offline/track.glsl"
#include "shaders/offline/evidence.glsl"

struct Front {
    vec2 motion;
    float depth;
    float rank; // its depth, put back a little for coming from another frame
};

// A wire thinner than a pixel is missing from many frames, so the two before and after are searched too,
// for samples whose own motion brings them over the pixel.
void look_for_front(inout Front front, int time, Surface start, Track track)
{
    if (abs(time) > 2 || (time != 0 && !has_own_vectors(params.centre + time)))
        return;
    [[unroll]] for (int i = 0; i < 4; i++) {
        vec2 parallax = track.quad.motions[i] - track.motion;
        vec2 landing = abs(offset_of(track.quad, i) + float(time) * parallax);
        bool crosses = time == 0 || (track.quad.inside[i] > 0.0 && max(landing.x, landing.y) < 0.7);
        float depth = ring_depth(track.quad.texels[i]) * (start.depth / track.depth);
        float rank = depth * (1.0 + 0.1 * sqrt(abs(float(time))));
        if (crosses && rank < front.rank)
            front = Front(start.motion + parallax, depth, rank);
    }
}

void main()
{
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, params.output_size)))
        return;

    Present present = read_present(pixel);
    Surface start = farthest_surface(present.position);
    Front front = Front(start.motion, start.depth, 1e30);

    Track track;
    float trend = 0.0, total = 0.0, own_total = 0.0, variance = 0.0;
    vec4 sum = vec4(0.0);
    nvec4 summary[3] = nvec4[](nvec4(0), nvec4(0), nvec4(0));
    for (int index = 0; index < params.count; index++) {
        int time = visit(index, present.position, start, track);
        look_for_front(front, time, start, track);
        Sighting seen = sight(track.quad, window.frames[params.centre + time].exposure_ratio, present.inverse_level);

        nvec4 verdict[2];
        offline_survey_frame(describe_frame(time, track, seen, present, trend), verdict);
        [[unroll]] for (int i = 0; i < 2; i++)
            summary[i] += max(verdict[i], nvec4(0));

        float mean_stops = dot(seen.brightness_stops, vec4(0.25));
        [[unroll]] for (int i = 0; i < 4; i++) {
            nvec4 features[2] = describe_sample(i, time, track, seen, present, seen.brightness_stops[i] - mean_stops);
            nvec4 logit[1];
            offline_survey_sample(features, verdict, logit);
            float weight = trust(float(logit[0].x) - 5.0 * float(features[0].x), i, time, track, seen, present);
            sum += weight * (seen.colours[i] - present.darkest);
            variance += weight * float(features[0].z) * float(features[0].z);
            total += weight;
        }
        own_total = time == 0 ? total : own_total;
    }
    vec4 estimate = present.darkest + sum / total;

    [[unroll]] for (int i = 0; i < 2; i++)
        summary[i] /= nvec4(params.count);
    summary[2] = nvec4(0.25 * log2(total + 0.01), sqrt(variance / total + 1e-4),
                       stops(brightness(estimate.rgb), present.inverse_level) - present.brightness_stops,
                       own_total / total);
    nvec4 notes[2];
    offline_survey_notes(summary, notes);

    store_estimate(pixel, estimate);
    store_notes(pixel, notes[0], notes[1]);
    imageStore(fronts, pixel, vec4(front.motion, front.depth, 1.0 - own_total / total));
}
