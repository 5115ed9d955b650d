/* Detects the separator from the last lines of the text, which are data rows and not titles. */
#include "io/text_dialect.h"

#include "support/error.h"

#include <string.h>

/* In order of precedence. */
static const char SEPARATORS[] = "\t;,| ";

/* If none of this many last lines is a numeric row, the last line becomes the reference row, and
 * the parser rejects it later. */
enum { MAX_SCANNED_LINES = 16 };

/* The result of splitting a line at a candidate separator, from worst to best. */
typedef enum match_level { NO_MATCH, MULTIPLE_CELLS, LABEL_AND_NUMBERS, ALL_NUMBERS } match_level;

char sl_get_declared_separator(const char *text) {
    text += *text == '"';
    const size_t length = strlen("sep=");
    return (char)(strncasecmp(text, "sep=", length) != 0 || !strchr(SEPARATORS, text[length])
                      ? 0
                      : text[length]);
}

static match_level get_match_level(const sl_line_summary *line) {
    const size_t non_numeric_count =
        line->kind_counts[SL_CELL_TEXT] + line->kind_counts[SL_CELL_INVALID];
    if (line->cell_count < 2)
        return NO_MATCH;
    if (non_numeric_count == 0)
        return ALL_NUMBERS;
    return non_numeric_count == 1 && line->first_kind == SL_CELL_TEXT && line->width > 1
               ? LABEL_AND_NUMBERS
               : MULTIPLE_CELLS;
}

/* Selects the separator in `candidates` with the highest match level for the line at `start`. The
 * last candidate is the default. */
static sortlab_status select_line_separator(sl_text_dialect *dialect, const char *start,
                                            const char *candidates, match_level *best_level,
                                            sortlab_error *error) {
    *best_level = NO_MATCH;
    for (; *candidates; candidates++) {
        sl_cell_splitter splitter;
        sl_open_splitter(&splitter, *candidates);
        const sl_line_summary line =
            sl_summarize_line(&splitter, sl_scan_line(&splitter, start).cells);
        sl_close_splitter(&splitter);
        if (splitter.is_out_of_memory)
            return SL_OUT_OF_MEMORY(error);
        const match_level level = get_match_level(&line);
        if (level > *best_level || *best_level == NO_MATCH) {
            *dialect = (sl_text_dialect){*candidates, start, line};
            *best_level = level;
        }
        if (level == ALL_NUMBERS)
            break;
    }
    return SORTLAB_OK;
}

sortlab_status sl_detect_text_dialect(sl_text_dialect *dialect, const char *text,
                                      sl_decimal_mark decimal_mark, sortlab_error *error) {
    const char declared_separator[] = {sl_get_declared_separator(text), 0};
    const char *candidates = *declared_separator                ? declared_separator
                             : decimal_mark == SL_DECIMAL_COMMA ? "\t;| "
                                                                : SEPARATORS;
    *dialect = (sl_text_dialect){.separator = ' '};
    const char *start = text + strlen(text);
    for (int scanned_count = 0; start > text && scanned_count < MAX_SCANNED_LINES;) {
        const char *end = start--;
        while (start > text && start[-1] != '\n' && start[-1] != '\r')
            start--;
        const char *content = start + strspn(start, "\t;,| \"");
        if (start[strspn(start, " \t")] == '#' || content >= end || strchr("\r\n", *content))
            continue;
        sl_text_dialect candidate;
        match_level level = NO_MATCH;
        SL_TRY(select_line_separator(&candidate, start, candidates, &level, error));
        /* A last line with one number may be a truncated row, so a full row above overrides it. */
        const bool has_number = dialect->reference_row.kind_counts[SL_CELL_NUMBER] > 0;
        const bool is_row = level >= (has_number ? ALL_NUMBERS : LABEL_AND_NUMBERS);
        if (is_row || scanned_count++ == 0)
            *dialect = candidate;
        if (is_row ||
            (level == MULTIPLE_CELLS && candidate.reference_row.kind_counts[SL_CELL_NUMBER]) ||
            candidate.reference_row.kind_counts[SL_CELL_INVALID])
            break;
    }
    return SORTLAB_OK;
}
