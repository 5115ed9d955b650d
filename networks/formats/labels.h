/* Recognizes where the comparators of a line start, and the label before them. */
#pragma once

#include "networks/formats/tokenizer.h"

typedef enum sl_pair_syntax {
    SL_NO_PAIR,
    SL_PARENTHESIZED_PAIR, /* (0,1) */
    SL_BRACKETED_PAIR,     /* [0,1] or {0,1} */
    SL_COLON_PAIR,         /* 0:1 */
    SL_DASH_PAIR,          /* 0-1 */
    SL_UNDELIMITED_PAIR    /* 0 1 */
} sl_pair_syntax;

static inline bool sl_is_enclosed_pair(sl_pair_syntax syntax) {
    return syntax == SL_PARENTHESIZED_PAIR || syntax == SL_BRACKETED_PAIR;
}

/* If a pair starts at `tokenizer`, after any opening brackets, advances past its numbers and
 * returns its syntax. Otherwise returns SL_NO_PAIR and does not advance. */
sl_pair_syntax sl_skip_pair(sl_tokenizer *tokenizer);

/* Advances past the next pair and returns its syntax, or SL_NO_PAIR if there is none. */
sl_pair_syntax sl_find_pair(sl_tokenizer *tokenizer, bool current_line_only);

/* Whether a JSON object or a Python dictionary starts at `tokenizer`. */
bool sl_is_object_start(sl_tokenizer tokenizer);

/* Whether the token is a word such as "layer", "Stage" or "step2". */
bool sl_is_layer_keyword(sl_token token);

typedef enum sl_label_kind {
    SL_NO_LABEL,
    SL_LAYER_LABEL,  /* Layer 1: */
    SL_NUMBER_LABEL, /* 1. */
    SL_NAME_LABEL    /* net =, comparators, int pairs[6][2] =, np.array( */
} sl_label_kind;

typedef struct sl_line_label {
    sl_label_kind kind;
    sl_token first_token;
    bool is_definition;  /* It has a colon or an equals sign. */
    bool is_initializer; /* It has an equals sign, or ends with the bracket of a call. */
} sl_line_label;

/* Advances past the label at the start of a line, if there is one. Only a layer label may fill the
 * whole line; the other kinds must be followed by a pair or an object. */
sl_line_label sl_skip_label(sl_tokenizer *tokenizer);

/* Whether the remaining text has nothing that resembles a pair in `syntax`, even a corrupt one. */
bool sl_is_footer(sl_tokenizer tokenizer, sl_pair_syntax syntax);

/* Whether the line at `tokenizer` starts with a word and contains no digit. */
bool sl_is_text_without_digits(sl_tokenizer tokenizer);
