/* The lattice of 0-1 inputs, ordered by inclusion, and the interface of the kernels that count
 * chains in it.
 *
 * After the first step, 01 and 10 on the wires of a first-layer comparator are indistinguishable.
 * So a row index has a radix-3 digit for each such pair and a radix-2 digit for each other wire: as
 * few as 3^(n/2) rows instead of 2^n. A row holds SL_LATTICE_LANE_COUNT residues of independent
 * counts. */
#pragma once

#include "enumerate/core/word_network.h"
#include "sortlab/steps.h"

enum { SL_LATTICE_LANE_COUNT = 8 };

/* The table has one padding row per this many rows, to avoid cache set conflicts. */
enum { SL_ROWS_PER_PADDING_ROW = 64 };

typedef struct sl_lattice {
    uint32_t pair_count, digit_count; /* The pairs are the low digits. */
    uint64_t row_count;
    uint64_t stride[SL_MAX_WORD_WIRES + 1];
    /* The wires that hold 1 when a digit is 1, and when a pair's digit is 2. */
    uint64_t digit1_masks[SL_MAX_WORD_WIRES], digit2_masks[SL_MAX_WORD_WIRES / 2];
} sl_lattice;

SL_INLINE uint64_t sl_lattice_get_table_bytes(const sl_lattice *lattice) {
    return (lattice->row_count + lattice->row_count / SL_ROWS_PER_PADDING_ROW) *
           SL_LATTICE_LANE_COUNT * sizeof(uint32_t);
}

/* Returns the 0-1 input of `row` for which the first layer makes no exchange, with wire i in bit
 * i. */
SL_INLINE uint64_t sl_lattice_get_state(const sl_lattice *lattice, uint64_t row) {
    uint64_t state = 0;
    uint32_t digit = 0;
    for (; digit < lattice->pair_count; digit++, row /= 3)
        state |= row % 3 == 0   ? 0
                 : row % 3 == 1 ? lattice->digit1_masks[digit]
                                : lattice->digit2_masks[digit];
    for (; digit < lattice->digit_count; digit++, row /= 2)
        state |= row % 2 ? lattice->digit1_masks[digit] : 0;
    return state;
}

/* A fixed sequence of layers: the prefix, `loop_step_count` steps of the `until` part, then the
 * `repeat` part. A path admits the inputs for which the last of those loop steps makes no
 * exchange. */
typedef struct sl_execution_path {
    uint32_t loop_step_count;
    bool first_step_must_not_exchange; /* The same condition also applies to the first loop step. */
    bool repeats_until_part; /* Cycles through the `until` part instead of the `repeat` part. */
} sl_execution_path;

/* Returns the layer that `path` applies after `step` steps. */
SL_INLINE uint32_t sl_get_path_layer(const sl_word_network *network, sl_execution_path path,
                                     uint32_t step) {
    const uint32_t prefix_depth = network->prefix_depth,
                   loop_end = prefix_depth + path.loop_step_count;
    if (step < prefix_depth)
        return step;
    if (step < loop_end || path.repeats_until_part)
        return prefix_depth + (step - prefix_depth) % network->until_depth;
    return prefix_depth + network->until_depth + (step - loop_end) % network->repeat_depth;
}

/* A row's label is the step of its last exchange, plus SL_LABEL_UNSORTED if the row does not end
 * sorted. */
enum {
    SL_LABEL_UNSORTED = 0x8000,
    SL_LABEL_STEP_LIMIT = 0xFFFE,
    SL_LABEL_NOT_ADMITTED = 0xFFFF,
    SL_LABEL_COUNT = 0x10000
};
enum { SL_LABEL_BATCH_SIZE = 16 };

