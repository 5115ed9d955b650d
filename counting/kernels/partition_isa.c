/* Multiway partition with bit masks, as in BlockQuicksort. For each bucket in turn, the misplaced
 * records in its range are swapped with its records further right. Both sets are match masks of
 * tiles, so no branch depends on a single key. */
#include "counting/kernels/partition.h"

#include "counting/kernels/record_moves.h"
#include "counting/kernels/tiles.h"

/* Pads the last tile with digit 255, which matches no bucket. */
static void compute_tiles_and_histogram(const sl_partition *partition, uint64_t *histogram) {
    _Alignas(SL_VECTOR_BYTES) uint32_t digits[4 * SL_TILE_SIZE];
    sl_key_view keys = partition->keys;
    for (size_t index = 0; index < partition->count; index += SL_LENGTH(digits)) {
        const size_t count = sl_min(SL_LENGTH(digits), partition->count - index);
        keys.data = partition->keys.data + index * keys.stride;
        partition->key_kernels->compute_digits(&keys, count, partition->digit, digits);
        for (size_t i = count; i % SL_TILE_SIZE; i++)
            digits[i] = UINT8_MAX;
        for (size_t i = 0; i < count; i += SL_TILE_SIZE) {
            const sl_tile tile = sl_pack_tile(digits + i);
            ((sl_tile *)partition->digits)[(index + i) / SL_TILE_SIZE] = tile;
            for (uint32_t bucket = 0; bucket < partition->digit.bucket_count; bucket++)
                histogram[bucket] +=
                    (uint64_t)__builtin_popcountll(sl_compute_match_mask(&tile, bucket));
        }
    }
}

/* The mask of the records of the tile at `tile_start` whose index is below `end`. */
SL_INLINE uint64_t get_mask_before(size_t tile_start, size_t end) {
    return end <= tile_start ? 0 : sl_get_prefix_mask(sl_min(end - tile_start, SL_TILE_SIZE));
}

SL_INLINE void fill_bucket_range(size_t width, size_t size, sl_partition partition, uint32_t bucket,
                                 size_t start, size_t end) {
    const sl_tile *tiles = (const sl_tile *)partition.digits;
    size_t right_tile_start = end / SL_TILE_SIZE * SL_TILE_SIZE;
    uint64_t match_mask = sl_compute_match_mask(&tiles[right_tile_start / SL_TILE_SIZE], bucket) &
                          ~get_mask_before(right_tile_start, end);
    for (size_t left_tile_start = start / SL_TILE_SIZE * SL_TILE_SIZE; left_tile_start < end;
         left_tile_start += SL_TILE_SIZE) {
        const uint64_t range_mask =
            get_mask_before(left_tile_start, end) & ~get_mask_before(left_tile_start, start);
        SL_FOR_EACH_BIT(i, range_mask & ~sl_compute_match_mask(
                                            &tiles[left_tile_start / SL_TILE_SIZE], bucket)) {
            while (!match_mask)
                match_mask = sl_compute_match_mask(
                    &tiles[(right_tile_start += SL_TILE_SIZE) / SL_TILE_SIZE], bucket);
            const size_t left_index = left_tile_start + i,
                         right_index = right_tile_start + (size_t)__builtin_ctzll(match_mask);
            match_mask &= match_mask - 1;
            partition.digits[right_index] = partition.digits[left_index];
            sl_swap_records(width, size, partition.records + left_index * size,
                            partition.records + right_index * size);
            if (partition.separate_keys)
                sl_swap_elements(partition.separate_keys, partition.keys.stride, left_index,
                                 right_index);
        }
    }
}

void SL_ISA_NAME(sl_partition_by_tiles)(const sl_partition *partition, uint64_t *bucket_starts) {
    memset(bucket_starts, 0, (partition->digit.bucket_count + 1) * sizeof *bucket_starts);
    compute_tiles_and_histogram(partition, bucket_starts + 1);
    for (uint32_t bucket = 0; bucket < partition->digit.bucket_count; bucket++) {
        bucket_starts[bucket + 1] += bucket_starts[bucket];
        if (bucket_starts[bucket + 1] < partition->count)
            SL_DISPATCH_WIDTH(fill_bucket_range, partition->record_size, *partition, bucket,
                              bucket_starts[bucket], bucket_starts[bucket + 1]);
    }
}
