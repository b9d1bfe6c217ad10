/* The resolvers' alternatives, as both the settings and the shaders name them. */
#ifndef SHADERS_CHOICES_H
#define SHADERS_CHOICES_H

#define DILATION_OFF 0
#define DILATION_CROSS 1
#define DILATION_3X3 2
#define DILATION_EDGES 3 /* 3x3, but only across a depth edge: on a slope a pixel keeps its own motion */

#define HISTORY_BILINEAR 0
#define HISTORY_CATMULL_ROM 1
#define HISTORY_LANCZOS 2

#define RECTIFY_OFF 0
#define RECTIFY_CLAMP 1
#define RECTIFY_CLIP 2
#define RECTIFY_VARIANCE 3

#define SPACE_RGB 0
#define SPACE_YCOCG 1
#define SPACE_ICTCP 2

/* Who decides how much of each sample counts. */
#define WEIGHTS_LEARNED 0 /* a small network; the blend settings are a floor under its choice */
#define WEIGHTS_FIXED 1   /* the blend settings alone, on the raw sample */

#endif
