/* Running the sortlab command and other programs from a test. Criterion gives each test its own
 * process, and the first call of any function here moves it to an empty temporary directory. */
#pragma once

#include <jansson.h>
#include <stddef.h>

typedef struct shell_result {
    int status;
    const char *out, *err; /* Valid until the test ends. */
} shell_result;

void enter_scratch_directory(void);

/* Runs a shell command, with the built programs on its PATH. */
shell_result run_shell(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Runs a command that must succeed, and returns its standard output. */
const char *run_shell_checked(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Like run_shell_checked, but parses the output as JSON. Valid until the test ends. */
json_t *run_shell_json(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Expects exit status 2, and the nonempty `expected_message` within standard error. */
void expect_rejection(const char *command, const char *expected_message);

void write_file(const char *path, const void *bytes, size_t size);

/* Returns the file's bytes, NUL-terminated. Valid until the test ends. `size` may be NULL. */
const char *read_file(const char *path, size_t *size);
