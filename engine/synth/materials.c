/* Materials, each varied by the seed. */
#include "base/memory.h"
#include "engine/synth/build.h"

static vec2 pair(double x, double y)
{
    return (vec2){(float)x, (float)y};
}

/* `value` is linear; saturation is roughly perceptual. */
struct vector colour_of(double hue, double saturation, double value)
{
    double channels[3];
    for (int i = 0; i < 3; i++) {
        double share = CLAMP(0.5 + cos(TAU * (hue - i / 3.0)), 0, 1);
        channels[i] = value * pow(1 - saturation * (1 - share), 2);
    }
    return XYZ(channels[0], channels[1], channels[2]);
}

/* Mostly near the scene's hue or opposite it. */
struct vector pick_colour(struct builder *b)
{
    double hue = chance(b, 0.3) ? pick(b, 0, 1) : b->hue + 0.5 * pick_int(b, 0, 1) + pick(b, -0.07, 0.07);
    return colour_of(hue, pick(b, 0.3, 0.9), pick(b, 0.15, 0.85));
}

static struct vector pick_grey(struct builder *b, double low, double high)
{
    return colour_of(chance(b, 0.6) ? 0.1 : b->hue, pick(b, 0, 0.2), pick_scale(b, low, high));
}

struct synth_material *material_plain(struct builder *b, struct vector colour, double gloss)
{
    struct scene *scene = b->scene;
    scene->materials = memory_resize(scene->materials, scene->material_count + 1, sizeof *scene->materials);
    b->material = scene->material_count++;
    scene->materials[b->material] = (struct synth_material){.colour = vec4_of(colour, 0),
                                                            .cell = {1, 1},
                                                            .gloss = (float)gloss,
                                                            .filtered = chance(b, b->filtered_share)};
    return &scene->materials[b->material];
}

static struct synth_material *grained(struct synth_material *material, int channel, double grain,
                                      double repeats)
{
    material->channel = channel;
    material->grain = (float)grain;
    material->repeats = pair(repeats, repeats);
    return material;
}

static struct synth_material *blocks(struct builder *b, struct vector colour, struct vector joint_colour,
                                     vec2 cell, double joint_width)
{
    struct synth_material *material = material_plain(b, colour, 0.1);
    material->pattern = PATTERN_BLOCKS;
    material->second = vec4_of(joint_colour, 0);
    material->cell = cell;
    material->joint = pair(joint_width / cell.x, joint_width / cell.y);
    material->variation = (float)pick(b, 0.08, 0.45);
    return grained(material, chance(b, 0.75) ? TEXTURE_CLOUDS : TEXTURE_LEAVES, pick(b, 0, 0.45),
                   pick_scale(b, 0.15, 1));
}

struct synth_material *material_steel(struct builder *b)
{
    struct synth_material *material = material_plain(
        b, chance(b, 0.5) ? pick_grey(b, 0.01, 0.08) : pick_grey(b, 0.3, 0.85), pick(b, 0.1, 0.6));
    material->metal = chance(b, 0.3) ? 0.5F : 0;
    return material;
}

struct synth_material *material_glossy(struct builder *b)
{
    struct synth_material *material =
        chance(b, 0.35) ? material_print(b) : material_plain(b, pick_colour(b), 0);
    material->gloss = (float)pick(b, 0.45, 1);
    material->metal = chance(b, 0.5) ? (float)pick(b, 0.5, 1) : 0;
    if (material->pattern == PATTERN_PLAIN && chance(b, 0.4))
        grained(material, TEXTURE_CLOUDS, 0.3, pick(b, 0.3, 1.5))->ripple = (float)pick(b, 0, 0.4);
    return material;
}

struct synth_material *material_emitter(struct builder *b, struct vector colour, double radiance)
{
    struct synth_material *material = material_plain(b, colour, 0);
    material->emission = (float)radiance;
    return material;
}

struct synth_material *material_bricks(struct builder *b)
{
    struct vector colour = chance(b, 0.5)
                               ? colour_of(pick(b, 0.02, 0.1), pick(b, 0.35, 0.7), pick(b, 0.25, 0.55))
                           : chance(b, 0.6) ? pick_grey(b, 0.12, 0.6)
                                            : colour_of(b->hue, pick(b, 0.2, 0.5), pick(b, 0.1, 0.45));
    double height = pick_scale(b, 0.11, 0.42);
    struct synth_material *material =
        blocks(b, colour, chance(b, 0.6) ? pick_grey(b, 0.4, 0.8) : pick_grey(b, 0.01, 0.08),
               pair(height * pick(b, 1.8, 3.2), height), pick(b, 0.01, 0.035));
    material->stagger = 0.5F;
    return material;
}

struct synth_material *material_tiles(struct builder *b)
{
    double size = pick_scale(b, 0.25, 1.2);
    struct synth_material *material = blocks(b, pick_grey(b, 0.15, 0.55), pick_grey(b, 0.015, 0.1),
                                             pair(size * pick_int(b, 1, 2), size), pick(b, 0.01, 0.04));
    material->stagger = 0.5F * (float)pick_int(b, 0, 1);
    if (chance(b, 0.15)) {
        material->pattern = PATTERN_CHECKS;
        material->stagger = 0;
        material->joint = pair(0.5, 0.5);
        material->cell = pair(2 * size, 2 * size);
    } else if (chance(b, 0.15)) {
        material->pattern = PATTERN_PLAIN;
        material->variation = 0;
        grained(material, TEXTURE_CELLS, 0.8, pick(b, 0.15, 0.4));
    }
    if (chance(b, b->is_dark ? 0.6 : 0.2)) { /* wet */
        material->gloss = (float)pick(b, 0.4, 0.8);
        material->ripple = (float)pick(b, 0, 0.25);
    }
    return material;
}

