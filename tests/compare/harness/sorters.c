/* Tests every sorter on edge-case sizes and distributions, and the verifier on corrupt outputs. */
#include "compare/build.h"
#include "compare/harness/comparison.h"
#include "compare/numbers/numbers.h"
#include "compare/particles/particles.h"
#include "compare/report/results.h"

#include <criterion/criterion.h>
#include <omp.h>
#include <stdlib.h>

static json_t *run_comparison(const sl_sorter *table, sl_workload workload, uint64_t bin_count) {
    const sl_sorter *sorters[64];
    sl_comparison_options options = {sorters,
                                     0,
                                     &bin_count,
                                     bin_count > 0,
                                     .stream_count = 3,
                                     .run_count = 2,
                                     .time_limit_seconds = 1e9};
    for (; table->name; table++)
        sorters[options.sorter_count++] = table;
    json_t *results = json_array();
    sortlab_error error = {0};
    cr_assert_eq(sl_run_comparison(&options, &workload, results, &error), SORTLAB_OK, "%s",
                 error.message);
    return results;
}

/* Whether the sorter was skipped for a record size that SL_PEER_RECORD_SIZES does not list. */
static bool is_record_size_excluded(const char *skip_reason) {
    const size_t compiled_sizes[] = {SL_PEER_RECORD_SIZES};
    const char prefix[] = "not built for ";
    if (strncmp(skip_reason, prefix, strlen(prefix)) != 0)
        return false;
    for (size_t i = 0; i < sizeof compiled_sizes / sizeof *compiled_sizes; i++)
        if (strtoul(skip_reason + strlen(prefix), NULL, 10) == compiled_sizes[i])
            return false;
    return true;
}

static void expect_all_verified(json_t *results, bool may_reject, const char *case_label) {
    FOR_EACH_ITEM(result, results) {
        const char *skip_reason = sl_json_get_string(result, "skipped");
        const bool is_unavailable =
            strstr(skip_reason, "no GPU") || strstr(skip_reason, "built without CUDA") ||
            strstr(skip_reason, "not built:") || is_record_size_excluded(skip_reason);
        cr_expect(sl_is_timed(result) || is_unavailable || (may_reject && *skip_reason),
                  "%s on %s, %s: %s%s", sl_json_get_string(result, "name"),
                  sl_json_get_string(result, "device"), case_label, skip_reason,
                  sl_json_get_string(result, "fault"));
        if (sl_is_timed(result) && sl_json_get_bool(result, "promises_stable"))
            cr_expect(sl_json_get_bool(result, "stable"), "%s, %s",
                      sl_json_get_string(result, "name"), case_label);
    }
    json_decref(results);
}

static sl_workload create_particle_workload(uint64_t count, size_t record_size, uint64_t key_count,
                                            int distribution, bool descending) {
    sl_workload workload = {
        .count = count, .distribution = distribution, .descending = descending, .seed = count};
    sl_init_particle_workload(&workload, record_size, key_count);
    return workload;
}

Test(sorters, particle_sorters_handle_count_not_divisible_by_bin_count) {
    const uint64_t counts[] = {1, 2, 6, 7, 8, 1001, 20011};
    for (int i = 0; i < 7; i++)
        expect_all_verified(
            run_comparison(sl_particle_sorters,
                           create_particle_workload(counts[i], 56, 5, SL_UNIFORM, i % 2), 7),
            false, "7 bins");
}

Test(sorters, particle_sorters_handle_all_record_sizes_and_distributions) {
    const size_t record_sizes[] = {8, 20, 32, 56, 84, 104, 8};
    const uint64_t key_counts[] = {2, 5, 64, 1, 17, 3, 9};
    for (int i = 0; sl_distribution_names[i]; i++)
        expect_all_verified(
            run_comparison(sl_particle_sorters,
                           create_particle_workload(3000, record_sizes[i], key_counts[i], i, i % 2),
                           50),
            false, sl_distribution_names[i]);
}

