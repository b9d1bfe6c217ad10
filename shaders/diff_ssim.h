/* SSIM (Wang, Bovik, Sheikh and Simoncelli, 2004) on the stored values: an 11x11 Gaussian window of sigma
 * 1.5, a range of 1, and the mean over the channels. The map holds 1 - SSIM where the window fits.
 *
 * Both passes work on the sum s and the difference d of the pictures, which give SSIM from four moments
 * instead of five, and exactly 1 where d is 0. Between them, a layer for each channel holds the rows'
 * (mean s, mean d, variance s, variance d). */
#ifndef SHADERS_DIFF_SSIM_H
#define SHADERS_DIFF_SSIM_H

#include "shaders/interface.h"

SHADER(diff_ssim_rows_comp)
SHADER(diff_ssim_comp)

#define SSIM_RADIUS 5
#define SSIM_STRIP 4 /* pixels for each invocation, along the filter */

#define DIFF_SSIM_MOMENTS 0
#define DIFF_SSIM_MAP 1       /* second pass */
#define DIFF_SSIM_REFERENCE 1 /* first pass */
#define DIFF_SSIM_TEST 2

struct diff_ssim_params {
    ivec2 size;
    int channels; /* 4 where alpha counts */
};

#endif
