/* The entry point of `sortlab steps` that sortlab-mpi uses. */
#pragma once

#include "sortlab/steps.h"

/* Executes the command on one rank of `communicator`. Only rank 0 writes results. */
int cli_execute_steps_on_rank(int argc, char **argv, sortlab_team communicator);
