/* The general row kernel: a SIMD interpreter for any scheme, with payloads and step counts. Keys
 * are widened to at least 32 bits, so that a lane can also hold a step count or a column index. A
 * sorted row's step count is the number of its last step with an exchange. */
#include "networks/rows/tile.h"

#include <assert.h>

typedef struct tile_state {
    vector *keys;
    vector *source_indices; /* Each key's column index in the input row; NULL without a payload. */
    vector step_counts, last_exchange_steps;
} tile_state;

SL_INLINE bool has_nonzero_lane(vector mask) {
    long long bits = 0;
    for (size_t i = 0; i < sizeof mask / sizeof bits; i++)
        bits |= mask[i];
    return bits != 0;
}

/* Applies `layer` to the lanes in `active_mask`. Returns the mask of lanes with an exchange. */
SL_INLINE vector run_step(tile_state *state, sortlab_layer layer, vector active_mask,
                          unsigned key_size) {
    vector exchange_mask = {0}, *keys = state->keys, *source_indices = state->source_indices;
    for (size_t i = 0; i < layer.size; i++) {
        const sortlab_comparator comparator = layer.comparators[i];
        const vector mask =
            compare_greater(keys[comparator.min], keys[comparator.max], key_size) & active_mask;
        swap_masked(mask, &keys[comparator.min], &keys[comparator.max]);
        if (source_indices)
            swap_masked(mask, &source_indices[comparator.min], &source_indices[comparator.max]);
        exchange_mask |= mask;
    }
    /* An active lane of the mask is -1, so this increments its count. */
    state->step_counts = subtract_lanes(state->step_counts, active_mask, key_size);
    state->last_exchange_steps ^= (state->last_exchange_steps ^ state->step_counts) & exchange_mask;
    return exchange_mask;
}

SL_INLINE void run_scheme(tile_state *state, const sortlab_network *network, unsigned key_size) {
    const vector all_lanes = ~(vector){0};
    const size_t until_begin = network->prefix_depth,
                 repeat_begin = until_begin + network->until_depth;
    for (size_t step = 0; step < network->prefix_depth; step++)
        run_step(state, network->layers[step], all_lanes, key_size);
    /* A lane that exits the until part is masked off until all lanes have exited. */
    vector active_mask = all_lanes;
    for (size_t step = 0; network->until_depth && has_nonzero_lane(active_mask);
         step = (step + 1) % network->until_depth)
        active_mask = run_step(state, network->layers[until_begin + step], active_mask, key_size);
    for (vector exchange_mask = all_lanes; has_nonzero_lane(exchange_mask);) {
        exchange_mask = (vector){0};
        for (size_t step = 0; step < network->repeat_depth; step++)
            exchange_mask |=
                run_step(state, network->layers[repeat_begin + step], all_lanes, key_size);
    }
}

SL_INLINE uint64_t read_unsigned(const void *array, size_t index, size_t element_size) {
    uint64_t value = 0;
    memcpy(&value, (const char *)array + index * element_size, element_size);
    return value;
}

SL_INLINE void store_step_counts(uint32_t *step_counts, size_t row_count, const tile_state *state,
                                 size_t wire_count, unsigned key_size) {
    /* An unsorted lane becomes all ones, which is SORTLAB_NEVER. */
    vector result = state->last_exchange_steps;
    for (size_t wire = 1; wire < wire_count; wire++)
        result |= compare_greater(state->keys[wire - 1], state->keys[wire], key_size);
    for (size_t lane = 0; lane < row_count; lane++)
        step_counts[lane] = (uint32_t)read_unsigned(&result, lane, key_size);
}

/* `source` is NULL for an argsort. */
SL_INLINE void gather_payloads(char *destination, const char *source, const void *source_indices,
                               size_t row_count, size_t wire_count, unsigned key_size,
                               size_t payload_size) {
    for (size_t row_offset = 0; row_offset < row_count * wire_count; row_offset += wire_count)
        for (size_t i = row_offset; i < row_offset + wire_count; i++) {
            const uint64_t source_index = read_unsigned(source_indices, i, key_size);
            const uint64_t payload =
                source ? read_unsigned(source, row_offset + source_index, payload_size)
                       : source_index;
            memcpy(destination + i * payload_size, &payload, payload_size);
        }
}

