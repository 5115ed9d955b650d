/* The GPU record sort's algorithm selection and scratch sizes. These tests need no GPU. */
#include <criterion/criterion.h>

#if SL_HAVE_CUDA

#include "counting/sample.h"
#include "gpu/counting/dispatch.h"
#include "gpu/counting/tuning.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* The parameters of a sort that affect dispatch. */
typedef struct dispatch_case {
    uint64_t count;
    size_t record_size;
    uint64_t key_count; /* The range is [0, key_count - 1]; 0 means no range. */
    unsigned key_size;  /* 0 means 4. */
    size_t index_size;  /* Not 0 for a permutation. */
    bool unstable, has_separate_keys, has_sorted_keys;
    unsigned record_misalignment, key_misalignment;
} dispatch_case;

typedef struct case_description {
    char text[256];
} case_description;

static case_description describe_case(dispatch_case test) {
    case_description description;
    snprintf(description.text, sizeof description.text,
             "count %" PRIu64 ", record_size %zu, key_count %" PRIu64 ", key_size %u, "
             "index_size %zu, unstable %d, has_separate_keys %d",
             test.count, test.record_size, test.key_count, test.key_size, test.index_size,
             test.unstable, test.has_separate_keys);
    return description;
}

static sortlab_operation get_operation(dispatch_case test) {
    return test.index_size ? SORTLAB_PERMUTATION : SORTLAB_SORT;
}

/* Dispatch never dereferences a buffer, so disjoint address ranges replace real allocations. */
static void *make_address(unsigned buffer_index, unsigned misalignment) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    return (void *)(((uintptr_t)(buffer_index + 1) << 56) + misalignment);
}

/* The spec points to `range`. */
static sortlab_sort_spec make_spec(dispatch_case test, sortlab_key_range *range) {
    *range = (sortlab_key_range){0, (int64_t)test.key_count - 1};
    return (sortlab_sort_spec){
        .count = test.count,
        .record_size = test.record_size,
        .key_type = sl_get_unsigned_key_type(test.key_size ? test.key_size : 4),
        .keys = test.has_separate_keys ? make_address(0, test.key_misalignment) : NULL,
        .sorted_keys = test.has_sorted_keys ? make_address(1, 0) : NULL,
        .range = test.key_count ? range : NULL,
        .unstable = test.unstable};
}

/* The helpers branch before they assert, because each Criterion assertion sends a message. */
static sl_request make_request(dispatch_case test) {
    sortlab_key_range range;
    const sortlab_sort_spec spec = make_spec(test, &range);
    sl_request request;
    sortlab_error error;
    if (sl_init_request(&request, &spec, get_operation(test),
                        make_address(2, test.record_misalignment), make_address(3, 0),
                        test.index_size, &error) != SORTLAB_OK)
        cr_assert_fail("%s: %s", describe_case(test).text, error.message);
    return request;
}

static sl_gpu_algorithm select_algorithm(dispatch_case test) {
    const sl_request request = make_request(test);
    return sl_gpu_select_algorithm(&request);
}

#define EXPECT_ALGORITHM(expected, ...)                                                            \
    do {                                                                                           \
        const dispatch_case test_ = {__VA_ARGS__};                                                 \
        cr_expect_eq(select_algorithm(test_), expected, "%s: algorithm %d; expected " #expected,   \
                     describe_case(test_).text, select_algorithm(test_));                          \
    } while (0)

/* The out-of-range bucket is one of the tile's buckets. */
enum { MAX_SINGLE_DIGIT_KEYS = SL_GPU_MAX_TILE_BUCKETS - 1, MEDIUM_COUNT = 100000 };

Test(algorithm_selection, large_records_select_indirect_sort) {
    const size_t max_size = SL_GPU_MAX_TILED_RECORD_SIZE;
    EXPECT_ALGORITHM(SL_GPU_SINGLE_PASS, MEDIUM_COUNT, max_size, 5);
    EXPECT_ALGORITHM(SL_GPU_INDIRECT_SORT, MEDIUM_COUNT, max_size + 1, 5);
    EXPECT_ALGORITHM(SL_GPU_RANK_SORT, 1, max_size, 5);
    EXPECT_ALGORITHM(SL_GPU_INDIRECT_SORT, 1, max_size + 1, 5);
    /* A permutation depends on the key stride. */
    EXPECT_ALGORITHM(SL_GPU_SINGLE_PASS, MEDIUM_COUNT, max_size, 5, .index_size = 4);
    EXPECT_ALGORITHM(SL_GPU_INDIRECT_SORT, MEDIUM_COUNT, max_size + 1, 5, .index_size = 4);
    EXPECT_ALGORITHM(SL_GPU_SINGLE_PASS, MEDIUM_COUNT, max_size + 1, 5, .index_size = 4,
                     .has_separate_keys = true);
}

