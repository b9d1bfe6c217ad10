// SSIM's window along one axis (diff_ssim.h).
#ifndef LIB_SSIM_GLSL
#define LIB_SSIM_GLSL

#include "shaders/diff_ssim.h"

const int SSIM_SPAN = SSIM_STRIP + 2 * SSIM_RADIUS;

// exp(-x^2 / 4.5), normalised, from the centre outwards.
const float SSIM_WEIGHTS[] = float[](0.26601172, 0.21300554, 0.10936069, 0.03600077, 0.00759876, 0.00102838);

// Pools the (means, variances) around parts[centre]. Measuring from the centre's means keeps the variance
// exact on bright HDR values, where the mean of squares less the squared mean would be all rounding.
vec4 ssim_pool(vec4 parts[SSIM_SPAN], int centre)
{
    vec2 shift = vec2(0.0), spread = vec2(0.0);
    [[unroll]] for (int tap = -SSIM_RADIUS; tap <= SSIM_RADIUS; tap++) {
        vec4 part = parts[centre + tap];
        vec2 offset = part.xy - parts[centre].xy;
        shift += SSIM_WEIGHTS[abs(tap)] * offset;
        spread += SSIM_WEIGHTS[abs(tap)] * (part.zw + offset * offset);
    }
    return vec4(parts[centre].xy + shift, max(spread - shift * shift, 0.0));
}

#endif
