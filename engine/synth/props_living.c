/* Props that grow or move: between them they use every source of motion. */
#include "engine/synth/build.h"

void prop_hills(struct builder *b)
{
    (chance(b, 0.6) ? material_grass : material_stone)(b)->repeats = (vec2){0.02F, 0.02F};
    double tallest = pick(b, 10, 45);
    for (int i = 0; i < 12; i++) {
        double angle = 0.4 * (i - 5.5), distance = pick(b, 200, 320);
        pen_at(b, distance * sin(angle), -distance * cos(angle), pick(b, 0, TAU));
        shape_solid(b, (struct solid){.centre = {0, -4, 0},
                                      .radius = pick(b, 60, 100),
                                      .half_height = pick(b, 0.4, 1) * tallest,
                                      .lobes_round = 3,
                                      .lobes_up = 5,
                                      .lobe_depth = 0.25,
                                      .detail = 8});
    }
}

static void draw_leaves(struct builder *b, struct vector centre, double radius, int count, double hue)
{
    double size = radius * pick(b, 0.1, 0.2);
    material_plain(b, colour_of(hue, 0.75, 0.06), 0);
    shape_ball(b, centre, 0.6 * radius, 3);
    for (int i = 0; i < count; i++) {
        if (i % 40 == 0)
            material_plain(b, colour_of(hue + pick(b, -0.03, 0.03), pick(b, 0.6, 0.85), pick(b, 0.1, 0.4)),
                           0.3);
        struct vector at = along(centre, radius * pick(b, 0.6, 1), pick_direction(b));
        shape_triangle(b, along(at, size, pick_direction(b)), along(at, size, pick_direction(b)),
                       along(at, size, pick_direction(b)));
    }
}

void prop_tree(struct builder *b)
{
    int first = b->scene->vertex_count;
    double height = pick(b, 2, 4), hue = chance(b, 0.8) ? pick(b, 0.22, 0.32) : pick(b, -0.05, 0.13);
    bool is_bare = chance(b, 0.15);
    material_planks(b)->pattern = PATTERN_PLAIN;
    int bark = b->material;
    shape_tube(b, XYZ(0, 0, 0), XYZ(0, height, 0), 0.05 * height, 0.02 * height, 7);
    for (int branch = 0; branch < 5; branch++) {
        struct vector fork = {0, height * pick(b, 0.6, 1), 0};
        struct vector tip = along(XYZ(0, 1.15 * height, 0), 0.35 * height, pick_direction(b));
        b->material = bark;
        shape_tube(b, fork, tip, 0.015 * height, 0.006 * height, 4);
        for (int twig = 0; twig < (is_bare ? 16 : 2); twig++) {
            struct vector root = along(fork, pick(b, 0.4, 1), vector_subtract(tip, fork));
            shape_tube(b, root, along(along(root, 0.25 * height, pick_direction(b)), 0.1, fork), 0.01, 0.002,
                       3);
        }
        if (!is_bare)
            draw_leaves(b, tip, height * pick(b, 0.2, 0.3), 160, hue);
    }
    shape_sway(b, first, XYZ(0, 1, 0), XYZ(pick(b, 0, 0.015), 0, 0.004), 1);
}

void prop_bush(struct builder *b)
{
    double radius = pick(b, 0.35, 0.8), lift = chance(b, 0.4) ? 0.5 : 0;
    if (lift > 0) {
        material_plain(b, colour_of(0.05, 0.6, 0.45), 0.2);
        shape_tube(b, XYZ(0, 0, 0), XYZ(0, lift + 0.15, 0), 0.4 * radius, 0.6 * radius, 12);
    }
    int first = b->scene->vertex_count;
    draw_leaves(b, XYZ(0, lift + 0.75 * radius, 0), radius, 360, pick(b, 0.22, 0.34));
    shape_sway(b, first, XYZ(0, 1, 0), XYZ(pick(b, 0, 0.02), 0, 0), 2);
}

