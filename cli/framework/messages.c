/* Prints diagnostics, after clearing the progress line and flushing standard output. */
#include "cli/framework/messages.h"

#include "cli/framework/progress.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

sortlab_error cli_error;

static bool has_negative_result;

int cli_set_negative_result(void) {
    has_negative_result = true;
    return CLI_EXIT_NEGATIVE_RESULT;
}

bool cli_has_negative_result(void) {
    return has_negative_result;
}

int cli_flush_stdout(void) {
    static int first_errno;
    if ((fflush(stdout) != 0 || ferror(stdout)) && !first_errno)
        first_errno = errno ? errno : EIO;
    return first_errno;
}

static void print_message(const char *format, va_list arguments) {
    cli_progress_end();
    cli_flush_stdout();
    fputs("sortlab: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
}

void cli_print_note(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_message(format, arguments);
    va_end(arguments);
}

void cli_fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_message(format, arguments);
    va_end(arguments);
    exit(CLI_EXIT_ERROR);
}

void *cli_check_allocation(void *memory) {
    if (!memory)
        cli_fail("out of memory");
    return memory;
}

char *cli_vformat_string(const char *format, va_list arguments) {
    char *text = NULL;
    const int length = vasprintf(&text, format, arguments);
    return cli_check_allocation(length < 0 ? NULL : text);
}

char *cli_format_string(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = cli_vformat_string(format, arguments);
    va_end(arguments);
    return text;
}
