/* FLIP (Andersson and others, "FLIP: A Difference Evaluator for Alternating Images", 2020) for one view of
 * the pictures: one exposure, over one background. The map keeps each pixel's worst view.
 *
 * All of FLIP's filters are separable. The first pass filters one picture's rows into two layers, the second
 * filters both pictures' columns and takes the difference. The layers and their weights hold:
 *   colour    Y, Cx, and Cz under each of its two Gaussians
 *   features  Y's edges along x and y, then its points along x and y */
#ifndef SHADERS_DIFF_FLIP_H
#define SHADERS_DIFF_FLIP_H

#include "shaders/interface.h"

SHADER(diff_flip_rows_comp)
SHADER(diff_flip_comp)

#define FLIP_STRIP 4 /* pixels for each invocation, along the filter */
#define FLIP_MAX_RADIUS 41
#define FLIP_MAX_TAPS (2 * FLIP_MAX_RADIUS + FLIP_STRIP)

#define DIFF_FLIP_FILTERS 0
#define DIFF_FLIP_ROWS 1
#define DIFF_FLIP_PICTURE 2 /* first pass: premultiplied linear light */
#define DIFF_FLIP_MAP 2     /* second pass */

#define DIFF_FLIP_RADIUS 0
#define DIFF_FLIP_IS_HDR 1

/* From -radius to radius, then zeroes. The feature weights are those of the rows; columns swap each pair. */
struct flip_filters {
    vec4 colour[FLIP_MAX_TAPS];
    vec4 features[FLIP_MAX_TAPS];
};

struct diff_flip_params {
    ivec2 size;
    int side;         /* first pass: 0 for the reference, 1 for the test */
    float exposure;   /* first pass, HDR: a factor */
    float background; /* first pass: the grey behind transparent pixels */
    int is_first;     /* second pass: the map holds no view yet */
};

#endif
