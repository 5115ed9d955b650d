/* Runs any network on one long array, with one thread per wire and overlapped tiling. A block loads
 * a tile of wires and a halo on each side, wrapping around the array, and runs a batch of layers in
 * shared memory. A batch ends before a value from outside the halo could reach the tile. The host
 * reads which steps exchanged values, and plans the next batch. */
#include "gpu/runtime/device.h"
#include "gpu/runtime/launch.cuh"
#include "networks/rows/validate.h"
#include "sortlab/rows_gpu.h"
#include "support/arithmetic.h"
#include "support/value_types.h"

#include <algorithm>
#include <cassert>
#include <cstdlib>
#include <memory>

namespace {

constexpr int TILE_WIRES = 512, HALO_WIRES = 256, BLOCK_THREADS = TILE_WIRES + 2 * HALO_WIRES,
              MAX_BATCH_STEPS = HALO_WIRES;
constexpr size_t MAX_PARTNER_ENTRIES = size_t(1) << 27;

static_assert(BLOCK_THREADS <= 1024, "CUDA's limit on the block size");
static_assert(MAX_BATCH_STEPS <= BLOCK_THREADS, "one thread clears and copies each step's flag");

struct LayerBatch {
    int step_count;
    uint32_t layers[MAX_BATCH_STEPS];
};

struct ArrayParams {
    int wire_count;
    unsigned value_size;
    sl_key_map key_map;
    /* [layer][wire]: 2 * the signed shortest cyclic offset to the partner wire, plus 1 if this wire
     * receives the minimum. */
    const int *partner_table;
    /* One flag per step of the batch. The flag at MAX_BATCH_STEPS is set if the batch's input is
     * unsorted. */
    uint8_t *exchange_flags;
};

__device__ int64_t load_wrapped_key(const ArrayParams &array, const char *values, int wire) {
    wire = (wire % array.wire_count + array.wire_count) % array.wire_count;
    return sl_load_key(values + size_t(wire) * array.value_size, array.value_size, array.key_map);
}

__global__ void __launch_bounds__(BLOCK_THREADS)
    run_batch(ArrayParams array, LayerBatch batch, const char *in, char *out) {
    __shared__ int64_t shared_keys[2][BLOCK_THREADS];
    __shared__ uint8_t exchange_flags[MAX_BATCH_STEPS];
    const int slot = int(threadIdx.x),
              unwrapped_wire = int(blockIdx.x) * TILE_WIRES - HALO_WIRES + slot;
    const int wire = (unwrapped_wire % array.wire_count + array.wire_count) % array.wire_count;
    const bool is_interior =
        slot >= HALO_WIRES && slot < HALO_WIRES + TILE_WIRES && unwrapped_wire < array.wire_count;
    int64_t key = load_wrapped_key(array, in, wire);
    if (is_interior && wire && key < load_wrapped_key(array, in, wire - 1))
        array.exchange_flags[MAX_BATCH_STEPS] = 1;
    if (slot < MAX_BATCH_STEPS)
        exchange_flags[slot] = 0;
    for (int step = 0; step < batch.step_count; step++) {
        const int partner_entry =
                      array.partner_table[size_t(batch.layers[step]) * array.wire_count + wire],
                  offset = partner_entry >> 1;
        shared_keys[step % 2][slot] = key;
        __syncthreads();
        /* The first layer reads global memory, so its partner may be at any distance. */
        const int64_t partner_key =
            step == 0 ? load_wrapped_key(array, in, wire + offset)
                      : shared_keys[step % 2][min(max(slot + offset, 0), BLOCK_THREADS - 1)];
        if (partner_entry & 1 ? partner_key < key : key < partner_key) {
            key = partner_key;
            if (is_interior)
                exchange_flags[step] = 1;
        }
    }
    __syncthreads();
    // NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): step_count <= MAX_BATCH_STEPS.
    if (slot < batch.step_count && exchange_flags[slot])
        array.exchange_flags[slot] = 1;
    if (is_interior)
        sl_store_key(out + size_t(wire) * array.value_size, array.value_size, array.key_map, key);
}

template <class Item> using HostArray = std::unique_ptr<Item[], decltype(&free)>;

template <class Item> HostArray<Item> allocate_zeroed(size_t count) {
    return {static_cast<Item *>(calloc(count + 1, sizeof(Item))), free};
}

/* max_distances[layer] receives the maximum cyclic distance of that layer's comparators. */
void build_partner_table(const sortlab_network &network, int *partner_table, int *max_distances) {
    const int wire_count = int(network.wires);
    for (size_t step = 0; step < network.depth; step++, partner_table += wire_count)
        for (size_t i = 0; i < network.layers[step].size; i++) {
            const sortlab_comparator comparator = network.layers[step].comparators[i];
            const int offset =
                (int(comparator.max) - int(comparator.min) + wire_count + wire_count / 2) %
                    wire_count -
                wire_count / 2;
            partner_table[comparator.min] = 2 * offset + 1;
            partner_table[comparator.max] = -2 * offset;
            max_distances[step] = std::max(max_distances[step], abs(offset));
        }
}

/* Plans the batch that starts at `layer`, on the assumption that every step exchanges values. */
LayerBatch plan_batch(const sortlab_network &network, const int *max_distances, size_t layer) {
    LayerBatch batch = {};
    for (int total_distance = 0; layer < network.depth && batch.step_count < MAX_BATCH_STEPS;
         layer = sortlab_network_next(&network, layer, true)) {
        total_distance += batch.step_count ? max_distances[layer] : 0;
        if (total_distance > HALO_WIRES)
            break;
        batch.layers[batch.step_count++] = uint32_t(layer);
    }
    return batch;
}

struct BatchRunner {
    ArrayParams array;
    char *current_buffer, *alternate_buffer;
    cudaStream_t stream;
    uint8_t exchange_flags[MAX_BATCH_STEPS + 1];