void prop_grass(struct builder *b)
{
    int first = b->scene->vertex_count;
    double height = pick(b, 0.2, 0.8), width = pick(b, 0.008, 0.03), hue = pick(b, 0.14, 0.3);
    for (int i = 0; i < 300; i++) {
        if (i % 60 == 0)
            material_plain(b, colour_of(hue + pick(b, -0.03, 0.03), 0.7, pick(b, 0.15, 0.5)), 0.2);
        struct vector root = vector_scale(pick_direction(b), pick(b, 0, 1.4));
        root.y = 0;
        struct vector tip =
            along(along(root, pick(b, 0.5, 1), XYZ(0, height, 0)), 0.25 * height, pick_direction(b));
        shape_triangle(b, root, along(root, width, XYZ(1, 0, pick(b, -1, 1))), tip);
    }
    shape_sway(b, first, XYZ(0, 1, 0), XYZ(pick(b, 0.02, 0.2), 0, 0.03), 1);
}

void prop_rock(struct builder *b)
{
    double size = pick_scale(b, 0.25, 0.9);
    material_stone(b);
    pen_turn(b, pick_direction(b), 1);
    shape_solid(b, (struct solid){.radius = size,
                                  .half_height = 0.8 * size,
                                  .lobes_round = 3,
                                  .lobes_up = 4,
                                  .lobe_depth = 0.2,
                                  .detail = 7});
}

/* A limb that hangs from `top`, as one skin over two joints. */
static void draw_limb(struct builder *b, struct vector top, double length, double radius, struct joint upper,
                      double bend)
{
    enum {
        RINGS = 6
    };
    int body = b->joint, first = b->scene->vertex_count;
    upper.pivot = top;
    upper.axis = XYZ(0, 0, 1);
    int root = pen_joint(b, upper);
    for (int i = 0; i < RINGS; i++)
        shape_tube(b, along(top, -i, XYZ(0, length / RINGS, 0)),
                   along(top, -i - 1, XYZ(0, length / RINGS, 0)), radius * (1 - 0.06 * i),
                   radius * (0.94 - 0.06 * i), 8);
    shape_ball(b, top, radius, 4);
    shape_ball(b, along(top, -1, XYZ(0, length, 0)), 0.85 * radius, 4);

    struct vector middle = along(top, -0.5, XYZ(0, length, 0));
    int lower = pen_joint(b, (struct joint){.pivot = middle,
                                            .axis = upper.axis,
                                            .rate = upper.rate,
                                            .phase = upper.phase + TAU / 4,
                                            .bend = bend,
                                            .swing = bend});
    for (int i = first; i < b->scene->vertex_count; i++) {
        struct synth_vertex *vertex = &b->scene->vertices[i];
        vertex->links.x = root;
        vertex->links.y = lower;
        vertex->morph.w =
            (float)CLAMP(0.5 + 2.5 * (b->scene->joints[lower].pivot.y - vertex->position.y) / length, 0, 1);
    }
    b->joint = body;
}

/* Sets the pen travelling along its X axis, either way, on a line long enough to leave the stage. */
static void travel(struct builder *b, double speed, double length)
{
    pen_turn(b, XYZ(0, 1, 0), TAU / 2 * pick_int(b, 0, 1));
    double life = length / speed;
    pen_joint(b, (struct joint){.velocity = {speed, 0, 0}, .life = life, .age = life - MIN(16, life / 4)});
}

void prop_walker(struct builder *b)
{
    double speed = pick_scale(b, 0.02, 0.16), rate = 0.1 + 2 * speed, stride = MIN(0.3 + 4 * speed, 0.8),
           phase = pick(b, 0, TAU);
    travel(b, speed, 36);
    pen_joint(b, (struct joint){.slide = {0, 0.025, 0}, .rate = 2 * rate, .phase = 2 * phase + TAU / 4});
    material_print(b);
    shape_solid(b, (struct solid){.centre = {0, 1.2, 0},
                                  .radius = 0.19,
                                  .half_height = 0.36,
                                  .lobes_up = 3,
                                  .lobe_depth = -0.12,
                                  .detail = 8});
    material_plain(b, vector_scale(pick_colour(b), 0.4), 0.1);
    for (int side = -1; side <= 1; side += 2)
        draw_limb(b, XYZ(0, 0.93, 0.09 * side), 0.86, 0.085,
                  (struct joint){.rate = rate, .phase = phase, .swing = side * stride}, -0.35);
    shape_ball(b, XYZ(-0.02, 1.7, 0), 0.115, 6);
    material_plain(b, colour_of(0.06, 0.42, pick(b, 0.12, 0.75)), 0.3);
    shape_ball(b, XYZ(0.01, 1.66, 0), 0.11, 6);
    for (int side = -1; side <= 1; side += 2)
        draw_limb(b, XYZ(0, 1.42, 0.22 * side), 0.6, 0.05,
                  (struct joint){.rate = rate, .phase = phase, .swing = -side * stride}, 0.4);
}

