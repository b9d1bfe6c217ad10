#version 450
// Tries one convention (y) at one site (x): converts the site's depth and motion exactly as ingest would, and
// measures how well the vector fits the previous picture and the camera's move.
#include "shaders/probe.h"
#include "shaders/lib/conversion.glsl"

layout(local_size_x = 64) in;

layout(push_constant) uniform push { probe_params params; };
layout(binding = PROBE_KEPT, rg32f) uniform restrict readonly image2D previous;
layout(binding = PROBE_SITES) restrict readonly buffer site_block { probe_site sites[]; };
layout(binding = PROBE_TRIALS) uniform trial_block { probe_batch batch; };
layout(binding = PROBE_RESULTS) restrict writeonly buffer result_block { probe_result results[]; };

// A quadratic B-spline blurs about equally at every offset. A sharper filter would leave less noise at half
// pixels than at whole ones, and so favour the conventions that land there.
vec3 spline_weights(float offset)
{
    return vec3(0.5 * (0.5 - offset) * (0.5 - offset), 0.75 - offset * offset, 0.5 * (0.5 + offset) * (0.5 + offset));
}

// Correlation does not change with exposure, nor with the kind of depth.
float mismatch_at(probe_site site, vec2 offset, float stored_depth)
{
    vec2 whole = round(offset);
    ivec2 first = site.corner + ivec2(whole) - 1;
    if (any(lessThan(first, ivec2(0))) || any(greaterThan(first + 6, imageSize(previous))))
        return PROBE_OFF_SCREEN;

    vec3 across = spline_weights(offset.x - whole.x);
    vec3 down = spline_weights(offset.y - whole.y);
    vec4 rows[6];
    float depth_gap = PROBE_LARGEST;
    float level; // taken off first, since depths near 1 differ only in their last bits
    [[unroll]] for (int y = 0; y < 6; y++) {
        float v[6];
        [[unroll]] for (int x = 0; x < 6; x++) {
            vec2 texel = imageLoad(previous, first + ivec2(x, y)).xy;
            v[x] = mix(texel.x, texel.y, site.channel == PROBE_DEPTH);
            depth_gap = min(depth_gap, abs(texel.y - stored_depth));
            level = x + y == 0 ? v[0] : level;
            v[x] -= level;
        }
        rows[y] = mat3x4(v[0], v[1], v[2], v[3], v[1], v[2], v[3], v[4], v[2], v[3], v[4], v[5]) * across;
    }

    if (site.channel == PROBE_LANDING)
        return float(depth_gap > 0.15 * probe_depth_size(stored_depth));

    vec4 sum = vec4(0.0);
    [[unroll]] for (int y = 0; y < 4; y++) {
        rows[y] = mat3x4(rows[y], rows[y + 1], rows[y + 2]) * down;
        sum += rows[y];
    }
    float mean = dot(sum, vec4(1.0 / 16.0));
    float product = 0.0, energy = 0.0;
    [[unroll]] for (int y = 0; y < 4; y++) {
        product += dot(rows[y] - mean, site.rows[y]);
        energy += dot(rows[y] - mean, rows[y] - mean);
    }
    return energy > 1e-30 ? max(1.0 - product * inversesqrt(energy), 0.0) : 1.0;
}

// Relative, so that a convention gains nothing by making every vector tiny.
float camera_gap(conversion how, vec2 stored, vec2 position, float depth)
{
    if (is_unwritten(how, stored, depth))
        return PROBE_NO_CAMERA;
    vec2 expected = camera_motion(how, position, depth) + how.motion.jitter_inside;
    if (expected == vec2(0.0))
        return stored == vec2(0.0) ? 0.0 : 1.0;
    vec2 motion = add_zoom(how.motion, decode_motion(how.motion, stored), position);
    return min(distance(motion, expected) / max(length(expected), 1e-9), 1.0);
}

void main()
{
    int index = int(gl_GlobalInvocationID.x);
    if (index >= params.site_count)
        return;
    probe_site site = sites[params.first_site + index];
    probe_trial trial = batch.trials[gl_WorkGroupID.y];
    conversion how = trial.how;

    // A silhouette moves with the nearer surface, so this also tests which way depth runs.
    vec4 positions = site.centres + how.jitter.xyxy;
    vec2 depths = vec2(convert_depth(how.depth, site.depths.x, positions.xy),
                       convert_depth(how.depth, site.depths.y, positions.zw));
    bool is_first = depths.x <= depths.y;
    vec2 stored = is_first ? site.motions.xy : site.motions.zw;
    vec2 position = is_first ? positions.xy : positions.zw;
    float depth = min(depths.x, depths.y);

    vec2 motion = convert_motion(how, stored, position, depth);
    float mismatch = mismatch_at(site, motion + trial.jitter_step, abs(is_first ? site.depths.x : site.depths.y));
    results[params.first_site + gl_WorkGroupID.y * params.results_per_trial + index] =
        probe_result(motion, mismatch, camera_gap(how, stored, position, depth));
}
