/* The downsweep of a stable radix pass over (key, value) pairs, where the value is a record or an
 * index of 4 or 8 bytes. The keys stay in registers, which allows larger tiles and fewer
 * instructions than tile_sorter.cuh needs for records of any size. */
#include "gpu/counting/tile_histograms.cuh"
#include "gpu/runtime/driver.h"

#include <cuda_pipeline.h>

namespace sl {
namespace {

template <typename KeyWord, typename Record, unsigned ITEMS_PER_THREAD> struct sorted_tile {
    Record records[ITEMS_PER_THREAD * BLOCK_THREADS];
    KeyWord keys[ITEMS_PER_THREAD * BLOCK_THREADS];
    /* Per bucket: the output index of a pair, less its position in the sorted tile. */
    uint32_t scatter_bases[SL_GPU_MAX_TILE_BUCKETS];
};

/* Sorts one tile. KeyWord holds a key of any size up to sizeof(KeyWord). IS_FULL_TILE is false only
 * for the last tile. */
template <typename KeyWord, typename Record, unsigned ITEMS_PER_THREAD, bool IS_FULL_TILE>
struct pair_sorter {
    static constexpr uint32_t TILE_ITEMS = ITEMS_PER_THREAD * BLOCK_THREADS;
    using tile_storage = sorted_tile<KeyWord, Record, ITEMS_PER_THREAD>;

    const sl_tile_pass &pass;
    const sl_bucket_map &bucket_map = pass.keys.bucket_map;
    tile_storage &storage = *reinterpret_cast<tile_storage *>(get_shared_memory());
    const warp_histograms histograms{reinterpret_cast<uint16_t *>(&storage + 1), pass.bucket_count};
    const uint32_t tile_offset = blockIdx.x * TILE_ITEMS,
                   valid_count = min(TILE_ITEMS, uint32_t(pass.count) - tile_offset);
    const uint32_t thread_offset =
        threadIdx.x / WARP_THREADS * ITEMS_PER_THREAD * WARP_THREADS + threadIdx.x % WARP_THREADS;

    /* After normalize_keys: bucket indices, not yet clamped, so that out-of-range keys can be
     * restored. */
    KeyWord keys[ITEMS_PER_THREAD] = {};
    /* digit << 16 | rank in the warp; then the position in the sorted tile; then the output
     * index. */
    uint32_t positions[ITEMS_PER_THREAD] = {};

    __device__ bool should_load(unsigned item) const {
        return IS_FULL_TILE || thread_offset + item * WARP_THREADS < valid_count;
    }

    __device__ bool should_store(unsigned item) const {
        return IS_FULL_TILE || item * BLOCK_THREADS + threadIdx.x < valid_count;
    }

    __device__ KeyWord clamp_to_bucket_index(KeyWord key) const {
        return min(key, KeyWord(bucket_map.out_of_range_index));
    }

    __device__ uint32_t extract_digit(KeyWord key) const {
        return uint32_t(clamp_to_bucket_index(key) >> pass.digit_shift) & pass.digit_mask;
    }

    /* Each key is read once, so the loads use the evict-first cache policy. */
    __device__ void load_keys() {
        dispatch_key_type(bucket_map.key_size, [&](auto key_tag) {
            using Key =
                std::conditional_t<sizeof key_tag == 8, unsigned long long, decltype(key_tag)>;
            const Key *thread_keys =
                reinterpret_cast<const Key *>(pass.keys.data) + tile_offset + thread_offset;
#pragma unroll
            for (unsigned item = 0; item < ITEMS_PER_THREAD; item++)
                if (should_load(item))
                    keys[item] = KeyWord(__ldcs(&thread_keys[item * WARP_THREADS]));
        });
    }

    __device__ void report_bad_keys() const {
#pragma unroll 1
        for (unsigned item = 0; item < ITEMS_PER_THREAD && should_load(item); item++)
            if (const uint32_t index = tile_offset + thread_offset + item * WARP_THREADS;
                load_bucket_index(pass.keys, index) > pass.key_check.max_valid_bucket)
                report_bad_index(pass.key_check.bad_index, index);
    }

    __device__ void normalize_keys() {
        KeyWord max_key = 0;
#pragma unroll
        for (unsigned item = 0; item < ITEMS_PER_THREAD; item++) {
            keys[item] = ((keys[item] ^ KeyWord(bucket_map.flip_mask)) - KeyWord(bucket_map.base)) &
                         KeyWord(bucket_map.key_mask);
            max_key = max(max_key, should_load(item) ? keys[item] : 0);
        }
        if (pass.key_check.bad_index &&
            clamp_to_bucket_index(max_key) > KeyWord(pass.key_check.max_valid_bucket))
            report_bad_keys();
    }

    /* Items past valid_count are ranked in the last bucket, which changes no valid item's
     * position. */
    template <unsigned BITS> __device__ void rank_keys() {
#pragma unroll
        for (unsigned item = 0; item < ITEMS_PER_THREAD; item++) {
            const uint32_t digit =
                should_load(item) ? extract_digit(keys[item]) : pass.bucket_count - 1;
            positions[item] =
                digit << 16 | histograms.rank_digit(digit, match_digit<0, BITS>(digit));
        }
    }

