/* Resolves a NETWORK operand to a file or a schedule, and applies the network options. */
#include "cli/commands/arguments/network.h"

#include "cli/framework/messages.h"
#include "cli/framework/paths.h"
#include "support/arithmetic.h"
#include "support/error.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

cli_option cli_make_jump_option(cli_network_settings *settings) {
    return (cli_option){"jump", "J", "Distance of the diagonal layers: odd, or n/2 (default 3)",
                        .text = &settings->jump};
}

cli_option cli_make_repeat_option(cli_network_settings *settings) {
    return (cli_option){"repeat", NULL, "Repeat the layers of a file or a fixed schedule",
                        .flag = &settings->repeat};
}

cli_option cli_make_wire_count_option(uint64_t *wire_count) {
    return (cli_option){"wires",
                        "N",
                        "The number of wires",
                        'n',
                        .count = wire_count,
                        .min_count = 1,
                        .max_count = SORTLAB_MOST_WIRES};
}

static bool is_schedule_name(const char *argument) {
    for (size_t i = 0; sortlab_schedule_name(i).name; i++)
        if (!strcmp(argument, sortlab_schedule_name(i).name))
            return true;
    return false;
}

bool cli_is_network_file(const char *argument) {
    struct stat file_status;
    if (is_schedule_name(argument))
        return false;
    if (!strcmp(argument, "-") || stat(argument, &file_status) == 0)
        return true;
    /* Treat a nonexistent path as a file too, for a clearer error. A schedule has no dot, and a
     * slash only in n/K, which follows a parenthesis or a colon. */
    return !strpbrk(argument, "(:") && strpbrk(argument, "./");
}

static uint32_t parse_jump(const cli_network_settings *settings, uint64_t wire_count) {
    if (!settings->jump)
        return 0;
    if (!strcmp(settings->jump, "n/2"))
        return (uint32_t)(wire_count / 2);
    return (uint32_t)cli_parse_count(settings->jump, "--jump", 1, SORTLAB_MOST_WIRES);
}

static sortlab_status convert_to_repeating(sortlab_network *network) {
    sortlab_network repeating_network = {.wires = network->wires};
    sortlab_status status = SORTLAB_OK;
    for (size_t i = 0; i < network->depth && status == SORTLAB_OK; i++)
        status = sortlab_network_add_layer(&repeating_network, SORTLAB_REPEAT,
                                           network->layers[i].comparators, network->layers[i].size,
                                           &cli_error);
    sortlab_network_free(network);
    if (status != SORTLAB_OK)
        sortlab_network_free(&repeating_network);
    *network = repeating_network;
    return status;
}

static sortlab_status parse_schedule(sortlab_network *network, const char *text,
                                     sortlab_load_options options, sortlab_load_info *info) {
    const uint32_t wire_count = options.schedule.wires;
    if (wire_count == 0 && is_schedule_name(text))
        return SL_FAIL(&cli_error, SORTLAB_INVALID, "%s needs the number of wires, such as -n 16",
                       text);
    if (wire_count == 0)
        return SL_FAIL(&cli_error, SORTLAB_INVALID,
                       "there is no file '%.200s', and a schedule needs the number of wires, "
                       "such as -n 16",
                       text);
    return sortlab_network_load_schedule(network, text, options, info, &cli_error);
}

static const char *get_display_name(const char *path) {
    return strcmp(path, "-") != 0 ? path : "standard input";
}

static void report_file_interpretation(void *context, const char *path,
                                       const sortlab_reading *reading) {
    (void)context;
    const char *name = get_display_name(path);
    cli_declare_input(path);
    if (reading->title_line)
        cli_print_note("%s: treated line %zu as a title", name, reading->title_line);
    if (reading->count_line)
        cli_print_note("%s: treated line %u as counts, not as a comparator", name,
                       reading->count_line);
    if (reading->counts_from_one)
        cli_print_note("%s: there is no wire 0, so wire numbers are assumed to count from 1", name);
    if (reading->turned_pairs)
        cli_print_note(
            "%s: read %zu reversed pair%s as ascending: in the colon format 3:2 means 2:3", name,
            reading->turned_pairs, reading->turned_pairs == 1 ? "" : "s");
}

