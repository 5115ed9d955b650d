/* Table output of `sortlab steps`. `format` must not be FORMAT_JSON. */
#pragma once

#include "cli/commands/steps/batch.h"

void cli_steps_print_tables(const cli_steps_batch *batch, int format);

/* For --dry-run: reads only the `plan` of each result. */
void cli_steps_print_plans(const cli_steps_batch *batch, int format);
