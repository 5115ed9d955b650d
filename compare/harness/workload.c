/* Generates a workload's input and computes the fingerprint of its expected output. */
#include "compare/harness/workload.h"

#include "counting/sample.h"
#include "sortlab/counting.h"
#include "support/error.h"
#include "support/memory.h"

#include <stdlib.h>

const char *const sl_distribution_names[] = {"uniform",       "skewed",   "equal",      "sorted",
                                             "nearly-sorted", "reversed", "misleading", NULL};

static uint64_t scale_to_key_count(uint64_t fraction, uint64_t key_count) {
    return key_count ? sl_scale_to_bound(fraction, key_count) : fraction;
}

uint64_t sl_generate_bucket_index(const sl_workload *workload, uint64_t variant, uint64_t key_count,
                                  uint64_t index) {
    const uint64_t bits = sl_generate_random(workload->seed + variant * SL_GOLDEN_RATIO, index);
    switch (workload->distribution) {
    case SL_UNIFORM:
        return scale_to_key_count(bits, key_count);
    case SL_SKEWED: {
        const double upper_bound = key_count ? (double)key_count + 1 : 0x1p63;
        return sl_min((uint64_t)exp2((double)(bits >> 11) * 0x1p-53 * log2(upper_bound)) - 1,
                      key_count - 1);
    }
    case SL_EQUAL:
        return scale_to_key_count(UINT64_C(1) << 63, key_count);
    case SL_ADVERSARIAL: {
        const uint64_t stride = sl_compute_sample_stride(workload->count);
        return sl_compute_sample_position(stride, index / stride) == index
                   ? 0
                   : scale_to_key_count(bits, key_count);
    }
    default: {
        const uint64_t position_fraction = UINT64_MAX / workload->count * index;
        const bool is_perturbed =
            workload->distribution == SL_NEARLY_SORTED && sl_mix_bits(bits) % 100 == 0;
        return scale_to_key_count(is_perturbed                            ? bits
                                  : workload->distribution == SL_REVERSED ? ~position_fraction
                                                                          : position_fraction,
                                  key_count);
    }
    }
}

/* Sets workload->expected.sequence_hash to that of the stable order. The permutation comes from
 * sortlab_permutation, but is verified independently: only the stable order has sorted keys and
 * increasing input indices among equal keys. */
static sortlab_status compute_stable_order_hash(sl_workload *workload, sortlab_error *error) {
    const sl_record_layout *layout = &workload->layout;
    const uint64_t count = workload->count;
    uint32_t *order = sl_allocate_array(count, sizeof *order);
    if (!order)
        return SL_OUT_OF_MEMORY(error);
    const sortlab_sort_spec spec = {.count = count,
                                    .record_size = layout->size,
                                    .key_type = workload->key_type,
                                    .key_offset = layout->key_offset,
                                    .range = &workload->range,
                                    .descending = workload->descending};
    sortlab_status status =
        sortlab_permutation(&spec, workload->input, order, sizeof *order, error);
    uint64_t sequence_hash = 0, violation_count = 0;
#pragma omp parallel for reduction(+ : sequence_hash, violation_count)
    for (uint64_t i = 0; i < (status == SORTLAB_OK ? count : 0); i++) {
        const uint64_t previous_index = order[i - (i > 0)];
        if (order[i] >= count || previous_index >= count) {
            violation_count++;
            continue;
        }
        const char *record = workload->input + order[i] * layout->size;
        __builtin_prefetch(workload->input + order[sl_min(i + 16, count - 1)] * layout->size);
        __builtin_prefetch(workload->input + (order[sl_min(i + 16, count - 1)] + 1) * layout->size -
                           1);
        const uint64_t bucket_index = sl_get_record_bucket_index(layout, record);
        const uint64_t previous_bucket_index =
            sl_get_record_bucket_index(layout, workload->input + previous_index * layout->size);
        violation_count +=
            i > 0 && (previous_bucket_index > bucket_index ||
                      (previous_bucket_index == bucket_index && previous_index >= order[i]));
        sequence_hash += sl_hash_record(record, layout->size) * sl_get_index_weight(i);
    }
    free(order);
    workload->expected.sequence_hash = sequence_hash;
    if (violation_count)
        status = SL_FAIL(error, SORTLAB_INVALID,
                         "internal error: sortlab_permutation did not return the stable order; "
                         "please report this");
    return status;
}

sortlab_status sl_workload_fill(sl_workload *workload, uint64_t variant, sortlab_error *error) {
    enum { CHUNK_RECORDS = 4096 };
    const sl_record_layout *layout = &workload->layout;
    const uint64_t count = workload->count;
    const bool is_key_only = layout->size == layout->bucket_map.key_size;
    const bool has_bucket_indices = !layout->is_floating_point &&
                                    !workload->regenerates_each_round && !layout->row_length &&
                                    layout->bucket_map.last_index <= UINT32_MAX;
    if (!workload->input)
        workload->input = sl_allocate_array(count, layout->size);
    if (!workload->bucket_indices && has_bucket_indices)
        workload->bucket_indices = sl_allocate_array(count, sizeof *workload->bucket_indices);
    if (!workload->input || (has_bucket_indices && !workload->bucket_indices))
        return SL_OUT_OF_MEMORY(error);
#pragma omp parallel for
    for (uint64_t start = 0; start < count; start += CHUNK_RECORDS) {
        const uint64_t end = sl_min(start + CHUNK_RECORDS, count);
        if (workload->generate_records)
            workload->generate_records(workload, variant, start, end);
        for (uint64_t i = start; has_bucket_indices && i < end; i++)
            workload->bucket_indices[i] =
                (uint32_t)sl_get_record_bucket_index(layout, workload->input + i * layout->size);
    }
    workload->expected = sl_compute_fingerprint_on_cpu(layout, workload->input, count);
    return is_key_only ? SORTLAB_OK : compute_stable_order_hash(workload, error);
}

void sl_workload_release(sl_workload *workload) {
    if (workload->generate_records) {
        free(workload->input);
        workload->input = NULL;
    }
    free(workload->bucket_indices);
    workload->bucket_indices = NULL;
}
