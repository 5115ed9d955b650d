/* Algorithm selection on both sides of each threshold, and every algorithm when forced. Each sort
 * is also checked against the reference. */
#include "counting/dispatch.h"

#include "counting/api.h"
#include "counting/sample.h"
#include "tests/counting/cpu_runner.h"
#include "tests/helpers/isa_levels.h"

#include <criterion/criterion.h>

enum sort_mode { STABLE, UNSTABLE, IN_PLACE };

static sort_case create_case(enum sort_mode mode, uint64_t count, size_t record_size,
                             uint64_t key_count, unsigned thread_count) {
    sort_case test = create_particle_case(count, record_size, key_count);
    test.operation = mode == IN_PLACE ? SORTLAB_SORT_IN_PLACE : SORTLAB_SORT;
    test.unstable = mode == UNSTABLE;
    test.thread_count = thread_count;
    test.has_caller_scratch = true;
    return test;
}

static sort_case create_streaming_case(enum sort_mode mode, size_t record_size,
                                       uint64_t key_count) {
    /* In place, enough threads to exclude the partition sort. */
    const unsigned thread_count = mode == IN_PLACE ? SL_MIN_REDISTRIBUTE_THREADS : 2;
    return create_case(mode, get_min_streaming_count(record_size), record_size, key_count,
                       thread_count);
}

static const char *get_selected_name(sort_case test) {
    return check_cpu_sort(test, (sl_sort_control){0}).algorithm->name;
}

#define EXPECT_SELECTED(test, expected_name)                                                       \
    do {                                                                                           \
        const char *actual_name = get_selected_name(test);                                         \
        cr_expect_str_eq(actual_name, expected_name);                                              \
    } while (0)

Test(dispatch, sorted_records_are_copied_but_permutation_is_sorted) {
    for (enum sort_mode mode = STABLE; mode <= IN_PLACE; mode++) {
        sort_case test = create_case(mode, 50000, 20, 300, 2);
        test.pattern = KEYS_SORTED;
        test.has_separate_keys = test.has_sorted_keys = mode != UNSTABLE;
        EXPECT_SELECTED(test, "presorted");
        test.operation = SORTLAB_PERMUTATION;
        EXPECT_SELECTED(test, "counting");
        test.count = 0;
        EXPECT_SELECTED(test, "presorted");
    }
}

Test(dispatch, wide_pass_requires_histograms_smaller_than_data) {
    EXPECT_SELECTED(create_case(STABLE, 100, 8, SL_MAX_PASS_BUCKETS - 1, 1), "counting");
    EXPECT_SELECTED(create_case(STABLE, 100, 8, SL_MAX_PASS_BUCKETS, 1), "msd-radix");
    /* One histogram of 2048 buckets has the size of 2048 records. */
    EXPECT_SELECTED(create_case(STABLE, 2048, 8, 2047, 1), "counting");
    EXPECT_SELECTED(create_case(STABLE, 2047, 8, 2047, 1), "msd-radix");
    /* One histogram is enough for a team of two threads, but not of three. */
    EXPECT_SELECTED(create_case(STABLE, 65536, 8, 65535, 2), "counting");
    EXPECT_SELECTED(create_case(STABLE, 65536, 8, 65535, 3), "msd-radix");
}

Test(dispatch, streaming_wide_pass_requires_cache_locality) {
    EXPECT_SELECTED(create_streaming_case(STABLE, 200, SL_MAX_WIDE_PASS_BUCKETS), "counting");
    sort_case test = create_streaming_case(STABLE, 200, SL_MAX_WIDE_PASS_BUCKETS + 1);
    EXPECT_SELECTED(test, "msd-radix");
    test.count--;
    EXPECT_SELECTED(test, "counting");
    for (uint64_t excess = 0; excess <= 1; excess++) {
        test = create_streaming_case(STABLE, 200, SL_MAX_WIDE_PASS_BUCKETS_SEPARATE_KEYS + excess);
        test.has_separate_keys = true;
        EXPECT_SELECTED(test, excess ? "msd-radix" : "counting");
        test = create_streaming_case(STABLE, 200, SL_MAX_SKEWED_BUCKETS + excess);
        test.pattern = KEYS_SKEWED;
        EXPECT_SELECTED(test, excess ? "msd-radix" : "counting");
    }
}

Test(dispatch, nearly_sorted_input_uses_one_pass) {
    sort_case test = create_streaming_case(STABLE, 200, 1 << 18);
    EXPECT_SELECTED(test, "msd-radix");
    test.pattern = KEYS_NEARLY_SORTED;
    EXPECT_SELECTED(test, "counting");
    test.thread_count = 4; /* Four histograms exceed half of the data. */
    EXPECT_SELECTED(test, "msd-radix");
}

