/* Private to the PNG reader: a quicker way than libpng's through the pixels of a file that is not
 * interlaced. libdeflate inflates in less than half of zlib's time, and a pixel is unfiltered as one vector.
 */
#pragma once

#include "base/file.h"

/* Returns the rows, each after one spare byte and with samples as stored; the caller frees them.
 * `pixel_size` is 3, 4, 6 or 8. NULL at any irregularity, which is for libpng to judge and to name. */
uint8_t *png_read_rows_quickly(struct file_view file, size_t pixel_size, int width, int height);
