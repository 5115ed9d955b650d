/* Generates row test cases, and computes their expected output with sortlab_network_steps. */
#include "tests/networks/row_checks.h"

#include "support/value_types.h"
#include "tests/networks/fixtures.h"

#include <stdlib.h>

/* Depending on seed % 3: random bits, values in 0 .. 2, or values within 1 of a boundary such as
 * zero, the minimum integer or an infinity. */
static void generate_values(uint8_t *values, size_t value_count, unsigned value_size,
                            uint64_t seed) {
    static const uint64_t special_high_bits[] = {
        0, 1ULL << 63, 0x7F8ULL << 52, 0xFF8ULL << 52, 0x7FFULL << 52, 0xFFFULL << 52};
    for (size_t i = 0; i < value_count; i++) {
        uint64_t bits = sl_generate_random(seed, i);
        if (seed % 3 == 1)
            bits %= 3;
        if (seed % 3 == 2)
            bits = (special_high_bits[bits % 6] >> (64 - 8 * value_size)) + bits / 6 % 3 - 1;
        memcpy(values + i * value_size, &bits, value_size);
    }
}

typedef struct index_tracker {
    const sortlab_network *network;
    int64_t *previous_values;
    uint32_t *source_indices;
} index_tracker;

static void track_exchanges(void *context, size_t layer_index, const int64_t *values) {
    const index_tracker *tracker = context;
    const sortlab_layer layer = tracker->network->layers[layer_index];
    for (size_t i = 0; i < layer.size; i++) {
        const sortlab_comparator comparator = layer.comparators[i];
        const uint32_t min_source_index = tracker->source_indices[comparator.min];
        if (values[comparator.min] != tracker->previous_values[comparator.min])
            tracker->source_indices[comparator.min] = tracker->source_indices[comparator.max],
            tracker->source_indices[comparator.max] = min_source_index;
    }
    memcpy(tracker->previous_values, values, tracker->network->wires * sizeof *values);
}

static void run_reference(const sortlab_network *network, sortlab_rows_spec spec,
                          const sortlab_rows *rows) {
    const size_t wire_count = network->wires, value_size = sl_get_value_traits(spec.type).size;
    const sl_key_map key_map = sl_get_key_map(spec.type, network->largest_first);
    sortlab_network ascending = *network;
    ascending.largest_first = false;
    int64_t *keys = calloc(wire_count, sizeof *keys);
    index_tracker tracker = {network, calloc(wire_count, sizeof *keys),
                             calloc(wire_count, sizeof(uint32_t))};
    for (size_t row = 0, row_offset = 0; row < rows->count; row++, row_offset += wire_count) {
        for (uint32_t i = 0; i < wire_count; i++) {
            tracker.previous_values[i] = keys[i] = sl_load_key(
                (const char *)rows->in + (row_offset + i) * value_size, value_size, key_map);
            tracker.source_indices[i] = i;
        }
        const uint32_t step_count =
            sortlab_network_steps(&ascending, keys, &(sortlab_observer){track_exchanges, &tracker});
        if (rows->steps)
            rows->steps[row] = step_count;
        for (size_t i = 0; i < wire_count; i++) {
            const uint64_t source_index = tracker.source_indices[i];
            memcpy((char *)rows->out + (row_offset + i) * value_size,
                   (const char *)rows->in + (row_offset + source_index) * value_size, value_size);
            const void *payload = rows->payload_in
                                      ? (const char *)rows->payload_in +
                                            (row_offset + source_index) * spec.payload_size
                                      : (const void *)&source_index;
            if (spec.payload_size)
                memcpy((char *)rows->payload_out + (row_offset + i) * spec.payload_size, payload,
                       spec.payload_size);
        }
    }
    free(keys);
    free(tracker.previous_values);
    free(tracker.source_indices);
}

