/* The colour space that an EXR file declares. */
#pragma once

#include "base/matrix.h"
#include "formats/exr.h"

/* Finds the matrix from the file's linear RGB to linear sRGB, adapting the white point. False where there
 * is nothing to convert: `metadata` is NULL, or its chromaticities are absent, sRGB's or meaningless. */
bool chromaticities_to_srgb(const struct exr_metadata *metadata, struct matrix *conversion);
