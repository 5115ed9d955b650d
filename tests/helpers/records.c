/* Input generation, and a reference sort: qsort by (bucket index, input index). */
#include "tests/helpers/records.h"

#include "counting/sample.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Aborts instead of using Criterion, so that the standalone test program can link this file. */
#define CHECK(condition, ...)                                                                      \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            fprintf(stderr, __VA_ARGS__);                                                          \
            fputc('\n', stderr);                                                                   \
            abort();                                                                               \
        }                                                                                          \
    } while (0)

enum { GUARD_SIZE = 64, GUARD_BYTE = 0xA5 };

typedef __int128 int128;

static size_t get_key_size(sortlab_key_type type) {
    return (size_t)1 << ((type - 1) / 2);
}

static int128 get_type_min(sortlab_key_type type) {
    return type % 2 ? -((int128)1 << (8 * get_key_size(type) - 1)) : 0;
}

static int128 get_type_max(sortlab_key_type type) {
    return get_type_min(type) + ((int128)1 << 8 * get_key_size(type)) - 1;
}

static int128 widen_key(sortlab_key_type type, int64_t key) {
    return type == SORTLAB_KEY_U64 ? (int128)(uint64_t)key : key;
}

sort_case create_particle_case(uint64_t count, size_t record_size, uint64_t key_count) {
    return (sort_case){.seed = count + key_count,
                       .count = count,
                       .record_size = record_size,
                       .key_type = SORTLAB_KEY_I32,
                       .range = {-1, (int64_t)key_count - 2},
                       .index_size = 4,
                       .has_offsets = key_count <= SORTLAB_MAX_BUCKETS};
}

sort_case create_random_case(uint64_t seed, uint64_t max_bytes) {
    uint64_t state = seed;
#define DRAW_RANDOM(bound) sl_scale_to_bound(sl_draw_random(&state), bound)
    static const size_t sizes[] = {1,  2,  3,  4,  5,  8,   12,  16,  17,  20,
                                   32, 33, 56, 64, 84, 104, 128, 129, 520, 1024};
    static const uint64_t spans[] = {0,   1,   4,   4,    8,    15,   16,    254,
                                     255, 256, 511, 1023, 1024, 5000, 65535, 1 << 20};
    sort_case test = {.seed = seed, .key_type = (sortlab_key_type)(1 + DRAW_RANDOM(8))};
    const size_t key_bytes = get_key_size(test.key_type);
    test.record_size = sizes[DRAW_RANDOM(SL_LENGTH(sizes))];
    test.has_separate_keys = test.record_size < key_bytes || DRAW_RANDOM(3) == 0;
    test.key_offset = test.has_separate_keys ? 0 : DRAW_RANDOM(test.record_size - key_bytes + 1);
    const uint64_t max_count = max_bytes / sl_max(test.record_size, 16);
    test.count = DRAW_RANDOM((max_count >> DRAW_RANDOM(sl_get_bit_length(max_count))) + 1);

    const uint64_t type_span =
        (uint64_t)(get_type_max(test.key_type) - get_type_min(test.key_type));
    const uint64_t span = sl_min(DRAW_RANDOM(4) ? spans[DRAW_RANDOM(SL_LENGTH(spans))]
                                                : type_span >> DRAW_RANDOM(3) * 3,
                                 type_span);
    const uint64_t max_shift = type_span - span,
                   shifts[] = {0, max_shift, max_shift / 2, DRAW_RANDOM(max_shift)};
    const int128 min = get_type_min(test.key_type) + shifts[DRAW_RANDOM(4)];
    test.range = (sortlab_key_range){(int64_t)min, (int64_t)(min + span)};

    test.pattern = DRAW_RANDOM(2) ? KEYS_UNIFORM : (key_pattern)DRAW_RANDOM(KEY_PATTERN_COUNT);
    test.operation = DRAW_RANDOM(4) ? SORTLAB_SORT : SORTLAB_PERMUTATION;
    test.index_size = DRAW_RANDOM(2) ? 4 : 8;
    test.misalignment = DRAW_RANDOM(2) ? 0 : DRAW_RANDOM(32);
    test.thread_count = (unsigned)DRAW_RANDOM(6);
    test.descending = DRAW_RANDOM(2);
    test.unstable = DRAW_RANDOM(4) == 0;
    test.has_caller_scratch = DRAW_RANDOM(2);
    test.should_find_range = DRAW_RANDOM(5) == 0;
    test.outside_last = !test.should_find_range && DRAW_RANDOM(3) == 0;
    test.out_of_range_period =
        !test.should_find_range && DRAW_RANDOM(test.outside_last ? 1 : 6) == 0
            ? 1 + DRAW_RANDOM(200)
            : 0;
    test.has_offsets = !test.should_find_range && span <= 1 << 20 && DRAW_RANDOM(2);
    test.has_sorted_keys = test.has_separate_keys && DRAW_RANDOM(2);
    return test;
#undef DRAW_RANDOM
}

