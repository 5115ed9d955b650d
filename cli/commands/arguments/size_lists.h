/* The -n and -w options of the statistics commands: lists of wire counts and alphabet sizes. */
#pragma once

#include "cli/framework/options.h"

typedef struct cli_number_list {
    uint64_t *values; /* The caller frees it. */
    size_t count;
} cli_number_list;

cli_option cli_make_wire_count_list_option(const char **list);
cli_option cli_make_alphabet_size_list_option(const char **list);

/* Parse lists such as "8,16" and "2..9,permutations", or exit with an error. Ranges are inclusive.
 * "permutations", or a prefix of it, yields the alphabet size SORTLAB_PERMUTATIONS. */
cli_number_list cli_parse_wire_counts(const char *list);
cli_number_list cli_parse_alphabet_sizes(const char *list);