Test(algorithm_selection, small_counts_select_rank_sort) {
    uint64_t max_count = SL_GPU_MAX_RANK_SORT_RECORDS;
    EXPECT_ALGORITHM(SL_GPU_RANK_SORT, max_count, 56, MAX_SINGLE_DIGIT_KEYS);
    EXPECT_ALGORITHM(SL_GPU_SINGLE_PASS, max_count + 1, 56, MAX_SINGLE_DIGIT_KEYS);
    max_count = SL_GPU_MAX_MULTI_DIGIT_RANK_SORT_RECORDS;
    EXPECT_ALGORITHM(SL_GPU_RANK_SORT, max_count, 56, MAX_SINGLE_DIGIT_KEYS + 1);
    EXPECT_ALGORITHM(SL_GPU_INDIRECT_SORT, max_count + 1, 56, MAX_SINGLE_DIGIT_KEYS + 1);
}

Test(algorithm_selection, single_pass_is_limited_by_tile_bucket_count) {
    EXPECT_ALGORITHM(SL_GPU_SINGLE_PASS, MEDIUM_COUNT, 8, MAX_SINGLE_DIGIT_KEYS);
    EXPECT_ALGORITHM(SL_GPU_PAIR_SORT, MEDIUM_COUNT, 8, MAX_SINGLE_DIGIT_KEYS + 1);
    EXPECT_ALGORITHM(SL_GPU_SINGLE_PASS, MEDIUM_COUNT, 8, .key_size = 1);
    EXPECT_ALGORITHM(SL_GPU_PAIR_SORT, MEDIUM_COUNT, 8, .key_size = 2);
}

Test(algorithm_selection, many_short_runs_select_pair_sort_for_single_digit) {
    const uint64_t count = SL_GPU_MAX_MEDIUM_PAIR_COUNT + 1,
                   key_count = SL_GPU_PAIR_PASS_BUCKET_THRESHOLD + 1;
    EXPECT_ALGORITHM(SL_GPU_PAIR_SORT, count, 8, key_count);
    EXPECT_ALGORITHM(SL_GPU_SINGLE_PASS, count - 1, 8, key_count);
    EXPECT_ALGORITHM(SL_GPU_SINGLE_PASS, count, 8, key_count - 1);
    EXPECT_ALGORITHM(SL_GPU_SINGLE_PASS, count, 12, key_count);
}

Test(algorithm_selection, pair_sort_requires_aligned_elements_of_4_or_8_bytes) {
    EXPECT_ALGORITHM(SL_GPU_PAIR_SORT, MEDIUM_COUNT, 4, 1000);
    EXPECT_ALGORITHM(SL_GPU_LSD_RADIX, MEDIUM_COUNT, 6, 1000);
    EXPECT_ALGORITHM(SL_GPU_PAIR_SORT, MEDIUM_COUNT, 8, 1000);
    EXPECT_ALGORITHM(SL_GPU_LSD_RADIX, MEDIUM_COUNT, 8, 1000, .record_misalignment = 4);
    EXPECT_ALGORITHM(SL_GPU_PAIR_SORT, MEDIUM_COUNT, 56, 1000, .index_size = 8);
    /* Misaligned keys matter only if the sorted keys are requested. */
    EXPECT_ALGORITHM(SL_GPU_PAIR_SORT, MEDIUM_COUNT, 4, 1000, .has_separate_keys = true,
                     .key_misalignment = 1);
    EXPECT_ALGORITHM(SL_GPU_PAIR_SORT, MEDIUM_COUNT, 4, 1000, .has_separate_keys = true,
                     .has_sorted_keys = true);
    EXPECT_ALGORITHM(SL_GPU_LSD_RADIX, MEDIUM_COUNT, 4, 1000, .has_separate_keys = true,
                     .has_sorted_keys = true, .key_misalignment = 1);
    EXPECT_ALGORITHM(SL_GPU_INDIRECT_SORT, MEDIUM_COUNT, 4, 1000, .index_size = 4,
                     .has_separate_keys = true, .has_sorted_keys = true, .key_misalignment = 1);
}

