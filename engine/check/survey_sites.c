/* Chooses the patches of a frame on which conventions are tried. */
#include "base/pool.h"
#include "engine/check/survey_frame.h"
#include "engine/conversion.h"

enum {
    GRID_CELLS = 12000,
    TASK_CELLS = 750,
    FAST_SITES = 64,
    PATCH = 4,
    WINDOW = PATCH + 2 /* a patch and the pixels that smoothing it takes */
};

/* The pixels of a patch that are looked at to choose it: its corners, then one in the middle. */
static const ivec2 PEEKS[] = {{0, 0}, {3, 0}, {0, 3}, {3, 3}, {1, 2}};

enum {
    HAS_TEXTURE = 1,
    HAS_DEPTH_EDGE = 2,
    HAS_VECTOR = 4, /* other than the one that much of the frame shares */
    IS_SOLID = 8,
    STANDS_OUT = 16, /* a surface that moves before a background that mostly does not */
    IS_FAST = 32     /* among the outlines whose vectors are farthest from the typical one */
};

/* Sites go first to what moves, which may be a small part of a still shot. What one kind leaves, the next
 * gets. */
static const struct {
    int wanted, unwanted;
    int channel;
    int fill_up_to;
} SITE_KINDS[] = {
    {STANDS_OUT, 0, PROBE_LANDING, 96},
    {HAS_DEPTH_EDGE | IS_FAST, 0, PROBE_DEPTH, 96 + FAST_SITES},
    {HAS_DEPTH_EDGE | HAS_VECTOR, IS_FAST, PROBE_DEPTH, 224},
    {HAS_DEPTH_EDGE, HAS_VECTOR, PROBE_DEPTH, 256},
    {HAS_TEXTURE | HAS_VECTOR, 0, PROBE_BRIGHTNESS, 544},
    {HAS_TEXTURE, HAS_VECTOR, PROBE_BRIGHTNESS, 704},
    {IS_SOLID, HAS_TEXTURE, PROBE_BRIGHTNESS, SURVEY_SITES}, /* these can only speak of the camera */
};

static bool is_same_vector(struct survey_point a, struct survey_point b)
{
    return a.motion[0] == b.motion[0] && a.motion[1] == b.motion[1];
}

/* The vector of most of the points, by Boyer and Moore's vote; false where none has a majority. */
static bool find_common_vector(const struct survey *survey, struct survey_point *common)
{
    int lead = 0;
    for (int i = 0; i < survey->point_count; i++) {
        *common = lead == 0 ? survey->points[i] : *common;
        lead += lead == 0 || is_same_vector(*common, survey->points[i]) ? 1 : -1;
    }
    int count = 0;
    for (int i = 0; i < survey->point_count; i++)
        count += is_same_vector(*common, survey->points[i]);
    return 2 * count > survey->point_count;
}

static int classify_patch(struct frame frame, ivec2 corner, struct survey_point common)
{
    float depths[COUNT_OF(PEEKS)];
    float darkest = INFINITY;
    float brightest = 0;
    int traits = 0;
    for (size_t i = 0; i < COUNT_OF(PEEKS); i++) {
        ivec2 pixel = moved(corner, PEEKS[i].x, PEEKS[i].y);
        struct survey_point point = point_at(frame, pixel);
        float brightness = kept_at(frame, PROBE_BRIGHTNESS, pixel);
        if (!is_usable(point) || isnan(brightness))
            return 0;
        darkest = MIN(darkest, brightness);
        brightest = MAX(brightest, brightness);
        depths[i] = MIN(fabsf(point.depth), PROBE_LARGEST);
        traits |=
            (is_same_vector(point, common) ? 0 : HAS_VECTOR) | (is_solid_depth(point.depth) ? IS_SOLID : 0);
    }
    /* On a flat surface both diagonals have the same mean, and the middle pixel lies on one of them. */
    float bend = fabsf(depths[0] + depths[3] - depths[1] - depths[2]) +
                 fabsf(3 * depths[4] - depths[1] - 2 * depths[2]);
    float slope = fabsf(depths[0] - depths[3]) + fabsf(depths[1] - depths[2]);
    float rounding = plane_step(frame.capture->buffers[BUFFER_DEPTH].planes[0].type, depths[4]);
    return traits | (brightest - darkest > 0.015F * brightest ? HAS_TEXTURE : 0) |
           (bend > 0.4F * slope + 24 * rounding ? HAS_DEPTH_EDGE : 0);
}

