/* Splits text into lines, comments and cells, and classifies the cells. */
#include "io/text_lines.h"

#include "support/arithmetic.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* Only this many characters of a cell are classified. A double has at most 309 integer digits. */
enum { MAX_CLASSIFIED_LENGTH = 400 };

static int is_space(unsigned char character) {
    return character == ' ';
}

void sl_open_splitter(sl_cell_splitter *splitter, char separator) {
    *splitter = (sl_cell_splitter){.separator = separator};
    csv_init(&splitter->parser, CSV_APPEND_NULL | CSV_EMPTY_IS_NULL);
    csv_set_delim(&splitter->parser, (unsigned char)separator);
    if (separator == '\t')
        csv_set_space_func(&splitter->parser, is_space);
}

void sl_close_splitter(sl_cell_splitter *splitter) {
    csv_free(&splitter->parser);
}

typedef struct split_state {
    sl_cell_visitor *visit;
    void *context;
    size_t cell_count;
    bool merges_separators;
} split_state;

/* `text` is NULL for an empty cell without quotes. */
static void forward_cell(void *text, size_t length, void *context) {
    split_state *state = context;
    char empty[1] = "";
    if (text || !state->merges_separators)
        state->visit(state->context, state->cell_count++, text ? text : empty, length);
}

size_t sl_split_cells(sl_cell_splitter *splitter, sl_text_span cells, sl_cell_visitor *visit,
                      void *context) {
    split_state state = {visit, context, 0, splitter->separator == ' '};
    const size_t length = (size_t)(cells.end - cells.start);
    /* Aligned columns are mostly spaces; passing one space per run to libcsv is faster. */
    const bool skips_spaces = state.merges_separators && !memchr(cells.start, '"', length);
    while (cells.start < cells.end && !splitter->is_out_of_memory) {
        while (skips_spaces && cells.end - cells.start > 1 && *cells.start == ' ')
            cells.start++;
        const size_t remaining = (size_t)(cells.end - cells.start);
        const char *space = skips_spaces ? memchr(cells.start, ' ', remaining) : NULL;
        const size_t chunk_length = space ? (size_t)(space + 1 - cells.start) : remaining;
        splitter->is_out_of_memory = csv_parse(&splitter->parser, cells.start, chunk_length,
                                               forward_cell, NULL, &state) != chunk_length;
        cells.start += chunk_length;
    }
    if (!splitter->is_out_of_memory)
        csv_fini(&splitter->parser, forward_cell, NULL, &state);
    return state.cell_count;
}

bool sl_contains_only(sl_text_span span, const char *set) {
    while (span.start < span.end && strchr(set, *span.start))
        span.start++;
    return span.start == span.end;
}

size_t sl_get_line_number(const char *text, const char *position) {
    size_t line_number = 1;
    for (; text < position; text++)
        line_number += *text == '\n' || (*text == '\r' && text[1] != '\n');
    return line_number;
}

bool sl_is_missing_value(const char *text, size_t length) {
    static const char *const spellings[] = {"na", "nan", "-nan", "n/a", "<na>", "null", "none"};
    for (size_t i = 0;
         length && !isdigit((unsigned char)text[length - 1]) && i < SL_LENGTH(spellings); i++)
        if (length == strlen(spellings[i]) && !strncasecmp(text, spellings[i], length))
            return true;
    return length == 0;
}

void sl_normalize_number(char *text, size_t length, bool allows_decimal_comma) {
    for (size_t i = 0; i + 1 < length; i++) {
        if (text[i] == ',' && allows_decimal_comma && isdigit((unsigned char)text[i + 1]))
            text[i] = '.';
        else if ((text[i] == 'D' || text[i] == 'd') && (text[i + 1] == '+' || text[i + 1] == '-'))
            text[i] = 'e';
    }
}

static bool has_lowercase(const char *text, size_t length) {
    while (length && !islower((unsigned char)text[length - 1]))
        length--;
    return length > 0;
}

sl_cell_kind sl_classify_cell(const char *text, size_t length, bool allows_decimal_comma,
                              double *number) {
    if (sl_is_missing_value(text, length))
        return length ? SL_CELL_MISSING : SL_CELL_EMPTY;
    char copy[MAX_CLASSIFIED_LENGTH + 1], *end = NULL;
    length = sl_min(length, MAX_CLASSIFIED_LENGTH);
    *(char *)mempcpy(copy, text, length) = '\0';
    sl_normalize_number(copy, length, allows_decimal_comma);
    *number = strtod(copy, &end);
    if (!*end)
        return SL_CELL_NUMBER;
    if (*copy == '#')
        return has_lowercase(copy, length) ? SL_CELL_TEXT : SL_CELL_INVALID;
    /* Dates, times and ranges are text; digits with other punctuation are a formatted number. */
    bool has_digit = false;
    for (size_t i = 0; i < length; i++) {
        if (isalpha((unsigned char)copy[i]) || copy[i] == ':' || copy[i] == '/' ||
            (copy[i] == '-' && i && isdigit((unsigned char)copy[i - 1])))
            return SL_CELL_TEXT;
        has_digit |= isdigit((unsigned char)copy[i]) != 0;
    }
    /* A non-ASCII word may end with digits, but does not start with one. */
    return has_digit && (isascii(*copy) || end != copy) ? SL_CELL_INVALID : SL_CELL_TEXT;
}

typedef struct summary_state {
    sl_line_summary summary;
    bool allows_decimal_comma;
} summary_state;

