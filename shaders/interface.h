/* Lets one header describe a shader's parameters to both C and GLSL.
 * The C types have the size and alignment that std430 and std140 give the GLSL ones. Leave out vec3,
 * bool and arrays of anything smaller than a vec4, where the layouts differ. */
#ifndef SHADERS_INTERFACE_H
#define SHADERS_INTERFACE_H

/* The specialisation constant that the device fills in for every compute shader, after the shader's own. */
#define DEVICE_HAS_HALVES 24

#ifdef GL_core_profile

#extension GL_EXT_control_flow_attributes : require

#define SHADER(symbol)
#define STRUCT
#define device_address uvec2

#else

#include <stdint.h>

/* Declares the embedded SPIR-V of a shader: SHADER(blur_comp) for blur.comp. */
#define SHADER(symbol) extern const struct gpu_shader symbol;

/* Goes before the type of a member that is itself a structure. */
#define STRUCT struct

typedef uint32_t uint;
typedef uint64_t device_address;

typedef struct {
    _Alignas(8) float x;
    float y;
} vec2;

typedef struct {
    _Alignas(8) int32_t x;
    int32_t y;
} ivec2;

typedef struct {
    _Alignas(16) float x;
    float y, z, w;
} vec4;

typedef struct {
    _Alignas(16) int32_t x;
    int32_t y, z, w;
} ivec4;

typedef struct {
    vec4 columns[4];
} mat4;

#endif
#endif
