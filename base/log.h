/* Remarks for the user that are not failures. The command line decides where they go. */
#pragma once

#include "base/error.h"

enum log_level {
    LOG_WARNING, /* the result may not be what the user expects */
    LOG_NOTE,    /* a choice made on the user's behalf */
    LOG_DETAIL,  /* for --verbose */
};

typedef void log_sink(enum log_level level, const char *line);

/* Call before starting threads. The sink is given one line at a time; with none, lines are dropped. */
void log_set_sink(log_sink *sink);

PRINTF_LIKE(2) void log_print(enum log_level level, const char *format, ...);