static int128 generate_key(const sort_case *test, uint64_t i, uint64_t stride) {
    const uint64_t bits = sl_generate_random(test->seed, i), selector_bits = sl_mix_bits(bits);
    const int128 min = widen_key(test->key_type, test->range.min),
                 max = widen_key(test->key_type, test->range.max);
    const __uint128_t key_count = (__uint128_t)(max - min) + 1;
    if (test->out_of_range_period && selector_bits % test->out_of_range_period == 0) {
        const int128 out_of_range_keys[] = {min - 1, max + 1, get_type_min(test->key_type),
                                            get_type_max(test->key_type)};
        const int128 key = out_of_range_keys[bits % 4];
        if (key >= get_type_min(test->key_type) && key <= get_type_max(test->key_type))
            return key;
    }
    const int128 uniform_offset = (int128)(key_count * bits >> 64);
    const bool is_ordered = test->pattern == KEYS_SORTED || test->pattern == KEYS_REVERSED ||
                            (test->pattern == KEYS_NEARLY_SORTED && selector_bits % 100);
    if (is_ordered) {
        const int128 key_offset = (int128)(key_count * i / test->count);
        return test->descending != (test->pattern == KEYS_REVERSED) ? max - key_offset
                                                                    : min + key_offset;
    }
    if (test->pattern == KEYS_SAMPLE_ADVERSARIAL)
        return sl_compute_sample_position(stride, i / stride) == i ? min : max - uniform_offset / 2;
    if (test->pattern == KEYS_EQUAL)
        return min + (int128)(key_count / 2);
    return min + (test->pattern == KEYS_SKEWED
                      ? uniform_offset >> selector_bits % (8 * get_key_size(test->key_type))
                      : uniform_offset);
}

typedef struct guarded_buffer {
    char *allocation, *data;
    size_t size;
} guarded_buffer;

static guarded_buffer allocate_guarded_buffer(size_t size, size_t misalignment) {
    guarded_buffer buffer = {aligned_alloc(64, sl_round_up(size + 3 * GUARD_SIZE, 64)), NULL, size};
    CHECK(buffer.allocation, "cannot allocate %zu bytes", size);
    memset(buffer.allocation, GUARD_BYTE, size + 3 * GUARD_SIZE);
    buffer.data = buffer.allocation + GUARD_SIZE + misalignment;
    return buffer;
}

static bool check_guards_and_free(guarded_buffer buffer) {
    bool are_guards_intact = true;
    for (size_t i = 0; i < GUARD_SIZE; i++)
        are_guards_intact &= (uint8_t)buffer.data[-1 - (ptrdiff_t)i] == GUARD_BYTE &&
                             (uint8_t)buffer.data[buffer.size + i] == GUARD_BYTE;
    free(buffer.allocation);
    return are_guards_intact;
}

typedef struct reference_entry {
    uint64_t bucket, index;
    bool is_out_of_range;
} reference_entry;

static reference_entry create_reference_entry(const sort_case *test, const char *key_bytes,
                                              uint64_t index) {
    uint64_t bits = 0;
    memcpy(&bits, key_bytes, get_key_size(test->key_type));
    const int128 key =
        bits > get_type_max(test->key_type) ? bits + 2 * get_type_min(test->key_type) : bits;
    const int128 min = widen_key(test->key_type, test->range.min),
                 max = widen_key(test->key_type, test->range.max);
    if (key < min || key > max)
        return (reference_entry){(uint64_t)(max - min + 1), index, true};
    return (reference_entry){(uint64_t)(test->descending ? max - key : key - min), index, false};
}

static int compare_bucket_then_index(const void *left, const void *right) {
    const reference_entry *a = left, *b = right;
    return a->bucket != b->bucket ? (a->bucket < b->bucket ? -1 : 1) : a->index < b->index ? -1 : 1;
}

static uint64_t hash_bytes(const char *bytes, size_t size, uint64_t hash) {
    for (size_t i = 0; i < size; i += 8) {
        uint64_t word = 0;
        memcpy(&word, bytes + i, sl_min(8, size - i));
        hash = sl_mix_bits(hash ^ word);
    }
    return hash;
}

