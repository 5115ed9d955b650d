/* Computes the lane mapping, the shared-memory padding and the block size of a row kernel. */
#include "gpu/rows/layout.h"

#include "support/arithmetic.h"
#include "support/value_types.h"

#include <assert.h>

enum {
    /* Limits on the 32-bit registers per thread that hold a row. A single lane has no padding
     * wires, so its limit is higher. */
    MAX_SINGLE_LANE_WORDS = 220,
    MAX_SINGLE_LANE_TRACKING_WORDS = 184, /* Tracking exchanges needs registers too. */
    MAX_WORDS_PER_LANE = 64,
    MAX_WIRES_PER_LANE = 32,
    /* A thread with fewer bytes per row processes several rows, to keep enough loads in flight. */
    MIN_BYTES_PER_THREAD = 64,
    MAX_BLOCK_WARPS = 4,
    MAX_SHARED_BYTES = 48 * 1024 - 32
};

static uint32_t count_words_per_wire(sortlab_rows_spec spec) {
    return (sl_get_value_traits(spec.type).size == 8 ? 2U : 1U) + (spec.payload_size != 0);
}

static bool can_fit_in_registers(sl_layout_kind kind, uint32_t wire_count, sortlab_rows_spec spec,
                                 bool tracks_exchanges) {
    if (kind != SL_ROW_SINGLE_LANE)
        return wire_count > SL_GPU_WARP_THREADS && wire_count <= SL_GPU_MAX_REGISTER_WIRES;
    return wire_count * count_words_per_wire(spec) <=
           (tracks_exchanges ? MAX_SINGLE_LANE_TRACKING_WORDS : MAX_SINGLE_LANE_WORDS);
}

static sl_lane_mapping compute_lane_mapping(sl_layout_kind kind, uint32_t wire_count,
                                            sortlab_rows_spec spec) {
    if (kind == SL_ROW_SINGLE_LANE)
        return (sl_lane_mapping){wire_count, 1, wire_count, false};
    /* Powers of two, as the strides of the classic networks are. */
    sl_lane_mapping mapping = {wire_count, 2, 1U << (sl_get_bit_length(wire_count - 1) - 1),
                               kind == SL_ROW_STRIPED};
    const uint64_t max_register_count =
        sl_min(MAX_WIRES_PER_LANE, MAX_WORDS_PER_LANE / count_words_per_wire(spec));
    while (mapping.register_count > max_register_count && mapping.lane_count < SL_GPU_WARP_THREADS)
        mapping.lane_count *= 2, mapping.register_count /= 2;
    if (mapping.is_striped)
        mapping.register_count = (uint32_t)sl_divide_up(wire_count, mapping.lane_count);
    return mapping;
}

/* Padding avoids shared-memory bank conflicts. A single-lane layout is padded only between 128-byte
 * lines, because padding within a line slows the copy, and only if conflicts would be at least
 * four-way. */
static void compute_padding(sl_row_layout *layout, size_t max_element_size) {
    const sl_lane_mapping mapping = layout->mapping;
    const unsigned vector_length = 16 / (unsigned)max_element_size;
    layout->padding_interval =
        mapping.lane_count == 1 && mapping.wire_count % (8 * vector_length) ? 2 : 1;
    if (mapping.lane_count == 1)
        layout->padding = mapping.wire_count % (4 * vector_length) ? 0 : vector_length;
    else if (!mapping.is_striped && mapping.wire_count % vector_length == 0)
        layout->padding = vector_length;
    else
        layout->padding = mapping.register_count % 2 == 0;
}

/* Statement counts that compile to about 7000 instructions, which an H200 runs at full speed.
 * Indexed by [64-bit keys][has a payload][lane_count > 1]. */
static const uint16_t max_cached_statements[2][2][2] = {{{3224, 2400}, {1250, 1300}},
                                                        {{1221, 1300}, {770, 700}}};

bool sl_compute_row_layout(sl_row_layout *layout, sl_layout_kind kind,
                           const sortlab_network *network, sortlab_rows_spec spec) {
    const bool tracks_exchanges = spec.counts_steps || !sortlab_network_is_fixed(network);
    if (!can_fit_in_registers(kind, network->wires, spec, tracks_exchanges))
        return false;
    const sl_lane_mapping mapping = compute_lane_mapping(kind, network->wires, spec);
    assert(SL_GPU_WARP_THREADS % mapping.lane_count == 0);
    assert(mapping.lane_count * mapping.register_count >= network->wires);
    const size_t value_size = sl_get_value_traits(spec.type).size,
                 wire_bytes = value_size + spec.payload_size;
    *layout = (sl_row_layout){
        .mapping = mapping,
        .iteration_count =
            (unsigned)sl_divide_up(MIN_BYTES_PER_THREAD, mapping.register_count * wire_bytes),
        .tracks_exchanges = tracks_exchanges,
        .max_cached_statements =
            max_cached_statements[value_size == 8][spec.payload_size != 0][mapping.lane_count > 1]};
    compute_padding(layout, sl_max(value_size, spec.payload_size));
    assert(mapping.lane_count == 1 || layout->padding_interval == 1); /* See tile_io.cuh. */
    const size_t slots_per_iteration =
        SL_GPU_WARP_THREADS * mapping.register_count +
        SL_GPU_WARP_THREADS / layout->padding_interval * layout->padding;
    layout->warp_count = (unsigned)sl_min(
        MAX_BLOCK_WARPS,
        MAX_SHARED_BYTES / (slots_per_iteration * layout->iteration_count * wire_bytes));
    return layout->warp_count > 0;
}
