/* Block-level ranking with warp-level digit matching, as in CUB's BlockRadixRankMatch: computes
 * each record's rank within its bucket, and each bucket's offset in the sorted tile. */
#pragma once

#include "gpu/counting/common.cuh"

#include <cub/block/block_scan.cuh>

namespace sl {

constexpr unsigned BLOCK_THREADS = SL_GPU_TILE_THREADS, BLOCK_WARPS = BLOCK_THREADS / WARP_THREADS;
constexpr unsigned BUCKETS_PER_THREAD = SL_GPU_MAX_TILE_BUCKETS / BLOCK_THREADS;
constexpr unsigned MAX_MATCH_BITS = 9;

static_assert(BLOCK_THREADS % WARP_THREADS == 0 && SL_GPU_MAX_TILE_BUCKETS % BLOCK_THREADS == 0);
static_assert(SL_GPU_MAX_TILE_BUCKETS <= 1 << MAX_MATCH_BITS);
static_assert(SORTLAB_MAX_RECORDS < uint64_t(1) << 48, "scan_buckets has 48 bits for a total");

/* The records of one bucket in one tile. The first `direct_count` are written at `global_offset` of
 * the output, and the rest at `spill_address`. */
struct bucket_run {
    uint32_t count, tile_offset; /* `tile_offset` is an index in the sorted tile. */
    uint64_t global_offset;
    uint32_t direct_count;
    char *spill_address;
};

__device__ __forceinline__ char *get_shared_memory() {
    extern __shared__ uint4 shared_memory[];
    return reinterpret_cast<char *>(shared_memory);
}

__device__ __forceinline__ uint32_t get_thread_bucket(unsigned i) {
    return threadIdx.x * BUCKETS_PER_THREAD + i;
}

/* Ranking is bound by logic instructions, so match_bit computes ~x as x * -1 - 1 on the otherwise
 * idle multiplier. The compiler would fold that back if it knew this constant. */
static __constant__ int minus_one = -1;

/* The mask of the lanes whose `bit` is zero if this lane's is, and nonzero otherwise. */
__device__ __forceinline__ unsigned match_bit(uint32_t bit) {
    unsigned match_mask = 0;
    asm volatile("{ .reg .pred set; setp.ne.u32 set, %1, 0;"
                 " vote.sync.ballot.b32 %0, set, -1; @!set mad.lo.s32 %0, %0, %2, %2; }"
                 : "=r"(match_mask)
                 : "r"(bit), "r"(minus_one));
    return match_mask;
}

__device__ __forceinline__ unsigned compute_ternary_and(unsigned a, unsigned b, unsigned c) {
    asm("lop3.b32 %0, %0, %1, %2, 0x80;" : "+r"(a) : "r"(b), "r"(c));
    return a;
}

/* The mask of the lanes whose digits equal this lane's in bits [BEGIN_BIT, END_BIT). Faster than
 * __match_any_sync. */
template <unsigned BEGIN_BIT, unsigned END_BIT>
__device__ __forceinline__ unsigned match_digit(uint32_t digit) {
    const auto match_digit_bit = [&](unsigned bit) { return match_bit(digit & 1U << bit); };
    unsigned match_mask = match_digit_bit(BEGIN_BIT);
#pragma unroll
    for (unsigned bit = BEGIN_BIT + 1; bit < END_BIT; bit += 2)
        match_mask =
            compute_ternary_and(match_mask, match_digit_bit(bit),
                                bit + 1 < END_BIT ? match_digit_bit(bit + 1) : FULL_WARP_MASK);
    return match_mask;
}

/* The mask of the lanes with `is_valid` whose digit equals this lane's. Requires digit_bits <=
 * MAX_MATCH_BITS. */
__device__ __forceinline__ unsigned match_digit(uint32_t digit, unsigned digit_bits,
                                                bool is_valid) {
    unsigned match_mask = __ballot_sync(FULL_WARP_MASK, is_valid);
    match_mask &= match_digit<0, 3>(digit);
    if (digit_bits > 3)
        match_mask &= match_digit<3, 6>(digit);
    if (digit_bits > 6)
        match_mask &= match_digit<6, MAX_MATCH_BITS>(digit);
    return match_mask;
}

/* One histogram per warp, in shared memory. Each warp ranks a contiguous range of records. */
struct warp_histograms {
    uint16_t *block_counters; /* [warp][bucket] */
    uint32_t bucket_count;
    uint16_t *warp_counters = block_counters + threadIdx.x / WARP_THREADS * bucket_count;

