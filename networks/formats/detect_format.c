/* Format detection: skips a file's title lines and dispatches to the reader for its data. */
#include "networks/formats/detect_format.h"

#include "networks/formats/declared_counts.h"
#include "networks/formats/labels.h"
#include "networks/formats/readers.h"
#include "support/arithmetic.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* A single letter is more likely a mistyped wire than a word. */
static bool is_text_token(sl_token token) {
    if (token.kind != SL_TOKEN_WORD)
        return token.kind == SL_TOKEN_STRING || token.kind == SL_TOKEN_EQUALS;
    char *end = NULL;
    strtod(token.text, &end);
    return end != token.text + token.length && (token.length > 1 || sl_token_equals(token, "n"));
}

/* Whether a line without pairs is a title: it contains text and does not start like data. */
static bool is_title(sl_tokenizer tokenizer) {
    for (int index = 0;; index++) {
        const sl_token token = sl_read_token(&tokenizer);
        if (sl_is_line_end(token) || index > 1 || (index == 0 && sl_token_equals(token, "0")))
            return false;
        if (token.kind == SL_TOKEN_OPEN || token.kind == SL_TOKEN_CLOSE) /* A block of code. */
            return strchr("{}", *token.text) && sl_is_line_end(sl_peek_token(tokenizer));
        /* Single letters, as in the header "i,j" or the field "D: 3". */
        const bool is_name = index == 0 && isalpha((unsigned char)*token.text) &&
                             (sl_is_text_without_digits((sl_tokenizer){.cursor = token.text}) ||
                              !strncmp(tokenizer.cursor, ": ", 2));
        if (is_text_token(token) || is_name)
            return true;
    }
}

static bool is_comparator_list_keyword(sl_token token) {
    static const char *const keywords[] = {"net",   "network", "nw",    "comparators", "comparator",
                                           "pairs", "layers",  "swaps", "swap"};
    return sl_token_equals_any(token, keywords, SL_LENGTH(keywords));
}

/* Classifies a line with words and one pair, which may be metadata such as "Saved at 12:30". It is
 * a title if the next pair has a different syntax, and is rejected as ambiguous if only this line
 * has words. */
static sortlab_status classify_single_pair(sl_listing *listing, sl_tokenizer tokenizer,
                                           bool *is_data) {
    const sl_token first_token = sl_peek_token(tokenizer);
    const sl_line_label label = sl_skip_label(&tokenizer);
    sl_tokenizer lookahead = tokenizer;
    const bool is_nested = sl_read_token(&lookahead).kind == SL_TOKEN_OPEN &&
                           sl_read_non_newline_token(&lookahead).kind != SL_TOKEN_NUMBER;
    const sl_pair_syntax syntax = sl_find_pair(&tokenizer, true);
    *is_data = true;
    if (is_nested || is_comparator_list_keyword(first_token) || sl_find_pair(&tokenizer, true))
        return SORTLAB_OK;
    while (sl_peek_token(tokenizer).kind == SL_TOKEN_NEWLINE)
        sl_read_token(&tokenizer);
    const bool is_next_labeled = sl_skip_label(&tokenizer).kind == SL_NAME_LABEL;
    const sl_pair_syntax next_syntax = sl_find_pair(&tokenizer, false);
    *is_data = !next_syntax || next_syntax == syntax || sl_is_enclosed_pair(syntax);
    if (!*is_data || !next_syntax || (label.kind && is_next_labeled && next_syntax == syntax))
        return SORTLAB_OK;
    return SL_FAIL_AT_LINE(listing, first_token.line,
                           "the two numbers after '%.*s' are ambiguous; remove the words if they "
                           "are a comparator, or make the line a # comment",
                           (int)sl_min((size_t)first_token.length, 40), first_token.text);
}

static sortlab_status classify_line(sl_listing *listing, sl_tokenizer tokenizer, bool *is_data) {
    sl_tokenizer lookahead = tokenizer;
    const sl_token first_token = sl_peek_token(tokenizer);
    const sl_label_kind label = sl_skip_label(&lookahead).kind;
    *is_data = true;
    if (label == SL_LAYER_LABEL || label == SL_NUMBER_LABEL || sl_is_object_start(lookahead))
        return SORTLAB_OK;
    if (sl_token_equals(first_token, "Comment") || sl_token_equals(first_token, "shape")) {
        sl_find_pair(&lookahead, true);
        *is_data = sl_token_equals(first_token, "shape") && sl_find_pair(&lookahead, true);
        return SORTLAB_OK;
    }
    const bool has_text = is_title(tokenizer) || label == SL_NAME_LABEL;
    if (has_text && sl_find_pair(&lookahead, true))
        return classify_single_pair(listing, tokenizer, is_data);
    *is_data = !has_text;
    return SORTLAB_OK;
}

/* A spreadsheet saves an empty row as commas. */
static bool is_empty_line(sl_tokenizer tokenizer) {
    sl_token token = sl_read_token(&tokenizer);
    while (token.kind == SL_TOKEN_COMMA)
        token = sl_read_token(&tokenizer);
    return sl_is_line_end(token);
}

/* Whether the line is a field such as "N = 6" or "Comment: ...". Those are not reported in
 * read_info.title_line. */
static bool is_header_field(sl_tokenizer tokenizer) {
    const sl_token key = sl_peek_token(tokenizer);
    return sl_token_equals(key, "Comment") || sl_token_equals(key, "shape") ||
           (sl_classify_count_key(key.text, (size_t)key.length) &&
            !sl_is_text_without_digits(tokenizer));
}

sortlab_status sl_read_listing(sl_listing *listing, const char *text) {
    const sl_tokenizer start = {text, .line = 1};
    SL_TRY(sl_try_read_calls(listing, text));
    if (listing->read_info.format)
        return SORTLAB_OK;
    sl_tokenizer tokenizer = start;
    bool is_libsortnetwork = false;
    for (; sl_peek_token(tokenizer).kind != SL_TOKEN_END; sl_skip_line(&tokenizer)) {
        sl_tokenizer lookahead = tokenizer;
        const sl_token first_token = sl_read_token(&lookahead);
        if (is_empty_line(tokenizer))
            continue;
        SL_TRY(sl_try_read_schedule(listing, tokenizer));
        if (!listing->read_info.format)
            SL_TRY(sl_try_read_table(listing, tokenizer));
        if (listing->read_info.format)
            return sl_scan_declared_counts(listing, start, first_token.text);
        bool is_data = false;
        SL_TRY(classify_line(listing, tokenizer, &is_data));
        if (is_data)
            break;
        if (sl_token_equals(first_token, "Inputs") &&
            sl_read_token(&lookahead).kind == SL_TOKEN_COLON) {
            if (sl_read_token(&lookahead).kind != SL_TOKEN_NUMBER)
                return SL_FAIL_AT_LINE(listing, first_token.line,
                                       "'Inputs:' needs the number of wires");
            is_libsortnetwork = true;
        }
        if (!listing->read_info.title_line && !is_header_field(tokenizer))
            listing->read_info.title_line = first_token.line;
    }
    sl_tokenizer data = tokenizer;
    sl_skip_label(&data);
    SL_TRY(sl_scan_declared_counts(listing, start, sl_peek_token(data).text));
    if (sl_is_object_start(data))
        return sl_read_json_object(listing, data);
    return is_libsortnetwork ? sl_read_pairs(listing, tokenizer, true)
                             : sl_read_pairs_with_count_header(listing, tokenizer);
}
