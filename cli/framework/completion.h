/* sortlab --bash-completion */
#pragma once

#include "cli/framework/describe.h"

/* Prints the completion script to standard output. */
void cli_print_bash_completion(const cli_command *commands, size_t command_count);
