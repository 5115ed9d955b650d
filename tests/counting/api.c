/* Validation, error reports and scratch sizes of the public CPU calls. */
#include "sortlab/counting.h"
#include "support/arithmetic.h"

#include <criterion/criterion.h>
#include <glob.h>
#include <limits.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>

static int32_t in[8] = {3, -1, 2, 0, 9, 2, -7, 1}, out[8];
static const sortlab_sort_spec default_spec = {
    .count = 8, .record_size = 4, .key_type = SORTLAB_KEY_I32};

static void expect_rejected(sortlab_sort_spec spec, void *destination,
                            const char *expected_message) {
    sortlab_error error = {0};
    cr_expect_neq(sortlab_sort(&spec, in, destination, &error), SORTLAB_OK, "%s", expected_message);
    cr_expect(strstr(error.message, expected_message), "'%s' lacks '%s'", error.message,
              expected_message);
}

#define EXPECT_FIELD_REJECTED(field, value, expected_message)                                      \
    do {                                                                                           \
        sortlab_sort_spec modified_spec = spec;                                                    \
        modified_spec.field = value;                                                               \
        expect_rejected(modified_spec, out, expected_message);                                     \
    } while (0)

Test(api, error_message_names_invalid_argument) {
    uint64_t offsets[8];
    sortlab_sort_spec spec = default_spec;
    EXPECT_FIELD_REJECTED(key_type, 0, "key_type");
    EXPECT_FIELD_REJECTED(record_size, 0, "record_size is 0");
    EXPECT_FIELD_REJECTED(key_offset, 1, "does not fit");
    EXPECT_FIELD_REJECTED(key_offset, SIZE_MAX, "does not fit");
    EXPECT_FIELD_REJECTED(count, UINT64_MAX / 2, "limit");
    EXPECT_FIELD_REJECTED(offsets, offsets, "needs a range");
    EXPECT_FIELD_REJECTED(sorted_keys, offsets, "needs keys");
    EXPECT_FIELD_REJECTED(scratch, offsets, "bytes of scratch");
    EXPECT_FIELD_REJECTED(range, (&(sortlab_key_range){3, 2}), "empty");
    EXPECT_FIELD_REJECTED(range, (&(sortlab_key_range){0, 1LL << 31}), "outside the key type");
    spec.offsets = offsets;
    EXPECT_FIELD_REJECTED(range, (&(sortlab_key_range){0, 1 << 26}), "2^26");
    expect_rejected(default_spec, NULL, "the output is NULL");
    cr_assert_arr_eq(out, (int32_t[8]){0}, sizeof out);
}

Test(api, sort_rejects_overlapping_buffers) {
    sortlab_sort_spec spec = default_spec;
    expect_rejected(spec, in, "overlap");
    spec.count = 4;
    expect_rejected(spec, in + 3, "overlap");
    EXPECT_FIELD_REJECTED(keys, out + 3, "keys and the output overlap");
    spec.keys = in;
    EXPECT_FIELD_REJECTED(sorted_keys, in, "overlap");
    cr_assert_eq(sortlab_sort(&spec, in, in + 4, NULL), SORTLAB_OK);
}

Test(api, error_message_reports_bad_key_and_index) {
    sortlab_sort_spec spec = default_spec;
    spec.range = &(sortlab_key_range){-1, 3};
    expect_rejected(spec, out, "record 4 has the key 9, outside the range -1 to 3");
}

Test(api, find_range_handles_signed_and_unsigned_keys) {
    sortlab_sort_spec spec = default_spec;
    sortlab_key_range range;
    cr_assert_eq(sortlab_find_range(&spec, in, &range, NULL), SORTLAB_OK);
    cr_assert(range.min == -7 && range.max == 9);
    spec.key_type = SORTLAB_KEY_U32;
    cr_assert_eq(sortlab_find_range(&spec, in, &range, NULL), SORTLAB_OK);
    cr_assert(range.min == 0 && range.max == UINT32_MAX);
}

