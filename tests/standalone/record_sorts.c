/* Checks every CPU sort algorithm without Criterion, which runs neither under ThreadSanitizer nor
 * in a cross build. A mismatch aborts. */
#include "counting/dispatch.h"
#include "tests/counting/cpu_runner.h"

#include <stdio.h>

static unsigned case_count, algorithm_mask;

static void check_case(sort_case test) {
    check_cpu_sort(test, (sl_sort_control){0});
    algorithm_mask |= check_supported_algorithms(test);
    case_count++;
}

static void check_both_operations(sort_case test) {
    check_case(test);
    test.operation = SORTLAB_SORT_IN_PLACE;
    check_case(test);
}

int main(void) {
    for (uint64_t seed = 0; seed < 100; seed++)
        check_both_operations(create_random_case(seed, 2 << 20));

    /* Large enough for several threads, write-combining buffers, sampling and redistribution. */
    const uint64_t key_counts[] = {5, 200, 1 << 15};
    for (unsigned i = 0; i < SL_LENGTH(key_counts) * KEY_PATTERN_COUNT; i++) {
        sort_case test = create_particle_case(get_min_streaming_count(120), 120,
                                              key_counts[i / KEY_PATTERN_COUNT]);
        test.pattern = (key_pattern)(i % KEY_PATTERN_COUNT);
        test.thread_count = 2 + i % 3 * 3;
        test.has_separate_keys = test.has_sorted_keys = i % 4 == 3;
        test.unstable = true;
        check_both_operations(test);
    }

    unsigned failure_count = 0;
    for (unsigned i = 0; sl_algorithms[i]; i++)
        if (!(algorithm_mask >> i & 1)) {
            fprintf(stderr, "algorithm %s never ran\n", sl_algorithms[i]->name);
            failure_count++;
        }
    printf("%u passed, %u failed\n", case_count, failure_count);
    return failure_count > 0;
}
