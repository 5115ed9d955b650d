/* Reads source code in which each comparator is a call, such as SWAP(0, 1) or order(&v[0], &v[1],
 * less). The calls must be consecutive and differ only in their two wires, since any other code
 * could change their effect. */
#include "networks/formats/declared_counts.h"
#include "networks/formats/labels.h"
#include "networks/formats/readers.h"
#include "support/arithmetic.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_CALL_TOKENS = 64, MAX_PATTERN_LENGTH = 512 };

typedef struct parsed_call {
    uint32_t wires[2];
    size_t wire_count;
    char pattern[MAX_PATTERN_LENGTH]; /* The call's tokens, without the wire indices. */
} parsed_call;

static size_t count_trailing_digits(sl_token token) {
    size_t digit_count = 0;
    while (digit_count < (size_t)token.length &&
           isdigit((unsigned char)token.text[(size_t)token.length - 1 - digit_count]))
        digit_count++;
    return digit_count;
}

/* Whether the token ends with a wire index: "3" or "v+3", and "v3" if `allows_name_suffix`. */
static bool has_wire_index(sl_token token, sl_token previous, bool allows_name_suffix) {
    const size_t digit_count = count_trailing_digits(token);
    if (token.kind == SL_TOKEN_NUMBER)
        return previous.kind != SL_TOKEN_WORD || previous.text[previous.length - 1] == '+';
    if (token.kind != SL_TOKEN_WORD || !digit_count || isdigit((unsigned char)*token.text))
        return false;
    const char preceding_character = token.text[(size_t)token.length - digit_count - 1];
    return preceding_character == '+' ||
           (allows_name_suffix &&
            (isalpha((unsigned char)preceding_character) || preceding_character == '_'));
}

/* Parses "NAME(ARGUMENTS)" into `call`. `tokenizer` is positioned after the name. */
static bool read_arguments(sl_tokenizer *tokenizer, sl_token name, bool allows_name_suffix,
                           parsed_call *call) {
    call->wire_count = 0;
    size_t length = 0;
    int bracket_depth = 0;
    sl_token token = name, previous = {0};
    for (int i = 0; i < MAX_CALL_TOKENS && token.kind != SL_TOKEN_END; i++) {
        const bool is_wire = i > 0 && has_wire_index(token, previous, allows_name_suffix);
        const size_t prefix_length =
            (size_t)token.length - (is_wire ? count_trailing_digits(token) : 0);
        /* A wire index must end its argument, which excludes "2 * i". Other numbers are part of the
         * pattern. */
        if (length + prefix_length + 2 > MAX_PATTERN_LENGTH ||
            (is_wire && !strchr(",)]\r\n", *sl_peek_token(*tokenizer).text)))
            return false;
        memcpy(call->pattern + length, token.text, prefix_length);
        length += prefix_length;
        call->pattern[length++] = ' ';
        if (is_wire && call->wire_count++ < 2)
            call->wires[call->wire_count - 1] =
                (uint32_t)sl_min(strtoull(token.text + prefix_length, NULL, 10), UINT32_MAX);
        bracket_depth += (token.kind == SL_TOKEN_OPEN) - (token.kind == SL_TOKEN_CLOSE);
        if (i > 0 && bracket_depth == 0) {
            call->pattern[length] = '\0';
            return true;
        }
        previous = token;
        token = sl_read_non_newline_token(tokenizer);
    }
    return false;
}

/* Unlike a declaration, a call starts a statement or a list item. */
static bool is_call_start(sl_token name, sl_token previous, sl_tokenizer tokenizer) {
    static const char *const keywords[] = {"if",   "for",   "while", "switch", "shape", "line",
                                           "ring", "block", "take",  "until",  "repeat"};
    if (name.kind != SL_TOKEN_WORD || *sl_peek_token(tokenizer).text != '(' ||
        sl_token_equals_any(name, keywords, SL_LENGTH(keywords)))
        return false;
    if (sl_token_equals(previous, "call") || sl_token_equals(previous, "new"))
        return true;
    const char *gap = previous.text + previous.length;
    return (previous.kind != SL_TOKEN_WORD && previous.kind != SL_TOKEN_NUMBER) ||
           memchr(gap, ';', (size_t)(name.text - gap));
}

/* Advances past a call with two wires. "NAME (0,1)", with a space, is a label and a pair unless a
 * semicolon follows. */
static bool read_comparator_call(sl_tokenizer *tokenizer, sl_token name, sl_token previous,
                                 parsed_call *call) {
    for (int allows_name_suffix = 0;
         allows_name_suffix < 2 && is_call_start(name, previous, *tokenizer);
         allows_name_suffix++) {
        sl_tokenizer lookahead = *tokenizer;
        if (!read_arguments(&lookahead, name, allows_name_suffix, call) ||
            (*tokenizer->cursor != '(' && *lookahead.cursor != ';'))
            return false;
        if (call->wire_count == 0)
            continue;
        if (call->wire_count == 2)
            *tokenizer = lookahead;
        return call->wire_count == 2;
    }
    return false;
}

static bool has_substring(sl_token token, const char *substring) {
    const size_t length = strlen(substring);
    for (size_t i = 0; i + length <= (size_t)token.length; i++)
        if (!strncasecmp(token.text + i, substring, length))
            return true;
    return false;
}

