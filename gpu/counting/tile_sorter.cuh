/* The downsweep for records of any size: one block sorts one tile.
 *
 * The block copies its tile to shared memory asynchronously, ranks the keys while the records are
 * in flight, and scatters each bucket's run with coalesced stores. The passes differ only in the
 * OffsetPolicy, which computes the runs' global offsets:
 *
 *   prefetch_counts(pass, tile)        issues the loads that compute_offsets needs
 *   exchange_counts(pass, tile, runs)  shares runs[].count between tiles; every thread calls it
 *   compute_offsets(pass, tile, runs)  sets the other fields of `runs`; only threads with
 *                                      is_bucket_thread call it; false skips the tile's scatter
 *   CAN_SPILL                          whether a run can overflow into a spill buffer */
#pragma once

#include "gpu/counting/block_rank.cuh"

#include <cuda_pipeline.h>

namespace sl {

constexpr unsigned MAX_ITEMS_PER_THREAD = SL_GPU_MAX_TILE_RECORDS / BLOCK_THREADS;
constexpr unsigned ASYNC_COPY_BYTES = 16;

static_assert(SL_GPU_MAX_TILE_RECORDS % BLOCK_THREADS == 0);
static_assert(SL_GPU_MAX_TILE_RECORDS <= UINT16_MAX && 2 * SL_GPU_MAX_TILE_BUCKETS <= UINT16_MAX,
              "a permutation entry has 16 bits each for the record and the run");
static_assert(uint64_t(SL_GPU_TILE_BYTES) * SL_GPU_MAX_TILED_RECORD_SIZE < uint64_t(1) << 31,
              "fast_divider must be exact for every unit of a tile");

/* The byte offsets of a block's arrays in dynamic shared memory. The records are at offset 0. */
struct tile_layout {
    uint32_t keys_offset, scatter_bases_offset, permutation_offset, warp_histograms_offset,
        partial_sums_offset, total_bytes;
    uint32_t digit_bits;
    fast_divider units_per_record_divider;

