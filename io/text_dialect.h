/* Detection of the separator of a text matrix. */
#pragma once

#include "io/text_lines.h"
#include "sortlab/status.h"

typedef enum sl_decimal_mark {
    SL_DETECT_DECIMAL_MARK,
    SL_DECIMAL_POINT,
    SL_DECIMAL_COMMA
} sl_decimal_mark;

/* The separator that a first line such as "sep=;" declares, or 0. */
char sl_get_declared_separator(const char *text);

/* The separator of a text, and its last numeric line, against which other lines are classified. */
typedef struct sl_text_dialect {
    char separator;
    const char *reference_row_start; /* NULL if the text has only comments and empty lines. */
    sl_line_summary reference_row;
} sl_text_dialect;

sortlab_status sl_detect_text_dialect(sl_text_dialect *dialect, const char *text,
                                      sl_decimal_mark decimal_mark, sortlab_error *error);
