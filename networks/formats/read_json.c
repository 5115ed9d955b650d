/* Reads a JSON object or a Python dictionary, such as a SorterHunter file or a search result. */
#include "networks/formats/declared_counts.h"
#include "networks/formats/readers.h"
#include "support/arithmetic.h"

#include <ctype.h>
#include <errno.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

/* Converts the text to strict JSON, keeping each token on its line: removes comments and trailing
 * commas, and normalizes quotes, brackets and booleans. Returns NULL if out of memory. */
static char *convert_to_strict_json(sl_tokenizer tokenizer) {
    const char *start = tokenizer.cursor;
    char *json = strdup(start), *trailing_comma = NULL;
    if (!json)
        return NULL;
    memset(json, ' ', strlen(json));
    for (sl_token token; (token = sl_read_token(&tokenizer)).kind != SL_TOKEN_END;) {
        char *copy = memcpy(json + (token.text - start), token.text, (size_t)token.length);
        if (token.kind == SL_TOKEN_NEWLINE) {
            copy[token.length - 1] = '\n';
            continue;
        }
        if (token.kind == SL_TOKEN_CLOSE && trailing_comma)
            *trailing_comma = ' ';
        trailing_comma = token.kind == SL_TOKEN_COMMA ? copy : NULL;
        if (token.kind == SL_TOKEN_STRING)
            copy[0] = copy[token.length - 1] = '"';
        else if (token.kind == SL_TOKEN_WORD)
            *copy = (char)tolower((unsigned char)*copy);
        else if (*copy == '(' || *copy == ')')
            *copy = *copy == '(' ? '[' : ']';
    }
    return json;
}

/* Advances past `key` and its colon, and returns its line. Jansson does not record positions, so
 * line numbers come from the tokenizer. */
static uint32_t skip_past_key(sl_tokenizer *tokenizer, const char *key) {
    sl_token token = sl_read_token(tokenizer);
    while (token.kind != SL_TOKEN_END &&
           !(sl_token_equals(token, key) &&
             sl_read_non_newline_token(tokenizer).kind == SL_TOKEN_COLON))
        token = sl_read_token(tokenizer);
    return token.line;
}

/* Advances past the first token of the next list item, or the whole item if `is_pair`. Returns the
 * item's line. */
static uint32_t skip_item_start(sl_tokenizer *tokenizer, bool is_pair) {
    sl_token token = sl_read_non_newline_token(tokenizer);
    while (token.kind == SL_TOKEN_CLOSE || token.kind == SL_TOKEN_COMMA)
        token = sl_read_non_newline_token(tokenizer);
    const uint32_t line = token.line;
    while (is_pair && token.kind != SL_TOKEN_END && token.kind != SL_TOKEN_CLOSE)
        token = sl_read_token(tokenizer);
    return line;
}

static bool parse_uint32(const json_t *value, uint32_t *count) {
    const double number = json_number_value(value);
    if (!json_is_number(value) || number < 0)
        return false;
    *count = number < UINT32_MAX ? (uint32_t)number : UINT32_MAX;
    return *count == number || *count == UINT32_MAX;
}

/* Applies "layer_sizes", which sortlab writes. It is ignored if it does not match the list of
 * pairs, as after an edit. */
static void apply_layer_sizes(sl_listing *listing, const json_t *layer_sizes) {
    size_t assigned_count = 0;
    for (uint32_t layer = 0, layer_size = 0; layer < json_array_size(layer_sizes); layer++) {
        if (!parse_uint32(json_array_get(layer_sizes, layer), &layer_size) ||
            layer_size > listing->entry_count - assigned_count)
            return;
        while (layer_size--)
            listing->entries[assigned_count++].layer = layer;
    }
    listing->has_layers = assigned_count == listing->entry_count;
    listing->explicit_layer_count = (uint32_t)json_array_size(layer_sizes);
}

/* Accepts [0, 1], or an object such as {"i": 0, "j": 1}. */
static bool parse_pair(const json_t *item, sortlab_comparator *pair) {
    static const char *const keys[][2] = {{"i", "j"},   {"a", "b"},     {"low", "high"},
                                          {"lo", "hi"}, {"min", "max"}, {"from", "to"}};
    for (size_t i = 0; json_object_size(item) == 2 && i < SL_LENGTH(keys); i++)
        if (parse_uint32(json_object_get(item, keys[i][0]), &pair->min) &&
            parse_uint32(json_object_get(item, keys[i][1]), &pair->max))
            return true;
    return json_array_size(item) == 2 && parse_uint32(json_array_get(item, 0), &pair->min) &&
           parse_uint32(json_array_get(item, 1), &pair->max);
}

static sortlab_status read_pair_list(sl_listing *listing, const json_t *pairs, const char *key,
                                     uint32_t layer, sl_tokenizer *tokenizer) {
    for (size_t i = 0; i < json_array_size(pairs); i++) {
        sl_parsed_comparator entry = {.line = skip_item_start(tokenizer, true), .layer = layer};
        if (!parse_pair(json_array_get(pairs, i), &entry.comparator))
            return SL_FAIL_AT_LINE(listing, entry.line,
                                   "item %zu of %s\"%s\" is not a pair of wires", i + 1,
                                   listing->has_layers ? "a layer of " : "", key);
        SL_TRY(sl_append_listing_entry(listing, entry));
    }
    return SORTLAB_OK;
}