struct synth_material *material_planks(struct builder *b)
{
    struct vector wood = colour_of(pick(b, 0.06, 0.11), pick(b, 0.3, 0.65), pick(b, 0.15, 0.55));
    double width = pick(b, 0.1, 0.25);
    bool is_upright = chance(b, 0.4);
    struct synth_material *material =
        blocks(b, wood, vector_scale(wood, 0.1), is_upright ? pair(width, 5) : pair(2.5, width),
               pick(b, 0.006, 0.02));
    material->stagger = 0.37F;
    grained(material, TEXTURE_CLOUDS, 0.5, 0)->repeats = is_upright ? pair(2.5, 0.15) : pair(0.15, 2.5);
    return material;
}

struct synth_material *material_stone(struct builder *b)
{
    return grained(material_plain(b, pick_grey(b, 0.25, 0.7), pick(b, 0, 0.3)),
                   chance(b, 0.6) ? TEXTURE_CLOUDS : pick_int(b, TEXTURE_CELLS, TEXTURE_LEAVES),
                   pick(b, 0.1, 0.6), pick_scale(b, 0.15, 1));
}

struct synth_material *material_grass(struct builder *b)
{
    struct synth_material *material =
        material_plain(b, colour_of(pick(b, 0.2, 0.3), pick(b, 0.5, 0.8), pick(b, 0.06, 0.16)), 0);
    material->pattern = PATTERN_PRINT;
    material->second = vec4_of(colour_of(pick(b, 0.1, 0.24), pick(b, 0.4, 0.7), pick(b, 0.15, 0.35)), 0);
    return grained(material, chance(b, 0.7) ? TEXTURE_CLOUDS : TEXTURE_LEAVES, pick(b, 0.1, 0.5),
                   pick_scale(b, 0.08, 0.5));
}

struct synth_material *material_water(struct builder *b)
{
    struct synth_material *material =
        material_plain(b, colour_of(pick(b, 0.5, 0.6), 0.7, pick(b, 0.04, 0.14)), pick(b, 0.8, 0.95));
    material->ripple = (float)pick(b, 0.15, 0.45);
    material->scroll = pair(pick(b, -0.02, 0.02), pick(b, -0.02, 0.02));
    material->filtered = true;
    material->reactive = (float)(0.3 * b->screen_reactive);
    return grained(material, TEXTURE_CLOUDS, 0.4, pick(b, 0.06, 0.15));
}

/* Bold two-colour patterns, for cloth, toys and posters. */
struct synth_material *material_print(struct builder *b)
{
    double size = pick_scale(b, 0.08, 0.6);
    struct synth_material *material = material_plain(b, pick_colour(b), pick(b, 0, 0.4));
    material->second = vec4_of(chance(b, 0.7) ? pick_grey(b, 0.6, 0.9) : pick_grey(b, 0.01, 0.05), 0);
    material->pattern = pick_int(b, PATTERN_BLOCKS, PATTERN_PRINT);
    material->cell = pair(size, size);
    if (material->pattern == PATTERN_BLOCKS) /* stripes */
        material->joint = chance(b, 0.5) ? pair(pick(b, 0.1, 0.5), 0) : pair(0, pick(b, 0.1, 0.5));
    else
        material->joint = material->pattern == PATTERN_CHECKS ? pair(0.5, 0.5) : pair(pick(b, 0.15, 0.4), 0);
    return grained(material, pick_int(b, TEXTURE_CELLS, TEXTURE_TEXT), 0, pick_scale(b, 0.2, 0.8));
}

struct synth_material *material_windows(struct builder *b)
{
    struct synth_material *material =
        blocks(b, colour_of(0.6, pick(b, 0.1, 0.5), pick(b, 0.04, 0.2)), pick_grey(b, 0.15, 0.7),
               pair(pick(b, 1.2, 3), pick(b, 2, 3.2)), pick(b, 0.3, 1));
    material->pattern = PATTERN_WINDOWS;
    material->grain = 0;
    material->emission = b->is_dark ? (float)pick_scale(b, 0.5, 5) : 0;
    return material;
}

struct synth_material *material_screen(struct builder *b)
{
    double size = pick_scale(b, 0.1, 0.7), speed = pick_sign(b) * pick_scale(b, 0.004, 0.1);
    struct synth_material *material = blocks(b, XYZ(0.8, 0.8, 0.8), XYZ(0.01, 0.01, 0.01),
                                             pair(size * pick(b, 1, 2), size), pick(b, 0, 0.03));
    material->pattern = PATTERN_SCREEN;
    material->stagger = (float)pick(b, 0, 1);
    material->scroll = chance(b, 0.6) ? pair(speed, 0) : pair(0, speed);
    material->variation = chance(b, 0.5) ? (float)pick_scale(b, 0.02, 0.6) : 0;
    material->emission = (float)pick_scale(b, 0.6, 4);
    material->reactive = (float)b->screen_reactive;
    return grained(material, chance(b, 0.6) ? TEXTURE_TEXT : pick_int(b, TEXTURE_CLOUDS, TEXTURE_LEAVES), 0,
                   pick(b, 0.2, 0.6));
}

struct synth_material *material_any(struct builder *b)
{
    static struct synth_material *(*const KINDS[])(struct builder *) = {
        material_bricks, material_bricks, material_tiles, material_tiles,
        material_planks, material_stone,  material_grass, material_print};
    return KINDS[pick_int(b, 0, COUNT_OF(KINDS) - 1)](b);
}