void check_rows_against_reference(rows_executor *execute_rows, const sortlab_network *network,
                                  sortlab_rows_spec spec, uint64_t row_count, uint64_t seed) {
    const size_t value_count = row_count * network->wires,
                 value_size = sl_get_value_traits(spec.type).size;
    const bool in_place = sl_mix_bits(seed) & 1;
    const bool is_argsort =
        sl_mix_bits(seed) & 2 && (spec.payload_size > 1 || network->wires <= 256);
    const size_t misalignment = sl_mix_bits(seed) & 12 ? 0 : 8,
                 array_bytes = sl_round_up(8 * value_count + GUARD_BYTES + misalignment, 64);
    enum {
        IN,
        PAYLOAD_IN,
        OUT,
        PAYLOAD_OUT,
        STEPS,
        EXPECTED,
        EXPECTED_PAYLOAD,
        EXPECTED_STEPS,
        ARRAY_COUNT
    };
    uint8_t *memory = memset(aligned_alloc(64, ARRAY_COUNT * array_bytes), 0xA5,
                             ARRAY_COUNT * array_bytes),
            *arrays[ARRAY_COUNT];
    for (size_t i = 0; i < ARRAY_COUNT; i++)
        arrays[i] = memory + i * array_bytes + misalignment;
    generate_values(arrays[IN], value_count, value_size, seed);
    if (spec.payload_size)
        generate_values(arrays[PAYLOAD_IN], value_count, spec.payload_size, 3 * seed + 3);
    const bool has_payload_input = spec.payload_size && !is_argsort;
    run_reference(network, spec,
                  &(sortlab_rows){row_count, arrays[IN], arrays[EXPECTED],
                                  has_payload_input ? arrays[PAYLOAD_IN] : NULL,
                                  arrays[EXPECTED_PAYLOAD],
                                  spec.counts_steps ? (void *)arrays[EXPECTED_STEPS] : NULL});
    if (in_place)
        arrays[OUT] = arrays[IN], arrays[PAYLOAD_OUT] = arrays[PAYLOAD_IN];
    execute_rows(network, spec,
                 &(sortlab_rows){row_count, arrays[IN], arrays[OUT],
                                 has_payload_input ? arrays[PAYLOAD_IN] : NULL,
                                 spec.payload_size ? arrays[PAYLOAD_OUT] : NULL,
                                 spec.counts_steps ? (void *)arrays[STEPS] : NULL});
    for (size_t i = OUT; i <= STEPS; i++)
        cr_expect(!memcmp(arrays[i], arrays[i + EXPECTED - OUT], array_bytes - misalignment),
                  "array %zu, seed %lu, %u wires, %s, payload %zu, steps %d, layers %zu+%zu+%zu", i,
                  seed, network->wires, sl_value_type_names[spec.type], spec.payload_size,
                  spec.counts_steps, network->prefix_depth, network->until_depth,
                  network->repeat_depth);
    free(memory);
}

void check_random_rows_case(rows_executor *execute_rows, uint32_t wire_count, uint64_t seed) {
    static const char *const network_names[] = {"batcher", "bitonic", "merge-exchange",
                                                "linear",  "hybrid",  "ring"};
    uint64_t random_state = seed;
    const uint64_t network_kind = sl_scale_to_bound(sl_draw_random(&random_state), 9);
    sortlab_network network = {.wires = wire_count};
    if (network_kind < SL_LENGTH(network_names)) {
        network = parse_network(
            network_names[wire_count % 2 || wire_count < 4 ? network_kind % 4 : network_kind],
            wire_count);
    } else {
        add_random_layers(&network, SORTLAB_PREFIX, 3, 4, &random_state);
        add_random_layers(&network, SORTLAB_UNTIL, network_kind == 8 ? 3 : 0, 0, &random_state);
        add_random_layers(&network, SORTLAB_REPEAT, network_kind == 8 ? 2 : 0, 0, &random_state);
    }
    network.largest_first = sl_draw_random(&random_state) & 1;
    sortlab_rows_spec spec = {(sortlab_value_type)(seed % SL_VALUE_TYPE_COUNT)};
    if (sl_draw_random(&random_state) & 1) {
        spec.payload_size = (1U << sl_scale_to_bound(sl_draw_random(&random_state), 5)) / 2;
        spec.counts_steps = sl_draw_random(&random_state) & 1;
    }
    check_rows_against_reference(
        execute_rows, &network, spec,
        1 + sl_scale_to_bound(sl_draw_random(&random_state), wire_count > 100 ? 70 : 300),
        sl_draw_random(&random_state) >> 32);
    sortlab_network_free(&network);
}
