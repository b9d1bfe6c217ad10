/* The one pass that reads both pictures' planes. It tallies their differences, with the largest absolute
 * error as the peak, and can keep them on the device for the other metrics:
 *
 *   reference, test  rgba32f: the stored values; a sample that is not finite on either side is 0 on both
 *   errors           r32f: the largest channel's error, relative to the reference where that is above 1;
 *                    infinite where only one side is finite, or NaN meets infinity */
#ifndef SHADERS_DIFF_COMPARE_H
#define SHADERS_DIFF_COMPARE_H

#include "shaders/diff_tally.h"

SHADER(diff_compare_comp)

#define DIFF_COMPARE_GROUP 64

/* The sums: squared error over all samples, then counts of pixels. */
#define COMPARE_SQUARES 0
#define COMPARE_DIFFERENT 1
#define COMPARE_PAST_TOLERANCE 2
#define COMPARE_TRANSPARENT 3 /* alpha is not 1 on some side */
#define COMPARE_NAN_IN_REFERENCE 4
#define COMPARE_NAN_IN_TEST 5
#define COMPARE_NAN_IN_BOTH 6
#define COMPARE_LONE_INFINITY 7

#define DIFF_COMPARE_TALLIES 0
#define DIFF_COMPARE_REFERENCE 1
#define DIFF_COMPARE_TEST 2
#define DIFF_COMPARE_ERRORS 3

#define DIFF_COMPARE_TYPES 0 /* eight constants: the PLANE_ type of each plane */
#define DIFF_COMPARE_KEEPS 8 /* the images are written */

struct diff_compare_params {
    device_address planes[8]; /* the reference's R, G, B and A, then the test's; std430 only */
    ivec2 size;
    float tolerance;
};

#endif
