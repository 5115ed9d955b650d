/* The precompiled row kernel: one block per row, with the row in shared memory. */
#include "gpu/rows/interpreter.h"

#include "gpu/runtime/launch.cuh"
#include "support/arithmetic.h"

#include <cassert>

namespace {

constexpr unsigned MAX_BLOCK_THREADS = 256, MAX_BLOCK_COUNT = 1 << 16;
constexpr size_t SHARED_BYTES_PER_WIRE = sizeof(int64_t) + sizeof(uint16_t);

static_assert(SORTLAB_MOST_GPU_ROW_WIRES <= 1 << 16, "wire indices have 16 bits");
static_assert(SORTLAB_MOST_GPU_ROW_WIRES * SHARED_BYTES_PER_WIRE <= 48 << 10,
              "a row must fit in the default shared memory");

struct RowState {
    int64_t *keys;
    uint16_t *source_indices;
    uint32_t step_count, last_exchange_step;
};

/* Runs one layer. Returns, in every thread of the block, whether it exchanged any values. */
__device__ bool run_step(RowState &row, const uint32_t *program, uint32_t layer) {
    bool exchanged = false;
    for (uint32_t i = program[layer] + threadIdx.x, end = program[layer + 1]; i < end;
         i += blockDim.x) {
        const uint32_t low = program[i] >> 16, high = program[i] & 0xFFFF;
        const int64_t a = row.keys[low], b = row.keys[high];
        if (b < a) {
            const uint16_t source_index = row.source_indices[low];
            row.keys[low] = b, row.source_indices[low] = row.source_indices[high];
            row.keys[high] = a, row.source_indices[high] = source_index;
            exchanged = true;
        }
    }
    exchanged = __syncthreads_or(exchanged);
    row.step_count++;
    row.last_exchange_step = exchanged ? row.step_count : row.last_exchange_step;
    return exchanged;
}

__device__ void run_scheme(RowState &row, const sl_device_network &network) {
    const uint32_t until_start = network.prefix_depth,
                   repeat_start = until_start + network.until_depth;
    for (uint32_t layer = 0; layer < until_start; layer++)
        run_step(row, network.program, layer);
    for (uint32_t step = 0;
         network.until_depth && run_step(row, network.program, until_start + step);)
        step = (step + 1) % network.until_depth;
    for (uint32_t step = 0, quiescent_step_count = 0; quiescent_step_count < network.repeat_depth;
         step = (step + 1) % network.repeat_depth)
        quiescent_step_count =
            run_step(row, network.program, repeat_start + step) ? 0 : quiescent_step_count + 1;
}

/* Reuses row.keys as a staging buffer, so the keys must already have been stored. */
__device__ void permute_payloads(const RowState &row, const sl_device_network &network,
                                 const sortlab_rows &rows, uint64_t row_offset) {
    const unsigned payload_size = network.payload_size;
    const char *in = static_cast<const char *>(rows.payload_in);
    for (uint32_t wire = threadIdx.x; wire < network.wire_count; wire += blockDim.x)
        row.keys[wire] =
            in ? sl_load_key(in + (row_offset + row.source_indices[wire]) * payload_size,
                             payload_size, {})
               : row.source_indices[wire];
    __syncthreads();
    for (uint32_t wire = threadIdx.x; wire < network.wire_count; wire += blockDim.x)
        sl_store_key(static_cast<char *>(rows.payload_out) + (row_offset + wire) * payload_size,
                     payload_size, {}, row.keys[wire]);
}

__global__ void interpret_network(sl_device_network network, sortlab_rows rows) {
    extern __shared__ int64_t shared_memory[];
    const unsigned value_size = network.value_size;
    for (uint64_t row_index = blockIdx.x; row_index < rows.count; row_index += gridDim.x) {
        RowState row = {shared_memory,
                        reinterpret_cast<uint16_t *>(shared_memory + network.wire_count), 0, 0};
        const uint64_t row_offset = row_index * network.wire_count;
        for (uint32_t wire = threadIdx.x; wire < network.wire_count; wire += blockDim.x) {
            row.keys[wire] =
                sl_load_key(static_cast<const char *>(rows.in) + (row_offset + wire) * value_size,
                            value_size, network.key_map);
            row.source_indices[wire] = uint16_t(wire);
        }
        __syncthreads();
        run_scheme(row, network);
        bool is_unsorted = false;
        for (uint32_t wire = threadIdx.x; wire < network.wire_count; wire += blockDim.x) {
            sl_store_key(static_cast<char *>(rows.out) + (row_offset + wire) * value_size,
                         value_size, network.key_map, row.keys[wire]);
            is_unsorted |= wire && row.keys[wire] < row.keys[wire - 1];
        }
        is_unsorted = __syncthreads_or(is_unsorted);
        if (rows.steps && threadIdx.x == 0)
            rows.steps[row_index] = is_unsorted ? SORTLAB_NEVER : row.last_exchange_step;
        if (network.payload_size)
            permute_payloads(row, network, rows, row_offset);
    }
}

} // namespace

int sl_launch_row_interpreter(const sl_device_network *network, const sortlab_rows *rows,
                              cudaStream_t stream) {
    assert(network->program && rows->count > 0);
    assert(network->wire_count > 0 && network->wire_count <= SORTLAB_MOST_GPU_ROW_WIRES);
    assert(network->payload_size <= sizeof(int64_t)); /* See permute_payloads. */
    const auto thread_count =
        unsigned(sl_min(MAX_BLOCK_THREADS, sl_round_up(sl_divide_up(network->wire_count, 4), 32)));
    const size_t shared_bytes = network->wire_count * SHARED_BYTES_PER_WIRE;
    return sl::launch_kernel(interpret_network, unsigned(sl_min(rows->count, MAX_BLOCK_COUNT)),
                             thread_count, shared_bytes, stream, *network, *rows);
}
