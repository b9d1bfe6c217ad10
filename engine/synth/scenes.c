/* The scenes: which props stand where. Each draws from near to far, which saves the rasteriser work. */
#include <limits.h>
#include <stdlib.h>

#include "base/memory.h"
#include "engine/synth/build.h"

/* Stands `count` props between two distances from the camera, within the wedge that it mostly sees. */
static void scatter(struct builder *b, prop *draw, int count, double near, double far)
{
    for (int i = 0; i < count; i++) {
        double distance = pick(b, near, far), side = 2 * (i + pick(b, 0, 1)) / count - 1;
        pen_at(b, side * (0.6 * distance + MIN(count - 1, 4)), -distance, pick(b, -0.4, 0.4));
        draw(b);
    }
}

static void maybe(struct builder *b, double probability, prop *draw, double near, double far)
{
    scatter(b, draw, chance(b, probability), near, far);
}

static enum hour pick_hour(struct builder *b, double sunset, double night)
{
    double luck = pick(b, 0, 1);
    return luck < night ? HOUR_NIGHT : luck < night + sunset ? HOUR_SUNSET : HOUR_DAY;
}

static void lay_ground(struct builder *b, struct synth_material *(*material)(struct builder *))
{
    pen_at(b, 0, 0, 0);
    material(b);
    prop_ground(b);
}

static void string_cables(struct builder *b, int count, double far, double bulb_share)
{
    pen_at(b, 0, 0, 0);
    for (int i = 0; i < count; i++)
        prop_cable(b, XYZ(-15, pick(b, 3, 5.5), -pick(b, 3, far)), XYZ(15, pick(b, 3, 5.5), -pick(b, 3, far)),
                   chance(b, bulb_share));
}

/* Signs at eye height along a wall that passes through the pen. */
static void hang_signs(struct builder *b, double width, double neon_share, double screen_share)
{
    struct matrix wall = b->place;
    int count = (int)(width / pick(b, 2.8, 3.8));
    for (int i = 0; i < count; i++) {
        pen_move(b, XYZ(width * ((i + 0.5) / count - 0.5), pick(b, 1.2, 2.8), 0.003 * i));
        if (chance(b, screen_share))
            prop_screen(b);
        else if (chance(b, neon_share))
            prop_neon(b);
        else
            prop_board(b, 1.3);
        b->place = wall;
    }
}

/* A row of houses along the pen's X axis, from the middle outwards so that the lamps go to the middle. */
static void build_street(struct builder *b, int houses, double tallest, double neon_share,
                         double screen_share)
{
    struct matrix street = b->place;
    double width = pick(b, 6, 8);
    for (int i = 0; i < houses; i++) {
        int plot = i & 1 ? (i + 1) / 2 : -i / 2;
        pen_move(b, XYZ(plot * width, 0, pick(b, -0.6, 0)));
        hang_signs(b, width, neon_share, screen_share);
        prop_facade(b, width - 0.01, pick(b, 3.4, tallest));
        b->place = street;
    }
}

static void run_fence(struct builder *b, void (*draw)(struct builder *, double), double near, double far)
{
    /* A fence that runs into the distance is set back, so that it never reaches the camera. */
    double width = pick(b, 4, 12), yaw = chance(b, 0.6) ? pick(b, -0.2, 0.2) : pick(b, -1.4, 1.4);
    pen_at(b, pick(b, -5, 5), -pick(b, near, far) - fabs(sin(yaw)) * width / 2, yaw);
    draw(b, width);
}

static void build_plaza(struct builder *b)
{
    build_sky(b, pick_hour(b, 0.15, 0));
    double depth = pick(b, 8, 14);
    scatter(b, prop_signpost, pick_int(b, 1, 2), 2.5, 5);
    scatter(b, prop_ornament, pick_int(b, 1, 3), 2.5, 6);
    scatter(b, prop_bush, pick_int(b, 2, 4), 3, depth - 1);
    scatter(b, prop_walker, pick_int(b, 0, 2), 3, depth - 1);
    scatter(b, prop_street_lamp, 2, 3, depth - 1);
    maybe(b, 0.5, prop_tree, 5, depth - 1.5);
    maybe(b, 0.4, prop_flag, 4, depth - 1);
    string_cables(b, pick_int(b, 1, 3), depth, 0.4);
    if (chance(b, 0.7)) {
        pen_at(b, pick(b, -2, 2), -pick(b, 4.5, depth - 2), pick(b, -0.15, 0.15));
        prop_colonnade(b, pick(b, 10, 22));
    }
    if (chance(b, 0.5))
        run_fence(b, prop_railing, 3, 6);
    pen_at(b, 0, -depth, pick(b, -0.15, 0.15));
    build_street(b, 5, 6.2, 0, 0.05);
    prop_skyline(b);
    lay_ground(b, material_tiles);
}

