/* sortlab's record sort, for the number workload. Floating-point values are sorted as signed
 * integers, which puts the negative values first but in descending order; that prefix is then
 * reversed. */
#include "compare/harness/sorter.h"

#include "sortlab/counting.h"

static sortlab_sort_spec create_sort_spec(const sl_trial *trial, sortlab_key_range *range) {
    const size_t value_size = trial->workload->layout.size;
    const sortlab_key_type type = value_size == 8 ? SORTLAB_KEY_I64 : SORTLAB_KEY_I32;
    *range = sl_get_full_key_range(type);
    return (sortlab_sort_spec){.count = trial->count,
                               .record_size = value_size,
                               .key_type = type,
                               .range = range,
                               .scratch = trial->scratch,
                               .scratch_size = trial->scratch_size};
}

static sortlab_status plan_radix_sort(sl_trial *trial, sortlab_error *error) {
    sortlab_key_range range;
    const sortlab_sort_spec spec = create_sort_spec(trial, &range);
    return sortlab_scratch_size(&spec, SORTLAB_SORT, &trial->scratch_size, error);
}

SL_INLINE void swap_values(char *a, char *b, size_t value_size) {
    char temporary[8];
    memcpy(temporary, a, value_size);
    memcpy(a, b, value_size);
    memcpy(b, temporary, value_size);
}

static void reverse_negatives(char *values, uint64_t count, size_t value_size) {
    uint64_t negative_count = 0;
    for (uint64_t end = count; negative_count < end;) {
        const uint64_t middle = (negative_count + end) / 2;
        if (sl_load_key_bits(values + middle * value_size, (unsigned)value_size) >>
            (8 * value_size - 1))
            negative_count = middle + 1;
        else
            end = middle;
    }
#pragma omp parallel for
    for (uint64_t i = 0; i < negative_count / 2; i++) {
        char *a = values + i * value_size, *b = values + (negative_count - 1 - i) * value_size;
        value_size == 8 ? swap_values(a, b, 8) : swap_values(a, b, 4);
    }
}

static sortlab_status run_radix_sort(sl_trial *trial, sortlab_error *error) {
    sortlab_key_range range;
    const sortlab_sort_spec spec = create_sort_spec(trial, &range);
    SL_TRY(sortlab_sort(&spec, trial->in, trial->out, error));
    if (trial->workload->layout.is_floating_point)
        reverse_negatives(trial->out, trial->count, spec.record_size);
    return SORTLAB_OK;
}

SL_DEFINE_SORTER(sl_radix_numbers) = {.plan_trial = plan_radix_sort, .run_trial = run_radix_sort};
