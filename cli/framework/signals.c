/* Handlers for termination signals, SIGBUS and SIGABRT. */
#include "cli/framework/signals.h"

#include "cli/framework/messages.h"
#include "support/arithmetic.h"
#include "support/clock.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

/* timeout(1) and job schedulers signal the process and then its group. Signals within this interval
 * count as one request. */
static const double DEBOUNCE_SECONDS = 0.25;

/* Any thread may run a handler, so masking signals in the main thread would not defer them. */
static _Atomic bool is_deferring;
static _Atomic int deferred_signal;
static _Atomic double deferred_signal_time;
static void (*clean_up_outputs)(void);

static void clean_up_and_print_message(const char *message) {
    clean_up_outputs();
    (void)!write(STDERR_FILENO, message, strlen(message));
}

static void handle_termination_signal(int signal_number) {
    if (is_deferring && !deferred_signal) {
        deferred_signal_time = sl_get_monotonic_seconds();
        deferred_signal = signal_number;
    }
    if (deferred_signal && sl_get_monotonic_seconds() - deferred_signal_time < DEBOUNCE_SECONDS &&
        is_deferring)
        return;
    clean_up_and_print_message("\nsortlab: interrupted\n");
    /* Terminate by the signal, so that a calling shell script also stops. */
    signal(signal_number, SIG_DFL);
    raise(signal_number);
}

/* Input files are memory-mapped, so a read error or a truncation raises SIGBUS. */
static void handle_bus_error(int signal_number) {
    (void)signal_number;
    clean_up_and_print_message(
        "sortlab: an input file shrank or became unreadable while it was in use\n");
    _exit(CLI_EXIT_ERROR);
}

/* Some libraries abort when an allocation fails. */
static void handle_abort(int signal_number) {
    if (errno != ENOMEM) { // NOLINT(bugprone-signal-handler): reading errno is safe.
        signal(signal_number, SIG_DFL);
        raise(signal_number);
        return;
    }
    clean_up_and_print_message("sortlab: out of memory\n");
    _exit(CLI_EXIT_ERROR);
}

void cli_install_signal_handlers(void (*cleanup_callback)(void)) {
    static const int termination_signals[] = {SIGINT, SIGTERM, SIGHUP};
    clean_up_outputs = cleanup_callback;
    for (size_t i = 0; i < SL_LENGTH(termination_signals); i++)
        if (signal(termination_signals[i], handle_termination_signal) == SIG_IGN)
            signal(termination_signals[i], SIG_IGN); /* Keep it ignored, as under nohup. */
    signal(SIGBUS, handle_bus_error);
    signal(SIGABRT, handle_abort);
    /* Ignoring these turns them into the write errors EPIPE and EFBIG, which are reported. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
}

void cli_defer_signals(void) {
    deferred_signal = 0;
    is_deferring = true;
}

int cli_stop_deferring_signals(void) {
    is_deferring = false;
    return deferred_signal;
}

int cli_get_deferred_signal(void) {
    return deferred_signal;
}

void cli_install_interrupt_handler(void) {
    signal(SIGINT, handle_termination_signal);
}
