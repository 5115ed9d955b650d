/* Runs every public CPU call inside a caller's OpenMP region, and on a small stack. */
#include "sortlab/counting.h"
#include "sortlab/inversions.h"
#include "sortlab/read.h"
#include "sortlab/rows.h"
#include "sortlab/schedule.h"
#include "sortlab/search.h"
#include "sortlab/verify.h"
#include "sortlab/write.h"

#include <criterion/criterion.h>
#include <omp.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

/* Criterion's assertions work only on the test's main thread, so CHECK records the failing line. */
static _Atomic int failed_line;
#define CHECK(condition) ((condition) ? (void)0 : (void)(failed_line = __LINE__))
#define CHECK_OK(call) CHECK((call) == SORTLAB_OK)

static sortlab_network parse_network(const char *text, uint32_t wire_count) {
    sortlab_network network;
    CHECK_OK(sortlab_schedule_parse(&network, text, (sortlab_schedule_options){wire_count}, NULL));
    return network;
}

static void check_record_sorts(void) {
    enum { RECORD_COUNT = 400000, KEY_COUNT = 5000 };
    uint32_t *keys = calloc(4 * RECORD_COUNT, sizeof *keys);
    uint32_t *sorted = keys + RECORD_COUNT, *indices = sorted + RECORD_COUNT,
             *gathered = indices + RECORD_COUNT;
    for (uint32_t i = 0; i < RECORD_COUNT; i++)
        keys[i] = i * 7919 % KEY_COUNT;
    sortlab_key_range range;
    sortlab_sort_spec spec = {RECORD_COUNT, sizeof *keys, SORTLAB_KEY_U32};
    CHECK_OK(sortlab_find_range(&spec, keys, &range, NULL));
    CHECK(range.min == 0 && range.max == KEY_COUNT - 1);
    CHECK_OK(sortlab_scratch_size(&spec, SORTLAB_SORT, &spec.scratch_size, NULL));
    CHECK_OK(sortlab_sort(&spec, keys, sorted, NULL));
    CHECK_OK(sortlab_permutation(&spec, keys, indices, sizeof *indices, NULL));
    CHECK_OK(
        sortlab_gather(&(sortlab_gather_spec){RECORD_COUNT, 4, indices, 4}, keys, gathered, NULL));
    CHECK_OK(sortlab_sort_in_place(&spec, keys, NULL));
    for (uint32_t i = 0; i < RECORD_COUNT; i++)
        CHECK(sorted[i] == i / (RECORD_COUNT / KEY_COUNT) && gathered[i] == sorted[i] &&
              keys[i] == sorted[i]);
    free(keys);
}

static void check_network_calls(void) {
    sortlab_network network = parse_network("batcher", 8), copy, round_trip,
                    wide_network = parse_network("K1,K2", 65536);
    CHECK_OK(sortlab_network_copy(&copy, &network, NULL));
    CHECK_OK(sortlab_network_add_comparators(&copy, &(sortlab_comparator){0, 7}, 1, NULL));
    CHECK(sortlab_network_least_depth(&network) == 6 &&
          sortlab_network_least_depth(&wide_network) == 2);
    CHECK(sortlab_network_steps(&network, (int64_t[]){1, 0, 2, 3, 4, 5, 6, 7}, NULL) == 1);
    for (size_t i = 0; sortlab_format_at(i).name; i++) {
        FILE *stream = tmpfile();
        CHECK_OK(sortlab_network_write(&network, sortlab_format_at(i).name, NULL, stream, NULL));
        rewind(stream);
        if (sortlab_format_at(i).kind == SORTLAB_LISTING) {
            CHECK_OK(sortlab_network_read(&round_trip, stream, "file", NULL, NULL));
            CHECK(round_trip.size == network.size);
            sortlab_network_free(&round_trip);
        }
        fclose(stream);
    }
    sortlab_verdict redundant[20];
    CHECK_OK(sortlab_find_idle(&copy, 0, redundant, NULL));
    CHECK(redundant[0] == SORTLAB_REFUTED && redundant[19] == SORTLAB_PROVED);
    sortlab_network_free(&network);
    sortlab_network_free(&copy);
    sortlab_network_free(&wide_network);
}

