#version 460
#include "shaders/offline/polish.glsl"
