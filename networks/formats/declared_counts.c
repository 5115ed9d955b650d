/* Extracts the wire and comparator counts from a file's titles, labels and comments. */
#include "networks/formats/declared_counts.h"

#include "networks/formats/labels.h"
#include "networks/validate.h"
#include "support/arithmetic.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *noun;
    sl_count_kind kind;
} count_nouns[] = {{"wire", SL_WIRE_COUNT},
                   {"input", SL_WIRE_COUNT},
                   {"channel", SL_WIRE_COUNT},
                   {"element", SL_WIRE_COUNT},
                   {"comparator", SL_COMPARATOR_COUNT},
                   {"comparison", SL_COMPARATOR_COUNT},
                   {"ce", SL_COMPARATOR_COUNT},
                   {"size", SL_AMBIGUOUS_COUNT},
                   {"length", SL_AMBIGUOUS_COUNT}};

static bool is_in_list(const char *text, size_t length, const char *const *list) {
    while (*list && (strlen(*list) != length || strncmp(text, *list, length) != 0))
        list++;
    return *list;
}

sl_count_kind sl_classify_count_key(const char *key, size_t length) {
    static const char *const prefixes[] = {"", "n", "nr", "num", "numberof", "total", NULL};
    static const char *const suffixes[] = {"", "s", "count", "scount", NULL};
    char normalized_key[32] = "", *end = normalized_key;
    for (size_t i = 0; i < length; i++) {
        if (length >= sizeof normalized_key ||
            (!isalpha((unsigned char)key[i]) && !strchr("_-.'\" ", key[i])))
            return SL_NO_COUNT;
        if (isalpha((unsigned char)key[i]))
            *end++ = (char)tolower((unsigned char)key[i]);
    }
    for (size_t i = 0; i < SL_LENGTH(count_nouns); i++) {
        const char *noun = strstr(normalized_key, count_nouns[i].noun);
        if (!noun || !is_in_list(normalized_key, (size_t)(noun - normalized_key), prefixes))
            continue;
        const char *suffix = noun + strlen(count_nouns[i].noun);
        /* "wire 3" and "input: 3" give a wire index, not a count. */
        const bool is_singular =
            noun == normalized_key && !*suffix && count_nouns[i].kind != SL_AMBIGUOUS_COUNT;
        if (!is_singular && is_in_list(suffix, strlen(suffix), suffixes))
            return count_nouns[i].kind;
    }
    return strcmp(normalized_key, "n") != 0 ? SL_NO_COUNT : SL_WIRE_COUNT;
}

sortlab_status sl_record_declared_count(sl_listing *listing, sl_count_kind kind, uint32_t count,
                                        uint32_t line) {
    sl_declared_count *declared = kind == SL_WIRE_COUNT ? &listing->declared_wire_count
                                  : kind == SL_COMPARATOR_COUNT
                                      ? &listing->declared_comparator_count
                                      : &listing->declared_size;
    if (declared->line && declared->count != count)
        return SL_FAIL_AT_LINE(listing, line, "declares %u %s, but line %u declares %u", count,
                               kind == SL_WIRE_COUNT ? "wires" : "comparators", declared->line,
                               declared->count);
    *declared = (sl_declared_count){count, line};
    listing->error_line = line;
    return kind == SL_WIRE_COUNT ? sl_validate_wire_count(count, listing->error) : SORTLAB_OK;
}

static sl_count_kind classify_token(sl_token token) {
    return token.kind == SL_TOKEN_WORD || token.kind == SL_TOKEN_STRING
               ? sl_classify_count_key(token.text, (size_t)token.length)
               : SL_NO_COUNT;
}

/* Classifies the phrase "N KEY" at `tokenizer`. Returns SL_NO_COUNT if KEY starts another "KEY:
 * VALUE" field. */
static sl_count_kind peek_count_phrase(sl_tokenizer tokenizer) {
    const sl_token number = sl_read_token(&tokenizer), key = sl_read_token(&tokenizer);
    const sl_count_kind kind =
        number.kind == SL_TOKEN_NUMBER && key.length > 1 ? classify_token(key) : SL_NO_COUNT;
    if (!kind || kind == SL_AMBIGUOUS_COUNT)
        return SL_NO_COUNT;
    const sl_token separator = sl_read_token(&tokenizer);
    const bool has_separator =
        separator.kind == SL_TOKEN_COLON || separator.kind == SL_TOKEN_EQUALS;
    const bool has_value = has_separator && !sl_skip_pair(&tokenizer) &&
                           sl_read_token(&tokenizer).kind == SL_TOKEN_NUMBER &&
                           (!classify_token(sl_read_token(&tokenizer)) ||
                            sl_peek_token(tokenizer).kind == separator.kind);
    return has_value ? SL_NO_COUNT : kind;
}

