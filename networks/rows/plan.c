/* Row plans on the CPU: selects a kernel, and runs it in parallel over blocks of rows. */
#include "networks/rows/plan.h"

#include "networks/rows/validate.h"
#include "support/arithmetic.h"
#include "support/error.h"
#include "support/memory.h"

#include <omp.h>
#include <stdlib.h>

/* The unit of parallel work is a block of whole tiles, with enough comparators to amortize waking a
 * thread. */
enum { MAX_TILE_ROWS = SL_MAX_VECTOR_BYTES, MIN_COMPARATORS_PER_BLOCK = 1 << 19 };

sortlab_status sortlab_rows_plan_create(sortlab_rows_plan **plan, const sortlab_network *network,
                                        sortlab_rows_spec spec, sortlab_error *error) {
    *plan = NULL;
    SL_TRY(sl_validate_rows_spec(network, spec, error));
    sortlab_rows_plan *new_plan = calloc(1, sizeof *new_plan);
    if (!new_plan)
        return SL_OUT_OF_MEMORY(error);
    const sortlab_status status = sortlab_network_copy(&new_plan->network, network, error);
    if (status != SORTLAB_OK) {
        free(new_plan);
        return status;
    }
    new_plan->spec = spec;
    new_plan->run_kernel = SL_ISA_SELECT(sl_run_rows_general);
    if (sortlab_network_is_fixed(network) && !spec.payload_size && !spec.counts_steps) {
        new_plan->run_kernel = SL_ISA_SELECT(sl_run_rows_values_only);
        new_plan->compiled =
            sl_compile_network(network, sl_get_value_traits(spec.type).size, sl_get_isa_level());
    }
    *plan = new_plan;
    return SORTLAB_OK;
}

sortlab_status sortlab_rows_run(const sortlab_rows_plan *plan, const sortlab_rows *rows,
                                sortlab_error *error) {
    const sortlab_network *network = &plan->network;
    SL_TRY(sl_validate_rows(rows, network->wires, plan->spec, error));
    const uint64_t row_cost =
        (network->size + network->wires) * (network->repeat_depth ? network->wires : 1);
    const uint64_t rows_per_block =
        sl_round_up(sl_divide_up(MIN_COMPARATORS_PER_BLOCK, row_cost), MAX_TILE_ROWS);
    const uint64_t block_count = sl_divide_up(rows->count, rows_per_block);
    if (block_count == 0)
        return SORTLAB_OK;
    /* Any other thread count would make OpenMP destroy its surplus threads and recreate them
     * later. */
    const int thread_count = block_count > 1 ? omp_get_max_threads() : 1;
    const size_t scratch_bytes_per_thread = ((size_t)network->wires + SL_PADDING_WIRES) *
                                            SL_SCRATCH_VECTORS_PER_WIRE * SL_MAX_VECTOR_BYTES;
    char *scratch = sl_allocate_array((uint64_t)thread_count, scratch_bytes_per_thread);
    if (!scratch)
        return SL_OUT_OF_MEMORY(error);
#pragma omp parallel for num_threads(thread_count) schedule(guided)
    for (uint64_t i = 0; i < block_count; i++)
        plan->run_kernel(plan, rows, i * rows_per_block,
                         sl_min((i + 1) * rows_per_block, rows->count),
                         scratch + (size_t)omp_get_thread_num() * scratch_bytes_per_thread);
    free(scratch);
    return SORTLAB_OK;
}

void sortlab_rows_plan_free(sortlab_rows_plan *plan) {
    if (!plan)
        return;
    sl_compiled_network_free(&plan->compiled);
    sortlab_network_free(&plan->network);
    free(plan);
}