static void build_yard(struct builder *b)
{
    build_sky(b, pick_hour(b, 0.5, 0.05));
    run_fence(b, prop_chain_fence, 2, 4);
    run_fence(b, prop_railing, 3, 8);
    run_fence(b, chance(b, 0.5) ? prop_chain_fence : prop_railing, 5, 12);
    scatter(b, prop_signpost, 2, 2.5, 7);
    scatter(b, prop_crates, 2, 5, 12);
    scatter(b, prop_grass, pick_int(b, 0, 3), 3, 8);
    maybe(b, 0.3, prop_wheel, 6, 12);
    maybe(b, 0.2, prop_smoke, 6, 12);
    scatter(b, prop_bush, 4, 8, 20);
    scatter(b, prop_pylon, 2, 18, 40);
    string_cables(b, pick_int(b, 1, 4), 14, 0);
    double side = pick_sign(b);
    pen_at(b, side * pick(b, 5, 8), -pick(b, 9, 13), pick(b, -0.4, 0.4));
    build_street(b, 1, 6, 0, 0);
    pen_at(b, -side * pick(b, 7, 14), -pick(b, 18, 28), 0);
    material_print(b)->gloss = 0.4F;
    shape_tube(b, XYZ(0, 0, 0), XYZ(0, 4, 0), 3, 3, 32);
    shape_tube(b, XYZ(0, 4, 0), XYZ(0, 5, 0), 3, 0, 32);
    pen_at(b, pick(b, -2, 2), -20, pick(b, -0.15, 0.15));
    material_tiles(b);
    prop_path(b, pick(b, 1.5, 3.5), 60);
    prop_hills(b);
    lay_ground(b, material_grass);
}

static void build_arena(struct builder *b)
{
    build_sky(b, pick_hour(b, 0.15, 0.1));
    double depth = pick(b, 8, 11);
    scatter(b, prop_ball, pick_int(b, 1, 2), 2.5, 6);
    scatter(b, prop_tumbler, pick_int(b, 1, 3), 3, 7);
    scatter(b, prop_walker, pick_int(b, 1, 3), 2, 6);
    scatter(b, prop_flag, pick_int(b, 1, 3), 4, depth - 1);
    maybe(b, 0.5, prop_wheel, 5, depth - 1);
    if (chance(b, 0.6)) {
        pen_at(b, 0, 1.8 - depth, 0);
        prop_car(b);
    }
    pen_at(b, 0, -depth, 0);
    hang_signs(b, 30, b->is_dark ? 0.5 : 0, 0.12);
    material_bricks(b);
    prop_wall(b, 44, pick(b, 3.2, 4.2));
    pen_at(b, 0, 1 - depth / 2, 0);
    struct synth_material *lanes = material_stone(b);
    lanes->colour =
        vec4_of(colour_of(chance(b, 0.6) ? 0.04 : pick(b, 0.3, 0.62), 0.5, pick(b, 0.2, 0.45)), 0);
    lanes->second = (vec4){0.8F, 0.8F, 0.8F, 0};
    lanes->pattern = PATTERN_BLOCKS;
    lanes->grain = 0.15F;
    lanes->cell = (vec2){8, 1};
    lanes->joint = (vec2){0.005F, (float)pick(b, 0.02, 0.06)};
    prop_path(b, 60, depth);
    prop_skyline(b);
    lay_ground(b, material_grass);
}

