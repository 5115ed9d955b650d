/* Counting sort and LSD radix sort of each row, in parallel over the rows. */
#include "compare/rows/payload.h"
#include "compare/rows/rows.h"

#include <omp.h>

enum {
    MAX_ALPHABET_SIZE = 1 << 12,
    DIGIT_BITS = 8,
    RADIX = 1 << DIGIT_BITS,
    FILL_CHUNK_LENGTH = 8
};

SL_INLINE void store_value(char *row, size_t index, uint64_t value, unsigned value_size) {
    memcpy(row + index * value_size, &value, value_size);
}

SL_INLINE void sort_row_by_counting(char *row, size_t length, const sl_bucket_map *bucket_map,
                                    char *row_buffer, unsigned value_size) {
    uint32_t histogram[MAX_ALPHABET_SIZE];
    const uint64_t alphabet_size = bucket_map->last_index + 1;
    memset(histogram, 0, alphabet_size * sizeof *histogram);
    for (size_t i = 0; i < length; i++)
        histogram[sl_load_key_bits(row + i * value_size, value_size)]++;
    /* Write each run in whole chunks; the next run overwrites the excess. A loop of the exact run
     * length would cause a branch misprediction for nearly every value. */
    for (size_t value = 0, start = 0; value < alphabet_size; start += histogram[value++]) {
        size_t written_count = 0;
        do {
            for (size_t i = 0; i < FILL_CHUNK_LENGTH; i++)
                store_value(row_buffer, start + written_count + i, value, value_size);
        } while ((written_count += FILL_CHUNK_LENGTH) < histogram[value]);
    }
    memcpy(row, row_buffer, length * value_size);
}

SL_INLINE void sort_row_by_radix(char *row, size_t length, const sl_bucket_map *bucket_map,
                                 char *row_buffer, unsigned value_size) {
    char *source = row, *destination = row_buffer;
    const uint64_t base = bucket_map->base;
    for (unsigned shift = 0; shift < sl_get_bit_length(bucket_map->last_index);
         shift += DIGIT_BITS) {
        uint32_t offsets[RADIX] = {0};
        const size_t bucket_count = sl_min(bucket_map->last_index >> shift, RADIX - 1) + 1;
        for (size_t i = 0; i < length; i++)
            offsets[(sl_load_key_bits(source + i * value_size, value_size) - base) >> shift &
                    (RADIX - 1)]++;
        for (uint32_t digit = 0, start = 0; digit < bucket_count; digit++) {
            const uint32_t count = offsets[digit];
            offsets[digit] = start;
            start += count;
        }
        for (size_t i = 0; i < length; i++) {
            const uint64_t value = sl_load_key_bits(source + i * value_size, value_size);
            store_value(destination, offsets[(value - base) >> shift & (RADIX - 1)]++, value,
                        value_size);
        }
        char *const pass_output = destination;
        destination = source, source = pass_output;
    }
    if (source != row)
        memcpy(row, source, length * value_size);
}

static size_t get_row_buffer_size(const sl_trial *trial) {
    const sl_record_layout *layout = &trial->workload->layout;
    return sl_round_up((layout->row_length + FILL_CHUNK_LENGTH) * layout->size, 256);
}

static sortlab_status plan_radix_sort(sl_trial *trial, sortlab_error *error) {
    trial->scratch_size = (size_t)omp_get_max_threads() * get_row_buffer_size(trial);
    return sl_reject_payload(trial, error);
}

static sortlab_status plan_counting_sort(sl_trial *trial, sortlab_error *error) {
    if (trial->workload->layout.bucket_map.last_index >= MAX_ALPHABET_SIZE)
        return SL_REJECT_TRIAL(error, "needs an alphabet of at most %d letters (--keys)",
                               MAX_ALPHABET_SIZE);
    return plan_radix_sort(trial, error);
}

static void sort_rows(const sl_trial *trial, bool use_counting_sort) {
    const sl_record_layout layout = trial->workload->layout;
#pragma omp parallel
    {
        char *row_buffer =
            trial->scratch + (size_t)omp_get_thread_num() * get_row_buffer_size(trial);
#pragma omp for
        for (uint64_t index = 0; index < sl_get_trial_row_count(trial); index++) {
            char *row = trial->out + index * layout.row_length * layout.size;
            if (use_counting_sort && layout.size == 4)
                sort_row_by_counting(row, layout.row_length, &layout.bucket_map, row_buffer, 4);
            else if (use_counting_sort)
                sort_row_by_counting(row, layout.row_length, &layout.bucket_map, row_buffer, 8);
            else if (layout.size == 4)
                sort_row_by_radix(row, layout.row_length, &layout.bucket_map, row_buffer, 4);
            else
                sort_row_by_radix(row, layout.row_length, &layout.bucket_map, row_buffer, 8);
        }
    }
}

static sortlab_status run_counting_sort(sl_trial *trial, sortlab_error *error) {
    (void)error;
    sort_rows(trial, true);
    return SORTLAB_OK;
}

static sortlab_status run_radix_sort(sl_trial *trial, sortlab_error *error) {
    (void)error;
    sort_rows(trial, false);
    return SORTLAB_OK;
}

SL_DEFINE_SORTER(sl_counting_rows) = {plan_counting_sort, run_counting_sort};
SL_DEFINE_SORTER(sl_radix_rows) = {plan_radix_sort, run_radix_sort};
