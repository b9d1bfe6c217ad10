/* Whole files in and out. Every message names the path. */
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#include "base/error.h"

/* ---- Reading: a file that is missing or unreadable is ERROR_INPUT ---- */

struct file_view {
    const uint8_t *bytes; /* never NULL once mapped, even for an empty file */
    size_t size;
};

/* Maps a regular file read-only; only the pages that are touched are read. */
bool file_map(struct file_view *view, const char *path, struct error *error);
void file_unmap(struct file_view *view); /* accepts a zeroed view */

/* Reads a file or a pipe to its end, and refuses one of more than `limit` bytes. The result has a zero byte
 * after its `size` bytes, and the caller frees it. */
char *file_read(const char *path, size_t limit, size_t *size, struct error *error);

/* ---- Writing: a path that cannot be used is ERROR_INPUT, a full or failing disk ERROR_SYSTEM ---- */

/* Like mkdir -p: for the folder itself, and for the folder that holds `path`. */
bool file_make_folders(const char *folder, struct error *error);
bool file_make_parent(const char *path, struct error *error);

/* A file being written, which takes its name only when it is whole. Until then it has no name at all, so
 * that a killed process leaves nothing; on file systems without O_TMPFILE it has a hidden one that ends in
 * ".part". Missing folders are made. A device or a named pipe is written in place. */
struct file_draft {
    FILE *stream; /* write here; file_commit reports any failure */
    char *path;
    char *hidden_path;
    bool is_nameless;
};

bool file_begin(struct file_draft *draft, const char *path, struct error *error);

/* Either one ends the draft. Abandoning a zeroed or ended draft does nothing. */
bool file_commit(struct file_draft *draft, struct error *error);
void file_abandon(struct file_draft *draft);

/* Begins, writes and commits. */
bool file_write(const char *path, const void *bytes, size_t size, struct error *error);

/* Writes all of the bytes to an open descriptor; `name` is for the message. A reader that went away is
 * ERROR_PIPE_CLOSED, provided that SIGPIPE is ignored. */
bool file_send(int descriptor, const char *name, const void *bytes, size_t size, struct error *error);
