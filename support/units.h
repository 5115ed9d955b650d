/* Human-readable byte counts and durations. The result is a temporary, valid until the end of the
 * full expression: printf("%s", sl_format_bytes(n).text). */
#pragma once

#include "support/linkage.h"

typedef struct sl_quantity {
    char text[32];
} sl_quantity;

SL_EXTERN sl_quantity sl_format_bytes(double bytes);     /* "1.04 GiB" */
SL_EXTERN sl_quantity sl_format_seconds(double seconds); /* "12 ms", "3.5 hours", "40 years" */
