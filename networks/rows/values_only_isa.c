/* The row kernel for a fixed network without payloads or step counts. Full tiles run the compiled
 * code if the plan has it; all other tiles are interpreted. */
#include "networks/rows/tile.h"

/* Hides the memory latency of a tile behind the sorting of the preceding tiles. */
enum { MIN_PREFETCH_DISTANCE_BYTES = 2048 };

SL_INLINE void interpret_network(const sortlab_network *network, vector *keys, unsigned key_size) {
    for (size_t step = 0; step < network->depth; step++) {
        const sortlab_layer layer = network->layers[step];
        for (size_t i = 0; i < layer.size; i++) {
            vector *min = &keys[layer.comparators[i].min], *max = &keys[layer.comparators[i].max];
            swap_masked(compare_greater(*min, *max, key_size), min, max);
        }
    }
}

/* Encodes a full tile's values as keys, or decodes them, without transposition. */
SL_INLINE void convert_tile(char *destination, const char *source, bool should_encode,
                            const tile_format *format, unsigned key_size) {
    const tile_format local_format = *format; /* The stores could alias *format. */
    for (size_t offset = 0; offset < local_format.wire_count * sizeof(vector);
         offset += sizeof(vector)) {
        vector values;
        memcpy(&values, source + offset, sizeof values);
        values = should_encode ? encode_key(values, &local_format, key_size)
                               : decode_key(values, &local_format, key_size);
        memcpy(destination + offset, &values, sizeof values);
    }
}

SL_INLINE void run_rows(const sortlab_rows_plan *plan, const sortlab_rows *rows, uint64_t first_row,
                        uint64_t end_row, vector *keys, unsigned key_size) {
    const sortlab_network *network = &plan->network;
    const sl_key_map key_map = sl_get_key_map(plan->spec.type, network->largest_first);
    const tile_format format = make_tile_format(network->wires, key_map, key_size);
    const size_t lane_count = sizeof(vector) / key_size, stride = format.wire_count * key_size;
    const size_t prefetch_distance = sl_max(MIN_PREFETCH_DISTANCE_BYTES, lane_count * stride);
    char *buffer = (char *)(keys + format.wire_count + SL_PADDING_WIRES);
    for (uint64_t row = first_row; row < end_row; row += lane_count) {
        const size_t row_count = sl_min(lane_count, end_row - row);
        const char *in = (const char *)rows->in + row * stride;
        char *out = (char *)rows->out + row * stride;
        const bool is_full = is_full_tile(row_count, format.wire_count, key_size);
        if (is_full && plan->compiled.run_tile && !key_map.flip_mask &&
            !key_map.negative_flip_mask) {
            plan->compiled.run_tile(keys, in, out, in + prefetch_distance, out + prefetch_distance);
        } else if (is_full && plan->compiled.run_tile) {
            convert_tile(buffer, in, true, &format, key_size);
            plan->compiled.run_tile(keys, buffer, buffer, in + prefetch_distance,
                                    out + prefetch_distance);
            convert_tile(out, buffer, false, &format, key_size);
        } else {
            load_tile(keys, is_full ? in : memcpy(buffer, in, row_count * stride),
                      in + prefetch_distance, &format, key_size);
            interpret_network(network, keys, key_size);
            store_tile(is_full ? out : buffer, keys, &format, key_size);
            if (!is_full)
                memcpy(out, buffer, row_count * stride);
        }
    }
}

void SL_ISA_NAME(sl_run_rows_values_only)(const sortlab_rows_plan *plan, const sortlab_rows *rows,
                                          uint64_t first_row, uint64_t end_row, void *scratch) {
    switch (sl_get_value_traits(plan->spec.type).size) {
    case 1:
        run_rows(plan, rows, first_row, end_row, scratch, 1);
        break;
    case 2:
        run_rows(plan, rows, first_row, end_row, scratch, 2);
        break;
    case 4:
        run_rows(plan, rows, first_row, end_row, scratch, 4);
        break;
    default:
        run_rows(plan, rows, first_row, end_row, scratch, 8);
    }
}
