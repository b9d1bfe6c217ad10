// Follows one surface point through the window. Positions are in unjittered input pixels.

// The four raw samples of one frame around a position.
struct Quad {
    ivec3 texels[4];
    vec2 fraction;   // of the position, between the first sample and the last
    vec4 inside;     // 0 for a sample off the screen
    vec4 gaps;       // each sample's depth against the track's, -1 (far nearer) to 1
    vec2 motions[4];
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

vec2 offset_of(Quad quad, int index)
{
    return vec2(index % 2, index / 2) - quad.fraction;
}

Quad locate_quad(int frame, vec2 position)
{
    Quad quad;
    vec2 on_grid = clamp(position - 0.5 - window.frames[frame].jitter, vec2(-2.0), vec2(params.input_size) + 1.0);
    ivec2 corner = ivec2(floor(on_grid));
    quad.fraction = on_grid - vec2(corner);
    [[unroll]] for (int i = 0; i < 4; i++) {
        ivec2 texel = corner + ivec2(i % 2, i / 2);
        quad.texels[i] = ivec3(clamp(texel, ivec2(0), params.input_size - 1), window.frames[frame].layer);
        quad.inside[i] = float(quad.texels[i].xy == texel);
    }
    return quad;
}

// Takes the track's motion and depth from the samples that lie on its surface. With none, it coasts:
// that carries it behind a post, and along a wire that this frame's samples missed.
void settle(inout Track track, int frame)
{
    float same_surface = 0.035 + min(0.75 * depth_resolution(window.frames[frame].camera, track.depth), 0.2);
    track.quad = locate_quad(frame, track.position);
    vec4 shares = (bilinear_weights(track.quad.fraction) + 0.005) * track.quad.inside;
    vec3 sum = vec3(0.0);
    float total = 1e-30;
    track.coverage = 0.0;
    [[unroll]] for (int i = 0; i < 4; i++) {
        float depth = ring_depth(track.quad.texels[i]);
        track.quad.motions[i] = ring_motion(track.quad.texels[i]);
        track.quad.gaps[i] = (depth - track.depth) / (depth + track.depth);

        float apart = track.quad.gaps[i] / same_surface;
        apart *= apart;
        float on_surface = shares[i] / (1.0 + apart * apart * apart * apart);
        // An arm before its body has the body's depth, but its own motion.
        vec2 change = track.quad.motions[i] - track.motion;
        float weight = on_surface / (1.0 + 8.0 * dot(change, change));
        track.coverage += on_surface;
        sum += weight * vec3(change, track.quad.gaps[i]);
        total += weight;
    }
    float found = track.coverage / (track.coverage + 2e-4);
    vec3 correction = found * sum / total;
    track.motion += correction.xy;
    track.depth *= (1.0 + correction.z) / (1.0 - correction.z);
    track.surprise = length(correction.xy);
    track.lost += 1.0 - found;
}

vec2 motion_under(int frame, vec2 position)
{
    ivec2 texel = ivec2(clamp(position, vec2(0.0), vec2(params.input_size - 1)));
    return ring_motion(ivec3(texel, window.frames[frame].layer));
}

Track start_track(vec2 position, vec2 motion, float depth)
{
    Track track;
    track.position = position;
    track.motion = motion;
    track.depth = depth;
    track.lost = 0.0;
    settle(track, params.centre);
    // The vectors of a shot's first frame may lead into the shot before; the next frame's tell.
    if (params.centre == 0 && params.count > 1 &&
        distance(motion_under(1, position - track.motion), track.motion) > 1.0 + 0.5 * length(track.motion))
        track.motion = motion_under(1, position);
    return track;
}

Track start_on_farthest(vec2 position)
{
    Quad quad = locate_quad(params.centre, position);
    ivec3 farthest = quad.texels[0];
    float depth = 0.0;
    [[unroll]] for (int i = 0; i < 4; i++) {
        float candidate = ring_depth(quad.texels[i]);
        farthest = candidate > depth ? quad.texels[i] : farthest;
        depth = max(depth, candidate);
    }
    return start_track(position, ring_motion(farthest), depth);
}

// From frame + 1 to frame.
void step_back(inout Track track, int frame)
{
    track.depth = depth_one_frame_earlier(window.frames[frame + 1].camera, track.position, track.depth);
    track.position += track.motion;
}

// From frame - 1 to frame. Vectors point back, so guess at constant speed and correct by the vector found.
void step_forward(inout Track track, int frame)
{
    track.depth *= track.depth / depth_one_frame_earlier(window.frames[frame].camera, track.position, track.depth);
    Track probe = track;
    probe.position -= track.motion;
    settle(probe, frame);
    track.position -= probe.motion;
}

// The window is walked outwards from its centre: the centre, the past, then the future. Returns the
// visit's distance in frames, and leaves the track there; `start` is the track at the centre.
int visit(int index, Track start, inout Track track)
{
    int time = index <= params.centre ? -index : index - params.centre;
    if (abs(time) <= 1)
        track = start;
    if (time < 0)
        step_back(track, params.centre + time);
    if (time > 0)
        step_forward(track, params.centre + time);
    if (time != 0)
        settle(track, params.centre + time);
    return time;
}