static void build_alley(struct builder *b)
{
    build_sky(b, HOUR_NIGHT);
    double depth = pick(b, 5.5, 9);
    scatter(b, prop_sparks, 1, 2.5, depth - 1);
    scatter(b, prop_smoke, pick_int(b, 1, 2), 2.5, depth - 1);
    scatter(b, prop_ornament, pick_int(b, 1, 3), 2.5, depth - 1);
    scatter(b, prop_crates, 2, 4, depth - 1);
    maybe(b, 0.5, prop_walker, 2.5, depth - 1.5);
    maybe(b, 0.3, prop_wheel, 4, depth - 1);
    run_fence(b, chance(b, 0.7) ? prop_railing : prop_chain_fence, 2.5, depth - 1);
    string_cables(b, pick_int(b, 2, 4), depth, 0.8);
    pen_at(b, 0, -depth, pick(b, -0.2, 0.2));
    build_street(b, 3, 9, 0.85, 0.3);
    for (int side = -1; side <= 1; side += 2) {
        pen_at(b, side * pick(b, 7.5, 9), -3, -side * TAU / 4);
        build_street(b, 2, 8, 0.8, 0.15);
    }
    scatter(b, prop_street_lamp, 1, 3, depth - 1);
    lay_ground(b, material_tiles);
}

static void build_meadow(struct builder *b)
{
    build_sky(b, pick_hour(b, 0.35, 0.05));
    scatter(b, prop_grass, 9, 1.5, 8);
    scatter(b, prop_rock, 4, 3, 12);
    scatter(b, prop_bush, 3, 4, 12);
    maybe(b, 0.7, prop_signpost, 3, 6);
    maybe(b, 0.6, prop_wheel, 5, 10);
    maybe(b, 0.5, prop_walker, 3, 8);
    maybe(b, 0.4, prop_blob, 3, 7);
    maybe(b, 0.4, prop_smoke, 4, 10);
    maybe(b, b->is_dark ? 1 : 0.2, prop_sparks, 3, 8);
    run_fence(b, prop_railing, 4, 10);
    scatter(b, prop_tree, 4, 5, 13);
    scatter(b, prop_tree, 6, 13, 28);
    pen_at(b, pick(b, -3, 3), -20, pick(b, -0.3, 0.3));
    material_stone(b);
    prop_path(b, pick(b, 1, 2), 60);
    prop_hills(b);
    lay_ground(b, material_grass);
}

static void build_harbour(struct builder *b)
{
    build_sky(b, pick_hour(b, 0.5, 0.2));
    double edge = pick(b, 4, 6);
    scatter(b, prop_crates, 2, 3, edge - 0.6);
    scatter(b, prop_street_lamp, 2, 3, edge - 0.3);
    scatter(b, prop_flag, 1, 3, edge - 0.3);
    maybe(b, 0.7, prop_signpost, 2.5, edge - 0.3);
    maybe(b, 0.5, prop_walker, 2, edge - 1.5);
    string_cables(b, 1, edge, 1);
    pen_at(b, 0, 0.1 - edge, 0);
    prop_railing(b, 26);
    pen_at(b, 0, 0, 0);
    material_planks(b);
    prop_path(b, 40, 2 * edge);
    scatter(b, prop_boat, pick_int(b, 3, 5), edge + 4, 26);
    scatter(b, prop_pylon, 1, 40, 60);
    (chance(b, 0.7) ? prop_skyline : prop_hills)(b);
    lay_ground(b, material_water);
}

static void build_showroom(struct builder *b)
{
    build_sky(b, pick_hour(b, 0.1, 0.35));
    double depth = pick(b, 7, 10);
    scatter(b, prop_glass, 3, 2.5, 6);
    scatter(b, prop_ornament, 4, 3, depth - 1);
    scatter(b, prop_blob, 2, 3, depth - 1);
    scatter(b, prop_bubbles, 1, 2.5, 6);
    maybe(b, 0.5, prop_tumbler, 3, 6);
    maybe(b, 0.5, prop_bush, 4, depth - 1);
    pen_at(b, 0, -depth, 0);
    hang_signs(b, 22, 0.4, 0.45);
    (chance(b, 0.5) ? material_planks : material_any)(b);
    prop_wall(b, 30, 5);
    material_steel(b);
    for (int beam = -12; beam <= 12; beam++) /* a pergola, for its shadows */
        shape_box(b, XYZ(beam, 5.2, depth / 2), XYZ(0.1, 0.2, depth + 1));
    pen_at(b, 0, 0, 0);
    material_tiles(b)->gloss = 0.7F;
    prop_ground(b);
}

