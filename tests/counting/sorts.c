/* The CPU sorts against the reference, with the default algorithm selection. */
#include "counting/sample.h"
#include "tests/counting/cpu_runner.h"
#include "tests/helpers/isa_levels.h"

#include <criterion/criterion.h>
#include <omp.h>

static void check_default_sort(sort_case test) {
    check_cpu_sort(test, (sl_sort_control){0});
}

static void check_all_sort_modes(sort_case test) {
    check_default_sort(test);
    test.unstable = true;
    check_default_sort(test);
    test.operation = SORTLAB_SORT_IN_PLACE;
    check_default_sort(test);
}

Test(sorts, random_cases_match_reference_at_all_isa_levels) {
    uint64_t seed = 0;
    for (int level = 0; select_isa_level(level); level++)
        for (int i = 0; i < 900; i++) {
            sort_case test = create_random_case(seed++, 2 << 20);
            if (i % 3 == 0)
                test.operation = SORTLAB_SORT_IN_PLACE;
            check_default_sort(test);
        }
}

Test(sorts, random_streaming_cases_match_reference) {
    uint64_t seed = 100000;
    for (int level = 0; select_isa_level(level); level++)
        for (int i = 0; i < 24; seed++) {
            sort_case test = create_random_case(seed, 1 << 20);
            if (test.record_size < 16 || test.operation == SORTLAB_PERMUTATION)
                continue;
            test.count += get_min_streaming_count(test.record_size);
            if (i++ % 3 == 0)
                test.operation = SORTLAB_SORT_IN_PLACE;
            check_default_sort(test);
        }
}

Test(sorts, streaming_small_records_and_indices_match_reference) {
    sort_case test = create_particle_case(get_min_streaming_count(8), 8, 5);
    check_default_sort(test);
    test = create_particle_case(get_min_streaming_count(8), 4, 70000);
    test.operation = SORTLAB_PERMUTATION;
    test.index_size = 8;
    check_default_sort(test);
}

Test(sorts, sampled_sorts_match_reference_for_all_patterns) {
    for (int pattern = 0; pattern < KEY_PATTERN_COUNT; pattern++) {
        sort_case test =
            create_particle_case(get_min_streaming_count(24) + (unsigned)pattern, 24, 5);
        test.pattern = (key_pattern)pattern;
        test.thread_count = 1 + (unsigned)pattern;
        test.outside_last = pattern % 2;
        test.out_of_range_period = pattern % 2 ? 1000 : 0;
        check_all_sort_modes(test);
    }
}

Test(sorts, large_key_ranges_match_reference_for_all_patterns) {
    for (int pattern = 0; pattern < KEY_PATTERN_COUNT; pattern++) {
        sort_case test = create_particle_case(get_min_streaming_count(104), 104,
                                              pattern % 2 ? 1 << 24 : 1 << 15);
        test.pattern = (key_pattern)pattern;
        test.has_offsets = pattern < 3;
        check_all_sort_modes(test);
    }
}

Test(sorts, output_matches_reference_across_bucket_thresholds) {
    const uint64_t limits[] = {SL_MAX_SAMPLED_BUCKETS, SL_MAX_MATCH_MASK_BUCKETS,
                               SL_MAX_IN_PLACE_BUCKETS, SL_MAX_PASS_BUCKETS,
                               SL_MAX_WIDE_PASS_BUCKETS + 1};
    for (size_t i = 0; i < SL_LENGTH(limits); i++)
        for (uint64_t key_count = limits[i] - 1; key_count <= limits[i]; key_count++)
            check_all_sort_modes(
                create_particle_case(get_min_streaming_count(200), 200, key_count));
}