Test(algorithm_selection, lsd_radix_is_limited_by_bytes_moved_per_record) {
    const uint64_t max_two_digit_keys = 1 << 2 * SL_GPU_TILE_DIGIT_BITS;
    const size_t max_size = SL_GPU_MAX_RADIX_BYTES_PER_RECORD / 2, key_size = 4;
    EXPECT_ALGORITHM(SL_GPU_LSD_RADIX, MEDIUM_COUNT, max_size, max_two_digit_keys);
    EXPECT_ALGORITHM(SL_GPU_INDIRECT_SORT, MEDIUM_COUNT, max_size + 1, max_two_digit_keys);
    EXPECT_ALGORITHM(SL_GPU_INDIRECT_SORT, MEDIUM_COUNT, max_size, max_two_digit_keys + 1);
    /* A separate key counts twice. The misalignment excludes the pair sort. */
    EXPECT_ALGORITHM(SL_GPU_LSD_RADIX, MEDIUM_COUNT, max_size - 2 * key_size, max_two_digit_keys,
                     .has_separate_keys = true, .record_misalignment = 1);
    EXPECT_ALGORITHM(SL_GPU_INDIRECT_SORT, MEDIUM_COUNT, max_size - 2 * key_size + 1,
                     max_two_digit_keys, .has_separate_keys = true, .record_misalignment = 1);
}

Test(algorithm_selection, counts_above_32_bits_move_whole_records) {
    const uint64_t max_count = UINT32_MAX;
    EXPECT_ALGORITHM(SL_GPU_PAIR_SORT, max_count, 8, 100);
    EXPECT_ALGORITHM(SL_GPU_SINGLE_PASS, max_count + 1, 8, 100);
    EXPECT_ALGORITHM(SL_GPU_PAIR_SORT, max_count, 8, 1000);
    EXPECT_ALGORITHM(SL_GPU_LSD_RADIX, max_count + 1, 8, 1000);
    EXPECT_ALGORITHM(SL_GPU_INDIRECT_SORT, max_count, 56, 1000);
    EXPECT_ALGORITHM(SL_GPU_LSD_RADIX, max_count + 1, 56, 1000);
    EXPECT_ALGORITHM(SL_GPU_SAMPLED_PASS, max_count + 1, 56, 5, .unstable = true);
}

Test(algorithm_selection, large_unstable_sorts_select_sampled_pass) {
    const uint64_t min_count = SL_GPU_MIN_SAMPLING_BYTES / 64 + 1, large_count = 20000000;
    EXPECT_ALGORITHM(SL_GPU_SAMPLED_PASS, min_count, 64, 5, .unstable = true);
    EXPECT_ALGORITHM(SL_GPU_SINGLE_PASS, min_count - 1, 64, 5, .unstable = true);
    EXPECT_ALGORITHM(SL_GPU_SINGLE_PASS, min_count, 64, 5);
    EXPECT_ALGORITHM(SL_GPU_SINGLE_PASS, min_count, 64, 5, .unstable = true,
                     .has_separate_keys = true);
    const size_t min_size = SL_GPU_MIN_SAMPLED_RECORD_SIZE;
    EXPECT_ALGORITHM(SL_GPU_SAMPLED_PASS, large_count, min_size, 5, .unstable = true);
    EXPECT_ALGORITHM(SL_GPU_SINGLE_PASS, large_count, min_size - 1, 5, .unstable = true);
    const uint64_t max_key_count = SL_MAX_SAMPLED_BUCKETS - 1;
    EXPECT_ALGORITHM(SL_GPU_SAMPLED_PASS, large_count, 64, max_key_count, .unstable = true);
    EXPECT_ALGORITHM(SL_GPU_SINGLE_PASS, large_count, 64, max_key_count + 1, .unstable = true);
}

Test(algorithm_selection, sampled_pass_requires_more_records_for_more_buckets) {
    for (uint64_t bucket_count = 5; bucket_count <= SL_MAX_SAMPLED_BUCKETS; bucket_count++) {
        const uint64_t min_count =
            SL_GPU_MIN_SAMPLING_COUNT_FACTOR * bucket_count * bucket_count * bucket_count + 1;
        EXPECT_ALGORITHM(SL_GPU_SAMPLED_PASS, min_count, 512, bucket_count - 1, .unstable = true);
        EXPECT_ALGORITHM(SL_GPU_SINGLE_PASS, min_count - 1, 512, bucket_count - 1,
                         .unstable = true);
    }
}

