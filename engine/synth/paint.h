/* RGBA8 pictures painted on the CPU: a scene's texture with its mipmaps, and its overlay. */
#pragma once

#include "engine/synth/scene.h"

struct canvas {
    uint8_t (*pixels)[4];
    int width, height;
};

/* Lightens the channels from `first` on under a line of text, whose baseline has its middle at `centre`.
 * A negative height suits a canvas whose rows go down. */
void paint_text(struct canvas canvas, const char *text, struct vector centre, double height, int first);

enum {
    TEXTURE_TEXELS = (TEXTURE_SIZE * TEXTURE_SIZE * 4 - 1) / 3
};

void paint_texture(const struct scene *scene, uint8_t (*texels)[4]);

/* A premultiplied head-up display. */
void paint_overlay(const struct scene *scene, uint8_t (*pixels)[4], int width, int height);