void prop_flag(struct builder *b)
{
    enum {
        COLUMNS = 20,
        ROWS = 6
    };
    double height = pick(b, 2.4, 4.2), width = pick(b, 1, 2);
    material_steel(b);
    shape_tube(b, XYZ(0, 0, 0), XYZ(0, height, 0), 0.025, 0.015, 6);
    material_print(b);
    int first = b->scene->vertex_count;
    struct vector across = {width / COLUMNS, 0, 0}, up = {0, 0.6 * width / ROWS, 0};
    for (int row = 0; row < ROWS; row++)
        for (int column = 0; column < COLUMNS; column++)
            shape_quad(b, XYZ(column * across.x, height + (row - ROWS) * up.y, 0), across, up);
    shape_sway(b, first, XYZ(1, 0, 0), XYZ(0, pick(b, 0.02, 0.08), pick(b, 0.08, 0.18)), pick(b, 3, 6));
}

void prop_ball(struct builder *b)
{
    double radius = pick(b, 0.2, 0.6), speed = pick_scale(b, 0.02, 0.45);
    pen_move(b, XYZ(0, radius, 0));
    pen_joint(b, (struct joint){.slide = {4, 0, pick(b, -0.5, 0.5)}, .rate = speed / 4, .phase = -4 * speed});
    pen_joint(b, (struct joint){.slide = {0, pick(b, 0, 1.8), 0},
                                .bounces = true,
                                .rate = pick(b, 0.04, 0.16),
                                .phase = pick(b, 0, TAU),
                                .axis = pick_direction(b),
                                .spin = pick_scale(b, 0.02, 0.4)});
    material_print(b)->gloss = (float)pick(b, 0.3, 0.8);
    shape_ball(b, XYZ(0, 0, 0), radius, 14);
}

void prop_tumbler(struct builder *b)
{
    double size = pick(b, 0.35, 0.9);
    pen_move(b, XYZ(0, pick(b, 1, 3), 0));
    pen_joint(b, (struct joint){.slide = {pick(b, 0, 4), pick(b, 0, 0.5), pick(b, -1, 1)},
                                .rate = pick_scale(b, 0.01, 0.13),
                                .phase = pick(b, -1, 1),
                                .axis = pick_direction(b),
                                .spin = pick_scale(b, 0.02, 0.35)});
    if (chance(b, 0.6)) {
        material_any(b);
        shape_box(b, XYZ(0, -size / 2, 0), XYZ(size, size, size));
    } else {
        material_glossy(b);
        shape_solid(b, (struct solid){.radius = 0.6 * size,
                                      .half_height = 0.5 * size,
                                      .lobes_round = 4,
                                      .lobes_up = 4,
                                      .lobe_depth = 0.4,
                                      .detail = 14});
    }
}

/* A wind pump: spokes, vanes and a rim. */
void prop_wheel(struct builder *b)
{
    double radius = pick(b, 0.5, 1.3), height = radius + pick(b, 0.3, 2), vane = pick(b, 0, 0.6);
    int spokes = pick_int(b, 5, 20);
    material_steel(b);
    int steel = b->material;
    for (int side = -1; side <= 1; side += 2)
        shape_tube(b, XYZ(0.4 * side, 0, -0.2), XYZ(0, height, -0.1), 0.025, 0.025, 5);
    pen_move(b, XYZ(0, height, 0));
    pen_joint(b, (struct joint){.axis = {0, 0, 1}, .spin = pick_sign(b) * pick_scale(b, 0.005, 0.25)});
    material_emitter(b, pick_colour(b), b->is_dark && chance(b, 0.5) ? pick_scale(b, 1, 20) : 0);
    int paint = b->material;
    for (int i = 0; i < spokes; i++) {
        double step = TAU / spokes;
        struct vector tip = {radius, 0, 0};
        pen_turn(b, XYZ(0, 0, 1), step);
        b->material = steel;
        shape_wire(b, XYZ(0, 0, 0), tip, 2 * b->wire_radius);
        b->material = paint;
        shape_wire(b, tip, XYZ(radius * cos(step), radius * sin(step), 0), 0.012);
        shape_triangle(b, XYZ(0.3 * radius, 0, 0), tip,
                       XYZ(radius * cos(vane * step), radius * sin(vane * step), 0.08));
    }
}

