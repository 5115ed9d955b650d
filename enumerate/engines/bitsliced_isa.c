/* The CPU hooks of the bit-sliced simulator, with one SIMD vector per bit plane. Compiled once for
 * each ISA level. */
#include "enumerate/engines/bitsliced_cpu.h"

#include "enumerate/core/portable.h"
#include "support/memory.h"

#include <omp.h>
#include <stdlib.h>
#include <string.h>
#ifdef __AVX2__
#include <immintrin.h>
#endif

enum {
    WORDS_PER_VECTOR = SL_VECTOR_BYTES / 4,
    INPUTS_PER_VECTOR = WORDS_PER_VECTOR * SL_INPUTS_PER_WORD
};

typedef uint32_t sl_bitslice __attribute__((vector_size(SL_VECTOR_BYTES)));
typedef uint64_t uint64_vector __attribute__((vector_size(SL_VECTOR_BYTES)));

typedef struct sl_simulator {
    const sl_bitsliced_job *job;
    unsigned plane_count;
    sl_bitslice *wire_planes; /* [wire][plane] */
    sl_bitslice *exchange_masks;
    sl_bitslice *values; /* [wire][bit][word]: generated inputs, before transposition. */
    uint64_t *histogram;
} sl_simulator;

#include "enumerate/core/bitsliced_simulator.h"

SL_PORTABLE sl_bitslice sl_simulator_apply_layer(sl_simulator *simulator, unsigned layer,
                                                 sl_bitslice active_mask) {
    const sl_bitsliced_job *job = simulator->job;
    const sortlab_comparator *comparator = job->comparators + job->layer_starts[layer];
    const sortlab_comparator *end = job->comparators + job->layer_starts[layer + 1];
    const unsigned plane_count = simulator->plane_count;
    sl_bitslice *wire_planes = simulator->wire_planes, exchange_mask = {0};
    for (; comparator < end; comparator++)
        exchange_mask |= sl_compare_exchange_bitsliced(
            wire_planes + (size_t)comparator->min * plane_count,
            wire_planes + (size_t)comparator->max * plane_count, plane_count, 1, active_mask);
    return exchange_mask;
}

SL_PORTABLE sl_bitslice sl_simulator_find_unsorted(sl_simulator *simulator) {
    const unsigned plane_count = simulator->plane_count;
    sl_bitslice unsorted_mask = {0};
    for (size_t wire = 1; wire < simulator->job->inputs.wire_count; wire++)
        unsorted_mask |= sl_compare_greater_bitsliced(
            simulator->wire_planes + (wire - 1) * plane_count,
            simulator->wire_planes + wire * plane_count, plane_count, 1);
    return unsorted_mask;
}

SL_PORTABLE bool sl_has_set_bit(sl_bitslice input_mask) {
#if SL_VECTOR_BYTES == 64
    return _mm512_test_epi64_mask((__m512i)input_mask, (__m512i)input_mask);
#elif SL_VECTOR_BYTES == 32
    return !_mm256_testz_si256((__m256i)input_mask, (__m256i)input_mask);
#else
    return ((uint64_vector)input_mask)[0] | ((uint64_vector)input_mask)[1];
#endif
}

SL_PORTABLE sl_bitslice *sl_simulator_get_exchange_mask(sl_simulator *simulator, unsigned step) {
    return simulator->exchange_masks + step;
}

SL_PORTABLE void sl_simulator_add_to_histogram(sl_simulator *simulator, unsigned step_count,
                                               sl_bitslice input_mask) {
    uint64_t count = 0;
    for (unsigned i = 0; i < WORDS_PER_VECTOR / 2; i++)
        count += (uint64_t)__builtin_popcountll(((uint64_vector)input_mask)[i]);
    simulator->histogram[step_count] += count;
}

SL_INLINE void load_pattern(sl_simulator *simulator, sl_word_position position) {
    const sl_bitsliced_job *job = simulator->job;
    const uint64_t words_per_plane = job->period_block_count * SL_WORDS_PER_BLOCK;
    const uint64_t alphabet_size = simulator->plane_count == 1 ? 2 : job->inputs.alphabet_size;
    const size_t pattern_plane_count = (size_t)job->pattern_wire_count * simulator->plane_count;
    const size_t total_plane_count = (size_t)job->inputs.wire_count * simulator->plane_count;
    sl_bitslice *wire_planes = simulator->wire_planes;
    const uint32_t *pattern = job->pattern + position.word_index;
    for (size_t i = 0; i < pattern_plane_count; i++)
        wire_planes[i] = *(const sl_bitslice *)(pattern + i * words_per_plane);
    uint64_t remaining_digits = position.period_index;
    for (size_t i = pattern_plane_count; i < total_plane_count; remaining_digits /= alphabet_size)
        for (unsigned plane = 0; plane < simulator->plane_count; plane++)
            wire_planes[i++] =
                (sl_bitslice){0} - (uint32_t)(remaining_digits % alphabet_size >> plane & 1);
}

