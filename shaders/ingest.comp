#version 450
// Converts a decoded frame into a layer of the ring. Each invocation takes four pixels, so that a plane is read
// once, in wide loads. NaN and infinity are only flagged here; ingest_repair.comp then overwrites those pixels.
#include "shaders/lib/ingest.glsl"

layout(constant_id = INGEST_IS_DEPTH_PLAIN) const bool is_depth_plain = false;
layout(constant_id = INGEST_IS_MOTION_PLAIN) const bool is_motion_plain = false;
layout(constant_id = INGEST_PROJECTION) const int projection = INGEST_PERSPECTIVE;

// The same values, but constant where they can be, so that the compiler drops the work.
conversion specialised(conversion known)
{
    if (is_depth_plain) {
        known.depth.curve.yzw = vec3(0.0, 0.0, 1.0);
        known.depth.ray = vec4(0.0);
        known.depth.origin = 0.0;
    }
    if (is_motion_plain) {
        known.motion.is_squared = known.motion.is_absent = 0;
        known.motion.has_marker = 0;
        known.motion.zoom = vec4(0.0);
    }
    known.has_camera = int(projection != INGEST_NO_PROJECTION);
    known.is_orthographic = int(projection == INGEST_ORTHOGRAPHIC);
    return known;
}

void main()
{
    uint block = gl_GlobalInvocationID.y;
    uint quad = block * (INGEST_BLOCK / 4) + gl_GlobalInvocationID.x;
    if (4 * quad >= uint(frame.size.x * frame.size.y))
        return;

    mat4 colours = load_four_pixels(FRAME_COLOUR, quad);
    mat4 depths = load_four_pixels(FRAME_DEPTH, quad);
    mat4 motions = load_four_pixels(FRAME_MOTION, quad);
    mat4 normals = load_four_pixels(FRAME_NORMAL, quad);
    mat4 reactives = load_four_pixels(FRAME_REACTIVE, quad);
    mat4 overlays = load_four_pixels(FRAME_OVERLAY, quad);

    conversion known = specialised(how);
    uint bad = 0;
    ivec2 pixel = pixel_at(4 * quad);
    [[unroll]] for (int i = 0; i < 4; i++) {
        vec2 position = sample_position(pixel);
        float depth = convert_depth(known.depth, depths[i].x, position);
        vec2 motion = convert_motion(known, motions[i].xy, position, depth);
        if (pixel.y < frame.size.y)
            store_pixel(pixel, colours[i], depth, motion, normals[i].xyz, reactives[i].x, overlays[i]);
        bad |= bad_buffers(colours[i], depths[i].x, motions[i], normals[i], reactives[i], overlays[i]);
        pixel = next_pixel(pixel);
    }
    if (bad != 0)
        is_block_damaged[block] = 1;
}
