/* The tokenizer for network files. It skips whitespace, semicolons and comments. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum sl_token_kind {
    SL_TOKEN_END,
    SL_TOKEN_NEWLINE,
    SL_TOKEN_NUMBER,
    SL_TOKEN_OPEN, /* ( [ { */
    SL_TOKEN_CLOSE,
    SL_TOKEN_COLON,
    SL_TOKEN_DASH, /* Between two numbers, as in 0-1 or 0 -> 1. */
    SL_TOKEN_COMMA,
    SL_TOKEN_EQUALS,
    SL_TOKEN_STRING, /* In single or double quotes, on one line. */
    SL_TOKEN_WORD    /* Anything else, such as foo, -1 or 2.5. */
} sl_token_kind;

typedef struct sl_token {
    sl_token_kind kind;
    const char *text;
    int length;
    uint32_t line;
    uint32_t number; /* Saturates at UINT32_MAX. */
} sl_token;

/* A position in NUL-terminated text. Copy the struct to look ahead. */
typedef struct sl_tokenizer {
    const char *cursor;
    uint32_t line;
    bool reads_comments; /* Skip only the comment markers, and tokenize the comment text. */
    bool follows_number;
} sl_tokenizer;

sl_token sl_read_token(sl_tokenizer *tokenizer);

static inline sl_token sl_peek_token(sl_tokenizer tokenizer) {
    return sl_read_token(&tokenizer);
}

/* Reads the next token that is not a newline. */
sl_token sl_read_non_newline_token(sl_tokenizer *tokenizer);

/* Whether the token, quoted or not, equals `word`, ignoring case. */
bool sl_token_equals(sl_token token, const char *word);
bool sl_token_equals_any(sl_token token, const char *const *words, size_t word_count);

static inline bool sl_is_line_end(sl_token token) {
    return token.kind == SL_TOKEN_NEWLINE || token.kind == SL_TOKEN_END;
}

/* Advances to the start of the next line. */
void sl_skip_line(sl_tokenizer *tokenizer);

bool sl_is_comment_start(sl_tokenizer tokenizer);