Test(dispatch, sampling_requires_large_input_and_few_buckets) {
    for (enum sort_mode mode = UNSTABLE; mode <= IN_PLACE; mode++) {
        const char *sampled = mode == UNSTABLE ? "sampled-counting" : "sampled-american-flag";
        const char *exact = mode == UNSTABLE ? "counting" : "american-flag";
        EXPECT_SELECTED(create_streaming_case(mode, 32, SL_MAX_SAMPLED_BUCKETS - 1), sampled);
        EXPECT_SELECTED(create_streaming_case(mode, 32, SL_MAX_SAMPLED_BUCKETS), exact);
        EXPECT_SELECTED(create_streaming_case(mode, SL_MIN_SAMPLED_RECORD_SIZE, 2), sampled);
        EXPECT_SELECTED(create_streaming_case(mode, SL_MIN_SAMPLED_RECORD_SIZE - 1, 2), exact);
        EXPECT_SELECTED(create_streaming_case(mode, SL_MAX_BUFFERED_RECORD_SIZE + 1, 2), exact);
        sort_case test = create_streaming_case(mode, SL_MAX_BUFFERED_RECORD_SIZE, 2);
        EXPECT_SELECTED(test, sampled);
        test.has_separate_keys = true;
        EXPECT_SELECTED(test, exact);
        test.has_separate_keys = false;
        test.count--;
        EXPECT_SELECTED(test, exact);
    }
    EXPECT_SELECTED(create_streaming_case(STABLE, 200, 2), "counting");
}

Test(dispatch, sampled_counting_sort_requires_large_regions) {
    sort_case test = create_streaming_case(UNSTABLE, 200, 5);
    EXPECT_SELECTED(test, "sampled-counting");
    test.thread_count = 3;
    EXPECT_SELECTED(test, "counting");
}

Test(dispatch, failed_estimate_repeats_scatter) {
    sort_case test = create_streaming_case(UNSTABLE, 56, 5);
    cr_expect_not(check_cpu_sort(test, (sl_sort_control){0}).has_repeated_scatter);
    test.pattern = KEYS_SAMPLE_ADVERSARIAL;
    cr_expect(check_cpu_sort(test, (sl_sort_control){0}).has_repeated_scatter);
}

Test(dispatch, partition_requires_small_input_few_buckets_and_few_threads) {
    for (unsigned excess = 0; excess <= 1; excess++) {
        const char *expected = excess ? "american-flag" : "partition";
        EXPECT_SELECTED(create_case(IN_PLACE, SL_MAX_PARTITION_RECORDS + excess, 12, 5, 1),
                        expected);
        EXPECT_SELECTED(create_case(IN_PLACE, 5000, 12, SL_MAX_MATCH_MASK_BUCKETS - 1 + excess, 1),
                        expected);
        EXPECT_SELECTED(
            create_case(IN_PLACE, 30000, 56, 5, SL_MIN_REDISTRIBUTE_THREADS - 1 + excess),
            expected);
    }
}

Test(dispatch, in_place_radix_sort_handles_many_or_small_buckets) {
    for (uint64_t excess = 0; excess <= 1; excess++) {
        const char *expected = excess ? "in-place-radix" : "american-flag";
        EXPECT_SELECTED(create_case(IN_PLACE, 50000, 12, SL_MAX_IN_PLACE_BUCKETS - 1 + excess, 2),
                        expected);
        EXPECT_SELECTED(
            create_case(IN_PLACE, 41 * SL_MIN_IN_PLACE_BUCKET_RECORDS - excess, 12, 40, 1),
            expected);
    }
}

Test(dispatch, redistribution_requires_enough_threads_and_can_be_disabled) {
    for (uint64_t key_count = 5; key_count <= 200; key_count += 195) {
        sort_case test = create_case(IN_PLACE, 30000, 56, key_count, SL_MIN_REDISTRIBUTE_THREADS);
        cr_expect(check_cpu_sort(test, (sl_sort_control){0}).has_redistributed);
        cr_expect_not(check_cpu_sort(test, (sl_sort_control){.disable_redistribution = true})
                          .has_redistributed);
        test.thread_count--;
        cr_expect_not(check_cpu_sort(test, (sl_sort_control){0}).has_redistributed);
    }
}

Test(dispatch, forced_algorithms_match_reference_at_all_isa_levels) {
    uint64_t seed = 200000;
    for (int level = 0; select_isa_level(level); level++) {
        unsigned algorithm_mask =
            check_supported_algorithms(create_streaming_case(UNSTABLE, 104, 5));
        for (int i = 0; i < 200; i++) {
            sort_case test = create_random_case(seed++, 1 << 20);
            if (i % 2)
                test.operation = SORTLAB_SORT_IN_PLACE;
            algorithm_mask |= check_supported_algorithms(test);
        }
        for (unsigned i = 0; sl_algorithms[i]; i++)
            cr_expect(algorithm_mask >> i & 1, "%s never ran", sl_algorithms[i]->name);
    }
}

Test(dispatch, unsupported_forced_algorithm_is_rejected) {
    int32_t records[] = {2, 1};
    const sortlab_sort_spec spec = {2, sizeof *records, SORTLAB_KEY_I32};
    sl_sort_control control = {.algorithm = sl_algorithms[0]};
    cr_expect_eq(sl_run_sort(&spec, SORTLAB_SORT_IN_PLACE, records, records, 0, &control, NULL),
                 SORTLAB_INVALID);
    cr_expect_eq(records[0], 2);
}