void prop_blob(struct builder *b)
{
    double size = pick(b, 0.3, 0.6);
    pen_joint(b, (struct joint){.morphs = true,
                                .slide = {0, 0.1, 0},
                                .rate = pick_scale(b, 0.05, 0.3),
                                .phase = pick(b, 0, TAU)});
    material_glossy(b);
    shape_solid(b, (struct solid){.centre = {0, size + pick(b, 0.1, 1), 0},
                                  .radius = size,
                                  .half_height = size,
                                  .lobes_round = pick_int(b, 2, 5),
                                  .lobes_up = pick_int(b, 2, 5),
                                  .lobe_depth = 0.05,
                                  .morph_depth = pick(b, 0.2, 0.45),
                                  .detail = 16});
}

void prop_car(struct builder *b)
{
    double speed = pick_scale(b, 0.05, 0.6);
    travel(b, speed, 60);
    int body = b->joint;
    material_plain(b, pick_colour(b), 0.8);
    shape_box(b, XYZ(0, 0.25, 0), XYZ(3.4, 0.5, 1.4));
    shape_box(b, XYZ(-0.25, 1.2, 0), XYZ(1.8, 0.06, 1.3));
    for (int i = 0; i < 3; i++)
        shape_box(b, XYZ(0.85 * i - 1.1, 0.75, 0), XYZ(0.08, 0.45, 1.28));
    material_plain(b, XYZ(0.03, 0.05, 0.07), 0.95)->metal = 0.7F;
    shape_box(b, XYZ(-0.25, 0.75, 0), XYZ(1.7, 0.45, 1.24));
    for (int end = -1; end <= 1; end += 2) {
        material_emitter(b, end > 0 ? XYZ(1, 0.9, 0.7) : XYZ(1, 0.03, 0.02), b->is_dark ? 40 : 2);
        shape_box(b, XYZ(1.66 * end, 0.56, 0), XYZ(0.12, 0.08, 1.44));
    }
    if (b->is_dark)
        add_lamp(b, XYZ(2.8, 0.7, 0), XYZ(6, 5.4, 4));
    for (int i = 0; i < 4; i++) {
        struct matrix place = b->place;
        b->joint = body;
        pen_move(b, XYZ(i & 1 ? 1.05 : -1.05, 0.32, i & 2 ? 0.72 : -0.72));
        pen_joint(b, (struct joint){.axis = {0, 0, -1}, .spin = speed / 0.32});
        pen_turn(b, XYZ(1, 0, 0), TAU / 4);
        material_plain(b, XYZ(0.015, 0.015, 0.015), 0.3);
        shape_solid(b, (struct solid){.radius = 0.08, .half_height = 0.1, .ring = 0.24, .detail = 7});
        material_plain(b, XYZ(0.7, 0.7, 0.7), 0.6);
        for (int spoke = 0; spoke < 5; spoke++)
            shape_wire(b, XYZ(0, 0, 0), XYZ(0.2 * cos(spoke * TAU / 5), 0, 0.2 * sin(spoke * TAU / 5)),
                       0.025);
        b->place = place;
    }
}

