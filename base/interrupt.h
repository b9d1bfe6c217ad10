/* Stopping in good order when a signal asks for it. */
#pragma once

#include "base/error.h"

/* From now on SIGINT, SIGTERM and SIGHUP are only noted (unless they were being ignored), and a second one
 * ends the process at once. SIGPIPE and SIGXFSZ are ignored, so that the write fails instead. */
void interrupt_catch_signals(void);

/* The signal that was noted, or 0. */
int interrupt_signal(void);

/* Fails with ERROR_INTERRUPTED once a signal was noted. Long loops call it, and so does a loop around a
 * read or write that may block: a signal makes those return early on the main thread. */
bool interrupt_check(struct error *error);

/* A descriptor to poll, readable once a signal was noted; -1 before interrupt_catch_signals. */
int interrupt_descriptor(void);
