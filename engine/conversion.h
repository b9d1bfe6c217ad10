/* Turns a convention and a frame's log entry into what shaders need to read its planes. */
#pragma once

#include "engine/capture.h"
#include "gpu/gpu.h"
#include "shaders/conversion.h"

/* `convention` is the capture's own, or one on trial. `previous` is not read where `frame` is a cut. */
struct conversion conversion_of(const struct capture *capture, const struct convention *convention,
                                const struct log_frame *frame, const struct log_frame *previous);

/* In native terms. */
vec2 conversion_jitter(const struct capture *capture, const struct convention *convention,
                       const struct log_frame *frame);

/* The gap between a stored value and the next one up in size. */
float plane_step(int type, float value);

/* Records a dispatch of a shader that includes lib/frame_planes.glsl. `planes` is what capture_decode filled,
 * and `ring` is NULL unless the shader uses one. */
struct ring;
void frame_planes_dispatch(const struct capture *capture, const struct gpu_buffer *planes, int binding,
                           const struct ring *ring, struct gpu_commands *commands,
                           struct gpu_dispatch dispatch);
