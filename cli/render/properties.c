/* Outside CSV, keys are printed with spaces, *_bytes values with a unit, and large powers of two as
 * 2^K. */
#include "cli/render/properties.h"

#include "cli/render/table.h"
#include "support/arithmetic.h"
#include "support/units.h"

#include <string.h>

static void add_formatted_property(cli_table *table, const char *key, const json_t *value) {
    const char *unit = strstr(key, "_bytes");
    cli_table_add_cell(table, "%s", "");
    for (; *key && key != unit; key++)
        cli_table_append_to_cell(table, "%c", *key == '_' ? ' ' : *key);
    const uint64_t number = (uint64_t)json_integer_value(value);
    if (unit)
        cli_table_add_cell(table, "%s", sl_format_bytes(json_number_value(value)).text);
    else if (number >= 1 << 20 && !(number & (number - 1)))
        cli_table_add_cell(table, "2^%u", sl_get_bit_length(number) - 1);
    else
        cli_table_add_json_cell(table, value);
}

void cli_print_properties(const json_t *properties, int format, FILE *stream) {
    cli_table table = {0};
    cli_table_add_columns(&table, "item|value");
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach((json_t *)properties, key, value) {
        if (format == FORMAT_CSV) {
            cli_table_add_cell(&table, "%s", key);
            cli_table_add_json_cell(&table, value);
        } else if (!json_is_null(value)) {
            add_formatted_property(&table, key, value);
        }
    }
    cli_table_print(&table, format, stream);
}
