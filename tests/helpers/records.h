/* Record sort test cases, and their check against a reference sort, for both devices. */
#pragma once

#include "sortlab/records.h"

typedef enum key_pattern {
    KEYS_UNIFORM,
    KEYS_SKEWED,
    KEYS_EQUAL,
    KEYS_SORTED,
    KEYS_NEARLY_SORTED,
    KEYS_REVERSED,
    KEYS_SAMPLE_ADVERSARIAL, /* The sampled records have the first key, and no others do. */
    KEY_PATTERN_COUNT
} key_pattern;

typedef struct sort_case {
    uint64_t seed, count;
    size_t record_size, key_offset;
    sortlab_key_type key_type;
    sortlab_key_range range;
    key_pattern pattern;
    sortlab_operation operation;
    size_t index_size;
    size_t misalignment;          /* Of every byte buffer. */
    unsigned out_of_range_period; /* 0: every key is in the range. */
    unsigned thread_count;
    bool has_separate_keys, descending, unstable, outside_last, should_find_range,
        has_caller_scratch;
    bool has_offsets, has_sorted_keys;
} sort_case;

/* Runs the case's operation. Every buffer is on the host, and `out` is `in` for a sort in place. */
typedef sortlab_status sort_runner(const sort_case *test, const sortlab_sort_spec *spec, void *in,
                                   void *out, sortlab_error *error);

/* Records that start with an int32 key, in the range -1 to key_count - 2. */
sort_case create_particle_case(uint64_t count, size_t record_size, uint64_t key_count);

/* A random out-of-place sort or permutation, of at most `max_bytes` of records. */
sort_case create_random_case(uint64_t seed, uint64_t max_bytes);

/* Generates the input, runs the case and checks every output. Aborts with a message on a mismatch.
 */
void check_sort_case(const sort_case *test, sort_runner *run_sort);
