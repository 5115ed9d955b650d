/* Argument validation and error messages for the record sorts and gathers of both devices. */
#include "counting/request.h"

#include "support/buffers.h"
#include "support/error.h"

#include <inttypes.h>
#include <stdio.h>

typedef struct key_text {
    char text[24];
} key_text;

static key_text format_key(sortlab_key_type type, int64_t key) {
    key_text result;
    if (type == SORTLAB_KEY_U64)
        snprintf(result.text, sizeof result.text, "%" PRIu64, (uint64_t)key);
    else
        snprintf(result.text, sizeof result.text, "%" PRId64, key);
    return result;
}

static sortlab_status validate_range(sortlab_key_type type, sortlab_key_range range,
                                     sortlab_error *error) {
    const sortlab_key_range full_range = sl_get_full_key_range(type);
    const bool is_unsigned_64 = type == SORTLAB_KEY_U64;
    if (is_unsigned_64 ? (uint64_t)range.min > (uint64_t)range.max : range.min > range.max)
        return SL_FAIL(error, SORTLAB_INVALID,
                       "the key range %s to %s is empty; expected min <= max",
                       format_key(type, range.min).text, format_key(type, range.max).text);
    if (!is_unsigned_64 && (range.min < full_range.min || range.max > full_range.max))
        return SL_FAIL(error, SORTLAB_INVALID,
                       "the key range %" PRId64 " to %" PRId64
                       " is outside the key type's range, %" PRId64 " to %" PRId64,
                       range.min, range.max, full_range.min, full_range.max);
    return SORTLAB_OK;
}

static sortlab_status validate_array_size(uint64_t count, size_t size, const char *name,
                                          sortlab_error *error) {
    if (size == 0)
        return SL_FAIL(error, SORTLAB_INVALID, "%s is 0; expected at least 1", name);
    if (size > SORTLAB_MAX_RECORD_SIZE)
        return SL_FAIL(error, SORTLAB_TOO_LARGE, "%s is %zu; the limit is %zu", name, size,
                       SORTLAB_MAX_RECORD_SIZE);
    if (count > SORTLAB_MAX_RECORDS)
        return SL_FAIL(error, SORTLAB_TOO_LARGE, "count is %" PRIu64 "; the limit is 2^40", count);
    return SORTLAB_OK;
}

static sortlab_status validate_index_size(size_t index_size, sortlab_error *error) {
    if (index_size != 4 && index_size != 8)
        return SL_FAIL(error, SORTLAB_INVALID, "index_size is %zu; expected 4 or 8", index_size);
    return SORTLAB_OK;
}

static sortlab_status validate_layout(const sortlab_sort_spec *spec, sortlab_operation operation,
                                      sortlab_error *error) {
    if (!spec)
        return SL_FAIL(error, SORTLAB_INVALID, "spec is NULL");
    if (spec->key_type < SORTLAB_KEY_I8 || spec->key_type > SORTLAB_KEY_U64)
        return SL_FAIL(error, SORTLAB_INVALID, "key_type is %d; expected a SORTLAB_KEY_ value",
                       (int)spec->key_type);
    const size_t key_size = sl_get_key_size(spec->key_type);
    const bool reads_only_keys = spec->keys && operation == SORTLAB_PERMUTATION;
    SL_TRY(validate_array_size(spec->count, reads_only_keys ? key_size : spec->record_size,
                               "record_size", error));
    if (!spec->keys && spec->count &&
        (key_size > spec->record_size || spec->key_offset > spec->record_size - key_size))
        return SL_FAIL(error, SORTLAB_INVALID,
                       "a key of %zu bytes at offset %zu does not fit in a record of %zu bytes",
                       key_size, spec->key_offset, spec->record_size);
    return SORTLAB_OK;
}

static sortlab_status validate_options(const sortlab_sort_spec *spec, sortlab_error *error) {
    if (spec->sorted_keys && !spec->keys)
        return SL_FAIL(error, SORTLAB_INVALID, "sorted_keys needs keys, which is NULL");
    if (!spec->range && (spec->offsets || spec->outside_last))
        return SL_FAIL(error, SORTLAB_INVALID, "%s needs a range; sortlab_find_range gives one",
                       spec->offsets ? "offsets" : "outside_last");
    if (!spec->range)
        return SORTLAB_OK;
    SL_TRY(validate_range(spec->key_type, *spec->range, error));
    if (spec->offsets &&
        (uint64_t)spec->range->max - (uint64_t)spec->range->min >= SORTLAB_MAX_BUCKETS)
        return SL_FAIL(error, SORTLAB_TOO_LARGE,
                       "the key range is %s to %s; with offsets, the limit is 2^26 keys",
                       format_key(spec->key_type, spec->range->min).text,
                       format_key(spec->key_type, spec->range->max).text);
    return SORTLAB_OK;
}

sortlab_status sl_init_request_from_spec(sl_request *request, const sortlab_sort_spec *spec,
                                         sortlab_operation operation, size_t index_size,
                                         sortlab_error *error) {
    SL_TRY(validate_layout(spec, operation, error));
    SL_TRY(validate_options(spec, error));
    const bool is_permutation = operation == SORTLAB_PERMUTATION;
    if (is_permutation) {
        SL_TRY(validate_index_size(index_size, error));
        if (index_size == 4 && spec->count > UINT64_C(1) << 32)
            return SL_FAIL(error, SORTLAB_INVALID,
                           "index_size is 4, but %" PRIu64 " records need indices of 8 bytes",
                           spec->count);
    }
    const sortlab_key_range range =
        spec->range ? *spec->range : sl_get_full_key_range(spec->key_type);
    const sl_bucket_map bucket_map = sl_create_bucket_map(spec->key_type, range, spec->descending);
    *request = (sl_request){
        .operation = operation,
        .count = spec->count,
        .element_size = is_permutation ? index_size : spec->record_size,
        .key_offset = spec->key_offset,
        .has_separate_keys = spec->keys || is_permutation,
        .unstable = spec->unstable,
        .outside_last = spec->outside_last,
        .bucket_map = bucket_map,
        .offsets = spec->offsets,
        .offset_count = spec->offsets ? bucket_map.last_index + 2 + spec->outside_last : 0,
    };
    request->in.key_stride = spec->keys ? bucket_map.key_size : spec->record_size;
    return SORTLAB_OK;
}

