#include "base/log.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>

static log_sink *current_sink;
static pthread_mutex_t sink_lock = PTHREAD_MUTEX_INITIALIZER;

void log_set_sink(log_sink *sink)
{
    current_sink = sink;
}

void log_print(enum log_level level, const char *format, ...)
{
    if (!current_sink)
        return;
    char line[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);

    pthread_mutex_lock(&sink_lock);
    current_sink(level, line);
    pthread_mutex_unlock(&sink_lock);
}