static sortlab_status read_network_file(sortlab_network *network, const char *path,
                                        sortlab_load_options options, sortlab_load_info *info) {
    const bool is_stdin = !strcmp(path, "-");
    FILE *stream = is_stdin ? stdin : fopen(path, "rb");
    if (!stream)
        return SL_FAIL(&cli_error, SORTLAB_IO, "cannot read %s: %s", path, strerror(errno));
    const sortlab_status status = sortlab_network_load_stream(
        network, stream, get_display_name(path), options, info, &cli_error);
    if (!is_stdin)
        fclose(stream);
    SL_TRY(status);
    report_file_interpretation(NULL, path, &info->read_info);
    return SORTLAB_OK;
}

/* Accumulated over all networks, for cli_warn_unused_network_options. */
static bool has_built_network, is_jump_used, is_repeat_used;

sortlab_status cli_build_network(sortlab_network *network, const char *argument,
                                 uint64_t wire_count, const cli_network_settings *settings,
                                 sortlab_load_info *info) {
    *network = (sortlab_network){0};
    wire_count = sl_min(wire_count, SORTLAB_MOST_WIRES + 1);
    const sortlab_load_options options = {
        .schedule = {(uint32_t)wire_count, parse_jump(settings, wire_count), true},
        .on_file_read = report_file_interpretation};
    const bool is_file = cli_is_network_file(argument);
    SL_TRY((is_file ? read_network_file : parse_schedule)(network, argument, options, info));
    has_built_network = true;
    is_jump_used |= settings->jump && info->jump;
    if (settings->repeat && sortlab_network_is_fixed(network)) {
        is_repeat_used = true;
        SL_TRY(convert_to_repeating(network));
    }
    network->largest_first = settings->descending;
    return SORTLAB_OK;
}

void cli_warn_unused_network_options(void) {
    if (has_built_network && !is_jump_used)
        cli_warn_unused_option("jump", "no network has the diagonal layers K1+ or K2+");
    if (has_built_network && !is_repeat_used)
        cli_warn_unused_option("repeat", "no network is fixed");
}

sortlab_status cli_try_load_network(sortlab_network *network, const char *argument,
                                    uint64_t wire_count, const cli_network_settings *settings) {
    SL_TRY(cli_build_network(network, argument, wire_count, settings, &(sortlab_load_info){0}));
    const uint32_t actual_wire_count = network->wires;
    if (wire_count == 0 || wire_count == actual_wire_count)
        return SORTLAB_OK;
    sortlab_network_free(network);
    return SL_FAIL(&cli_error, SORTLAB_INVALID,
                   "%s has %u wires, so it cannot take %" PRIu64 " values",
                   get_display_name(argument), actual_wire_count, wire_count);
}

sortlab_network cli_load_network(const char *argument, uint64_t wire_count,
                                 const cli_network_settings *settings) {
    sortlab_network network;
    cli_check_status(cli_try_load_network(&network, argument, wire_count, settings));
    cli_warn_unused_network_options();
    return network;
}

void cli_check_row_length(uint64_t wire_count, uint64_t row_length) {
    if (wire_count && wire_count != row_length)
        cli_fail("-n is %" PRIu64 ", but the array has %" PRIu64 " values", wire_count, row_length);
}

const char *cli_append_network_help(const char *help) {
    static char text[4096];
    FILE *stream = cli_check_allocation(fmemopen(text, sizeof text, "w"));
    fprintf(stream, "%s%s", help, strchr(help, '\v') ? "\n\n" : "\v");
    fputs("A NETWORK is a file, - for standard input, a schedule, or one of these names:\n",
          stream);
    for (size_t i = 0; sortlab_schedule_name(i).name; i++)
        fprintf(stream, "  %-20s%s\n", sortlab_schedule_name(i).name,
                sortlab_schedule_name(i).summary);
    fputs("A schedule is a list of names and layers: K1, K2, K2*, K1+, K2+, S1, S2,\n"
          "line(D,even), ring(D,odd), block(D,even), cube(K), mirror(B), [(0,1),(2,3)].",
          stream);
    fclose(stream);
    return text;
}
