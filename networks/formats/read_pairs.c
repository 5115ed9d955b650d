/* Reads the text formats that list pairs. They differ in pair syntax and in layer delimiters. */
#include "networks/formats/declared_counts.h"
#include "networks/formats/labels.h"
#include "networks/formats/readers.h"
#include "support/arithmetic.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_NESTING_DEPTH = 8, MAX_QUOTED_LENGTH = 40 };

typedef struct pair_reader {
    sl_listing *listing;
    sl_tokenizer tokenizer;
    sl_pair_syntax syntax;
    struct {
        sl_token opening_token;
        bool has_nested_lists;
    } bracket_stack[MAX_NESTING_DEPTH];
    int bracket_depth, first_pair_depth; /* The current depth, and that of the first pair. */
    uint32_t leaf_list_count;            /* Closed lists that held only pairs, or nothing. */
    uint32_t blank_line_count, last_content_line;
    bool blank_line_ends_layer, follows_blank_line;

    sl_line_label name_label;     /* The last name label. */
    size_t name_label_pair_index; /* The index of the first pair after it. */
    uint32_t layer_label_count, next_label_number;
    bool is_flat; /* The wires are one list, as in "pairs[] = {0,1, 1,2}". */
} pair_reader;

static sortlab_status report_unexpected_token(pair_reader *reader, sl_token token,
                                              const char *expected) {
    if (sl_is_line_end(token))
        return SL_FAIL_AT_LINE(reader->listing, token.line, "expected %s, but the %s ends",
                               expected, token.kind == SL_TOKEN_END ? "file" : "line");
    return SL_FAIL_AT_LINE(reader->listing, token.line, "expected %s, not '%.*s'", expected,
                           (int)sl_min((size_t)token.length, MAX_QUOTED_LENGTH), token.text);
}

static char get_closing_bracket(sl_token opening_token) {
    return (char)(*opening_token.text == '(' ? ')' : *opening_token.text == '[' ? ']' : '}');
}

/* Inside brackets, newlines are whitespace. */
static sl_token read_token_skipping_commas(pair_reader *reader) {
    sl_token token = sl_read_token(&reader->tokenizer);
    while (token.kind == SL_TOKEN_COMMA ||
           (token.kind == SL_TOKEN_NEWLINE && reader->bracket_depth))
        token = sl_read_token(&reader->tokenizer);
    return token;
}

static sortlab_status close_bracket(pair_reader *reader, sl_token token) {
    if (reader->bracket_depth == 0)
        return report_unexpected_token(reader, token, "a pair");
    const char expected[] = {
        '\'', get_closing_bracket(reader->bracket_stack[--reader->bracket_depth].opening_token),
        '\'', 0};
    return *token.text == expected[1] ? SORTLAB_OK
                                      : report_unexpected_token(reader, token, expected);
}

static sortlab_status close_pair(pair_reader *reader) {
    const sl_tokenizer pair_end = reader->tokenizer;
    const sl_token token = read_token_skipping_commas(reader);
    reader->is_flat |= reader->listing->entry_count == 0 && reader->bracket_depth == 1 &&
                       reader->name_label.is_initializer && token.kind == SL_TOKEN_NUMBER;
    if (!reader->is_flat)
        return close_bracket(reader, token);
    reader->tokenizer = pair_end;
    return SORTLAB_OK;
}

