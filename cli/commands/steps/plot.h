/* sortlab steps --plot */
#pragma once

#include "cli/commands/steps/batch.h"

void cli_steps_write_plot(const cli_steps_batch *batch, const char *path);
