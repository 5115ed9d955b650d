/* Alphabet sizes and exact numbers as text, table cells and JSON. */
#pragma once

#include "cli/render/table.h"
#include "sortlab/steps.h"

/* Returned by value, so `cli_format_...().text` is valid to the end of the full expression. */
typedef struct cli_short_text {
    char text[48];
} cli_short_text;

cli_short_text cli_format_alphabet_size(uint64_t alphabet_size); /* "9", "permutations" */
cli_short_text cli_format_input_set(uint32_t wire_count,
                                    uint64_t alphabet_size); /* "n = 8, 9 letters" */

enum { TABLE_PRECISION = 4, CSV_PRECISION = 12 };

/* Rounds half up to `precision` decimal digits. Requires 0 <= value < 1e30. */
cli_short_text cli_format_decimal(const mpq_t value, int precision);

/* Returns numerator / denominator, even if they exceed the range of double. */
double cli_compute_ratio(const mpz_t numerator, const mpz_t denominator);

void cli_table_add_integer_cell(cli_table *table, const mpz_t value);
void cli_table_add_fraction_cell(cli_table *table, const mpq_t value);

json_t *cli_make_alphabet_size_json(uint64_t alphabet_size);
json_t *cli_make_integer_json(const mpz_t value);
json_t *cli_make_fraction_json(const mpq_t value); /* "p/q", also when q is 1. */
