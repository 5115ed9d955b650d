/* Lookahead predicates that distinguish pairs from labels, titles and footers. */
#include "networks/formats/labels.h"

#include "support/arithmetic.h"

#include <ctype.h>
#include <string.h>

/* Bounds the lookahead, so that the scan of a line stays linear. */
enum { MAX_TOKENS_BEFORE_PAIR = 32 };

static bool is_pair_separator(sl_token token) {
    return token.kind == SL_TOKEN_COLON || token.kind == SL_TOKEN_DASH;
}

/* Inside brackets, newlines are whitespace. */
static sl_token read_token(sl_tokenizer *tokenizer, bool is_in_brackets) {
    return is_in_brackets ? sl_read_non_newline_token(tokenizer) : sl_read_token(tokenizer);
}

sl_pair_syntax sl_skip_pair(sl_tokenizer *tokenizer) {
    sl_tokenizer lookahead = *tokenizer;
    sl_token token = sl_read_token(&lookahead);
    const bool is_in_brackets = token.kind == SL_TOKEN_OPEN;
    char bracket = 0;
    for (int i = 0; is_in_brackets && i < MAX_TOKENS_BEFORE_PAIR;
         i++, token = sl_read_token(&lookahead)) {
        if (token.kind == SL_TOKEN_OPEN || token.kind == SL_TOKEN_CLOSE)
            bracket = (char)(token.kind == SL_TOKEN_OPEN ? *token.text : 0);
        else if (token.kind != SL_TOKEN_COMMA && token.kind != SL_TOKEN_NEWLINE)
            break;
    }
    if (token.kind != SL_TOKEN_NUMBER || (is_in_brackets && !bracket))
        return SL_NO_PAIR;
    const sl_token middle = read_token(&lookahead, is_in_brackets);
    const bool has_separator = is_pair_separator(middle) || middle.kind == SL_TOKEN_COMMA;
    if ((has_separator ? read_token(&lookahead, is_in_brackets) : middle).kind != SL_TOKEN_NUMBER)
        return SL_NO_PAIR;
    /* Exclude the line label in "1: 0:1" and text such as "16, 60 comparators". */
    const sl_token next_token = sl_peek_token(lookahead);
    if (is_pair_separator(next_token) ||
        (middle.kind == SL_TOKEN_COMMA && next_token.kind == SL_TOKEN_WORD))
        return SL_NO_PAIR;
    *tokenizer = lookahead;
    if (is_pair_separator(middle))
        return middle.kind == SL_TOKEN_COLON ? SL_COLON_PAIR : SL_DASH_PAIR;
    return !bracket         ? SL_UNDELIMITED_PAIR
           : bracket == '(' ? SL_PARENTHESIZED_PAIR
                            : SL_BRACKETED_PAIR;
}

static sl_pair_syntax peek_pair(sl_tokenizer tokenizer) {
    return sl_skip_pair(&tokenizer);
}

sl_pair_syntax sl_find_pair(sl_tokenizer *tokenizer, bool current_line_only) {
    for (;;) {
        const sl_pair_syntax syntax = sl_skip_pair(tokenizer);
        const sl_token token = sl_peek_token(*tokenizer);
        if (syntax || (current_line_only ? sl_is_line_end(token) : token.kind == SL_TOKEN_END))
            return syntax;
        sl_read_token(tokenizer);
    }
}

bool sl_is_object_start(sl_tokenizer tokenizer) {
    return *sl_read_token(&tokenizer).text == '{' &&
           sl_read_non_newline_token(&tokenizer).kind == SL_TOKEN_STRING;
}

bool sl_is_layer_keyword(sl_token token) {
    static const char *const keywords[] = {"layer", "stage", "step", "level",
                                           "round", "pass",  "phase"};
    const int quote_length = token.kind == SL_TOKEN_STRING;
    token.text += quote_length;
    token.length -= 2 * quote_length;
    token.kind = SL_TOKEN_WORD;
    while (token.length && strchr("0123456789_", token.text[token.length - 1]))
        token.length--;
    return sl_token_equals_any(token, keywords, SL_LENGTH(keywords));
}

static bool has_character(sl_token token, int (*is_in_class)(int)) {
    for (int i = 0; i < token.length; i++)
        if (is_in_class((unsigned char)token.text[i]))
            return true;
    return false;
}

static void skip_decoration(sl_tokenizer *tokenizer) {
    for (sl_token token; (token = sl_peek_token(*tokenizer)).kind == SL_TOKEN_EQUALS ||
                         (token.kind == SL_TOKEN_WORD && !has_character(token, isalnum));)
        sl_read_token(tokenizer);
}

/* Matches a token such as "12.". */
static bool is_ordinal(sl_token token) {
    return token.kind == SL_TOKEN_WORD && token.length > 1 && token.text[token.length - 1] == '.' &&
           strspn(token.text, "0123456789") + 1 == (size_t)token.length;
}

/* Skips "1. ", "1) ", "1: " or "1 " if a pair follows. */
static bool skip_number_label(sl_tokenizer *tokenizer) {
    sl_tokenizer lookahead = *tokenizer;
    const sl_token number = sl_read_token(&lookahead);
    if (!is_ordinal(number)) {
        const sl_token delimiter = sl_peek_token(lookahead);
        const bool is_colon =
            delimiter.kind == SL_TOKEN_COLON && !isdigit((unsigned char)delimiter.text[1]);
        if (number.kind != SL_TOKEN_NUMBER ||
            (!is_colon && *delimiter.text != ')' && delimiter.kind != SL_TOKEN_OPEN))
            return false;
        if (delimiter.kind != SL_TOKEN_OPEN)
            sl_read_token(&lookahead);
    }
    if (!peek_pair(lookahead))
        return false;
    *tokenizer = lookahead;
    return true;
}

