#include "engine/synth/paint.h"

#include <stdio.h>
#include <string.h>

#include "engine/synth/build.h"

static uint8_t to_byte(double value)
{
    return (uint8_t)(255 * CLAMP(value, 0, 1) + 0.5);
}

/* Raises the channels from `first` on to the coverage of a round-ended line. */
static void paint_stroke(struct canvas canvas, struct stroke stroke, double radius, int first,
                         double strength)
{
    struct vector run = vector_subtract(stroke.to, stroke.from);
    int left = (int)MAX(MIN(stroke.from.x, stroke.to.x) - radius - 1, 0);
    int right = (int)MIN(MAX(stroke.from.x, stroke.to.x) + radius + 2, canvas.width);
    int top = (int)MAX(MIN(stroke.from.y, stroke.to.y) - radius - 1, 0);
    int bottom = (int)MIN(MAX(stroke.from.y, stroke.to.y) + radius + 2, canvas.height);
    for (int y = top; y < bottom; y++) {
        for (int x = left; x < right; x++) {
            struct vector offset = vector_subtract(XYZ(x + 0.5, y + 0.5, 0), stroke.from);
            double share = CLAMP(vector_dot(offset, run) / vector_dot(run, run), 0, 1);
            uint8_t coverage =
                to_byte(strength * MIN(radius + 0.5 - vector_length(along(offset, -share, run)), 1));
            uint8_t *pixel = canvas.pixels[(size_t)y * canvas.width + x];
            for (int channel = first; channel < 4; channel++)
                pixel[channel] = MAX(pixel[channel], coverage);
        }
    }
}

void paint_text(struct canvas canvas, const char *text, struct vector centre, double height, int first)
{
    struct stroke strokes[FONT_MAX_STROKES];
    int count = font_strokes(text, fabs(height), strokes);
    for (int i = 0; i < count; i++) {
        struct stroke stroke = strokes[i];
        stroke.from.y *= copysign(1, height);
        stroke.to.y *= copysign(1, height);
        paint_stroke(canvas, (struct stroke){vector_add(stroke.from, centre), vector_add(stroke.to, centre)},
                     0.07 * fabs(height), first, 1);
    }
}

static double lattice_value(uint64_t seed, int x, int y, int period)
{
    struct random random = {
        seed + (uint64_t)((x & (period - 1)) + (y & (period - 1)) * TEXTURE_SIZE + period * 65536)};
    return random_float(&random, 0, 1);
}

static double clouds_at(uint64_t seed, int x, int y, double roughness)
{
    double sum = 0, weight = 0.6;
    for (int period = 4; period <= TEXTURE_SIZE; period *= 2) {
        int cell = TEXTURE_SIZE / period, column = x / cell, row = y / cell;
        double across = (double)(x % cell) / cell, down = (double)(y % cell) / cell;
        across *= across * (3 - 2 * across);
        down *= down * (3 - 2 * down);
        for (int i = 0; i < 4; i++)
            sum += weight * (i & 1 ? across : 1 - across) * (i >> 1 ? down : 1 - down) *
                   (lattice_value(seed, column + (i & 1), row + (i >> 1), period) - 0.5);
        weight *= roughness;
    }
    return 0.5 + sum;
}

/* Cobbles: each Voronoi cell has a shade, and a dark seam along its border. */
static double cells_at(uint64_t seed, int x, int y)
{
    enum {
        PERIOD = 16,
        CELL = TEXTURE_SIZE / PERIOD
    };
    double nearest = INFINITY, second = INFINITY, shade = 0;
    for (int i = 0; i < 9; i++) {
        int column = x / CELL + i % 3 - 1, row = y / CELL + i / 3 - 1;
        double luck = lattice_value(seed, column, row, PERIOD);
        double distance = vector_length(
            XYZ((column + luck) * CELL - x, (row + luck * 64 - floor(luck * 64)) * CELL - y, 0));
        second = MIN(second, MAX(nearest, distance));
        if (distance < nearest) {
            nearest = distance;
            shade = luck * 4096 - floor(luck * 4096);
        }
    }
    return MIN((second - nearest) / 2, 1) * (0.4 + 0.6 * shade);
}

