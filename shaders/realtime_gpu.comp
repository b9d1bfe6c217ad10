#version 460
#define FOR_GPU
#include "shaders/realtime/resolve.glsl"
