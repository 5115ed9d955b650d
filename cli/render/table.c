/* Buffers table cells, then aligns, quotes or escapes them for the output format. */
#include "cli/render/table.h"

#include "cli/framework/memory_check.h"
#include "cli/framework/messages.h"
#include "cli/framework/progress.h"
#include "support/arithmetic.h"

#include <assert.h>
#include <ctype.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

static void append_cell(cli_table *table, const char *format, va_list arguments) {
    if (table->cell_count == table->capacity) {
        table->capacity = 2 * table->capacity + 16;
        cli_check_available_memory(table->capacity * sizeof *table->cells);
        table->cells =
            cli_check_allocation(reallocarray(table->cells, table->capacity, sizeof *table->cells));
    }
    char *text = table->cells[table->cell_count++] = cli_vformat_string(format, arguments);
    table->last_cell_length = strlen(text);
    cli_check_available_memory(table->last_cell_length);
}

void cli_table_add_column(cli_table *table, const char *format, ...) {
    assert(table->cell_count == table->column_count);
    va_list arguments;
    va_start(arguments, format);
    append_cell(table, format, arguments);
    va_end(arguments);
    table->column_count++;
}

void cli_table_add_columns(cli_table *table, const char *headings) {
    while (*headings) {
        const size_t length = strcspn(headings, "|");
        cli_table_add_column(table, "%.*s", (int)length, headings);
        headings += length + (headings[length] == '|');
    }
}

void cli_table_add_cell(cli_table *table, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    append_cell(table, format, arguments);
    va_end(arguments);
}

void cli_table_append_to_cell(cli_table *table, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *suffix = cli_vformat_string(format, arguments),
         **cell = &table->cells[table->cell_count - 1];
    va_end(arguments);
    const size_t length = strlen(suffix);
    cli_check_available_memory(length);
    *cell = cli_check_allocation(realloc(*cell, table->last_cell_length + length + 1));
    memcpy(*cell + table->last_cell_length, suffix, length + 1);
    table->last_cell_length += length;
    free(suffix);
}

void cli_table_add_json_cell(cli_table *table, const json_t *value) {
    if (json_is_string(value))
        cli_table_add_cell(table, "%s", json_string_value(value));
    else if (json_is_number(value))
        cli_table_add_cell(table,
                           json_is_real(value) && json_real_value(value) < 1e6 ? "%.6g" : "%.0f",
                           json_number_value(value));
    else
        cli_table_add_cell(table, "%s",
                           json_is_true(value)    ? "yes"
                           : json_is_false(value) ? "no"
                                                  : "");
}

void cli_table_end_row(cli_table *table) {
    while (table->cell_count % table->column_count)
        cli_table_add_cell(table, "%s", "");
}

static bool is_number(const char *text) {
    char *end = NULL;
    strtod(text, &end);
    return end != text && !*end;
}

static void print_csv_cell(const char *text, FILE *stream) {
    /* Prevents CSV injection: a leading apostrophe stops a spreadsheet from evaluating the cell. */
    const bool is_formula = *text && strchr("=+-@\t\r", *text) && text[1] && !is_number(text);
    if (!is_formula && !strpbrk(text, ",;\t\"\r\n")) {
        fputs(text, stream);
        return;
    }
    fputs(is_formula ? "\"'" : "\"", stream);
    for (; *text; text++) {
        if (*text == '"')
            fputc('"', stream);
        fputc(*text, stream);
    }
    fputc('"', stream);
}

static void print_csv(const cli_table *table, FILE *stream) {
    for (size_t c = 0; c < table->column_count; c++)
        for (char *space = table->cells[c]; (space = strchr(space, ' '));)
            *space = '_';
    for (size_t i = 0; i < table->cell_count && !ferror(stream); i++) {
        print_csv_cell(table->cells[i], stream);
        fputc((i + 1) % table->column_count ? ',' : '\n', stream);
    }
}

static bool needs_escape(char c, bool is_markdown) {
    return is_markdown && strchr("\\|`*_<[&~$", c);
}

