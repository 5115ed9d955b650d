/* Tuning parameters of the GPU record sort, measured on Hopper. The tests cross each threshold. */
#pragma once

enum {
    SL_GPU_TILE_THREADS = 256,

    /* Target size of a tile's records in shared memory. Six such blocks fit on a multiprocessor,
     * which hides the latency between each block's loads and stores. */
    SL_GPU_TILE_BYTES = 28 << 10,
    SL_GPU_MAX_TILE_RECORDS = 8 * SL_GPU_TILE_THREADS,

    /* Dynamic shared memory that a block can use without opting in: 48 KiB, less a reserve for the
     * static storage of its scans. */
    SL_GPU_STATIC_SHARED_BYTES = 1 << 10,
    SL_GPU_DEFAULT_SHARED_BYTES = (48 << 10) - SL_GPU_STATIC_SHARED_BYTES,

    /* Up to these counts, the O(n^2) rank sort is faster than one pass and than several passes,
     * respectively. */
    SL_GPU_MAX_RANK_SORT_RECORDS = 4096,
    SL_GPU_MAX_MULTI_DIGIT_RANK_SORT_RECORDS = 6144,

    /* A small input is split into about this many tiles, to occupy every multiprocessor. */
    SL_GPU_TARGET_TILE_COUNT = 264,

    /* A tile would hold too few larger records, so those use the indirect sort. */
    SL_GPU_MAX_TILED_RECORD_SIZE = 1024,

    /* Each thread of a block handles two buckets. */
    SL_GPU_MAX_TILE_BUCKETS = 2 * SL_GPU_TILE_THREADS,
    SL_GPU_TILE_DIGIT_BITS = 8,
    SL_GPU_PAIR_DIGIT_BITS = 9,

    /* If a tile's runs average at least this many units, one run occupies the whole block, and the
     * block scatters them one at a time. */
    SL_GPU_LONG_RUN_UNITS = 2 * SL_GPU_TILE_THREADS,

    /* An upsweep block computes the histograms of one group of tiles. It uses one warp per tile, or
     * four if there are few groups and a tile exceeds SL_GPU_LARGE_TILE_RECORDS. */
    SL_GPU_TILES_PER_GROUP = SL_GPU_TILE_THREADS / 32,
    SL_GPU_LARGE_TILE_RECORDS = 1024,

    /* Up to this value of tile_count * bucket_count, each block reduces all the tile histograms
     * itself, and the pass is one cooperative kernel. */
    SL_GPU_MAX_COOPERATIVE_COUNTERS = 4096,

    /* Below these input and record sizes, sampling and its extra launches cost more than reading
     * the records twice. */
    SL_GPU_MIN_SAMPLING_BYTES = 48 << 20,
    SL_GPU_MIN_SAMPLED_RECORD_SIZE = 16,

    /* Sampling requires count > this * bucket_count^3, which keeps the spill buffers below about
     * half of the input. The bound does not use the rounded sample margin, because the selection
     * must be monotonic in the count for a scratch size to cover every smaller count. */
    SL_GPU_MIN_SAMPLING_COUNT_FACTOR = 1448,

    /* Items per thread in the pair pass, by record count. Short runs cause partial sector writes,
     * so tiles are as large as the input allows. An odd value avoids bank conflicts between the
     * equal-length runs of a regular input. */
    SL_GPU_SMALL_PAIRS_PER_THREAD = 2,
    SL_GPU_MEDIUM_PAIRS_PER_THREAD = 7,
    SL_GPU_LARGE_PAIRS_PER_THREAD = 23,
    SL_GPU_LARGE_WIDE_PAIRS_PER_THREAD = 15, /* For keys of 8 bytes. */
    SL_GPU_MAX_SMALL_PAIR_COUNT = 300000,
    SL_GPU_MAX_MEDIUM_PAIR_COUNT = 5000000,

    /* With more keys than this and more than SL_GPU_MAX_MEDIUM_PAIR_COUNT records, the pair pass is
     * faster for a single digit too, because its larger tiles give longer runs. */
    SL_GPU_PAIR_PASS_BUCKET_THRESHOLD = 64,

    /* For multi-digit keys, the LSD radix sort is faster than the indirect sort if all its passes
     * together move at most this many bytes per record. */
    SL_GPU_MAX_RADIX_BYTES_PER_RECORD = 32,
};
