/* Parses a .npy header by translating its Python literal to JSON, and writes version 1 headers. */
#include "io/npy.h"

#include "support/arithmetic.h"
#include "support/error.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const char MAGIC[] = "\x93NUMPY";

enum { MAX_HEADER_BYTES = 1 << 20, MAX_NESTING_DEPTH = 32, MAX_FIELD_NAME_SIZE = 1024 };

enum {
    SWAPPED_ORDER_CODE = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? '>' : '<',
    NATIVE_ORDER_CODE = '<' + '>' - SWAPPED_ORDER_CODE
};

bool sl_npy_has_magic(const char *bytes, size_t size) {
    return size >= strlen(MAGIC) && memcmp(bytes, MAGIC, strlen(MAGIC)) == 0;
}

/* Translates the Python string literal at `position` to JSON. Returns the closing quote, or
 * `end`. */
static const char *translate_string(const char *position, const char *end, bool is_latin1,
                                    FILE *json) {
    const char quote = *position++;
    fputc('"', json);
    for (; position < end && *position != quote; position++) {
        const bool is_escaped = *position == '\\' && position + 1 < end;
        const unsigned char c = (unsigned char)(is_escaped ? *++position : *position);
        if (is_escaped && c == 'x')
            fputs("\\u00", json);
        else if (is_escaped && c != '\'')
            fprintf(json, "\\%c", c);
        else if (c == '"' || (is_latin1 && c >= 0x80))
            fprintf(json, "\\u%04x", c);
        else
            fputc(c, json);
    }
    fputc('"', json);
    return position;
}

/* Translates quotes, tuples, booleans and trailing commas to JSON, and parses the result. Returns
 * NULL on failure. */
static json_t *parse_python_literal(const char *position, const char *end, bool is_latin1) {
    char *text = NULL;
    size_t length = 0;
    FILE *json = open_memstream(&text, &length);
    if (!json)
        return NULL;
    for (bool has_pending_comma = false; position < end; position++) {
        if (isspace((unsigned char)*position) ||
            *position == 'L') /* Python 2 wrote its integers as 10L. */
            continue;
        if (has_pending_comma && !strchr(")]}", *position))
            fputc(',', json);
        has_pending_comma = *position == ',';
        if (*position == '\'' || *position == '"')
            position = translate_string(position, end, is_latin1, json);
        else if (!has_pending_comma)
            fputc(*position == '('   ? '['
                  : *position == ')' ? ']'
                                     : tolower((unsigned char)*position),
                  json);
    }
    json_t *value = fclose(json) == 0 ? json_loadb(text, length, 0, NULL) : NULL;
    free(text);
    return value;
}

/* Multiplies `*product` by each extent of `shape`. Returns false on overflow or an invalid
 * shape. */
static bool multiply_by_shape(const json_t *shape, uint64_t *product) {
    for (size_t i = 0; i < json_array_size(shape); i++) {
        const json_t *extent = json_array_get(shape, i);
        if (!json_is_integer(extent) || json_integer_value(extent) < 0 ||
            __builtin_mul_overflow(*product, (uint64_t)json_integer_value(extent), product))
            return false;
    }
    return json_is_array(shape);
}

/* Maps a dtype name or type code to kind and size. NumPy accepts these in a header, and other
 * libraries write them. */
static const char *resolve_type_name(const char *name) {
    static const char *const aliases[][2] = {
        {"bool", "b1"},       {"?", "b1"},      {"int8", "i1"},    {"b", "i1"},
        {"uint8", "u1"},      {"B", "u1"},      {"int16", "i2"},   {"h", "i2"},
        {"uint16", "u2"},     {"H", "u2"},      {"int32", "i4"},   {"i", "i4"},
        {"uint32", "u4"},     {"I", "u4"},      {"int64", "i8"},   {"q", "i8"},
        {"uint64", "u8"},     {"Q", "u8"},      {"float16", "f2"}, {"e", "f2"},
        {"float32", "f4"},    {"single", "f4"}, {"f", "f4"},       {"float64", "f8"},
        {"double", "f8"},     {"float", "f8"},  {"d", "f8"},       {"complex64", "c8"},
        {"complex128", "c16"}};
    for (size_t i = 0; i < SL_LENGTH(aliases); i++)
        if (!strcmp(name, aliases[i][0]))
            return aliases[i][1];
    return name;
}

