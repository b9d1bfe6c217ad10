#include "base/interrupt.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/eventfd.h>

#include "base/numbers.h"

static atomic_int noted_signal;
static atomic_int descriptor = -1;

static void note_signal(int number)
{
    int saved_errno = errno;
    noted_signal = number;
    eventfd_write(descriptor, 1);
    errno = saved_errno;
}

void interrupt_catch_signals(void)
{
    descriptor = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    const int stoppers[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < COUNT_OF(stoppers); i++) {
        struct sigaction action;
        sigaction(stoppers[i], NULL, &action);
        if (action.sa_handler == SIG_IGN) /* as under nohup */
            continue;
        /* Without SA_RESTART, so that a blocked read or write returns. */
        action = (struct sigaction){.sa_handler = note_signal, .sa_flags = (int)SA_RESETHAND};
        sigaction(stoppers[i], &action, NULL);
    }
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
}

int interrupt_signal(void)
{
    return noted_signal;
}

bool interrupt_check(struct error *error)
{
    int number = noted_signal;
    return number == 0 || FAIL(error, ERROR_INTERRUPTED, "interrupted by SIG%s", sigabbrev_np(number));
}

int interrupt_descriptor(void)
{
    return descriptor;
}
