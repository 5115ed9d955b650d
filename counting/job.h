/* The state of one CPU sort: its request, kernels, threads and scratch. */
#pragma once

#include "counting/kernels/keys.h"
#include "counting/kernels/move.h"
#include "counting/kernels/partition.h"
#include "counting/kernels/scatter.h"
#include "counting/kernels/swap.h"
#include "counting/request.h"
#include "counting/tuning.h"
#include "support/thread_team.h"

#include <assert.h>

typedef struct sl_algorithm sl_algorithm;

/* Lets tests and benchmarks force and observe a sort's decisions. Zero is the default. */
typedef struct sl_sort_control {
    /* Input: the algorithm to force, or NULL. Output: the algorithm that ran. */
    const sl_algorithm *algorithm;
    bool disable_redistribution; /* Input. */
    bool has_redistributed;      /* Output: misplaced records moved through scratch. */
    bool has_repeated_scatter;   /* Output: the sampled counting sort discarded its estimate. */
} sl_sort_control;

typedef struct sl_job {
    sl_request request;
    sl_sort_control *control;
    const sl_key_kernels *key_kernels;
    const sl_scatter_kernels *scatter_kernels;
    const sl_move_kernels *move_kernels;
    sl_swap_kernel *swap_misplaced;
    sl_partition_kernel *partition_records;
    sl_thread_team thread_team;

    /* Set by the algorithm's allocate_scratch, as far as it needs them. */
    char *thread_scratch;
    size_t thread_scratch_bytes; /* Per thread. */
    size_t team_scratch_bytes;   /* All of `thread_scratch`, which redistribution uses as one. */
    uint64_t max_leaf_records;
    sl_columns alternate_buffer; /* The destination of every second radix pass. */
    char *temporary_keys;        /* Replaces `sorted_keys` when that is NULL. */
    uint8_t *dirty_blocks;       /* See sl_swap_pass. */
    char *region_ends;           /* See sampled_counting_sort.c. */
} sl_job;

/* A top-level sort algorithm. dispatch.c selects one. */
struct sl_algorithm {
    const char *name;
    /* Whether the algorithm can sort the job's request. Reads no data. */
    bool (*supports_job)(const sl_job *job);
    /* Sets the job's scratch fields. It is called again once the arena has memory. */
    void (*allocate_scratch)(sl_job *job, sl_arena *arena);
    /* Sorts, writes the offsets, and returns the number of out-of-range keys. */
    uint64_t (*sort_records)(const sl_job *job);
};

/* Selects the kernels and the threads for job->request. `max_threads` is spec->threads. */
void sl_init_job(sl_job *job, unsigned max_threads);

/* Selects the threads again, after the request's count or key range has changed. */
void sl_select_thread_count(sl_job *job);

/* Allocates `thread_bytes` for each thread, and at least `min_team_bytes` in total. */
void sl_allocate_thread_scratch(sl_job *job, sl_arena *arena, size_t thread_bytes,
                                size_t min_team_bytes);

static inline void *sl_get_thread_scratch(const sl_job *job, sl_thread_team thread_team,
                                          unsigned thread_index) {
    assert(thread_team.first_thread_index + thread_index < job->thread_team.thread_count);
    return job->thread_scratch +
           (thread_team.first_thread_index + thread_index) * job->thread_scratch_bytes;
}

static inline bool sl_is_in_place(const sl_job *job) {
    return job->request.operation == SORTLAB_SORT_IN_PLACE;
}

static inline size_t sl_get_data_bytes(const sl_job *job) {
    return job->request.count * job->request.element_size;
}

static inline bool sl_is_streaming(const sl_job *job) {
    return sl_get_data_bytes(job) > SL_STREAMING_THRESHOLD_BYTES;
}

/* Whether the key range, with its out-of-range bucket, has at most `max_buckets` buckets. */
static inline bool sl_fits_in_buckets(const sl_job *job, uint64_t max_buckets) {
    return job->request.bucket_map.out_of_range_index < max_buckets;
}

/* The number of buckets, limited to `max_buckets`. */
static inline uint32_t sl_get_bucket_count(const sl_job *job, uint32_t max_buckets) {
    return (uint32_t)sl_min(job->request.bucket_map.out_of_range_index, max_buckets - 1) + 1;
}

/* The element size of a buffer that can hold either records or separate keys. */
static inline size_t sl_get_max_element_size(const sl_job *job) {
    return sl_max(job->request.element_size, job->request.bucket_map.key_size);
}

static inline sl_key_view sl_get_key_view(const sl_job *job, const sl_columns *columns,
                                          uint64_t start) {
    return (sl_key_view){&job->request.bucket_map, columns->keys + start * columns->key_stride,
                         columns->key_stride};
}
