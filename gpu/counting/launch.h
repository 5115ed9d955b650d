/* The C interface to the record sort's kernels. Each launcher enqueues its kernels on `stream` and
 * returns without waiting. Pointers in the parameter structs are device pointers. */
#pragma once

#include "counting/request.h"
#include "counting/sample.h"
#include "gpu/counting/tuning.h"

#include <assert.h>
#include <cuda_runtime_api.h>

/* A strided array of keys, and their mapping to bucket indices. */
typedef struct sl_device_keys {
    const char *data;
    uint32_t stride;
    bool is_aligned; /* Whether every key is aligned to the key size. */
    sl_bucket_map bucket_map;
} sl_device_keys;

static inline sl_device_keys sl_make_device_keys(const sl_columns *columns,
                                                 sl_bucket_map bucket_map) {
    const bool is_aligned =
        ((uintptr_t)columns->keys | columns->key_stride) % bucket_map.key_size == 0;
    const sl_device_keys keys = {columns->keys, (uint32_t)columns->key_stride, is_aligned,
                                 bucket_map};
    return keys;
}

/* Describes an aligned array of bucket indices as keys with the identity mapping. */
static inline sl_device_keys sl_make_bucket_index_keys(const char *bucket_indices,
                                                       unsigned bucket_index_size) {
    const sortlab_key_type key_type = sl_get_unsigned_key_type(bucket_index_size);
    const sl_device_keys keys = {
        bucket_indices, bucket_index_size, true,
        sl_create_bucket_map(key_type, sl_get_full_key_range(key_type), false)};
    return keys;
}

/* `bad_index`, unless NULL, receives the index of the first record whose bucket index exceeds
 * `max_valid_bucket`, or SORTLAB_NO_BAD_INDEX. */
typedef struct sl_key_check {
    uint64_t *bad_index;
    uint64_t max_valid_bucket;
} sl_key_check;

/* Per-bucket counters that the sampled pass's kernels share. No two arrays share a cache line. */
typedef struct sl_bucket_counters {
    unsigned long long estimated_counts[32], reserved_counts[32], retry_counts[32];
} sl_bucket_counters;

/* One counting-sort pass on the digit (bucket index >> digit_shift) & digit_mask. Each thread block
 * sorts one tile of records. */
typedef struct sl_tile_pass {
    uint64_t count;
    uint32_t record_size;
    const char *records; /* NULL: each record is its own index. */
    sl_device_keys keys;
    bool has_embedded_keys;
    char *records_out, *keys_out;

    unsigned digit_shift;
    uint32_t digit_mask, bucket_count;
    sl_key_check key_check;
    uint64_t *offsets;
    uint32_t offset_count;

    uint32_t records_per_tile, tile_count, group_count;
    uint16_t *tile_histograms;  /* [tile][bucket], scanned within each group. */
    uint64_t *group_histograms; /* [bucket][group], scanned over the groups. */
    uint64_t *bucket_totals;
    /* If not NULL, the upsweep stores each key's bucket index here, and the downsweep reads these
     * instead of the keys. */
    char *bucket_indices;
    unsigned bucket_index_size;

    /* Pair pass only. If output_bucket_index_size is not 0, `keys_out` receives bucket index >>
     * dropped_bits, as integers of that size, instead of the keys. */
    unsigned output_bucket_index_size, dropped_bits;

    /* Sampled pass only. */
    sl_bucket_counters *bucket_counters;
    uint64_t sample_stride, sample_margin;
    char *spill_buffer; /* `spill_capacity` records per bucket. */
    uint64_t spill_capacity;
} sl_tile_pass;

static inline void sl_set_tile_size(sl_tile_pass *pass, uint32_t records_per_tile) {
    assert(records_per_tile > 0);
    pass->records_per_tile = records_per_tile;
    pass->tile_count = (uint32_t)sl_divide_up(pass->count, records_per_tile);
    pass->group_count = (uint32_t)sl_divide_up(pass->tile_count, SL_GPU_TILES_PER_GROUP);
}

