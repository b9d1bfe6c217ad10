// What the learned weights (shaders/weights) and the features fed to them share.
// A network is a function from one array of nvec4 to another.
#ifndef LIB_NETWORK_GLSL
#define LIB_NETWORK_GLSL

// GPUs multiply halves in pairs; a CPU has to convert each one.
#ifdef FOR_GPU
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
#define nvec4 f16vec4
#else
#define nvec4 vec4
#endif

#define RELU(layer) [[unroll]] for (int unit = 0; unit < layer.length(); unit++) layer[unit] = max(layer[unit], nvec4(0))

const float DARKEST = 1e-12;

// All channels count alike: a blue edge needs resolving as much as a green one.
float brightness(vec3 rgb)
{
    return max((rgb.r + rgb.g + rgb.b) * (1.0 / 3.0), 0.0);
}

// Brightness in stops against a local level, so that a network sees the same picture at any exposure.
// The toe hides differences too dark to matter beside that level.
float stops(float value, float inverse_level)
{
    return 0.5 * log2(min(value * inverse_level, 1024.0) + 1.0 / 32.0);
}

vec3 stops(vec3 rgb, float inverse_level)
{
    return 0.5 * log2(clamp(rgb * inverse_level, 0.0, 1024.0) + 1.0 / 32.0);
}

// The only feature that depends on exposure: it tells where a display would saturate.
float display_level(float level)
{
    return 2.0 * level / (level + 0.5) - 1.0;
}

// Maps any value into -1..1, reaching half way at `knee`.
float squash(float value, float knee)
{
    return value / (abs(value) + knee);
}

// Logits are in base 2, which is what the hardware raises.
float sigmoid(float logit)
{
    return 1.0 / (1.0 + exp2(-clamp(logit, -40.0, 40.0)));
}

// The most that other frames may count under a reactive mask. Below 1 the network judges for itself.
float reactive_trust(float reactive)
{
    float square = reactive * reactive;
    return 1.0 - square * square;
}

#endif
