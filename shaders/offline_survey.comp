#version 460
#include "shaders/offline/survey.glsl"