/* Parses a dtype string such as "<i4", "|V3" or "<M8[ns]". */
static sortlab_status read_scalar_type(const char *text, sl_npy_field *type, sortlab_error *error) {
    const char *kind = resolve_type_name(text + (*text && strchr("<>|=", *text)));
    if (*kind == 'O')
        return SL_FAIL(error, SORTLAB_INVALID,
                       "the dtype holds Python objects, which have no fixed size");
    if (!*kind || !strchr("biufcmMSaUV", *kind) || !isdigit((unsigned char)kind[1]) ||
        __builtin_mul_overflow(strtoull(kind + 1, NULL, 10), *kind == 'U' ? 4U : 1U, &type->size))
        return SL_FAIL(error, SORTLAB_INVALID, "the .npy header has the unknown dtype '%.40s'",
                       text);
    type->kind = *kind;
    if (type->size > 1 && !strchr("SaV", *kind))
        type->byte_orders =
            *text == SWAPPED_ORDER_CODE ? SL_NPY_SWAPPED_ORDER : SL_NPY_NATIVE_ORDER;
    return SORTLAB_OK;
}

typedef struct field_traversal {
    sl_npy_field_visitor *visit; /* May be NULL. */
    void *context;
    char name[MAX_FIELD_NAME_SIZE];
} field_traversal;

/* Parses `descr` into `type`, whose offset must already be set. A structured dtype is a list of
 * (name, type[, shape]) tuples, in which padding appears as fields with an empty name. */
static sortlab_status read_type(const json_t *descr, sl_npy_field *type, field_traversal *traversal,
                                unsigned depth, sortlab_error *error) {
    if (json_is_string(descr))
        return read_scalar_type(json_string_value(descr), type, error);
    if (!json_is_array(descr) || depth > MAX_NESTING_DEPTH)
        return SL_FAIL(error, SORTLAB_INVALID,
                       "'descr' in the .npy header is missing, malformed or nested too deeply");
    const size_t prefix_length = strlen(traversal->name);
    sl_npy_field_visitor *const visit = traversal->visit;
    *type = (sl_npy_field){.kind = '{', .offset = type->offset};
    for (size_t i = 0; i < json_array_size(descr); i++) {
        const json_t *entry = json_array_get(descr, i), *label = json_array_get(entry, 0);
        const json_t *shape = json_array_get(entry, 2);
        const char *name =
            json_string_value(json_is_array(label) ? json_array_get(label, 1) : label);
        if (!name)
            return SL_FAIL(error, SORTLAB_INVALID,
                           "field %zu of a dtype in the .npy header has no name", i);
        snprintf(traversal->name + prefix_length, sizeof traversal->name - prefix_length, "%s%s",
                 prefix_length ? "." : "", name);
        sl_npy_field field = {.offset = type->offset + type->size};
        uint64_t element_count = 1;
        const bool is_shape_valid = !shape || multiply_by_shape(shape, &element_count);
        traversal->visit = element_count == 1 ? visit : NULL;
        SL_TRY(read_type(json_array_get(entry, 1), &field, traversal, depth + 1, error));
        traversal->visit = visit;
        if (!is_shape_valid || __builtin_mul_overflow(field.size, element_count, &field.size) ||
            __builtin_add_overflow(type->size, field.size, &type->size))
            return SL_FAIL(error, SORTLAB_INVALID,
                           "the field '%.80s' has an invalid shape, or its size overflows", name);
        type->byte_orders |= field.byte_orders;
        if (element_count != 1)
            field.kind = '[';
        if (visit && *name && field.kind != '{')
            visit(traversal->context, traversal->name, field);
    }
    traversal->name[prefix_length] = '\0';
    return SORTLAB_OK;
}