/* Gives the values a mean of 0 and a length of 1; false where they are all the same, or one is NaN. */
static bool normalise(double values[PATCH * PATCH])
{
    double mean = 0;
    double energy = 0;
    for (int i = 0; i < PATCH * PATCH; i++)
        mean += values[i] / (PATCH * PATCH);
    for (int i = 0; i < PATCH * PATCH; i++)
        energy += (values[i] - mean) * (values[i] - mean);
    if (!(energy > 1e-28))
        return false;
    double scale = 1 / sqrt(energy);
    for (int i = 0; i < PATCH * PATCH; i++)
        values[i] = (values[i] - mean) * scale;
    return true;
}

/* Fills in the site's rows, and returns its roughness: how much smoothing changed the patch. */
static float read_patch(struct probe_site *site, struct frame frame)
{
    static const double WEIGHTS[3] = {PROBE_SMOOTHING, 1 - 2 * PROBE_SMOOTHING, PROBE_SMOOTHING};
    double window[WINDOW][WINDOW];
    for (int i = 0; i < WINDOW * WINDOW; i++)
        window[i / WINDOW][i % WINDOW] =
            kept_at(frame, site->channel, moved(site->corner, i % WINDOW - 1, i / WINDOW - 1));

    double smooth[PATCH * PATCH] = {0};
    double coarse[PATCH * PATCH] = {0};
    for (int i = 0; i < PATCH * PATCH; i++)
        for (int y = 0; y < 3; y++)
            for (int x = 0; x < 3; x++) {
                double value = window[i / PATCH + y][i % PATCH + x] - window[0][0];
                smooth[i] += WEIGHTS[x] * WEIGHTS[y] * value;
                coarse[i] += (1 + x % 2) * (1 + y % 2) * value;
            }
    if (!normalise(smooth) || !normalise(coarse))
        return INFINITY;
    double likeness = 0;
    for (int i = 0; i < PATCH * PATCH; i++)
        likeness += smooth[i] * coarse[i];
    for (int y = 0; y < PATCH; y++) {
        const double *row = &smooth[y * PATCH];
        site->rows[y] = (vec4){(float)row[0], (float)row[1], (float)row[2], (float)row[3]};
    }
    return (float)(2 * (1 - likeness));
}

static struct probe_site site_at(struct frame frame, ivec2 corner, int channel)
{
    /* From the middle outwards, so that equal depths give the middle's vector. */
    const int last = COUNT_OF(PEEKS) - 1;
    ivec2 middle = moved(corner, PEEKS[last].x, PEEKS[last].y);
    ivec2 pixels[2] = {middle, middle};
    struct survey_point ends[2] = {point_at(frame, middle), point_at(frame, middle)};
    for (int i = last - 1; i >= 0; i--) {
        ivec2 pixel = moved(corner, PEEKS[i].x, PEEKS[i].y);
        struct survey_point point = point_at(frame, pixel);
        for (int end = 0; end < 2; end++)
            if (end ? point.depth > ends[1].depth : point.depth < ends[0].depth) {
                ends[end] = point;
                pixels[end] = pixel;
            }
    }
    return (struct probe_site){
        .motions = {ends[0].motion[0], ends[0].motion[1], ends[1].motion[0], ends[1].motion[1]},
        .centres = {(float)pixels[0].x + 0.5F, (float)pixels[0].y + 0.5F, (float)pixels[1].x + 0.5F,
                    (float)pixels[1].y + 0.5F},
        .depths = {ends[0].depth, ends[1].depth},
        .corner = corner,
        .channel = channel,
    };
}

/* Whether the vectors change quickly along a pixel's surface. At the rim of a spinning ball they do, and
 * there the silhouette does not follow them. */
static bool is_turning_away(struct frame frame, ivec2 pixel)
{
    struct survey_point centre = point_at(frame, pixel);
    const float *own = centre.motion;
    for (int axis = 0; axis < 2; axis++) {
        struct survey_point sides[2] = {point_at(frame, moved(pixel, axis - 1, -axis)),
                                        point_at(frame, moved(pixel, 1 - axis, axis))};
        float change = fminf(hypotf(sides[0].motion[0] - own[0], sides[0].motion[1] - own[1]),
                             hypotf(sides[1].motion[0] - own[0], sides[1].motion[1] - own[1]));
        if (change > 0.03F * hypotf(own[0], own[1]))
            return true;
    }
    return false;
}

