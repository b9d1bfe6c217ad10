// How the debug pictures show their values, as sRGB. docs/output.md has the legend.
#ifndef LIB_DEBUG_COLOURS_GLSL
#define LIB_DEBUG_COLOURS_GLSL

#include "shaders/diagnostics.h"

// Hue is the direction and brightness the speed. The scale is the same in every frame, and steep near zero
// so that a tenth of a pixel of stray motion shows.
vec3 motion_colour(vec2 motion)
{
    const float KNEE = 4.0; // pixels a frame
    float speed = length(clamp(motion, -1e9, 1e9));
    if (speed < 1e-6)
        return vec3(0.0);
    float turns = atan(motion.y, motion.x) / radians(360.0);
    vec3 hue = clamp(abs(fract(turns + vec3(0.0, 2.0, 1.0) / 3.0) * 6.0 - 3.0) - 1.0, 0.0, 1.0);
    return hue * sqrt(speed / (speed + KNEE));
}

// Okabe and Ito's palette, whose colours stay apart for colour-blind readers.
vec3 reason_colour(int reason)
{
    return reason == REJECTED_NEW_SHOT   ? vec3(255, 255, 255)
         : reason == REJECTED_OFF_SCREEN ? vec3(86, 180, 233)
         : reason == REJECTED_DEPTH      ? vec3(213, 94, 0)
         : reason == REJECTED_NORMAL     ? vec3(0, 158, 115)
         : reason == REJECTED_REACTIVE   ? vec3(204, 121, 167)
         : reason == REJECTED_COLOUR     ? vec3(240, 228, 66)
                                         : vec3(0);
}

vec3 rejection_colour(int reason, float strength)
{
    return reason_colour(reason) / 255.0 * strength;
}

// Most pixels lie between 0.8 and 1, so the scale counts the frames that a weight amounts to, 1 / (1 - weight):
// black for one, then a new colour each time that doubles, up to white for 32.
vec3 weight_colour(float weight)
{
    float doublings = -log2(clamp(1.0 - weight, 1.0 / 32.0, 1.0));
    vec3 colour = vec3(0.0);
    colour = mix(colour, vec3(0.2, 0.1, 0.6), clamp(doublings, 0.0, 1.0));
    colour = mix(colour, vec3(0.8, 0.2, 0.4), clamp(doublings - 1.0, 0.0, 1.0));
    colour = mix(colour, vec3(1.0, 0.6, 0.0), clamp(doublings - 2.0, 0.0, 1.0));
    colour = mix(colour, vec3(1.0, 0.9, 0.2), clamp(doublings - 3.0, 0.0, 1.0));
    return mix(colour, vec3(1.0), clamp(doublings - 4.0, 0.0, 1.0));
}

#endif
