/* Rank sort (enumeration sort) of a few thousand records in one launch, for any key range. Every
 * block loads all the bucket indices. One warp per record counts the records that precede it in the
 * stable order, and copies it to that index. */
#include "gpu/counting/common.cuh"

namespace sl {
namespace {

/* The block size grows with the count, so that each multiprocessor runs about one block. */
constexpr unsigned MAX_BLOCK_THREADS = 1024, MIN_BLOCK_THREADS = 256, TARGET_BLOCK_COUNT = 128,
                   LOADS_IN_FLIGHT = 4;

/* A warp reads ROW_LENGTH bucket indices at a time, one bucket_index_vector per lane. */
constexpr unsigned VECTOR_LENGTH = 4, ROW_LENGTH = WARP_THREADS * VECTOR_LENGTH;
template <typename BucketIndex> struct alignas(16) bucket_index_vector {
    BucketIndex bucket_indices[VECTOR_LENGTH];
};

static_assert(SL_GPU_MAX_RANK_SORT_RECORDS <= SL_GPU_MAX_MULTI_DIGIT_RANK_SORT_RECORDS);
static_assert(SL_GPU_MAX_MULTI_DIGIT_RANK_SORT_RECORDS % ROW_LENGTH == 0 &&
                  SL_GPU_MAX_MULTI_DIGIT_RANK_SORT_RECORDS * sizeof(uint64_t) <=
                      SL_GPU_DEFAULT_SHARED_BYTES + SL_GPU_STATIC_SHARED_BYTES,
              "the padded bucket indices must fit in shared memory");

template <typename Unit>
__device__ void copy_by_warp(void *destination, const void *source, uint32_t byte_count,
                             uint32_t first_unit = 0) {
#pragma unroll 1
    for (uint32_t unit = first_unit + threadIdx.x % WARP_THREADS; unit < byte_count / sizeof(Unit);
         unit += WARP_THREADS)
        static_cast<Unit *>(destination)[unit] = static_cast<const Unit *>(source)[unit];
}

/* Pads the last row with the maximum value, which precedes no record. */
template <typename Key, typename BucketIndex>
__device__ void load_bucket_indices(const sl_rank_sort &sort, uint32_t row_count,
                                    BucketIndex *bucket_indices) {
#pragma unroll 1
    for (uint32_t base = threadIdx.x; base < row_count * ROW_LENGTH;
         base += LOADS_IN_FLIGHT * blockDim.x) {
        Key keys[LOADS_IN_FLIGHT];
#pragma unroll
        for (unsigned i = 0; i < LOADS_IN_FLIGHT; i++) {
            const uint32_t record = min(base + i * blockDim.x, sort.count - 1);
            keys[i] =
                load_key<Key>(sort.keys.data + record * sort.keys.stride, sort.keys.is_aligned);
        }
#pragma unroll
        for (unsigned i = 0; i < LOADS_IN_FLIGHT; i++)
            if (const uint32_t record = base + i * blockDim.x; record < row_count * ROW_LENGTH)
                bucket_indices[record] = record < sort.count
                                             ? compute_bucket_index(sort.keys.bucket_map, keys[i])
                                             : ~BucketIndex{0};
    }
}

__device__ uint32_t reduce_warp_sum(uint32_t value) {
    for (int distance = WARP_THREADS / 2; distance; distance /= 2)
        value += __shfl_xor_sync(FULL_WARP_MASK, value, distance);
    return value;
}

template <typename BucketIndex>
__device__ uint32_t compute_rank(uint32_t record, const BucketIndex *bucket_indices,
                                 uint32_t row_count) {
    const BucketIndex record_bucket = bucket_indices[record];
    const uint32_t lane = threadIdx.x % WARP_THREADS, record_row = record / ROW_LENGTH;
    uint32_t predecessor_count = 0;
    const auto count_predecessors = [&](uint32_t row, auto is_predecessor) {
        const bucket_index_vector<BucketIndex> vector =
            reinterpret_cast<const bucket_index_vector<BucketIndex> *>(
                bucket_indices)[row * WARP_THREADS + lane];
        for (unsigned i = 0; i < VECTOR_LENGTH; i++)
            if (is_predecessor(vector.bucket_indices[i],
                               row * ROW_LENGTH + lane * VECTOR_LENGTH + i))
                predecessor_count++;
    };
#pragma unroll 2
    for (uint32_t row = 0; row < record_row; row++)
        count_predecessors(
            row, [&](BucketIndex bucket_index, uint32_t) { return bucket_index <= record_bucket; });
    count_predecessors(record_row, [&](BucketIndex bucket_index, uint32_t other_record) {
        return other_record < record ? bucket_index <= record_bucket : bucket_index < record_bucket;
    });
#pragma unroll 2
    for (uint32_t row = record_row + 1; row < row_count; row++)
        count_predecessors(
            row, [&](BucketIndex bucket_index, uint32_t) { return bucket_index < record_bucket; });
    return reduce_warp_sum(predecessor_count);
}

/* Called by the warp of the last sorted record, whose bucket `max_bucket` is out of range if any
 * key is. */
template <typename BucketIndex>
__device__ uint64_t find_first_bad_index(const sl_rank_sort &sort,
                                         const BucketIndex *bucket_indices,
                                         BucketIndex max_bucket) {
    for (uint32_t base = 0; max_bucket > sort.key_check.max_valid_bucket; base += WARP_THREADS)
        if (const unsigned bad_lane_mask = __ballot_sync(
                FULL_WARP_MASK, bucket_indices[base + threadIdx.x % WARP_THREADS] == max_bucket))
            return base + __ffs(int(bad_lane_mask)) - 1;
    return SORTLAB_NO_BAD_INDEX;
}

template <typename Key, typename Unit>
__global__
__launch_bounds__(MAX_BLOCK_THREADS) void sort_by_rank(const __grid_constant__ sl_rank_sort sort) {
    using BucketIndex = decltype(compute_bucket_index(sort.keys.bucket_map, Key{}));
    extern __shared__ uint4 shared_memory[];
    BucketIndex *bucket_indices = reinterpret_cast<BucketIndex *>(shared_memory);
    const uint32_t record = (blockIdx.x * blockDim.x + threadIdx.x) / WARP_THREADS;
    const uint32_t lane = threadIdx.x % WARP_THREADS;
    /* Loads the record's first units together with the keys, because the kernel is bound by memory
     * latency. */
    const char *source = sort.records + record * sort.record_size;
    const bool should_copy =
        sort.records && record < sort.count && lane * sizeof(Unit) < sort.record_size;
    const Unit first_unit = should_copy ? reinterpret_cast<const Unit *>(source)[lane] : Unit{};
    const uint32_t row_count = (sort.count + ROW_LENGTH - 1) / ROW_LENGTH;
    load_bucket_indices<Key>(sort, row_count, bucket_indices);
    __syncthreads();
    if (record >= sort.count)
        return;

    const uint32_t rank = compute_rank(record, bucket_indices, row_count);
    char *destination = sort.records_out + rank * sort.record_size;
    if (should_copy) {
        reinterpret_cast<Unit *>(destination)[lane] = first_unit;
        copy_by_warp<Unit>(destination, source, sort.record_size, WARP_THREADS);
    } else if (!sort.records && lane < sort.record_size / 4) { /* An index, low word first. */
        reinterpret_cast<uint32_t *>(destination)[lane] = lane == 0 ? record : 0;
    }
    if (sort.keys_out)
        copy_by_warp<char>(sort.keys_out + rank * sizeof(Key),
                           sort.keys.data + record * sort.keys.stride, sizeof(Key));
    if (lane == 0 && sort.sorted_bucket_indices)
        sort.sorted_bucket_indices[rank] = bucket_indices[record];
    if (rank == sort.count - 1 && sort.key_check.bad_index)
        *sort.key_check.bad_index =
            find_first_bad_index(sort, bucket_indices, bucket_indices[record]);
}

template <typename Key, typename Unit>
cudaError_t launch_rank_sort(const sl_rank_sort &sort, cudaStream_t stream) {
    const auto thread_count =
        unsigned(sl_min(sl_max(WARP_THREADS * compute_block_count(sort.count, TARGET_BLOCK_COUNT),
                               MIN_BLOCK_THREADS),
                        MAX_BLOCK_THREADS));
    return launch_kernel(
        sort_by_rank<Key, Unit>, compute_block_count(sort.count, thread_count / WARP_THREADS),
        thread_count, sl_round_up(sort.count, ROW_LENGTH) * sl_max(sizeof(Key), sizeof(uint32_t)),
        stream, sort);
}

} // namespace
} // namespace sl

cudaError_t sl_launch_rank_sort(const sl_rank_sort *sort, cudaStream_t stream) {
    assert(sort->count > 0 && sort->count <= SL_GPU_MAX_MULTI_DIGIT_RANK_SORT_RECORDS);
    /* The kernel computes byte offsets in 32 bits. */
    assert(sl_max(sort->record_size, sort->keys.stride) * sort->count <= UINT32_MAX);
    assert(sort->records || sort->record_size == 4 || sort->record_size == 8);
    return sl::dispatch_unit_type(
        sort->record_size, sort->records, sort->records_out, [&](auto unit) {
            return sl::dispatch_key_type(sort->keys.bucket_map.key_size, [&](auto key) {
                return sl::launch_rank_sort<decltype(key), decltype(unit)>(*sort, stream);
            });
        });
}