/* `buffer` is scratch for the tile's source indices, and `payload_buffer` for its payloads. */
SL_INLINE void permute_payloads(const sortlab_rows_plan *plan, const sortlab_rows *rows,
                                uint64_t row, size_t row_count, const tile_state *state,
                                char *buffer, char *payload_buffer, unsigned key_size) {
    const size_t wire_count = plan->network.wires, payload_size = plan->spec.payload_size;
    const tile_format identity_format = {.wire_count = wire_count};
    store_tile(buffer, state->source_indices, &identity_format, key_size);
    const size_t offset = row * wire_count * payload_size;
    char *destination = (char *)rows->payload_out + offset;
    const char *source = rows->payload_in
                             ? memcpy(payload_buffer, (const char *)rows->payload_in + offset,
                                      row_count * wire_count * payload_size)
                             : NULL;
    if (payload_size == 1)
        gather_payloads(destination, source, buffer, row_count, wire_count, key_size, 1);
    else if (payload_size == 2)
        gather_payloads(destination, source, buffer, row_count, wire_count, key_size, 2);
    else if (payload_size == 4)
        gather_payloads(destination, source, buffer, row_count, wire_count, key_size, 4);
    else
        gather_payloads(destination, source, buffer, row_count, wire_count, key_size, 8);
}

/* Shifts each value into the high bits of a 32-bit value, which preserves the order. */
static void widen_values(uint32_t *destination, const void *source, size_t value_count,
                         unsigned value_size) {
    for (size_t i = 0; i < value_count; i++)
        destination[i] = value_size == 1 ? (uint32_t)read_unsigned(source, i, 1) << 24
                                         : (uint32_t)read_unsigned(source, i, 2) << 16;
}

static void narrow_values(void *destination, const uint32_t *source, size_t value_count,
                          unsigned value_size) {
    for (size_t i = 0; i < value_count; i++)
        if (value_size == 1)
            ((uint8_t *)destination)[i] = (uint8_t)(source[i] >> 24);
        else
            ((uint16_t *)destination)[i] = (uint16_t)(source[i] >> 16);
}

SL_INLINE void run_rows(const sortlab_rows_plan *plan, const sortlab_rows *rows, uint64_t first_row,
                        uint64_t end_row, vector *scratch, unsigned key_size) {
    const unsigned value_size = sl_get_value_traits(plan->spec.type).size;
    sl_key_map key_map = sl_get_key_map(plan->spec.type, plan->network.largest_first);
    key_map.flip_mask <<= 8 * (key_size - value_size);
    const tile_format format = make_tile_format(plan->network.wires, key_map, key_size);
    const size_t lane_count = sizeof(vector) / key_size, wire_count = format.wire_count,
                 padded_wire_count = wire_count + SL_PADDING_WIRES;
    char *buffer = (char *)(scratch + 2 * padded_wire_count),
         *payload_buffer = (char *)(scratch + 3 * padded_wire_count);
    for (uint64_t row = first_row; row < end_row; row += lane_count) {
        const size_t row_count = sl_min(lane_count, end_row - row),
                     tile_bytes = row_count * wire_count * value_size;
        const char *in = (const char *)rows->in + row * wire_count * value_size;
        char *out = (char *)rows->out + row * wire_count * value_size;
        const bool is_full =
            value_size == key_size && is_full_tile(row_count, wire_count, key_size);
        /* Unused lanes hold equal keys, so that they add no steps. */
        if (row_count < lane_count)
            memset(buffer, 0, wire_count * sizeof(vector));
        if (value_size < key_size)
            widen_values((uint32_t *)buffer, in, row_count * wire_count, value_size);
        else if (!is_full)
            memcpy(buffer, in, tile_bytes);
        tile_state state = {.keys = scratch,
                            .source_indices =
                                plan->spec.payload_size ? scratch + padded_wire_count : NULL};
        load_tile(state.keys, is_full ? in : buffer, in + tile_bytes, &format, key_size);
        for (size_t wire = 0; state.source_indices && wire < wire_count; wire++)
            state.source_indices[wire] = broadcast_value(wire, key_size);
        run_scheme(&state, &plan->network, key_size);
        store_tile(is_full ? out : buffer, state.keys, &format, key_size);
        if (value_size < key_size)
            narrow_values(out, (const uint32_t *)buffer, row_count * wire_count, value_size);
        else if (!is_full)
            memcpy(out, buffer, tile_bytes);
        if (rows->steps)
            store_step_counts(rows->steps + row, row_count, &state, wire_count, key_size);
        if (state.source_indices)
            permute_payloads(plan, rows, row, row_count, &state, buffer, payload_buffer, key_size);
    }
}

void SL_ISA_NAME(sl_run_rows_general)(const sortlab_rows_plan *plan, const sortlab_rows *rows,
                                      uint64_t first_row, uint64_t end_row, void *scratch) {
    assert(scratch);
    if (sl_get_value_traits(plan->spec.type).size == 8)
        run_rows(plan, rows, first_row, end_row, scratch, 8);
    else
        run_rows(plan, rows, first_row, end_row, scratch, 4);
}
