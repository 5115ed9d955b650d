/* The tokenizer shared by all readers of network files. */
#include "networks/formats/tokenizer.h"

#include "support/arithmetic.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

/* Returns the byte length of the whitespace character at `cursor`, or 0. No-break spaces and
 * byte-order marks count, since pasted text contains them. */
static size_t get_whitespace_length(const char *cursor) {
    if (*cursor == ' ' || *cursor == '\t' || *cursor == ';' || *cursor == '\f' || *cursor == '\x1a')
        return 1;
    if (cursor[0] == '\xC2' && cursor[1] == '\xA0')
        return 2;
    return cursor[0] == '\xEF' && cursor[1] == '\xBB' && cursor[2] == '\xBF' ? 3 : 0;
}

/* A spreadsheet row that starts with #N/A or #REF! is a corrupt comparator, not a comment. */
static bool is_error_cell(const char *cell) {
    enum { MAX_LENGTH = 32 };
    size_t length = 1;
    while (length < MAX_LENGTH && cell[length] &&
           (isupper((unsigned char)cell[length]) || strchr("#/!?", cell[length]) ||
            (cell[length] == '0' && cell[length - 1] == '/')))
        length++;
    return length > 2 && cell[length] && strchr(",;\t", cell[length]) &&
           isdigit((unsigned char)cell[length + 1]);
}

/* Returns the length of the comment marker at `cursor`, or 0. A Markdown fence, pasted with the
 * network, counts as a marker. */
static size_t get_comment_marker_length(const char *cursor) {
    if (*cursor == '#')
        return !is_error_cell(cursor);
    return (cursor[0] == '/' && (cursor[1] == '/' || cursor[1] == '*')) ||
                   (cursor[0] == '`' && cursor[1] == '`')
               ? 2
               : 0;
}

static const char *skip_whitespace(const char *cursor) {
    while (get_whitespace_length(cursor))
        cursor += get_whitespace_length(cursor);
    return cursor;
}

/* An unterminated block comment extends to the end of the text. A #define continues on the next
 * line after a backslash. */
static const char *skip_comment(sl_tokenizer *tokenizer, const char *cursor) {
    const bool is_block = cursor[1] == '*' && cursor[0] == '/',
               is_macro = !strncmp(cursor, "#define", strlen("#define"));
    for (cursor += get_comment_marker_length(cursor);
         *(cursor += strcspn(cursor, is_block ? "*\r\n" : "\r\n")); cursor++) {
        if (*cursor == '*' && cursor[1] == '/')
            return cursor + 2;
        if (*cursor == '*')
            continue;
        if (!is_block && !(is_macro && cursor[-1] == '\\'))
            break;
        cursor += cursor[0] == '\r' && cursor[1] == '\n';
        tokenizer->line++;
    }
    return cursor;
}

static size_t get_dash_length(const char *cursor) {
    static const char *const dashes[] = {"<->", "->", "--", "-", "\u2013"};
    for (size_t i = 0;
         (*cursor == '-' || *cursor == '<' || *cursor == '\xE2') && i < SL_LENGTH(dashes); i++)
        if (!strncmp(cursor, dashes[i], strlen(dashes[i])))
            return strlen(dashes[i]);
    return 0;
}

static sl_token_kind classify_character(char character) {
    switch (character) {
    case '\0':
        return SL_TOKEN_END;
    case '\r':
    case '\n':
        return SL_TOKEN_NEWLINE;
    case '(':
    case '[':
    case '{':
        return SL_TOKEN_OPEN;
    case ')':
    case ']':
    case '}':
        return SL_TOKEN_CLOSE;
    case ':':
        return SL_TOKEN_COLON;
    case ',':
        return SL_TOKEN_COMMA;
    case '=':
        return SL_TOKEN_EQUALS;
    default:
        return SL_TOKEN_WORD;
    }
}

static bool is_word_continuation(const char *cursor) {
    return classify_character(*cursor) == SL_TOKEN_WORD && !get_whitespace_length(cursor) &&
           !get_comment_marker_length(cursor);
}

