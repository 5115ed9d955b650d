/* The NETWORK operand: a name, a schedule, a file, or - for standard input. */
#pragma once

#include "cli/framework/options.h"
#include "sortlab/load.h"

/* Initialize to {0}. */
typedef struct cli_network_settings {
    const char *jump;
    bool repeat;
    bool descending; /* For cli_make_descending_option. */
} cli_network_settings;

cli_option cli_make_jump_option(cli_network_settings *settings);
cli_option cli_make_repeat_option(cli_network_settings *settings);
cli_option cli_make_wire_count_option(uint64_t *wire_count); /* -n with a single value. */

bool cli_is_network_file(const char *argument);

/* Builds the network, or exits with an error. `wire_count` is 0 if -n was not given, which is valid
 * only for a file. Release the result with sortlab_network_free. */
sortlab_network cli_load_network(const char *argument, uint64_t wire_count,
                                 const cli_network_settings *settings);

/* Like cli_load_network, but returns a failure, with its message in cli_error. */
sortlab_status cli_try_load_network(sortlab_network *network, const char *argument,
                                    uint64_t wire_count, const cli_network_settings *settings);

/* Like cli_try_load_network, but a file's intrinsic wire count may differ from `wire_count`. */
sortlab_status cli_build_network(sortlab_network *network, const char *argument,
                                 uint64_t wire_count, const cli_network_settings *settings,
                                 sortlab_load_info *info);

/* Warns if --jump or --repeat affected no network. Call after the last cli_try_load_network or
 * cli_build_network; cli_load_network calls it itself. */
void cli_warn_unused_network_options(void);

/* Exits with an error if -n was given (`wire_count` is not 0) and differs from `row_length`. */
void cli_check_row_length(uint64_t wire_count, uint64_t row_length);

/* Returns `help` followed by the NETWORK syntax, in a static buffer that the next call
 * overwrites. */
const char *cli_append_network_help(const char *help);