    __device__ void compute_scatter_offsets(prescanned_offset_policy &offset_policy) const {
        bucket_run runs[BUCKETS_PER_THREAD] = {};
        histograms.sum_run_counts(runs);
        offset_policy.compute_offsets(pass, blockIdx.x, runs);
        for (unsigned i = 0; i < BUCKETS_PER_THREAD; i++)
            if (get_thread_bucket(i) < pass.bucket_count) {
                histograms.scan_warp_counts(get_thread_bucket(i), runs[i].tile_offset);
                storage.scatter_bases[get_thread_bucket(i)] =
                    uint32_t(runs[i].global_offset) - runs[i].tile_offset;
            }
    }

    __device__ void scatter_to_shared() {
#pragma unroll
        for (unsigned item = 0; item < ITEMS_PER_THREAD; item++) {
            positions[item] =
                histograms.warp_counters[positions[item] >> 16] + (positions[item] & 0xFFFF);
            storage.keys[positions[item]] = keys[item];
        }
        if (!pass.records) {
#pragma unroll
            for (unsigned item = 0; item < ITEMS_PER_THREAD; item++)
                storage.records[positions[item]] =
                    tile_offset + thread_offset + item * WARP_THREADS;
            return;
        }
        const Record *thread_records =
            reinterpret_cast<const Record *>(pass.records) + tile_offset + thread_offset;
#pragma unroll
        for (unsigned item = 0; item < ITEMS_PER_THREAD; item++)
            if (should_load(item))
                __pipeline_memcpy_async(&storage.records[positions[item]],
                                        &thread_records[item * WARP_THREADS], sizeof(Record));
        __pipeline_commit();
        __pipeline_wait_prior(0);
    }

    __device__ void scatter_records() {
#pragma unroll
        for (unsigned item = 0; item < ITEMS_PER_THREAD; item++) {
            const uint32_t position = item * BLOCK_THREADS + threadIdx.x;
            keys[item] = storage.keys[position];
            if (should_store(item)) {
                positions[item] = storage.scatter_bases[extract_digit(keys[item])] + position;
                reinterpret_cast<Record *>(pass.records_out)[positions[item]] =
                    storage.records[position];
            }
        }
    }

    template <typename Convert>
    __device__ void scatter_keys(unsigned key_size, Convert convert) const {
        dispatch_key_type(key_size, [&](auto key_tag) {
            using Key = decltype(key_tag);
#pragma unroll
            for (unsigned item = 0; item < ITEMS_PER_THREAD; item++)
                if (should_store(item))
                    reinterpret_cast<Key *>(pass.keys_out)[positions[item]] =
                        Key(convert(keys[item]));
        });
    }