/* The size that sortlab_gpu_scratch_size tells a caller to allocate. */
static size_t query_scratch_size(dispatch_case test) {
    sortlab_key_range range;
    const sortlab_sort_spec spec = make_spec(test, &range);
    size_t scratch_size = 0;
    sortlab_error error;
    if (sortlab_gpu_scratch_size(&spec, get_operation(test), &scratch_size, &error) != SORTLAB_OK)
        cr_assert_fail("%s: %s", describe_case(test).text, error.message);
    return scratch_size;
}

/* The size below which a sort rejects its scratch. */
static size_t compute_required_scratch_size(dispatch_case test) {
    const sl_request request = make_request(test);
    size_t scratch_size = 0;
    sortlab_error error;
    if (sl_gpu_compute_scratch_size(&request, &scratch_size, &error) != SORTLAB_OK)
        cr_assert_fail("%s: %s", describe_case(test).text, error.message);
    return scratch_size;
}

/* Checks that the size for test.count covers that count, with every buffer alignment, and the
 * smaller counts whose maximum requirement is in `max_required_size`. Updates that maximum. */
static void check_scratch_size(dispatch_case test, size_t *max_required_size) {
    for (unsigned variant = 0; variant < 4; variant++) {
        test.record_misalignment = variant % 2;
        test.key_misalignment = variant / 2;
        *max_required_size = sl_max(*max_required_size, compute_required_scratch_size(test));
    }
    if (query_scratch_size(test) < *max_required_size)
        cr_assert_fail("%s: scratch size %zu; this count or a smaller one requires %zu",
                       describe_case(test).text, query_scratch_size(test), *max_required_size);
}

/* Calls `check_case` for each combination of record size, key type, key range and operation. */
static void check_all_cases(void (*check_case)(dispatch_case)) {
    static const size_t record_sizes[] = {1, 4, 8, 10, 16, 17, 56, 104, 1024, 1025};
    static const uint64_t key_counts[] = {0, 1, 5, 16, 65, 255, 511, 512, 1 << 16, 1 << 20};
    for (size_t i = 0; i < SL_LENGTH(record_sizes) * SL_LENGTH(key_counts); i++)
        for (unsigned key_size = 1; key_size <= 8; key_size *= 2) {
            const dispatch_case base_case = {.record_size = record_sizes[i / SL_LENGTH(key_counts)],
                                             .key_count = key_counts[i % SL_LENGTH(key_counts)],
                                             .key_size = key_size};
            if (key_size < 4 && base_case.key_count > 1U << 8 * key_size)
                continue;
            for (unsigned variant = 0; variant < 12; variant++) {
                dispatch_case test = base_case;
                test.index_size = variant / 4 * 4;
                test.unstable = variant % 4 == 1;
                test.has_separate_keys = variant % 4 >= 2;
                test.has_sorted_keys = variant % 4 == 3;
                if (test.has_separate_keys || key_size <= test.record_size)
                    check_case(test);
            }
        }
}

static void check_increasing_counts(dispatch_case test) {
    const uint64_t thresholds[] = {SL_GPU_MAX_RANK_SORT_RECORDS,
                                   SL_GPU_MAX_MULTI_DIGIT_RANK_SORT_RECORDS,
                                   SL_GPU_TARGET_TILE_COUNT * SL_GPU_TILE_THREADS,
                                   SL_GPU_MAX_SMALL_PAIR_COUNT,
                                   SL_GPU_MAX_MEDIUM_PAIR_COUNT,
                                   SL_GPU_MIN_SAMPLING_BYTES / test.record_size,
                                   UINT32_MAX};
    const uint64_t max_count =
        test.record_size > SL_GPU_MAX_TILED_RECORD_SIZE || test.index_size == 4
            ? UINT32_MAX
            : SORTLAB_MAX_RECORDS;
    size_t max_required_size = 0;
    /* A geometric sequence that also visits each threshold and the count after it. */
    for (test.count = 0; test.count <= max_count;) {
        check_scratch_size(test, &max_required_size);
        uint64_t next_count = test.count + test.count / 2 + 1;
        for (size_t i = 0; i < SL_LENGTH(thresholds); i++)
            if (thresholds[i] >= test.count)
                next_count = sl_min(next_count, sl_max(thresholds[i], test.count + 1));
        test.count = next_count;
    }
}

Test(scratch_size, suffices_for_smaller_counts_and_any_alignment) {
    check_all_cases(check_increasing_counts);
}

