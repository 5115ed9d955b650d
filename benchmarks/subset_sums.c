/* Times one subset-sum transform against a copy of its table, on the same threads.
 *
 *     subset_sums_benchmark WIRES PAIRS */
#include "enumerate/engines/lattice_cpu.h"
#include "enumerate/engines/workspace.h"
#include "support/arithmetic.h"
#include "support/clock.h"
#include "support/memory.h"

#include <math.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { RUN_COUNT = 5, PRIME = INT32_MAX };

static void copy_in_parallel(char *destination, const char *source, size_t bytes) {
#pragma omp parallel
    {
        const uint64_t thread_count = (uint64_t)omp_get_num_threads(),
                       thread_index = (uint64_t)omp_get_thread_num();
        const size_t start = sl_get_part_start(bytes, thread_count, thread_index);
        memcpy(destination + start, source + start,
               sl_get_part_start(bytes, thread_count, thread_index + 1) - start);
    }
}

int main(int argc, char **argv) {
    const uint32_t wire_count = argc == 3 ? (uint32_t)atoi(argv[1]) : 0;
    const uint32_t pair_count = argc == 3 ? (uint32_t)atoi(argv[2]) : 0;
    if (wire_count == 0 || wire_count > 40 || pair_count > wire_count / 2) {
        fputs("usage: subset_sums_benchmark WIRES PAIRS\n", stderr);
        return 2;
    }
    sortlab_comparator first_layer[SL_MAX_WORD_WIRES / 2];
    for (uint32_t i = 0; i < pair_count; i++)
        first_layer[i] = (sortlab_comparator){2 * i, 2 * i + 1};
    sl_lattice lattice;
    sl_lattice_init(&lattice, wire_count, (sortlab_layer){first_layer, pair_count});
    const size_t bytes = lattice.row_count * sizeof(uint32_t[SL_LATTICE_LANE_COUNT]);
    const sl_lattice_tables tables = {
        &lattice, .labels = sl_allocate_array(lattice.row_count, sizeof(uint16_t)),
        .rows = sl_allocate_array(sl_lattice_get_table_bytes(&lattice), 1)};
    char *copy_buffer = sl_allocate_array(bytes, 1);
    if (!tables.labels || !tables.rows || !copy_buffer)
        abort();
    memset(tables.labels, 0, lattice.row_count * sizeof(uint16_t));
    sl_lane_parameters lanes = {0};
    for (int lane = 0; lane < SL_LATTICE_LANE_COUNT; lane++) {
        lanes.modulus[lane] = PRIME;
        lanes.both_orders_mask[lane] = UINT32_MAX;
    }
    uint64_t last_row_index = 0;
    double transform_seconds = INFINITY, copy_seconds = INFINITY;
    for (int run_index = 0; run_index <= RUN_COUNT; run_index++) {
        const double start_time = sl_get_monotonic_seconds();
        SL_ISA_SELECT(sl_cpu_lattice_kernels)
            ->sum_subsets(&tables, &lanes, run_index == 0, &last_row_index, NULL);
        const double transform_end_time = sl_get_monotonic_seconds();
        copy_in_parallel(copy_buffer, (const char *)tables.rows, bytes);
        if (run_index > 0) {
            transform_seconds = fmin(transform_seconds, transform_end_time - start_time);
            copy_seconds = fmin(copy_seconds, sl_get_monotonic_seconds() - transform_end_time);
        }
    }
    /* With no row masked, the last row counts all arrays over an alphabet of size RUN_COUNT + 2. */
    uint64_t expected = 1;
    for (uint32_t wire = 0; wire < wire_count; wire++)
        expected = expected * (RUN_COUNT + 2) % PRIME;
    const bool is_correct = tables.rows[last_row_index * SL_LATTICE_LANE_COUNT] == expected;
    printf("%zu rows, %d threads: transform %.1f ms, copy %.1f ms, ratio %.2f, %s\n",
           (size_t)lattice.row_count, omp_get_max_threads(), 1e3 * transform_seconds,
           1e3 * copy_seconds, transform_seconds / copy_seconds, is_correct ? "checked" : "WRONG");
    free(tables.labels);
    free(tables.rows);
    free(copy_buffer);
    return !is_correct;
}