/* Computes the labels of `count` states, at most SL_LABEL_BATCH_SIZE. Overwrites `states`. */
SL_INLINE void sl_label_states(const sl_word_network *network, sl_execution_path path,
                               uint64_t *states, uint16_t *labels, unsigned count) {
    const uint32_t loop_end = network->prefix_depth + path.loop_step_count;
    const uint32_t cycle_depth =
        path.repeats_until_part ? network->until_depth : network->repeat_depth;
    uint64_t previous_states[SL_LABEL_BATCH_SIZE], last_exchange_steps[SL_LABEL_BATCH_SIZE],
        violation_masks[SL_LABEL_BATCH_SIZE];
    for (unsigned i = 0; i < count; i++)
        last_exchange_steps[i] = violation_masks[i] = 0;
    uint32_t step = 0, stable_layer_count = 0;
    for (; (step < loop_end || stable_layer_count < cycle_depth) && step < SORTLAB_MOST_STEPS;
         step++) {
        const bool must_not_exchange =
            (path.loop_step_count && step + 1 == loop_end) ||
            (path.first_step_must_not_exchange && step == network->prefix_depth);
        for (unsigned i = 0; i < count; i++)
            previous_states[i] = states[i];
        sl_apply_word_layer(network, sl_get_path_layer(network, path, step), states, count);
        uint64_t combined_change_mask = 0;
        for (unsigned i = 0; i < count; i++) {
            const uint64_t change_mask = states[i] ^ previous_states[i];
            last_exchange_steps[i] = change_mask ? step + 1 : last_exchange_steps[i];
            violation_masks[i] |= must_not_exchange ? change_mask : 0;
            combined_change_mask |= change_mask;
        }
        if (step >= loop_end)
            stable_layer_count = combined_change_mask ? 1 : stable_layer_count + 1;
    }
    for (unsigned i = 0; i < count; i++) {
        const uint64_t label =
            last_exchange_steps[i] |
            (sl_find_descents(states[i], network->wire_count) ? SL_LABEL_UNSORTED : 0);
        labels[i] = (uint16_t)(step < loop_end || stable_layer_count < cycle_depth
                                   ? (uint64_t)SL_LABEL_STEP_LIMIT
                               : violation_masks[i] ? (uint64_t)SL_LABEL_NOT_ADMITTED
                                                    : label);
    }
}

/* Each lane counts chains among the rows whose label is at most its threshold. */
typedef struct sl_lane_parameters {
    uint32_t threshold[SL_LATTICE_LANE_COUNT];
    uint32_t modulus[SL_LATTICE_LANE_COUNT]; /* Less than 2^31. */
    /* All ones if a pair's digit 1 represents both 01 and 10; 0 if only the ordered one. */
    uint32_t both_orders_mask[SL_LATTICE_LANE_COUNT];
} sl_lane_parameters;

/* The kernels' operands. Every array is in the memory of the device that runs the kernels. */
typedef struct sl_lattice_tables {
    const sl_lattice *lattice; /* Always in host memory. */
    sl_word_network network;
    uint16_t *labels;
    uint32_t *rows;
    uint8_t *label_present;
} sl_lattice_tables;

typedef struct sl_lattice_kernels {
    /* Labels every row, and sets label_present[label] for each label that occurs. */
    sortlab_status (*label_rows)(const sl_lattice_tables *tables, sl_execution_path path,
                                 sortlab_error *error);

    /* Zeroes each lane of the rows whose label exceeds its threshold, then replaces each row by the
     * sum over its subsets. With `initialize_to_ones`, every row starts as 1. The row layout is
     * implementation-defined; *last_row_index receives the index of the all-ones row. */
    sortlab_status (*sum_subsets)(const sl_lattice_tables *tables, const sl_lane_parameters *lanes,
                                  bool initialize_to_ones, uint64_t *last_row_index,
                                  sortlab_error *error);

    /* Sets each row to the number of paths to it from row 0 that increment one digit at a time and
     * visit only rows whose label is at most the threshold. */
    sortlab_status (*count_paths)(const sl_lattice_tables *tables, const sl_lane_parameters *lanes,
                                  sortlab_error *error);
} sl_lattice_kernels;
