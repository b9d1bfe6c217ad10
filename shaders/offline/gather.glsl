// The second offline pass; offline.h gives the plan.
//
// Samples are summed into 3x3 cells inside the pixel, and the cells are then averaged. Moving samples land
// at random, and the cells keep a clump of them from outvoting the rest of the pixel.
#include "shaders/offline/pass.glsl"
#include "shaders/offline/track.glsl"
#include "shaders/offline/evidence.glsl"
#include "shaders/offline/rejections.glsl"

layout(constant_id = OFFLINE_DIAGNOSE) const bool diagnose = false;
layout(binding = OFFLINE_DIAGNOSTICS, rgba32f) uniform restrict writeonly image2D diagnostics;

// What the surveys of the 3x3 pixels around say.
struct Context {
    vec4 survey;
    vec3 survey_stops;
    vec3 plane;         // the survey's brightness in stops: slope along x and y in input pixels, and value
    float separation;   // pixels a frame by which the front surface slides over the back one
    nvec4 for_frames[4];
    nvec4 for_cells[3];
    float sharpness;    // of the cells' kernel
};

struct Cells {
    vec4 sums[9];
    float weights[9];
    float own_weights[9];
    nvec4 summary[3];
};

Context read_context(ivec2 pixel, Present present, Surface front)
{
    Context context;
    nvec4 features[24];
    float surveys[9];
    [[unroll]] for (int i = 0; i < 9; i++) {
        load_notes(neighbour(pixel, i), features[2 * i], features[2 * i + 1]);
        vec4 survey = imageLoad(old_estimate, neighbour(pixel, i));
        surveys[i] = stops(brightness(survey.rgb), present.inverse_level);
        if (i == 4)
            context.survey = survey;
    }
    context.survey_stops = stops(context.survey.rgb, present.inverse_level);
    context.plane = vec3(0.5 * params.scale * vec2(surveys[5] - surveys[3], surveys[7] - surveys[1]), surveys[4]);
    Surface back = farthest_surface(present.position);
    context.separation = taxicab(front.motion - back.motion);

    float own = surveys[4];
    features[18] = nvec4(vec4(surveys[0], surveys[1], surveys[2], surveys[3]) - own);
    features[19] = nvec4(vec4(surveys[5], surveys[6], surveys[7], surveys[8]) - own);
    features[20] = nvec4(vec4(present.around[0], present.around[1], present.around[2], present.around[3]) - own);
    features[21] = nvec4(vec4(present.around[5], present.around[6], present.around[7], present.around[8]) - own);
    features[22] = nvec4(present.around[4] - own, own, 2.0 * present.offset);
    features[23] = nvec4(squash(context.separation, 0.25),
                         squash((back.depth - front.depth) / (back.depth + front.depth), 0.03),
                         2.0 - 2.0 / params.scale, display_level(present.level));
    nvec4 advice[8];
    offline_context(features, advice);
    [[unroll]] for (int i = 0; i < 4; i++)
        context.for_frames[i] = advice[i];
    [[unroll]] for (int i = 0; i < 3; i++)
        context.for_cells[i] = advice[4 + i];
    context.sharpness = 6.0 * params.scale * (0.25 + 16.0 * sigmoid(float(advice[7].x) - 2.0));
    return context;
}

// A sample's weight in the three cells along one axis. The floor lets an empty cell take a distant sample.
vec3 cell_kernel(float offset, float sharpness)
{
    vec3 apart = offset - vec3(-1.0, 0.0, 1.0) / (3.0 * params.scale);
    return exp2(-sharpness * apart * apart) + 1e-3;
}

