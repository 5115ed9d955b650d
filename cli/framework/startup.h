/* Startup code shared by sortlab and sortlab-mpi. */
#pragma once

/* Call first. Installs the output handlers, makes a failed GMP or Jansson allocation exit with a
 * message, and validates SORTLAB_ISA. */
void cli_init_program(void);

/* Runs the command that argv[1] names, as "PROGRAM COMMAND", and returns its exit status. */
int cli_run_command(const char *program, int (*execute_command)(int argc, char **argv), int argc,
                    char **argv);
