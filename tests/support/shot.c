#include "tests/support/shot.h"

#include <string.h>

#include "formats/convention.h"

struct ring_frame shot_frame(const struct shot *shot, int frame)
{
    double jitter[2];
    jitter_halton(frame % 16, jitter);
    struct ring_frame state = {
        .jitter = {(float)jitter[0], (float)jitter[1]},
        .exposure = 1,
        .starts_shot = frame == 0,
        .depth_step.scale.z = 1,
    };
    if (shot->adjust)
        shot->adjust(&state, frame);
    return state;
}

struct shot_sample shot_pixel(const struct shot *shot, int x, int y, int frame)
{
    vec2 jitter = shot_frame(shot, frame).jitter;
    return shot->see((float)CLAMP(x, 0, shot->layout.width - 1) + 0.5F + jitter.x,
                     (float)CLAMP(y, 0, shot->layout.height - 1) + 0.5F + jitter.y, frame);
}

float shot_noise(float x, float y, int seed)
{
    struct random random = {(uint64_t)(int64_t)floorf(x) * 73856093U +
                            (uint64_t)(int64_t)floorf(y) * 19349663U + (uint64_t)seed * 83492791U};
    return random_float(&random, 0, 1);
}

static void upload_frame(const struct shot *shot, const struct ring *ring, int frame, int layer)
{
    int width = shot->layout.width;
    size_t count = (size_t)width * shot->layout.height;
    float *colour = memory_zeroed(count * 8, sizeof(float));
    float *depth = colour + 4 * count;
    float *motion = depth + count;
    float *surface = motion + 2 * count;
    for (size_t i = 0; i < count; i++) {
        struct shot_sample sample = shot_pixel(shot, (int)(i % width), (int)(i / width), frame);
        memcpy(&colour[4 * i], sample.colour, sizeof sample.colour);
        memcpy(&motion[2 * i], sample.motion, sizeof sample.motion);
        depth[i] = sample.depth;
        uint8_t packed[4] = {[3] = (uint8_t)lrintf(sample.reactive * 255)};
        for (int axis = 0; axis < 3; axis++)
            packed[axis] = (uint8_t)lrintf(sample.normal[axis] * 127);
        memcpy(&surface[i], packed, sizeof packed);
    }
    test_upload(ring->images[shot->layout.is_float ? RING_FLOAT_COLOUR : RING_HALF_COLOUR], layer, colour);
    test_upload(ring->images[RING_DEPTH], layer, depth);
    test_upload(ring->images[RING_MOTION], layer, motion);
    if (shot->layout.has_normal || shot->layout.has_reactive)
        test_upload(ring->images[RING_SURFACE], layer, surface);
    free(colour);
}

struct shot_result shot_resolve(const struct shot *shot, const struct resolver_settings *settings)
{
    struct ring_layout layout = shot->layout;
    layout.length = resolver_ring_length(settings);
    struct ring ring = test_ring(layout);
    struct error error;
    struct resolver *resolver = resolver_create(test_device.scope, settings, &ring, true, &error);
    assert_ok(resolver, error);

    struct shot_result result = {
        .size = resolver_output_size(settings, layout),
        .frames = shot->frames,
        .colour = memory_zeroed(shot->frames, sizeof(float *)),
        .diagnostics = memory_zeroed(shot->frames, sizeof(float *)),
    };
    struct ring_frame *states = memory_zeroed(shot->frames, sizeof *states);
    int admitted = 0;
    for (int frame = 0; frame < shot->frames; frame++) {
        struct resolver_span window =
            resolver_window(settings, (struct resolver_span){0, shot->frames - 1}, frame);
        for (; admitted <= window.last; admitted++) {
            states[admitted] = shot_frame(shot, admitted);
            states[admitted].layer = admitted % layout.length;
            upload_frame(shot, &ring, admitted, states[admitted].layer);
            resolver_admit(resolver, test_device.commands, &states[admitted],
                           admitted ? &states[admitted - 1] : NULL);
        }
        struct resolved resolved = resolver_emit(resolver, test_device.commands, &states[window.first],
                                                 window.last - window.first + 1, frame - window.first);
        result.colour[frame] = test_download(resolved.colour, 0);
        result.diagnostics[frame] = test_download(resolved.diagnostics, 0);
    }
    free(states);
    resolver_destroy(resolver);
    return result;
}

void shot_result_free(struct shot_result *result)
{
    for (int frame = 0; frame < result->frames; frame++) {
        free(result->colour[frame]);
        free(result->diagnostics[frame]);
    }
    free(result->colour);
    free(result->diagnostics);
}

const float *shot_colour(const struct shot_result *result, int x, int y, int frame)
{
    return &result->colour[frame][4 * (y * result->size.x + x)];
}

const float *shot_diagnostics(const struct shot_result *result, int x, int y, int frame)
{
    return &result->diagnostics[frame][4 * (y * result->size.x + x)];
}

struct ring_layout shot_layout(int width, int height)
{
    return (struct ring_layout){.width = width,
                                .height = height,
                                .is_float = true,
                                .has_alpha = true,
                                .has_normal = true,
                                .has_reactive = true};
}

double shot_truth(const struct shot *shot, int channel, int x, int y, int frame)
{
    enum {
        SIDE = 24
    };
    double sum = 0;
    for (int row = 0; row < SIDE; row++)
        for (int column = 0; column < SIDE; column++)
            sum += shot->see((float)x + ((float)column + 0.5F) / SIDE, (float)y + ((float)row + 0.5F) / SIDE,
                             frame)
                       .colour[channel];
    return sum / (SIDE * SIDE);
}

double shot_error_ratio(const struct shot *shot, const struct shot_result *result, int channel, int frame)
{
    double ours = 0, input = 0;
    for (int y = 0; y < result->size.y; y++) {
        for (int x = 0; x < result->size.x; x++) {
            double truth = shot_truth(shot, channel, x, y, frame);
            ours += pow(shot_colour(result, x, y, frame)[channel] - truth, 2);
            input += pow(shot_pixel(shot, x, y, frame).colour[channel] - truth, 2);
        }
    }
    return sqrt(ours / input);
}
