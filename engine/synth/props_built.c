/* Props that were built: architecture, wirework, signs and lights. */
#include "engine/synth/build.h"

void prop_ground(struct builder *b)
{
    /* Tiles that grow with distance: one huge triangle would lose precision under the camera. */
    static const double EDGES[] = {-900, -150, -30, -8, 8, 30, 150, 900};
    for (size_t row = 0; row + 1 < COUNT_OF(EDGES); row++)
        for (size_t column = 0; column + 1 < COUNT_OF(EDGES); column++)
            shape_quad(b, XYZ(EDGES[column], 0, EDGES[row]), XYZ(EDGES[column + 1] - EDGES[column], 0, 0),
                       XYZ(0, 0, EDGES[row + 1] - EDGES[row]));
}

void prop_path(struct builder *b, double width, double length)
{
    shape_box(b, XYZ(0, -0.1, 0), XYZ(width, 0.1 + pick(b, 0.02, 0.06), length));
}

void prop_wall(struct builder *b, double width, double height)
{
    shape_box(b, XYZ(0, 0, -0.25), XYZ(width, height, 0.5));
    material_stone(b);
    shape_box(b, XYZ(0, height, -0.25), XYZ(width + 0.2, 0.18, 0.7));
}

static void draw_window(struct builder *b, struct vector sill, struct vector size, int frame)
{
    if (b->is_dark && chance(b, 0.5))
        material_emitter(b, colour_of(pick(b, 0.06, 0.14), 0.4, 1), pick_scale(b, 0.2, 3));
    else
        material_plain(b, colour_of(0.58, 0.4, pick(b, 0.03, 0.15)), 0.9)->metal = 0.6F;
    shape_box(b, sill, XYZ(size.x, size.y, 0.04));
    b->material = frame;
    for (int i = 0; i < 3; i++) {
        double thickness = i == 1 ? 0.025 : 0.07;
        shape_box(b, along(sill, (i - 1) / 2.0, XYZ(size.x, 0, 0)), XYZ(thickness, size.y, 0.1));
        shape_box(b, along(sill, i / 2.0, XYZ(0, size.y, 0)), XYZ(size.x + 0.1, thickness, i ? 0.12 : 0.25));
    }
}

/* A house front. The ground floor is left bare for signs. */
void prop_facade(struct builder *b, double width, double height)
{
    (chance(b, 0.7) ? material_bricks : chance(b, 0.5) ? material_planks : material_stone)(b);
    shape_box(b, XYZ(0, 0, -2.5), XYZ(width, height, 5));
    material_stone(b);
    shape_box(b, XYZ(0, height, -2.5), XYZ(width + 0.3, 0.25, 5.4));
    shape_box(b, XYZ(0, 0, 0), XYZ(width + 0.02, 0.35, 0.16));
    int frame = b->material, columns = (int)(width / pick(b, 1.7, 2.6));
    struct vector size = {pick(b, 0.7, 1.1), pick(b, 1, 1.4), 0};
    for (int floor = 0; 5.3 + 2.3 * floor < height; floor++)
        for (int i = 0; i < columns; i++)
            draw_window(b, XYZ(width * ((i + 0.5) / columns - 0.5), 3.7 + 2.3 * floor, 0), size, frame);
    material_steel(b);
    double mast = pick(b, -0.4, 0.4) * width;
    shape_wire(b, XYZ(mast, height, -1), XYZ(mast, height + 2.2, -1), 0.02);
    for (int i = 0; i < 4; i++)
        shape_wire(b, XYZ(mast - 0.5, height + 1.3 + 0.25 * i, -1),
                   XYZ(mast + 0.5, height + 1.3 + 0.25 * i, -1), 0.01);
}

void prop_skyline(struct builder *b)
{
    double tallest = pick(b, 15, 55);
    for (int i = 0; i < 44; i++) {
        double angle = pick(b, -2.2, 2.2), distance = pick(b, 70, 170);
        pen_at(b, distance * sin(angle), -distance * cos(angle), pick(b, 0, TAU));
        material_windows(b);
        shape_box(b, XYZ(0, 0, 0), XYZ(pick(b, 8, 20), pick(b, 0.25, 1) * tallest, pick(b, 8, 20)));
    }
}

