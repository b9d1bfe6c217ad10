// A normal and a reactive value in 32 bits: eight signed bits an axis, and eight for the mask.
// That is half a degree, ample for telling surfaces apart, and it keeps a zero normal (the sky) zero.
#ifndef LIB_SURFACE_GLSL
#define LIB_SURFACE_GLSL

uint surface_pack(vec3 normal, float reactive)
{
    return packSnorm4x8(vec4(normal, 0.0)) | packUnorm4x8(vec4(0.0, 0.0, 0.0, reactive));
}

vec3 surface_normal(uint surface)
{
    return unpackSnorm4x8(surface).xyz;
}

float surface_reactive(uint surface)
{
    return unpackUnorm4x8(surface).w;
}

#endif