/* The input, a copy of it, and the outputs. */
typedef struct case_buffers {
    guarded_buffer in, keys, out, sorted_keys, offsets;
    char *original_records, *original_keys;
} case_buffers;

static const char *get_key_address(const sort_case *test, const char *records, const char *keys,
                                   uint64_t i) {
    return test->has_separate_keys ? keys + i * get_key_size(test->key_type)
                                   : records + i * test->record_size + test->key_offset;
}

static void generate_input(const sort_case *test, case_buffers *buffers) {
    const uint64_t stride = sl_compute_sample_stride(test->count);
    for (size_t i = 0; i < buffers->in.size; i += 8) /* Random bytes make the records distinct. */
        memcpy(buffers->in.data + i, &(uint64_t){sl_generate_random(~test->seed, i)},
               sl_min(8, buffers->in.size - i));
    for (uint64_t i = 0; i < test->count; i++)
        memcpy((char *)get_key_address(test, buffers->in.data, buffers->keys.data, i),
               &(uint64_t){(uint64_t)generate_key(test, i, stride)}, get_key_size(test->key_type));
    buffers->original_records =
        memcpy(malloc(buffers->in.size + 1), buffers->in.data, buffers->in.size);
    buffers->original_keys =
        memcpy(malloc(buffers->keys.size + 1), buffers->keys.data, buffers->keys.size);
}

/* Returns an error message, or NULL. After a bad key, the output need only be a permutation of the
 * input. */
static const char *find_output_error(const sort_case *test, const case_buffers *buffers,
                                     const reference_entry *expected_order, const char *out,
                                     bool has_bad_key) {
    const size_t size = test->record_size, key_bytes = get_key_size(test->key_type);
    const bool is_permutation = test->operation == SORTLAB_PERMUTATION;
    const bool is_in_place = test->operation == SORTLAB_SORT_IN_PLACE;
    const bool requires_stable_order =
        !has_bad_key && !is_in_place &&
        (!test->unstable || is_permutation || test->has_separate_keys);
    const bool has_keys = test->has_separate_keys && buffers->sorted_keys.size;
    uint64_t hash_difference = 0;
    for (uint64_t i = 0; i < test->count; i++) {
        uint64_t index = 0;
        if (is_permutation)
            memcpy(&index, out + i * test->index_size, test->index_size);
        if (index >= test->count ||
            (is_permutation && requires_stable_order && index != expected_order[i].index))
            return "a wrong index";
        const char *actual =
            is_permutation ? buffers->original_records + index * size : out + i * size;
        const char *expected = buffers->original_records + expected_order[i].index * size;
        const char *actual_key = buffers->sorted_keys.data + i * key_bytes;
        const char *expected_key = buffers->original_keys + expected_order[i].index * key_bytes;
        if (requires_stable_order &&
            (memcmp(actual, expected, size) != 0 ||
             (has_keys && memcmp(actual_key, expected_key, key_bytes) != 0)))
            return "not the stable order";
        if (requires_stable_order)
            continue;
        hash_difference +=
            hash_bytes(actual, size, has_keys ? hash_bytes(actual_key, key_bytes, 0) : 0) -
            hash_bytes(expected, size, has_keys ? hash_bytes(expected_key, key_bytes, 0) : 0);
        if (!has_bad_key && create_reference_entry(
                                test, get_key_address(test, out, buffers->sorted_keys.data, i), i)
                                    .bucket != expected_order[i].bucket)
            return "out of order";
        if (is_in_place && test->pattern != KEYS_SAMPLE_ADVERSARIAL &&
            create_reference_entry(
                test, get_key_address(test, buffers->original_records, buffers->original_keys, i),
                i)
                    .bucket == expected_order[i].bucket &&
            memcmp(actual, buffers->original_records + i * size, size) != 0)
            return "a record that was in its bucket moved";
    }
    return hash_difference ? "records were lost" : NULL;
}

static bool are_offsets_correct(const sort_case *test, const guarded_buffer *offsets,
                                const reference_entry *expected_order) {
    for (uint64_t bucket = 0, expected_offset = 0; bucket < offsets->size / 8; bucket++) {
        while (expected_offset < test->count && expected_order[expected_offset].bucket < bucket)
            expected_offset++;
        if (((const uint64_t *)offsets->data)[bucket] != expected_offset)
            return false;
    }
    return true;
}