void prop_colonnade(struct builder *b, double width)
{
    double height = pick(b, 3, 4.4), radius = pick(b, 0.13, 0.28);
    int gaps = (int)(width / pick(b, 2.2, 3.8));
    struct synth_material *stone = material_stone(b);
    if (chance(b, 0.6)) { /* fluted */
        stone->pattern = PATTERN_BLOCKS;
        stone->second = vec4_of(vector_scale(vector_of(stone->colour), 0.55), 0);
        stone->cell = (vec2){(float)(TAU * radius / 14), 9};
        stone->joint = (vec2){0.3F, 0};
    }
    for (int i = 0; i <= gaps; i++) {
        double x = width * ((double)i / gaps - 0.5);
        shape_tube(b, XYZ(x, 0, 0), XYZ(x, height, 0), radius, 0.85 * radius, 14);
        shape_box(b, XYZ(x, 0, 0), XYZ(2.8 * radius, 0.25, 2.8 * radius));
        shape_box(b, XYZ(x, height - 0.15, 0), XYZ(2.6 * radius, 0.15, 2.6 * radius));
    }
    shape_box(b, XYZ(0, height, 0), XYZ(width + 1, 0.35, 2.2 * radius));
}

static void draw_posts(struct builder *b, double width, double height, double radius)
{
    int gaps = 1 + (int)(width / 2.5);
    for (int i = 0; i <= gaps; i++) {
        double x = width * ((double)i / gaps - 0.5);
        shape_tube(b, XYZ(x, 0, 0), XYZ(x, height + 0.1, 0), radius, radius, 6);
    }
    shape_tube(b, XYZ(-width / 2, height, 0), XYZ(width / 2, height, 0), radius / 2, radius / 2, 5);
}

void prop_chain_fence(struct builder *b, double width)
{
    double height = pick(b, 1.6, 3), mesh = pick_scale(b, 0.09, 0.35),
           radius = b->wire_radius * pick(b, 0.6, 1.2);
    material_steel(b);
    draw_posts(b, width, height, 0.035);
    for (int i = 1; i * mesh < width + height; i++) {
        double foot = i * mesh - height, low = MAX(-foot, 0), high = MIN(width - foot, height);
        for (int side = -1; side <= 1; side += 2)
            shape_wire(b, XYZ(side * (foot + low - width / 2), low, 0),
                       XYZ(side * (foot + high - width / 2), high, 0), radius);
    }
}

void prop_railing(struct builder *b, double width)
{
    double height = pick(b, 0.8, 1.7), gap = pick_scale(b, 0.1, 0.3),
           radius = b->wire_radius * pick(b, 1, 2.5);
    material_steel(b);
    draw_posts(b, width, height, 0.025);
    bool has_bars = chance(b, 0.75);
    for (int i = 1; has_bars && i * gap < width; i++)
        shape_wire(b, XYZ(i * gap - width / 2, 0, 0), XYZ(i * gap - width / 2, height + 0.08, 0), radius);
    for (int i = 1; i * gap < (has_bars ? 1.5 * gap : height); i++)
        shape_wire(b, XYZ(-width / 2, i * gap, 0), XYZ(width / 2, i * gap, 0), radius);
}

void prop_cable(struct builder *b, struct vector from, struct vector to, bool has_bulbs)
{
    enum {
        SEGMENTS = 30
    };
    struct vector run = vector_subtract(to, from), points[SEGMENTS + 1];
    double sag = vector_length(run) * pick(b, 0.008, 0.04), radius = b->wire_radius * pick(b, 1, 3);
    for (int i = 0; i <= SEGMENTS; i++) {
        double share = (double)i / SEGMENTS;
        points[i] = along(along(from, share, run), 4 * share * (share - 1), XYZ(0, sag, 0));
    }
    if (has_bulbs && b->is_dark && chance(b, 0.3))
        material_emitter(b, colour_of(pick(b, 0, 1), 0.4, 1), pick_scale(b, 2, 40));
    else
        material_plain(b, XYZ(0.015, 0.015, 0.015), 0.3);
    for (int i = 0; i < SEGMENTS; i++)
        shape_wire(b, points[i], points[i + 1], radius);

    double bulb = pick_scale(b, 0.012, 0.045), radiance = pick_scale(b, 5, 300), saturation = pick(b, 0, 0.8);
    for (int i = 0; has_bulbs && i < SEGMENTS; i++) {
        if (b->is_dark) {
            material_emitter(b, colour_of(saturation < 0.4 ? 0.1 : 0.27 * i, saturation, 1), radiance);
            shape_ball(b, along(points[i], -1, XYZ(0, bulb, 0)), bulb, 3);
        } else { /* bunting */
            material_plain(b, colour_of(0.27 * i, 0.8, 0.8), 0);
            struct vector middle = along(points[i], 0.25 / SEGMENTS, run);
            shape_triangle(b, points[i], along(points[i], 0.5, vector_subtract(points[i + 1], points[i])),
                           along(middle, -1, XYZ(0, 0.3, 0)));
            b->scene->vertices[b->scene->vertex_count - 1].sway = (vec4){0.04F, 0, 0.12F, (float)i};
        }
    }
}

