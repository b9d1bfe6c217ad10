#version 460
#define NETWORK_IN_HALF
#include "shaders/offline/survey.glsl"