typedef struct call_scanner {
    sl_listing *listing;
    parsed_call first_call;
    sl_token first_name;
    sl_token unexpected_token; /* The first token since the last call that is not punctuation. */
    sl_token non_call_pair;    /* The first pair of numbers outside the calls. */
    sl_token
        /* A call in the same block that may hide comparators, such as sort3(v) or SWAP(i, 4). */
        suspect_call;
    int brace_depth;
    bool is_block_closed;
} call_scanner;

static bool may_contain_comparators(const call_scanner *scanner, sl_token name) {
    if (name.length == scanner->first_name.length &&
        !strncmp(name.text, scanner->first_name.text, (size_t)name.length))
        return true;
    return (scanner->brace_depth > 0 || scanner->listing->entry_count) &&
           (has_substring(name, "sort") || has_substring(name, "merge") ||
            has_substring(name, "swap"));
}

static void record_non_call_token(call_scanner *scanner, sl_token token, sl_token previous,
                                  sl_tokenizer tokenizer) {
    scanner->brace_depth += (*token.text == '{') - (*token.text == '}');
    if (*token.text == '}' && scanner->brace_depth == 0 && scanner->listing->entry_count)
        scanner->is_block_closed = true;
    else if (*token.text == '}' && scanner->brace_depth == 0)
        scanner->suspect_call = (sl_token){0};
    const bool is_punctuation = token.kind == SL_TOKEN_NEWLINE || token.kind == SL_TOKEN_COMMA ||
                                token.kind == SL_TOKEN_OPEN || token.kind == SL_TOKEN_CLOSE ||
                                sl_token_equals(token, "call") || sl_token_equals(token, "new");
    if (!scanner->unexpected_token.text && !is_punctuation)
        scanner->unexpected_token = token;
    if (!scanner->suspect_call.text && !scanner->is_block_closed &&
        is_call_start(token, previous, tokenizer) && may_contain_comparators(scanner, token))
        scanner->suspect_call = token;
    if (!scanner->non_call_pair.text && token.kind == SL_TOKEN_NUMBER &&
        sl_skip_pair(&(sl_tokenizer){.cursor = token.text}))
        scanner->non_call_pair = token;
}

static sortlab_status reject_token(sl_listing *listing, sl_token token, const char *reason) {
    return SL_FAIL_AT_LINE(listing, token.line, "'%.*s' %s",
                           (int)sl_min(strcspn(token.text, "\r\n"), 40), token.text, reason);
}

static sortlab_status add_call(call_scanner *scanner, sl_token name, const parsed_call *call) {
    if (scanner->listing->entry_count == 0) {
        scanner->first_call = *call;
    } else if (scanner->unexpected_token.text) {
        return reject_token(scanner->listing, scanner->unexpected_token,
                            "is between comparator calls, but is not a comparator call");
    } else if (strcmp(call->pattern, scanner->first_call.pattern) != 0) {
        return reject_token(scanner->listing, name,
                            "differs from the first comparator in more than its wires");
    }
    scanner->unexpected_token = (sl_token){0};
    return sl_append_listing_entry(
        scanner->listing, (sl_parsed_comparator){{call->wires[0], call->wires[1]}, name.line, 0});
}

static sortlab_status scan_calls(call_scanner *scanner, const char *text) {
    sl_tokenizer tokenizer = {text, .line = 1};
    sl_token token, previous = {SL_TOKEN_NEWLINE, .text = text};
    for (parsed_call call; (token = sl_read_token(&tokenizer)).kind != SL_TOKEN_END;
         previous = token) {
        if (!read_comparator_call(&tokenizer, token, previous, &call)) {
            record_non_call_token(scanner, token, previous, tokenizer);
            continue;
        }
        SL_TRY(add_call(scanner, token, &call));
        token = (sl_token){SL_TOKEN_CLOSE, .text = tokenizer.cursor};
    }
    return SORTLAB_OK;
}

/* Returns the name of the first comparator call, or a token whose text is NULL. */
static sl_token find_first_call(const char *text) {
    /* Fast path: most files have no '(' after a name, and need not be tokenized. */
    const char *bracket = strchr(text, '(');
    while (bracket && (bracket == text ||
                       (!isalnum((unsigned char)bracket[-1]) && !strchr("_> ", bracket[-1]))))
        bracket = strchr(bracket + 1, '(');
    sl_tokenizer tokenizer = {text, .line = 1};
    sl_token token, previous = {SL_TOKEN_NEWLINE, .text = text};
    for (parsed_call call; bracket && (token = sl_read_token(&tokenizer)).kind != SL_TOKEN_END;
         previous = token)
        if (read_comparator_call(&tokenizer, token, previous, &call))
            return token;
    return (sl_token){0};
}

sortlab_status sl_try_read_calls(sl_listing *listing, const char *text) {
    call_scanner scanner = {listing, .first_name = find_first_call(text)};
    if (!scanner.first_name.text)
        return SORTLAB_OK;
    SL_TRY(scan_calls(&scanner, text));
    if (scanner.non_call_pair.text &&
        /* The file is an array of pairs, and the single call applies them. */
        listing->entry_count == 1) {
        listing->entry_count = 0;
        return SORTLAB_OK;
    }
    listing->read_info.format = "calls";
    if (scanner.non_call_pair.text || scanner.suspect_call.text)
        return reject_token(
            listing, scanner.non_call_pair.text ? scanner.non_call_pair : scanner.suspect_call,
            "may contain comparators, but is not a call with two wires");
    return sl_scan_declared_counts(listing, (sl_tokenizer){text, .line = 1},
                                   scanner.first_name.text);
}
