#include "engine/conversion.h"

#include <float.h>

#include "engine/camera.h"
#include "engine/ring.h"
#include "shaders/frame_planes.h"
#include "shaders/planes.h"

_Static_assert(FRAME_COLOUR == BUFFER_COLOUR && FRAME_DEPTH == BUFFER_DEPTH &&
                   FRAME_MOTION == BUFFER_MOTION && FRAME_NORMAL == BUFFER_NORMAL &&
                   FRAME_REACTIVE == BUFFER_REACTIVE && FRAME_OVERLAY == BUFFER_OVERLAY &&
                   FRAME_BUFFERS == BUFFER_COUNT,
               "shaders number the buffers as the capture does");

static const float LARGEST_HALF = 65504;
static const float HUGE_DEPTH = 1e9F;

float plane_step(int type, float value)
{
    float power = value == 0 ? 0 : ldexpf(1, ilogbf(value));
    return type == PLANE_HALF ? fmaxf(power * 0x1p-10F, 0x1p-24F) : power * FLT_EPSILON;
}

/* Without planes from anywhere, a depth buffer still gives depth up to a factor. */
static struct clip_planes depth_planes(const struct convention *convention, const struct log_frame *frame)
{
    struct clip_planes planes;
    if (!camera_clip_planes(frame, &planes))
        planes = (struct clip_planes){.near = 1, .far = camera_is_orthographic(frame) ? 1000 : INFINITY};
    if (convention->depth_near > 0)
        planes.near = convention->depth_near;
    if (convention->depth_far > 0)
        planes.far = convention->depth_far;
    if (planes.far <= planes.near)
        planes.far = INFINITY;
    return planes;
}

/* For t from 0 at the far plane to 1 at the near one. */
static vec4 depth_buffer_curve(struct clip_planes planes, bool is_orthographic)
{
    if (is_orthographic && isfinite(planes.far))
        return (vec4){(float)(planes.near - planes.far), (float)planes.far, 0, 1};
    double ratio = planes.near / planes.far;
    return (vec4){0, (float)planes.near, (float)(1 - ratio), (float)ratio};
}

static struct depth_conversion depth_conversion(const struct capture *capture,
                                                const struct convention *convention,
                                                const struct log_frame *frame)
{
    struct clip_planes planes = depth_planes(convention, frame);
    bool is_half = capture->buffers[BUFFER_DEPTH].planes[0].type == PLANE_HALF;
    struct depth_conversion how = {
        .curve = {convention->depth_scale, 0, 0, 1},
        .sky = is_half ? LARGEST_HALF : HUGE_DEPTH,
        /* A sky box stands at the far plane, or at the largest depth that its author trusted. */
        .distant = (float)fmin(0.999 * planes.far, LARGEST_HALF),
    };
    switch (convention->depth_kind) {
    case DEPTH_DEVICE:
    case DEPTH_REVERSED:
        how.curve = depth_buffer_curve(planes, camera_is_orthographic(frame));
        how.origin = convention->depth_kind == DEPTH_DEVICE ? 1 : 0;
        how.sky = 1; /* nothing stands on the near plane, but buffers are cleared to either end */
        break;
    case DEPTH_INVERSE:
        how.curve = (vec4){0, convention->depth_scale, 1, 0};
        break;
    case DEPTH_RADIAL:
        how.ray = camera_rays(frame, (ivec2){capture->width, capture->height});
        break;
    default:
        break;
    }
    return how;
}

static vec4 marker_range(int unwritten)
{
    static const vec4 RANGES[] = {

        [UNWRITTEN_ZERO] = {0, 0, 0, 0},
        [UNWRITTEN_X_ZERO] = {0, -FLT_MAX, 0, FLT_MAX},
        [UNWRITTEN_MINUS_ONE] = {-FLT_MAX, -FLT_MAX, -1, -1},
        [UNWRITTEN_ABOVE_ONE] = {1 + FLT_EPSILON, -FLT_MAX, FLT_MAX, FLT_MAX},
    };
    return RANGES[unwritten];
}

/* How far from zero the stored form of no motion can decode, since the bias itself is rounded. */
static float rounding_of_zero(const struct motion_decoding *decoding, int type)
{
    float stored[2];
    for (int axis = 0; axis < 2; axis++) {
        float step = plane_step(type, decoding->bias[axis]);
        stored[axis] = step > 0 ? roundf(decoding->bias[axis] / step) * step : 0;
    }
    motion_decode(decoding, stored);
    return fmaxf(fabsf(stored[0]), fabsf(stored[1]));
}

