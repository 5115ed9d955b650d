/* Results as aligned text, CSV, Markdown or JSON. */
#pragma once

#include "cli/framework/output_format.h"

#include <jansson.h>
#include <stddef.h>
#include <stdio.h>

/* Initialize to {0}. Add the columns, then the cells row by row. */
typedef struct cli_table {
    char **cells; /* The headings come first. */
    size_t column_count, cell_count, capacity;
    size_t last_cell_length;
} cli_table;

void cli_table_add_column(cli_table *table, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Adds the columns of a list such as "network|n|mean steps". */
void cli_table_add_columns(cli_table *table, const char *headings);

void cli_table_add_cell(cli_table *table, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Appends to the text of the last cell. */
void cli_table_append_to_cell(cli_table *table, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Adds a string, a number, or a boolean as yes or no; any other value gives an empty cell. */
void cli_table_add_json_cell(cli_table *table, const json_t *value);

/* Fills the rest of the current row with empty cells. */
void cli_table_end_row(cli_table *table);

/* Prints the table in any format but JSON, and frees it. Columns of numbers align right, and in CSV
 * a heading's spaces become underscores. */
void cli_table_print(cli_table *table, int format, FILE *stream);

/* Prints text for a caption or a cell on one line, escaped if `format` is Markdown. */
void cli_print_text(const char *text, int format, FILE *stream);

/* Prints the value and releases it. */
void cli_print_json(json_t *value, FILE *stream);

/* Accepts arbitrary bytes, such as a file name. If `text` is not valid UTF-8, its non-ASCII bytes
 * become '?'. */
json_t *cli_make_string_json(const char *text);
