/* Separates the data rows of a text matrix from its titles, header and index columns. A line that
 * could be a row with a typo is classified as a row, so that the parser rejects it. */
#include "io/text_layout.h"

#include "support/arithmetic.h"
#include "support/error.h"
#include "support/memory.h"

#include <stdlib.h>
#include <string.h>

/* The first column is a row counter if it increments from 0 or 1 over this many rows, or all
 * rows. */
enum { MAX_COUNTER_ROWS = 16 };

typedef struct layout_detector {
    sl_text_layout *layout;
    sl_text_options options;
    sl_text_dialect dialect;
    sl_cell_splitter splitter;
    sl_line_summary header, first_row;
    /* The last title line, if it names every column but the first, as R writes it. */
    const char *short_header;
} layout_detector;

typedef enum line_role { TITLE_LINE, HEADER_LINE, ROW_LINE } line_role;

static size_t count_numeric_cells(const sl_line_summary *line) {
    return line->kind_counts[SL_CELL_NUMBER] + line->kind_counts[SL_CELL_INVALID];
}

/* pandas writes the default column names 0, 1, ... after an empty name for the index. */
static bool is_numbered_header(const sl_line_summary *line, const sl_line_summary *reference_row) {
    return line->first_kind == SL_CELL_EMPTY && reference_row->first_kind != SL_CELL_EMPTY &&
           line->kind_counts[SL_CELL_NUMBER] + 1 == line->width &&
           (reference_row->first_kind == SL_CELL_TEXT ||
            (line->is_progression && line->first_number == 0 && line->step == 1));
}

static line_role classify_line(const layout_detector *self, const sl_line_summary *line) {
    const sl_line_summary *reference_row = &self->dialect.reference_row;
    const size_t text_count = line->kind_counts[SL_CELL_TEXT],
                 numeric_count = count_numeric_cells(line);
    const bool has_header = self->layout->header != NULL;
    const bool starts_with_text = line->first_kind == SL_CELL_TEXT;
    const bool spans_columns = line->cell_count >= reference_row->width &&
                               line->width <= reference_row->cell_count &&
                               line->width >= sl_min(reference_row->cell_count, 2);
    if (spans_columns && !has_header && self->options.header == SL_PRESENT)
        return HEADER_LINE;
    if (text_count == 0)
        return !has_header && self->options.header != SL_ABSENT &&
                       is_numbered_header(line, reference_row)
                   ? HEADER_LINE
                   : ROW_LINE;
    if (text_count == 1 && starts_with_text && reference_row->first_kind == SL_CELL_TEXT &&
        line->cell_count >= reference_row->width && line->width <= reference_row->cell_count &&
        (line->width > 1 || has_header))
        return ROW_LINE;
    if (numeric_count == 0 && spans_columns)
        return self->options.header == SL_ABSENT ? ROW_LINE : HEADER_LINE;
    if (numeric_count == 0)
        return TITLE_LINE;
    const bool is_mostly_text =
        text_count > numeric_count ||
        (line->width != reference_row->width && (starts_with_text || text_count == numeric_count));
    /* If the first cell is empty (an unnamed index), numeric cells are column names. */
    if (is_mostly_text && spans_columns && line->first_kind == SL_CELL_EMPTY)
        return HEADER_LINE;
    return is_mostly_text && !has_header ? TITLE_LINE : ROW_LINE;
}