/* Reads a list of pairs, or a list of layers that are lists of pairs. */
static sortlab_status read_comparators(sl_listing *listing, const json_t *list, const char *key,
                                       sl_tokenizer tokenizer) {
    const json_t *first_item = json_array_get(list, 0);
    skip_item_start(&tokenizer, false);
    listing->has_layers =
        json_is_array(first_item) && !json_is_number(json_array_get(first_item, 0));
    if (!listing->has_layers)
        return read_pair_list(listing, list, key, 0, &tokenizer);
    listing->explicit_layer_count = (uint32_t)json_array_size(list);
    for (uint32_t layer = 0; layer < listing->explicit_layer_count; layer++) {
        const uint32_t line = skip_item_start(&tokenizer, false);
        if (!json_is_array(json_array_get(list, layer)))
            return SL_FAIL_AT_LINE(listing, line, "item %u of \"%s\" is not a list of pairs",
                                   layer + 1, key);
        SL_TRY(read_pair_list(listing, json_array_get(list, layer), key, layer, &tokenizer));
    }
    return SORTLAB_OK;
}

static sortlab_status read_counts(sl_listing *listing, json_t *object, sl_tokenizer tokenizer) {
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(object, key, value) {
        const bool is_comparator_count = !strcmp(key, "L") && json_object_get(object, "nw");
        const sl_count_kind kind =
            is_comparator_count ? SL_COMPARATOR_COUNT : sl_classify_count_key(key, strlen(key));
        if (!kind || json_is_array(value) || json_is_object(value) || json_is_null(value))
            continue;
        const uint32_t line = skip_past_key(&tokenizer, key);
        uint32_t count = 0;
        if (!parse_uint32(value, &count))
            return SL_FAIL_AT_LINE(listing, line, "\"%s\" must be the number of %s", key,
                                   kind == SL_WIRE_COUNT ? "wires" : "comparators");
        SL_TRY(sl_record_declared_count(listing, kind, count, line));
    }
    return SORTLAB_OK;
}

/* Returns the iterator of the member that holds the network, or NULL. `keys` is in order of
 * precedence, and an array or object takes precedence over a string. */
static void *find_network_member(json_t *object) {
    static const char *const keys[] = {"nw",    "layers",  "stages", "comparators", "pairs",
                                       "swaps", "network", "net",    "schedule"};
    void *schedule = NULL;
    for (size_t i = 0; i < SL_LENGTH(keys); i++)
        for (void *member = json_object_iter(object); member;
             member = json_object_iter_next(object, member)) {
            const json_t *value = json_object_iter_value(member);
            if (strcasecmp(json_object_iter_key(member), keys[i]) != 0)
                continue;
            if (json_is_array(value) || json_is_object(value))
                return member;
            schedule = json_is_string(value) ? member : schedule;
        }
    return schedule;
}

static sortlab_status read_members(sl_listing *listing, json_t *object, sl_tokenizer tokenizer) {
    for (;;) {
        SL_TRY(read_counts(listing, object, tokenizer));
        void *member = find_network_member(object);
        if (!member)
            return SL_FAIL_AT_LINE(listing, tokenizer.line,
                                   "the object has no list of pairs under \"nw\", \"layers\", "
                                   "\"comparators\", \"pairs\" or \"network\"");
        const char *key = json_object_iter_key(member);
        json_t *value = json_object_iter_value(member);
        const uint32_t line = skip_past_key(&tokenizer, key);
        if (json_is_string(value)) {
            listing->schedule = strdup(json_string_value(value));
            listing->schedule_line = line;
            return listing->schedule ? SORTLAB_OK : SL_OUT_OF_MEMORY(listing->error);
        }
        if (json_is_array(value)) {
            SL_TRY(read_comparators(listing, value, key, tokenizer));
            if (!listing->has_layers)
                apply_layer_sizes(listing, json_object_get(object, "layer_sizes"));
            return SORTLAB_OK;
        }
        object = value;
    }
}

sortlab_status sl_read_json_object(sl_listing *listing, sl_tokenizer tokenizer) {
    listing->read_info.format = "SorterHunter";
    char *json = convert_to_strict_json(tokenizer);
    if (!json)
        return SL_OUT_OF_MEMORY(listing->error);
    json_error_t json_error;
    errno = 0;
    json_t *object = json_loads(json, JSON_REJECT_DUPLICATES, &json_error);
    /* Jansson reports an allocation failure as a syntax error. */
    const bool is_out_of_memory = errno == ENOMEM;
    free(json);
    if (!object && is_out_of_memory)
        return SL_OUT_OF_MEMORY(listing->error);
    if (!object)
        return SL_FAIL_AT_LINE(
            listing, tokenizer.line + (uint32_t)json_error.line - 1, "%s",
            json_error_code(&json_error) == json_error_end_of_input_expected
                ? "unexpected text after the JSON object; expected one network per file"
                : json_error.text);
    const sortlab_status status = read_members(listing, object, tokenizer);
    json_decref(object);
    return status;
}