static sortlab_status read_dictionary(sl_npy_header *header, const json_t *dictionary,
                                      size_t data_size, sortlab_error *error) {
    const json_t *shape = json_object_get(dictionary, "shape");
    const json_t *fortran_order = json_object_get(dictionary, "fortran_order");
    header->item_count = 1;
    header->shape.dimension_count = json_array_size(shape);
    if (!json_is_boolean(fortran_order) || !multiply_by_shape(shape, &header->item_count) ||
        header->shape.dimension_count > SL_NPY_MAX_DIMENSIONS)
        return SL_FAIL(error, SORTLAB_INVALID,
                       "the .npy header is corrupt; expected a boolean 'fortran_order' and a "
                       "'shape' of at most %d extents",
                       SL_NPY_MAX_DIMENSIONS);
    for (size_t i = 0; i < header->shape.dimension_count; i++)
        header->shape.extents[i] = (uint64_t)json_integer_value(json_array_get(shape, i));
    header->is_fortran_order = json_is_true(fortran_order);

    json_t *descr = json_object_get(dictionary, "descr");
    sl_npy_field item = {0};
    SL_TRY(read_type(descr, &item, &(field_traversal){0}, 0, error));
    header->item_size = item.size;
    uint64_t expected_size = 0;
    if (__builtin_mul_overflow(header->item_count, item.size, &expected_size))
        expected_size = UINT64_MAX;
    if (expected_size != data_size)
        return SL_FAIL(error, SORTLAB_INVALID,
                       "the file %s: its header declares %" PRIu64 " bytes of data, but it has %zu",
                       expected_size > data_size ? "is truncated" : "has trailing data",
                       expected_size, data_size);
    header->descr = json_incref(descr);
    return SORTLAB_OK;
}

sortlab_status sl_npy_read_header(sl_npy_header *header, const char *bytes, size_t size,
                                  sortlab_error *error) {
    *header = (sl_npy_header){0};
    if (!sl_npy_has_magic(bytes, size))
        return SL_FAIL(error, SORTLAB_INVALID, "not a .npy file");
    const unsigned char *start = (const unsigned char *)bytes;
    const unsigned version = size > 6 ? start[6] : 1;
    if (version < 1 || version > 3)
        return SL_FAIL(error, SORTLAB_INVALID, "the .npy version is %u; expected 1 to 3", version);
    const size_t text_start = version == 1 ? 10 : 12;
    size_t length = 0;
    for (size_t i = sl_min(text_start, size); i-- > 8;)
        length = length << 8 | start[i];
    header->size = text_start + length;
    if (length > MAX_HEADER_BYTES)
        return SL_FAIL(error, SORTLAB_TOO_LARGE,
                       "the .npy header has %zu bytes; the limit is 1 MiB", length);
    if (header->size > size)
        return SL_FAIL(error, SORTLAB_INVALID, "the file is truncated inside its .npy header");
    json_t *dictionary =
        parse_python_literal(bytes + text_start, bytes + header->size, version < 3);
    const sortlab_status status = read_dictionary(header, dictionary, size - header->size, error);
    json_decref(dictionary);
    return status;
}

void sl_npy_free_header(sl_npy_header *header) {
    json_decref(header->descr);
    header->descr = NULL;
}

sl_npy_field sl_npy_get_item_type(const sl_npy_header *header) {
    sl_npy_field item = {0};
    read_type(header->descr, &item, &(field_traversal){0}, 0, NULL);
    return item;
}

void sl_npy_visit_fields(const sl_npy_header *header, sl_npy_field_visitor *visit, void *context) {
    read_type(header->descr, &(sl_npy_field){0},
              &(field_traversal){.visit = visit, .context = context}, 0, NULL);
}

sl_npy_shape_text sl_npy_format_shape(const sl_shape *shape) {
    sl_npy_shape_text result = {"("};
    char *end = result.text + 1;
    for (size_t axis = 0; axis < shape->dimension_count; axis++)
        end += sprintf(end, axis ? ", %" PRIu64 : "%" PRIu64, shape->extents[axis]);
    stpcpy(end, shape->dimension_count == 1 ? ",)" : ")");
    return result;
}

void sl_npy_write_header(char kind, unsigned item_size, const sl_shape *shape, FILE *stream) {
    enum { PREFIX_SIZE = 10, ALIGNMENT = 64 };
    char dictionary[sizeof(sl_npy_shape_text) + 128];
    const int length = snprintf(
        dictionary, sizeof dictionary, "{'descr': '%c%c%u', 'fortran_order': False, 'shape': %s}",
        NATIVE_ORDER_CODE, kind, item_size, sl_npy_format_shape(shape).text);
    const int padded_length =
        (int)sl_round_up(PREFIX_SIZE + (size_t)length + 1, ALIGNMENT) - PREFIX_SIZE;
    fprintf(stream, "%s%c%c%c%c%-*s\n", MAGIC, 1, 0, padded_length % 256, padded_length / 256,
            padded_length - 1, dictionary);
}