    __device__ void sort_tile() {
        load_keys();
        histograms.clear_counters();
        __syncwarp();
        if (pass.key_check.bad_index || bucket_map.flip_mask || bucket_map.base)
            normalize_keys();
        if (IS_FULL_TILE && pass.bucket_count <= 1U << (SL_GPU_PAIR_DIGIT_BITS - 1))
            rank_keys<SL_GPU_PAIR_DIGIT_BITS - 1>();
        else
            rank_keys<SL_GPU_PAIR_DIGIT_BITS>();
        prescanned_offset_policy offset_policy;
        offset_policy.prefetch_counts(pass, blockIdx.x);
        __syncthreads();
        if (is_bucket_thread(pass))
            compute_scatter_offsets(offset_policy);
        __syncthreads();
        scatter_to_shared();
        __syncthreads();
        scatter_records();
        if (pass.keys_out && pass.output_bucket_index_size)
            scatter_keys(pass.output_bucket_index_size, [&](KeyWord key) {
                return clamp_to_bucket_index(key) >> pass.dropped_bits;
            });
        else if (pass.keys_out)
            scatter_keys(bucket_map.key_size, [&](KeyWord key) {
                return (key + KeyWord(bucket_map.base)) ^ KeyWord(bucket_map.flip_mask);
            });
    }
};

/* Limits register use so that shared memory, not registers, bounds the occupancy. */
template <size_t TILE_BYTES>
constexpr unsigned MIN_BLOCKS_PER_SM = TILE_BYTES < 32 << 10   ? 4
                                       : TILE_BYTES < 56 << 10 ? 3
                                                               : 2;

template <typename KeyWord, typename Record, unsigned ITEMS_PER_THREAD>
__global__ __launch_bounds__(
    BLOCK_THREADS,
    MIN_BLOCKS_PER_SM<sizeof(
        sorted_tile<KeyWord, Record,
                    ITEMS_PER_THREAD>)>) void sort_pair_tiles(const __grid_constant__ sl_tile_pass
                                                                  pass) {
    wait_for_previous_kernel();
    trigger_dependent_launch();
    if (blockIdx.x + 1 < gridDim.x)
        pair_sorter<KeyWord, Record, ITEMS_PER_THREAD, true>{pass}.sort_tile();
    else
        pair_sorter<KeyWord, Record, ITEMS_PER_THREAD, false>{pass}.sort_tile();
}

template <typename KeyWord, typename Record, unsigned ITEMS_PER_THREAD>
int compute_shared_bytes(uint32_t bucket_count) {
    return int(sizeof(sorted_tile<KeyWord, Record, ITEMS_PER_THREAD>) +
               BLOCK_WARPS * bucket_count * sizeof(uint16_t));
}

template <typename KeyWord, typename Record, unsigned ITEMS_PER_THREAD>
cudaError_t launch_pair_pass(sl_tile_pass pass, cudaStream_t stream) {
    static_assert(ITEMS_PER_THREAD * BLOCK_THREADS * (SL_GPU_TILES_PER_GROUP - 1) <= UINT16_MAX,
                  "tile_histograms has 16 bits for a prefix within a group");
    const auto kernel = sort_pair_tiles<KeyWord, Record, ITEMS_PER_THREAD>;
    /* The limit does not depend on the pass, because other host threads may be launching this
     * kernel. */
    if (const int max_shared_bytes =
            compute_shared_bytes<KeyWord, Record, ITEMS_PER_THREAD>(SL_GPU_MAX_TILE_BUCKETS);
        max_shared_bytes > SL_GPU_DEFAULT_SHARED_BYTES)
        SL_RETURN_IF_FAILED(
            sl_set_max_shared_bytes(reinterpret_cast<const void *>(kernel), max_shared_bytes));
    sl_set_tile_size(&pass, ITEMS_PER_THREAD * BLOCK_THREADS);
    SL_RETURN_IF_FAILED(launch_histogram_and_scan(pass, true, stream));
    return launch_dependent_kernel(
        kernel, pass.tile_count, BLOCK_THREADS,
        compute_shared_bytes<KeyWord, Record, ITEMS_PER_THREAD>(pass.bucket_count), stream, pass);
}

template <typename KeyWord, typename Record>
cudaError_t launch_pair_pass(const sl_tile_pass &pass, cudaStream_t stream) {
    constexpr unsigned MAX_ITEMS_PER_THREAD =
        sizeof(KeyWord) == 8 ? SL_GPU_LARGE_WIDE_PAIRS_PER_THREAD : SL_GPU_LARGE_PAIRS_PER_THREAD;
    if (pass.count <= SL_GPU_MAX_SMALL_PAIR_COUNT)
        return launch_pair_pass<KeyWord, Record, SL_GPU_SMALL_PAIRS_PER_THREAD>(pass, stream);
    if (pass.count <= SL_GPU_MAX_MEDIUM_PAIR_COUNT)
        return launch_pair_pass<KeyWord, Record, SL_GPU_MEDIUM_PAIRS_PER_THREAD>(pass, stream);
    int device = 0, available_bytes = 0;
    SL_RETURN_IF_FAILED(cudaGetDevice(&device));
    SL_RETURN_IF_FAILED(
        cudaDeviceGetAttribute(&available_bytes, cudaDevAttrMaxSharedMemoryPerBlockOptin, device));
    if (compute_shared_bytes<KeyWord, Record, MAX_ITEMS_PER_THREAD>(SL_GPU_MAX_TILE_BUCKETS) +
            SL_GPU_STATIC_SHARED_BYTES <=
        available_bytes)
        return launch_pair_pass<KeyWord, Record, MAX_ITEMS_PER_THREAD>(pass, stream);
    return launch_pair_pass<KeyWord, Record, SL_GPU_MEDIUM_PAIRS_PER_THREAD>(pass, stream);
}

} // namespace
} // namespace sl

cudaError_t sl_launch_pair_pass(const sl_tile_pass *pass, cudaStream_t stream) {
    assert(pass->count <= UINT32_MAX && pass->bucket_count <= 1U << SL_GPU_PAIR_DIGIT_BITS);
    assert(pass->record_size == 4 || pass->record_size == 8);
    assert((uintptr_t(pass->records) | uintptr_t(pass->records_out)) % pass->record_size == 0);
    assert(pass->bucket_indices ||
           (pass->keys.is_aligned && pass->keys.stride == pass->keys.bucket_map.key_size));
    assert(pass->records != pass->records_out && pass->keys.data != pass->keys_out);
    if ((pass->bucket_indices ? pass->bucket_index_size : pass->keys.bucket_map.key_size) == 8)
        return pass->record_size == 8 ? sl::launch_pair_pass<uint64_t, uint64_t>(*pass, stream)
                                      : sl::launch_pair_pass<uint64_t, uint32_t>(*pass, stream);
    return pass->record_size == 8 ? sl::launch_pair_pass<uint32_t, uint64_t>(*pass, stream)
                                  : sl::launch_pair_pass<uint32_t, uint32_t>(*pass, stream);
}
