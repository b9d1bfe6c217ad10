/* Fingerprints: each PNG and EXR that is written holds a digest of all that decided its pixels, which is how
 * --resume tells what to keep. Paths, times, frame ranges, threads and the device are no part of it, so equal
 * work gives equal files. */
#pragma once

#include "base/digest.h"
#include "engine/resolve/destination.h"

struct fingerprint {
    char text[33];
};

struct resume {
    const struct plan *plan;
    struct digest *files; /* of each frame's files; zero while unknown */
    int frame_count;
    int read_end; /* resume_can_keep has read the files that it needs of the frames before this */

    /* The frames digested last, since in real-time mode each frame's sources extend those of the one before.
     */
    struct resolver_span chained;
    struct digest chain;
};

void resume_destroy(struct resume *resume);

/* Takes what capture_decode_and_digest gave. */
void resume_note_files(struct resume *resume, int frame, struct digest digest);

/* For a selected frame, once the files of all its sources were noted. */
struct fingerprint resume_fingerprint(struct resume *resume, int frame, const struct output_plan *output);

/* Whether a selected frame's file is already what the run would write. Reads the sources if need be. */
bool resume_can_keep(struct resume *resume, int frame, const struct destination *destination,
                     const struct output_plan *output, bool *can_keep, struct error *error);
