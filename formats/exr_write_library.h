/* The OpenEXR library's encoders, for the compressions that exr_write.c does not do itself. */
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

#include "formats/exr_write.h"

/* `file` comes in holding the magic number and the header, and leaves holding the whole file. */
bool exr_encode_with_library(const struct exr_picture *picture, struct bytes *file, struct error *error);

#ifdef __cplusplus
}
#endif