void check_sort_case(const sort_case *test, sort_runner *run_sort) {
    const uint64_t count = test->count,
                   span = (uint64_t)test->range.max - (uint64_t)test->range.min;
    const bool is_in_place = test->operation == SORTLAB_SORT_IN_PLACE;
    const bool is_permutation = test->operation == SORTLAB_PERMUTATION;
    const size_t key_bytes = test->has_separate_keys ? count * get_key_size(test->key_type) : 0;
    const bool sorts_keys = test->has_separate_keys && (test->has_sorted_keys || is_in_place);
    char name[256];
    snprintf(name, sizeof name,
             "seed %" PRIu64 ": operation %d, %" PRIu64 " x %zu bytes, key type %d, span %" PRIu64
             ", pattern %d, separate keys %d, unstable %d",
             test->seed, test->operation, count, test->record_size, test->key_type, span,
             test->pattern, test->has_separate_keys, test->unstable);
    case_buffers buffers = {
        allocate_guarded_buffer(count * test->record_size, test->misalignment),
        allocate_guarded_buffer(key_bytes, test->misalignment),
        is_permutation
            ? allocate_guarded_buffer(count * test->index_size, 0)
            : allocate_guarded_buffer(count * test->record_size, test->misalignment * 3 % 32),
        allocate_guarded_buffer(sorts_keys ? key_bytes : 0, test->misalignment),
        allocate_guarded_buffer(test->has_offsets ? 8 * (span + 2 + test->outside_last) : 0, 0)};
    generate_input(test, &buffers);

    reference_entry *expected_order = malloc((count + 1) * sizeof *expected_order);
    uint64_t first_out_of_range_index = SORTLAB_NO_BAD_INDEX, out_of_range_count = 0, bad_index = 0;
    for (uint64_t i = count; i-- > 0;) {
        expected_order[i] = create_reference_entry(
            test, get_key_address(test, buffers.in.data, buffers.keys.data, i), i);
        out_of_range_count += expected_order[i].is_out_of_range;
        if (expected_order[i].is_out_of_range && !test->outside_last)
            first_out_of_range_index = i;
    }
    qsort(expected_order, count, sizeof *expected_order, compare_bucket_then_index);

    const sortlab_sort_spec spec = {.count = count,
                                    .record_size = test->record_size,
                                    .key_type = test->key_type,
                                    .key_offset = test->key_offset,
                                    .keys = test->has_separate_keys ? buffers.keys.data : NULL,
                                    .range = test->should_find_range ? NULL : &test->range,
                                    .descending = test->descending,
                                    .unstable = test->unstable,
                                    .outside_last = test->outside_last,
                                    .offsets =
                                        test->has_offsets ? (uint64_t *)buffers.offsets.data : NULL,
                                    .sorted_keys = sorts_keys ? buffers.sorted_keys.data : NULL,
                                    .bad_index = &bad_index,
                                    .threads = test->thread_count};
    char *out = is_in_place ? buffers.in.data : buffers.out.data;
    sortlab_error error = {0};
    const sortlab_status status = run_sort(test, &spec, buffers.in.data, out, &error);

    const bool has_bad_key = first_out_of_range_index != SORTLAB_NO_BAD_INDEX;
    CHECK(status == (has_bad_key ? SORTLAB_BAD_KEY : SORTLAB_OK), "%s: status %d: %s", name, status,
          error.message);
    CHECK(bad_index ==
              (has_bad_key && is_in_place ? count - out_of_range_count : first_out_of_range_index),
          "%s: bad_index is %" PRIu64, name, bad_index);
    const char *error_message = find_output_error(test, &buffers, expected_order, out, has_bad_key);
    CHECK(!error_message, "%s: %s", name, error_message);
    CHECK(has_bad_key || are_offsets_correct(test, &buffers.offsets, expected_order),
          "%s: wrong offsets", name);
    CHECK(is_in_place || !memcmp(buffers.in.data, buffers.original_records, buffers.in.size),
          "%s: the input was modified", name);
    CHECK(!memcmp(buffers.keys.data, buffers.original_keys, key_bytes),
          "%s: the keys were modified", name);
    const guarded_buffer all_buffers[] = {buffers.in, buffers.keys, buffers.out,
                                          buffers.sorted_keys, buffers.offsets};
    for (size_t i = 0; i < SL_LENGTH(all_buffers); i++)
        CHECK(check_guards_and_free(all_buffers[i]), "%s: wrote outside buffer %zu", name, i);
    free(expected_order);
    free(buffers.original_records);
    free(buffers.original_keys);
}
