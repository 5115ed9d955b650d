/* Kernels that read keys: digit extraction, histograms, min/max and the sortedness test. */
#include "counting/kernels/keys.h"

#include "counting/kernels/tiles.h"

/* Several sequential streams give more read bandwidth than one. So a long key array is split into
 * contiguous lanes, and a batch interleaves their keys. */
enum { LANE_COUNT = 8, MIN_LANE_LENGTH = 1024, LANE_PREFETCH_BYTES = 512 };

/* Calls `function` with a constant key size, and a constant stride if the keys are contiguous. */
#define DISPATCH_KEY_STRIDE(key_size, function, keys, ...)                                         \
    ((keys).stride == (key_size) ? function(key_size, key_size, keys, __VA_ARGS__)                 \
                                 : function(key_size, (keys).stride, keys, __VA_ARGS__))
#define DISPATCH_KEY_SIZE(function, keys, ...)                                                     \
    ((keys).bucket_map->key_size == 4   ? DISPATCH_KEY_STRIDE(4, function, keys, __VA_ARGS__)      \
     : (keys).bucket_map->key_size == 8 ? DISPATCH_KEY_STRIDE(8, function, keys, __VA_ARGS__)      \
     : (keys).bucket_map->key_size == 2 ? DISPATCH_KEY_STRIDE(2, function, keys, __VA_ARGS__)      \
                                        : DISPATCH_KEY_STRIDE(1, function, keys, __VA_ARGS__))

SL_INLINE uint32_t compute_digit(unsigned key_size, const sl_bucket_map *bucket_map, sl_digit digit,
                                 const char *key) {
    const uint64_t bits = sl_load_key_bits(key, key_size);
    return key_size < 8
               ? sl_compute_digit_32(bucket_map, digit, (uint32_t)bits)
               : (uint32_t)((sl_map_bits_to_bucket(bucket_map, bits) - digit.min_bucket_index) >>
                            digit.shift);
}

SL_INLINE void compute_digits_sized(unsigned key_size, size_t stride, sl_key_view keys,
                                    size_t count, sl_digit digit, uint32_t *restrict digits) {
    const sl_bucket_map bucket_map = *keys.bucket_map;
    for (size_t i = 0; i < count; i++)
        digits[i] = compute_digit(key_size, &bucket_map, digit, keys.data + i * stride);
}

static void compute_digits(const sl_key_view *keys, size_t count, sl_digit digit,
                           uint32_t *digits) {
    DISPATCH_KEY_SIZE(compute_digits_sized, *keys, count, digit, digits);
}

/* digits[i] is the digit of key i / LANE_COUNT of lane i % LANE_COUNT. */
SL_INLINE void compute_lane_digits(unsigned key_size, size_t stride, sl_key_view keys,
                                   uint64_t lane_length, sl_digit digit,
                                   uint32_t *restrict digits) {
    const sl_bucket_map bucket_map = *keys.bucket_map;
    const size_t prefetch_distance = sl_round_up(LANE_PREFETCH_BYTES, stride);
    for (size_t group_start = 0; group_start < SL_BATCH_SIZE; group_start += LANE_COUNT)
        SL_FOR_EACH_IN_GROUP(i, LANE_COUNT) {
            const char *key = keys.data + (i * lane_length + group_start / LANE_COUNT) * stride;
            __builtin_prefetch(key + prefetch_distance);
            digits[group_start + i] = key_size < 8
                                          ? (uint32_t)sl_load_key_bits(key, key_size)
                                          : compute_digit(key_size, &bucket_map, digit, key);
        }
    for (size_t i = 0; key_size < 8 && i < SL_BATCH_SIZE; i++)
        digits[i] = sl_compute_digit_32(&bucket_map, digit, digits[i]);
}

/* Reads keys in batches: first the interleaved lanes, then the remainder in order. */
typedef struct key_reader {
    sl_key_view keys;
    sl_digit digit;
    uint64_t count, lane_length, read_count;
} key_reader;

static key_reader create_key_reader(sl_key_view keys, uint64_t count, sl_digit digit) {
    key_reader reader = {keys, digit, count, 0, 0};
    /* An odd batch count maps the lanes to different cache sets. Keys with a small stride are
     * faster to load as vectors, without lanes. */
    if (keys.stride >= 16 && count >= (uint64_t)LANE_COUNT * MIN_LANE_LENGTH)
        reader.lane_length = ((count / SL_BATCH_SIZE - 1) | 1) * (SL_BATCH_SIZE / LANE_COUNT);
    return reader;
}

SL_INLINE bool is_reading_lanes(const key_reader *reader) {
    return reader->read_count < LANE_COUNT * reader->lane_length;
}

/* Returns the batch size, or 0 at the end. */
static size_t read_batch(key_reader *reader, uint32_t *digits) {
    const size_t batch_size = sl_min(SL_BATCH_SIZE, reader->count - reader->read_count);
    sl_key_view keys = reader->keys;
    if (is_reading_lanes(reader)) {
        keys.data += reader->read_count / LANE_COUNT * keys.stride;
        DISPATCH_KEY_SIZE(compute_lane_digits, keys, reader->lane_length, reader->digit, digits);
    } else {
        keys.data += reader->read_count * keys.stride;
        compute_digits(&keys, batch_size, reader->digit, digits);
    }
    reader->read_count += batch_size;
    return batch_size;
}

