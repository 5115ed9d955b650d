/* Atomic output files: each is written to a temporary file and renamed on commit. The paths - and
 * /dev/stdout denote standard output. */
#pragma once

#include "cli/framework/paths.h"

#include <stdio.h>

/* Installs signal and exit handlers that remove the temporary files. The exit handler also converts
 * a failed write to standard output into CLI_EXIT_ERROR. */
void cli_output_install_handlers(void);

/* `path` must remain valid until cli_output_commit, which also reports any failed write. */
FILE *cli_output_open(const char *path);

/* Flushes standard output and the open files, or exits with an error. */
void cli_output_flush(void);

/* Flushes, and renames all the open files. None is renamed if one of them, or standard output,
 * could not be written. */
void cli_output_commit(void);

/* Declares an output, as cli_declare_output does, and exits with an error if it is not writable,
 * before a long job runs. Does nothing if `path` is NULL. */
void cli_output_check(const char *path, const char *replaceable_input);
