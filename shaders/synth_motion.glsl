// Previous position minus present position in pixels, from the x, y and w of two clip positions.
// A point that was behind the camera gets a vector that leads far off the screen.
vec2 motion_between(vec3 now, vec3 before, vec2 size)
{
    const float FAR_OFF_SCREEN = 32768.0;
    if (before.z <= 0.0)
        return vec2(FAR_OFF_SCREEN);
    // Equal positions must give exactly zero, which a fused multiply and add would spoil.
    precise vec2 motion = (before.xy / before.z - now.xy / now.z) * 0.5 * size;
    return clamp(motion, -FAR_OFF_SCREEN, FAR_OFF_SCREEN);
}
