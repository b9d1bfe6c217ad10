#include "engine/check/texture.h"

#include "engine/check/sample.h"

enum {
    COMPARED_EVERY = 8 /* sites; each of those is set against all others of its frame */
};

static float correlation(const struct probe_site *a, const struct probe_site *b)
{
    float sum = 0;
    for (int y = 0; y < 4; y++)
        sum += a->rows[y].x * b->rows[y].x + a->rows[y].y * b->rows[y].y + a->rows[y].z * b->rows[y].z +
               a->rows[y].w * b->rows[y].w;
    return sum;
}

static bool shows_patch(const struct survey *survey, int site)
{
    return survey->sites[site].channel != PROBE_LANDING && !isinf(survey->roughness[site]);
}

/* The site itself included. A negative has the same shape. */
static int count_lookalikes(const struct survey *survey, int site)
{
    int count = 0;
    for (int other = 0; other < survey->site_count; other++)
        count += shows_patch(survey, other) &&
                 fabsf(correlation(&survey->sites[site], &survey->sites[other])) > 0.97F;
    return count;
}

enum texture texture_of(const struct sample *sample)
{
    const float rougher_than_noise = 0.4F;
    int patches = 0, too_fine = 0, compared = 0;
    double distinct = 0;
    for (int i = 0; i < sample->frame_count; i++) {
        const struct survey *survey = sample->frames[i].survey;
        for (int site = 0; sample->frames[i].is_paired && site < survey->site_count; site++) {
            if (!shows_patch(survey, site))
                continue;
            too_fine += survey->roughness[site] > rougher_than_noise;
            if (patches++ % COMPARED_EVERY == 0) {
                compared++;
                distinct += 1.0 / count_lookalikes(survey, site);
            }
        }
    }
    /* Rendered scenes have about four to nine distinct shapes in ten, the fewest at high resolution. */
    return 2 * too_fine > patches       ? TEXTURE_TOO_FINE
           : distinct < 0.25 * compared ? TEXTURE_REPEATING
                                        : TEXTURE_VARIED;
}