    /* Runs `batch` from current_buffer to alternate_buffer, and waits for exchange_flags. */
    sortlab_status launch_batch(const LayerBatch &batch, sortlab_error *error) {
        SL_CUDA_TRY(cudaMemsetAsync(array.exchange_flags, 0, sizeof exchange_flags, stream),
                    "clearing flags", error);
        const auto block_count = unsigned(sl_divide_up(unsigned(array.wire_count), TILE_WIRES));
        SL_CUDA_TRY(sl::launch_kernel(run_batch, block_count, BLOCK_THREADS, 0, stream, array,
                                      batch, current_buffer, alternate_buffer),
                    "starting a kernel", error);
        SL_CUDA_TRY(cudaMemcpyAsync(exchange_flags, array.exchange_flags, sizeof exchange_flags,
                                    cudaMemcpyDeviceToHost, stream),
                    "reading flags", error);
        return sl_convert_cuda_error(cudaStreamSynchronize(stream), "running a network", error);
    }
};

sortlab_status run_scheme(BatchRunner &runner, const sortlab_network &network,
                          const int *max_distances, uint32_t *step_count, sortlab_error *error) {
    const size_t repeat_start = network.depth - network.repeat_depth;
    uint32_t executed_step_count = 0, last_exchange_step = 0;
    for (size_t layer = 0, quiescent_step_count = 0;
         layer < network.depth &&
         (!quiescent_step_count || quiescent_step_count < network.repeat_depth);) {
        LayerBatch batch = plan_batch(network, max_distances, layer);
        assert(batch.step_count > 0 && batch.step_count <= MAX_BATCH_STEPS);
        SL_TRY(runner.launch_batch(batch, error));
        for (int step = 0; step < batch.step_count; step++) {
            /* The until part ended within the batch: rerun only the steps before this one. */
            if (layer != batch.layers[step]) {
                batch.step_count = step;
                SL_TRY(runner.launch_batch(batch, error));
                break;
            }
            executed_step_count++;
            last_exchange_step =
                runner.exchange_flags[step] ? executed_step_count : last_exchange_step;
            quiescent_step_count =
                runner.exchange_flags[step] || layer < repeat_start ? 0 : quiescent_step_count + 1;
            layer = sortlab_network_next(&network, layer, runner.exchange_flags[step]);
        }
        std::swap(runner.current_buffer, runner.alternate_buffer);
    }
    /* An empty batch checks that the array is sorted, and copies it, so that both buffers hold the
     * result. */
    SL_TRY(runner.launch_batch({}, error));
    *step_count = runner.exchange_flags[MAX_BATCH_STEPS] ? SORTLAB_NEVER : last_exchange_step;
    return SORTLAB_OK;
}

} // namespace

sortlab_status sortlab_gpu_array_run(const sortlab_network *network, sortlab_value_type type,
                                     void *values, uint32_t *step_count, cudaStream_t stream,
                                     sortlab_error *error) {
    const sortlab_rows_spec spec = {type, 0, true};
    const sortlab_rows row = {1, values, values, nullptr, nullptr, step_count};
    SL_TRY(sl_validate_rows_spec(network, spec, error));
    SL_TRY(sl_validate_rows(&row, network->wires, spec, error));
    const size_t partner_entry_count = network->depth * network->wires,
                 partner_table_bytes = partner_entry_count * sizeof(int);
    if (partner_entry_count > MAX_PARTNER_ENTRIES)
        return SL_FAIL(
            error, SORTLAB_TOO_LARGE,
            "network->wires * network->depth is %zu; the limit for an array on the GPU is 2^27",
            partner_entry_count);
    const HostArray<int> partner_table = allocate_zeroed<int>(partner_entry_count),
                         max_distances = allocate_zeroed<int>(network->depth);
    if (!partner_table || !max_distances)
        return SL_OUT_OF_MEMORY(error);
    build_partner_table(*network, partner_table.get(), max_distances.get());

    const size_t alternate_bytes = network->wires * sizeof(int64_t);
    void *memory = nullptr;
    SL_TRY(sl_gpu_allocate(&memory, alternate_bytes + partner_table_bytes + MAX_BATCH_STEPS + 1,
                           error));
    const std::unique_ptr<void, decltype(&sl_gpu_free)> memory_guard(memory, sl_gpu_free);
    char *alternate_buffer = static_cast<char *>(memory),
         *device_partner_table = alternate_buffer + alternate_bytes;
    SL_CUDA_TRY(cudaMemcpyAsync(device_partner_table, partner_table.get(), partner_table_bytes,
                                cudaMemcpyHostToDevice, stream),
                "copying a network", error);
    const ArrayParams array = {
        int(network->wires), sl_get_value_traits(type).size,
        sl_get_key_map(type, network->largest_first),
        reinterpret_cast<const int *>(device_partner_table),
        reinterpret_cast<uint8_t *>(device_partner_table + partner_table_bytes)};
    BatchRunner runner = {array, static_cast<char *>(values), alternate_buffer, stream, {}};
    return run_scheme(runner, *network, max_distances.get(), step_count, error);
}
