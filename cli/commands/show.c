/* sortlab show: writes a network as a drawing, a listing or source code. */
#include "cli/commands/arguments/array.h"
#include "cli/commands/arguments/network.h"
#include "cli/commands/commands.h"
#include "cli/framework/messages.h"
#include "cli/framework/output.h"
#include "cli/framework/progress.h"
#include "io/file_types.h"
#include "sortlab/verify.h"
#include "sortlab/write.h"
#include "support/value_types.h"

#include <stdlib.h>
#include <string.h>

static const char HELP[] =
    "Draw a network, convert it, or write it as code.\v"
    "A drawing traces the values, if any are given. Otherwise a repeating scheme is unrolled "
    "to the minimum number of steps that sorts.\n\n"
    "Examples:\n"
    "  sortlab show ring 3 1 4 2\n"
    "  sortlab show batcher -n 16 -o batcher.svg\n"
    "  sortlab show bitonic -n 8 --format c --type float";

enum { MAX_FORMAT_COUNT = 16, UNSET = -1 };

/* Replaces a repeating scheme by its shortest prefix that sorts every input. */
static void unroll_scheme(sortlab_network *network, const char *name, double timeout_seconds) {
    sortlab_network scheme = *network;
    uint8_t *counterexample = cli_check_allocation(calloc(scheme.wires, 1));
    sortlab_proof proof;
    cli_progress_begin_timer("Unrolling", 1);
    if (sortlab_unroll(network, &scheme, (sortlab_verify_options){.seconds = timeout_seconds},
                       &proof, counterexample, &cli_error) != SORTLAB_OK)
        cli_fail("%s: %s", name, cli_error.message);
    cli_progress_end();
    if (proof.verdict == SORTLAB_UNDECIDED)
        cli_fail(
            "%s: no proof in %g s that %zu steps sort; increase --seconds, or truncate it with "
            "take(D,...)",
            name, timeout_seconds, network->depth);
    if (proof.verdict == SORTLAB_REFUTED)
        cli_fail(
            "%s never sorts some inputs, so it cannot be unrolled; truncate it with take(D,...)",
            name);
    free(counterexample);
    sortlab_network_free(&scheme);
}

typedef struct layer_copy_context {
    const sortlab_network *source;
    sortlab_network *destination;
} layer_copy_context;

static void copy_layer(void *context, size_t index, const int64_t *values) {
    (void)values;
    const layer_copy_context *copy_context = context;
    const sortlab_layer layer = copy_context->source->layers[index];
    cli_check_status(sortlab_network_add_layer(copy_context->destination, SORTLAB_PREFIX,
                                               layer.comparators, layer.size, &cli_error));
}

/* Replaces a scheme by the layers that it executes on `array`. */
static void unroll_for_array(sortlab_network *network, const cli_array *array) {
    sortlab_network scheme = *network;
    *network = (sortlab_network){.wires = scheme.wires, .largest_first = scheme.largest_first};
    int64_t *values = cli_check_allocation(calloc(array->count, sizeof *values));
    memcpy(values, array->ordinals, array->count * sizeof *values);
    sortlab_network_steps(&scheme, values,
                          &(sortlab_observer){copy_layer, &(layer_copy_context){&scheme, network}});
    free(values);
    sortlab_network_free(&scheme);
}

static sortlab_format select_format(int format_index, const char *path) {
    for (size_t i = 0; format_index == UNSET && sortlab_format_at(i).name; i++)
        if (sortlab_format_at(i).ending && sl_has_extension(path, sortlab_format_at(i).ending))
            format_index = (int)i;
    if (format_index == UNSET && *sl_get_extension(path) && !sl_has_extension(path, ".txt"))
        cli_fail("the extension of %s names no format; give --format", path);
    const sortlab_format format =
        sortlab_format_at(format_index == UNSET ? 0 : (size_t)format_index);
    cli_check_status(sl_check_extension(path, format.name, &cli_error));
    return format;
}