    tile_layout(const sl_tile_pass &pass, size_t unit_size)
        : digit_bits(sl_get_bit_length(pass.bucket_count - 1)),
          units_per_record_divider(uint32_t(pass.record_size / unit_size)) {
        sl_assert_valid_pass(&pass);
        assert(pass.records_per_tile <= SL_GPU_MAX_TILE_RECORDS);
        assert(pass.record_size <= SL_GPU_MAX_TILED_RECORD_SIZE &&
               pass.record_size % unit_size == 0);
        assert(pass.records_per_tile * pass.record_size <= SL_GPU_TILE_BYTES);
        assert(pass.records || !pass.has_embedded_keys);
        const auto compute_staging_bytes = [&](size_t stride) {
            return uint32_t(sl_round_up(pass.records_per_tile * stride, ASYNC_COPY_BYTES) +
                            ASYNC_COPY_BYTES);
        };
        keys_offset = pass.records ? compute_staging_bytes(pass.record_size) : 0;
        scatter_bases_offset =
            keys_offset + (pass.has_embedded_keys ? 0 : compute_staging_bytes(pass.keys.stride));
        /* The partial sums share their storage with the scatter bases of spills and of keys. */
        partial_sums_offset = scatter_bases_offset + pass.bucket_count * 8;
        permutation_offset = partial_sums_offset + pass.bucket_count * 8;
        warp_histograms_offset = permutation_offset + pass.records_per_tile * 4;
        total_bytes = warp_histograms_offset + BLOCK_WARPS * pass.bucket_count * 2;
        /* The two staging buffers' padding comes out of SL_GPU_STATIC_SHARED_BYTES. */
        assert(total_bytes <= SL_GPU_DEFAULT_SHARED_BYTES + 4 * ASYNC_COPY_BYTES);
    }
};

/* Starts an asynchronous copy to `destination` plus the source's misalignment, and returns that
 * address. */
__device__ __forceinline__ const char *copy_to_shared_async(char *destination, const char *source,
                                                            uint32_t byte_count) {
    destination += uintptr_t(source) % ASYNC_COPY_BYTES;
    const uint32_t aligned_begin = min(uint32_t(-uintptr_t(source) % ASYNC_COPY_BYTES), byte_count);
    const uint32_t aligned_end =
        aligned_begin + (byte_count - aligned_begin) / ASYNC_COPY_BYTES * ASYNC_COPY_BYTES;
    for (uint32_t offset = aligned_begin + threadIdx.x * ASYNC_COPY_BYTES; offset < aligned_end;
         offset += BLOCK_THREADS * ASYNC_COPY_BYTES)
        __pipeline_memcpy_async(destination + offset, source + offset, ASYNC_COPY_BYTES);
    const uint32_t unaligned_offset =
        threadIdx.x < aligned_begin ? threadIdx.x : aligned_end + threadIdx.x - aligned_begin;
    if (unaligned_offset < byte_count)
        destination[unaligned_offset] = source[unaligned_offset];
    return destination;
}

template <typename Unit> struct tile_sorter {
    const sl_tile_pass &pass;
    const tile_layout &layout;
    const uint32_t tile;

    const uint64_t tile_offset = uint64_t(tile) * pass.records_per_tile;
    const uint32_t valid_count = uint32_t(sl_min(pass.records_per_tile, pass.count - tile_offset));
    /* Warp-striped arrangement: a warp ranks 32 * items_per_thread consecutive records, which keeps
     * the ranking stable. */
    const uint32_t items_per_thread = (valid_count + BLOCK_THREADS - 1) / BLOCK_THREADS;
    const uint32_t thread_offset =
        threadIdx.x / WARP_THREADS * items_per_thread * WARP_THREADS + threadIdx.x % WARP_THREADS;

    /* Per run: the output address of a record, less its byte offset in the sorted tile. */
    char **const scatter_bases =
        reinterpret_cast<char **>(get_shared_memory() + layout.scatter_bases_offset);
    /* Per position in the sorted tile: index in scatter_bases << 16 | index in the input tile. */
    uint32_t *const permutation =
        reinterpret_cast<uint32_t *>(get_shared_memory() + layout.permutation_offset);
    const warp_histograms histograms{
        reinterpret_cast<uint16_t *>(get_shared_memory() + layout.warp_histograms_offset),
        pass.bucket_count};

    const char *records = nullptr, *keys = nullptr;
    /* The digit; after rank_keys, digit << 16 | rank in the warp. */
    uint32_t digit_ranks[MAX_ITEMS_PER_THREAD] = {};
    uint32_t first_bad_index = UINT32_MAX;

    __device__ void load_tile() {
        const char *tile_keys = pass.keys.data + tile_offset * pass.keys.stride;
        if (!pass.has_embedded_keys)
            keys = copy_to_shared_async(get_shared_memory() + layout.keys_offset, tile_keys,
                                        (valid_count - 1) * pass.keys.stride +
                                            pass.keys.bucket_map.key_size);
        __pipeline_commit();
        if (pass.records)
            records = copy_to_shared_async(get_shared_memory(),
                                           pass.records + tile_offset * pass.record_size,
                                           valid_count * pass.record_size);
        __pipeline_commit();
        // NOLINTBEGIN(clang-analyzer-core.NullPointerArithm): embedded keys imply pass.records.
        if (pass.has_embedded_keys)
            keys = records + (pass.keys.data - pass.records);
        // NOLINTEND(clang-analyzer-core.NullPointerArithm)
        histograms.clear_counters();
    }

    /* `read_bucket_index` takes a key's address. */
    template <typename Loader> __device__ void extract_digits(Loader read_bucket_index) {
#pragma unroll
        for (unsigned item = 0; item < MAX_ITEMS_PER_THREAD; item++) {
            if (item >= items_per_thread)
                break;
            /* Items past valid_count read the last record. */
            const uint32_t record = min(thread_offset + item * WARP_THREADS, valid_count - 1);
            const auto bucket_index = read_bucket_index(keys + record * pass.keys.stride);
            if (bucket_index > decltype(bucket_index)(pass.key_check.max_valid_bucket))
                first_bad_index = min(first_bad_index, record);
            digit_ranks[item] = uint32_t(bucket_index >> pass.digit_shift) & pass.digit_mask;
        }
    }

    __device__ void extract_digits() {
        const sl_bucket_map &bucket_map = pass.keys.bucket_map;
        if (!pass.keys.is_aligned) {
            extract_digits([&](const char *key) {
                return sl_map_bits_to_bucket(&bucket_map,
                                             load_unaligned_key(key, bucket_map.key_size));
            });
            return;
        }
        dispatch_key_type(bucket_map.key_size, [&](auto key_tag) {
            extract_digits([&](const char *key) {
                return compute_bucket_index(bucket_map, load_key<decltype(key_tag)>(key, true));
            });
        });
    }

    __device__ void rank_keys() {
#pragma unroll
        for (unsigned item = 0; item < MAX_ITEMS_PER_THREAD; item++) {
            if (item >= items_per_thread)
                break;
            const uint32_t digit = digit_ranks[item];
            const unsigned match_mask = match_digit(
                digit, layout.digit_bits, thread_offset + item * WARP_THREADS < valid_count);
            digit_ranks[item] = digit << 16 | histograms.rank_digit(digit, match_mask);
        }
    }

    template <bool CAN_SPILL>
    __device__ void store_scatter_bases(const bucket_run (&runs)[BUCKETS_PER_THREAD],
                                        uint16_t *spill_starts) const {
        for (unsigned i = 0; i < BUCKETS_PER_THREAD; i++) {
            const uint32_t bucket = get_thread_bucket(i);
            if (bucket >= pass.bucket_count)
                continue;
            histograms.scan_warp_counts(bucket, runs[i].tile_offset);
            scatter_bases[bucket] =
                pass.records_out +
                int64_t(runs[i].global_offset - runs[i].tile_offset) * pass.record_size;
            if (CAN_SPILL) {
                spill_starts[bucket] = uint16_t(runs[i].tile_offset + runs[i].direct_count);
                scatter_bases[pass.bucket_count + bucket] =
                    runs[i].spill_address - spill_starts[bucket] * pass.record_size;
            }
        }
    }

    template <bool CAN_SPILL>
    __device__ void build_permutation(const uint16_t *spill_starts) const {
#pragma unroll
        for (unsigned item = 0; item < MAX_ITEMS_PER_THREAD; item++) {
            const uint32_t record = thread_offset + item * WARP_THREADS;
            if (item >= items_per_thread || record >= valid_count)
                break;
            const uint32_t digit = digit_ranks[item] >> 16;
            const uint32_t position =
                histograms.warp_counters[digit] + (digit_ranks[item] & 0xFFFF);
            const bool is_spilled = CAN_SPILL && position >= spill_starts[digit];
            permutation[position] = (is_spilled ? pass.bucket_count + digit : digit) << 16 | record;
        }
    }

    /* Loads unit `unit` of the sorted tile, which is part of the record at `position`. */
    __device__ Unit load_sorted_unit(uint32_t unit, uint32_t position,
                                     uint32_t units_per_record) const {
        return reinterpret_cast<const Unit *>(
            records)[unit + ((permutation[position] & 0xFFFF) - position) * units_per_record];
    }

    /* Scatters one run at a time, so that each warp's stores start on a 128-byte cache line. */
    __device__ void scatter_long_runs() const {
        const uint32_t units_per_record = pass.record_size / sizeof(Unit);
        for (uint32_t bucket = 0; bucket < pass.bucket_count; bucket++) {
            const uint32_t start = histograms.block_counters[bucket] * units_per_record;
            const uint32_t length =
                (bucket + 1 < pass.bucket_count ? histograms.block_counters[bucket + 1]
                                                : valid_count) *
                    units_per_record -
                start;
            Unit *destination = reinterpret_cast<Unit *>(scatter_bases[bucket]) + start;
            uint32_t offset = threadIdx.x - uint32_t(uintptr_t(destination) % 128 / sizeof(Unit));
#pragma unroll 1
            for (offset += offset > BLOCK_THREADS ? BLOCK_THREADS : 0; offset < length;
                 offset += BLOCK_THREADS) {
                const uint32_t unit = start + offset,
                               position = layout.units_per_record_divider(unit);
                destination[offset] = load_sorted_unit(unit, position, units_per_record);
            }
        }
    }

    __device__ void scatter_short_runs() const {
        const uint32_t units_per_record = pass.record_size / sizeof(Unit);
#pragma unroll 1
        for (uint32_t unit = threadIdx.x; unit < valid_count * units_per_record;
             unit += BLOCK_THREADS) {
            const uint32_t position = layout.units_per_record_divider(unit),
                           entry = permutation[position];
            reinterpret_cast<Unit *>(scatter_bases[entry >> 16])[unit] =
                load_sorted_unit(unit, position, units_per_record);
        }
    }

    __device__ void scatter_indices() const {
        for (uint32_t position = threadIdx.x; position < valid_count; position += BLOCK_THREADS) {
            const uint64_t index = tile_offset + (permutation[position] & 0xFFFF);
            char *scatter_base = scatter_bases[permutation[position] >> 16];
            if (pass.record_size == sizeof index)
                reinterpret_cast<uint64_t *>(scatter_base)[position] = index;
            else
                reinterpret_cast<uint32_t *>(scatter_base)[position] = uint32_t(index);
        }
    }

    template <typename Key> __device__ void scatter_keys(const int64_t *key_scatter_bases) const {
        const bool is_aligned = uintptr_t(pass.keys_out) % sizeof(Key) == 0;
        for (uint32_t position = threadIdx.x; position < valid_count; position += BLOCK_THREADS) {
            const uint32_t entry = permutation[position];
            const Key key =
                load_key<Key>(keys + (entry & 0xFFFF) * pass.keys.stride, pass.keys.is_aligned);
            char *destination =
                pass.keys_out + (key_scatter_bases[entry >> 16] + position) * int64_t(sizeof key);
            store_key(destination, key, is_aligned);
        }
    }

    template <typename OffsetPolicy> __device__ void sort_tile(OffsetPolicy offset_policy) {
        __shared__ uint16_t spill_starts[SL_MAX_SAMPLED_BUCKETS];
        /* A pass that outputs keys never spills, so it reuses the spills' half of scatter_bases. */
        auto *key_scatter_bases = reinterpret_cast<int64_t *>(scatter_bases + pass.bucket_count);
        load_tile();
        offset_policy.prefetch_counts(pass, tile);
        if (pass.has_embedded_keys)
            __pipeline_wait_prior(0);
        else
            __pipeline_wait_prior(1);
        __syncthreads();
        extract_digits();
        rank_keys();
        __syncthreads();
        bucket_run runs[BUCKETS_PER_THREAD] = {};
        bool should_abort = false;
        if (is_bucket_thread(pass))
            histograms.sum_run_counts(runs);
        offset_policy.exchange_counts(pass, tile, runs);
        if (is_bucket_thread(pass)) {
            should_abort = !offset_policy.compute_offsets(pass, tile, runs);
            store_scatter_bases<OffsetPolicy::CAN_SPILL>(runs, spill_starts);
            for (unsigned i = 0; i < BUCKETS_PER_THREAD; i++)
                if (!OffsetPolicy::CAN_SPILL && pass.keys_out &&
                    get_thread_bucket(i) < pass.bucket_count)
                    key_scatter_bases[get_thread_bucket(i)] =
                        int64_t(runs[i].global_offset - runs[i].tile_offset);
        }
        if (__syncthreads_or(should_abort)) {
            __pipeline_wait_prior(0);
            return;
        }
        build_permutation<OffsetPolicy::CAN_SPILL>(spill_starts);
        if (first_bad_index != UINT32_MAX)
            report_bad_index(pass.key_check.bad_index, tile_offset + first_bad_index);
        __pipeline_wait_prior(0);
        __syncthreads();

        if (!pass.records)
            scatter_indices();
        else if (!OffsetPolicy::CAN_SPILL &&
                 valid_count * pass.record_size >=
                     pass.bucket_count * SL_GPU_LONG_RUN_UNITS * sizeof(Unit))
            scatter_long_runs();
        else
            scatter_short_runs();
        if (!OffsetPolicy::CAN_SPILL && pass.keys_out)
            dispatch_key_type(pass.keys.bucket_map.key_size, [&](auto key_tag) {
                scatter_keys<decltype(key_tag)>(key_scatter_bases);
            });
    }
};

/* Limits register use so that six blocks fit on a multiprocessor. Before sm_80, the thread limit
 * may allow only four. */
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 800
#define SL_TILE_KERNEL __global__ __launch_bounds__(SL_GPU_TILE_THREADS, 4)
#else
#define SL_TILE_KERNEL __global__ __launch_bounds__(SL_GPU_TILE_THREADS, 6)
#endif

} // namespace sl