static size_t get_display_width(const char *text, bool is_markdown) {
    size_t width = 0;
    for (; *text; text++) /* UTF-8 continuation bytes have no width. */
        width += (size_t)((*text & 0xC0) != 0x80) + needs_escape(*text, is_markdown);
    return width;
}

void cli_print_text(const char *text, int format, FILE *stream) {
    const bool is_markdown = format == FORMAT_MARKDOWN;
    for (; *text; text++) {
        if (needs_escape(*text, is_markdown))
            fputc_unlocked('\\', stream);
        fputc_unlocked(iscntrl((unsigned char)*text) ? ' ' : *text, stream);
    }
}

typedef struct column_layout {
    size_t width;
    bool is_left_aligned;
} column_layout;

static void print_row(char *const *cells, const column_layout *layout, size_t column_count,
                      bool is_markdown, FILE *stream) {
    /* Padding is deferred until text follows, to avoid trailing spaces. */
    size_t pending_space_count = 0;
    for (size_t c = 0; c < column_count; c++) {
        const size_t padding = layout[c].width - get_display_width(cells[c], is_markdown);
        if (is_markdown) {
            fprintf(stream, "%*s|", (int)pending_space_count, "");
            pending_space_count = 1;
        }
        pending_space_count += layout[c].is_left_aligned ? 0 : padding;
        if (*cells[c]) {
            fprintf(stream, "%*s", (int)pending_space_count, "");
            cli_print_text(cells[c], is_markdown ? FORMAT_MARKDOWN : FORMAT_TABLE, stream);
            pending_space_count = 0;
        }
        pending_space_count += (layout[c].is_left_aligned ? padding : 0) + (is_markdown ? 1 : 2);
    }
    if (is_markdown)
        fprintf(stream, "%*s|", (int)pending_space_count, "");
    fputc('\n', stream);
}

static void print_markdown_rule(const column_layout *layout, size_t column_count, FILE *stream) {
    for (size_t c = 0; c < column_count; c++) {
        fputc('|', stream);
        for (size_t i = 0; i <= layout[c].width; i++)
            fputc('-', stream);
        fputc(layout[c].is_left_aligned ? '-' : ':', stream);
    }
    fputs("|\n", stream);
}

static void print_aligned_table(const cli_table *table, bool is_markdown, FILE *stream) {
    column_layout *layout = cli_check_allocation(calloc(table->column_count, sizeof *layout));
    for (size_t i = 0; i < table->cell_count; i++) {
        column_layout *column = &layout[i % table->column_count];
        column->width = sl_max(column->width, get_display_width(table->cells[i], is_markdown));
        column->is_left_aligned |=
            i >= table->column_count && !strchr("0123456789+-", *table->cells[i]);
    }
    for (size_t row_start = 0; row_start < table->cell_count && !ferror(stream);
         row_start += table->column_count) {
        print_row(table->cells + row_start, layout, table->column_count, is_markdown, stream);
        if (is_markdown && row_start == 0)
            print_markdown_rule(layout, table->column_count, stream);
    }
    free(layout);
}

void cli_table_print(cli_table *table, int format, FILE *stream) {
    assert(format != FORMAT_JSON && table->column_count &&
           table->cell_count % table->column_count == 0);
    cli_progress_end();
    if (format == FORMAT_CSV)
        print_csv(table, stream);
    else
        print_aligned_table(table, format == FORMAT_MARKDOWN, stream);
    for (size_t i = 0; i < table->cell_count; i++)
        free(table->cells[i]);
    free(table->cells);
    *table = (cli_table){0};
}

void cli_print_json(json_t *value, FILE *stream) {
    cli_progress_end();
    json_dumpf(cli_check_allocation(value), stream, JSON_INDENT(2) | JSON_REAL_PRECISION(15));
    fputc('\n', stream);
    json_decref(value);
}

json_t *cli_make_string_json(const char *text) {
    json_t *value = json_string(text);
    if (value)
        return value;
    char *ascii = cli_check_allocation(strdup(text));
    for (char *c = ascii; *c; c++)
        if (!isascii(*c))
            *c = '?';
    value = json_string(ascii);
    free(ascii);
    return value;
}