static sortlab_status read_pair(pair_reader *reader, sl_token first) {
    const sl_token_kind separator = sl_peek_token(reader->tokenizer).kind;
    const bool has_separator = separator == SL_TOKEN_COLON || separator == SL_TOKEN_DASH;
    sl_pair_syntax syntax = SL_UNDELIMITED_PAIR;
    if (has_separator) {
        sl_read_token(&reader->tokenizer);
        syntax = separator == SL_TOKEN_COLON ? SL_COLON_PAIR : SL_DASH_PAIR;
    } else if (reader->bracket_depth) {
        syntax = *reader->bracket_stack[reader->bracket_depth - 1].opening_token.text == '('
                     ? SL_PARENTHESIZED_PAIR
                     : SL_BRACKETED_PAIR;
    }
    const sl_token second =
        has_separator ? sl_read_token(&reader->tokenizer) : read_token_skipping_commas(reader);
    if (second.kind != SL_TOKEN_NUMBER)
        return report_unexpected_token(reader, second, "the second wire of a pair");
    if (sl_is_enclosed_pair(syntax))
        SL_TRY(close_pair(reader));
    if (reader->syntax == SL_NO_PAIR)
        reader->syntax = syntax, reader->first_pair_depth = reader->bracket_depth;
    if (syntax != reader->syntax &&
        !(sl_is_enclosed_pair(syntax) && sl_is_enclosed_pair(reader->syntax)))
        return SL_FAIL_AT_LINE(reader->listing, first.line,
                               "the pair %u, %u has a different syntax from the preceding pairs",
                               first.number, second.number);
    sl_parsed_comparator entry = {{first.number, second.number},
                                  first.line,
                                  reader->layer_label_count       ? reader->layer_label_count
                                  : syntax == SL_UNDELIMITED_PAIR ? reader->blank_line_count
                                                                  : reader->leaf_list_count};
    if (syntax == SL_COLON_PAIR && first.number > second.number) {
        entry.comparator = (sortlab_comparator){second.number, first.number};
        reader->listing->read_info.turned_pairs++;
    }
    return sl_append_listing_entry(reader->listing, entry);
}

/* Whether no wire occurs twice in the entries from index `start` to the end. */
static bool is_single_layer(const sl_listing *listing, size_t start) {
    uint8_t used_wires[SORTLAB_MOST_WIRES / 8 + 1] = {0};
    for (size_t i = 2 * start; i < 2 * listing->entry_count; i++) {
        const uint32_t wire =
            i % 2 ? listing->entries[i / 2].comparator.max : listing->entries[i / 2].comparator.min;
        if (used_wires[wire / 8] >> wire % 8 & 1)
            return false;
        used_wires[wire / 8] |= (uint8_t)(1 << wire % 8);
    }
    return true;
}

/* If a file has several definitions, each must be one layer. Other name labels must all be the same
 * word. */
static sortlab_status validate_name_label(pair_reader *reader, sl_line_label label) {
    const sl_token token = label.first_token, previous = reader->name_label.first_token;
    if (label.is_definition &&
        (reader->is_flat || !is_single_layer(reader->listing, reader->name_label_pair_index)))
        return SL_FAIL_AT_LINE(reader->listing, token.line,
                               "a second network starts here; expected one network per file");
    if (!label.is_definition && reader->listing->entry_count &&
        (token.length != previous.length ||
         strncmp(token.text, previous.text, (size_t)token.length) != 0))
        return report_unexpected_token(reader, token, "a wire index");
    reader->name_label = label;
    reader->name_label_pair_index = reader->listing->entry_count;
    return SORTLAB_OK;
}

static sortlab_status read_label(pair_reader *reader) {
    const sl_line_label label = sl_skip_label(&reader->tokenizer);
    if (label.kind == SL_NAME_LABEL)
        return validate_name_label(reader, label);
    if (label.kind == SL_NUMBER_LABEL) {
        const unsigned long number = strtoul(label.first_token.text, NULL, 10);
        if (reader->next_label_number ? number != reader->next_label_number : number > 1)
            return report_unexpected_token(reader, label.first_token,
                                           "a pair, or the next line number");
        reader->next_label_number = (uint32_t)number + 1;
    }
    reader->layer_label_count += label.kind != SL_NO_LABEL;
    return SORTLAB_OK;
}

/* Code may follow an initializer, and prose may follow a blank line. */
static bool can_start_footer(const pair_reader *reader, sl_token token) {
    if (reader->bracket_depth || !reader->listing->entry_count || token.kind == SL_TOKEN_NUMBER ||
        token.kind == SL_TOKEN_OPEN || token.kind == SL_TOKEN_COMMA ||
        token.kind == SL_TOKEN_NEWLINE)
        return false;
    return (reader->name_label.is_initializer && sl_is_enclosed_pair(reader->syntax)) ||
           (reader->follows_blank_line &&
            sl_is_text_without_digits((sl_tokenizer){.cursor = token.text}));
}

