/* The bit-sliced simulator on the GPU. Jobs that fit in registers use register_kernel.cuh. The
 * kernel in this file handles any job: a thread block simulates one word of inputs, and its threads
 * divide each layer's comparators. */
#include "gpu/enumerate/bitsliced.h"

#include "enumerate/core/portable.h"
#include "gpu/enumerate/register_source.h"
#include "gpu/runtime/device.h"
#include "gpu/runtime/driver.h"
#include "gpu/runtime/launch.cuh"

#include <cstdlib>
#include <new>

using sl_bitslice = uint32_t;
using counter_type = unsigned long long;

struct sl_simulator {
    const sl_bitsliced_job *job;
    sl_bitslice *wire_planes; /* [plane][wire] */
    sl_bitslice *exchange_masks;
    counter_type *histogram;
};

#include "enumerate/core/bitsliced_simulator.h"

namespace {

constexpr unsigned WARP_SIZE = 32, FULL_WARP_MASK = ~0U, MAX_BLOCK_THREADS = 1024;

__device__ sl_bitslice reduce_warp_or(sl_bitslice input_mask) {
    for (unsigned distance = WARP_SIZE / 2; distance; distance /= 2)
        input_mask |= __shfl_xor_sync(FULL_WARP_MASK, input_mask, static_cast<int>(distance));
    return input_mask;
}

/* Also acts as a block-wide barrier. */
__device__ sl_bitslice reduce_block_or(sl_bitslice input_mask) {
    __shared__ sl_bitslice warp_masks[MAX_BLOCK_THREADS / WARP_SIZE];
    input_mask = reduce_warp_or(input_mask);
    __syncthreads();
    if (blockDim.x == WARP_SIZE)
        return input_mask;
    if (threadIdx.x % WARP_SIZE == 0)
        warp_masks[threadIdx.x / WARP_SIZE] = input_mask;
    __syncthreads();
    return reduce_warp_or(
        threadIdx.x % WARP_SIZE < blockDim.x / WARP_SIZE ? warp_masks[threadIdx.x % WARP_SIZE] : 0);
}

} // namespace

SL_PORTABLE sl_bitslice sl_simulator_apply_layer(sl_simulator *simulator, unsigned layer,
                                                 sl_bitslice active_mask) {
    const sl_bitsliced_job &job = *simulator->job;
    sl_bitslice exchange_mask = 0;
    for (unsigned i = job.layer_starts[layer] + threadIdx.x; i < job.layer_starts[layer + 1];
         i += blockDim.x)
        exchange_mask |=
            sl_compare_exchange_bitsliced(simulator->wire_planes + job.comparators[i].min,
                                          simulator->wire_planes + job.comparators[i].max,
                                          job.plane_count, job.inputs.wire_count, active_mask);
    return reduce_block_or(exchange_mask);
}

SL_PORTABLE sl_bitslice sl_simulator_find_unsorted(sl_simulator *simulator) {
    const sl_bitsliced_job &job = *simulator->job;
    sl_bitslice unsorted_mask = 0;
    for (unsigned wire = threadIdx.x + 1; wire < job.inputs.wire_count; wire += blockDim.x)
        unsorted_mask |= sl_compare_greater_bitsliced(simulator->wire_planes + wire - 1,
                                                      simulator->wire_planes + wire,
                                                      job.plane_count, job.inputs.wire_count);
    return reduce_block_or(unsorted_mask);
}

SL_PORTABLE bool sl_has_set_bit(sl_bitslice input_mask) {
    return input_mask != 0;
}

/* All threads of the block store the same value through this pointer. */
SL_PORTABLE sl_bitslice *sl_simulator_get_exchange_mask(sl_simulator *simulator, unsigned step) {
    return simulator->exchange_masks + step;
}

SL_PORTABLE void sl_simulator_add_to_histogram(sl_simulator *simulator, unsigned step_count,
                                               sl_bitslice input_mask) {
    if (threadIdx.x == 0 && input_mask)
        atomicAdd(simulator->histogram + step_count, static_cast<counter_type>(__popc(input_mask)));
}

