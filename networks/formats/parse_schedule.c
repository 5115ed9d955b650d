/* Recursive-descent parser for the schedule notation of sortlab/schedule.h. Each parse function
 * appends the layers of its item to `network`. */
#include "sortlab/schedule.h"

#include "networks/append.h"
#include "networks/catalog/names.h"
#include "networks/pairings.h"
#include "networks/validate.h"
#include "sortlab/load.h"
#include "support/arithmetic.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { DEFAULT_JUMP = 3, MAX_NESTING_DEPTH = 16, MAX_QUOTED_LENGTH = 60, MAX_NUMBER = 1 << 24 };

typedef struct schedule_parser {
    const char *cursor;
    sortlab_load_options options;
    const uint32_t *argument; /* The value of D while expanding a name such as hybrid:D. */
    int nesting_depth;
    sortlab_load_info *info; /* Shared with the copies that expand names. */
    sortlab_error *error;
} schedule_parser;

static sortlab_status parse_item_list(schedule_parser *parser, sortlab_network *network,
                                      char terminator);

static void skip_separators(schedule_parser *parser, const char *separators) {
    while (isspace((unsigned char)*parser->cursor) ||
           (*parser->cursor && strchr(separators, *parser->cursor)))
        parser->cursor++;
}

static bool accept_literal(schedule_parser *parser, const char *literal) {
    skip_separators(parser, "");
    const size_t length = strlen(literal);
    if (strncasecmp(parser->cursor, literal, length) != 0)
        return false;
    parser->cursor += length;
    return true;
}

static sortlab_status report_expected(const schedule_parser *parser, const char *description) {
    return SL_FAIL(parser->error, SORTLAB_INVALID, "expected %s", description);
}

static sortlab_status expect_character(schedule_parser *parser, char character) {
    const char literal[] = {character, 0}, quoted[] = {'\'', character, '\'', 0};
    return accept_literal(parser, literal) ? SORTLAB_OK : report_expected(parser, quoted);
}

static sortlab_status parse_digits(schedule_parser *parser, uint32_t *number) {
    skip_separators(parser, "");
    if (!isdigit((unsigned char)*parser->cursor))
        return report_expected(parser, "a number");
    char *end = NULL;
    const unsigned long long value = strtoull(parser->cursor, &end, 10);
    if (value > MAX_NUMBER)
        return SL_FAIL(parser->error, SORTLAB_TOO_LARGE,
                       "the number is too large; expected at most %d", MAX_NUMBER);
    parser->cursor = end;
    *number = (uint32_t)value;
    return SORTLAB_OK;
}

static sortlab_status resolve_jump(const schedule_parser *parser, uint32_t *jump) {
    const uint32_t wire_count = parser->options.schedule.wires;
    *jump = parser->options.schedule.jump ? parser->options.schedule.jump : DEFAULT_JUMP;
    if (wire_count < 4)
        return SL_FAIL(parser->error, SORTLAB_INVALID,
                       "diagonal layers need at least 4 wires, not %u; try 'linear'", wire_count);
    if (*jump > SORTLAB_MOST_WIRES || (*jump % 2 == 0 && *jump != wire_count / 2))
        return SL_FAIL(parser->error, SORTLAB_INVALID,
                       "a jump of %u would use a wire twice; expected an odd jump, or n/2 = %u",
                       *jump, wire_count / 2);
    parser->info->jump = *jump;
    return SORTLAB_OK;
}

static sortlab_status parse_number(schedule_parser *parser, uint32_t min_value, uint32_t *number) {
    if (accept_literal(parser, "jump"))
        return resolve_jump(parser, number);
    if (parser->argument && accept_literal(parser, "D")) {
        *number = *parser->argument;
    } else if (accept_literal(parser, "n")) {
        uint32_t divisor = 1;
        if (accept_literal(parser, "/"))
            SL_TRY(parse_digits(parser, &divisor));
        if (divisor == 0)
            return report_expected(parser, "a divisor above 0");
        *number = parser->options.schedule.wires / divisor;
    } else {
        SL_TRY(parse_digits(parser, number));
    }
    return *number < min_value ? report_expected(parser, "a number above 0") : SORTLAB_OK;
}

