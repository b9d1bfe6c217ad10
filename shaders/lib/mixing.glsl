// Mixing samples.
#ifndef LIB_MIXING_GLSL
#define LIB_MIXING_GLSL

float saturate(float value)
{
    return clamp(value, 0.0, 1.0);
}

float max_of(vec4 v)
{
    return max(max(v.x, v.y), max(v.z, v.w));
}

// For the four corners, row by row.
vec4 bilinear_weights(vec2 fraction)
{
    return vec2(1.0 - fraction.x, fraction.x).xyxy * vec2(1.0 - fraction.y, fraction.y).xxyy;
}

// Exact where the share is 0 and where the colours are equal, which mix() does not promise.
vec4 towards(vec4 from, vec4 to, float share)
{
    return from + share * (to - from);
}

#endif