static void add_to_summary(void *context, size_t index, char *text, size_t length) {
    summary_state *state = context;
    sl_line_summary *summary = &state->summary;
    double number = 0;
    const sl_cell_kind kind = sl_classify_cell(text, length, state->allows_decimal_comma, &number);
    if (index == 0) {
        summary->first_kind = kind;
        snprintf(summary->first_text, sizeof summary->first_text, "%s", text);
    }
    if (kind != SL_CELL_EMPTY)
        summary->width = index + 1;
    summary->leading_empty_count += summary->width == 0;
    const size_t previous_count = summary->kind_counts[kind]++;
    if (kind != SL_CELL_NUMBER)
        return;
    const double step = number - summary->last_number;
    if (previous_count == 0)
        summary->first_number = number;
    else
        summary->is_progression =
            previous_count == 1 ? step > 0 : summary->is_progression && step == summary->step;
    summary->step = step;
    summary->last_number = number;
}

sl_line_summary sl_summarize_line(sl_cell_splitter *splitter, sl_text_span cells) {
    summary_state state = {.allows_decimal_comma = splitter->separator != ','};
    const size_t cell_count = sl_split_cells(splitter, cells, add_to_summary, &state);
    state.summary.cell_count = cell_count;
    return state.summary;
}

static bool is_padding(char character, char separator) {
    return (character == ' ' || character == '\t') && character != separator;
}

/* The part of the current cell that precedes `position`, without padding. */
static sl_text_span get_cell_prefix(const char *line_start, const char *position, char separator) {
    sl_text_span prefix = {position, position};
    while (prefix.start > line_start && prefix.start[-1] != separator &&
           position - prefix.start < MAX_CLASSIFIED_LENGTH)
        prefix.start--;
    while (prefix.start < prefix.end &&
           (is_padding(*prefix.start, separator) || *prefix.start == '"'))
        prefix.start++;
    while (prefix.start < prefix.end &&
           (is_padding(prefix.end[-1], separator) || prefix.end[-1] == '"'))
        prefix.end--;
    return prefix;
}

/* The position after the quoted cell that opens at `quote`. A quote that does not enclose a whole
 * cell is an ordinary character. */
static const char *skip_quoted_cell(const char *line_start, const char *quote, char separator) {
    const char *padding_start = quote;
    while (padding_start > line_start && is_padding(padding_start[-1], separator))
        padding_start--;
    if (padding_start > line_start && padding_start[-1] != separator)
        return quote + 1;
    const char *closing_quote = strchr(quote + 1, '"');
    while (closing_quote && closing_quote[1] == '"')
        closing_quote = strchr(closing_quote + 2, '"');
    if (!closing_quote)
        return quote + 1;
    const char *padding_end = closing_quote + 1;
    while (is_padding(*padding_end, separator))
        padding_end++;
    return *padding_end == separator || strchr("#\r\n", *padding_end) ? closing_quote + 1
                                                                      : quote + 1;
}

/* Whether a '#' at the start of a cell can begin a spreadsheet error value, such as #N/A, #NV or
 * #####. It cannot in "# note" or in the commented-out row "#3,1,2", nor in "#note" if the
 * separator is a space. */
static bool may_be_error_cell(const char *hash, char separator) {
    if (hash[1] == separator)
        return separator != ' ';
    if (strchr(" \t\r\n0123456789+-.", hash[1]))
        return false;
    return separator != ' ' || !has_lowercase(hash, strcspn(hash, " \r\n"));
}

static bool is_comment_start(sl_cell_splitter *splitter, const char *line_start, const char *hash) {
    const char separator = splitter->separator;
    const sl_text_span prefix = get_cell_prefix(line_start, hash, separator);
    if (prefix.start < prefix.end) { /* In a label such as "run #1", '#' is text. */
        const sl_cell_kind kind = sl_classify_cell(
            prefix.start, (size_t)(prefix.end - prefix.start), separator != ',', &(double){0});
        return kind == SL_CELL_NUMBER || kind == SL_CELL_MISSING;
    }
    if (!may_be_error_cell(hash, separator))
        return true;
    const char blanks[] = {' ', separator == '\t' ? ' ' : '\t', 0};
    if (!sl_contains_only((sl_text_span){line_start, hash}, blanks))
        return false;
    const sl_line_summary line =
        sl_summarize_line(splitter, (sl_text_span){hash, hash + strcspn(hash, "\r\n")});
    const bool is_first_text = line.first_kind == SL_CELL_TEXT;
    return line.cell_count < 2 || line.kind_counts[SL_CELL_TEXT] > is_first_text ||
           (is_first_text && line.width == 1);
}

sl_text_line sl_scan_line(sl_cell_splitter *splitter, const char *start) {
    const char *position = start + strcspn(start, "\"#\r\n");
    while (*position == '"' || (*position == '#' && !is_comment_start(splitter, start, position))) {
        position = *position == '"' ? skip_quoted_cell(start, position, splitter->separator)
                                    : position + 1;
        position += strcspn(position, "\"#\r\n");
    }
    sl_text_line line = {{start, position}, position, NULL};
    if (*position == '#')
        line.end += strcspn(position, "\r\n");
    line.next = line.end + (*line.end != '\0') + (line.end[0] == '\r' && line.end[1] == '\n');
    while (line.cells.end > start &&
           (line.cells.end[-1] == ' ' || is_padding(line.cells.end[-1], splitter->separator)))
        line.cells.end--;
    if (*position == '#' && sl_contains_only(line.cells, " \t"))
        line.cells.end = start;
    return line;
}

const char *sl_find_cell(sl_text_span cells, char separator, size_t index) {
    const char *position = cells.start;
    for (;; index--) {
        while (separator == ' ' && position < cells.end && *position == ' ')
            position++;
        if (index == 0)
            return position;
        while (position < cells.end && *position != separator)
            position = *position == '"' ? skip_quoted_cell(cells.start, position, separator)
                                        : position + 1;
        if (position >= cells.end)
            return cells.end;
        position++;
    }
}
