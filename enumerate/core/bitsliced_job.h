/* The job description of the bit-sliced simulator, shared by the CPU and the GPU. */
#pragma once

#include "enumerate/core/input_set.h"
#include "sortlab/network.h"
#include "support/arithmetic.h"

/* A block is the work unit: one input for each bit of the widest SIMD register. */
enum { SL_INPUTS_PER_WORD = 32, SL_WORDS_PER_BLOCK = 16, SL_INPUTS_PER_BLOCK = 512 };

/* In enumeration order, the values on the low pattern_wire_count wires repeat every `period`
 * inputs, and the other wires are constant within a period. `pattern` holds one period, transposed
 * to bit planes once and padded to whole blocks. If pattern_wire_count is 0, the period is the
 * whole job, and each input is generated and transposed individually. */
typedef struct sl_bitsliced_job {
    sl_input_set inputs;
    uint32_t plane_count;
    uint32_t prefix_depth, until_depth, repeat_depth, max_steps;
    uint32_t pattern_wire_count;
    uint64_t period, period_block_count;
    /* [pattern_wire_count][plane_count][period_block_count * SL_WORDS_PER_BLOCK] */
    uint32_t *pattern;
    uint32_t *layer_starts; /* depth + 1 offsets into `comparators`. */
    sortlab_comparator *comparators;
} sl_bitsliced_job;

SL_INLINE uint32_t sl_get_bitsliced_depth(const sl_bitsliced_job *job) {
    return job->prefix_depth + job->until_depth + job->repeat_depth;
}

SL_INLINE size_t sl_get_pattern_word_count(const sl_bitsliced_job *job) {
    return job->period_block_count * SL_WORDS_PER_BLOCK * job->pattern_wire_count *
           job->plane_count;
}

typedef struct sl_word_position {
    uint64_t period_index, word_index; /* word_index is relative to the period. */
    uint64_t first_input;
    uint64_t remaining_input_count; /* From first_input to the period's end; 0 in the padding. */
} sl_word_position;

SL_INLINE sl_word_position sl_locate_word(const sl_bitsliced_job *job, uint64_t word) {
    const uint64_t words_per_period = job->period_block_count * SL_WORDS_PER_BLOCK;
    const uint64_t offset = sl_min(word % words_per_period * SL_INPUTS_PER_WORD, job->period);
    const sl_word_position position = {word / words_per_period, word % words_per_period,
                                       word / words_per_period * job->period + offset,
                                       job->period - offset};
    return position;
}