int cli_execute_show(int argc, char **argv) {
    const char *format_names[MAX_FORMAT_COUNT + 1] = {0}, *output_path = "-";
    for (size_t i = 0; i < MAX_FORMAT_COUNT; i++)
        format_names[i] = sortlab_format_at(i).name;
    cli_network_settings settings = {0};
    sortlab_write_options write_options = {0};
    int format_index = UNSET, type = UNSET;
    uint64_t wire_count = 0, fold_column_count = 0, selected_layer = 0;
    double timeout_seconds = 30;
    bool should_fold = false;
    const cli_option options[] = {
        cli_make_wire_count_option(&wire_count),
        {"format", "FORMAT",
         "text (default) or svg; json, layers, colon, libsortnetwork or schedule; c, cuda or "
         "verilog",
         .choice = &format_index, .choices = format_names},
        {"output", "FILE", "Output file; its extension selects the default format", 'o',
         .text = &output_path},
        {"fold", NULL, "Draw each layer on the array folded into two rows", .flag = &should_fold},
        {"columns", "C", "Fold into rows of C columns", .count = &fold_column_count, .min_count = 1,
         .max_count = 1024},
        {"snake", NULL, "Fold with every other row reversed", .flag = &write_options.snake},
        {"layer", "L", "Fold, and draw only layer L, numbered from 1", .count = &selected_layer,
         .min_count = 1},
        {"type", "TYPE", "For code: int32 (default), int8 to uint64, float or double",
         .choice = &type, .choices = sl_value_type_names},
        {"name", "NAME", "The function's or module's name (default sortN)",
         .text = &write_options.identifier},
        {"pipelined", NULL, "Verilog with registers after each layer",
         .flag = &write_options.pipelined},
        {"seconds", "S", "Timeout of the proof that unrolls a scheme (default 30)",
         .positive_number = &timeout_seconds},
        cli_make_descending_option(&settings.descending),
        cli_make_jump_option(&settings),
        cli_make_repeat_option(&settings),
        {0}};
    cli_allow_negative_operands(argc, argv);
    const cli_string_list operands = cli_parse_arguments(argc, argv, "NETWORK [VALUE...]",
                                                         cli_append_network_help(HELP), options);
    if (operands.count == 0)
        cli_fail("show needs a network, as in: sortlab show batcher -n 8");
    const sortlab_format format = select_format(format_index, output_path);
    should_fold = should_fold || fold_column_count || selected_layer || write_options.snake;
    if ((should_fold || operands.count > 1) && format.kind != SORTLAB_DRAWING)
        cli_fail("values, --fold, --columns, --snake and --layer apply only to drawings: --format "
                 "text or svg");
    if ((type != UNSET || write_options.identifier) && format.kind != SORTLAB_CODE)
        cli_fail("--type and --name apply only to code: --format c, cuda or verilog");
    if (write_options.pipelined && strcmp(format.name, "verilog") != 0)
        cli_fail("--pipelined applies only to --format verilog");

    /* A listing holds the whole network, so it may replace the file that it was read from. */
    cli_output_check(output_path, format.kind == SORTLAB_LISTING ? operands.items[0] : NULL);

    cli_array array = {0};
    if (operands.count > 1) {
        array = cli_parse_array((cli_string_list){operands.items + 1, operands.count - 1},
                                settings.descending);
        cli_check_row_length(wire_count, array.count);
        wire_count = array.count;
    }
    write_options.title = operands.items[0];
    sortlab_network network = cli_load_network(write_options.title, wire_count, &settings);
    if (!sortlab_network_is_fixed(&network) && array.count)
        unroll_for_array(&network, &array);
    else if (!sortlab_network_is_fixed(&network))
        unroll_scheme(&network, write_options.title, timeout_seconds);
    write_options.values = array.ordinals;
    write_options.labels = array.labels;
    write_options.fold_columns = fold_column_count ? (uint32_t)fold_column_count
                                 : should_fold     ? (network.wires + 1) / 2
                                                   : 0;
    write_options.only_step = selected_layer;
    write_options.type = type == UNSET ? SORTLAB_INT32 : (sortlab_value_type)type;
    cli_check_status(sortlab_network_write(&network, format.name, &write_options,
                                           cli_output_open(output_path), &cli_error));
    cli_output_commit();
    cli_free_array(&array);
    sortlab_network_free(&network);
    return CLI_EXIT_SUCCESS;
}
