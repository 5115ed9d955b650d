/* Detects and extracts a saved schedule, such as the output of a search. A schedule of explicit
 * pairs only is handled by read_pairs.c. */
#include "networks/catalog/names.h"
#include "networks/formats/labels.h"
#include "networks/formats/readers.h"
#include "support/arithmetic.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static bool is_keyword(sl_token token) {
    static const char *const keywords[] = {"line", "ring", "block", "cube",  "mirror",
                                           "file", "take", "until", "repeat"};
    return sl_token_equals_any(token, keywords, SL_LENGTH(keywords));
}

static bool is_catalog_name(sl_token token) {
    return token.kind == SL_TOKEN_WORD &&
           (sl_find_catalog_entry(token.text, (size_t)token.length, false) ||
            sl_token_equals(token, "mirror"));
}

/* Whether the line starts a schedule. A catalog name alone, or followed by a colon, may instead be
 * the title of a list of pairs. */
static bool is_schedule_line(sl_tokenizer tokenizer) {
    const sl_token_kind first_kind = sl_peek_token(tokenizer).kind;
    bool has_name = false, has_unambiguous_item = false;

    for (sl_token token, previous = {0}; !sl_is_line_end(token = sl_read_token(&tokenizer));
         previous = token) {
        if (token.kind == SL_TOKEN_WORD && is_keyword(token) && *tokenizer.cursor == '(')
            return first_kind == SL_TOKEN_OPEN || has_name || previous.length == 0;
        const bool has_argument = token.kind == SL_TOKEN_WORD && tokenizer.cursor[0] == ':' &&
                                  isdigit((unsigned char)tokenizer.cursor[1]) &&
                                  sl_find_catalog_entry(token.text, (size_t)token.length, true);
        if (has_argument) {
            sl_read_token(&tokenizer);
            sl_read_token(&tokenizer);
        }
        if (token.kind == SL_TOKEN_WORD
                ? !is_catalog_name(token)
                : token.kind == SL_TOKEN_EQUALS || token.kind == SL_TOKEN_STRING ||
                      (previous.kind == SL_TOKEN_WORD && token.kind != SL_TOKEN_COMMA &&
                       token.kind != SL_TOKEN_OPEN))
            return false;
        has_name |= token.kind == SL_TOKEN_WORD;
        /* A layer name such as K1 contains a digit and cannot be a title. */
        has_unambiguous_item |=
            (token.kind == SL_TOKEN_WORD &&
             (isdigit((unsigned char)token.text[1]) || previous.length)) ||
            (has_name && previous.kind == SL_TOKEN_COMMA && token.kind == SL_TOKEN_OPEN);
    }
    return has_unambiguous_item || (has_name && !sl_find_pair(&tokenizer, false));
}

sortlab_status sl_try_read_schedule(sl_listing *listing, sl_tokenizer tokenizer) {
    if (!is_schedule_line(tokenizer))
        return SORTLAB_OK;
    listing->read_info.format = "schedule";
    const sl_token first_token = sl_peek_token(tokenizer);
    listing->schedule_line = first_token.line;
    char *end = listing->schedule = malloc(strlen(first_token.text) + 1);
    if (!end)
        return SL_OUT_OF_MEMORY(listing->error);
    /* Copy the tokens, collapsing the whitespace and comments between them to one space. */
    for (sl_token token, previous = first_token;
         (token = sl_read_non_newline_token(&tokenizer)).kind != SL_TOKEN_END; previous = token) {
        const sl_tokenizer remaining_input = {.cursor = token.text};
        if (token.line > previous.line + 1 && !is_catalog_name(token) && !is_keyword(token) &&
            sl_is_text_without_digits(remaining_input)) {
            if (!sl_is_footer(remaining_input, SL_PARENTHESIZED_PAIR))
                return SL_FAIL_AT_LINE(
                    listing, token.line,
                    "unexpected data after the schedule; expected one network per file");
            break;
        }
        if (token.text > previous.text + previous.length)
            *end++ = ' ';
        end = mempcpy(end, token.text, (size_t)token.length);
    }
    *end = '\0';
    return SORTLAB_OK;
}
