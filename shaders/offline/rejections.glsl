// For the debug pictures: why the other frames of the window counted for less than the frame itself.
#include "shaders/diagnostics.h"

struct Rejections {
    float own_trust;
    vec4 distrust; // summed over the frames: off the screen, depth, reactive, colour
};

void tally_rejection(inout Rejections rejections, int time, float mean_trust, Track track, Sighting seen, Present present)
{
    if (time == 0)
        rejections.own_trust = mean_trust;
    float distrust = max(1.0 - mean_trust / rejections.own_trust, 0.0);
    if (track.quad.inside == vec4(0.0))
        rejections.distrust.x += distrust;
    else if (track.coverage < 0.05)
        rejections.distrust.y += distrust;
    else if (max(present.reactive, dot(seen.reactive, vec4(0.25))) > 0.25)
        rejections.distrust.z += distrust;
    else // any frame counts for somewhat less than the frame itself
        rejections.distrust.w += max(1.0 - 8.0 * mean_trust / rejections.own_trust, 0.0);
}

float rejection_code(Rejections rejections)
{
    if (params.count == 1)
        return float(REJECTED_NEW_SHOT) + FULLY_REJECTED;
    vec4 mean = rejections.distrust / float(params.count - 1);
    float strongest = max(max(mean.x, mean.y), max(mean.z, mean.w));
    int reason = strongest < 0.02      ? REJECTED_NOTHING
                 : mean.x == strongest ? REJECTED_OFF_SCREEN
                 : mean.y == strongest ? REJECTED_DEPTH
                 : mean.z == strongest ? REJECTED_REACTIVE
                                       : REJECTED_COLOUR;
    return float(reason) + min(strongest, FULLY_REJECTED);
}
