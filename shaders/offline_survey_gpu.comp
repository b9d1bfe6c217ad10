#version 460
#define FOR_GPU
#include "shaders/offline/survey.glsl"
