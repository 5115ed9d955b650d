/* Exit statuses, diagnostics on standard error, and helpers that exit on failure. */
#pragma once

#include "sortlab/status.h"

#include <stdarg.h>
#include <stddef.h>

enum { CLI_EXIT_SUCCESS = 0, CLI_EXIT_NEGATIVE_RESULT = 1, CLI_EXIT_ERROR = 2 };

/* Records a negative result, such as a refuted network, and returns CLI_EXIT_NEGATIVE_RESULT.
 * Without this call, the exit handler converts that status to CLI_EXIT_ERROR. */
int cli_set_negative_result(void);
bool cli_has_negative_result(void);

/* Flushes standard output, and returns the errno of its first failed write, or 0. */
int cli_flush_stdout(void);

/* Prints "sortlab: MESSAGE" and a newline to standard error. */
void cli_print_note(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Prints the message and exits with CLI_EXIT_ERROR. */
_Noreturn void cli_fail(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Pass &cli_error to a library call, and the returned status to cli_check_status. Main thread
 * only. */
extern sortlab_error cli_error;

static inline void cli_check_status(sortlab_status status) {
    if (status != SORTLAB_OK)
        cli_fail("%s", cli_error.message);
}

/* Returns `memory`, or exits with "out of memory" if it is NULL. */
void *cli_check_allocation(void *memory) __attribute__((returns_nonnull));

/* Return an allocated string, which the caller frees. */
char *cli_format_string(const char *format, ...)
    __attribute__((format(printf, 1, 2), returns_nonnull));
char *cli_vformat_string(const char *format, va_list arguments)
    __attribute__((format(printf, 1, 0), returns_nonnull));