/* Overlapping discs of all sizes, which have the statistics of a photograph. */
static void paint_leaves(uint8_t (*texels)[4], struct random *random)
{
    for (int i = 0; i < 6000; i++) {
        double radius = 1.5 / sqrt((double)random_float(random, 0.002F, 1));
        int x = random_int(random, 0, TEXTURE_SIZE - 1), y = random_int(random, 0, TEXTURE_SIZE - 1);
        uint8_t shade = (uint8_t)random_bits(random);
        for (int down = -(int)radius; down <= radius; down++)
            for (int across = -(int)radius; across <= radius; across++)
                if (across * across + down * down <= radius * radius)
                    texels[((y + down) & (TEXTURE_SIZE - 1)) * TEXTURE_SIZE +
                           ((x + across) & (TEXTURE_SIZE - 1))][TEXTURE_LEAVES] = shade;
    }
}

static void make_mipmaps(uint8_t (*fine)[4])
{
    for (int size = TEXTURE_SIZE; size > 1; fine += size * size, size /= 2) {
        for (int i = 0; i < size * size / 4; i++) {
            int corner = i / (size / 2) * 2 * size + i % (size / 2) * 2;
            for (int c = 0; c < 4; c++)
                fine[size * size + i][c] =
                    (uint8_t)((fine[corner][c] + fine[corner + 1][c] + fine[corner + size][c] +
                               fine[corner + size + 1][c] + 2) /
                              4);
        }
    }
}

void paint_texture(const struct scene *scene, uint8_t (*texels)[4])
{
    struct random random = {scene->seed};
    uint64_t cloud_seed = random_bits(&random), cell_seed = random_bits(&random);
    double roughness = random_float(&random, 0.55F, 0.8F);
    for (int i = 0; i < TEXTURE_SIZE * TEXTURE_SIZE; i++) {
        texels[i][TEXTURE_CLOUDS] =
            to_byte(clouds_at(cloud_seed, i % TEXTURE_SIZE, i / TEXTURE_SIZE, roughness));
        texels[i][TEXTURE_CELLS] = to_byte(cells_at(cell_seed, i % TEXTURE_SIZE, i / TEXTURE_SIZE));
        texels[i][TEXTURE_LEAVES] = 128;
        texels[i][TEXTURE_TEXT] = 0;
    }
    paint_leaves(texels, &random);
    for (int baseline = 10; baseline < TEXTURE_SIZE - 24; baseline += 36)
        paint_text((struct canvas){texels, TEXTURE_SIZE, TEXTURE_SIZE}, font_phrase(&random),
                   XYZ(TEXTURE_SIZE / 2.0, baseline, 0), random_float(&random, 13, 22), TEXTURE_TEXT);
    make_mipmaps(texels);
}

void paint_overlay(const struct scene *scene, uint8_t (*pixels)[4], int width, int height)
{
    const struct canvas canvas = {pixels, width, height};
    memset(pixels, 0, sizeof *pixels * width * height);
    double unit = height / 32.0;
    char score[32];
    snprintf(score, sizeof score, "SCORE %d", 1000 + (int)(scene->seed % 9000));
    paint_stroke(canvas, (struct stroke){{2 * unit, 2 * unit, 0}, {10 * unit, 2 * unit, 0}}, unit, 3, 0.6);
    paint_text(canvas, score, XYZ(6 * unit, 2.5 * unit, 0), -unit, 0);

    struct vector bar = {width - 11 * unit, 2 * unit, 0};
    paint_stroke(canvas, (struct stroke){bar, along(bar, 9, XYZ(unit, 0, 0))}, 0.5 * unit, 3, 0.6);
    paint_stroke(canvas, (struct stroke){bar, along(bar, 6, XYZ(unit, 0, 0))}, 0.25 * unit, 1, 1);

    struct vector middle = {width / 2.0, height / 2.0, 0};
    for (int arm = 0; arm < 4; arm++) {
        struct vector out = {unit * cos(arm * TAU / 4), unit * sin(arm * TAU / 4), 0};
        paint_stroke(canvas, (struct stroke){along(middle, 0.3, out), along(middle, 0.8, out)}, 0.05 * unit,
                     0, 0.9);
    }
}
