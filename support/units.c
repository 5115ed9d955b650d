/* Formats byte counts and durations with a unit. */
#include "support/units.h"

#include "support/arithmetic.h"

#include <stddef.h>
#include <stdio.h>

typedef struct unit {
    const char *name;
    double size;
} unit;

/* Formats `value` to three significant digits, in the largest unit for which the number is at least
 * `min_multiple`. `units` is in ascending order of size. */
static sl_quantity format_quantity(double value, const unit *units, size_t unit_count,
                                   double min_multiple) {
    size_t unit_index = 0;
    while (unit_index + 1 < unit_count && value >= min_multiple * units[unit_index + 1].size)
        unit_index++;
    const double number = value / units[unit_index].size;
    sl_quantity result;
    snprintf(result.text, sizeof result.text, number >= 100 && number < 1e6 ? "%.0f %s" : "%.3g %s",
             number, units[unit_index].name);
    return result;
}

sl_quantity sl_format_bytes(double bytes) {
    static const unit units[] = {{"B", 1},        {"KiB", 0x1p10}, {"MiB", 0x1p20},
                                 {"GiB", 0x1p30}, {"TiB", 0x1p40}, {"PiB", 0x1p50}};
    return format_quantity(bytes, units, SL_LENGTH(units), 1);
}

sl_quantity sl_format_seconds(double seconds) {
    static const unit units[] = {{"us", 1e-6},    {"ms", 1e-3},    {"s", 1},           {"min", 60},
                                 {"hours", 3600}, {"days", 86400}, {"years", 31557600}};
    return format_quantity(seconds, units, SL_LENGTH(units), 2);
}
