/* The row kernel that NVRTC compiles for a network. source.c emits the constants, the types Value,
 * Signed, Key and Payload, the key macros, comparators.cuh and tile_io.cuh before this text, and
 * run_network after it.
 *
 * A row is held in the registers of LANE_COUNT consecutive lanes, REGISTER_COUNT wires per lane.
 * Padding wires past the row's end hold the maximum key. Each warp transposes a tile of rows
 * between global memory and those registers through its part of shared memory, so that global
 * accesses cover whole cache lines. */

__device__ __forceinline__ void run_network(RowState &row, Item *items, unsigned pass);

/* Returns the number of the last step that exchanged values, or ~0U (SORTLAB_NEVER) if the row is
 * unsorted. */
__device__ __forceinline__ unsigned count_steps(const RowState &row, const Value *slots) {
    unsigned step_count = row.last_exchange_step;
    __syncwarp();
    for (unsigned wire = row.lane + 1; wire < WIRE_COUNT; wire += LANE_COUNT)
        if (TO_KEY(slots[get_wire_slot(wire)]) < TO_KEY(slots[get_wire_slot(wire - 1)]))
            step_count = ~0U;
    for (unsigned distance = LANE_COUNT / 2; distance; distance /= 2)
        step_count = max(step_count, __shfl_xor_sync(FULL_WARP_MASK, step_count, distance));
    return step_count;
}

/* `values` and `payloads` are the row's slots in shared memory. `step_count_out` is NULL for a row
 * past row_count. */
__device__ __forceinline__ void run_row(Value *values, Payload *payloads, bool is_argsort,
                                        unsigned *step_count_out, unsigned pass) {
    RowState row = {};
    Item items[REGISTER_COUNT];
    row.lane = threadIdx.x % LANE_COUNT;
    row.running = true;
    const unsigned lane_offset = row.lane * LANE_PITCH;
#pragma unroll
    for (unsigned i = 0; i < REGISTER_COUNT; i++) {
        const bool is_valid_wire = get_wire_index(LANE_COUNT - 1, i) < WIRE_COUNT ||
                                   get_wire_index(row.lane, i) < WIRE_COUNT;
        items[i].key = is_valid_wire ? hide_value_range(Key(TO_KEY(values[lane_offset + i])))
                                     : Key(~0ULL >> (65 - 8 * sizeof(Key)));
        items[i].source_slot = lane_offset + i;
    }
    run_network(row, items, pass);
#pragma unroll
    for (unsigned i = 0; i < REGISTER_COUNT; i++)
        values[lane_offset + i] = FROM_KEY(hide_value_range(items[i].key));
    if (HAS_PAYLOAD) {
        Payload permuted_payloads[REGISTER_COUNT];
        wait_for_tiles<0>(); /* The payload copy overlapped the network. */
        if (is_argsort)
#pragma unroll 1
            for (unsigned i = 0; i < REGISTER_COUNT; i++)
                payloads[lane_offset + i] = get_wire_index(row.lane, i);
        __syncwarp();
#pragma unroll
        for (unsigned i = 0; i < REGISTER_COUNT; i++)
            permuted_payloads[i] = payloads[items[i].source_slot];
        __syncwarp();
#pragma unroll
        for (unsigned i = 0; i < REGISTER_COUNT; i++)
            payloads[lane_offset + i] = permuted_payloads[i];
    }
    if (COUNTS_STEPS) {
        const unsigned step_count = count_steps(row, values);
        if (step_count_out && row.lane == 0)
            *step_count_out = step_count;
    }
}

extern "C" __global__ void __launch_bounds__(32 * WARP_COUNT)
    run_rows(unsigned long long row_count, const Value *in, Value *out, const Payload *payload_in,
             Payload *payload_out, unsigned *step_counts, unsigned pass) {
    constexpr unsigned TILE_SLOTS = get_row_slot(TILE_ROWS);
    __shared__ alignas(16) Value shared_values[WARP_COUNT][TILE_SLOTS];
    __shared__ alignas(16) Payload shared_payloads[WARP_COUNT][HAS_PAYLOAD ? TILE_SLOTS : 1];
    const unsigned warp = threadIdx.x / 32;
    const unsigned long long first_row = (1ULL * blockIdx.x * WARP_COUNT + warp) * TILE_ROWS;
    if (first_row >= row_count)
        return;
    const unsigned tile_row_count = min(row_count - first_row, 1ULL * TILE_ROWS),
                   valid_count = tile_row_count * WIRE_COUNT;
    const unsigned long long tile_offset = first_row * WIRE_COUNT;
    load_tile(shared_values[warp], in + tile_offset, valid_count);
    if (HAS_PAYLOAD && payload_in) {
        load_tile(shared_payloads[warp], payload_in + tile_offset, valid_count);
        wait_for_tiles<1>();
    } else {
        wait_for_tiles<0>();
    }
#pragma unroll 1
    for (unsigned iteration = 0; iteration < ITERATION_COUNT; iteration++) {
        const unsigned row = iteration * ROWS_PER_WARP + threadIdx.x % 32 / LANE_COUNT,
                       row_slot = get_row_slot(row);
        run_row(shared_values[warp] + row_slot,
                shared_payloads[warp] + (HAS_PAYLOAD ? row_slot : 0), !payload_in,
                row < tile_row_count ? step_counts + first_row + row : nullptr, pass);
    }
    __syncwarp();
    store_tile(out + tile_offset, shared_values[warp], valid_count);
    if (HAS_PAYLOAD)
        store_tile(payload_out + tile_offset, shared_payloads[warp], valid_count);
}