namespace {

/* The scratch of one thread block: the untransposed inputs, the exchange masks, and the bit
 * planes. */
SL_INLINE size_t get_scratch_word_count(const sl_bitsliced_job &job) {
    return size_t{job.inputs.wire_count} * (WARP_SIZE + job.plane_count) + job.max_steps;
}

__global__ __launch_bounds__(MAX_BLOCK_THREADS) void simulate_word_per_block(
    const __grid_constant__ sl_bitsliced_job job, uint64_t first_word, uint64_t end_word,
    bool uses_shared_memory, sl_bitslice *scratch, counter_type *histogram) {
    extern __shared__ sl_bitslice shared_wire_planes[];
    const unsigned wire_count = job.inputs.wire_count, lane = threadIdx.x % WARP_SIZE;
    uint32_t *values = scratch + blockIdx.x * get_scratch_word_count(job);
    sl_bitslice *exchange_masks = values + size_t{wire_count} * WARP_SIZE;
    sl_simulator simulator = {
        &job, uses_shared_memory ? shared_wire_planes : exchange_masks + job.max_steps,
        exchange_masks, histogram};
    for (uint64_t word = first_word + blockIdx.x; word < end_word; word += gridDim.x) {
        const sl_word_position position = sl_locate_word(&job, word);
        if (!position.remaining_input_count)
            continue;
        if (threadIdx.x < WARP_SIZE)
            sl_generate_input(&job.inputs,
                              position.first_input +
                                  sl_min(lane, position.remaining_input_count - 1),
                              values + lane, WARP_SIZE);
        __syncthreads();
        for (unsigned wire = threadIdx.x / WARP_SIZE; wire < wire_count;
             wire += blockDim.x / WARP_SIZE) {
            const uint32_t value = values[wire * WARP_SIZE + lane];
            for (unsigned plane = 0; plane < job.plane_count; plane++) {
                const sl_bitslice bitslice =
                    __ballot_sync(FULL_WARP_MASK, (value >> plane & 1) != 0);
                if (lane == 0)
                    simulator.wire_planes[plane * wire_count + wire] = bitslice;
            }
        }
        __syncthreads();
        sl_simulator_run(
            &simulator, job.prefix_depth, job.until_depth, job.repeat_depth, job.max_steps,
            position.remaining_input_count < WARP_SIZE ? (1U << position.remaining_input_count) - 1
                                                       : ~0U);
    }
}

} // namespace

struct sl_gpu_bitsliced {
    sl_bitsliced_job job; /* Its arrays are in device memory. */
    sl_jit_kernel register_kernel;
    unsigned block_count, thread_count;
    size_t shared_bytes;
    sl_bitslice *scratch;
    counter_type *histogram;
    uint64_t *host_histogram;
};

namespace {

template <class T>
sortlab_status allocate_device_array(T *&device_array, const T *host_array, size_t element_count,
                                     sortlab_error *error) {
    void *memory = nullptr;
    SL_TRY(sl_gpu_allocate(&memory, element_count * sizeof(T), error));
    device_array = static_cast<T *>(memory);
    return host_array ? sl_gpu_copy(device_array, host_array, element_count * sizeof(T), error)
                      : SORTLAB_OK;
}

/* Leaves gpu.register_kernel empty if the kernel cannot be compiled or loaded. */
sortlab_status prepare_register_kernel(sl_gpu_bitsliced &gpu, const sl_bitsliced_job &job,
                                       unsigned multiprocessor_count, sortlab_error *error) {
    sl_jit_source source;
    SL_TRY(sl_generate_register_source(&job, &source, error));
    const sortlab_status status = sl_jit_load(&gpu.register_kernel, &source, nullptr);
    std::free(const_cast<char *>(source.text));
    if (status != SORTLAB_OK)
        return SORTLAB_OK;
    gpu.thread_count = SL_REGISTER_BLOCK_THREADS;
    gpu.block_count = multiprocessor_count * sl_get_register_kernel_occupancy(&job);
    return allocate_device_array<sl_bitslice>(
        gpu.scratch, nullptr, size_t{gpu.block_count} * gpu.thread_count * job.max_steps, error);
}

sortlab_status prepare_block_kernel(sl_gpu_bitsliced &gpu, unsigned multiprocessor_count,
                                    sortlab_error *error) {
    const sl_bitsliced_job &job = gpu.job;
    int device = 0, max_shared_bytes = 0, resident_block_count = 0;
    SL_CUDA_TRY(cudaGetDevice(&device), "getting the current device", error);
    SL_CUDA_TRY(
        cudaDeviceGetAttribute(&max_shared_bytes, cudaDevAttrMaxSharedMemoryPerBlockOptin, device),
        "querying the shared memory limit", error);
    max_shared_bytes -= static_cast<int>(MAX_BLOCK_THREADS / WARP_SIZE * sizeof(sl_bitslice));
    SL_CUDA_TRY(sl_set_max_shared_bytes(reinterpret_cast<const void *>(simulate_word_per_block),
                                        max_shared_bytes),
                "reserving shared memory", error);
    const size_t wire_bytes = size_t{job.inputs.wire_count} * job.plane_count * sizeof(sl_bitslice);
    gpu.shared_bytes = wire_bytes <= static_cast<size_t>(max_shared_bytes) ? wire_bytes : 0;
    /* Two comparators per thread amortize the cost of the barriers. */
    gpu.thread_count = static_cast<unsigned>(
        sl_min(sl_round_up(sl_divide_up(job.inputs.wire_count, 4), WARP_SIZE), MAX_BLOCK_THREADS));
    SL_CUDA_TRY(cudaOccupancyMaxActiveBlocksPerMultiprocessor(
                    &resident_block_count, simulate_word_per_block,
                    static_cast<int>(gpu.thread_count), gpu.shared_bytes),
                "computing kernel occupancy", error);
    gpu.block_count = multiprocessor_count * static_cast<unsigned>(resident_block_count);
    return allocate_device_array<sl_bitslice>(gpu.scratch, nullptr,
                                              gpu.block_count * get_scratch_word_count(job), error);
}

sortlab_status launch_simulation(sl_gpu_bitsliced &gpu, uint64_t first_word, uint64_t end_word,
                                 sortlab_error *error) {
    if (gpu.register_kernel.function) {
        void *arguments[] = {&first_word, &end_word, static_cast<void *>(&gpu.job.pattern),
                             static_cast<void *>(&gpu.scratch),
                             static_cast<void *>(&gpu.histogram)};
        return sl_jit_launch(&gpu.register_kernel, gpu.block_count, gpu.thread_count, nullptr,
                             arguments, error);
    }
    return sl_convert_cuda_error(
        sl::launch_kernel(simulate_word_per_block, gpu.block_count, gpu.thread_count,
                          gpu.shared_bytes, nullptr, gpu.job, first_word, end_word,
                          gpu.shared_bytes != 0, gpu.scratch, gpu.histogram),
        "launching the bit-sliced simulator", error);
}

} // namespace

