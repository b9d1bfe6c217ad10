/* What the user sees. Standard output carries only data; remarks (base/log.h), errors and progress go to
 * standard error. Text from users is passed as an argument of the format, never as the format. */
#pragma once

#include <stdio.h>

#include "base/log.h"

/* Sends log_print to standard error: warnings always, notes unless quiet, details if verbose. */
void console_open(void);
void console_set_level(bool quiet, bool verbose);

/* In columns; 80 when the stream is not a terminal. */
int console_width(FILE *stream);

enum style {
    STYLE_PLAIN,
    STYLE_HEADING,
    STYLE_GOOD,
    STYLE_WARNING,
    STYLE_BAD,
};

/* Like fprintf, from any thread, and clear of the progress bar. Control characters in the arguments are
 * written as \xNN, so line breaks and tabs belong in the format. Styles show only on a terminal, and never
 * under NO_COLOR. */
PRINTF_LIKE(3) void console_print(FILE *stream, enum style style, const char *format, ...);

/* "taa: error: MESSAGE", for a failure that does not end the command. */
void console_error(const struct error *error);

/* Flushes standard output, and fails if anything written to it was lost. */
bool console_flush(struct error *error);

/* Call after each frame, from any thread: a bar on a terminal, and elsewhere a line every few seconds.
 * `total` is 0 while it is unknown. The first call starts the clock. */
void console_progress(const char *label, int done, int total);

/* Fills the bar's place on a terminal until the first console_progress: "LABEL preparing". */
void console_progress_begin(const char *label);

/* Removes the bar; the next console_progress starts afresh. */
void console_progress_end(void);
