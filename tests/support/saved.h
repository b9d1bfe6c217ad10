/* Runs engine/output on a picture, and reads what it saved back through ffmpeg. */
#pragma once

#include "engine/output.h"
#include "tests/support/device.h"
#include "tests/support/tools.h"

/* With the default settings. */
struct output_plan test_plan(enum output_format format, int width, int height);

/* Saves one frame as `name` in the scratch folder. */
void test_save(const struct output_plan *plan, const struct output_source *source, const char *name);

/* The samples of a picture that ffmpeg opens with the options `input` and gives in `pixel_format`: rgb24,
 * rgba, rgb48le, rgba64le, gbrpf32le or gbrapf32le. The result is RGBA, with integers as their codes and a
 * missing alpha as zero, and lasts until the next call. */
const float *test_decode(const char *input, const char *pixel_format, ivec2 size);