static sortlab_status process_token(pair_reader *reader, sl_token token) {
    switch (token.kind) {
    case SL_TOKEN_NUMBER:
        return read_pair(reader, token);
    case SL_TOKEN_OPEN:
        if (reader->bracket_depth == MAX_NESTING_DEPTH)
            return SL_FAIL_AT_LINE(reader->listing, token.line, "brackets nest more than %d deep",
                                   MAX_NESTING_DEPTH);
        reader->bracket_stack[reader->bracket_depth].opening_token = token;
        reader->bracket_stack[reader->bracket_depth++].has_nested_lists = false;
        return SORTLAB_OK;
    case SL_TOKEN_CLOSE:
        SL_TRY(close_bracket(reader, token));
        reader->leaf_list_count += !reader->bracket_stack[reader->bracket_depth].has_nested_lists;
        if (reader->bracket_depth)
            reader->bracket_stack[reader->bracket_depth - 1].has_nested_lists = true;
        return SORTLAB_OK;
    case SL_TOKEN_NEWLINE:
        reader->follows_blank_line = token.line > reader->last_content_line;
        reader->blank_line_count +=
            strchr("\r\n", reader->tokenizer.cursor[strspn(reader->tokenizer.cursor, " \t")]) !=
            NULL;
        return read_label(reader);
    case SL_TOKEN_COMMA:
        return SORTLAB_OK;
    default:
        return report_unexpected_token(reader, token, "a wire index");
    }
}

static void assign_layers(const pair_reader *reader) {
    sl_listing *listing = reader->listing;
    const bool splits_on_blank_lines =
        reader->syntax == SL_UNDELIMITED_PAIR && reader->blank_line_ends_layer;
    listing->has_layers =
        reader->layer_label_count ||
        (!reader->is_flat && (reader->syntax != SL_BRACKETED_PAIR || reader->first_pair_depth > 1));
    listing->read_info.format = !listing->has_layers                    ? "nested lists"
                                : reader->syntax == SL_COLON_PAIR       ? "colon"
                                : splits_on_blank_lines                 ? "libsortnetwork"
                                : reader->syntax == SL_UNDELIMITED_PAIR ? "Parberry"
                                                                        : "layers";
    if (reader->layer_label_count)
        return;
    if (reader->syntax <= SL_BRACKETED_PAIR && reader->leaf_list_count > 1)
        listing->explicit_layer_count = reader->leaf_list_count;
    else if (!splits_on_blank_lines)
        for (size_t i = 0; i < listing->entry_count; i++)
            listing->entries[i].layer = listing->entries[i].line;
}

sortlab_status sl_read_pairs(sl_listing *listing, sl_tokenizer tokenizer,
                             bool blank_line_ends_layer) {
    pair_reader reader = {
        .listing = listing, .tokenizer = tokenizer, .blank_line_ends_layer = blank_line_ends_layer};
    SL_TRY(read_label(&reader));
    sl_tokenizer data_end = reader.tokenizer;
    for (sl_token token; (token = sl_read_token(&reader.tokenizer)).kind != SL_TOKEN_END;) {
        if (can_start_footer(&reader, token) &&
            sl_is_footer((sl_tokenizer){.cursor = token.text}, reader.syntax))
            break;
        SL_TRY(process_token(&reader, token));
        if (token.kind != SL_TOKEN_NEWLINE) {
            data_end = reader.tokenizer;
            reader.last_content_line = reader.tokenizer.line;
            reader.follows_blank_line = false;
        }
    }
    if (reader.bracket_depth) {
        const sl_token opening_token = reader.bracket_stack[reader.bracket_depth - 1].opening_token;
        return SL_FAIL_AT_LINE(listing, opening_token.line, "this '%c' is never closed",
                               *opening_token.text);
    }
    assign_layers(&reader);
    sl_skip_line(&data_end);
    /* Comments after the last pair may also declare counts; trailing code may not. */
    return sl_scan_declared_counts(listing, data_end, reader.tokenizer.cursor);
}
