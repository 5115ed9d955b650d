/* sortlab trace: prints the state of one array after each step of a network. */
#include "cli/commands/arguments/array.h"
#include "cli/commands/arguments/network.h"
#include "cli/commands/commands.h"
#include "cli/framework/memory_check.h"
#include "cli/framework/messages.h"
#include "cli/render/table.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char HELP[] =
    "Show one array step by step, with the pairs exchanged and the remaining inversions.\v"
    "Examples:\n"
    "  sortlab trace hybrid --descending 1 2 3 4 5 6 7 8\n"
    "  sortlab trace batcher 0.5,-1,nan,2";

typedef struct trace_history {
    const sortlab_network *network;
    const cli_array *array;
    int64_t *states;       /* The input, then the array after each step. */
    size_t *layer_indices; /* The layer that produced each state. */
    size_t state_count;
    uint32_t step_count;
} trace_history;

static void record_state(void *context, size_t layer_index, const int64_t *values) {
    trace_history *history = context;
    const size_t wire_count = history->network->wires;
    if ((history->state_count + 1) * wire_count > CLI_MAX_TRACED_VALUES)
        cli_fail("the trace would show over %d values; 'sortlab run --steps' only counts the steps",
                 CLI_MAX_TRACED_VALUES);
    if (!(history->state_count & (history->state_count - 1))) {
        const size_t capacity = 2 * history->state_count + 1;
        cli_check_available_memory(capacity * wire_count * sizeof *values);
        history->states = cli_check_allocation(
            reallocarray(history->states, capacity, wire_count * sizeof *values));
        history->layer_indices = cli_check_allocation(
            reallocarray(history->layer_indices, capacity, sizeof *history->layer_indices));
    }
    memcpy(history->states + history->state_count * wire_count, values,
           wire_count * sizeof *values);
    history->layer_indices[history->state_count++] = layer_index;
}

static const int64_t *get_state(const trace_history *history, size_t step) {
    return history->states + step * history->network->wires;
}

/* O(n log n): a Fenwick tree counts the earlier ordinals that are in order with each new one. */
static uint64_t count_inversions(const trace_history *history, size_t step) {
    const uint32_t wire_count = history->network->wires;
    uint32_t *tree = cli_check_allocation(calloc(wire_count + 1, sizeof *tree));
    uint64_t inversion_count = 0;
    for (uint32_t wire = 0; wire < wire_count; wire++) {
        const uint32_t ordinal = (uint32_t)get_state(history, step)[wire];
        const uint32_t tree_index =
            history->network->largest_first ? wire_count - ordinal : ordinal + 1;
        inversion_count += wire;
        for (uint32_t node = tree_index; node; node &= node - 1)
            inversion_count -= tree[node];
        for (uint32_t node = tree_index; node <= wire_count; node += node & -node)
            tree[node]++;
    }
    free(tree);
    return inversion_count;
}

static sortlab_layer get_step_layer(const trace_history *history, size_t step) {
    return step ? history->network->layers[history->layer_indices[step]] : (sortlab_layer){0};
}

static bool is_exchanged(const trace_history *history, size_t step, sortlab_comparator comparator) {
    return get_state(history, step)[comparator.min] != get_state(history, step - 1)[comparator.min];
}

/* JSON has no number for nan or inf, so those are strings. */
static json_t *make_value_json(const cli_array *array, int64_t ordinal) {
    const char *label = array->labels[ordinal];
    if (array->type == SORTLAB_INT64)
        return json_integer(strtoll(label, NULL, 10));
    const double number = strtod(label, NULL);
    return isfinite(number) ? json_real(number) : json_string(label);
}

/* Serializes each distinct value once, at full precision, and streams the states. A Jansson tree of
 * all the states would take several times as much time and memory. */
static void print_states(const trace_history *history) {
    const uint32_t wire_count = history->network->wires;
    char **texts = cli_check_allocation(calloc(wire_count, sizeof *texts));
    for (size_t step = 0; step < history->state_count && !ferror(stdout); step++) {
        fputs(step ? ", [" : "[", stdout);
        for (uint32_t wire = 0; wire < wire_count; wire++) {
            const int64_t ordinal = get_state(history, step)[wire];
            if (!texts[ordinal]) {
                json_t *value = make_value_json(history->array, ordinal);
                texts[ordinal] = cli_check_allocation(json_dumps(value, JSON_ENCODE_ANY));
                json_decref(value);
            }
            fputs_unlocked(texts[ordinal], stdout);
            fputs_unlocked(wire + 1 < wire_count ? ", " : "]", stdout);
        }
    }
    for (uint32_t ordinal = 0; ordinal < wire_count; ordinal++)
        free(texts[ordinal]);
    free(texts);
}

