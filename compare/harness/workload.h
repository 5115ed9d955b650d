/* A workload: the input that every sorter in a comparison receives, and the fingerprint of a
 * correct output. */
#pragma once

#include "compare/harness/fingerprint.h"

typedef enum sl_distribution {
    SL_UNIFORM,
    SL_SKEWED, /* Zipf: the probability of the k-th key is proportional to 1/k. */
    SL_EQUAL,
    SL_SORTED,
    SL_NEARLY_SORTED, /* Sorted, except that 1% of the records have a random key. */
    SL_REVERSED,
    SL_ADVERSARIAL /* Defeats the bucket size estimate of sortlab's sampled sorts. */
} sl_distribution;

extern const char *const sl_distribution_names[]; /* NULL-terminated. */

/* The peers use 32-bit record counts, as the papers' programs do. */
#define SL_MAX_COMPARED_RECORDS ((uint64_t)INT32_MAX)

typedef struct sl_workload sl_workload;

struct sl_workload {
    uint64_t count;
    sl_record_layout layout;
    sortlab_key_type key_type;
    sortlab_key_range range;
    bool descending;
    sl_distribution distribution;
    uint64_t seed;

    /* Writes records [start, end) of input `variant`. NULL if the caller provides `input`. */
    void (*generate_records)(const sl_workload *workload, uint64_t variant, uint64_t start,
                             uint64_t end);
    bool regenerates_each_round; /* Each round uses a new input variant. */
    bool has_ids;                /* Bytes 4 to 7 of each record hold its input index. */

    const struct sortlab_network *network; /* Only in the row workload. */
    bool has_payload;                      /* See compare/rows/payload.h. */

    char *input;
    /* A separate array of the keys, mapped to start at 0. NULL if the key range exceeds 32 bits,
     * and in the number and row workloads. */
    uint32_t *bucket_indices;
    sl_fingerprint expected;
};

static inline size_t sl_get_workload_bytes(const sl_workload *workload) {
    return workload->count * workload->layout.size;
}

/* Returns the bucket index, in [0, key_count), that the workload's distribution assigns to record
 * `index`. A `key_count` of 0 means 2^64. */
SL_EXTERN uint64_t sl_generate_bucket_index(const sl_workload *workload, uint64_t variant,
                                            uint64_t key_count, uint64_t index);

/* Generates input number `variant`, unless the caller provides the input, then computes
 * bucket_indices and `expected`. Call sl_workload_release afterwards, also on failure. */
SL_EXTERN sortlab_status sl_workload_fill(sl_workload *workload, uint64_t variant,
                                          sortlab_error *error);
SL_EXTERN void sl_workload_release(sl_workload *workload);
