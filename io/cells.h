/* Parses and formats single numbers, from a command-line argument or a cell of a text file. */
#pragma once

#include "sortlab/values.h"

#include <stdbool.h>
#include <stddef.h>

/* Whether `text` is digits with an optional sign. A list of only such cells is read as int64, and
 * any other list as double. */
bool sl_is_integer_cell(const char *text, size_t length);

/* Parses `text` into `value` as `type`. Returns NULL on success, or a static error message to be
 * printed after the quoted text. text[length] must not be a character that continues a number. */
const char *sl_parse_cell(const char *text, size_t length, sortlab_value_type type, void *value);
/* The message of sl_parse_cell for non-numeric text. */
extern const char sl_not_a_number_message[];

/* Parses an integer written as 20000000, 2e7 or 2^24, and returns whether `text` is one. A long
 * double represents every 64-bit integer exactly. */
bool sl_parse_integer_expression(const char *text, long double *number);

typedef struct sl_cell {
    char text[32];
} sl_cell;

/* Formats `value` as short text that parses back to the same value. */
sl_cell sl_format_cell(sortlab_value_type type, const void *value);
