/* The array that `trace` and `show` take as command-line operands. */
#pragma once

#include "cli/framework/options.h"
#include "io/cells.h"

typedef struct cli_array {
    uint32_t count;
    sortlab_value_type type; /* int64 or double */
    int64_t *ordinals;       /* The values, mapped to [0, count) preserving their order. */
    const char **labels;     /* The text of each value, indexed by ordinal. */
    sl_cell *label_storage;
} cli_array;

/* Call before cli_parse_arguments, which would otherwise parse -3 as an option. */
void cli_allow_negative_operands(int argc, char **argv);

/* Each operand holds numbers separated by spaces, commas, semicolons or brackets. `descending` is
 * needed because NaNs sort last in both directions. Release the result with cli_free_array. */
cli_array cli_parse_array(cli_string_list operands, bool descending);
void cli_free_array(cli_array *array);