/* Reads the value after `key`. Without a colon or an equals sign, the number must end the line. */
static sortlab_status read_key_value(sl_listing *listing, sl_token key, sl_tokenizer tokenizer,
                                     const char *end) {
    const sl_count_kind kind = classify_token(key);
    const sl_token_kind separator = sl_peek_token(tokenizer).kind;
    const bool has_separator = separator == SL_TOKEN_COLON || separator == SL_TOKEN_EQUALS;
    if (has_separator)
        sl_read_token(&tokenizer);
    const bool is_count_phrase = peek_count_phrase(tokenizer);
    const sl_token value = sl_read_token(&tokenizer);
    if (is_count_phrase || value.text >= end)
        return SORTLAB_OK;
    if (value.kind == SL_TOKEN_NUMBER &&
        (has_separator || sl_is_line_end(sl_peek_token(tokenizer))))
        return sl_record_declared_count(listing, kind, value.number, value.line);
    if (!has_separator || value.kind != SL_TOKEN_WORD)
        return SORTLAB_OK;
    char *number_end = NULL;
    const double number = strtod(value.text, &number_end);
    if (number_end != value.text + value.length)
        return SORTLAB_OK;
    if (number >= 0 && number < UINT32_MAX && number == (uint32_t)number)
        return sl_record_declared_count(listing, kind, (uint32_t)number, value.line);
    return SL_FAIL_AT_LINE(listing, value.line,
                           "expected a non-negative integer after '%.*s', not '%.*s'", key.length,
                           key.text, (int)sl_min((size_t)value.length, 40), value.text);
}

/* In `pattern`, M matches a number, which is stored in `extent`. Any other character matches itself
 * as a token. */
static bool match_extents(sl_tokenizer tokenizer, const char *pattern, uint32_t *extent) {
    for (; *pattern; pattern++) {
        const sl_token token = sl_read_token(&tokenizer);
        if (*pattern == 'M' ? token.kind != SL_TOKEN_NUMBER
                            : token.length != 1 || *token.text != *pattern)
            return false;
        *extent = *pattern == 'M' ? token.number : *extent;
    }
    return *sl_peek_token(tokenizer).text != '[';
}

/* Matches "[M][2]" after any `word`, or "(M, 2)" after the word "shape". */
static bool match_array_shape(sl_token word, sl_tokenizer tokenizer, uint32_t *extent) {
    return match_extents(tokenizer, "[M][2]", extent) ||
           (sl_token_equals(word, "shape") && (match_extents(tokenizer, ":(M,2)", extent) ||
                                               match_extents(tokenizer, "=(M,2)", extent) ||
                                               match_extents(tokenizer, "(M,2)", extent)));
}

static sortlab_status scan_line(sl_listing *listing, sl_tokenizer *tokenizer, const char *end) {
    /* A comparator count in a comment may describe only the next layer, so it is recorded only if
     * the same line declares the wire count. */
    const bool is_comment = sl_is_comment_start(*tokenizer);
    for (bool is_ignored = false;;) {
        const sl_count_kind phrase_kind = peek_count_phrase(*tokenizer);
        const sl_token token = sl_read_token(tokenizer);
        if (sl_is_line_end(token) || token.text >= end)
            return SORTLAB_OK;
        is_ignored |= sl_is_layer_keyword(token) || sl_token_equals(token, "Comment");
        uint32_t extent = 0;
        if (is_ignored)
            continue;
        if (phrase_kind == SL_WIRE_COUNT ||
            (phrase_kind && (!is_comment || listing->declared_wire_count.line == token.line)))
            SL_TRY(sl_record_declared_count(listing, phrase_kind, token.number, token.line));
        else if (classify_token(token))
            SL_TRY(read_key_value(listing, token, *tokenizer, end));
        else if (token.kind == SL_TOKEN_WORD && match_array_shape(token, *tokenizer, &extent))
            SL_TRY(sl_record_declared_count(listing, SL_COMPARATOR_COUNT, extent, token.line));
    }
}

sortlab_status sl_scan_declared_counts(sl_listing *listing, sl_tokenizer tokenizer,
                                       const char *end) {
    tokenizer.reads_comments = true;
    while (tokenizer.cursor < end && *tokenizer.cursor)
        SL_TRY(scan_line(listing, &tokenizer, end));
    return SORTLAB_OK;
}
