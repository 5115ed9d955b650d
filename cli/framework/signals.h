/* Signal handling: a fatal signal prints a message and removes the temporary output files. */
#pragma once

/* The handlers call `cleanup_callback`, so it must be async-signal-safe. */
void cli_install_signal_handlers(void (*cleanup_callback)(void));

/* Between these two calls, the first SIGINT, SIGTERM or SIGHUP is only recorded; a later one still
 * terminates the process. cli_stop_deferring_signals returns the recorded signal, or 0. */
void cli_defer_signals(void);
int cli_stop_deferring_signals(void);

int cli_get_deferred_signal(void);

/* Catches SIGINT even in a background job of a script, which inherits it as ignored. */
void cli_install_interrupt_handler(void);
