/* An EXR channel as floats, for tests. */
#pragma once

#include "formats/exr_read.h"

/* Decodes the channels together, in that many bands, into planes that start full of junk. The result holds
 * one plane after another, and the caller frees it. NULL where decoding fails. */
float *test_exr_floats(const struct exr_file *file, const char *const *names, int count, int bands,
                       struct error *error);

float test_float_from_half(unsigned half);
