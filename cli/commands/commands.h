/* The command entry points. argv[0] is the command's name; the result is the exit status. */
#pragma once

/* The limit on wire count times state count in `sortlab trace`. */
enum { CLI_MAX_TRACED_VALUES = 1 << 22 };

/* Networks */
int cli_execute_trace(int argc, char **argv);
int cli_execute_verify(int argc, char **argv);
int cli_execute_show(int argc, char **argv);
int cli_execute_run(int argc, char **argv);

/* Statistics */
int cli_execute_tables(int argc, char **argv);
int cli_execute_steps(int argc, char **argv);
int cli_execute_search(int argc, char **argv);
int cli_execute_inversions(int argc, char **argv);

/* Records */
int cli_execute_sort(int argc, char **argv);
int cli_execute_compare(int argc, char **argv);
int cli_execute_reproduce(int argc, char **argv);

/* System */
int cli_execute_info(int argc, char **argv);