/* Every prop and material, with no thought for sense: the widest variety, for training. */
static void build_jumble(struct builder *b)
{
    static prop *const PROPS[] = {prop_signpost, prop_signpost, prop_signpost, prop_street_lamp, prop_crates,
                                  prop_ornament, prop_ornament, prop_glass,    prop_tree,        prop_bush,
                                  prop_grass,    prop_rock,     prop_walker,   prop_flag,        prop_ball,
                                  prop_tumbler,  prop_wheel,    prop_blob,     prop_sparks,      prop_smoke,
                                  prop_bubbles};
    build_sky(b, pick_hour(b, 0.25, 0.3));
    double depth = pick(b, 6, 16);
    for (int count = pick_int(b, 6, 18); count > 0; count--)
        scatter(b, PROPS[pick_int(b, 0, COUNT_OF(PROPS) - 1)], 1, 2, depth - 1);
    for (int count = pick_int(b, 0, 3); count > 0; count--)
        run_fence(b,
                  chance(b, 0.45)   ? prop_railing
                  : chance(b, 0.75) ? prop_chain_fence
                                    : prop_colonnade,
                  2, depth);
    string_cables(b, pick_int(b, 0, 5), depth, 0.4);
    maybe(b, 0.2, prop_car, 5, depth);
    for (int count = pick_int(b, 1, 4); count > 0; count--) {
        double width = pick(b, 4, 16);
        pen_at(b, pick(b, -9, 9), -depth - pick(b, 0, 4), pick(b, -0.5, 0.5));
        hang_signs(b, width, b->is_dark ? 0.7 : 0.15, 0.2);
        material_any(b);
        prop_wall(b, width, pick(b, 3, 7));
    }
    maybe(b, 0.5, prop_pylon, 15, 35);
    (chance(b, 0.5) ? prop_skyline : prop_hills)(b);
    lay_ground(b, chance(b, 0.08) ? material_water : material_any);
}

static const struct {
    const char *name;
    void (*build)(struct builder *b);
    int first_variant; /* the one that seed 1 gives, chosen because it shows the scene well */
    bool has_overlay, has_cuts;
} SCENES[] = {
    {"plaza", build_plaza, .first_variant = 4},
    {"yard", build_yard, .first_variant = 5},
    {"arena", build_arena, .first_variant = 1, .has_overlay = true},
    {"alley", build_alley, .first_variant = 4},
    {"meadow", build_meadow, .first_variant = 4},
    {"harbour", build_harbour, .first_variant = 3},
    {"showroom", build_showroom, .first_variant = 3},
    {"tour", build_plaza, .first_variant = 1, .has_overlay = true, .has_cuts = true},
    {"jumble", build_jumble, .first_variant = 3},
};

const char *scene_name(int index)
{
    return index >= 0 && index < (int)COUNT_OF(SCENES) ? SCENES[index].name : NULL;
}

static void plan_shots(struct builder *b, double speed, bool has_cuts)
{
    struct scene *scene = b->scene;
    scene->shot_count = has_cuts ? SCENE_MAX_SHOTS : 1;
    scene->shot_length = has_cuts ? pick_int(b, 12, 20) : INT_MAX;
    for (int i = 0; i < scene->shot_count; i++) {
        struct shot *shot = &scene->shots[i];
        *shot = build_shot(b, speed);
        if (has_cuts) {
            shot->rest[CAMERA_YAW] += i & 1 ? 0.35 : -0.35;
            shot->exposure = pick(b, -0.7, 0.7);
            shot->exposure_swing = i & 1 ? 0 : pick(b, 0.3, 1);
        }
    }
}

struct scene *scene_create(int index, int seed, double speed)
{
    struct scene *scene = NEW(struct scene);
    uint64_t variant = (uint64_t)seed + SCENES[index].first_variant - 1;
    struct builder builder = {.scene = scene, .random = {variant << 8 | (uint64_t)index}}, *b = &builder;
    b->random.state = random_bits(&b->random);
    scene->seed = random_bits(&b->random);
    scene->has_overlay = SCENES[index].has_overlay;
    scene->gust_rate = pick_scale(b, 0.06, 0.4);
    scene->veil_reactive = pick(b, 0.6, 3);
    b->hue = pick(b, 0, 1);
    b->filtered_share = pick(b, -0.6, 1.1);
    b->wire_radius = pick_scale(b, 0.002, 0.007);
    b->screen_reactive = pick(b, 0.4, 1);

    pen_at(b, 0, 0, 0);
    pen_joint(b, (struct joint){0}); /* the world */
    SCENES[index].build(b);
    plan_shots(b, speed, SCENES[index].has_cuts);
    return scene;
}

void scene_destroy(struct scene *scene)
{
    if (!scene)
        return;
    free(scene->vertices);
    free(scene->materials);
    free(scene->joints);
    free(scene);
}
