// Follows one surface point through the window. Positions are in unjittered input pixels.

// The four raw samples of one frame around a position.
struct Quad {
    ivec3 texels[4];
    vec2 fraction; // of the position, from the first sample to the last
    vec4 inside;   // 0 for a sample off the screen
    vec4 gaps;     // each sample's depth against the track's, -1 (far nearer) to 1
    vec2 motions[4];
};

struct Surface {
    vec2 motion;
    float depth;
};

struct Track {
    vec2 position;
    vec2 motion;
    float depth;
    float coverage; // how much of the quad lies on the surface
    float lost;     // frames so far in which none of it did
    float surprise; // pixels by which the motion differed from the last frame's
    Quad quad;
};

float taxicab(vec2 v)
{
    return abs(v.x) + abs(v.y);
}

vec2 offset_of(Quad quad, int index)
{
    return vec2(index % 2, index / 2) - quad.fraction;
}

Quad locate_quad(int frame, vec2 position)
{
    Quad quad;
    vec2 on_grid = clamp(position - 0.5 - window.frames[frame].jitter, vec2(-2.0), vec2(params.input_size) + 1.0);
    ivec2 corner = ivec2(floor(on_grid));
    quad.fraction = on_grid - floor(on_grid);
    ivec4 wanted = corner.xyxy + ivec4(0, 0, 1, 1);
    ivec4 held = clamp(wanted, ivec4(0), params.input_size.xyxy - 1);
    vec4 on_screen = vec4(equal(wanted, held));
    quad.inside = on_screen.xzxz * on_screen.yyww;
    [[unroll]] for (int i = 0; i < 4; i++)
        quad.texels[i] = ivec3(held[i % 2 * 2], held[i / 2 * 2 + 1], window.frames[frame].layer);
    return quad;
}

bool has_own_vectors(int frame)
{
    return frame > 0 || params.first_motion_layer == window.frames[0].layer;
}

vec2 motion_at(int frame, ivec3 texel)
{
    return ring_motion(ivec3(texel.xy, frame == 0 ? params.first_motion_layer : texel.z));
}

Surface farthest_surface(vec2 position)
{
    Quad quad = locate_quad(params.centre, position);
    ivec3 farthest = quad.texels[0];
    float depth = 0.0;
    [[unroll]] for (int i = 0; i < 4; i++) {
        float candidate = ring_depth(quad.texels[i]);
        farthest = candidate > depth ? quad.texels[i] : farthest;
        depth = max(depth, candidate);
    }
    return Surface(motion_at(params.centre, farthest), depth);
}

// Takes the track's motion and depth from the samples that lie on its surface, and returns the change of
// motion. With no such sample it coasts: that carries it behind a post, and along a wire that was missed.
vec2 settle(inout Track track, int frame)
{
    float strictness = 1.0 / (0.05 + min(depth_resolution(window.frames[frame].camera, track.depth), 0.3));
    float inverse_depth = 1.0 / track.depth;
    track.quad = locate_quad(frame, track.position);
    vec4 shares = (bilinear_weights(track.quad.fraction) + 0.005) * track.quad.inside;
    vec3 sum = vec3(0.0);
    float total = 1e-12;
    track.coverage = 0.0;
    [[unroll]] for (int i = 0; i < 4; i++) {
        track.quad.motions[i] = motion_at(frame, track.quad.texels[i]);
        track.quad.gaps[i] = min(ring_depth(track.quad.texels[i]) * inverse_depth - 1.0, 1.0);
        float on_surface = shares[i] * saturate(2.0 - abs(track.quad.gaps[i]) * strictness);
        // An arm before its body has the body's depth, but its own motion.
        vec2 change = track.quad.motions[i] - track.motion;
        float weight = on_surface / (0.125 + dot(change, change));
        track.coverage += on_surface;
        sum += weight * vec3(change, track.quad.gaps[i]);
        total += weight;
    }
    vec3 correction = sum / total;
    track.motion += correction.xy;
    track.depth += track.depth * correction.z;
    return correction.xy;
}

// The window is walked outwards from its centre: the centre, the past, then the future. Returns the
// visit's distance in frames and leaves the track there. The first visit refines `start`.
int visit(int index, vec2 position, inout Surface start, inout Track track)
{
    int time = index <= params.centre ? -index : index - params.centre;
    int frame = params.centre + time;
    if (abs(time) <= 1) {
        track.position = position;
        track.motion = start.motion;
        track.depth = start.depth;
        track.lost = 0.0;
    }
    if (time != 0) {
        float earlier = depth_one_frame_earlier(window.frames[time < 0 ? frame + 1 : frame].camera, track.position, track.depth);
        track.depth = time < 0 ? earlier : track.depth * (track.depth / earlier);
        track.position += time < 0 ? track.motion : -track.motion;
    }

    // Vectors point back, so a step forward is a guess at constant speed, which the vector found corrects.
    // After a large correction the point lies among other samples.
    track.surprise = 0.0;
    [[dont_unroll]] for (int attempt = 0; attempt < 2; attempt++) {
        vec2 change = settle(track, frame);
        track.surprise += taxicab(change);
        change = time > 0 ? change : vec2(0.0);
        track.position -= change;
        track.quad.fraction -= change;
        if (taxicab(change) < 0.3)
            break;
    }
    track.lost += saturate(1.0 - 250.0 * track.coverage);

    if (time == 0)
        start = Surface(track.motion, track.depth);
    return time;
}
