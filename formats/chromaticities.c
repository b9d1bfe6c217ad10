#include "formats/chromaticities.h"

#include <string.h>

/* As the attribute stores them: the CIE x and y of red, green, blue and white. */
struct chromaticities {
    float xy[4][2];
};

enum {
    WHITE = 3
};

static const struct chromaticities SRGB = {
    {{0.64F, 0.33F}, {0.30F, 0.60F}, {0.15F, 0.06F}, {0.3127F, 0.3290F}}};

/* From XYZ to Bradford's cone responses, in which a change of white is a scaling. */
static const struct matrix CONES = {{
    {0.8951, 0.2664, -0.1614, 0},
    {-0.7502, 1.7135, 0.0367, 0},
    {0.0389, -0.0685, 1.0296, 0},
    {0, 0, 0, 1},
}};

static struct vector xyz_of(const float xy[2])
{
    return (struct vector){xy[0], xy[1], 1.0 - xy[0] - xy[1]};
}

/* From RGB to cone responses that are (1, 1, 1) for the space's own white. */
static bool relative_cones(const struct chromaticities *space, struct matrix *result)
{
    struct matrix primaries = MATRIX_IDENTITY;
    for (int i = 0; i < 3; i++) {
        struct vector xyz = xyz_of(space->xy[i]);
        primaries.m[0][i] = xyz.x;
        primaries.m[1][i] = xyz.y;
        primaries.m[2][i] = xyz.z;
    }
    struct vector white = xyz_of(space->xy[WHITE]);
    struct matrix to_primaries, over_white;
    if (!matrix_invert(primaries, &to_primaries) ||
        !matrix_invert(matrix_scaling(matrix_direction(CONES, white)), &over_white))
        return false;
    struct matrix to_xyz = matrix_multiply(primaries, matrix_scaling(matrix_direction(to_primaries, white)));
    *result = matrix_multiply(over_white, matrix_multiply(CONES, to_xyz));
    return true;
}

static bool is_srgb(const struct chromaticities *space)
{
    bool same = true;
    for (int i = 0; i < 4; i++)
        same = same && hypotf(space->xy[i][0] - SRGB.xy[i][0], space->xy[i][1] - SRGB.xy[i][1]) < 1e-3F;
    return same;
}

bool chromaticities_to_srgb(const struct exr_metadata *metadata, struct matrix *conversion)
{
    const struct exr_attribute *attribute =
        metadata ? exr_metadata_find(metadata, "chromaticities", "chromaticities") : NULL;
    struct chromaticities space;
    if (!attribute || attribute->size != sizeof space)
        return false;
    memcpy(&space, attribute->value, sizeof space);

    struct matrix from_file, from_srgb, to_srgb;
    if (is_srgb(&space) || space.xy[WHITE][1] <= 0 || !relative_cones(&space, &from_file) ||
        !relative_cones(&SRGB, &from_srgb) || !matrix_invert(from_srgb, &to_srgb))
        return false;
    *conversion = matrix_multiply(to_srgb, from_file);
    return true;
}