Test(sorters, unsupported_workload_is_verified_or_rejected) {
    expect_all_verified(
        run_comparison(sl_particle_sorters,
                       create_particle_workload(5000, 13, 1 << 20, SL_UNIFORM, false), 0),
        true, "13 bytes");
    expect_all_verified(run_comparison(sl_particle_sorters,
                                       create_particle_workload(5000, 4, 300, SL_SKEWED, true), 0),
                        true, "4 bytes");
    expect_all_verified(
        run_comparison(sl_particle_sorters,
                       create_particle_workload(5000, 56, 1U << 31, SL_UNIFORM, false), 0),
        true, "2^31 keys");
}

Test(sorters, number_sorters_handle_all_thread_counts) {
    for (int i = 0; i < 7 * SL_NUMBER_TYPE_COUNT; i++) {
        omp_set_num_threads(1 + i % 8);
        sl_workload workload = {.count = i < 3 ? i + 1 : 2000 + i,
                                .distribution = i / SL_NUMBER_TYPE_COUNT};
        sl_init_number_workload(&workload, i % SL_NUMBER_TYPE_COUNT);
        expect_all_verified(run_comparison(sl_number_sorters, workload, 0), false,
                            sl_number_type_names[i % SL_NUMBER_TYPE_COUNT]);
    }
}

static enum {
    NO_CORRUPTION,
    FLIP_BIT,
    DUPLICATE_RECORD,
    SWAP_DIFFERENT_KEYS,
    SWAP_EQUAL_KEYS,
    SKIP_OUTPUT
} corruption;

static sortlab_status sort_and_corrupt_output(sl_trial *trial, sortlab_error *error) {
    (void)error;
    char(*in)[56] = (void *)trial->in, (*out)[56] = (void *)trial->out, temporary[56];
    for (uint64_t key = 0, output_index = 0; key < 5 && corruption != SKIP_OUTPUT; key++)
        for (uint64_t i = 0; i < trial->count; i++)
            if (trial->bucket_indices[i] == key)
                memcpy(out[output_index++], in[i], 56);
    const uint64_t other_index = corruption == SWAP_DIFFERENT_KEYS ? trial->count - 1 : 1;
    memcpy(temporary, out[0], 56);
    if (corruption == FLIP_BIT)
        out[500][55] ^= (char)0x80;
    if (corruption == DUPLICATE_RECORD || corruption == SWAP_DIFFERENT_KEYS ||
        corruption == SWAP_EQUAL_KEYS)
        memcpy(out[0], out[other_index], 56);
    if (corruption == SWAP_DIFFERENT_KEYS || corruption == SWAP_EQUAL_KEYS)
        memcpy(out[other_index], temporary, 56);
    return SORTLAB_OK;
}

Test(verification, corrupt_output_is_detected_and_not_timed) {
    const char *const expected_errors[] = {"", "lost or changed", "lost or changed", "out of order",
                                           "", "lost or changed"};
    const sl_sorter table[] = {
        sl_particle_sorters[1],
        {&(sl_sorter_ops){.run_trial = sort_and_corrupt_output}, "bad", SL_CPU, 0, ""},
        {0}};
    for (corruption = NO_CORRUPTION; corruption <= SKIP_OUTPUT; corruption++) {
        json_t *results =
            run_comparison(table, create_particle_workload(1000, 56, 5, SL_UNIFORM, false), 0);
        const json_t *corrupt_result = json_array_get(results, 1);
        cr_expect(strstr(sl_json_get_string(corrupt_result, "fault"), expected_errors[corruption]),
                  "corruption %d", corruption);
        cr_expect_eq(sl_json_get_number(corrupt_result, "median_ms") > 0,
                     !*expected_errors[corruption], "corruption %d", corruption);
        cr_expect_eq(sl_json_get_bool(corrupt_result, "stable"), corruption == NO_CORRUPTION,
                     "corruption %d", corruption);
        json_decref(results);
    }
}
