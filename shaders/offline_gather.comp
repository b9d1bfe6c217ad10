#version 460
#include "shaders/offline/gather.glsl"
