#include <signal.h>
#include <string.h>

#include "base/interrupt.h"
#include "base/pool.h"
#include "cli/console.h"
#include "cli/help.h"
#include "cli/suggest.h"

static const struct command *find_command(const char *name, struct error *error)
{
    struct suggestion suggestion = {.word = name};
    for (const struct command *const *command = COMMANDS; *command; command++) {
        if (strcmp((*command)->name, name) == 0)
            return *command;
        suggestion_offer(&suggestion, (*command)->name);
    }
    suggestion_offer(&suggestion, "--help");
    suggestion_offer(&suggestion, "--version");
    if (suggestion.nearest)
        error_set(error, ERROR_INPUT, "unknown command \"%s\"; did you mean %s?", name, suggestion.nearest);
    else if (name[0] == '-')
        error_set(error, ERROR_INPUT, "a command must come before %s; see taa --help", name);
    else
        error_set(error, ERROR_INPUT, "unknown command \"%s\"; see taa --help", name);
    return NULL;
}

static bool run_command(const char *name, int count, char *const *arguments, enum status *status,
                        struct error *error)
{
    const struct command *command = find_command(name, error);
    if (!command)
        return false;
    struct invocation invocation;
    invocation_create(&invocation, command);
    bool ok = invocation_parse(&invocation, count, arguments, error);
    if (ok && invocation.common.help) {
        help_print_command(stdout, command);
    } else if (ok) {
        console_set_level(invocation.common.quiet, invocation.common.verbose);
        pool_set_threads(invocation.common.threads);
        interrupt_catch_signals();
        ok = command->run(&invocation, error);
        console_progress_end();
    }
    *status = invocation.status;
    invocation_destroy(&invocation);
    return ok;
}

static bool run(int count, char *const *arguments, enum status *status, struct error *error)
{
    const char *first = count ? arguments[0] : "";
    bool wants_help = strcmp(first, "help") == 0 || strcmp(first, "--help") == 0 || strcmp(first, "-h") == 0;
    if (count == 0) {
        help_print_overview(stderr);
        *status = STATUS_BAD_INPUT;
    } else if (strcmp(first, "--version") == 0) {
        puts("taa " TAA_VERSION);
    } else if (wants_help && count == 1) {
        help_print_overview(stdout);
    } else if (wants_help) {
        return run_command(arguments[1], 1, (char *[]){"--help"}, status, error);
    } else {
        return run_command(first, count - 1, arguments + 1, status, error);
    }
    return true;
}

/* A shell tells a program that a signal ended from one that failed: it leaves a loop for the first. */
static void end_by_signal(int number)
{
    signal(number, SIG_DFL);
    raise(number);
}

int main(int argc, char **argv)
{
    console_open();
    enum status status = STATUS_DONE;
    struct error error = {0};
    if (run(argc - 1, argv + 1, &status, &error) && console_flush(&error))
        return (int)status;

    if (error.kind == ERROR_PIPE_CLOSED)
        end_by_signal(SIGPIPE);
    else
        console_error(&error);
    fflush(stdout);
    if (interrupt_signal())
        end_by_signal(interrupt_signal());
    return (int)status_of_error(&error);
}
