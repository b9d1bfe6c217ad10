/* Sites count as separate witnesses only where the picture is varied. On a test card they all alias in step,
 * and may agree on a motion that is not there. */
#pragma once

enum texture {
    TEXTURE_VARIED,
    TEXTURE_REPEATING, /* a few shapes many times over, as in stripes, a mesh or their moire */
    TEXTURE_TOO_FINE   /* a period near two pixels, which looks the same moving either way */
};

struct sample;

/* What most of the sites in a sample's paired frames show. */
enum texture texture_of(const struct sample *sample);
