/* A sort call's arguments, validated and normalized for the CPU and the GPU. */
#pragma once

#include "support/arena.h"
#include "support/bucket_map.h"

/* Records and their keys. `keys` points to the first key, which may lie in the first record. */
typedef struct sl_columns {
    char *records; /* NULL in a permutation's input, whose elements are the indices. */
    char *keys;    /* NULL in an output that needs no keys. */
    size_t key_stride;
} sl_columns;

typedef struct sl_request {
    sortlab_operation operation;
    uint64_t count;
    size_t element_size;    /* The size of a record, or of an index in a permutation. */
    size_t key_offset;      /* Unused if `has_separate_keys`. */
    bool has_separate_keys; /* The keys are not part of the moved elements. */
    bool unstable, outside_last;
    sl_bucket_map bucket_map;
    sl_columns in, out;
    uint64_t *offsets;
    uint64_t offset_count;
} sl_request;

/* The output array of separate keys, or NULL if there is none. */
static inline char *sl_get_separate_output_keys(const sl_request *request) {
    return request->has_separate_keys ? request->out.keys : NULL;
}

/* Validates everything but the buffers, and leaves the pointers of `in` and `out` NULL. Without
 * spec->range, the bucket map covers the whole key type. `index_size` applies to a permutation
 * only. */
SL_EXTERN sortlab_status sl_init_request_from_spec(sl_request *request,
                                                   const sortlab_sort_spec *spec,
                                                   sortlab_operation operation, size_t index_size,
                                                   sortlab_error *error);

/* As sl_init_request_from_spec; also validates the buffers and stores their addresses. */
SL_EXTERN sortlab_status sl_init_request(sl_request *request, const sortlab_sort_spec *spec,
                                         sortlab_operation operation, const void *in, void *out,
                                         size_t index_size, sortlab_error *error);

/* A request that only reads the keys, mapped in ascending order over the whole key type. */
SL_EXTERN sortlab_status sl_init_key_request(sl_request *request, const sortlab_sort_spec *spec,
                                             const void *in, sortlab_error *error);

SL_EXTERN sortlab_status sl_validate_gather(const sortlab_gather_spec *spec, const void *in,
                                            const void *out, sortlab_error *error);

SL_EXTERN sortlab_status sl_validate_scratch(const sortlab_sort_spec *spec, size_t required_bytes,
                                             sortlab_error *error);

/* Returns SORTLAB_BAD_KEY, with its message. */
SL_EXTERN sortlab_status sl_report_bad_key(const sortlab_sort_spec *spec, uint64_t index,
                                           const void *key, sortlab_error *error);

/* Columns whose keys lie in `records` or, for separate keys, in `keys`. */
static inline sl_columns sl_create_columns(const sl_request *request, void *records, void *keys) {
    sl_columns columns = {(char *)records, (char *)keys, request->bucket_map.key_size};
    if (!request->has_separate_keys) {
        columns.keys = records ? columns.records + request->key_offset : NULL;
        columns.key_stride = request->element_size;
    }
    return columns;
}