static void print_json(const trace_history *history) {
    if (history->step_count == SORTLAB_NEVER)
        fputs("{\"steps\": null, \"states\": [", stdout);
    else
        printf("{\"steps\": %u, \"states\": [", history->step_count);
    print_states(history);
    fputs("], \"exchanges\": [", stdout);
    for (size_t step = 0; step < history->state_count; step++) {
        fputs(step ? ", [" : "[", stdout);
        const sortlab_layer layer = get_step_layer(history, step);
        for (size_t i = 0, exchange_count = 0; i < layer.size; i++)
            if (is_exchanged(history, step, layer.comparators[i]))
                printf("%s[%u, %u]", exchange_count++ ? ", " : "", layer.comparators[i].min,
                       layer.comparators[i].max);
        putchar(']');
    }
    fputs("], \"inversions\": [", stdout);
    for (size_t step = 0; step < history->state_count; step++)
        printf("%s%" PRIu64, step ? ", " : "", count_inversions(history, step));
    puts("]}");
}

static void add_exchanges_cell(cli_table *table, const trace_history *history, size_t step) {
    cli_table_add_cell(table, "%s", "");
    const sortlab_layer layer = get_step_layer(history, step);
    for (size_t i = 0, exchange_count = 0; i < layer.size; i++)
        if (is_exchanged(history, step, layer.comparators[i]))
            cli_table_append_to_cell(table, "%s(%u,%u)", exchange_count++ ? " " : "",
                                     layer.comparators[i].min, layer.comparators[i].max);
}

static void print_table(const trace_history *history, int format) {
    cli_table table = {0};
    cli_table_add_column(&table, "step");
    for (uint32_t wire = 0; wire < history->network->wires; wire++)
        cli_table_add_column(&table, "w%u", wire);
    cli_table_add_columns(&table, "inversions|exchanged");
    for (size_t step = 0; step < history->state_count; step++) {
        cli_table_add_cell(&table, "%zu", step);
        for (uint32_t wire = 0; wire < history->network->wires; wire++)
            cli_table_add_cell(&table, "%s",
                               history->array->labels[get_state(history, step)[wire]]);
        cli_table_add_cell(&table, "%" PRIu64, count_inversions(history, step));
        add_exchanges_cell(&table, history, step);
    }
    cli_table_print(&table, format, stdout);
    if (format == FORMAT_CSV)
        return;
    if (history->step_count == SORTLAB_NEVER)
        puts("\nNot sorted, and no later step changes it.");
    else
        printf("\nSorted after %u step%s.\n", history->step_count,
               history->step_count == 1 ? "" : "s");
}

int cli_execute_trace(int argc, char **argv) {
    int format = FORMAT_TABLE;
    cli_network_settings settings = {0};
    uint64_t wire_count = 0;
    const cli_option options[] = {
        cli_make_wire_count_option(&wire_count), cli_make_descending_option(&settings.descending),
        cli_make_jump_option(&settings),         cli_make_repeat_option(&settings),
        cli_make_format_option(&format),         {0}};
    cli_allow_negative_operands(argc, argv);
    const cli_string_list operands =
        cli_parse_arguments(argc, argv, "NETWORK VALUE...", cli_append_network_help(HELP), options);
    if (operands.count == 0)
        cli_fail("trace needs a network and an array, as in: sortlab trace ring 3 1 4 2");
    cli_array array = cli_parse_array((cli_string_list){operands.items + 1, operands.count - 1},
                                      settings.descending);
    cli_check_row_length(wire_count, array.count);
    sortlab_network network = cli_load_network(operands.items[0], array.count, &settings);

    trace_history history = {.network = &network, .array = &array};
    record_state(&history, 0, array.ordinals);
    history.step_count = sortlab_network_steps(&network, array.ordinals,
                                               &(sortlab_observer){record_state, &history});
    if (history.step_count != SORTLAB_NEVER)
        history.state_count = history.step_count + 1;
    if (format == FORMAT_JSON)
        print_json(&history);
    else
        print_table(&history, format);
    free(history.states);
    free(history.layer_indices);
    cli_free_array(&array);
    sortlab_network_free(&network);
    return CLI_EXIT_SUCCESS;
}