Test(api, in_place_sort_moves_separate_keys_with_records) {
    int32_t keys[3] = {2, 0, 1};
    char records[] = "cab";
    sortlab_sort_spec spec = {3, 1, SORTLAB_KEY_I32, .keys = keys};
    cr_assert_eq(sortlab_sort_in_place(&spec, records, NULL), SORTLAB_INVALID);
    spec.sorted_keys = keys;
    cr_assert_eq(sortlab_sort_in_place(&spec, records, NULL), SORTLAB_OK);
    cr_assert_str_eq(records, "abc");
    cr_assert_arr_eq(keys, ((int32_t[]){0, 1, 2}), sizeof keys);
}

Test(api, in_place_scratch_is_under_two_percent) {
    omp_set_num_threads(16);
    const size_t sizes[] = {4, 8, 56, 1024};
    const int64_t max_keys[] = {4, 255, 1 << 24};
    for (int i = 0; i < 12; i++) {
        const sortlab_sort_spec spec = {20000000, sizes[i % 4], SORTLAB_KEY_I32,
                                        .range = &(sortlab_key_range){0, max_keys[i / 4]},
                                        .threads = 16};
        size_t size = 0;
        cr_assert_eq(sortlab_scratch_size(&spec, SORTLAB_SORT_IN_PLACE, &size, NULL), SORTLAB_OK);
        cr_expect_leq(size, spec.count * spec.record_size / 50, "case %d: %zu", i, size);
    }
}

Test(api, gather_applies_indices_for_all_element_sizes) {
    const size_t sizes[] = {1, 3, 8, 20, 56, 104, 20000};
    for (int i = 0; i < 14; i++) {
        const size_t size = sizes[i / 2], count = i % 2 ? (14 << 20) / (size + 8) * 2 : 77;
        char *source = malloc(count * size), *destination = malloc(count * size);
        uint64_t *indices = malloc(count * 8);
        for (size_t j = 0; j < count * size; j++)
            source[j] = (char)(j * 2654435761U >> 13);
        const size_t index_size = i % 4 < 2 ? 4 : 8;
        for (size_t j = 0; j < count; j++)
            memcpy((char *)indices + j * index_size, &(uint64_t){j * 7919 % count}, index_size);
        const sortlab_gather_spec spec = {count, size, indices, index_size};
        cr_assert_eq(sortlab_gather(&spec, source, destination, NULL), SORTLAB_OK);
        size_t mismatch_count = 0;
        for (size_t j = 0; j < count; j++)
            mismatch_count +=
                memcmp(destination + j * size, source + j * 7919 % count * size, size) != 0;
        cr_assert_eq(mismatch_count, 0, "size %zu", size);
        free(source), free(destination), free(indices);
    }
}

Test(api, gather_reports_out_of_bounds_index) {
    uint64_t bad_index = 0;
    const sortlab_gather_spec spec = {
        3, 4, (uint32_t[]){7, 8, 0}, 4, .in_count = 8, .bad_index = &bad_index};
    cr_assert_eq(sortlab_gather(&spec, in, out, NULL), SORTLAB_INVALID);
    cr_assert(bad_index == 1 && out[0] == 1 && out[1] == 0 && out[2] == 3);
}

/* Sorted input is only copied, so the sortedness test must find every descent. */
Test(api, sort_detects_single_descent_at_every_index) {
    enum { COUNT = 8400 };
    static int32_t records[COUNT][4], sorted[COUNT][4];
    const sortlab_sort_spec spec = {COUNT, 16, SORTLAB_KEY_I32, .range = &(sortlab_key_range){0, 1},
                                    .threads = 1};
    for (int index = COUNT - 1; index > 0; index--) {
        records[index - 1][0] = 1;
        records[index][0] = 0;
        if (sortlab_sort(&spec, records, sorted, NULL) != SORTLAB_OK || sorted[index - 1][0] != 0)
            cr_assert_fail("at %d", index);
        records[index - 1][0] = 0;
        records[index][0] = 1;
    }
}