SL_INLINE void generate_and_transpose_inputs(sl_simulator *simulator, sl_word_position position) {
    const sl_input_set *inputs = &simulator->job->inputs;
    for (size_t lane = 0; lane < INPUTS_PER_VECTOR; lane++)
        sl_generate_input(
            inputs, position.first_input + sl_min(lane, position.remaining_input_count - 1),
            (uint32_t *)(simulator->values + lane % SL_INPUTS_PER_WORD) + lane / SL_INPUTS_PER_WORD,
            INPUTS_PER_VECTOR);
    for (size_t wire = 0; wire < inputs->wire_count; wire++)
        for (unsigned plane = 0; plane < simulator->plane_count; plane++) {
            sl_bitslice bitslice = {0};
            for (unsigned bit = 0; bit < SL_INPUTS_PER_WORD; bit++)
                bitslice |= (simulator->values[wire * SL_INPUTS_PER_WORD + bit] >> plane & 1)
                            << bit;
            simulator->wire_planes[wire * simulator->plane_count + plane] = bitslice;
        }
}

SL_INLINE void simulate_vectors(sl_simulator simulator, unsigned plane_count, uint64_t first_vector,
                                uint64_t end_vector) {
    const sl_bitsliced_job *job = simulator.job;
    simulator.plane_count = plane_count;
    for (uint64_t vector = first_vector; vector < end_vector; vector++) {
        const sl_word_position position = sl_locate_word(job, vector * WORDS_PER_VECTOR);
        if (!position.remaining_input_count)
            continue;
        sl_bitslice valid_mask = ~(sl_bitslice){0};
        for (uint64_t lane = position.remaining_input_count; lane < INPUTS_PER_VECTOR; lane++)
            valid_mask[lane / SL_INPUTS_PER_WORD] ^= 1U << lane % SL_INPUTS_PER_WORD;
        if (job->pattern_wire_count)
            load_pattern(&simulator, position);
        else
            generate_and_transpose_inputs(&simulator, position);
        sl_simulator_run(&simulator, job->prefix_depth, job->until_depth, job->repeat_depth,
                         job->max_steps, valid_mask);
    }
}

/* Specializes for plane_count <= 4, so that the plane loops unroll and the planes stay in
 * registers. */
static void simulate_range(const sl_simulator *simulator, uint64_t first_vector,
                           uint64_t end_vector) {
    switch (simulator->job->plane_count) {
    case 1:
        simulate_vectors(*simulator, 1, first_vector, end_vector);
        break;
    case 2:
        simulate_vectors(*simulator, 2, first_vector, end_vector);
        break;
    case 3:
        simulate_vectors(*simulator, 3, first_vector, end_vector);
        break;
    case 4:
        simulate_vectors(*simulator, 4, first_vector, end_vector);
        break;
    default:
        simulate_vectors(*simulator, simulator->job->plane_count, first_vector, end_vector);
    }
}

/* Enough ranges to balance the load, and few enough that the scheduling overhead is negligible. */
enum { RANGES_PER_THREAD = 128 };

bool SL_ISA_NAME(sl_simulate_bitsliced_blocks)(const sl_bitsliced_job *job, uint64_t first_block,
                                               uint64_t block_count, uint64_t *histogram) {
    const uint64_t first_vector = first_block * (SL_WORDS_PER_BLOCK / WORDS_PER_VECTOR);
    const uint64_t vector_count = block_count * (SL_WORDS_PER_BLOCK / WORDS_PER_VECTOR);
    const uint64_t range_count =
        sl_min(vector_count, RANGES_PER_THREAD * (uint64_t)omp_get_max_threads());
    const size_t sliced_vector_count = (size_t)job->inputs.wire_count * job->plane_count;
    const size_t unsliced_vector_count =
        job->pattern_wire_count ? 0 : (size_t)job->inputs.wire_count * SL_INPUTS_PER_WORD;
    bool is_allocated = true;
#pragma omp parallel reduction(&& : is_allocated) if (block_count > 1)
    {
        sl_bitslice *scratch = sl_allocate_array(
            sliced_vector_count + unsliced_vector_count + job->max_steps, sizeof *scratch);
        uint64_t *local_histogram = calloc(job->max_steps + 2, sizeof *local_histogram);
        is_allocated = scratch && local_histogram;
#pragma omp for schedule(dynamic) nowait
        for (uint64_t range = 0; range < range_count; range++)
            if (is_allocated)
                simulate_range(
                    &(sl_simulator){.job = job,
                                    .wire_planes = scratch,
                                    .values = scratch + sliced_vector_count,
                                    .exchange_masks =
                                        scratch + sliced_vector_count + unsliced_vector_count,
                                    .histogram = local_histogram},
                    first_vector + sl_get_part_start(vector_count, range_count, range),
                    first_vector + sl_get_part_start(vector_count, range_count, range + 1));
#pragma omp critical(sl_bitsliced_histogram)
        for (size_t step_count = 0; is_allocated && step_count < job->max_steps + 2; step_count++)
            histogram[step_count] += local_histogram[step_count];
        free(scratch);
        free(local_histogram);
    }
    return is_allocated;
}
