/* Allocation-failure tests of the schedule parser, readers, writers, proofs and row sort. */
#include "sortlab/read.h"
#include "sortlab/rows.h"
#include "sortlab/schedule.h"
#include "sortlab/verify.h"
#include "sortlab/write.h"
#include "support/error.h"
#include "support/procfs.h"
#include "tests/allocation/fault_injection.h"

#include <criterion/criterion.h>
#include <string.h>
#include <sys/resource.h>

enum { WIRE_COUNT = 8, BATCHER_SIZE = 19 };

static sortlab_network batcher_network, ring_network;

static void init_networks(void) {
    const sortlab_schedule_options options = {.wires = WIRE_COUNT};
    cr_assert_eq(sortlab_schedule_parse(&batcher_network, "batcher", options, NULL), SORTLAB_OK);
    cr_assert_eq(sortlab_schedule_parse(&ring_network, "ring", options, NULL), SORTLAB_OK);
}

TestSuite(networks, .init = init_networks);

static sortlab_status parse_schedule(sortlab_error *error) {
    sortlab_network network;
    SL_TRY(sortlab_schedule_parse(&network, "bose-nelson, [0:1], batcher, hybrid",
                                  (sortlab_schedule_options){.wires = WIRE_COUNT}, error));
    cr_assert_eq(network.size, 2 * BATCHER_SIZE + 1 + 2 * WIRE_COUNT);
    sortlab_network_free(&network);
    return SORTLAB_OK;
}

Test(networks, schedule_parser_handles_allocation_failure) {
    inject_allocation_failures(parse_schedule);
}

static sortlab_status round_trip_format(const char *format, sortlab_error *error) {
    static char text[1 << 14];
    FILE *stream = fmemopen(text, sizeof text, "w+");
    sortlab_status status = sortlab_network_write(&batcher_network, format, NULL, stream, error);
    rewind(stream);
    sortlab_network round_trip = {0};
    if (status == SORTLAB_OK)
        status = sortlab_network_read(&round_trip, stream, format, NULL, error);
    fclose(stream);
    cr_assert_eq(round_trip.size, status == SORTLAB_OK ? BATCHER_SIZE : 0);
    sortlab_network_free(&round_trip);
    return status;
}

static sortlab_status round_trip_formats(sortlab_error *error) {
    SL_TRY(round_trip_format("json", error));
    return round_trip_format("colon", error);
}

Test(networks, reader_handles_allocation_failure) {
    inject_allocation_failures(round_trip_formats);
}

/* A writer that fails must write nothing. */
static sortlab_status write_all_formats(sortlab_error *error) {
    static const int64_t values[WIRE_COUNT] = {3, 1, 2};
    static char text[1 << 16];
    for (size_t i = 0; sortlab_format_at(i).name; i++) {
        FILE *stream = fmemopen(text, sizeof text, "w");
        const sortlab_status status =
            sortlab_network_write(&batcher_network, sortlab_format_at(i).name,
                                  &(sortlab_write_options){.values = values}, stream, error);
        cr_assert_eq(ftell(stream) > 0, status == SORTLAB_OK);
        fclose(stream);
        SL_TRY(status);
    }
    return SORTLAB_OK;
}

Test(networks, writers_handle_allocation_failure) {
    inject_allocation_failures(write_all_formats);
}

static sortlab_status run_proofs(sortlab_error *error) {
    uint8_t counterexample[WIRE_COUNT];
    sortlab_proof proof;
    for (sortlab_method method = SORTLAB_ANY_METHOD; method <= SORTLAB_SAT; method++) {
        SL_TRY(sortlab_verify(&batcher_network, (sortlab_verify_options){.method = method}, &proof,
                              counterexample, error));
        cr_assert_neq(proof.verdict, SORTLAB_REFUTED);
    }
    cr_assert_eq(proof.verdict, SORTLAB_PROVED);
    sortlab_verdict redundancy_verdicts[BATCHER_SIZE];
    SL_TRY(sortlab_find_idle(&batcher_network, 0, redundancy_verdicts, error));
    cr_assert_eq(redundancy_verdicts[BATCHER_SIZE - 1], SORTLAB_REFUTED);
    cr_assert_eq(sortlab_network_least_depth(&batcher_network), 6);
    sortlab_network unrolled;
    SL_TRY(sortlab_unroll(&unrolled, &ring_network, (sortlab_verify_options){0}, &proof,
                          counterexample, error));
    cr_assert(proof.verdict == SORTLAB_PROVED && unrolled.depth == WIRE_COUNT - 1);
    sortlab_network_free(&unrolled);
    return SORTLAB_OK;
}

Test(networks, proofs_handle_allocation_failure) {
    inject_allocation_failures(run_proofs);
}

void init_address_sanitizer(void) __asm__("__asan_init") __attribute__((weak));

/* The network is below the size at which memory is checked in advance, yet needs a few MiB. */
Test(networks, cadical_allocation_failure_returns_no_memory) {
    if (init_address_sanitizer)
        cr_skip_test("a sanitizer's allocator does not throw");
    sortlab_network large_network;
    cr_assert_eq(sortlab_schedule_parse(&large_network, "batcher",
                                        (sortlab_schedule_options){.wires = 384}, NULL),
                 SORTLAB_OK);
    static sortlab_verdict redundancy_verdicts[1 << 13];
    cr_assert_leq(large_network.size, sizeof redundancy_verdicts / sizeof *redundancy_verdicts);
    struct rlimit saved_limit;
    getrlimit(RLIMIT_DATA, &saved_limit);
    const uint64_t used_bytes = sl_read_procfs_number("/proc/self", "status", "VmData:", 0) << 10;
    setrlimit(RLIMIT_DATA, &(struct rlimit){used_bytes + (1 << 20), saved_limit.rlim_max});
    const sortlab_status status = sortlab_find_idle(&large_network, 0, redundancy_verdicts, NULL);
    setrlimit(RLIMIT_DATA, &saved_limit);
    cr_assert_eq(status, SORTLAB_NO_MEMORY);
    cr_assert_eq(run_proofs(NULL), SORTLAB_OK);
    sortlab_network_free(&large_network);
}

static sortlab_status run_rows(sortlab_error *error) {
    enum { ROW_COUNT = 40 };
    int32_t values[ROW_COUNT][WIRE_COUNT] = {{2, 1}, [ROW_COUNT - 1] = {1, 2}};
    sortlab_rows_plan *plan = NULL;
    SL_TRY(sortlab_rows_plan_create(&plan, &batcher_network, (sortlab_rows_spec){0}, error));
    const sortlab_status status = sortlab_rows_run(
        plan, &(sortlab_rows){.count = ROW_COUNT, .in = values, .out = values}, error);
    sortlab_rows_plan_free(plan);
    cr_assert_eq(values[0][WIRE_COUNT - 1] + values[ROW_COUNT - 1][WIRE_COUNT - 1],
                 status == SORTLAB_OK ? 4 : 0);
    return status;
}

Test(networks, row_sort_handles_allocation_failure) {
    inject_allocation_failures(run_rows);
}
