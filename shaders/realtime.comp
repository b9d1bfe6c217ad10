#version 460
#include "shaders/realtime/resolve.glsl"