static struct vector pylon_corner(int corner, double level, double height)
{
    double half = height * (0.012 + 0.1 * (1 - level) * (1 - level)), angle = TAU * (corner + 0.5) / 4;
    return XYZ(1.4 * half * cos(angle), level * height, 1.4 * half * sin(angle));
}

void prop_pylon(struct builder *b)
{
    double height = pick(b, 9, 20), radius = pick(b, 0.012, 0.035);
    int levels = pick_int(b, 7, 12);
    material_steel(b);
    for (int i = 0; i < 4 * levels; i++) {
        int level = i / 4;
        double low = (double)level / levels, high = (level + 1.0) / levels;
        shape_wire(b, pylon_corner(i, low, height), pylon_corner(i, high, height), 2 * radius);
        shape_wire(b, pylon_corner(i, low, height), pylon_corner(i + 1, high, height), radius);
        shape_wire(b, pylon_corner(i + 1, low, height), pylon_corner(i, high, height), radius);
        shape_wire(b, pylon_corner(i, high, height), pylon_corner(i + 1, high, height), radius);
    }
    int steel = b->material;
    for (int arm = 0; arm < 4; arm++) {
        double level = arm < 2 ? 0.7 : 0.88;
        struct vector tip = {(arm & 1 ? 0.2 : -0.2) * height, level * height, 0};
        b->material = steel;
        for (int i = 0; i < 4; i++)
            shape_wire(b, tip, pylon_corner(i, level + 0.06 * (i & 1), height), radius);
        for (int side = -1; side <= 1; side += 2)
            prop_cable(b, tip, along(tip, side, XYZ(0, 0, 45)), false);
    }
}

/* Flat strokes just off a board, or tubes. */
static void draw_text(struct builder *b, const char *text, struct vector centre, double height, double weight,
                      bool is_tube)
{
    struct stroke strokes[FONT_MAX_STROKES];
    int count = font_strokes(text, height, strokes);
    for (int i = 0; i < count; i++) {
        struct vector run = vector_subtract(strokes[i].to, strokes[i].from),
                      step = vector_scale(vector_normalise(run), weight);
        struct vector from = along(vector_add(centre, strokes[i].from), -0.35, step),
                      side = {-step.y, step.x, 0};
        run = along(run, 0.7, step);
        if (is_tube)
            shape_wire(b, from, vector_add(from, run), weight / 2);
        else
            shape_quad(b, along(from, -0.5, side), run, side);
    }
}

void prop_board(struct builder *b, double scale)
{
    const char *lines[3];
    int count = pick_int(b, 1, 3);
    double height = scale * pick_scale(b, 0.14, 0.3) / sqrt(count), width = 0;
    for (int i = 0; i < count; i++) {
        lines[i] = font_phrase(&b->random);
        width = MAX(width, font_width(lines[i], height));
    }
    bool is_pale = chance(b, 0.45);
    double half = (0.8 * count + 0.3) * height, weight = height * pick(b, 0.07, 0.16);
    material_plain(
        b, is_pale ? colour_of(0.14, chance(b, 0.4) ? 0.9 : 0.05, 0.8) : vector_scale(pick_colour(b), 0.3),
        0.2);
    shape_box(b, XYZ(0, -half, 0.06), XYZ(width + 1.4 * height, 2 * half, 0.05));
    material_emitter(b, is_pale ? XYZ(0.015, 0.015, 0.02) : XYZ(0.85, 0.85, 0.8),
                     b->is_dark ? pick(b, 0, 1) : 0);
    for (int i = 0; i < count; i++)
        draw_text(b, lines[i], XYZ(0, half - (1.6 * i + 1.55) * height, 0.09), height, weight, false);
}

void prop_neon(struct builder *b)
{
    const char *text = font_phrase(&b->random);
    double height = pick(b, 0.2, 0.5), weight = pick_scale(b, 0.008, 0.04);
    double right = font_width(text, height) / 2 + 0.2, top = height / 2 + 0.22;
    struct vector colour = colour_of(pick(b, 0, 1), pick(b, 0.6, 0.95), 1);
    material_emitter(b, colour, pick_scale(b, 1.5, 40));
    draw_text(b, text, XYZ(0, -height / 2, 0.15), height, weight, true);
    add_lamp(b, XYZ(0, 0, 0.7), vector_scale(colour, pick_scale(b, 0.3, 2.5)));

    material_emitter(b, colour_of(pick(b, 0, 1), pick(b, 0.3, 0.9), 1), pick_scale(b, 2, 400));
    double radius = pick_scale(b, 0.003, 0.015);
    int corners = chance(b, 0.6) ? 4 : 28;
    for (int i = 0; i < corners; i++) {
        double from = TAU * (i + 0.5) / corners, to = TAU * (i + 1.5) / corners;
        shape_wire(b, XYZ(M_SQRT2 * right * cos(from), M_SQRT2 * top * sin(from), 0.15),
                   XYZ(M_SQRT2 * right * cos(to), M_SQRT2 * top * sin(to), 0.15), radius);
    }
}