static float prepare_site(struct probe_site *site, struct frame frame, int wanted)
{
    if (site->channel == PROBE_LANDING)
        return 0.1F;
    vec4 at = site->centres;
    bool is_misleading =
        site->channel == PROBE_DEPTH && (is_turning_away(frame, (ivec2){(int)at.x, (int)at.y}) ||
                                         is_turning_away(frame, (ivec2){(int)at.z, (int)at.w}));
    return wanted == IS_SOLID || is_misleading ? INFINITY : read_patch(site, frame);
}

struct classification {
    struct frame frame;
    struct grid grid;
    const float *typical_motion;
    struct survey_point common;
    bool has_background;
    unsigned char traits[GRID_CELLS];
    float speeds[GRID_CELLS]; /* of the outlines that move; otherwise 0 */
};

/* Of the patch's fastest pixel against the typical vector, in stored units. */
static float patch_speed(struct frame frame, ivec2 corner, const float typical[2])
{
    float speed = 0;
    for (size_t i = 0; i < COUNT_OF(PEEKS); i++) {
        struct survey_point point = point_at(frame, moved(corner, PEEKS[i].x, PEEKS[i].y));
        speed = MAX(speed, fabsf(point.motion[0] - typical[0]) + fabsf(point.motion[1] - typical[1]));
    }
    return speed;
}

static bool classify_cells(void *context, int task, struct error *error)
{
    (void)error;
    struct classification *cells = context;
    for (int cell = task * TASK_CELLS; cell < MIN((task + 1) * TASK_CELLS, cells->grid.count); cell++) {
        ivec2 corner = moved(grid_place(&cells->grid, cell), 1, 1);
        int traits = classify_patch(cells->frame, corner, cells->common);
        if (traits & HAS_VECTOR && traits & HAS_DEPTH_EDGE)
            cells->speeds[cell] = patch_speed(cells->frame, corner, cells->typical_motion);
        bool stands_out = cells->has_background && traits & HAS_VECTOR && traits & IS_SOLID;
        cells->traits[cell] = (unsigned char)(traits | (stands_out ? STANDS_OUT : 0));
    }
    return true;
}

/* Under a slow or still camera, nearly all the evidence on vectors is in the few things that move most. Their
 * outlines are asked and not their colours, since light stays behind on a thing that spins. */
static void mark_fast_cells(struct classification *cells)
{
    float speeds[GRID_CELLS];
    int count = 0;
    for (int cell = 0; cell < cells->grid.count; cell++)
        if (cells->speeds[cell] > 0)
            speeds[count++] = cells->speeds[cell];
    float least = quantile(speeds, count, 1 - (double)FAST_SITES / MAX(count, FAST_SITES));
    for (int cell = 0; cell < cells->grid.count; cell++)
        cells->traits[cell] |= cells->speeds[cell] >= least ? IS_FAST : 0;
}

void survey_sites(struct survey *survey, struct frame frame)
{
    ivec2 area = {frame.capture->width - WINDOW + 1, frame.capture->height - WINDOW + 1};
    struct grid grid = grid_over(area, GRID_CELLS, 3);
    struct classification classified = {
        .frame = frame, .grid = grid, .typical_motion = survey->typical_motion};
    classified.has_background = find_common_vector(survey, &classified.common);
    struct error unused;
    pool_for(divide_up(grid.count, TASK_CELLS), classify_cells, &classified, &unused);
    mark_fast_cells(&classified);

    survey->site_count = 0;
    for (size_t kind = 0; kind < COUNT_OF(SITE_KINDS); kind++) {
        int wanted = SITE_KINDS[kind].wanted;
        int cells[GRID_CELLS];
        int count = 0;
        for (int cell = 0; cell < grid.count; cell++)
            if ((classified.traits[cell] & (wanted | SITE_KINDS[kind].unwanted)) == wanted)
                cells[count++] = cell;
        int taken = MIN(count, SITE_KINDS[kind].fill_up_to - survey->site_count);
        for (int i = 0; i < taken; i++) {
            ivec2 corner = moved(grid_place(&grid, cells[i * count / taken]), 1, 1);
            struct probe_site *site = &survey->sites[survey->site_count];
            *site = site_at(frame, corner, SITE_KINDS[kind].channel);
            survey->roughness[survey->site_count++] = prepare_site(site, frame, wanted);
        }
    }
}