static char *get_first_key(const sortlab_sort_spec *spec, const void *in) {
    return spec->keys ? (char *)spec->keys : in ? (char *)in + spec->key_offset : NULL;
}

sortlab_status sl_init_request(sl_request *request, const sortlab_sort_spec *spec,
                               sortlab_operation operation, const void *in, void *out,
                               size_t index_size, sortlab_error *error) {
    SL_TRY(sl_init_request_from_spec(request, spec, operation, index_size, error));
    const bool is_in_place = operation == SORTLAB_SORT_IN_PLACE;
    const bool is_permutation = operation == SORTLAB_PERMUTATION;
    if (is_in_place && spec->keys && !spec->sorted_keys)
        return SL_FAIL(
            error, SORTLAB_INVALID,
            "sorted_keys is NULL; a sort in place with keys needs it, and it may equal keys");
    const bool reads_input = !is_in_place && !(is_permutation && spec->keys);
    const bool reads_keys = spec->keys && !(is_in_place && spec->keys == spec->sorted_keys);
    const size_t key_bytes = spec->count * request->bucket_map.key_size;
    const sl_buffer buffers[] = {
        {"the input", in, reads_input ? spec->count * spec->record_size : 0, 1, false},
        {"keys", spec->keys, reads_keys ? key_bytes : 0, 1, false},
        {"the output", out, spec->count * request->element_size, is_permutation ? index_size : 1,
         true},
        {"sorted_keys", spec->sorted_keys, spec->sorted_keys ? key_bytes : 0, 1, true},
        {"offsets", spec->offsets, request->offset_count * 8, 8, true},
        {"bad_index", spec->bad_index, spec->bad_index ? 8 : 0, 8, true},
        {"scratch", spec->scratch, spec->scratch ? spec->scratch_size : 0, 1, true},
    };
    SL_TRY(sl_validate_buffers(buffers, SL_LENGTH(buffers), error));
    request->in.records = is_permutation ? NULL : (char *)in;
    request->in.keys = get_first_key(spec, in);
    request->out = sl_create_columns(request, out, spec->sorted_keys);
    return SORTLAB_OK;
}

sortlab_status sl_init_key_request(sl_request *request, const sortlab_sort_spec *spec,
                                   const void *in, sortlab_error *error) {
    SL_TRY(validate_layout(spec, SORTLAB_PERMUTATION, error));
    const sortlab_sort_spec layout = {.count = spec->count,
                                      .record_size = spec->record_size,
                                      .key_type = spec->key_type,
                                      .key_offset = spec->key_offset,
                                      .keys = spec->keys};
    SL_TRY(sl_init_request_from_spec(request, &layout, SORTLAB_PERMUTATION, 8, error));
    request->in.keys = get_first_key(spec, in);
    if (spec->count && !request->in.keys)
        return SL_FAIL(error, SORTLAB_INVALID, "the input is NULL");
    return SORTLAB_OK;
}

sortlab_status sl_validate_gather(const sortlab_gather_spec *spec, const void *in, const void *out,
                                  sortlab_error *error) {
    if (!spec)
        return SL_FAIL(error, SORTLAB_INVALID, "spec is NULL");
    SL_TRY(validate_array_size(sl_max(spec->count, spec->in_count), spec->element_size,
                               "element_size", error));
    SL_TRY(validate_index_size(spec->index_size, error));
    const uint64_t in_count = spec->in_count ? spec->in_count : spec->count;
    const sl_buffer buffers[] = {
        {"the input", in, in_count * spec->element_size, 1, false},
        {"indices", spec->indices, spec->count * spec->index_size, spec->index_size, false},
        {"the output", out, spec->count * spec->element_size, 1, true},
        {"bad_index", spec->bad_index, spec->bad_index ? 8 : 0, 8, true},
    };
    return sl_validate_buffers(buffers, SL_LENGTH(buffers), error);
}

sortlab_status sl_validate_scratch(const sortlab_sort_spec *spec, size_t required_bytes,
                                   sortlab_error *error) {
    if (!spec->scratch || spec->scratch_size < required_bytes)
        return SL_FAIL(error, SORTLAB_INVALID,
                       "this sort needs %zu bytes of scratch, but scratch_size is %zu",
                       required_bytes, spec->scratch ? spec->scratch_size : 0);
    return SORTLAB_OK;
}

sortlab_status sl_report_bad_key(const sortlab_sort_spec *spec, uint64_t index, const void *key,
                                 sortlab_error *error) {
    const sortlab_key_type type = spec->key_type;
    const sl_bucket_map full_range_map =
        sl_create_bucket_map(type, sl_get_full_key_range(type), false);
    const int64_t value =
        sl_map_full_range_bucket_to_key(type, sl_map_key_to_bucket(&full_range_map, key));
    return SL_FAIL(error, SORTLAB_BAD_KEY,
                   "record %" PRIu64 " has the key %s, outside the range %s to %s", index,
                   format_key(type, value).text, format_key(type, spec->range->min).text,
                   format_key(type, spec->range->max).text);
}
