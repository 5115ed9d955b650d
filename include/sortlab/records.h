/**
 * @file
 * The parameters of a record sort, shared by the CPU (counting.h) and the GPU (counting_gpu.h).
 */
#ifndef SORTLAB_RECORDS_H
#define SORTLAB_RECORDS_H

#include "sortlab/status.h"

#include <stddef.h>
#include <stdint.h>

/** The maximum number of keys in `range` when `offsets` is requested. */
#define SORTLAB_MAX_BUCKETS (UINT64_C(1) << 26)
/** The maximum `record_size` or `element_size`, in bytes. */
#define SORTLAB_MAX_RECORD_SIZE ((size_t)1 << 20)
/** The maximum `count`. */
#define SORTLAB_MAX_RECORDS (UINT64_C(1) << 40)

/** The value of `*bad_index` when every key or index is in range. */
#define SORTLAB_NO_BAD_INDEX UINT64_MAX

/** The integer type of a key. Keys are in native byte order and need no alignment. */
typedef enum sortlab_key_type {
    SORTLAB_KEY_I8 = 1,
    SORTLAB_KEY_U8,
    SORTLAB_KEY_I16,
    SORTLAB_KEY_U16,
    SORTLAB_KEY_I32,
    SORTLAB_KEY_U32,
    SORTLAB_KEY_I64,
    SORTLAB_KEY_U64
} sortlab_key_type;

/** An inclusive range of keys. For SORTLAB_KEY_U64, cast the bounds from and to uint64_t. */
typedef struct sortlab_key_range {
    int64_t min, max;
} sortlab_key_range;

/**
 * Describes a record sort. Set `count`, `record_size`, `key_type`, and either `key_offset` or
 * `keys`; zero is a safe default for every other field.
 *
 * A buffer that a call writes must not overlap any other buffer of that call. In a GPU call, every
 * pointer except `range` must point to device-accessible memory.
 */
typedef struct sortlab_sort_spec {
    uint64_t count;     /**< The number of records. */
    size_t record_size; /**< In bytes. Records need no alignment. */
    sortlab_key_type key_type;

    size_t key_offset; /**< The byte offset of the key in a record. Used if `keys` is NULL. */
    const void *keys;  /**< Optional separate array of `count` keys; faster than embedded keys. */

    /** The range of the keys. If NULL, the call computes it with one extra pass over the keys. */
    const sortlab_key_range *range;

    bool descending; /**< Sorts the largest key first. */

    /**
     * Allows records with equal keys to be reordered, possibly differently on each run. A large
     * input with few distinct keys is then read once instead of twice.
     */
    bool unstable;

    /**
     * Keys outside `range` are not an error: their records form one final bucket, in input order.
     */
    bool outside_last;

    /**
     * Optional output: bucket b occupies the indices [offsets[b], offsets[b + 1]) and holds the key
     * min + b, or max - b if `descending`. Requires `range`. Must have max - min + 2 entries, or
     * one more with `outside_last`.
     */
    uint64_t *offsets;
    /** Optional output: the `count` keys in sorted order. Requires `keys`. */
    void *sorted_keys;
    /**
     * Optional output: the index of the first record whose key is outside `range`. It is
     * SORTLAB_NO_BAD_INDEX if there is none, or if `outside_last` is set.
     */
    uint64_t *bad_index;

    /**
     * Temporary storage, sized by sortlab_scratch_size or sortlab_gpu_scratch_size. It needs no
     * alignment. If NULL, the call allocates its scratch.
     */
    void *scratch;
    size_t scratch_size; /**< The size of `scratch` in bytes. */

    /** The maximum CPU thread count, or 0 for no limit. omp_get_max_threads() always applies. */
    unsigned threads;
} sortlab_sort_spec;

/** Selects the call for which a scratch size is computed. */
typedef enum sortlab_operation {
    SORTLAB_SORT,
    SORTLAB_SORT_IN_PLACE,
    SORTLAB_PERMUTATION
} sortlab_operation;

/** Describes the gather out[i] = in[indices[i]], which applies a permutation to one column. */
typedef struct sortlab_gather_spec {
    uint64_t count;      /**< The number of indices and of output elements. */
    size_t element_size; /**< In bytes. */
    const void *indices; /**< `count` indices into the input. */
    size_t index_size;   /**< 4 (uint32_t) or 8 (uint64_t); `indices` must be aligned to it. */
    /** The number of input elements; 0 means `count`. A larger value gathers a subset. */
    uint64_t in_count;
    /** Output: the first i with indices[i] >= in_count. Optional on the CPU. */
    uint64_t *bad_index;
    unsigned threads; /**< As in sortlab_sort_spec. */
} sortlab_gather_spec;

#endif
