/* Recording the check's shaders (shaders/probe.h), and reading their results. */
#pragma once

#include "engine/check/survey.h"
#include "gpu/gpu.h"

struct gpu_image *probe_image_create(struct gpu_scope *scope, const struct capture *capture,
                                     struct error *error);

/* `planes` is what capture_decode filled. */
void probe_keep(struct gpu_commands *commands, const struct capture *capture, const struct gpu_buffer *planes,
                const struct gpu_image *kept);

/* A convention for capture->frames[index], which must not be a cut. Its clip-y may differ from the capture's.
 */
struct probe_trial probe_trial_of(const struct capture *capture, const struct convention *convention,
                                  int index);

struct probe_buffers {
    struct gpu_buffer *sites, *results;
};

/* Host memory for so many sites, and their results under so many trials. */
bool probe_buffers_create(struct probe_buffers *buffers, struct gpu_scope *scope, int sites, int trials,
                          struct error *error);

void probe_run(struct gpu_commands *commands, const struct gpu_image *previous, struct probe_buffers buffers,
               struct probe_params params, const struct probe_batch *batch, int trial_count);

#define PROBE_MATCH 0.3F /* two unrelated patches of noise come this close once in a hundred tries */
#define PROBE_NOISE 0.1F /* a site rougher than this shows noise rather than a shape */

/* How many sites were looked at, and at how many the previous frame held the same patch. */
struct fit {
    int sites, matches;
};

struct frame_fit {
    struct fit all;
    int off_screen;              /* of those sites, where the vector leaves the previous frame */
    struct fit moving_shapes[2]; /* by channel: sites with a vector of a pixel or more, and not in noise */
};

struct frame_fit probe_fit(const struct survey *survey, const struct probe_result *results);

static inline double fit_share(struct fit fit)
{
    return fit.sites > 0 ? (double)fit.matches / fit.sites : 0;
}
