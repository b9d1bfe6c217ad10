/* What a resolver tells of each output pixel, for the debug sequences. One rgba32f texel:
 *   xy  the dilated motion that was followed, in input pixels
 *   z   the share of the result that came from other frames, 0 to 1
 *   w   why other frames were distrusted: a REJECTED_ reason, plus how strongly, from 0 to under 1 */
#ifndef SHADERS_DIAGNOSTICS_H
#define SHADERS_DIAGNOSTICS_H

#define REJECTED_NOTHING 0
#define REJECTED_NEW_SHOT 1
#define REJECTED_OFF_SCREEN 2
#define REJECTED_DEPTH 3
#define REJECTED_NORMAL 4
#define REJECTED_REACTIVE 5
#define REJECTED_COLOUR 6

#define FULLY_REJECTED 0.999f

#endif