/* The sample margin is a step function of the count, so this test uses increments of 0.05%. */
Test(scratch_size, suffices_for_smaller_counts_near_sampling_threshold) {
    for (uint64_t key_count = 1; key_count < SL_MAX_SAMPLED_BUCKETS; key_count++) {
        dispatch_case test = {40000, SL_GPU_MAX_TILED_RECORD_SIZE, key_count, .unstable = true};
        size_t max_required_size = 0;
        cr_assert_eq(select_algorithm(test), SL_GPU_SINGLE_PASS);
        for (; test.count < 10000000; test.count += test.count / 2000)
            check_scratch_size(test, &max_required_size);
        cr_assert_eq(select_algorithm(test), SL_GPU_SAMPLED_PASS);
    }
}

/* An upper bound on the histograms: 3 bytes per tile and bucket, and 1 MiB for small inputs. */
static uint64_t compute_counter_limit(uint64_t count, uint64_t bucket_count,
                                      uint64_t min_tile_records) {
    return (1 << 20) + 3 * bucket_count * sl_divide_up(count, min_tile_records);
}

/* The limit that docs/record-sort.md states for a stable sort. */
static uint64_t compute_scratch_limit(dispatch_case test) {
    const uint64_t key_count = test.key_count || test.key_size > 1 ? test.key_count : 256;
    const bool is_single_digit = key_count && key_count <= MAX_SINGLE_DIGIT_KEYS;
    const uint64_t bucket_count = is_single_digit ? key_count + 1 : SL_GPU_MAX_TILE_BUCKETS;
    const uint64_t pair_counter_bytes = compute_counter_limit(
        test.count, bucket_count, SL_GPU_MEDIUM_PAIRS_PER_THREAD * SL_GPU_TILE_THREADS);
    if (test.record_size > SL_GPU_MAX_TILED_RECORD_SIZE)
        return pair_counter_bytes + test.count * (is_single_digit ? 6 : 24);
    if (!is_single_digit && test.count <= UINT32_MAX)
        return pair_counter_bytes + test.count * 24;
    const uint64_t element_size = sl_max(test.record_size, test.index_size);
    const uint64_t record_counter_bytes = compute_counter_limit(
        test.count, bucket_count, SL_GPU_TILE_BYTES / 2 / (element_size + 16));
    return record_counter_bytes +
           test.count * (is_single_digit ? 2 : sl_max(24, element_size + 2 * test.key_size));
}

static void check_scratch_limit(dispatch_case test) {
    static const uint64_t counts[] = {1000, 300000, 20000000, UINT32_MAX, 5000000000};
    const bool has_32_bit_count =
        test.record_size > SL_GPU_MAX_TILED_RECORD_SIZE || test.index_size == 4;
    for (size_t i = 0; !test.unstable && i < SL_LENGTH(counts) - has_32_bit_count; i++) {
        test.count = counts[i];
        if (query_scratch_size(test) > compute_scratch_limit(test))
            cr_assert_fail("%s: scratch size %zu; expected at most %" PRIu64,
                           describe_case(test).text, query_scratch_size(test),
                           compute_scratch_limit(test));
    }
}

Test(scratch_size, is_within_documented_limits) {
    check_all_cases(check_scratch_limit);
}

Test(scratch_size, unstable_sort_adds_about_one_eighth_of_input_size) {
    dispatch_case test = {20000000, 56, 5};
    const size_t stable_size = query_scratch_size(test), input_size = test.count * test.record_size;
    test.unstable = true;
    cr_expect_gt(query_scratch_size(test) - stable_size, input_size / 9);
    cr_expect_lt(query_scratch_size(test) - stable_size, input_size / 7);
}

Test(scratch_size, rejects_large_records_above_32_bit_count) {
    sortlab_sort_spec spec = {UINT32_MAX, SL_GPU_MAX_TILED_RECORD_SIZE + 1, SORTLAB_KEY_U8};
    size_t scratch_size = 0;
    sortlab_error error;
    cr_expect_eq(sortlab_gpu_scratch_size(&spec, SORTLAB_SORT, &scratch_size, &error), SORTLAB_OK);
    spec.count++;
    cr_assert_eq(sortlab_gpu_scratch_size(&spec, SORTLAB_SORT, &scratch_size, &error),
                 SORTLAB_TOO_LARGE);
    cr_expect(strstr(error.message, "count is 4294967296"), "%s", error.message);
}

#endif