/* Skips a name such as "Layer 1", but not the start of "layer 0:1". */
static bool skip_layer_name(sl_tokenizer *tokenizer) {
    sl_tokenizer lookahead = *tokenizer;
    skip_decoration(&lookahead);
    const sl_token keyword = sl_read_token(&lookahead);
    if (!sl_is_layer_keyword(keyword))
        return false;
    if (!has_character(keyword, isdigit)) {
        const bool is_pair = peek_pair(lookahead);
        const sl_token number = sl_read_token(&lookahead);
        if ((number.kind != SL_TOKEN_NUMBER && !is_ordinal(number)) ||
            (is_pair && isdigit((unsigned char)number.text[number.length + 1]) &&
             number.text[number.length] != ' '))
            return false;
    }
    *tokenizer = lookahead;
    return true;
}

/* Advances to the first pair or object, or to the end of the line. Returns false if it skipped a
 * number or a comma that no later colon or equals sign makes part of the label. */
static bool skip_to_data(sl_tokenizer *tokenizer, sl_line_label *label) {
    bool is_valid_label = true;
    while (!peek_pair(*tokenizer) && !sl_is_object_start(*tokenizer) &&
           !sl_is_line_end(sl_peek_token(*tokenizer))) {
        const sl_token token = sl_read_token(tokenizer);
        if (token.kind == SL_TOKEN_COLON || token.kind == SL_TOKEN_EQUALS) {
            is_valid_label = label->is_definition = true;
            label->is_initializer |= token.kind == SL_TOKEN_EQUALS;
        } else if (token.kind == SL_TOKEN_COMMA || isdigit((unsigned char)*token.text)) {
            is_valid_label = false;
        } else if (token.kind == SL_TOKEN_WORD && tokenizer->cursor[0] == '(') {
            sl_tokenizer argument_lookahead = *tokenizer;
            sl_read_token(&argument_lookahead);
            while (sl_peek_token(argument_lookahead).kind == SL_TOKEN_NEWLINE)
                sl_read_token(&argument_lookahead);
            if (sl_peek_token(argument_lookahead).kind == SL_TOKEN_OPEN &&
                peek_pair(argument_lookahead)) {
                *tokenizer = argument_lookahead;
                label->is_initializer = true;
            }
        }
    }
    return is_valid_label;
}

sl_line_label sl_skip_label(sl_tokenizer *tokenizer) {
    sl_line_label label = {SL_NUMBER_LABEL, .first_token = sl_peek_token(*tokenizer)};
    const sl_token_kind first_kind = label.first_token.kind;
    if (first_kind != SL_TOKEN_WORD && first_kind != SL_TOKEN_NUMBER &&
        first_kind != SL_TOKEN_STRING && first_kind != SL_TOKEN_EQUALS)
        return (sl_line_label){.kind = SL_NO_LABEL};
    if (skip_number_label(tokenizer))
        return label;
    sl_tokenizer lookahead = *tokenizer;
    label.kind = skip_layer_name(&lookahead) ? SL_LAYER_LABEL : SL_NAME_LABEL;
    if (first_kind == SL_TOKEN_NUMBER) { /* Only as in "4 inputs:". */
        sl_tokenizer second_lookahead = *tokenizer;
        sl_read_token(&second_lookahead);
        if (!isalpha((unsigned char)*sl_peek_token(second_lookahead).text))
            return (sl_line_label){.kind = SL_NO_LABEL};
    }
    sl_tokenizer name_end = lookahead;
    skip_decoration(&name_end);
    if (!skip_to_data(&lookahead, &label))
        return (sl_line_label){.kind = SL_NO_LABEL};
    /* "Round 1 results" is a title. */
    const bool is_heading = label.kind == SL_LAYER_LABEL &&
                            (label.is_definition || sl_peek_token(name_end).kind != SL_TOKEN_WORD);
    if (sl_is_line_end(sl_peek_token(lookahead)) && !is_heading)
        return (sl_line_label){.kind = SL_NO_LABEL};
    *tokenizer = lookahead;
    return label;
}

bool sl_is_footer(sl_tokenizer tokenizer, sl_pair_syntax syntax) {
    sl_token window[3] = {0};
    while ((window[2] = sl_read_non_newline_token(&tokenizer)).kind != SL_TOKEN_END) {
        const sl_token previous_token = window[0], next_token = window[2];
        if (window[1].kind == SL_TOKEN_NUMBER &&
            ((previous_token.kind == SL_TOKEN_OPEN && next_token.kind != SL_TOKEN_CLOSE) ||
             (previous_token.kind == SL_TOKEN_COMMA && next_token.kind == SL_TOKEN_CLOSE)))
            return false;
        if (!sl_is_enclosed_pair(syntax) && next_token.kind == SL_TOKEN_NUMBER)
            return false;
        window[0] = window[1];
        window[1] = next_token;
    }
    return true;
}

bool sl_is_text_without_digits(sl_tokenizer tokenizer) {
    sl_token token = sl_read_token(&tokenizer);
    if (token.kind != SL_TOKEN_WORD)
        return false;
    while (!sl_is_line_end(token) && !has_character(token, isdigit))
        token = sl_read_token(&tokenizer);
    return sl_is_line_end(token);
}
