/* Parses an array's values and maps them to order-preserving ordinals. */
#include "cli/commands/arguments/array.h"

#include "cli/framework/messages.h"
#include "sortlab/network.h"
#include "support/value_types.h"

#include <stdlib.h>
#include <string.h>

static const char separators[] = " \t\r\n,;[]";

void cli_allow_negative_operands(int argc, char **argv) {
    for (int i = 1; i < argc; i++) {
        char *end = NULL;
        strtod(argv[i], &end);
        /* A leading space hides the minus sign from argp. The copy is in use until exit. */
        if (argv[i][0] == '-' && end != argv[i])
            argv[i] = cli_format_string(" %s", argv[i]);
    }
}

static int compare_keys(const void *left, const void *right) {
    const int64_t a = *(const int64_t *)left, b = *(const int64_t *)right;
    return (a > b) - (a < b);
}

/* Replaces the sort keys in array->ordinals by ordinals, and fills array->labels. */
static void convert_keys_to_ordinals(cli_array *array, sl_key_map map, bool descending) {
    int64_t *sorted = cli_check_allocation(calloc(array->count, sizeof *sorted));
    memcpy(sorted, array->ordinals, array->count * sizeof *sorted);
    qsort(sorted, array->count, sizeof *sorted, compare_keys);
    for (uint32_t i = 0; i < array->count; i++) {
        /* Equal keys take the same path through bsearch, so they get the same ordinal. */
        const int64_t *match =
            bsearch(&array->ordinals[i], sorted, array->count, sizeof *sorted, compare_keys);
        const int64_t ordinal = descending ? array->count - 1 - (match - sorted) : match - sorted;
        uint64_t value = 0;
        sl_store_key(&value, sizeof value, map, array->ordinals[i]);
        array->label_storage[ordinal] = sl_format_cell(array->type, &value);
        array->labels[ordinal] = array->label_storage[ordinal].text;
        array->ordinals[i] = ordinal;
    }
    free(sorted);
}

cli_array cli_parse_array(cli_string_list operands, bool descending) {
    cli_array array = {.type = SORTLAB_INT64};
    const char **value_starts =
        cli_check_allocation(calloc(SORTLAB_MOST_WIRES, sizeof *value_starts));
    for (size_t i = 0; i < operands.count; i++)
        for (const char *cursor = operands.items[i]; *(cursor += strspn(cursor, separators));) {
            if (array.count == SORTLAB_MOST_WIRES)
                cli_fail("an array can have at most %d values", SORTLAB_MOST_WIRES);
            value_starts[array.count++] = cursor;
            const size_t length = strcspn(cursor, separators);
            if (!sl_is_integer_cell(cursor, length))
                array.type = SORTLAB_DOUBLE;
            cursor += length;
        }
    if (array.count == 0)
        cli_fail("give the array's values after the network, such as 3 1 4 2");
    array.ordinals = cli_check_allocation(calloc(array.count, sizeof *array.ordinals));
    array.labels = cli_check_allocation(calloc(array.count, sizeof *array.labels));
    array.label_storage = cli_check_allocation(calloc(array.count, sizeof *array.label_storage));
    const sl_key_map map = sl_get_key_map(array.type, descending);
    for (uint32_t i = 0; i < array.count; i++) {
        const size_t length = strcspn(value_starts[i], separators);
        uint64_t value = 0;
        const char *error_message = sl_parse_cell(value_starts[i], length, array.type, &value);
        if (error_message)
            cli_fail("value %u, '%.*s', %s", i + 1, (int)length, value_starts[i], error_message);
        array.ordinals[i] = sl_load_key(&value, sizeof value, map);
    }
    free(value_starts);
    convert_keys_to_ordinals(&array, map, descending);
    return array;
}

void cli_free_array(cli_array *array) {
    free(array->ordinals);
    free(array->labels);
    free(array->label_storage);
}
