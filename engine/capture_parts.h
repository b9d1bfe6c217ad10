/* The steps that the capture's own files share. */
#pragma once

#include "engine/capture.h"

/* The word that leaves out a log or a buffer. */
#define CAPTURE_NONE "none"

/* `name` inside `folder`, unless it is absolute. The caller frees these three. */
char *capture_join(const char *folder, const char *name);
char *capture_folder_of(const char *path);
char *capture_folder_name(const char *folder);

/* Fills in the folder, the log's path and the name. A `path` that is a pattern goes into `colour`, the user's
 * source for colour. */
bool capture_locate(struct capture *capture, const char *path, const struct capture_settings *settings,
                    struct buffer_source *colour, struct error *error);

/* The log's sources under the user's, with every pattern as a usable path. */
void capture_gather_sources(struct buffer_source sources[BUFFER_COUNT], const struct capture *capture,
                            const struct camera_log *log, const struct capture_settings *settings,
                            const struct buffer_source *colour);

/* Fills in the files, buffers, size and upload layout. Each source's pattern is a usable path. Headers are
 * read from frame `number` where it exists. */
bool capture_find_buffers(struct capture *capture, const struct buffer_source sources[BUFFER_COUNT],
                          int number, struct error *error);

/* Fills in `frames` from the log and the files that exist. */
bool capture_list_frames(struct capture *capture, const struct camera_log *log, int gaps,
                         struct error *error);

/* Adds a frame of a feed, whose files may have appeared since they were listed. */
bool capture_append_frame(struct capture *capture, const struct log_frame *frame, int gaps,
                          struct error *error);