sortlab_status sl_gpu_bitsliced_open(sl_gpu_bitsliced **result, const sl_bitsliced_job *job,
                                     sortlab_error *error) {
    *result = new (std::nothrow) sl_gpu_bitsliced{};
    if (!*result)
        return SL_OUT_OF_MEMORY(error);
    sl_gpu_bitsliced &gpu = **result;
    gpu.host_histogram = new (std::nothrow) uint64_t[job->max_steps + 2];
    if (!gpu.host_histogram)
        return SL_OUT_OF_MEMORY(error);
    gpu.job = *job;
    gpu.job.pattern = gpu.job.layer_starts = nullptr;
    gpu.job.comparators = nullptr;
    const size_t depth = sl_get_bitsliced_depth(job), comparator_count = job->layer_starts[depth];
    SL_TRY(allocate_device_array(gpu.job.pattern, job->pattern, sl_get_pattern_word_count(job),
                                 error));
    SL_TRY(allocate_device_array(gpu.job.layer_starts, job->layer_starts, depth + 1, error));
    SL_TRY(allocate_device_array(gpu.job.comparators, job->comparators, comparator_count, error));
    SL_TRY(allocate_device_array<counter_type>(gpu.histogram, nullptr, job->max_steps + 2, error));
    sl_gpu_info info;
    SL_TRY(sl_gpu_get_info(&info, error));
    const auto multiprocessor_count = static_cast<unsigned>(info.multiprocessor_count);
    if (sl_gpu_bitsliced_can_use_registers(job, comparator_count))
        SL_TRY(prepare_register_kernel(gpu, *job, multiprocessor_count, error));
    return gpu.register_kernel.function ? SORTLAB_OK
                                        : prepare_block_kernel(gpu, multiprocessor_count, error);
}

sortlab_status sl_gpu_bitsliced_run(sl_gpu_bitsliced *gpu, uint64_t first_block,
                                    uint64_t block_count, uint64_t *histogram,
                                    sortlab_error *error) {
    const size_t element_count = gpu->job.max_steps + 2;
    SL_CUDA_TRY(cudaMemset(gpu->histogram, 0, element_count * sizeof(counter_type)),
                "clearing the histogram", error);
    const uint64_t end_word = (first_block + block_count) * SL_WORDS_PER_BLOCK;
    /* At most 2^31 inputs per thread block: the register kernel's shared histogram is 32-bit. */
    const uint64_t max_words_per_launch = uint64_t{gpu->block_count} << 26;
    for (uint64_t word = first_block * SL_WORDS_PER_BLOCK; word < end_word;
         word += max_words_per_launch)
        SL_TRY(launch_simulation(*gpu, word, sl_min(word + max_words_per_launch, end_word), error));
    SL_TRY(sl_gpu_copy(gpu->host_histogram, gpu->histogram, element_count * sizeof(counter_type),
                       error));
    for (size_t step_count = 0; step_count < element_count; step_count++)
        histogram[step_count] += gpu->host_histogram[step_count];
    return SORTLAB_OK;
}

void sl_gpu_bitsliced_close(sl_gpu_bitsliced *gpu) {
    if (!gpu)
        return;
    sl_jit_unload(&gpu->register_kernel);
    sl_gpu_free(gpu->job.pattern);
    sl_gpu_free(gpu->job.layer_starts);
    sl_gpu_free(gpu->job.comparators);
    sl_gpu_free(gpu->scratch);
    sl_gpu_free(gpu->histogram);
    delete[] gpu->host_histogram;
    delete gpu;
}