/* Returns the start of the first row. */
static const char *scan_preamble(layout_detector *self, const char *position) {
    sl_text_layout *layout = self->layout;
    /* The first of the empty rows directly above `position`. */
    const char *empty_rows_start = NULL;
    for (sl_text_line line; *position; position = line.next) {
        line = sl_scan_line(&self->splitter, position);
        const sl_line_summary summary = sl_summarize_line(&self->splitter, line.cells);
        if (summary.width == 0) {
            empty_rows_start =
                empty_rows_start || summary.cell_count == 0 ? empty_rows_start : position;
            continue;
        }
        const bool is_declaration =
            position == layout->preamble.start && sl_get_declared_separator(position);
        const line_role role = is_declaration ? TITLE_LINE
                               : line.end > self->dialect.reference_row_start
                                   ? ROW_LINE
                                   : classify_line(self, &summary);
        if (role == ROW_LINE) {
            self->first_row = summary;
            return empty_rows_start && (layout->header || !layout->title) ? empty_rows_start
                                                                          : position;
        }
        empty_rows_start = NULL;
        self->short_header =
            summary.kind_counts[SL_CELL_TEXT] == summary.cell_count &&
                    summary.cell_count + 1 == self->dialect.reference_row.cell_count
                ? position
                : NULL;
        if (role == HEADER_LINE && !layout->header) {
            layout->header = position;
            self->header = summary;
        }
        if (role == TITLE_LINE && !layout->title && !is_declaration)
            layout->title = position;
    }
    return position;
}

static bool is_empty_row(sl_text_span cells, char separator) {
    const char characters[] = {separator, ' ', '"', 0};
    return sl_contains_only(cells, characters);
}

static sortlab_status collect_rows(layout_detector *self, const char *position, const char *name,
                                   sortlab_error *error) {
    sl_text_layout *layout = self->layout;
    size_t capacity = 0;
    for (sl_text_line line; *position; position = line.next) {
        line = sl_scan_line(&self->splitter, position);
        if (line.cells.start == line.cells.end)
            continue;
        if (layout->row_count == capacity) {
            capacity = 2 * capacity + 1024;
            SL_TRY(sl_check_memory((double)(capacity * sizeof *layout->rows), name,
                                   "save it as .npy", error));
            sl_text_span *rows = reallocarray(layout->rows, capacity, sizeof *rows);
            if (!rows)
                return SL_OUT_OF_MEMORY(error);
            layout->rows = rows;
        }
        layout->rows[layout->row_count++] = line.cells;
    }
    for (;
         layout->row_count && is_empty_row(layout->rows[layout->row_count - 1], layout->separator);
         layout->row_count--)
        layout->trailing_empty_row_count++;
    return layout->row_count ? SORTLAB_OK : SL_FAIL(error, SORTLAB_INVALID, "%s has no rows", name);
}

static sl_line_summary summarize_first_cell(layout_detector *self, size_t row_index) {
    const sl_text_span row = self->layout->rows[row_index];
    return sl_summarize_line(
        &self->splitter, (sl_text_span){row.start, sl_find_cell(row, self->layout->separator, 1)});
}

/* Whether the first column holds labels. If it has any number, it is more likely a value column
 * with placeholders such as "?". */
static bool has_label_column(layout_detector *self) {
    bool has_labels = self->first_row.first_kind == SL_CELL_TEXT &&
                      self->dialect.reference_row.first_kind == SL_CELL_TEXT;
    for (size_t i = 0; has_labels && i < self->layout->row_count; i++)
        has_labels = summarize_first_cell(self, i).first_kind != SL_CELL_NUMBER;
    return has_labels;
}

static bool has_counter_column(layout_detector *self) {
    const sl_text_layout *layout = self->layout;
    const double first = self->first_row.first_number;
    for (size_t i = 0; i < sl_min(layout->row_count, MAX_COUNTER_ROWS); i++) {
        const sl_line_summary cell = summarize_first_cell(self, i);
        if (cell.first_kind != SL_CELL_NUMBER || cell.first_number != first + (double)i)
            return false;
    }
    return layout->row_count > 1 && (first == 0 || first == 1);
}

static bool is_index_name(const char *name) {
    static const char *const names[] = {"id",    "idx", "index", "row", "name",
                                        "label", "no",  "no.",   "nr",  "Unnamed: 0"};
    for (size_t i = 0; i < SL_LENGTH(names); i++)
        if (!strcasecmp(name, names[i]))
            return true;
    return false;
}

