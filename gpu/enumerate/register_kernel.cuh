/* The bit-sliced simulator with one word of inputs in each thread's registers. Registers cannot be
 * indexed dynamically, so NVRTC compiles this for each job, preceded by the constants and the
 * LAYER_CASES macro that register_source.c generates. */
#include "enumerate/core/portable.h"

using sl_bitslice = unsigned;
using counter_type = unsigned long long;

constexpr unsigned FULL_WARP_MASK = ~0U;

/* The first histogram bins are accumulated in shared memory. */
constexpr unsigned SHARED_HISTOGRAM_SIZE = BLOCK_THREADS;

struct sl_simulator {
    sl_bitslice wire_planes[WIRE_COUNT * PLANE_COUNT];
    sl_bitslice *exchange_masks;
    unsigned *shared_histogram;
    counter_type *histogram;
};

#include "enumerate/core/bitsliced_simulator.h"

SL_PORTABLE sl_bitslice sl_simulator_apply_layer(sl_simulator *simulator, unsigned layer,
                                                 sl_bitslice active_mask) {
    sl_bitslice exchange_mask = 0;
#define APPLY_COMPARATOR(min, max)                                                                 \
    exchange_mask |= sl_compare_exchange_bitsliced(simulator->wire_planes + (min)*PLANE_COUNT,     \
                                                   simulator->wire_planes + (max)*PLANE_COUNT,     \
                                                   PLANE_COUNT, 1, active_mask);
    switch (layer) {
        LAYER_CASES
    default:
        __builtin_unreachable();
    }
    return exchange_mask;
}

SL_PORTABLE sl_bitslice sl_simulator_find_unsorted(sl_simulator *simulator) {
    sl_bitslice unsorted_mask = 0;
#pragma unroll
    for (unsigned i = PLANE_COUNT; i < WIRE_COUNT * PLANE_COUNT; i += PLANE_COUNT)
        unsorted_mask |= sl_compare_greater_bitsliced(simulator->wire_planes + i - PLANE_COUNT,
                                                      simulator->wire_planes + i, PLANE_COUNT, 1);
    return unsorted_mask;
}

SL_PORTABLE bool sl_has_set_bit(sl_bitslice input_mask) {
    return __any_sync(FULL_WARP_MASK, input_mask != 0);
}

SL_PORTABLE sl_bitslice *sl_simulator_get_exchange_mask(sl_simulator *simulator, unsigned step) {
    return simulator->exchange_masks + step * BLOCK_THREADS;
}

SL_PORTABLE void sl_simulator_add_to_histogram(sl_simulator *simulator, unsigned step_count,
                                               sl_bitslice input_mask) {
    unsigned input_count = __popc(input_mask);
#if __CUDA_ARCH__ >= 800
    input_count = __reduce_add_sync(FULL_WARP_MASK, input_count);
    if (threadIdx.x % 32 != 0)
        return;
#endif
    if (step_count < SHARED_HISTOGRAM_SIZE)
        atomicAdd(simulator->shared_histogram + step_count, input_count);
    else
        atomicAdd(simulator->histogram + step_count, counter_type{input_count});
}

/* Each thread block must process fewer than 2^32 inputs, because shared_histogram is 32-bit. */
extern "C" __global__ __launch_bounds__(BLOCK_THREADS, RESIDENT_BLOCKS) void simulate_in_registers(
    counter_type first_word, counter_type end_word, const sl_bitslice *__restrict pattern,
    sl_bitslice *scratch, counter_type *histogram) {
    __shared__ unsigned shared_histogram[SHARED_HISTOGRAM_SIZE];
    shared_histogram[threadIdx.x] = 0;
    __syncthreads();
    sl_simulator simulator;
    simulator.exchange_masks =
        scratch + counter_type{blockIdx.x} * MAX_STEPS * BLOCK_THREADS + threadIdx.x;
    simulator.shared_histogram = shared_histogram;
    simulator.histogram = histogram;
    for (counter_type word = first_word + blockIdx.x * BLOCK_THREADS + threadIdx.x;
         sl_has_set_bit(word < end_word); word += gridDim.x * BLOCK_THREADS) {
        const unsigned word_index = word % PERIOD_WORD_COUNT;
#pragma unroll
        for (unsigned i = 0; i < PATTERN_WIRE_COUNT * PLANE_COUNT; i++)
            simulator.wire_planes[i] = pattern[i * PERIOD_WORD_COUNT + word_index];
        counter_type remaining_digits = word / PERIOD_WORD_COUNT;
#pragma unroll
        for (unsigned wire = PATTERN_WIRE_COUNT; wire != WIRE_COUNT;
             wire++, remaining_digits /= ALPHABET_SIZE)
#pragma unroll
            for (unsigned plane = 0; plane < PLANE_COUNT; plane++)
                simulator.wire_planes[wire * PLANE_COUNT + plane] =
                    -sl_bitslice(remaining_digits % ALPHABET_SIZE >> plane & 1);
        const unsigned remaining_input_count =
            word < end_word ? PERIOD - min(word_index * 32, PERIOD) : 0;
        sl_simulator_run(&simulator, PREFIX_DEPTH, UNTIL_DEPTH, REPEAT_DEPTH, MAX_STEPS,
                         remaining_input_count < 32 ? (1U << remaining_input_count) - 1 : ~0U);
    }
    __syncthreads();
    if (shared_histogram[threadIdx.x])
        atomicAdd(histogram + threadIdx.x, counter_type{shared_histogram[threadIdx.x]});
}
