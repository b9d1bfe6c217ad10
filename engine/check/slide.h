/* A pan over flat depth with no matrices shows in colour alone. An animated screen scrolls too, but does not
 * fill the picture. */
#pragma once

#include "engine/check/trial.h"

/* Whether, in most frames, nearly the whole picture has shifted steadily by a few pixels to where `best` does
 * not lead. */
bool does_picture_slide(struct court *court, const struct trial *best, bool *does_slide, struct error *error);
