/* Formats GMP integers and rationals, and alphabet sizes. */
#include "cli/render/numbers.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

cli_short_text cli_format_alphabet_size(uint64_t alphabet_size) {
    cli_short_text name = {"permutations"};
    if (alphabet_size)
        snprintf(name.text, sizeof name.text, "%" PRIu64, alphabet_size);
    return name;
}

cli_short_text cli_format_input_set(uint32_t wire_count, uint64_t alphabet_size) {
    cli_short_text name;
    snprintf(name.text, sizeof name.text, "n = %u, %.20s%s", wire_count,
             cli_format_alphabet_size(alphabet_size).text,
             alphabet_size > 1 ? " letters"
             : alphabet_size   ? " letter"
                               : "");
    return name;
}

cli_short_text cli_format_decimal(const mpq_t value, int precision) {
    mpz_t scale, integer_part, fractional_part;
    mpz_inits(scale, integer_part, fractional_part, NULL);
    mpz_ui_pow_ui(scale, 10, (unsigned)precision);
    mpz_mul(integer_part, mpq_numref(value), scale);
    mpz_mul_2exp(integer_part, integer_part, 1);
    mpz_fdiv_q(integer_part, integer_part, mpq_denref(value));
    mpz_cdiv_q_2exp(integer_part, integer_part, 1);
    mpz_fdiv_qr(integer_part, fractional_part, integer_part, scale);
    cli_short_text result;
    gmp_snprintf(result.text, sizeof result.text, "%Zd.%0*Zd", integer_part, precision,
                 fractional_part);
    mpz_clears(scale, integer_part, fractional_part, NULL);
    return result;
}

double cli_compute_ratio(const mpz_t numerator, const mpz_t denominator) {
    long numerator_exponent = 0, denominator_exponent = 0;
    const double ratio = mpz_get_d_2exp(&numerator_exponent, numerator) /
                         mpz_get_d_2exp(&denominator_exponent, denominator);
    return scalbln(ratio, numerator_exponent - denominator_exponent);
}

static char *format_integer(const mpz_t value) {
    return mpz_get_str(NULL, 10, value);
}

static char *format_fraction(const mpq_t value) {
    char *text = NULL;
    gmp_asprintf(&text, "%Zd/%Zd", mpq_numref(value), mpq_denref(value));
    return text;
}

static void move_to_cell(cli_table *table, char *text) {
    cli_table_add_cell(table, "%s", text);
    free(text);
}

static json_t *move_to_json(char *text) {
    json_t *value = json_string(text);
    free(text);
    return value;
}

void cli_table_add_integer_cell(cli_table *table, const mpz_t value) {
    move_to_cell(table, format_integer(value));
}

void cli_table_add_fraction_cell(cli_table *table, const mpq_t value) {
    move_to_cell(table, format_fraction(value));
}

json_t *cli_make_alphabet_size_json(uint64_t alphabet_size) {
    return alphabet_size ? json_integer((json_int_t)alphabet_size) : json_string("permutations");
}

json_t *cli_make_integer_json(const mpz_t value) {
    return move_to_json(format_integer(value));
}

json_t *cli_make_fraction_json(const mpq_t value) {
    return move_to_json(format_fraction(value));
}
