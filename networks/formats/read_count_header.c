/* Reads files whose first line holds unlabeled counts: wires, or wires and comparators. */
#include "networks/formats/declared_counts.h"
#include "networks/formats/readers.h"
#include "support/arithmetic.h"

typedef struct number_line {
    sl_tokenizer start;
    uint32_t number_count, min, max;
} number_line;

/* Summarizes the next non-blank line. Returns false if it has a token that is not a number. */
static bool scan_number_line(sl_tokenizer *tokenizer, number_line *line) {
    *line = (number_line){*tokenizer, .min = UINT32_MAX};
    sl_token token = sl_read_non_newline_token(tokenizer);
    for (; token.kind == SL_TOKEN_NUMBER; token = sl_read_token(tokenizer)) {
        line->number_count++;
        line->min = (uint32_t)sl_min(line->min, token.number);
        line->max = (uint32_t)sl_max(line->max, token.number);
    }
    return sl_is_line_end(token);
}

/* yukicoder's format has three lines and 1-based wires: "N M", the M first wires, and the M second
 * wires. A match of either N or M suffices, so that a corrupt file is rejected instead of being
 * read as three layers. */
static bool is_yukicoder_format(sl_tokenizer tokenizer, number_line lines[4]) {
    for (int i = 0; i < 4; i++)
        if (!scan_number_line(&tokenizer, &lines[i]) || lines[i].min == 0)
            return false;
    if (lines[0].number_count != 2 || lines[1].number_count == 0 || lines[3].number_count)
        return false;
    sl_tokenizer header = lines[0].start;
    const uint32_t wire_count = sl_read_non_newline_token(&header).number;
    const uint32_t comparator_count = sl_read_token(&header).number;
    return sl_max(lines[1].max, lines[2].max) <= wire_count ||
           (comparator_count != 2 && lines[1].number_count == comparator_count);
}

static sortlab_status read_yukicoder(sl_listing *listing, number_line lines[4]) {
    listing->read_info.format = "yukicoder";
    const sl_token wire_count_token = sl_read_non_newline_token(&lines[0].start);
    const uint32_t comparator_count = sl_read_token(&lines[0].start).number;
    SL_TRY(sl_record_declared_count(listing, SL_WIRE_COUNT, wire_count_token.number,
                                    wire_count_token.line));
    for (int i = 1; i <= 2; i++) {
        sl_tokenizer start = lines[i].start;
        if (lines[i].number_count != comparator_count || lines[i].max > wire_count_token.number)
            return SL_FAIL_AT_LINE(listing, sl_read_non_newline_token(&start).line,
                                   "yukicoder's format needs %u wires from 1 to %u on this line; "
                                   "found %u, with maximum %u",
                                   comparator_count, wire_count_token.number, lines[i].number_count,
                                   lines[i].max);
    }
    for (uint32_t i = 0; i < comparator_count; i++) {
        const sl_token min = sl_read_non_newline_token(&lines[1].start);
        const sl_token max = sl_read_non_newline_token(&lines[2].start);
        SL_TRY(sl_append_listing_entry(
            listing, (sl_parsed_comparator){{min.number - 1, max.number - 1}, max.line, 0}));
    }
    return SORTLAB_OK;
}

/* Whether a first line "N M" holds the counts for the pairs after it. As a comparator it would use
 * a wire that no other comparator uses, so the network could not sort. */
static bool is_count_header(const sl_listing *listing, uint32_t wire_count,
                            uint32_t comparator_count) {
    const sl_wire_range range = sl_find_wire_range(listing);
    const bool matches_one_based_range = range.min > 0 && range.max == wire_count;
    const bool matches_comparator_count = comparator_count == listing->entry_count;
    return listing->entry_count &&
           (wire_count > range.max || (matches_one_based_range && matches_comparator_count) ||
            (comparator_count > range.max &&
             (matches_one_based_range || matches_comparator_count)));
}

static sortlab_status apply_single_count(sl_listing *listing, sl_token count_token) {
    const sl_wire_range range = sl_find_wire_range(listing);
    if (count_token.number == listing->entry_count &&
        count_token.number != range.max + (range.min == 0) && !listing->declared_wire_count.line)
        return SL_FAIL_AT_LINE(listing, count_token.line,
                               "%u may be the wire count or the comparator count; "
                               "write 'wires: %u' or 'comparators: %u'",
                               count_token.number, count_token.number, count_token.number);
    const bool is_comparator_count =
        listing->declared_wire_count.line && count_token.number == listing->entry_count;
    return sl_record_declared_count(listing,
                                    is_comparator_count ? SL_COMPARATOR_COUNT : SL_WIRE_COUNT,
                                    count_token.number, count_token.line);
}

sortlab_status sl_read_pairs_with_count_header(sl_listing *listing, sl_tokenizer tokenizer) {
    sl_tokenizer body = tokenizer;
    sl_token count_tokens[2] = {0}, token = sl_read_token(&body);
    size_t header_field_count = 0;
    for (;
         (token.kind == SL_TOKEN_NUMBER && header_field_count < 2) || token.kind == SL_TOKEN_COMMA;
         token = sl_read_token(&body))
        if (token.kind == SL_TOKEN_NUMBER)
            count_tokens[header_field_count++] = token;
    const uint32_t declared_wire_count = listing->declared_wire_count.count;
    if (token.kind != SL_TOKEN_NEWLINE || count_tokens[0].number < 2 ||
        (header_field_count == 2 && declared_wire_count &&
         declared_wire_count != count_tokens[0].number))
        return sl_read_pairs(listing, tokenizer, false);
    number_line lines[4];
    if (is_yukicoder_format(tokenizer, lines))
        return read_yukicoder(listing, lines);

    const sortlab_reading saved_read_info = listing->read_info;
    SL_TRY(sl_read_pairs(listing, body, false));
    if (header_field_count == 2 &&
        !is_count_header(listing, count_tokens[0].number, count_tokens[1].number)) {
        listing->entry_count = listing->explicit_layer_count = 0;
        listing->read_info = saved_read_info;
        return sl_read_pairs(listing, tokenizer, false);
    }
    listing->read_info.count_line = count_tokens[0].line;
    if (header_field_count == 1)
        return apply_single_count(listing, count_tokens[0]);
    SL_TRY(sl_record_declared_count(listing, SL_WIRE_COUNT, count_tokens[0].number,
                                    count_tokens[0].line));
    return sl_record_declared_count(listing, SL_COMPARATOR_COUNT, count_tokens[1].number,
                                    count_tokens[1].line);
}