/* Whether the digits that end at `cursor` form a complete token, unlike in "1.5" or
 * "2024-01-08". */
static bool is_number_end(const char *cursor) {
    const char *second_number = cursor + get_dash_length(cursor);
    const size_t digit_count = second_number > cursor ? strspn(second_number, "0123456789") : 0;
    return !is_word_continuation(digit_count ? second_number + digit_count : cursor);
}

/* Returns the end of the quoted string that starts at `cursor`, or NULL if there is none. */
static const char *find_string_end(const char *cursor) {
    if (*cursor != '"' && *cursor != '\'')
        return NULL;
    for (const char *end = cursor + 1; *end && *end != '\n' && *end != '\r'; end++) {
        if (*end == *cursor)
            return end + 1;
        end += *end == '\\' && end[1] == '"' && *cursor == '"';
        end += *end == '\\' && end[1] == '\\';
    }
    return NULL;
}

sl_token sl_read_token(sl_tokenizer *tokenizer) {
    const char *cursor = skip_whitespace(tokenizer->cursor);
    while (get_comment_marker_length(cursor))
        cursor =
            skip_whitespace(tokenizer->reads_comments ? cursor + get_comment_marker_length(cursor)
                                                      : skip_comment(tokenizer, cursor));
    sl_token token = {classify_character(*cursor), cursor, .line = tokenizer->line};
    const char *end = find_string_end(cursor);
    /* A dash has spaces on both sides or on neither, so that "1 -2" has a negative number. */
    const size_t dash_length = tokenizer->follows_number ? get_dash_length(cursor) : 0;
    if (dash_length && (cursor > tokenizer->cursor) == (cursor[dash_length] == ' ') &&
        isdigit((unsigned char)*skip_whitespace(cursor + dash_length))) {
        token.kind = SL_TOKEN_DASH;
        end = cursor + dash_length;
    } else if (end) {
        token.kind = SL_TOKEN_STRING;
    } else if (token.kind == SL_TOKEN_NEWLINE) {
        end = cursor + (cursor[0] == '\r' && cursor[1] == '\n' ? 2 : 1);
        tokenizer->line++;
    } else if (token.kind == SL_TOKEN_WORD) {
        uint64_t number = 0;
        for (end = cursor; *end >= '0' && *end <= '9'; end++)
            number = sl_min(10 * number + (uint64_t)(*end - '0'), UINT32_MAX);
        if (end > cursor && is_number_end(end)) {
            token.kind = SL_TOKEN_NUMBER;
            token.number = (uint32_t)number;
        }
        while (token.kind == SL_TOKEN_WORD && (is_word_continuation(end) || !strncmp(end, "::", 2)))
            end += *end == ':' ? 2 : 1;
    } else {
        end = cursor + (token.kind != SL_TOKEN_END);
    }
    token.length = (int)(end - cursor);
    tokenizer->cursor = end;
    tokenizer->follows_number = token.kind == SL_TOKEN_NUMBER;
    return token;
}

sl_token sl_read_non_newline_token(sl_tokenizer *tokenizer) {
    sl_token token = sl_read_token(tokenizer);
    while (token.kind == SL_TOKEN_NEWLINE)
        token = sl_read_token(tokenizer);
    return token;
}

bool sl_token_equals(sl_token token, const char *word) {
    const size_t quote_length = token.kind == SL_TOKEN_STRING, length = strlen(word);
    return (size_t)token.length == length + 2 * quote_length &&
           !strncasecmp(token.text + quote_length, word, length);
}

bool sl_token_equals_any(sl_token token, const char *const *words, size_t word_count) {
    while (word_count && !sl_token_equals(token, words[word_count - 1]))
        word_count--;
    return word_count > 0;
}

void sl_skip_line(sl_tokenizer *tokenizer) {
    for (sl_token token = sl_read_token(tokenizer); !sl_is_line_end(token);)
        token = sl_read_token(tokenizer);
}

bool sl_is_comment_start(sl_tokenizer tokenizer) {
    const char *cursor = skip_whitespace(tokenizer.cursor);
    return get_comment_marker_length(cursor) || *cursor == '*';
}
