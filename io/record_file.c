/* Derives the record layout and the key from a .npy header, or from the options for a raw file. */
#include "io/record_file.h"

#include "io/cells.h"
#include "io/file_types.h"
#include "io/npy.h"
#include "support/arithmetic.h"
#include "support/error.h"
#include "support/key_types.h"
#include "support/memory.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define REJECT_FILE(...) SL_FAIL(error, SORTLAB_INVALID, __VA_ARGS__)

static sortlab_status parse_typed_offset(const char *key, sl_npy_field *field,
                                         sortlab_error *error) {
    static const char *const types[] = {"i8@",  "u8@",  "i16@", "u16@",
                                        "i32@", "u32@", "i64@", "u64@"};
    long double offset = 0;
    if (!sl_parse_integer_expression(strchr(key, '@') + 1, &offset) || offset < 0 ||
        offset > SORTLAB_MAX_RECORD_SIZE)
        return REJECT_FILE("the offset in the key '%s' must be an integer from 0 to %zu", key,
                           SORTLAB_MAX_RECORD_SIZE);
    for (size_t i = 0; i < SL_LENGTH(types); i++)
        if (!strncasecmp(key, types[i], strlen(types[i]))) {
            *field =
                (sl_npy_field){.kind = *types[i], .size = 1U << i / 2, .offset = (uint64_t)offset};
            return SORTLAB_OK;
        }
    return REJECT_FILE("the type in the key '%s' must be i8, u8, i16, u16, i32, u32, i64 or u64",
                       key);
}

static bool is_integer_field(sl_npy_field field) {
    return field.kind && strchr("biu", field.kind) && field.size <= 8 &&
           __builtin_popcountll(field.size) == 1;
}

typedef struct field_search {
    const char *name;
    sl_npy_field match;
    char integer_names[400]; /* The names of the integer fields, for error messages. */
} field_search;

static void match_field_name(void *context, const char *name, sl_npy_field field) {
    field_search *search = context;
    if (search->name && strcmp(name, search->name) == 0)
        search->match = field;
    const size_t length = strlen(search->integer_names);
    if (is_integer_field(field))
        snprintf(search->integer_names + length, sizeof search->integer_names - length, "%s%s",
                 length ? ", " : "", name);
}

static void add_overlapping_byte_orders(void *context, const char *name, sl_npy_field field) {
    (void)name;
    sl_npy_field *key = context;
    if (field.offset < key->offset + key->size && key->offset < field.offset + field.size)
        key->byte_orders |= field.byte_orders;
}

/* A key given as TYPE@OFFSET has the byte order of the fields that it overlaps. */
static sortlab_status find_key_by_offset(const sl_npy_header *header, sl_npy_field item,
                                         const char *key, sl_npy_field *field,
                                         sortlab_error *error) {
    SL_TRY(parse_typed_offset(key, field, error));
    if (item.kind == '{')
        sl_npy_visit_fields(header, add_overlapping_byte_orders, field);
    else
        field->byte_orders = item.byte_orders;
    if (field->size > 1 && field->byte_orders == (SL_NPY_NATIVE_ORDER | SL_NPY_SWAPPED_ORDER))
        return REJECT_FILE("the key '%s' overlaps fields of both byte orders", key);
    return SORTLAB_OK;
}

static sortlab_status find_key_by_name(const sl_npy_header *header, sl_npy_field item,
                                       const char *key, sl_npy_field *field, sortlab_error *error) {
    field_search search = {.name = key};
    sl_npy_visit_fields(header, match_field_name, &search);
    if (!search.match.kind && key && strchr(key, '@'))
        return find_key_by_offset(header, item, key, field, error);
    *field = search.match;
    if (is_integer_field(*field))
        return SORTLAB_OK;
    const char *names = *search.integer_names ? search.integer_names : "none";
    if (!key)
        return REJECT_FILE("a structured array requires a key field; its integer fields: %s",
                           names);
    return REJECT_FILE(
        search.match.kind ? "the field '%s' is not a scalar integer; the array's integer fields: %s"
                          : "the array has no field '%s'; its integer fields: %s",
        key, names);
}

static sortlab_status find_key_by_column(sl_npy_field item, uint64_t column_count, const char *key,
                                         sl_npy_field *field, sortlab_error *error) {
    long double column = 0;
    if (key && (!sl_parse_integer_expression(key, &column) || column < 0))
        return REJECT_FILE("the array has no field '%s'; it is not structured, so the key must be "
                           "a 0-based column index",
                           key);
    if (key ? column >= column_count : column_count > 1)
        return REJECT_FILE("the array has %" PRIu64
                           " columns; expected a key column from 0 to %" PRIu64,
                           column_count, column_count - 1);
    *field = item;
    field->offset = item.size * (uint64_t)column;
    return SORTLAB_OK;
}

