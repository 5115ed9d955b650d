/* Applies a network to rows in host memory, on the CPU or the GPU. Errors exit the program. */
#pragma once

#include "cli/commands/arguments/network.h"
#include "sortlab/rows_gpu.h"

typedef struct cli_executor {
    uint64_t wire_count;
    sortlab_rows_spec spec;
    /* wires == 0 denotes an implicit bitonic network with more than SORTLAB_MOST_WIRES wires. */
    sortlab_network network;
    /* If both plans are NULL, each row is processed by a separate GPU call. */
    sortlab_rows_plan *cpu_plan;
    sortlab_gpu_rows_plan *gpu_plan;
} cli_executor;

cli_executor cli_executor_open(const char *network_argument, const cli_network_settings *settings,
                               uint64_t wire_count, sortlab_rows_spec spec, int device);
void cli_executor_run(const cli_executor *executor, const sortlab_rows *rows);
void cli_executor_close(cli_executor *executor);