static void check_proofs(void) {
    sortlab_network network = parse_network("batcher", 32), scheme = parse_network("ring", 12),
                    unrolled;
    sortlab_proof proof;
    uint8_t counterexample[32];
    for (sortlab_method method = SORTLAB_ANY_METHOD; method <= SORTLAB_SAT; method++) {
        CHECK_OK(sortlab_verify(&network, (sortlab_verify_options){.method = method}, &proof,
                                counterexample, NULL));
        CHECK(method % 5 ? proof.verdict != SORTLAB_REFUTED : proof.verdict == SORTLAB_PROVED);
    }
    CHECK_OK(sortlab_unroll(&unrolled, &scheme, (sortlab_verify_options){0}, &proof, counterexample,
                            NULL));
    CHECK(unrolled.depth == 11 && sortlab_best_known(16).size == 60);
    sortlab_network_free(&network);
    sortlab_network_free(&scheme);
    sortlab_network_free(&unrolled);
}

static void check_rows(void) {
    enum { WIRE_COUNT = 8, VALUE_COUNT = WIRE_COUNT * 40000 };
    sortlab_network network = parse_network("batcher", WIRE_COUNT);
    int32_t *values = calloc(VALUE_COUNT, sizeof *values);
    for (int i = 0; i < VALUE_COUNT; i++)
        values[i] = i ^ 5;
    sortlab_rows_plan *plan;
    CHECK_OK(sortlab_rows_plan_create(&plan, &network, (sortlab_rows_spec){0}, NULL));
    CHECK_OK(
        sortlab_rows_run(plan, &(sortlab_rows){VALUE_COUNT / WIRE_COUNT, values, values}, NULL));
    for (int i = 0; i < VALUE_COUNT; i++)
        CHECK(values[i] == i);
    sortlab_rows_plan_free(plan);
    sortlab_network_free(&network);
    free(values);
}

static void check_step_and_inversion_counts(void) {
    sortlab_network network = parse_network("ring", 8);
    const sortlab_steps_job job = {&network, 3, .inversions = true};
    for (sortlab_engine engine = SORTLAB_FASTEST_ENGINE; engine <= SORTLAB_CHAINS; engine++) {
        const sortlab_steps_options options = {engine, SORTLAB_STEPS_ON_CPU};
        sortlab_steps result;
        CHECK_OK(sortlab_steps_forecast(&job, &options, &result.plan, NULL));
        CHECK_OK(sortlab_steps_count(&job, 1, &options, &result, NULL));
        CHECK(mpq_cmp_ui(result.mean_steps, 30100, 6561) == 0);
        sortlab_steps_free(&result);
    }
    sortlab_network_free(&network);
    sortlab_inversions inversions;
    CHECK_OK(sortlab_inversions_count(40, 3, (sortlab_progress){0}, &inversions, NULL));
    CHECK(mpq_cmp_ui(inversions.mean, 260, 1) == 0);
    sortlab_inversions_free(&inversions);
}

static void check_searches(void) {
    for (uint32_t variant = 0; variant < 4; variant++) {
        const sortlab_search_options options = {10, variant == 3 ? 9 : 2,
                                                .layers = variant == 1 ? SORTLAB_ANY_LAYERS
                                                                       : SORTLAB_PAPER_LAYERS,
                                                .period = variant == 2 ? 3 : 0, .work = 1000000};
        sortlab_search_result result;
        CHECK_OK(sortlab_search(&options, &result, NULL));
        CHECK(mpz_sgn(result.steps.unsorted) == 0);
        sortlab_search_free(&result);
    }
}

static void *check_all_calls(void *context) {
    check_record_sorts();
    check_network_calls();
    check_proofs();
    check_rows();
    check_step_and_inversion_counts();
    check_searches();
    return context;
}

/* The caller has more threads than the calls may use, so its thread numbers are out of range. */
Test(calls, succeed_inside_parallel_region) {
    for (int active_levels = 1; active_levels <= 2; active_levels++) {
        omp_set_max_active_levels(active_levels);
        omp_set_num_threads(active_levels);
#pragma omp parallel num_threads(4)
        check_all_calls(NULL);
    }
    cr_expect_eq(failed_line, 0, "the check on line %d failed", failed_line);
}

/* 128 KiB is musl's default thread stack size. */
Test(calls, succeed_on_small_stack) {
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, 128 << 10);
    pthread_attr_setguardsize(&attributes, 1 << 20);
    cr_assert_eq(pthread_create(&thread, &attributes, check_all_calls, NULL), 0);
    pthread_join(thread, NULL);
    pthread_attr_destroy(&attributes);
    cr_expect_eq(failed_line, 0, "the check on line %d failed", failed_line);
}