static sortlab_status parse_regular_layer(schedule_parser *parser, sortlab_network *network,
                                          sl_pairing_rule rule) {
    sl_pairing pairing = {.rule = rule};
    SL_TRY(parse_number(parser, 1, &pairing.distance));
    SL_TRY(expect_character(parser, ','));
    pairing.is_odd = accept_literal(parser, "odd");
    if (!pairing.is_odd && !accept_literal(parser, "even"))
        return report_expected(parser, "'even' or 'odd'");
    SL_TRY(expect_character(parser, ')'));
    return sl_add_regular_layer(network, pairing, parser->error);
}

static sortlab_status parse_cube(schedule_parser *parser, sortlab_network *network) {
    uint32_t dimension = 0;
    SL_TRY(parse_number(parser, 0, &dimension));
    if (dimension >= sl_get_bit_length(SORTLAB_MOST_WIRES - 1))
        return report_expected(parser, "a dimension from 0 to 15");
    SL_TRY(expect_character(parser, ')'));
    return sl_add_regular_layer(network, (sl_pairing){SL_PAIRING_LINE, 1U << dimension, false},
                                parser->error);
}

static sortlab_status parse_mirror(schedule_parser *parser, sortlab_network *network) {
    sl_pairing pairing = {SL_PAIRING_MIRROR, network->wires, false};
    if (accept_literal(parser, "(")) {
        SL_TRY(parse_number(parser, 1, &pairing.distance));
        SL_TRY(expect_character(parser, ')'));
    }
    return sl_add_regular_layer(network, pairing, parser->error);
}

static sortlab_status parse_comparator_list(schedule_parser *parser, sortlab_network *network,
                                            sortlab_comparator *comparators) {
    size_t comparator_count = 0;
    for (skip_separators(parser, ","); !accept_literal(parser, "]"); skip_separators(parser, ",")) {
        if (comparator_count == network->wires)
            return SL_FAIL(parser->error, SORTLAB_INVALID,
                           "the layer has more pairs than its %u wires", network->wires);
        if (!*parser->cursor)
            return report_expected(parser, "']'");
        const bool is_parenthesized = accept_literal(parser, "(");
        SL_TRY(parse_digits(parser, &comparators[comparator_count].min));
        SL_TRY(expect_character(parser, is_parenthesized ? ',' : ':'));
        SL_TRY(parse_digits(parser, &comparators[comparator_count++].max));
        if (is_parenthesized)
            SL_TRY(expect_character(parser, ')'));
    }
    return sortlab_network_add_layer(network, SORTLAB_PREFIX, comparators, comparator_count,
                                     parser->error);
}

static sortlab_status parse_explicit_layer(schedule_parser *parser, sortlab_network *network) {
    sortlab_comparator *comparators = calloc(network->wires, sizeof *comparators);
    const sortlab_status status = comparators ? parse_comparator_list(parser, network, comparators)
                                              : SL_OUT_OF_MEMORY(parser->error);
    free(comparators);
    return status;
}

/* Appends `layer_count` layers to `part`, cycling through the layers of `source`. */
static sortlab_status append_layers_cyclically(sortlab_network *network, sortlab_part part,
                                               const sortlab_network *source, size_t layer_count,
                                               sortlab_error *error) {
    if (!sortlab_network_is_fixed(source) && source->repeat_depth != source->depth)
        return SL_FAIL(error, SORTLAB_INVALID,
                       "a schedule with several parts cannot be nested in take, until or repeat; "
                       "expected a fixed network or a single repeat(...)");
    if (source->depth == 0)
        return SORTLAB_OK;
    SL_TRY(
        sl_validate_depth_and_size(layer_count, layer_count / source->depth * source->size, error));
    for (size_t i = 0; i < layer_count; i++) {
        const sortlab_layer layer = source->layers[i % source->depth];
        SL_TRY(sortlab_network_add_layer(network, part, layer.comparators, layer.size, error));
    }
    return SORTLAB_OK;
}

