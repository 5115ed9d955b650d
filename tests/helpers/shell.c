/* Runs shell commands in a per-test temporary directory, and captures their output. */
#include "tests/helpers/shell.h"

#include <criterion/criterion.h>
#include <ftw.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static char scratch_directory[] = "/tmp/sortlab-test-XXXXXX";
static bool is_in_scratch_directory;
static json_t *owned_values; /* Owns every string and JSON value returned to the test. */

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

static void remove_scratch_directory(void) {
    nftw(scratch_directory, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    json_decref(owned_values);
}

void enter_scratch_directory(void) {
    if (is_in_scratch_directory)
        return;
    is_in_scratch_directory = true;
    cr_assert(mkdtemp(scratch_directory) && chdir(scratch_directory) == 0);
    cr_assert(mkdir("work", 0700) == 0 && chdir("work") == 0);
    owned_values = json_array();
    atexit(remove_scratch_directory);
}

void write_file(const char *path, const void *bytes, size_t size) {
    enter_scratch_directory();
    FILE *file = fopen(path, "wb");
    cr_assert(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0, "%s", path);
}

const char *read_file(const char *path, size_t *size) {
    enter_scratch_directory();
    char *bytes = NULL, block[BUFSIZ];
    size_t length = 0;
    FILE *file = fopen(path, "rb"), *copy = open_memstream(&bytes, &length);
    cr_assert(file && copy, "cannot read %s", path);
    for (size_t bytes_read; (bytes_read = fread(block, 1, sizeof block, file)) > 0;)
        fwrite(block, 1, bytes_read, copy);
    fclose(file);
    fclose(copy);
    json_t *text = json_stringn_nocheck(bytes, length);
    json_array_append_new(owned_values, text);
    free(bytes);
    if (size)
        *size = length;
    return json_string_value(text);
}

static shell_result run_command(bool must_succeed, const char *format, va_list arguments) {
    enter_scratch_directory();
    char *command = NULL, *command_line = NULL;
    cr_assert(vasprintf(&command, format, arguments) >= 0);
    /* Criterion's BXFI_MAP and preloads are only for Criterion's workers. */
    cr_assert(asprintf(&command_line,
                       "unset BXFI_MAP; PATH='%s':$PATH; (%s\n) </dev/null >../out 2>../err",
                       SORTLAB_PROGRAM_DIRECTORY, command) >= 0);
    const int status = system(command_line);
    const shell_result result = {WIFEXITED(status) ? WEXITSTATUS(status) : -1,
                                 read_file("../out", NULL), read_file("../err", NULL)};
    cr_assert(!must_succeed || result.status == 0, "%s\nexited with %d: %s%s", command,
              result.status, result.out, result.err);
    free(command);
    free(command_line);
    return result;
}

shell_result run_shell(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const shell_result result = run_command(false, format, arguments);
    va_end(arguments);
    return result;
}

const char *run_shell_checked(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const shell_result result = run_command(true, format, arguments);
    va_end(arguments);
    return result.out;
}

json_t *run_shell_json(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const shell_result result = run_command(true, format, arguments);
    va_end(arguments);
    json_error_t error;
    json_t *value = json_loads(result.out, 0, &error);
    cr_assert(value, "not JSON (%s): %s", error.text, result.out);
    json_array_append_new(owned_values, value);
    return value;
}

void expect_rejection(const char *command, const char *expected_message) {
    cr_assert(*expected_message, "expected_message is empty, so it would match any output");
    const shell_result result = run_shell("%s", command);
    cr_expect_eq(result.status, 2, "%s\nexited with %d: %s", command, result.status, result.err);
    cr_expect(strstr(result.err, expected_message), "%s\nstderr does not contain '%s': %s", command,
              expected_message, result.err);
}
