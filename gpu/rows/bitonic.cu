/* Batcher's bitonic sort of one long array. Merge m starts with a mirror layer on bit m of the wire
 * index, followed by a hypercube layer on each lower bit. A thread loads the values that several
 * consecutive layers connect into registers. The layers on the low TILE_BITS bits run in shared
 * memory. Wires past the end hold the maximum key, so they never exchange. */
#include "gpu/runtime/device.h"
#include "gpu/runtime/launch.cuh"
#include "networks/rows/validate.h"
#include "sortlab/rows_gpu.h"
#include "support/arithmetic.h"
#include "support/value_types.h"

#include <algorithm>
#include <cassert>
#include <cinttypes>
#include <limits>
#include <type_traits>

namespace {

constexpr int GLOBAL_BITS = 5, GLOBAL_THREADS = 256, SHARED_BITS = 4;

template <class Value> struct GlobalAccessor {
    using Key = std::conditional_t<sizeof(Value) == 8, int64_t, int32_t>;
    static constexpr int TILE_BITS = sizeof(Key) == 8 ? 12 : 13; /* 32 KiB */
    static constexpr Key MAX_KEY = std::numeric_limits<Key>::max();

    const Value *in;
    Value *out;
    uint32_t count;
    sl_key_map key_map;

    /* The wire index is base + offset, where base & offset == 0. */
    __device__ Key load_key(uint32_t base, uint32_t offset) const {
        const uint32_t wire = base + offset;
        return wire < count ? Key(sl_load_key(in + wire, sizeof(Value), key_map)) : MAX_KEY;
    }
    __device__ void store_key(uint32_t base, uint32_t offset, Key key) const {
        const uint32_t wire = base + offset;
        if (wire < count)
            sl_store_key(out + wire, sizeof(Value), key_map, key);
    }
};

/* One padding element after every 2^SHARED_BITS keys avoids bank conflicts. */
template <class Key> struct SharedAccessor {
    Key *shared_keys;
    __device__ Key &get_element(uint32_t base, uint32_t offset) const {
        return shared_keys[base + (base >> SHARED_BITS) + offset + (offset >> SHARED_BITS)];
    }
    __device__ Key load_key(uint32_t base, uint32_t offset) const {
        return get_element(base, offset);
    }
    __device__ void store_key(uint32_t base, uint32_t offset, Key key) const {
        get_element(base, offset) = key;
    }
};

/* Runs the layers on bits [low_bit, low_bit + BITS) for one group of 2^BITS connected wires. */
template <int BITS, class Accessor>
__device__ __forceinline__ void merge_in_registers(const Accessor &accessor, uint32_t group,
                                                   int low_bit, bool is_mirror) {
    constexpr uint32_t GROUP_SIZE = 1U << BITS, HALF_GROUP_SIZE = GROUP_SIZE / 2;
    const uint32_t low_mask = (1U << low_bit) - 1,
                   base = (group & ~low_mask) << BITS | (group & low_mask);
    const uint32_t upper_base = is_mirror ? base ^ low_mask : base;
    decltype(accessor.load_key(0, 0)) keys[GROUP_SIZE] = {};
    const auto compare_exchange = [&](uint32_t i, uint32_t j) {
        const auto a = keys[i], b = keys[j];
        keys[i] = b < a ? b : a;
        keys[j] = b < a ? a : b;
    };
#pragma unroll
    for (uint32_t i = 0; i < GROUP_SIZE; i++)
        keys[i] = accessor.load_key(i < HALF_GROUP_SIZE ? base : upper_base, i << low_bit);
#pragma unroll
    for (uint32_t i = 0; i < HALF_GROUP_SIZE; i++)
        is_mirror ? compare_exchange(i, GROUP_SIZE - 1 - i)
                  : compare_exchange(i, i + HALF_GROUP_SIZE);
#pragma unroll
    for (int bit = BITS - 2; bit >= 0; bit--)
#pragma unroll
        for (uint32_t i = 0; i < GROUP_SIZE; i++)
            if (!(i >> bit & 1))
                compare_exchange(i, i | 1U << bit);
#pragma unroll
    for (uint32_t i = 0; i < GROUP_SIZE; i++)
        accessor.store_key(i < HALF_GROUP_SIZE ? base : upper_base, i << low_bit, keys[i]);
}

template <int BITS, class Value>
__global__ void __launch_bounds__(GLOBAL_THREADS)
    merge_global(GlobalAccessor<Value> accessor, int low_bit, bool is_mirror) {
    merge_in_registers<BITS>(accessor, blockIdx.x * GLOBAL_THREADS + threadIdx.x, low_bit,
                             is_mirror);
}

/* Runs the layers on the bits below `end_bit`, in passes that end at multiples of SHARED_BITS. Each
 * pass is a separate instantiation, so that its addresses are constant offsets from one base. */
template <int END_BIT, class Key>
__device__ __forceinline__ void merge_in_tile(SharedAccessor<Key> tile, int end_bit,
                                              bool is_mirror) {
    if constexpr (END_BIT > 0) {
        constexpr int BITS = (END_BIT - 1) % SHARED_BITS + 1;
        if (end_bit == END_BIT) {
#pragma unroll 2
            for (uint32_t iteration = 0; iteration < 1U << (SHARED_BITS - BITS); iteration++)
                merge_in_registers<BITS>(tile, iteration * blockDim.x + threadIdx.x, END_BIT - BITS,
                                         is_mirror);
            __syncthreads();
            end_bit -= BITS;
            is_mirror = false;
        }
        merge_in_tile<END_BIT - 1>(tile, end_bit, is_mirror);
    }
}

template <class Value>
constexpr int TILE_THREADS = 1 << (GlobalAccessor<Value>::TILE_BITS - SHARED_BITS);

template <bool IS_INITIAL_SORT, class Value>
__global__ void __launch_bounds__(TILE_THREADS<Value>) merge_tiles(GlobalAccessor<Value> accessor) {
    constexpr int TILE_BITS = GlobalAccessor<Value>::TILE_BITS, BLOCK_THREADS = TILE_THREADS<Value>;
    __shared__ typename GlobalAccessor<Value>::Key shared_keys[(1 << TILE_BITS) + BLOCK_THREADS];
    const SharedAccessor<typename GlobalAccessor<Value>::Key> tile = {shared_keys};
    const uint32_t tile_offset = blockIdx.x << TILE_BITS;
#pragma unroll
    for (uint32_t iteration = 0; iteration < 1U << SHARED_BITS; iteration++)
        tile.store_key(threadIdx.x, iteration * BLOCK_THREADS,
                       accessor.load_key(tile_offset + threadIdx.x, iteration * BLOCK_THREADS));
    __syncthreads();
#pragma unroll 1
    for (int end_bit = IS_INITIAL_SORT ? 1 : TILE_BITS; end_bit <= TILE_BITS; end_bit++)
        merge_in_tile<TILE_BITS>(tile, end_bit, IS_INITIAL_SORT);
#pragma unroll
    for (uint32_t iteration = 0; iteration < 1U << SHARED_BITS; iteration++)
        accessor.store_key(tile_offset + threadIdx.x, iteration * BLOCK_THREADS,
                           tile.load_key(threadIdx.x, iteration * BLOCK_THREADS));
}

template <class Value>
cudaError_t launch_bitonic_sort(sortlab_bitonic_spec spec, const void *in, void *out,
                                cudaStream_t stream) {
    constexpr int TILE_BITS = GlobalAccessor<Value>::TILE_BITS;
    static_assert(TILE_THREADS<Value> <= 1024, "CUDA's limit on the block size");
    static_assert((1 << TILE_BITS) % GLOBAL_THREADS == 0, "merge_global has no partial blocks");
    assert(spec.count > 0 && spec.count <= SORTLAB_MOST_BITONIC_VALUES);
    constexpr decltype(&merge_global<1, Value>) kernels[GLOBAL_BITS] = {
        merge_global<1, Value>, merge_global<2, Value>, merge_global<3, Value>,
        merge_global<4, Value>, merge_global<5, Value>};
    GlobalAccessor<Value> accessor = {static_cast<const Value *>(in), static_cast<Value *>(out),
                                      uint32_t(spec.count),
                                      sl_get_key_map(spec.type, spec.largest_first)};
    const auto tile_count = unsigned(sl_divide_up(spec.count, 1U << TILE_BITS));
    SL_RETURN_IF_FAILED(sl::launch_kernel(merge_tiles<true, Value>, tile_count, TILE_THREADS<Value>,
                                          0, stream, accessor));
    accessor.in = accessor.out;
    for (int merge_end_bit = TILE_BITS + 1; spec.count > uint64_t(1) << (merge_end_bit - 1);
         merge_end_bit++) {
        for (int end_bit = merge_end_bit, bit_count = 0; end_bit > TILE_BITS;
             end_bit -= bit_count) {
            bit_count = std::min(GLOBAL_BITS, end_bit - TILE_BITS);
            const uint64_t group_count =
                sl_round_up(spec.count, uint64_t(1) << end_bit) >> bit_count;
            assert(group_count % GLOBAL_THREADS == 0);
            SL_RETURN_IF_FAILED(sl::launch_kernel(
                kernels[bit_count - 1], unsigned(group_count / GLOBAL_THREADS), GLOBAL_THREADS, 0,
                stream, accessor, end_bit - bit_count, end_bit == merge_end_bit));
        }
        SL_RETURN_IF_FAILED(sl::launch_kernel(merge_tiles<false, Value>, tile_count,
                                              TILE_THREADS<Value>, 0, stream, accessor));
    }
    return cudaSuccess;
}

} // namespace

sortlab_status sortlab_gpu_bitonic(sortlab_bitonic_spec spec, const void *in, void *out,
                                   cudaStream_t stream, sortlab_error *error) {
    if (spec.count > SORTLAB_MOST_BITONIC_VALUES)
        return SL_FAIL(error, SORTLAB_TOO_LARGE,
                       "spec.count is %" PRIu64 "; the bitonic sort's limit is 2^30", spec.count);
    SL_TRY(sl_validate_value_type(spec.type, error));
    const sortlab_rows values = {spec.count, in, out, nullptr, nullptr, nullptr};
    SL_TRY(sl_validate_rows(&values, 1, {spec.type, 0, false}, error));
    if (spec.count == 0)
        return SORTLAB_OK;
    const unsigned value_size = sl_get_value_traits(spec.type).size;
    const auto launch_typed_sort = value_size == 1   ? launch_bitonic_sort<int8_t>
                                   : value_size == 2 ? launch_bitonic_sort<int16_t>
                                   : value_size == 4 ? launch_bitonic_sort<int32_t>
                                                     : launch_bitonic_sort<int64_t>;
    return sl_convert_cuda_error(launch_typed_sort(spec, in, out, stream), "starting a kernel",
                                 error);
}