/* Parses the items and the ')' of take(, until( or repeat(. If `layer_count` is NULL, each layer of
 * the group is appended once. */
static sortlab_status parse_group(schedule_parser *parser, sortlab_network *network,
                                  sortlab_part part, const uint32_t *layer_count) {
    if (network->repeat_depth || (part == SORTLAB_UNTIL && network->until_depth))
        return SL_FAIL(parser->error, SORTLAB_INVALID,
                       "a schedule is a prefix, one until(...) and one repeat(...), in that order");
    sortlab_network group = {.wires = network->wires};
    sortlab_status status = parse_item_list(parser, &group, ')');
    if (status == SORTLAB_OK)
        status = append_layers_cyclically(network, part, &group,
                                          layer_count ? *layer_count : group.depth, parser->error);
    sortlab_network_free(&group);
    return status;
}

static sortlab_status parse_take(schedule_parser *parser, sortlab_network *network) {
    uint32_t layer_count = 0;
    SL_TRY(parse_number(parser, 0, &layer_count));
    return parse_group(parser, network, SORTLAB_PREFIX, &layer_count);
}

static sortlab_status append_family(const schedule_parser *parser, sortlab_network *network,
                                    const sl_catalog_entry *entry) {
    sortlab_network family = {.wires = network->wires};
    sortlab_status status = entry->build(&family, parser->error);
    if (status == SORTLAB_OK)
        status =
            append_layers_cyclically(network, SORTLAB_PREFIX, &family, family.depth, parser->error);
    sortlab_network_free(&family);
    return status;
}

static sortlab_status append_file(const schedule_parser *parser, sortlab_network *network,
                                  const char *path) {
    FILE *stream = fopen(path, "rb");
    if (!stream)
        return SL_FAIL(parser->error, SORTLAB_IO, "cannot read %s: %s", path, strerror(errno));
    sortlab_network file_network;
    sortlab_load_info file_info;
    sortlab_status status = sortlab_network_load_stream(&file_network, stream, path,
                                                        parser->options, &file_info, parser->error);
    fclose(stream);
    if (file_info.jump)
        parser->info->jump = file_info.jump;
    if (status == SORTLAB_OK && parser->options.on_file_read)
        parser->options.on_file_read(parser->options.context, path, &file_info.read_info);
    if (status == SORTLAB_OK && file_network.wires != network->wires)
        status = SL_FAIL(parser->error, SORTLAB_INVALID, "%s has %u wires, not %u", path,
                         file_network.wires, network->wires);
    if (status == SORTLAB_OK)
        status = sl_append_network(network, &file_network, parser->error);
    sortlab_network_free(&file_network);
    return status;
}

static sortlab_status parse_file(schedule_parser *parser, sortlab_network *network) {
    if (!parser->options.schedule.reads_files)
        return SL_FAIL(parser->error, SORTLAB_INVALID,
                       "file(...) is not allowed here: options.reads_files is false");
    const size_t length = strcspn(parser->cursor, ")");
    char *path = strndup(parser->cursor, length);
    if (!path)
        return SL_OUT_OF_MEMORY(parser->error);
    parser->cursor += length;
    sortlab_status status = expect_character(parser, ')');
    if (status == SORTLAB_OK)
        status = append_file(parser, network, path);
    free(path);
    return status;
}

static sortlab_status report_unknown_name(const schedule_parser *parser, size_t length) {
    char known_names[256] = "";
    for (size_t i = 0; sortlab_schedule_name(i).name; i++) {
        const size_t used_length = strlen(known_names);
        snprintf(known_names + used_length, sizeof known_names - used_length, "%s, ",
                 sortlab_schedule_name(i).name);
    }
    return SL_FAIL(parser->error, SORTLAB_INVALID,
                   "unknown scheme or layer '%.*s'; try %sa schedule such as 'repeat(K1,K2*)', or "
                   "a file",
                   (int)sl_min(length, MAX_QUOTED_LENGTH), parser->cursor, known_names);
}

