/* Conversion between text and numbers, with fast paths that avoid strtod and snprintf. */
#include "io/cells.h"

#include "support/arithmetic.h"
#include "support/value_types.h"

#include <ctype.h>
#include <errno.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_DIGITS = 19 }; /* Every 19-digit decimal number fits in 64 bits. */

bool sl_is_integer_cell(const char *text, size_t length) {
    size_t i = length > 1 && (*text == '-' || *text == '+');
    while (i < length && isdigit((unsigned char)text[i]))
        i++;
    return length && i == length;
}

static const char *parse_integer(const char *text, size_t length, sl_value_traits traits,
                                 void *value) {
    const bool is_negative = *text == '-';
    const uint64_t max_value = UINT64_MAX >> (64 - 8 * traits.size + traits.is_signed);
    uint64_t magnitude = 0;
    bool has_overflow = false;
    size_t i = !isdigit((unsigned char)*text);
    for (; i < sl_min(length, MAX_DIGITS); i++)
        magnitude = 10 * magnitude + (uint64_t)(text[i] - '0');
    for (; i < length; i++) {
        has_overflow |= __builtin_mul_overflow(magnitude, 10, &magnitude);
        has_overflow |= __builtin_add_overflow(magnitude, text[i] - '0', &magnitude);
    }
    if (has_overflow || magnitude > (!is_negative       ? max_value
                                     : traits.is_signed ? max_value + 1
                                                        : 0))
        return "is an integer that the type cannot hold";
    const uint64_t bits = is_negative ? -magnitude : magnitude;
    memcpy(value, &bits, traits.size);
    return NULL;
}

/* Whether `number` equals the integer in `text`. "%.0f" prints a double exactly, in up to 309
 * digits. */
static bool is_exact_integer(double number, const char *text, size_t length) {
    char digits[DBL_MAX_10_EXP + 2];
    const size_t digit_count = (size_t)snprintf(digits, sizeof digits, "%.0f", fabs(number));
    return digit_count <= length && !memcmp(digits, text + length - digit_count, digit_count) &&
           strspn(text, "+-0") >= length - digit_count;
}

/* All are exact in a long double with a 64-bit significand. */
static const long double POWERS_OF_TEN[] = {1e0L,  1e1L,  1e2L,  1e3L,  1e4L,  1e5L,  1e6L,
                                            1e7L,  1e8L,  1e9L,  1e10L, 1e11L, 1e12L, 1e13L,
                                            1e14L, 1e15L, 1e16L, 1e17L, 1e18L, 1e19L, 1e20L,
                                            1e21L, 1e22L, 1e23L, 1e24L, 1e25L, 1e26L, 1e27L};

/* Equivalent to strtod, with Clinger's fast path in extended precision: up to 19 digits with a
 * small exponent need one multiplication or division. Falls back to strtod if the result is too
 * close to the midpoint of two doubles. */
static double parse_double(const char *text, char **end) {
    const char *position = text + (*text == '-' || *text == '+');
    uint64_t significand = 0;
    int digit_count = 0, exponent = 0;
    for (bool is_fraction = false; digit_count <= MAX_DIGITS; position++) {
        if (*position == '.' && !is_fraction) {
            is_fraction = true;
        } else if (*position >= '0' && *position <= '9') {
            significand = 10 * significand + (uint64_t)(*position - '0');
            digit_count++;
            exponent -= is_fraction;
        } else {
            break;
        }
    }
    if ((*position == 'e' || *position == 'E') && (position[1] == '-' || position[1] == '+') &&
        isdigit((unsigned char)position[2]) && isdigit((unsigned char)position[3])) {
        exponent += (position[1] == '-' ? -1 : 1) * (10 * (position[2] - '0') + position[3] - '0');
        position += strlen("e+00");
    }
    if (*position || digit_count == 0 || digit_count > MAX_DIGITS ||
        (size_t)abs(exponent) >= SL_LENGTH(POWERS_OF_TEN))
        return strtod(text, end);
    const long double power = POWERS_OF_TEN[abs(exponent)];
    const long double number =
        exponent < 0 ? (long double)significand / power : (long double)significand * power;
    if ((double)(number * (1 + 4 * LDBL_EPSILON)) != (double)(number * (1 - 4 * LDBL_EPSILON)))
        return strtod(text, end);
    *end = (char *)position;
    return *text == '-' ? -(double)number : (double)number;
}

static bool is_hexadecimal(const char *text) {
    while (*text && !isalnum((unsigned char)*text))
        text++;
    return text[0] == '0' && (text[1] == 'x' || text[1] == 'X');
}

const char sl_not_a_number_message[] = "is not a number";