void prop_boat(struct builder *b)
{
    double length = pick(b, 2, 3.5), mast = length * pick(b, 1.8, 2.5);
    pen_joint(b, (struct joint){.axis = {1, 0, 0.3},
                                .swing = pick(b, 0.01, 0.06),
                                .slide = {0, 0.05, 0},
                                .rate = pick(b, 0.03, 0.09),
                                .phase = pick(b, 0, TAU)});
    material_plain(b, pick_colour(b), 0.6);
    shape_tube(b, XYZ(-length, 0.1, 0), XYZ(0.4 * length, 0.1, 0), 0.5, 0.6, 8);
    shape_tube(b, XYZ(0.4 * length, 0.1, 0), XYZ(1.1 * length, 0.6, 0), 0.6, 0.02, 8);
    shape_ball(b, XYZ(-length, 0.1, 0), 0.5, 4);
    material_planks(b);
    shape_box(b, XYZ(-0.4 * length, 0.5, 0), XYZ(0.6 * length, 0.5, 0.7));
    shape_tube(b, XYZ(0, 0, 0), XYZ(0, mast, 0), 0.05, 0.025, 6);
    material_steel(b);
    for (int i = 0; i < 8; i++)
        shape_wire(b, XYZ(length * (i / 3.5 - 1), 0.55, i & 1 ? 0.3 : -0.3),
                   XYZ(0, mast * (i % 7 ? 0.75 : 1), 0), 2 * b->wire_radius);
    if (chance(b, 0.6)) {
        material_print(b);
        shape_triangle(b, XYZ(-0.1, 1.3, 0), XYZ(-length, 1.4, 0.4), XYZ(-0.1, 0.95 * mast, 0));
    }
}

/* Opaque, so they have depth and motion. */
void prop_sparks(struct builder *b)
{
    double life = pick(b, 20, 60), height = pick(b, 0.8, 2.5), spread = pick(b, 0.4, 1.5),
           size = pick_scale(b, 0.008, 0.035);
    struct vector colour =
        colour_of(chance(b, 0.7) ? pick(b, 0.05, 0.13) : pick(b, 0, 1), pick(b, 0.3, 0.7), 1);
    material_steel(b);
    shape_tube(b, XYZ(0, 0, 0), XYZ(0, 0.2, 0), 0.15, 0.08, 8);
    add_lamp(b, XYZ(0, 0.8, 0), vector_scale(colour, b->is_dark ? 3 : 1));
    material_emitter(b, colour, pick_scale(b, 4, 200));
    for (int count = pick_int(b, 25, 70); count > 0; count--) {
        struct vector apex = vector_scale(pick_direction(b), spread * pick(b, 0.1, 0.6));
        struct vector velocity = {2 * apex.x / life, 0, 2 * apex.z / life};
        apex.y = height * pick(b, 0.4, 1);
        b->joint = 0;
        pen_joint(b, (struct joint){.life = life,
                                    .age = pick(b, 0, life),
                                    .velocity = velocity,
                                    .gravity = 8 * apex.y / (life * life)});
        shape_ball(b, apex, size * pick(b, 0.6, 1.3), 3);
    }
}

static void add_plume(struct builder *b, struct veil veil, int count, double spread)
{
    double life = pick_scale(b, 30, 140), height = pick(b, 2, 3.5), drift = pick(b, -1.5, 1.5);
    for (int i = 0; i < count; i++) {
        struct vector path = along(XYZ(drift, height, 0), spread, pick_direction(b));
        b->joint = 0;
        pen_joint(b, (struct joint){.life = life,
                                    .age = life * i / count,
                                    .velocity = vector_scale(path, 1 / life),
                                    .slide = vector_scale(pick_direction(b), 0.1),
                                    .rate = 0.1,
                                    .phase = i});
        veil.centre = along(XYZ(0, 0.2, 0), 0.5, path);
        add_veil(b, veil);
    }
}

/* Smoke dims what is behind it; a glow only adds. */
void prop_smoke(struct builder *b)
{
    bool glows = chance(b, b->is_dark ? 0.6 : 0.15);
    double opacity = glows ? 0.05 : pick(b, 0.3, 0.9);
    struct vector colour = glows ? colour_of(pick(b, 0, 1), 0.6, pick_scale(b, 0.2, 2))
                                 : colour_of(0.6, 0.05, opacity * pick(b, 0.1, 0.9) * (b->is_dark ? 0.3 : 1));
    add_plume(
        b,
        (struct veil){.kind = VEIL_PUFF, .radius = pick(b, 0.25, 0.8), .colour = colour, .opacity = opacity},
        pick_int(b, 6, 11), 0.6);
}

void prop_bubbles(struct builder *b)
{
    double opacity = pick(b, 0.3, 0.8);
    add_plume(b,
              (struct veil){.kind = VEIL_BUBBLE,
                            .radius = pick_scale(b, 0.04, 0.2),
                            .opacity = opacity,
                            .colour = colour_of(pick(b, 0, 1), 0.4, opacity * pick_scale(b, 0.5, 3))},
              pick_int(b, 6, 10), 1.5);
}
