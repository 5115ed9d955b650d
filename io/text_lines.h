/* The lexer of text matrices: lines, comments and cells. libcsv splits the cells. */
#pragma once

#include <csv.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct sl_text_span {
    const char *start, *end;
} sl_text_span;

typedef struct sl_text_line {
    sl_text_span cells; /* Without any comment. A quoted cell may hold line breaks. */
    const char *end;    /* The line break. */
    const char *next;   /* The next line, or the terminating NUL. */
} sl_text_line;

typedef enum sl_cell_kind {
    SL_CELL_EMPTY,
    SL_CELL_MISSING, /* NA, nan, ... */
    SL_CELL_NUMBER,
    SL_CELL_INVALID, /* A malformed number: a spreadsheet error value, "1 200" or "5%". */
    SL_CELL_TEXT,
    SL_CELL_KIND_COUNT
} sl_cell_kind;

/* `text` is NUL-terminated, and the visitor may modify it. */
typedef void sl_cell_visitor(void *context, size_t index, char *text, size_t length);

/* Not thread-safe: each thread needs a separate splitter. */
typedef struct sl_cell_splitter {
    struct csv_parser parser;
    char separator; /* A space matches a run of spaces. */
    bool is_out_of_memory;
} sl_cell_splitter;

void sl_open_splitter(sl_cell_splitter *splitter, char separator);
void sl_close_splitter(sl_cell_splitter *splitter);

/* Visits the cells in order, and returns their count. */
size_t sl_split_cells(sl_cell_splitter *splitter, sl_text_span cells, sl_cell_visitor *visit,
                      void *context);

/* Finds the end of the line that begins at `start`, and of its cells. */
sl_text_line sl_scan_line(sl_cell_splitter *splitter, const char *start);

/* The start of cell `index`, or cells.end. */
const char *sl_find_cell(sl_text_span cells, char separator, size_t index);

/* Whether the span has only characters of `set`. */
bool sl_contains_only(sl_text_span span, const char *set);

/* The 1-based number of the line of `text` that holds `position`. */
size_t sl_get_line_number(const char *text, const char *position);

/* Whether the cell is empty, or a placeholder such as NA, nan or null. */
bool sl_is_missing_value(const char *text, size_t length);

/* Rewrites a decimal comma, if allowed, and Fortran's exponent letter D as strtod expects them. */
void sl_normalize_number(char *text, size_t length, bool allows_decimal_comma);

/* Classifies a cell. Sets `*number` if the result is SL_CELL_NUMBER. */
sl_cell_kind sl_classify_cell(const char *text, size_t length, bool allows_decimal_comma,
                              double *number);

/* The cell statistics of one line, from which the layout is detected. */
typedef struct sl_line_summary {
    size_t cell_count;
    size_t width;               /* One past the index of the last nonempty cell. */
    size_t leading_empty_count; /* The number of empty cells before the first nonempty one. */
    size_t kind_counts[SL_CELL_KIND_COUNT];
    sl_cell_kind first_kind;
    char first_text[16];
    double first_number, last_number, step;
    bool is_progression; /* The numbers increase by the constant `step`. */
} sl_line_summary;

sl_line_summary sl_summarize_line(sl_cell_splitter *splitter, sl_text_span cells);