// Returns the mean trust in the frame's samples.
float add_frame(inout Cells cells, int time, Track track, Sighting seen, Present present, Context context, inout float trend)
{
    nvec4 shared_features[4] = describe_frame(time, track, seen, present, trend);
    nvec4 against_survey = nvec4(stops(seen.bilinear.rgb, present.inverse_level) - context.survey_stops,
                                 saturate(0.6 * context.separation * abs(float(time))));
    nvec4 verdict[3];
    offline_gather_frame(nvec4[](shared_features[0], shared_features[1], shared_features[2], shared_features[3], against_survey),
                         context.for_frames, verdict);
    [[unroll]] for (int i = 0; i < 3; i++)
        cells.summary[i] += max(verdict[i], nvec4(0));

    vec2 first = offset_of(track.quad, 0), last = offset_of(track.quad, 3);
    vec3 across[2] = vec3[](cell_kernel(first.x, context.sharpness), cell_kernel(last.x, context.sharpness));
    vec3 down[2] = vec3[](cell_kernel(first.y, context.sharpness), cell_kernel(last.y, context.sharpness));
    vec4 weights;
    vec4 colours[4];
    [[unroll]] for (int i = 0; i < 4; i++) {
        float expected = dot(context.plane, vec3(offset_of(track.quad, i), 1.0));
        nvec4 logits[1];
        offline_gather_sample(describe_sample(i, time, track, seen, present, seen.brightness_stops[i] - expected), verdict, logits);
        weights[i] = trust(float(logits[0].x), i, time, track, seen, present);
        // A sample that saw past the front surface tells that there is a gap, but under parallax it saw the
        // wrong piece of what is behind. The survey followed that surface, and stands in for it.
        float is_gap = saturate(0.25 * float(logits[0].y));
        colours[i] = weights[i] * (towards(seen.colours[i], context.survey, is_gap) - present.darkest);
    }
    [[unroll]] for (int x = 0; x < 3; x++) {
        vec4 upper = across[0][x] * colours[0] + across[1][x] * colours[1];
        vec4 lower = across[0][x] * colours[2] + across[1][x] * colours[3];
        vec2 row_weights = across[0][x] * weights.xz + across[1][x] * weights.yw;
        [[unroll]] for (int y = 0; y < 3; y++) {
            int cell = 3 * y + x;
            cells.sums[cell] = cells.sums[cell] + down[0][y] * upper + down[1][y] * lower;
            cells.weights[cell] = cells.weights[cell] + down[0][y] * row_weights.x + down[1][y] * row_weights.y;
            if (diagnose && time == 0)
                cells.own_weights[cell] = cells.weights[cell];
        }
    }
    return dot(weights, vec4(0.25));
}

// The nine cells, the survey and the frame's own bilinear value compete for the pixel.
const int CANDIDATES = 11;

void judge_cells(Cells cells, Present present, Context context, out float shares[CANDIDATES], out nvec4 notes[2])
{
    nvec4 features[11];
    [[unroll]] for (int i = 0; i < 9; i++) {
        vec3 colour = present.darkest.rgb + cells.sums[i].rgb / cells.weights[i];
        float filled = 0.25 * log2(cells.weights[i] + 1e-4);
        nvec4 pair = nvec4(stops(brightness(colour), present.inverse_level) - context.plane.z, filled, 0.0, 0.0);
        features[i / 2] = i % 2 == 0 ? pair : nvec4(features[i / 2].xy, pair.xy);
    }
    features[4].zw = nvec4(present.brightness_stops - context.plane.z, display_level(present.level), 0.0, 0.0).xy;
    [[unroll]] for (int i = 0; i < 3; i++)
        features[5 + i] = cells.summary[i] / nvec4(params.count);
    [[unroll]] for (int i = 0; i < 3; i++)
        features[8 + i] = context.for_cells[i];

    nvec4 choices[5];
    offline_cells(features, choices);
    float total = 0.0;
    [[unroll]] for (int i = 0; i < CANDIDATES; i++) {
        shares[i] = exp2(clamp(float(choices[2 + i / 4][i % 4]), -20.0, 20.0));
        total += shares[i];
    }
    [[unroll]] for (int i = 0; i < CANDIDATES; i++)
        shares[i] /= total;
    notes = nvec4[](choices[0], choices[1]);
}

void main()
{
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, params.output_size)))
        return;

    Present present = read_present(pixel);
    vec4 front = imageLoad(fronts, pixel);
    Surface start = Surface(front.xy, front.z);
    Context context = read_context(pixel, present, start);

    Cells cells;
    [[unroll]] for (int i = 0; i < 9; i++) {
        cells.sums[i] = vec4(0.0);
        cells.weights[i] = cells.own_weights[i] = 0.0;
    }
    cells.summary = nvec4[](nvec4(0), nvec4(0), nvec4(0));
    Track track;
    Rejections rejections = Rejections(0.0, vec4(0.0));
    float trend = 0.0;
    for (int index = 0; index < params.count; index++) {
        int time = visit(index, present.position, start, track);
        Sighting seen = sight(track.quad, window.frames[params.centre + time].exposure_ratio, present.inverse_level);
        float mean_trust = add_frame(cells, time, track, seen, present, context, trend);
        if (diagnose)
            tally_rejection(rejections, time, mean_trust, track, seen, present);
    }

    float shares[CANDIDATES];
    nvec4 notes[2];
    judge_cells(cells, present, context, shares, notes);
    vec4 estimate = shares[9] * (context.survey - present.darkest) + shares[10] * (present.bilinear - present.darkest);
    float history_share = shares[9] * front.w;
    [[unroll]] for (int i = 0; i < 9; i++) {
        estimate += shares[i] / cells.weights[i] * cells.sums[i];
        history_share += shares[i] * (1.0 - cells.own_weights[i] / cells.weights[i]);
    }

    store_estimate(pixel, present.darkest + estimate);
    store_notes(pixel, notes[0], notes[1]);
    if (diagnose)
        imageStore(diagnostics, pixel, vec4(start.motion, history_share, rejection_code(rejections)));
}
