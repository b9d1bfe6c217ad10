/* The sky, and the lamp that casts shadows: the sun, or at night a lantern that swings over the stage. */
#include "engine/synth/build.h"

static struct vector direction_of(double azimuth, double elevation)
{
    return XYZ(sin(azimuth) * cos(elevation), sin(elevation), -cos(azimuth) * cos(elevation));
}

static void add_sun(struct builder *b, struct vector direction, struct vector colour)
{
    if (chance(b, 0.15)) /* a time lapse, in which all shadows move */
        pen_joint(b, (struct joint){.swing = 0.4, .rate = pick_scale(b, 0.003, 0.04)});
    b->scene->lamps[b->scene->lamp_count++] =
        (struct lamp){.joint = b->joint, .position = direction, .colour = colour, .is_distant = true};
    b->scene->sky.disc = vec4_of(vector_scale(colour, pick_scale(b, 20, 150)), 0);
    b->scene->sky.disc_direction = vec4_of(direction, cos(pick(b, 0.008, 0.025)));
}

static void build_day(struct builder *b, struct synth_frame *sky)
{
    double brightness = pick(b, 0.7, 1.3);
    sky->zenith = vec4_of(colour_of(pick(b, 0.58, 0.62), pick(b, 0.45, 0.7), 0.7 * brightness), 0);
    sky->horizon =
        vec4_of(colour_of(0.58, pick(b, 0.05, 0.25), 0.95 * brightness), pick_scale(b, 0.0007, 0.004));
    sky->cloud = vec4_of(colour_of(0.1, 0.03, brightness), pick(b, 0.2, 0.7));
    sky->ambient = vec4_of(colour_of(0.6, 0.18, pick(b, 0.3, 0.6)), 0);
    add_sun(b, direction_of(pick_sign(b) * pick(b, 1.7, 2.9), pick(b, 0.45, 1.1)),
            colour_of(0.1, pick(b, 0.03, 0.15), pick(b, 1.1, 2.1)));
}

static void build_sunset(struct builder *b, struct synth_frame *sky)
{
    double warmth = pick(b, 0.03, 0.11);
    sky->zenith = vec4_of(colour_of(pick(b, 0.58, 0.68), pick(b, 0.2, 0.5), pick(b, 0.3, 1)), 0);
    sky->horizon =
        vec4_of(colour_of(warmth, pick(b, 0.35, 0.6), pick_scale(b, 0.9, 3)), pick_scale(b, 0.0003, 0.0015));
    sky->cloud = vec4_of(colour_of(warmth - 0.04, pick(b, 0.2, 0.4), pick(b, 0.5, 1.4)), pick(b, 0.3, 0.65));
    sky->ambient = vec4_of(colour_of(pick(b, 0.6, 1.05), 0.12, pick(b, 0.45, 0.95)), 0);
    double azimuth = chance(b, 0.6) ? pick(b, -0.6, 0.6) : pick(b, 0, TAU);
    add_sun(b, direction_of(azimuth, pick(b, 0.1, 0.3)),
            colour_of(warmth, pick(b, 0.25, 0.5), pick(b, 1.2, 2.6)));
}

static void build_night(struct builder *b, struct synth_frame *sky)
{
    double hue = pick(b, 0.58, 0.8);
    b->is_dark = true;
    sky->zenith = vec4_of(colour_of(0.64, 0.55, pick_scale(b, 0.005, 0.04)), pick_scale(b, 0.5, 12));
    sky->horizon = vec4_of(colour_of(hue, 0.45, pick_scale(b, 0.02, 0.12)), pick_scale(b, 0.002, 0.012));
    sky->cloud = vec4_of(colour_of(hue, 0.25, 0.04), pick(b, 0.1, 0.55));
    sky->ambient = vec4_of(colour_of(hue, 0.3, pick_scale(b, 0.02, 0.14)), 0);
    sky->disc = vec4_of(colour_of(0.6, 0.08, pick_scale(b, 2, 20)), 0);
    sky->disc_direction = vec4_of(direction_of(pick(b, -1, 1), pick(b, 0.2, 0.5)), cos(0.02));

    struct vector colour =
        colour_of(chance(b, 0.6) ? 0.1 : pick(b, 0, 1), pick(b, 0.1, 0.4), pick_scale(b, 6, 35));
    pen_joint(b, (struct joint){.slide = {pick(b, 1, 4), 0, pick(b, -0.7, 0.7)},
                                .rate = pick_scale(b, 0.01, 0.12),
                                .phase = pick(b, -1, 1)});
    add_lamp(b, XYZ(pick(b, -2, 2), pick(b, 3.5, 5), pick(b, -2, 0.5)), colour);
}

void build_sky(struct builder *b, enum hour hour)
{
    pen_at(b, 0, 0, 0);
    (hour == HOUR_DAY ? build_day : hour == HOUR_SUNSET ? build_sunset : build_night)(b, &b->scene->sky);
    pen_at(b, 0, 0, 0);
}
