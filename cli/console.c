#include "cli/console.h"

#include <errno.h>
#include <locale.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>
#include <wchar.h>
#include <wctype.h>

#include "base/clock.h"
#include "base/memory.h"
#include "base/numbers.h"

static const double BAR_INTERVAL = 0.1; /* seconds between updates */
static const double LINE_INTERVAL = 5;
static const char ERASE_LINE[] = "\r\033[K";

static struct {
    pthread_mutex_t lock;
    bool quiet, verbose;
    char bar[512]; /* as it stands on the terminal, or "" */
    bool is_timing;
    int first_done;
    double start_time, shown_time;
} console = {.lock = PTHREAD_MUTEX_INITIALIZER};

static bool is_terminal(FILE *stream)
{
    int cause = errno; /* console_flush reports why an earlier write failed */
    const char *name = getenv("TERM");
    bool answer = isatty(fileno(stream)) && !(name && strcmp(name, "dumb") == 0);
    errno = cause;
    return answer;
}

int console_width(FILE *stream)
{
    struct winsize size;
    return ioctl(fileno(stream), TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col : 80;
}

/* ---- Text ---- */

/* `blanked` is the same text with the format's own line breaks and tabs as spaces, which tells them from
 * those in the arguments. */
static void write_harmless(FILE *stream, const char *text, const char *blanked)
{
    size_t size = strlen(text);
    for (size_t at = 0; at < size;) {
        wchar_t character;
        size_t length = mbrtowc(&character, blanked + at, size - at, &(mbstate_t){0});
        if (length <= size - at && iswprint(character)) {
            fwrite(text + at, 1, length, stream);
            at += length;
        } else {
            fprintf(stream, "\\x%02x", (unsigned char)text[at++]);
        }
    }
}

__attribute__((format(printf, 2, 0))) static void write_formatted(FILE *stream, const char *format,
                                                                  va_list arguments)
{
    char *blanked_format = memory_printf("%s", format);
    for (char *blank = blanked_format; (blank = strpbrk(blank, "\n\t"));)
        *blank = ' ';
    va_list again;
    va_copy(again, arguments);
    char *text = NULL;
    char *blanked = NULL;
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral" /* it has the conversions of `format` */
    if (vasprintf(&text, format, arguments) >= 0 && vasprintf(&blanked, blanked_format, again) >= 0)
        write_harmless(stream, text, blanked);
#pragma GCC diagnostic pop
    va_end(again);
    free(blanked);
    free(text);
    free(blanked_format);
}

static const char *style_code(FILE *stream, enum style style)
{
    static const char *const CODES[] = {
        [STYLE_PLAIN] = "",           [STYLE_HEADING] = "\033[1m", [STYLE_GOOD] = "\033[32m",
        [STYLE_WARNING] = "\033[33m", [STYLE_BAD] = "\033[1;31m",
    };
    const char *no_colour = getenv("NO_COLOR");
    return style == STYLE_PLAIN || (no_colour && *no_colour) || !is_terminal(stream) ? "" : CODES[style];
}

void console_print(FILE *stream, enum style style, const char *format, ...)
{
    pthread_mutex_lock(&console.lock);
    bool hides_bar = console.bar[0] && is_terminal(stream);
    if (hides_bar) {
        fputs(ERASE_LINE, stderr);
        fflush(stderr);
    }
    const char *code = style_code(stream, style);
    fputs(code, stream);
    va_list arguments;
    va_start(arguments, format);
    write_formatted(stream, format, arguments);
    va_end(arguments);
    if (*code)
        fputs("\033[0m", stream);
    if (hides_bar || stream == stderr)
        fflush(stream);
    if (hides_bar && *format && format[strlen(format) - 1] == '\n') {
        fputs(console.bar, stderr);
        fflush(stderr);
    } else if (hides_bar) {
        console.bar[0] = '\0'; /* the line is not finished, and must not be erased */
    }
    pthread_mutex_unlock(&console.lock);
}

void console_error(const struct error *error)
{
    console_print(stderr, STYLE_BAD, "taa: error: %s\n", error->message);
}

static void print_remark(enum log_level level, const char *line)
{
    if (level == LOG_WARNING)
        console_print(stderr, STYLE_WARNING, "taa: warning: %s\n", line);
    else if (level == LOG_NOTE ? !console.quiet : console.verbose)
        console_print(stderr, STYLE_PLAIN, "taa: %s\n", line);
}

void console_open(void)
{
    /* File names are taken as UTF-8, and numbers keep their decimal point, whatever the user's locale. */
    setlocale(LC_CTYPE, "C.UTF-8");
    /* One write a line, so that parallel runs that share a log do not mix their characters. */
    static char buffer[BUFSIZ];
    setvbuf(stderr, buffer, _IOLBF, sizeof buffer);
    log_set_sink(print_remark);
}

void console_set_level(bool quiet, bool verbose)
{
    console.quiet = quiet;
    console.verbose = verbose;
}

bool console_flush(struct error *error)
{
    if (fflush(stdout) == 0 && !ferror(stdout))
        return true;
    return FAIL_ERRNO(error, errno == EPIPE ? ERROR_PIPE_CLOSED : ERROR_SYSTEM,
                      "cannot write to standard output");
}

/* ---- Progress ---- */

/* Such as "12/72 frames, 3.4 a second, 0:18 left". */
static void describe_progress(char *text, size_t size, int done, int total, double seconds)
{
    double rate = seconds > 0 ? (done - console.first_done) / seconds : 0;
    int used = total ? snprintf(text, size, "%d/%d frames", done, total)
                     : snprintf(text, size, "%d frame%s", done, done == 1 ? "" : "s");
    if (rate <= 0)
        return;
    used += snprintf(text + used, size - used, ", %.*f a second", rate < 1 ? 2 : rate < 100, rate);
    if (!total)
        return;
    int left = (int)CLAMP((total - done) / rate + 0.5, 0, 1e9);
    if (left >= 3600)
        snprintf(text + used, size - used, ", %d:%02d:%02d left", left / 3600, left / 60 % 60, left % 60);
    else
        snprintf(text + used, size - used, ", %d:%02d left", left / 60, left % 60);
}

/* The label made harmless, in at most `room` bytes and so in at most as many columns. */
static int write_label(FILE *line, const char *label, int room)
{
    char *safe = NULL;
    size_t length = 0;
    FILE *stream = room > 0 ? open_memstream(&safe, &length) : NULL;
    if (!stream)
        return 0;
    write_harmless(stream, label, label);
    fclose(stream);
    length = MIN(length, (size_t)room);
    while ((safe[length] & 0xc0) == 0x80) /* not inside a character */
        length--;
    int used = fprintf(line, "%.*s ", (int)length, safe);
    free(safe);
    return used;
}

/* The line must stay short of the terminal's width, since one that wraps cannot be erased. */
static void draw_bar(const char *label, const char *figures, int done, int total)
{
    enum {
        LONGEST_LABEL = 60,
        SHORTEST_BAR = 10,
        LONGEST_BAR = 40,
        FRAME_OF_BAR = 3,
        ROOM_FOR_FIGURES = 45, /* fixed, so that the bar keeps its length as they change */
    };
    FILE *line = fmemopen(console.bar, sizeof console.bar, "w");
    if (!line)
        return;
    int width = console_width(stderr) - 1;
    int spare = width - ROOM_FOR_FIGURES - FRAME_OF_BAR;
    int used = write_label(line, label, MIN(spare - SHORTEST_BAR - 1, LONGEST_LABEL));
    int cells = MIN(spare - used, LONGEST_BAR);
    if (total && cells >= SHORTEST_BAR) {
        fputc('[', line);
        for (int cell = 0; cell < cells; cell++)
            fputc((int64_t)(cell + 1) * total <= (int64_t)done * cells ? '#' : '.', line);
        fputs("] ", line);
        used += cells + FRAME_OF_BAR;
    }
    fprintf(line, "%.*s", width - used, figures);
    fclose(line);
    fprintf(stderr, "\r%s\033[K", console.bar);
    fflush(stderr);
}

void console_progress_begin(const char *label)
{
    pthread_mutex_lock(&console.lock);
    if (!console.quiet && is_terminal(stderr))
        draw_bar(label, "preparing", 0, 0);
    pthread_mutex_unlock(&console.lock);
}

void console_progress(const char *label, int done, int total)
{
    if (console.quiet)
        return;
    pthread_mutex_lock(&console.lock);
    double now = clock_seconds();
    bool has_bar = is_terminal(stderr);
    bool is_first = !console.is_timing;
    if (is_first) {
        console.is_timing = true;
        console.first_done = done;
        console.start_time = console.shown_time = now;
    }
    double waited = now - console.shown_time;
    if (has_bar ? is_first || waited >= BAR_INTERVAL : waited >= LINE_INTERVAL) {
        console.shown_time = now;
        char figures[128];
        describe_progress(figures, sizeof figures, done, total, now - console.start_time);
        if (has_bar) {
            draw_bar(label, figures, done, total);
        } else {
            fputs("taa: ", stderr);
            write_harmless(stderr, label, label);
            fprintf(stderr, ": %s\n", figures);
        }
    }
    pthread_mutex_unlock(&console.lock);
}

void console_progress_end(void)
{
    pthread_mutex_lock(&console.lock);
    if (console.bar[0]) {
        fputs(ERASE_LINE, stderr);
        fflush(stderr);
    }
    console.bar[0] = '\0';
    console.is_timing = false;
    pthread_mutex_unlock(&console.lock);
}
