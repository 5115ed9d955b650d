/* Descriptions of the program and its commands, for the help, the man page and the completion. */
#pragma once

#include "cli/framework/options.h"

#define CLI_SUMMARY "Exact step counts of compare-exchange schemes, and fast sorts by small keys"
#define CLI_EXIT_STATUS_HELP "0 success, 1 negative result, 2 invalid input or other error"

typedef struct cli_command {
    const char *name;
    int (*execute)(int argc, char **argv);
    const char *summary;
} cli_command;

/* Calls `callback` with the usage, help and options that `command` passes to cli_parse_arguments.
 * The callback runs in a child process, so only what it prints has an effect. */
void cli_describe_command(const cli_command *command, cli_describe_callback *callback);
