/* Compares the fast paths that parse and format doubles with the C library. */
#include "io/cells.h"
#include "support/random.h"

#include <criterion/criterion.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void check_parse(const char *text) {
    const double expected = strtod(text, NULL);
    double actual = 0;
    if (sl_parse_cell(text, strlen(text), SORTLAB_DOUBLE, &actual) || actual != expected ||
        !signbit(actual) != !signbit(expected))
        cr_assert_fail("%s was parsed as %.17g", text, actual);
}

static void check_format(double number) {
    char expected[40];
    for (int digits = 15; digits == 15 || strtod(expected, NULL) != number; digits++)
        snprintf(expected, sizeof expected, "%.*g", digits, number);
    if (!strpbrk(expected, ".e"))
        memcpy(strchr(expected, 0), ".0", sizeof ".0");
    if (strcmp(sl_format_cell(SORTLAB_DOUBLE, &number).text, expected) != 0)
        cr_assert_fail("%s was formatted as %s", expected,
                       sl_format_cell(SORTLAB_DOUBLE, &number).text);
}

Test(cells, random_doubles_match_c_library) {
    uint64_t seed = 1;
    for (int trial = 0; trial < 300000; trial++) {
        const double fraction = (double)(sl_draw_random(&seed) >> 11) * 0x1p-53 - 0.5;
        const double number =
            fraction * pow(10, (double)sl_scale_to_bound(sl_draw_random(&seed), 50) - 20);
        /* Half of the trials print the midpoint of two adjacent doubles, to test rounding. */
        const long double value =
            trial % 2 ? number : ((long double)number + nextafter(number, 0)) / 2;
        char text[64];
        snprintf(text, sizeof text, trial % 3 ? "%.*Le" : "%#.*Lf",
                 1 + (int)sl_scale_to_bound(sl_draw_random(&seed), 20), value);
        check_parse(text);
        check_format(strtod(text, NULL));
    }
}

Test(cells, boundary_doubles_match_c_library) {
    static const char *const texts[] = {
        "-0.0", "9007199254740993.0", "9007199254740995.0", "1e+23", "1e-27", "1.e+100", ".5",
        "5."};
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++)
        check_parse(texts[i]);
    for (int exponent = -6; exponent <= 17; exponent++) {
        const double power = pow(10, exponent);
        check_format(power);
        check_format(nextafter(power, 0));
        check_format(-nextafter(power, INFINITY));
    }
    double value = 0;
    cr_expect_eq(sl_parse_cell("-0x1.8", 6, SORTLAB_DOUBLE, &value), sl_not_a_number_message);
    cr_expect_eq(sl_parse_cell(".", 1, SORTLAB_DOUBLE, &value), sl_not_a_number_message);
}