static sortlab_status parse_name(schedule_parser *parser, sortlab_network *network) {
    const size_t length = strcspn(parser->cursor, ",;:()[] \t\r\n");
    if (length == 0)
        return report_expected(parser, "a layer or a name");
    const bool has_argument = parser->cursor[length] == ':';
    const sl_catalog_entry *entry = sl_find_catalog_entry(parser->cursor, length, has_argument);
    if (!entry)
        return report_unknown_name(parser, length + has_argument);
    parser->cursor += length + has_argument;
    if (entry->build)
        return append_family(parser, network, entry);
    uint32_t argument = 0;
    if (has_argument)
        SL_TRY(parse_number(parser, 0, &argument));
    schedule_parser definition_parser = *parser;
    definition_parser.cursor = entry->schedule;
    definition_parser.argument = &argument;
    return parse_item_list(&definition_parser, network, 0);
}

static sortlab_status parse_item(schedule_parser *parser, sortlab_network *network) {
    if (accept_literal(parser, "["))
        return parse_explicit_layer(parser, network);
    if (accept_literal(parser, "line("))
        return parse_regular_layer(parser, network, SL_PAIRING_LINE);
    if (accept_literal(parser, "ring("))
        return parse_regular_layer(parser, network, SL_PAIRING_RING);
    if (accept_literal(parser, "block("))
        return parse_regular_layer(parser, network, SL_PAIRING_BLOCK);
    if (accept_literal(parser, "cube("))
        return parse_cube(parser, network);
    if (accept_literal(parser, "mirror"))
        return parse_mirror(parser, network);
    if (accept_literal(parser, "file("))
        return parse_file(parser, network);
    if (accept_literal(parser, "take("))
        return parse_take(parser, network);
    if (accept_literal(parser, "until("))
        return parse_group(parser, network, SORTLAB_UNTIL, NULL);
    if (accept_literal(parser, "repeat("))
        return parse_group(parser, network, SORTLAB_REPEAT, NULL);
    return parse_name(parser, network);
}

/* Parses one or more items and then `terminator`, which is 0 for the end of the text. */
static sortlab_status parse_item_list(schedule_parser *parser, sortlab_network *network,
                                      char terminator) {
    if (++parser->nesting_depth > MAX_NESTING_DEPTH)
        return SL_FAIL(parser->error, SORTLAB_TOO_LARGE,
                       "the schedule is nested more than %d levels deep", MAX_NESTING_DEPTH);
    skip_separators(parser, ",;");
    do {
        SL_TRY(parse_item(parser, network));
        skip_separators(parser, ",;");
    } while (*parser->cursor && *parser->cursor != terminator);
    parser->nesting_depth--;
    return terminator ? expect_character(parser, terminator) : SORTLAB_OK;
}

sortlab_status sortlab_network_load_schedule(sortlab_network *network, const char *text,
                                             sortlab_load_options options, sortlab_load_info *info,
                                             sortlab_error *error) {
    sortlab_load_info unused_info;
    info = info ? info : &unused_info;
    *info = (sortlab_load_info){0};
    *network = (sortlab_network){0};
    SL_TRY(sl_validate_wire_count(options.schedule.wires, error));
    if (!*text)
        return SL_FAIL(error, SORTLAB_INVALID, "the schedule is empty");
    network->wires = options.schedule.wires;
    sortlab_error cause;
    schedule_parser parser = {.cursor = text, .options = options, .info = info, .error = &cause};
    const sortlab_status status = parse_item_list(&parser, network, 0);
    if (status == SORTLAB_OK)
        return status;
    sortlab_network_free(network);
    if (!strpbrk(text, ",;([ "))
        return SL_FAIL(error, status, "%.*s: %s", MAX_QUOTED_LENGTH, text, cause.message);
    return SL_FAIL(error, status, "'%.*s%s', column %td: %s", MAX_QUOTED_LENGTH, text,
                   strlen(text) > MAX_QUOTED_LENGTH ? "..." : "", parser.cursor - text + 1,
                   cause.message);
}

sortlab_status sortlab_schedule_parse(sortlab_network *network, const char *text,
                                      sortlab_schedule_options options, sortlab_error *error) {
    return sortlab_network_load_schedule(network, text, (sortlab_load_options){.schedule = options},
                                         NULL, error);
}