    __device__ void clear_counters() const {
        for (uint32_t bucket = threadIdx.x % WARP_THREADS; bucket < bucket_count;
             bucket += WARP_THREADS)
            warp_counters[bucket] = 0;
    }

    /* Adds the warp's next 32 digits to its histogram, and returns the number of equal digits that
     * precede this lane's in the warp's range. */
    __device__ uint32_t rank_digit(uint32_t digit, unsigned match_mask) const {
        const unsigned lower_lane_mask = (1U << threadIdx.x % WARP_THREADS) - 1;
        const uint32_t warp_rank = warp_counters[digit] + __popc(match_mask & lower_lane_mask);
        __syncwarp();
        /* The highest valid lane of each match group updates the counter. */
        if ((match_mask & ~lower_lane_mask) == lower_lane_mask + 1)
            warp_counters[digit] = uint16_t(warp_rank + 1);
        __syncwarp();
        return warp_rank;
    }

    __device__ void sum_run_counts(bucket_run (&runs)[BUCKETS_PER_THREAD]) const {
        for (unsigned i = 0; i < BUCKETS_PER_THREAD; i++)
            if (get_thread_bucket(i) < bucket_count)
                for (unsigned warp = 0; warp < BLOCK_WARPS; warp++)
                    runs[i].count += block_counters[warp * bucket_count + get_thread_bucket(i)];
    }

    /* Replaces each warp's count of `bucket` with its offset in the sorted tile: an exclusive scan
     * that starts at `offset`. */
    __device__ void scan_warp_counts(uint32_t bucket, uint32_t offset) const {
        for (unsigned warp = 0; warp < BLOCK_WARPS; warp++) {
            const uint32_t bucket_size = block_counters[warp * bucket_count + bucket];
            block_counters[warp * bucket_count + bucket] = uint16_t(offset);
            offset += bucket_size;
        }
    }
};

/* Whether the first warp handles all the buckets, so that the other warps skip the per-bucket
 * work. */
__device__ __forceinline__ bool is_single_warp_scan(const sl_tile_pass &pass) {
    return pass.bucket_count <= BUCKETS_PER_THREAD * WARP_THREADS;
}

__device__ __forceinline__ bool is_bucket_thread(const sl_tile_pass &pass) {
    return threadIdx.x < WARP_THREADS || !is_single_warp_scan(pass);
}

/* Two exclusive scans over the buckets, packed in one word: runs[].count into runs[].tile_offset in
 * the low 16 bits, and `totals` in place in the high 48 bits. */
__device__ __forceinline__ void scan_buckets(const sl_tile_pass &pass,
                                             bucket_run (&runs)[BUCKETS_PER_THREAD],
                                             uint64_t (&totals)[BUCKETS_PER_THREAD]) {
    using warp_scan = cub::WarpScan<uint64_t>;
    using block_scan = cub::BlockScan<uint64_t, BLOCK_THREADS, cub::BLOCK_SCAN_WARP_SCANS>;
    __shared__ warp_scan::TempStorage warp_storage;
    __shared__ block_scan::TempStorage block_storage;
    uint64_t sum = 0;
    for (unsigned i = 0; i < BUCKETS_PER_THREAD; i++)
        sum += totals[i] << 16 | runs[i].count;
    if (is_single_warp_scan(pass))
        warp_scan(warp_storage).ExclusiveSum(sum, sum);
    else
        block_scan(block_storage).ExclusiveSum(sum, sum);
    for (unsigned i = 0; i < BUCKETS_PER_THREAD; i++) {
        const uint64_t packed_counts = totals[i] << 16 | runs[i].count;
        runs[i].tile_offset = sum & 0xFFFF;
        totals[i] = sum >> 16;
        sum += packed_counts;
    }
}

__device__ __forceinline__ void write_offsets(const sl_tile_pass &pass, uint32_t bucket,
                                              uint64_t start) {
    if (bucket < pass.bucket_count && bucket < pass.offset_count)
        pass.offsets[bucket] = start;
    if (bucket == 0)
        for (uint32_t empty_bucket = pass.bucket_count; empty_bucket < pass.offset_count;
             empty_bucket++)
            pass.offsets[empty_bucket] = pass.count;
}

} // namespace sl