void prop_screen(struct builder *b)
{
    double width = pick(b, 1.4, 3), height = width * pick(b, 0.35, 0.65);
    material_plain(b, XYZ(0.02, 0.02, 0.02), 0.5);
    shape_box(b, XYZ(0, -height / 2 - 0.06, 0.1), XYZ(width + 0.12, height + 0.12, 0.16));
    material_screen(b);
    shape_quad(b, XYZ(-width / 2, -height / 2, 0.19), XYZ(width, 0, 0), XYZ(0, height, 0));
}

void prop_signpost(struct builder *b)
{
    double height = pick(b, 0.8, 2.6);
    material_steel(b);
    for (int side = -1; side <= 1; side += 2)
        shape_tube(b, XYZ(0.25 * side, 0, 0), XYZ(0.25 * side, height, 0), 0.02, 0.02, 6);
    pen_move(b, XYZ(0, height, 0));
    if (chance(b, b->is_dark ? 0.5 : 0.08))
        (chance(b, 0.7) ? prop_neon : prop_screen)(b);
    else
        prop_board(b, 0.7);
}

void prop_street_lamp(struct builder *b)
{
    double height = pick(b, 2.6, 4);
    material_steel(b);
    shape_tube(b, XYZ(0, 0, 0), XYZ(0, height, 0), 0.05, 0.025, 8);
    shape_wire(b, XYZ(0, height, 0), XYZ(0.6, height + 0.1, 0), 0.015);
    shape_tube(b, XYZ(0.6, height - 0.05, 0), XYZ(0.6, height + 0.12, 0), 0.2, 0.02, 10);
    struct vector colour = colour_of(0.1, pick(b, 0.1, 0.5), 1);
    material_emitter(b, colour, b->is_dark ? pick_scale(b, 20, 400) : 0);
    shape_ball(b, XYZ(0.6, height - 0.08, 0), 0.06, 4);
    if (b->is_dark)
        add_lamp(b, XYZ(0.6, height - 0.3, 0), vector_scale(colour, pick(b, 2, 8)));
}

void prop_crates(struct builder *b)
{
    double size = pick(b, 0.5, 1);
    for (int count = pick_int(b, 1, 3); count > 0; count--) {
        (chance(b, 0.7) ? material_planks : material_print)(b);
        shape_box(b, XYZ(0, 0, 0), XYZ(size, size, size));
        pen_move(b, XYZ(pick(b, -0.1, 0.1), size, 0));
        pen_turn(b, XYZ(0, 1, 0), pick(b, -0.6, 0.6));
        size *= pick(b, 0.6, 0.9);
    }
}

void prop_ornament(struct builder *b)
{
    double height = pick(b, 0.3, 1.1), size = pick(b, 0.3, 0.6);
    material_stone(b);
    shape_box(b, XYZ(0, 0, 0), XYZ(0.55, height, 0.55));
    pen_move(b, XYZ(0, height + size, 0));
    if (chance(b, 0.5))
        pen_joint(b, (struct joint){.spin = pick_sign(b) * pick_scale(b, 0.005, 0.15)});
    material_glossy(b);
    if (chance(b, 0.4)) {
        pen_turn(b, XYZ(1, 0, 0), pick(b, 1, 2));
        shape_solid(b, (struct solid){.radius = 0.28 * size,
                                      .half_height = 0.28 * size,
                                      .ring = 0.8 * size,
                                      .lobes_round = pick_int(b, 0, 5),
                                      .lobe_depth = pick(b, 0, 0.3),
                                      .detail = 14});
    } else {
        shape_solid(b, (struct solid){.radius = size * pick(b, 0.6, 1),
                                      .half_height = size,
                                      .lobes_round = pick_int(b, 0, 6),
                                      .lobes_up = pick_int(b, 2, 7),
                                      .lobe_depth = pick(b, 0, 0.3),
                                      .detail = 18});
    }
}

void prop_glass(struct builder *b)
{
    double half_width = pick(b, 0.5, 1.3), half_height = pick(b, 0.7, 1.2), opacity = pick(b, 0.12, 0.5);
    material_steel(b);
    draw_posts(b, 2 * half_width, 2 * half_height, 0.025);
    add_veil(b, (struct veil){.kind = VEIL_PANE,
                              .centre = {0, half_height, 0},
                              .across = {half_width, 0, 0},
                              .up = {0, half_height, 0},
                              .colour = colour_of(pick(b, 0.3, 0.7), pick(b, 0.2, 0.6),
                                                  opacity * (b->is_dark ? 0.15 : 0.7)),
                              .opacity = opacity});
}
