/* The sortlab program: the command table, the top-level options and dispatch. */
#include "cli/commands/commands.h"
#include "cli/framework/completion.h"
#include "cli/framework/man_page.h"
#include "cli/framework/messages.h"
#include "cli/framework/startup.h"
#include "sortlab/version.h"
#include "support/arithmetic.h"

#include <stdio.h>
#include <string.h>

static const cli_command commands[] = {
    /* Statistics */
    {"tables", cli_execute_tables, "Compare the published step-count tables with the exact values"},
    {"steps", cli_execute_steps, "Count the steps a network takes, over all its inputs"},
    {"search", cli_execute_search, "Find the schedule that sorts in the fewest steps"},
    {"inversions", cli_execute_inversions, "Count the inputs with each number of inversions"},

    /* Networks */
    {"trace", cli_execute_trace, "Trace one array through a network, step by step"},
    {"verify", cli_execute_verify, "Prove that a network sorts, or find a counterexample"},
    {"show", cli_execute_show, "Draw a network, convert it, or write it as C, CUDA or Verilog"},
    {"run", cli_execute_run, "Apply a network to every row of a matrix"},

    /* Records */
    {"sort", cli_execute_sort, "Sort a file of records by an integer key"},
    {"compare", cli_execute_compare, "Benchmark sorters on this machine, and rank them"},
    {"reproduce", cli_execute_reproduce,
     "Repeat the two sorting papers' experiments, with a report"},

    /* System */
    {"info", cli_execute_info, "Print the CPU, the GPU, the build features and the limits"},
};

static void print_help(FILE *stream) {
    fputs("Usage: sortlab COMMAND [ARGUMENTS]\n" CLI_SUMMARY ".\n\n", stream);
    for (size_t i = 0; i < SL_LENGTH(commands); i++)
        fprintf(stream, "  %-10s %s\n", commands[i].name, commands[i].summary);
    fputs("\n'sortlab COMMAND --help' lists a command's options.\n"
          "Other options: --version, --man-page, --bash-completion.\n"
          "Exit status: " CLI_EXIT_STATUS_HELP ".\n",
          stream);
}

int main(int argc, char **argv) {
    cli_init_program();
    if (argc < 2) {
        print_help(stderr);
        return CLI_EXIT_ERROR;
    }
    if (argc == 3 && !strcmp(argv[1], "help")) {
        argv[1] = argv[2];
        argv[2] = "--help";
    }
    const char *name = argv[1];
    if (!strcmp(name, "--help") || !strcmp(name, "-h") || !strcmp(name, "help")) {
        print_help(stdout);
        return CLI_EXIT_SUCCESS;
    }
    if (!strcmp(name, "--version")) {
        puts("sortlab " SORTLAB_VERSION_STRING);
        return CLI_EXIT_SUCCESS;
    }
    if (!strcmp(name, "--man-page")) {
        cli_print_man_page(commands, SL_LENGTH(commands));
        return CLI_EXIT_SUCCESS;
    }
    if (!strcmp(name, "--bash-completion")) {
        cli_print_bash_completion(commands, SL_LENGTH(commands));
        return CLI_EXIT_SUCCESS;
    }
    for (size_t i = 0; i < SL_LENGTH(commands); i++)
        if (!strcmp(name, commands[i].name))
            return cli_run_command("sortlab", commands[i].execute, argc, argv);
    cli_fail("unknown command '%s'; 'sortlab --help' lists them", name);
}