static size_t count_index_columns(layout_detector *self) {
    sl_text_layout *layout = self->layout;
    if (self->options.index == SL_ABSENT || self->first_row.cell_count < 2)
        return 0;
    if (self->header.leading_empty_count)
        return sl_min(self->header.leading_empty_count, self->first_row.cell_count - 1);
    if (self->options.index == SL_PRESENT || is_index_name(self->header.first_text) ||
        has_label_column(self))
        return 1;
    const bool has_counter = has_counter_column(self);
    if (self->short_header && self->options.header != SL_ABSENT && !layout->header &&
        ((*self->short_header == '"' && *layout->rows->start == '"') ||
         (has_counter && layout->row_count > 2))) {
        layout->header = self->short_header;
        layout->title = layout->title == self->short_header ? NULL : layout->title;
        return 1;
    }
    if (has_counter && (layout->row_count > 2 || layout->header || self->short_header))
        layout->ambiguities |= SL_AMBIGUOUS_INDEX;
    return 0;
}

// NOLINTNEXTLINE(readability-non-const-parameter): sl_cell_visitor fixes the signature.
static void extend_width(void *context, size_t index, char *text, size_t length) {
    (void)text;
    size_t *width = context;
    *width = length ? sl_max(*width, index + 1) : *width;
}

/* Trailing columns that are empty in the header and in every row are not value columns. */
static void count_columns(layout_detector *self) {
    sl_text_layout *layout = self->layout;
    const size_t cell_count = self->first_row.cell_count;
    const size_t index_count = layout->index_column_count = count_index_columns(self);
    size_t width =
        sl_max(self->header.width, index_count + sl_max(self->options.min_column_count, 1));
    for (size_t i = 0; i < layout->row_count && width < cell_count; i++)
        sl_split_cells(&self->splitter, layout->rows[i], extend_width, &width);
    width = sl_min(width, cell_count);
    layout->value_column_count = width - index_count;
    layout->empty_column_count = cell_count - width;
}

static bool may_be_header(const layout_detector *self) {
    const sl_line_summary *row = &self->first_row;
    if (self->options.header != SL_DETECT_PRESENCE || self->layout->header ||
        self->layout->row_count < 2)
        return false;
    return row->is_progression && (row->step == 1 || row->kind_counts[SL_CELL_NUMBER] > 2);
}

static sortlab_status detect_structure(layout_detector *self, const char *start, const char *name,
                                       sortlab_error *error) {
    sl_text_layout *layout = self->layout;
    layout->preamble.start = start;
    layout->preamble.end = scan_preamble(self, start);
    SL_TRY(collect_rows(self, layout->preamble.end, name, error));
    count_columns(self);
    if (may_be_header(self))
        layout->ambiguities |= SL_AMBIGUOUS_HEADER;
    const sl_text_span first_row = layout->rows[0];
    const char *second_cell = sl_find_cell(first_row, layout->separator, 1);
    layout->has_space_after_separator =
        strchr(",;", layout->separator) && second_cell < first_row.end && *second_cell == ' ';
    if (!strncmp(first_row.end + strcspn(first_row.end, "\r\n"), "\r\n", 2))
        layout->line_end = "\r\n";
    return SORTLAB_OK;
}

sortlab_status sl_detect_text_layout(sl_text_layout *layout, const char *text, const char *name,
                                     sl_text_options options, sortlab_error *error) {
    static const char BYTE_ORDER_MARK[] = "\xEF\xBB\xBF";
    const size_t mark_length = strlen(BYTE_ORDER_MARK);
    const char *start = strncmp(text, BYTE_ORDER_MARK, mark_length) ? text : text + mark_length;
    *layout = sl_get_default_text_layout();
    layout->text = text;
    layout_detector self = {layout, .options = options};
    SL_TRY(sl_detect_text_dialect(&self.dialect, start, options.decimal_mark, error));
    if (!self.dialect.reference_row_start)
        return SL_FAIL(error, SORTLAB_INVALID, "%s has no rows of numbers", name);
    layout->separator = self.dialect.separator;
    sl_open_splitter(&self.splitter, layout->separator);
    const sortlab_status status = detect_structure(&self, start, name, error);
    sl_close_splitter(&self.splitter);
    return self.splitter.is_out_of_memory ? SL_OUT_OF_MEMORY(error) : status;
}