/* Asserts the preconditions that all passes share, once the tile size is set. */
static inline void sl_assert_valid_pass(const sl_tile_pass *pass) {
    assert(pass->count > 0 && pass->records_out && pass->keys.data);
    assert(pass->records || pass->record_size == 4 || pass->record_size == 8);
    assert(pass->offsets || pass->offset_count == 0);
    assert(pass->bucket_count > 0 && pass->bucket_count <= SL_GPU_MAX_TILE_BUCKETS);
    /* Every digit, including that of an out-of-range key, indexes a histogram. Stored bucket
     * indices are already clamped, although their identity mapping is not. */
    assert(pass->digit_shift < 64);
    assert(pass->keys.data == pass->bucket_indices ||
           sl_min(pass->keys.bucket_map.out_of_range_index >> pass->digit_shift, pass->digit_mask) <
               pass->bucket_count);
    /* The grid has one block per tile. */
    assert(pass->tile_count == sl_divide_up(pass->count, pass->records_per_tile));
    assert(pass->tile_count <= INT32_MAX);
    /* The scans within a tile and within a group have 16 bits. */
    assert(pass->records_per_tile * (SL_GPU_TILES_PER_GROUP - 1) <= UINT16_MAX);
    /* The histograms fit their allocations, which sl_gpu_create_pass makes in this order. */
    assert(pass->tile_histograms +
               (uint64_t)pass->group_count * SL_GPU_TILES_PER_GROUP * pass->bucket_count <=
           (uint16_t *)pass->group_histograms);
    assert(pass->group_histograms + (uint64_t)pass->group_count * pass->bucket_count <=
           pass->bucket_totals);
    (void)pass;
}

/* A stable pass over records of any size. The caller sets the tile size. */
SL_EXTERN cudaError_t sl_launch_stable_pass(const sl_tile_pass *pass, cudaStream_t stream);
/* An unstable pass over records with embedded keys, for at most SL_MAX_SAMPLED_BUCKETS buckets. The
 * caller sets the tile size. */
SL_EXTERN cudaError_t sl_launch_sampled_pass(const sl_tile_pass *pass, cudaStream_t stream);

/* A stable pass over fewer than 2^32 aligned records of 4 or 8 bytes. The keys must be a contiguous
 * aligned array unless `bucket_indices` is set. The launcher selects the tile size. */
SL_EXTERN cudaError_t sl_launch_pair_pass(const sl_tile_pass *pass, cudaStream_t stream);

/* A stable sort of at most SL_GPU_MAX_MULTI_DIGIT_RANK_SORT_RECORDS records in one kernel. */
typedef struct sl_rank_sort {
    uint32_t count, record_size;
    const char *records; /* NULL: each record is its own index. */
    sl_device_keys keys;
    sl_key_check key_check;
    char *records_out, *keys_out;
    uint64_t *sorted_bucket_indices; /* Optional. */
} sl_rank_sort;

SL_EXTERN cudaError_t sl_launch_rank_sort(const sl_rank_sort *sort, cudaStream_t stream);

SL_EXTERN cudaError_t sl_launch_gather(const sortlab_gather_spec *spec, const void *in, void *out,
                                       cudaStream_t stream);

/* Sets offsets[b] to the index of the first of `sorted_keys` whose bucket index is at least b. */
SL_EXTERN cudaError_t sl_launch_offset_search(sl_device_keys sorted_keys, uint64_t count,
                                              uint64_t *offsets, uint64_t offset_count,
                                              cudaStream_t stream);

/* Sets min_max[0] to the bitwise complement of the minimum bucket index, and min_max[1] to the
 * maximum bucket index. Requires count > 0. */
SL_EXTERN cudaError_t sl_launch_min_max(sl_device_keys keys, uint64_t count, uint64_t *min_max,
                                        cudaStream_t stream);
