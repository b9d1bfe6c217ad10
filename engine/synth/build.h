/* What scenes are built with: a pen, shapes, materials and props.
 *
 * The camera stands near the origin and looks down -Z. The stage is the ground from x = -12 to 12 and from
 * z = -2 to -20. A prop is drawn about the pen's origin, on the ground, facing +Z. */
#pragma once

#include "base/numbers.h"
#include "base/random.h"
#include "engine/synth/scene.h"

struct builder {
    struct scene *scene;
    struct random random;
    int vertex_capacity;

    /* The pen. */
    struct matrix place; /* rigid */
    int joint, material;

    /* The look that the seed gave the whole scene. */
    double hue;
    double filtered_share; /* of materials that have mipmaps */
    double wire_radius;
    double screen_reactive;
    bool is_dark;
};

static inline double pick(struct builder *b, double low, double high)
{
    return random_float(&b->random, (float)low, (float)high);
}

/* Evenly over ratios, for sizes and speeds. */
static inline double pick_scale(struct builder *b, double low, double high)
{
    return exp(pick(b, log(low), log(high)));
}

static inline int pick_int(struct builder *b, int low, int high)
{
    return random_int(&b->random, low, high);
}

static inline bool chance(struct builder *b, double probability)
{
    return pick(b, 0, 1) < probability;
}

static inline double pick_sign(struct builder *b)
{
    return chance(b, 0.5) ? 1 : -1;
}

static inline struct vector pick_direction(struct builder *b)
{
    double height = pick(b, -1, 1), angle = pick(b, 0, TAU), radius = sqrt(1 - height * height);
    return XYZ(radius * cos(angle), height, radius * sin(angle));
}

/* ---- shapes.c ---- */

/* Puts the pen on the ground, fixed to the world. */
void pen_at(struct builder *b, double x, double z, double yaw);
void pen_move(struct builder *b, struct vector offset);
void pen_turn(struct builder *b, struct vector axis, double angle);

/* Adds a joint, given in the pen's space, under the pen's, and fixes the pen to it. Returns its number. */
int pen_joint(struct builder *b, struct joint joint);

/* Both are given in the pen's space, and are dropped when the scene has its fill. */
void add_lamp(struct builder *b, struct vector position, struct vector colour);
void add_veil(struct builder *b, struct veil veil);

void shape_triangle(struct builder *b, struct vector first, struct vector second, struct vector third);
void shape_quad(struct builder *b, struct vector corner, struct vector across, struct vector up);
void shape_box(struct builder *b, struct vector bottom_centre, struct vector size);
void shape_tube(struct builder *b, struct vector from, struct vector to, double from_radius, double to_radius,
                int sides);
void shape_wire(struct builder *b, struct vector from, struct vector to, double radius);

/* An ellipsoid or a torus about Y, which lobes turn into vases, rocks and blobs. */
struct solid {
    struct vector centre;
    double radius, half_height;
    double ring; /* the torus's larger radius */
    int lobes_round, lobes_up;
    double lobe_depth, morph_depth;
    int detail; /* segments from pole to pole */
};

void shape_solid(struct builder *b, struct solid solid);
void shape_ball(struct builder *b, struct vector centre, double radius, int detail);

/* Lets the wind move what was drawn since vertex `first`: by `offset` for each metre that a vertex lies along
 * `direction` from the pen's origin. Gusts take `lag` radians to travel that metre. */
void shape_sway(struct builder *b, int first, struct vector direction, struct vector offset, double lag);

/* ---- font.c ---- */

struct stroke {
    struct vector from, to;
};

enum {
    FONT_MAX_STROKES = 400
};

/* A line of text in the XY plane, centred on x = 0 with its baseline at y = 0. Returns the stroke count. */
int font_strokes(const char *text, double height, struct stroke strokes[FONT_MAX_STROKES]);
double font_width(const char *text, double height);
const char *font_phrase(struct random *random);

/* ---- materials.c: each gives the pen a new material, and returns it for changes ---- */

struct vector colour_of(double hue, double saturation, double value);
struct vector pick_colour(struct builder *b);

struct synth_material *material_plain(struct builder *b, struct vector colour, double gloss);
struct synth_material *material_steel(struct builder *b);
struct synth_material *material_glossy(struct builder *b);
struct synth_material *material_emitter(struct builder *b, struct vector colour, double radiance);
struct synth_material *material_bricks(struct builder *b);
struct synth_material *material_tiles(struct builder *b);
struct synth_material *material_planks(struct builder *b);
struct synth_material *material_stone(struct builder *b);
struct synth_material *material_grass(struct builder *b);
struct synth_material *material_water(struct builder *b);
struct synth_material *material_print(struct builder *b);
struct synth_material *material_windows(struct builder *b);
struct synth_material *material_screen(struct builder *b);
struct synth_material *material_any(struct builder *b);

/* ---- sky.c and camera.c ---- */

enum hour {
    HOUR_DAY,
    HOUR_SUNSET,
    HOUR_NIGHT
};

/* Comes first in a scene, since it adds the lamp that casts shadows. */
void build_sky(struct builder *b, enum hour hour);
struct shot build_shot(struct builder *b, double speed);

/* ---- props_built.c ---- */

void prop_ground(struct builder *b); /* this and the next two use the pen's material */
void prop_path(struct builder *b, double width, double length);
void prop_wall(struct builder *b, double width, double height);
void prop_facade(struct builder *b, double width, double height);
void prop_skyline(struct builder *b);
void prop_colonnade(struct builder *b, double width);
void prop_chain_fence(struct builder *b, double width);
void prop_railing(struct builder *b, double width);
void prop_cable(struct builder *b, struct vector from, struct vector to, bool has_bulbs);
void prop_board(struct builder *b,
                double scale); /* this and the next two are centred on the pen, as on a wall */
void prop_neon(struct builder *b);
void prop_screen(struct builder *b);

typedef void prop(struct builder *b);
prop prop_pylon, prop_signpost, prop_street_lamp, prop_crates, prop_ornament, prop_glass;

/* ---- props_living.c ---- */

void prop_hills(struct builder *b);
prop prop_tree, prop_bush, prop_grass, prop_rock, prop_walker, prop_flag, prop_ball, prop_tumbler, prop_wheel,
    prop_blob, prop_car, prop_boat, prop_sparks, prop_smoke, prop_bubbles;