static struct motion_conversion motion_conversion(const struct capture *capture,
                                                  const struct convention *convention,
                                                  const struct log_frame *frame,
                                                  const struct log_frame *previous)
{
    /* Two steps of a half that holds a pixel of jitter. */
    const float negligible = 0x1p-10F;
    struct motion_decoding decoding = convention_motion_decoding(convention, capture->width, capture->height);
    struct motion_conversion how = {
        .unwritten = marker_range(convention->motion_unwritten),
        .bias = {decoding.bias[0], decoding.bias[1]},
        .gain = {decoding.gain[0], decoding.gain[1]},
        .to_pixels = {decoding.to_pixels[0], decoding.to_pixels[1]},
        .still = negligible + rounding_of_zero(&decoding, capture->buffers[BUFFER_MOTION].planes[0].type),
        .has_marker = convention->motion_unwritten != UNWRITTEN_NONE,
        .is_squared = decoding.is_squared,
        .is_absent = convention->motion_source == MOTION_FROM_CAMERA,
        /* A shot's first frame has no earlier camera to move the sky by. Leaving it still, vectors or not,
           gives one result for both kinds of capture. */
        .is_sky_absent = !previous && frame->has_view && frame->has_projection,
    };
    if (convention->motion_zoom == MOTION_ZOOM_EXCLUDED && previous)
        how.zoom = camera_zoom_since(frame, previous, (ivec2){capture->width, capture->height});
    if (convention->motion_jitter == MOTION_JITTER_INCLUDED && previous) {
        vec2 now = conversion_jitter(capture, convention, frame);
        vec2 before = conversion_jitter(capture, convention, previous);
        how.jitter_inside = (vec2){now.x - before.x, now.y - before.y};
    } else if (convention->motion_jitter == MOTION_JITTER_INCLUDED) {
        how.still = 1; /* the jitter before a shot is unknown, and could account for this much */
    }
    return how;
}

vec2 conversion_jitter(const struct capture *capture, const struct convention *convention,
                       const struct log_frame *frame)
{
    double jitter[2];
    convention_jitter(convention, frame->number, frame->jitter, capture->width, capture->height, jitter);
    return (vec2){(float)jitter[0], (float)jitter[1]};
}

struct conversion conversion_of(const struct capture *capture, const struct convention *convention,
                                const struct log_frame *frame, const struct log_frame *previous)
{
    if (frame->cut)
        previous = NULL;
    struct conversion how = {
        .depth = depth_conversion(capture, convention, frame),
        .motion = motion_conversion(capture, convention, frame, previous),
        .jitter = conversion_jitter(capture, convention, frame),
        .has_camera = frame->has_projection,
        .is_orthographic = camera_is_orthographic(frame),
    };
    camera_change_since(frame, previous, (ivec2){capture->width, capture->height}, &how.camera);
    return how;
}

void frame_planes_dispatch(const struct capture *capture, const struct gpu_buffer *planes, int binding,
                           const struct ring *ring, struct gpu_commands *commands,
                           struct gpu_dispatch dispatch)
{
    struct frame_planes frame = {.size = {capture->width, capture->height}};
    for (int buffer = 0; buffer < BUFFER_COUNT; buffer++) {
        int offsets[BUFFER_MAX_CHANNELS] = {0};
        for (int channel = 0; channel < capture->buffers[buffer].plane_count; channel++) {
            const struct capture_plane *plane = &capture->buffers[buffer].planes[channel];
            offsets[channel] = (int)(plane->offset / FRAME_TEXEL_BYTES);
            dispatch.constants[FRAME_TYPES + buffer] |= plane->type << channel * FRAME_TYPE_BITS;
        }
        frame.offsets[buffer] = (ivec4){offsets[0], offsets[1], offsets[2], offsets[3]};
    }
    dispatch.bindings[binding] = GPU_UNIFORMS(frame);
    dispatch.bindings[binding + 1] = GPU_TEXELS(planes);
    if (ring)
        ring_dispatch(ring, commands, dispatch);
    else
        gpu_dispatch(commands, &dispatch);
}