/* A record is one slice along the first axis: an item of a 1-D array, or otherwise a row. */
static sortlab_status describe_array(sl_record_file *input, const sl_npy_header *header,
                                     sl_record_options options, sl_npy_field *field,
                                     sortlab_error *error) {
    const sl_npy_field item = sl_npy_get_item_type(header);
    uint64_t column_count = 1;
    for (size_t i = 1; i < header->shape.dimension_count; i++)
        column_count =
            sl_min(column_count * sl_min(header->shape.extents[i], UINT32_MAX), UINT32_MAX);
    if (column_count == 0 || item.size == 0)
        return REJECT_FILE("the array's records have 0 bytes");
    if (column_count > 1 && item.kind == '{')
        return REJECT_FILE("the structured array has %zu dimensions; expected 1",
                           header->shape.dimension_count);
    if (column_count > 1 && header->is_fortran_order)
        return REJECT_FILE("the array is in Fortran order, so its rows are not contiguous records; "
                           "convert it with numpy.ascontiguousarray");
    input->header_size = header->size;
    input->spec.count = header->item_count / column_count;
    input->spec.record_size = column_count * item.size;
    if (options.record_size && options.record_size != input->spec.record_size) {
        input->suspect_options = SL_RECORD_SIZE_OPTION;
        return REJECT_FILE("the array has records of %zu bytes, not %" PRIu64,
                           input->spec.record_size, options.record_size);
    }
    const bool has_offset = options.key && strchr(options.key, '@');
    if (item.kind != '{' && !has_offset && !is_integer_field(item))
        return REJECT_FILE("the dtype is %c%" PRIu64 "; expected integer keys", item.kind,
                           item.size);
    input->suspect_options = options.key ? 0 : SL_KEY_OPTION;
    return item.kind == '{' ? find_key_by_name(header, item, options.key, field, error)
           : has_offset     ? find_key_by_offset(header, item, options.key, field, error)
                            : find_key_by_column(item, column_count, options.key, field, error);
}

static sortlab_status describe_npy(sl_record_file *input, sl_record_options options,
                                   sl_npy_field *field, sortlab_error *error) {
    sl_npy_header header;
    SL_TRY(sl_npy_read_header(&header, input->file.bytes, input->file.size, error));
    const sortlab_status status = describe_array(input, &header, options, field, error);
    sl_npy_free_header(&header);
    return status;
}

static sortlab_status describe_raw(sl_record_file *input, sl_record_options options,
                                   sl_npy_field *field, sortlab_error *error) {
    const sl_input_file *file = &input->file;
    const char *container = sl_detect_container(file->bytes, file->size);
    if (container)
        return REJECT_FILE(
            "the file has the format %s, which is not supported; save its records as .npy",
            container);
    if (sl_has_extension(file->path, ".npy") || sl_has_extension(file->path, ".npz"))
        return REJECT_FILE(
            "the .npy signature is missing: the file is truncated, or has another format");
    if (!options.record_size || !options.key || !strchr(options.key, '@')) {
        input->suspect_options = SL_KEY_OPTION | SL_RECORD_SIZE_OPTION;
        return REJECT_FILE("not a .npy file");
    }
    if (file->size % options.record_size) {
        input->suspect_options = SL_RECORD_SIZE_OPTION;
        return REJECT_FILE("the file size %zu is not a multiple of the record size %" PRIu64
                           " (remainder %" PRIu64 ")",
                           file->size, options.record_size, file->size % options.record_size);
    }
    input->spec.count = file->size / options.record_size;
    input->spec.record_size = options.record_size;
    return parse_typed_offset(options.key, field, error);
}

sortlab_status sl_describe_records(sl_record_file *input, sl_record_options options,
                                   bool *is_key_swapped, sortlab_error *error) {
    const bool is_npy = sl_npy_has_magic(input->file.bytes, input->file.size);
    sl_npy_field field;
    SL_TRY((is_npy ? describe_npy : describe_raw)(input, options, &field, error));
    input->suspect_options = 0;
    if (field.offset + field.size > input->spec.record_size)
        return REJECT_FILE("a key of %" PRIu64 " bytes at offset %" PRIu64
                           " does not fit in its records of %zu bytes",
                           field.size, field.offset, input->spec.record_size);
    input->spec.key_offset = field.offset;
    input->spec.key_type =
        (sortlab_key_type)(sl_get_unsigned_key_type((unsigned)field.size) - (field.kind == 'i'));
    *is_key_swapped = field.byte_orders == SL_NPY_SWAPPED_ORDER && field.size > 1;
    return SORTLAB_OK;
}

static sortlab_status extract_swapped_keys(sl_record_file *input, sortlab_error *error) {
    const sortlab_sort_spec spec = input->spec;
    const size_t key_size = sl_get_key_size(spec.key_type);
    SL_TRY(sl_check_memory((double)(spec.count * key_size), "the byte-swapped keys", "", error));
    char *keys = sl_allocate_array(spec.count, key_size);
    if (!keys)
        return SL_OUT_OF_MEMORY(error);
#pragma omp parallel for
    for (uint64_t i = 0; i < spec.count; i++)
        for (size_t byte = 0; byte < key_size; byte++)
            keys[(i + 1) * key_size - 1 - byte] =
                input->records[i * spec.record_size + spec.key_offset + byte];
    input->spec.keys = input->swapped_keys = keys;
    return SORTLAB_OK;
}

sortlab_status sl_open_records(sl_record_file *input, const char *path, sl_record_options options,
                               sortlab_error *error) {
    *input = (sl_record_file){0};
    SL_TRY(sl_map_input(&input->file, path, error));
    sortlab_error parse_error;
    bool is_key_swapped = false;
    const sortlab_status status =
        sl_describe_records(input, options, &is_key_swapped, &parse_error);
    if (status != SORTLAB_OK)
        return SL_FAIL(error, status, "%s: %s", path, parse_error.message);
    SL_TRY(sl_snapshot_input(&input->file, error));
    input->records = input->file.bytes + input->header_size;
    return is_key_swapped ? extract_swapped_keys(input, error) : SORTLAB_OK;
}

void sl_close_records(sl_record_file *input) {
    free(input->swapped_keys);
    sl_close_input(&input->file);
}