Test(sorts, output_matches_reference_across_size_thresholds) {
    for (uint64_t excess = 0; excess <= 1; excess++) {
        check_all_sort_modes(
            create_particle_case(get_min_streaming_count(128) - 1 + excess, 128, 5));
        check_all_sort_modes(
            create_particle_case(50000, SL_MAX_MATCH_MASK_RECORD_SIZE + excess, 5));
        check_all_sort_modes(create_particle_case(
            get_min_streaming_count(SL_MAX_MATCH_MASK_RECORD_SIZE), SL_MAX_MATCH_MASK_RECORD_SIZE,
            SL_MAX_MATCH_MASK_BUCKETS - 1 + excess));
        check_all_sort_modes(create_particle_case(30000, SL_MAX_BUFFERED_RECORD_SIZE + excess, 5));
        check_all_sort_modes(
            create_particle_case(2 * SL_MIN_BYTES_PER_THREAD / 32 - 1 + excess, 32, 5));
        check_all_sort_modes(create_particle_case(
            2 * SL_MIN_BYTES_PER_THREAD / (8 + SL_RECORD_OVERHEAD_BYTES) - 1 + excess, 8, 5));
        sort_case leaf_case = create_particle_case(SL_MAX_LEAF_RECORDS + excess, 8, 1 << 30);
        leaf_case.thread_count = 1;
        check_all_sort_modes(leaf_case);
        sort_case partition_case = create_particle_case(SL_MAX_PARTITION_RECORDS + excess, 12, 5);
        partition_case.thread_count = 1;
        check_all_sort_modes(partition_case);
        check_all_sort_modes(
            create_particle_case(41 * SL_MIN_IN_PLACE_BUCKET_RECORDS - excess, 12, 40));
    }
}

/* From inputs that fit in the redistribution scratch to inputs that need a swap pass first. */
Test(sorts, in_place_sort_matches_reference_at_high_thread_counts) {
    for (uint64_t seed = 0; seed < 3 * KEY_PATTERN_COUNT; seed++) {
        const uint64_t counts[] = {30001, 170003, 600007};
        sort_case test = create_particle_case(counts[seed / KEY_PATTERN_COUNT], seed % 4 ? 21 : 136,
                                              seed % 3 ? 200 : 70000);
        test.operation = SORTLAB_SORT_IN_PLACE;
        test.pattern = (key_pattern)(seed % KEY_PATTERN_COUNT);
        test.thread_count = seed % 5 ? 16 : SL_MIN_REDISTRIBUTE_THREADS - seed % 2;
        test.has_separate_keys = test.has_sorted_keys = seed % 2;
        test.outside_last = true;
        test.out_of_range_period = seed % 7 * 50;
        check_default_sort(test);
    }
}

Test(sorts, small_record_counts_match_reference) {
    for (uint64_t count = 0; count < 300; count++) {
        check_all_sort_modes(create_particle_case(count, 20, 5));
        check_all_sort_modes(create_particle_case(count, 20, 1 << 30));
    }
}

/* The match-mask, run and counter scatters are each specialized for every move width. */
Test(sorts, tile_scatter_paths_match_reference_at_all_isa_levels) {
    const size_t sizes[] = {4, 7, 8, 12, 20, 56, 104, 130};
    const uint64_t key_counts[] = {2, 5, SL_MAX_MATCH_MASK_BUCKETS - 1, SL_MAX_MATCH_MASK_BUCKETS,
                                   300};
    for (int level = 0; select_isa_level(level); level++)
        for (size_t s = 0; s < SL_LENGTH(sizes); s++)
            for (size_t k = 0; k < SL_LENGTH(key_counts); k++) {
                sort_case test = create_particle_case(5000 + 17 * k, sizes[s], key_counts[k]);
                test.has_separate_keys = test.has_sorted_keys = (s + k) % 2;
                check_all_sort_modes(test);
                test.pattern = KEYS_NEARLY_SORTED;
                check_all_sort_modes(test);
            }
}

Test(sorts, buffered_run_scatter_matches_reference) {
    sort_case test = create_particle_case(get_min_streaming_count(200), 200, 300);
    test.pattern = KEYS_NEARLY_SORTED;
    test.has_separate_keys = test.has_sorted_keys = true;
    check_default_sort(test);
}

Test(sorts, max_record_size_matches_reference) {
    check_all_sort_modes(create_particle_case(14, SORTLAB_MAX_RECORD_SIZE, 3));
    check_all_sort_modes(create_particle_case(14, SORTLAB_MAX_RECORD_SIZE, 1 << 30));
}

Test(sorts, max_bucket_count_matches_reference) {
    const sort_case test = create_particle_case(100000, 32, SORTLAB_MAX_BUCKETS);
    check_default_sort(test);
}

Test(sorts, sort_matches_reference_inside_parallel_region) {
#pragma omp parallel for num_threads(3)
    for (unsigned i = 0; i < 3; i++) {
        sort_case test = create_particle_case(get_min_streaming_count(104), 104, i ? 5 : 1 << 20);
        test.thread_count = 4;
        check_all_sort_modes(test);
    }
}