const char *sl_parse_cell(const char *text, size_t length, sortlab_value_type type, void *value) {
    const sl_value_traits traits = sl_get_value_traits(type);
    const bool is_integer = sl_is_integer_cell(text, length);
    if (is_integer && !traits.mantissa_bits)
        return parse_integer(text, length, traits, value);
    char *end = NULL;
    errno = 0;
    const double number = type == SORTLAB_FLOAT ? strtof(text, &end) : parse_double(text, &end);
    if (!length || end != text + length || is_hexadecimal(text))
        return sl_not_a_number_message;
    if (!traits.mantissa_bits)
        return "is not an integer";
    if (errno == ERANGE && isinf(number))
        return "is too large for the type";
    if (is_integer && length > FLT_DIG && fabs(number) >= ldexp(2, (int)traits.mantissa_bits) &&
        !is_exact_integer(number, text, length))
        return "is an integer that the type cannot hold exactly";
    const float float_value = (float)number;
    memcpy(value, type == SORTLAB_FLOAT ? (const void *)&float_value : &number, traits.size);
    return NULL;
}

bool sl_parse_integer_expression(const char *text, long double *number) {
    char *end = NULL;
    *number = strtold(text, &end);
    if (end != text && *end == '^' && isdigit((unsigned char)end[1]))
        *number = powl(*number, strtold(end + 1, &end));
    return end != text && !*end && *number == floorl(*number);
}

/* Several times faster than snprintf, which would dominate the writing of a text matrix. */
static sl_cell format_integer(uint64_t magnitude, bool is_negative) {
    char digits[2 * sizeof(sl_cell)] = "", *start = digits + sizeof(sl_cell);
    do {
        *--start = (char)('0' + magnitude % 10);
        magnitude /= 10;
    } while (magnitude);
    if (is_negative)
        *--start = '-';
    sl_cell cell;
    memcpy(cell.text, start, sizeof cell.text);
    return cell;
}

/* Equivalent to "%.15g", for magnitudes that it prints without an exponent. */
static sl_cell format_fixed_point(double number) {
    int integer_digit_count = -3;
    while (integer_digit_count < 0 ? fabs(number) * POWERS_OF_TEN[-integer_digit_count] >= 1
                                   : fabs(number) >= POWERS_OF_TEN[integer_digit_count])
        integer_digit_count++;
    int decimal_count = DBL_DIG - integer_digit_count;
    uint64_t significand = (uint64_t)(fabs(number) * POWERS_OF_TEN[decimal_count] + 0.5L);
    for (; decimal_count > 1 && significand % 10 == 0; decimal_count--)
        significand /= 10;
    const uint64_t scale = (uint64_t)POWERS_OF_TEN[decimal_count];
    sl_cell cell = format_integer(significand / scale, number < 0);
    const sl_cell fraction = format_integer(scale + significand % scale, false);
    char *point = strchr(cell.text, 0);
    memcpy(point, fraction.text, (size_t)decimal_count + 2);
    *point = '.';
    return cell;
}

static sl_cell format_floating_point(double number, bool is_single_precision) {
    sl_cell cell;
    char *end = NULL;
    int precision = is_single_precision ? FLT_DIG : DBL_DIG;
    if (!is_single_precision && fabs(number) >= 1e-4 && fabs(number) < 1e14) {
        cell = format_fixed_point(number);
        if (parse_double(cell.text, &end) == number)
            return cell;
        precision++;
    }
    for (; precision <= DBL_DECIMAL_DIG; precision++) {
        snprintf(cell.text, sizeof cell.text, "%.*g", precision, number);
        if (isnan(number) || (is_single_precision ? strtof(cell.text, NULL)
                                                  : parse_double(cell.text, &end)) == number)
            break;
    }
    /* Without the point, 3.0 would read back as an integer, and -0.0 as 0. */
    const size_t length = strlen(cell.text);
    if (sl_is_integer_cell(cell.text, length))
        memcpy(cell.text + length, ".0", sizeof ".0");
    return cell;
}

sl_cell sl_format_cell(sortlab_value_type type, const void *value) {
    const sl_value_traits traits = sl_get_value_traits(type);
    union {
        uint64_t bits;
        float float_value;
        double double_value;
    } value_union = {0};
    memcpy(&value_union, value, traits.size);
    if (traits.mantissa_bits)
        return format_floating_point(type == SORTLAB_FLOAT ? value_union.float_value
                                                           : value_union.double_value,
                                     type == SORTLAB_FLOAT);
    const int64_t integer = sl_sign_extend(value_union.bits, traits.size);
    const bool is_negative = traits.is_signed && integer < 0;
    return format_integer(is_negative ? -(uint64_t)integer : value_union.bits, is_negative);
}