Test(api, scratch_size_without_range_suffices_for_any_thread_count) {
    enum { COUNT = 20000 };
    static uint64_t in[COUNT], out[COUNT];
    for (size_t i = 0; i < COUNT; i++)
        in[i] = i % 16;
    omp_set_num_threads(16);
    const unsigned thread_counts[] = {16, UINT_MAX};
    for (size_t i = 0; i < SL_LENGTH(thread_counts); i++) {
        sortlab_sort_spec spec = {COUNT, sizeof *in, SORTLAB_KEY_U8, .threads = thread_counts[i]};
        cr_assert_eq(sortlab_scratch_size(&spec, SORTLAB_SORT, &spec.scratch_size, NULL),
                     SORTLAB_OK);
        spec.scratch = malloc(spec.scratch_size);
        cr_assert_eq(sortlab_sort(&spec, in, out, NULL), SORTLAB_OK);
        free(spec.scratch);
        for (size_t index = 0; index < COUNT; index++)
            if (out[index] != index / (COUNT / 16))
                cr_assert_fail("record %zu", index);
    }
}

static size_t count_process_threads(void) {
    glob_t tasks;
    cr_assert_eq(glob("/proc/self/task/*", 0, NULL, &tasks), 0);
    const size_t thread_count = tasks.gl_pathc;
    globfree(&tasks);
    return thread_count;
}

Test(api, threads_field_never_exceeds_openmp_limit) {
    enum { COUNT = 1 << 20 };
    static uint64_t in[COUNT], out[COUNT];
    omp_set_num_threads(1);
    const size_t thread_count = count_process_threads();
    const sortlab_sort_spec spec = {COUNT, sizeof *in, SORTLAB_KEY_U8, .threads = 8};
    cr_assert_eq(sortlab_sort(&spec, in, out, NULL), SORTLAB_OK);
    cr_expect_eq(count_process_threads(), thread_count);
}

Test(api, scratch_size_is_monotonic_in_record_count) {
    const size_t sizes[] = {4, 20, 56, 600};
    const int64_t ranges[] = {4, 16, 17, 300, 1 << 20};
    for (unsigned thread_count = 1; thread_count <= 256; thread_count = thread_count * 3 / 2 + 1)
        for (size_t case_index = 0; case_index < 3 * SL_LENGTH(sizes) * SL_LENGTH(ranges);
             case_index++) {
            sortlab_sort_spec spec = {
                .record_size = sizes[case_index / 3 % SL_LENGTH(sizes)],
                .key_type = SORTLAB_KEY_I32,
                .range = &(sortlab_key_range){1, ranges[case_index / 3 / SL_LENGTH(sizes)]},
                .unstable = case_index % 3 == 1};
            omp_set_num_threads((int)thread_count);
            size_t previous_size = 0, size = 0;
            for (; spec.count < 100000000;
                 spec.count += spec.count / 16 + 1, previous_size = size) {
                sortlab_scratch_size(
                    &spec, case_index % 3 == 2 ? SORTLAB_SORT_IN_PLACE : SORTLAB_SORT, &size, NULL);
                if (size < previous_size)
                    cr_assert_fail("case %zu, %u threads, %zu records", case_index, thread_count,
                                   spec.count);
            }
            cr_assert_gt(size, 0);
        }
}

Test(api, scratch_size_suffices_for_narrower_ranges) {
    const int64_t key_counts[] = {1, 5, 16, 17, 256, 257, 1024, 1025, 1 << 20};
    for (int thread_count = 1; thread_count <= 256; thread_count *= 4)
        for (uint64_t count = 10; count < 100000000; count *= 3)
            for (int mode = 0; mode < 3; mode++) {
                omp_set_num_threads(thread_count);
                size_t previous_size = 0, size = 0;
                for (size_t i = 0; i < SL_LENGTH(key_counts); i++, previous_size = size) {
                    const sortlab_sort_spec spec = {count, 20, SORTLAB_KEY_I32,
                                                    .range = &(sortlab_key_range){1, key_counts[i]},
                                                    .unstable = mode == 1};
                    cr_assert_eq(
                        sortlab_scratch_size(
                            &spec, mode == 2 ? SORTLAB_SORT_IN_PLACE : SORTLAB_SORT, &size, NULL),
                        SORTLAB_OK);
                    cr_assert_geq(size, previous_size, "mode %d, range %zu, count %zu", mode, i,
                                  count);
                }
            }
}
