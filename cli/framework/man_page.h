/* sortlab --man-page */
#pragma once

#include "cli/framework/describe.h"

/* Prints sortlab(1) to standard output as roff source. */
void cli_print_man_page(const cli_command *commands, size_t command_count);