SL_INLINE void count_group(size_t group_size, size_t index, const uint32_t *digits,
                           uint64_t *histogram) {
    uint32_t group_digits[SL_GROUP_SIZE];
    SL_FOR_EACH_IN_GROUP(i, group_size)
        group_digits[i] = digits[index + i];
    SL_FOR_EACH_IN_GROUP(i, group_size)
        histogram[group_digits[i]]++;
}

SL_INLINE void count_tile(const uint32_t *digits, uint32_t bucket_count, uint64_t *histogram) {
    if (bucket_count <= SL_MAX_ISA_MATCH_MASK_BUCKETS) {
        const sl_tile tile = sl_pack_tile(digits);
        for (uint32_t bucket = 0; bucket < bucket_count; bucket++)
            histogram[bucket] +=
                (uint64_t)__builtin_popcountll(sl_compute_match_mask(&tile, bucket));
        return;
    }
    const uint64_t run_end_mask = sl_find_run_ends(digits);
    uint64_t run_start = 0;
    SL_FOR_EACH_BIT(run_last, run_end_mask) {
        histogram[digits[run_last]] += run_last + 1 - run_start;
        run_start = run_last + 1;
    }
    if (!run_end_mask)
        SL_PROCESS_IN_GROUPS(count_group, SL_GROUP_SIZE, SL_TILE_SIZE, digits, histogram);
}

static void accumulate_histogram(sl_key_view keys, uint64_t count, sl_digit digit,
                                 uint64_t *histogram) {
    key_reader reader = create_key_reader(keys, count, digit);
    _Alignas(SL_VECTOR_BYTES) uint32_t digits[SL_BATCH_SIZE + 1];
    digits[SL_TILE_SIZE] = digits[SL_BATCH_SIZE] = 0;
    for (size_t batch_size; (batch_size = read_batch(&reader, digits));) {
        size_t index = 0;
        for (; index + SL_TILE_SIZE <= batch_size; index += SL_TILE_SIZE)
            count_tile(digits + index, digit.bucket_count, histogram);
        SL_PROCESS_IN_GROUPS(count_group, SL_GROUP_SIZE, batch_size - index, digits + index,
                             histogram);
    }
}

/* The bucket index of an 8-byte key does not fit in a 32-bit digit. */
SL_INLINE uint64_t get_bucket_index_64(sl_key_view keys, uint64_t index) {
    return sl_map_bits_to_bucket(keys.bucket_map,
                                 sl_load_key_bits(keys.data + index * keys.stride, 8));
}

static void find_min_max(sl_key_view keys, uint64_t count, uint64_t *min_index,
                         uint64_t *max_index) {
    if (keys.bucket_map->key_size == 8) {
        uint64_t low = UINT64_MAX, high = 0;
        for (uint64_t i = 0; i < count; i++) {
            low = sl_min(low, get_bucket_index_64(keys, i));
            high = sl_max(high, get_bucket_index_64(keys, i));
        }
        *min_index = low;
        *max_index = high;
        return;
    }
    key_reader reader = create_key_reader(keys, count, (sl_digit){0});
    uint32_t bucket_indices[SL_BATCH_SIZE], low = UINT32_MAX, high = 0;
    for (size_t batch_size; (batch_size = read_batch(&reader, bucket_indices));)
        for (size_t i = 0; i < batch_size; i++) {
            low = bucket_indices[i] < low ? bucket_indices[i] : low;
            high = bucket_indices[i] > high ? bucket_indices[i] : high;
        }
    *min_index = low;
    *max_index = high;
}

static bool is_sorted(sl_key_view keys, uint64_t count) {
    if (keys.bucket_map->key_size == 8) {
        for (uint64_t i = 1; i < count; i++)
            if (get_bucket_index_64(keys, i - 1) > get_bucket_index_64(keys, i))
                return false;
        return true;
    }
    key_reader reader = create_key_reader(keys, count, (sl_digit){0});
    for (uint64_t lane = 1; reader.lane_length && lane < LANE_COUNT; lane++) {
        const char *key = keys.data + lane * reader.lane_length * keys.stride;
        if (sl_map_key_to_bucket(keys.bucket_map, key - keys.stride) >
            sl_map_key_to_bucket(keys.bucket_map, key))
            return false;
    }
    /* The last LANE_COUNT bucket indices of the previous batch, then the current batch. */
    uint32_t window[LANE_COUNT + SL_BATCH_SIZE] = {0};
    uint32_t *bucket_indices = window + LANE_COUNT;
    while (reader.read_count < count) {
        const uint32_t *predecessors =
            bucket_indices - (is_reading_lanes(&reader) ? LANE_COUNT : 1);
        const size_t batch_size = read_batch(&reader, bucket_indices);
        uint32_t descent_count = 0;
        for (size_t i = 0; i < batch_size; i++)
            descent_count += predecessors[i] > bucket_indices[i];
        if (descent_count)
            return false;
        memcpy(window, window + SL_BATCH_SIZE, LANE_COUNT * sizeof *window);
    }
    return true;
}

const sl_key_kernels SL_ISA_NAME(sl_key_kernels) = {compute_digits, accumulate_histogram,
                                                    find_min_max, is_sorted};
