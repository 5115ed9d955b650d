/* JSON output of `sortlab steps`. */
#pragma once

#include "cli/commands/steps/batch.h"

/* Prints an array with one object per job. With `plans_only`, reads only each result's `plan`. */
void cli_steps_print_json(const cli_steps_batch *batch, bool plans_only);
