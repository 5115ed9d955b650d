/* The structure of a text matrix: its separator, preamble, rows and index columns. */
#pragma once

#include "io/text_dialect.h"
#include "io/text_lines.h"
#include "sortlab/status.h"
#include "sortlab/values.h"

#include <stdint.h>

typedef enum sl_presence { SL_DETECT_PRESENCE, SL_PRESENT, SL_ABSENT } sl_presence;

/* Overrides for the detection. The zero value detects everything. */
typedef struct sl_text_options {
    bool has_type;
    sortlab_value_type type;
    sl_presence header, index;
    sl_decimal_mark decimal_mark;
    /* The minimum number of value columns, even if they are empty in every row. */
    uint64_t min_column_count;
} sl_text_options;

/* Flags for the sl_text_options fields that would resolve an ambiguous file. */
enum { SL_AMBIGUOUS_HEADER = 1, SL_AMBIGUOUS_INDEX = 2, SL_AMBIGUOUS_DECIMAL_MARK = 4 };

typedef struct sl_text_layout {
    char separator; /* A space matches a run of spaces. */
    bool has_space_after_separator;
    const char *line_end;

    /* Pointers into the text. All are NULL in a matrix that was not read from text. */
    const char *text;
    sl_text_span preamble;      /* Titles, comments and headers, before the first row. */
    const char *title, *header; /* The first title line and the first header line, if any. */
    sl_text_span *rows;         /* Each row's cells. The text between rows holds the comments. */
    uint64_t row_count, trailing_empty_row_count;

    /* A row is index columns, value columns, and then columns that are empty in every row. */
    size_t index_column_count, value_column_count, empty_column_count;

    /* The notation of the values; set by the parser. */
    bool has_decimal_comma;
    bool is_integral; /* The type is double only because of missing values. */
    char missing_value[8];

    /* SL_AMBIGUOUS_* flags; also set by a failure that an option would resolve. */
    unsigned ambiguities;
} sl_text_layout;

static inline sl_text_layout sl_get_default_text_layout(void) {
    return (sl_text_layout){.separator = ' ', .line_end = "\n", .missing_value = "nan"};
}

/* Sets every field except the notation of the values. Free `rows` even after a failure. */
sortlab_status sl_detect_text_layout(sl_text_layout *layout, const char *text, const char *name,
                                     sl_text_options options, sortlab_error *error);
