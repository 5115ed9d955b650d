/* Thresholds of the CPU sorts. A gain is the time without a special case divided by the time with
 * it, for 56-byte records; benchmarks/sort_algorithms.c measures it. The machine is the Zen 5 of
 * docs/results.md unless stated. */
#pragma once

enum {
    /* Larger outputs exceed the cache, so non-temporal stores and sampling become faster. */
    SL_STREAMING_THRESHOLD_BYTES = 12 << 20,

    /* The write-combining buffers of one pass must fit in L2. A pass has 2^SL_DIGIT_BITS buckets,
     * plus one for out-of-range keys. */
    SL_DIGIT_BITS = 10,
    SL_MAX_PASS_BUCKETS = (1 << SL_DIGIT_BITS) + 1,
    SL_TOTAL_WRITE_BUFFER_BYTES = 128 << 10,
    SL_MIN_WRITE_BUFFER_BYTES = 256,
    SL_MAX_WRITE_BUFFER_BYTES = 2048,

    /* Larger records fill whole cache lines, and gain nothing from write combining. */
    SL_MAX_BUFFERED_RECORD_SIZE = 512,

    /* A match mask costs one vector comparison per bucket; with more buckets, counters in memory
     * are faster. A tile and its write-combining buffers must fit in L1. */
    SL_MAX_MATCH_MASK_BUCKETS = 17,
    SL_MAX_MATCH_MASK_RECORD_SIZE = 128,

    /* A match-mask pass has almost no setup per thread, so once the threads are awake it can give
     * each fewer than SL_MIN_BYTES_PER_THREAD. A record costs its size plus the overhead. */
    SL_MIN_MATCH_MASK_BYTES_PER_THREAD = 16 << 10,
    SL_RECORD_OVERHEAD_BYTES = 24,

    /* One unbuffered counting pass is faster than MSD radix sort while one output line per bucket
     * stays in cache. The limit is higher for separate keys, which MSD radix sort must also move.
     */
    SL_MAX_WIDE_PASS_BUCKETS = 1 << 14,
    SL_MAX_WIDE_PASS_BUCKETS_SEPARATE_KEYS = 1 << 16,

    /* The keys or key pairs that the two tests below sample. */
    SL_PROBE_COUNT = 64,

    /* Keys are skewed if this many probes share a leading digit. Those records' output lines stay
       in cache, whereas MSD radix sort needs an extra pass over them. Gain: 1.5 for 65536 keys
       with a Zipf distribution. */
    SL_MIN_SKEWED_PROBES = SL_PROBE_COUNT / 4,
    SL_MAX_SKEWED_BUCKETS = 1 << 16,

    /* Input is nearly sorted if few probes find adjacent records with distant keys. One counting
       pass then writes almost sequentially. Gain: 1.5 with 5% of the particles moved among 2^18
       cells. */
    SL_MAX_DISTANT_PROBES = SL_PROBE_COUNT / 8,
    SL_MAX_NEIGHBOR_DISTANCE = 64,

    /* Sampling saves one read of the records, so it helps only where a pass is memory-bound. Gain
       with 5 keys: 1.5, and 1.4 in place. */
    SL_MIN_SAMPLED_RECORD_SIZE = 16,

    /* A swap pass keeps one block of records per bucket in cache, so it has fewer buckets. */
    SL_IN_PLACE_DIGIT_BITS = 8,
    SL_MAX_IN_PLACE_BUCKETS = (1 << SL_IN_PLACE_DIGIT_BITS) + 1,

    /* With fewer records per bucket, a swap pass's setup costs more than a leaf sort. */
    SL_MIN_IN_PLACE_BUCKET_RECORDS = 64,

    /* In place, the scratch for redistribution and leaves is limited to the size of this many
     * records; the leaves of a larger input may use 1/SL_IN_PLACE_LEAF_DIVISOR of its size. */
    SL_IN_PLACE_SCRATCH_RECORDS = 3 << 17,
    SL_IN_PLACE_LEAF_DIVISOR = 100,

    /* With this many threads, moving misplaced records twice, through scratch, is faster than
       swapping them on fewer threads. Gain for 1e5 records with 200 keys: 1.25 on 4 Xeon cores,
       and 4.8 on 16. */
    SL_MIN_REDISTRIBUTE_THREADS = 4,

    /* Up to this count, one digit byte per record fits in L1, and a serial partition is faster than
       a swap pass. Gain with 5 keys: 1.9 for 1000 records, and 1.5 for 10000. */
    SL_MAX_PARTITION_RECORDS = 1 << 15,

    /* A leaf is sorted in cache. */
    SL_MAX_LEAF_BYTES = 2 << 20,
    SL_MAX_LEAF_RECORDS = 1 << 16,
};
