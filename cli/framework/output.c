/* Tracks the open atomic files, and removes their temporary files on exit or on a signal. */
#include "cli/framework/output.h"

#include "cli/framework/messages.h"
#include "cli/framework/signals.h"
#include "support/atomic_file.h"

#include <assert.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_OPEN_FILES = 4 };

static sl_atomic_file files[MAX_OPEN_FILES];
static size_t open_file_count;

static void remove_temporary_files(void) {
    for (size_t i = 0; i < MAX_OPEN_FILES; i++)
        if (*files[i].temporary_path)
            unlink(files[i].temporary_path);
}

static void handle_exit(int status, void *context) {
    (void)context;
    const int error_number = cli_flush_stdout();
    remove_temporary_files();
    if (error_number)
        cli_print_note("cannot write to standard output: %s", strerror(error_number));
    /* The OpenMP runtime exits with 1 when it cannot allocate memory or create a thread, which must
     * not look like a negative result. */
    if (error_number || (status == CLI_EXIT_NEGATIVE_RESULT && !cli_has_negative_result()))
        _exit(CLI_EXIT_ERROR);
}

void cli_output_install_handlers(void) {
    /* Occupy closed standard descriptors so that no file reuses them. Writes to them still fail. */
    for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++)
        if (fcntl(descriptor, F_GETFD) < 0)
            open("/dev/null", O_RDONLY);
    cli_install_signal_handlers(remove_temporary_files);
    on_exit(handle_exit, NULL);
}

FILE *cli_output_open(const char *path) {
    if (cli_is_standard_output(path))
        return stdout;
    assert(open_file_count < MAX_OPEN_FILES);
    cli_check_status(sl_atomic_open(&files[open_file_count], path, &cli_error));
    return files[open_file_count++].stream;
}

void cli_output_flush(void) {
    /* Report a failed stream first, while errno still holds the cause. */
    for (size_t i = 0; i < open_file_count; i++)
        if (ferror(files[i].stream))
            cli_check_status(sl_atomic_flush(&files[i], &cli_error));
    if (cli_flush_stdout())
        exit(CLI_EXIT_ERROR);
    for (size_t i = 0; i < open_file_count; i++)
        cli_check_status(sl_atomic_flush(&files[i], &cli_error));
}

void cli_output_commit(void) {
    cli_output_flush();
    cli_defer_signals();
    for (size_t i = 0; i < open_file_count; i++)
        cli_check_status(sl_atomic_commit(&files[i], &cli_error));
    open_file_count = 0;
    const int deferred_signal = cli_stop_deferring_signals();
    if (deferred_signal)
        raise(deferred_signal);
}

void cli_output_check(const char *path, const char *replaceable_input) {
    if (!path)
        return;
    cli_declare_output(path, replaceable_input);
    /* Opening and closing a named pipe would send end-of-file to its reader. */
    struct stat status;
    if (cli_is_standard_output(path) || (stat(path, &status) == 0 && S_ISFIFO(status.st_mode)))
        return;
    cli_output_open(path);
    sl_atomic_discard(&files[--open_file_count]);
}
