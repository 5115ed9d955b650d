/* Reads a table with a header row, one comparator per row, and optional layer and index columns. */
#include "networks/formats/labels.h"
#include "networks/formats/readers.h"
#include "support/arithmetic.h"

enum { MAX_COLUMNS = 8 };

typedef struct table_row {
    sl_token cells[MAX_COLUMNS];
    size_t cell_count, number_count;
} table_row;

/* A leading comma is an empty cell, as in the heading of the index column that pandas writes. */
static table_row read_row(sl_tokenizer *tokenizer) {
    table_row row = {0};
    for (sl_token token = sl_read_non_newline_token(tokenizer); !sl_is_line_end(token);
         token = sl_read_token(tokenizer)) {
        if (token.kind == SL_TOKEN_COMMA && row.cell_count)
            continue;
        if (row.cell_count < MAX_COLUMNS)
            row.cells[row.cell_count] = token;
        row.cell_count++;
        row.number_count += token.kind == SL_TOKEN_NUMBER;
    }
    return row;
}

static bool is_index_heading(sl_token token) {
    static const char *const headings[] = {"id", "index", "idx", "no", "nr", "comparator"};
    return token.kind == SL_TOKEN_COMMA ||
           sl_token_equals_any(token, headings, SL_LENGTH(headings));
}

static bool is_second_wire_heading(sl_token token) {
    static const char *const headings[] = {"high", "hi", "max", "upper", "second", "to", "j", "b"};
    return sl_token_equals_any(token, headings, SL_LENGTH(headings));
}

sortlab_status sl_try_read_table(sl_listing *listing, sl_tokenizer tokenizer) {
    const table_row header = read_row(&tokenizer);
    if (header.cell_count < 2 || header.cell_count > MAX_COLUMNS || header.number_count)
        return SORTLAB_OK;
    size_t wire_columns[MAX_COLUMNS], wire_column_count = 0, layer_column = MAX_COLUMNS;
    for (size_t column = 0; column < header.cell_count; column++) {
        const sl_token heading = header.cells[column];
        if (sl_is_layer_keyword(heading) || sl_token_equals(heading, "depth"))
            layer_column = column;
        else if (!is_index_heading(heading))
            wire_columns[wire_column_count++] = column;
    }
    table_row row = read_row(&tokenizer);
    const bool is_swapped = wire_column_count == 2 &&
                            is_second_wire_heading(header.cells[wire_columns[0]]) &&
                            !is_second_wire_heading(header.cells[wire_columns[1]]);
    /* A table of only wire columns, in min, max order, is left to sl_read_pairs. */
    const bool has_only_wire_columns = wire_column_count == header.cell_count ||
                                       (header.cell_count == 2 && layer_column == MAX_COLUMNS);
    if ((has_only_wire_columns && !is_swapped) || row.number_count != header.cell_count)
        return SORTLAB_OK;
    listing->read_info.format = "table";
    if (wire_column_count != 2)
        return SL_FAIL_AT_LINE(
            listing, header.cells->line,
            "expected 2 wire columns besides the layer and index columns, not %zu",
            wire_column_count);
    listing->has_layers = layer_column < MAX_COLUMNS;
    for (uint32_t previous_layer = 0; row.cell_count; row = read_row(&tokenizer)) {
        if (row.cell_count == 1 && row.cells->kind == SL_TOKEN_COMMA)
            continue;
        const uint32_t line = row.cells->line;
        if (row.cell_count != header.cell_count || row.number_count != row.cell_count)
            return SL_FAIL_AT_LINE(listing, line,
                                   "expected %zu non-negative integers, one for each column",
                                   header.cell_count);
        const uint32_t layer = listing->has_layers ? row.cells[layer_column].number : 0;
        if (layer < previous_layer)
            return SL_FAIL_AT_LINE(listing, line,
                                   "layer %u follows layer %u; order the rows by layer", layer,
                                   previous_layer);
        previous_layer = layer;
        const sortlab_comparator comparator = {row.cells[wire_columns[is_swapped]].number,
                                               row.cells[wire_columns[!is_swapped]].number};
        SL_TRY(sl_append_listing_entry(listing, (sl_parsed_comparator){comparator, line, layer}));
    }
    return SORTLAB_OK;
}
