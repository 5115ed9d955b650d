/* The GPU row plans of sortlab/rows_gpu.h. A plan runs a kernel that NVRTC compiled for its
 * network, or the interpreter if there is none. */
#include "gpu/rows/interpreter.h"
#include "gpu/rows/source.h"
#include "gpu/runtime/device.h"
#include "gpu/runtime/jit.h"
#include "networks/rows/validate.h"
#include "support/arithmetic.h"

#include <assert.h>
#include <inttypes.h>
#include <stdlib.h>

struct sortlab_gpu_rows_plan {
    uint32_t wire_count;
    sortlab_rows_spec spec;
    sl_jit_kernel jit_kernel; /* If its function is NULL, the interpreter runs. */
    unsigned thread_count, rows_per_block, pass_count;
    sl_device_network device_network;
};

static sortlab_status upload_network(sortlab_gpu_rows_plan *plan, const sortlab_network *network,
                                     sortlab_error *error) {
    SL_TRY(sl_gpu_check_kernel_image(error));
    const size_t program_bytes = (network->depth + 1 + network->size) * sizeof(uint32_t);
    plan->device_network =
        (sl_device_network){network->wires,
                            (uint32_t)network->prefix_depth,
                            (uint32_t)network->until_depth,
                            (uint32_t)network->repeat_depth,
                            NULL,
                            sl_get_value_traits(plan->spec.type).size,
                            (unsigned)plan->spec.payload_size,
                            sl_get_key_map(plan->spec.type, network->largest_first)};
    SL_TRY(sl_gpu_allocate((void **)&plan->device_network.program, program_bytes, error));
    uint32_t *program = malloc(program_bytes), next_offset = (uint32_t)network->depth + 1;
    if (!program)
        return SL_OUT_OF_MEMORY(error);
    for (size_t step = 0; step < network->depth; step++) {
        const sortlab_layer layer = network->layers[step];
        program[step] = next_offset;
        for (size_t i = 0; i < layer.size; i++)
            program[next_offset++] = layer.comparators[i].min << 16 | layer.comparators[i].max;
    }
    assert(next_offset * sizeof *program == program_bytes);
    program[network->depth] = next_offset;
    sortlab_status status =
        sl_gpu_copy(plan->device_network.program, program, program_bytes, error);
    /* The read-back waits for the upload, so that a kernel on the caller's stream cannot run before
     * it. */
    if (status == SORTLAB_OK)
        status = sl_gpu_copy(program, plan->device_network.program, sizeof *program, error);
    free(program);
    return status;
}

static sortlab_status init_plan(sortlab_gpu_rows_plan *plan, const sortlab_network *network,
                                sortlab_error *error) {
    sl_gpu_info gpu;
    SL_TRY(sl_gpu_get_info(&gpu, error));
    sl_row_source source = {0};
    if (sl_jit_is_available())
        SL_TRY(sl_generate_row_source(&source, network, plan->spec, error));
    if (!source.text)
        return upload_network(plan, network, error);
    assert(source.thread_count > 0 && source.rows_per_block > 0 && source.pass_count > 0);
    plan->thread_count = source.thread_count;
    plan->rows_per_block = source.rows_per_block;
    plan->pass_count = source.pass_count;
    const sortlab_status status =
        sl_jit_load(&plan->jit_kernel,
                    &(sl_jit_source){.text = source.text, .kernel_name = SL_ROW_KERNEL_NAME}, NULL);
    free(source.text);
    return status == SORTLAB_OK ? status : upload_network(plan, network, error);
}

sortlab_status sortlab_gpu_rows_plan_create(sortlab_gpu_rows_plan **plan,
                                            const sortlab_network *network, sortlab_rows_spec spec,
                                            sortlab_error *error) {
    *plan = NULL;
    SL_TRY(sl_validate_rows_spec(network, spec, error));
    if (network->wires > SORTLAB_MOST_GPU_ROW_WIRES)
        return SL_FAIL(error, SORTLAB_TOO_LARGE,
                       "network->wires is %u; the limit for rows on the GPU is %d (a longer row "
                       "runs as a single array, without a payload)",
                       network->wires, SORTLAB_MOST_GPU_ROW_WIRES);
    sortlab_gpu_rows_plan *new_plan = calloc(1, sizeof *new_plan);
    if (!new_plan)
        return SL_OUT_OF_MEMORY(error);
    new_plan->wire_count = network->wires;
    new_plan->spec = spec;
    const sortlab_status status = init_plan(new_plan, network, error);
    if (status == SORTLAB_OK)
        *plan = new_plan;
    else
        sortlab_gpu_rows_plan_free(new_plan);
    return status;
}

sortlab_status sortlab_gpu_rows_run(const sortlab_gpu_rows_plan *plan, const sortlab_rows *rows,
                                    struct CUstream_st *stream, sortlab_error *error) {
    SL_TRY(sl_validate_rows(rows, plan->wire_count, plan->spec, error));
    if (rows->count == 0)
        return SORTLAB_OK;
    if (!plan->jit_kernel.function)
        return sl_convert_cuda_error(sl_launch_row_interpreter(&plan->device_network, rows, stream),
                                     "starting a kernel", error);
    const uint64_t block_count = sl_divide_up(rows->count, plan->rows_per_block);
    if (block_count > INT32_MAX)
        return SL_FAIL(error, SORTLAB_TOO_LARGE,
                       "rows->count is %" PRIu64 "; the limit for this plan is %" PRIu64,
                       rows->count, (uint64_t)INT32_MAX * plan->rows_per_block);
    sortlab_rows pass_rows = *rows;
    for (unsigned pass = 0; pass < plan->pass_count; pass++) {
        void *arguments[] = {
            &pass_rows.count,       &pass_rows.in,    &pass_rows.out, &pass_rows.payload_in,
            &pass_rows.payload_out, &pass_rows.steps, &pass};
        SL_TRY(sl_jit_launch(&plan->jit_kernel, (unsigned)block_count, plan->thread_count, stream,
                             arguments, error));
        pass_rows.in = pass_rows.out;
        pass_rows.payload_in = pass_rows.payload_out;
    }
    return SORTLAB_OK;
}

void sortlab_gpu_rows_plan_free(sortlab_gpu_rows_plan *plan) {
    if (!plan)
        return;
    sl_jit_unload(&plan->jit_kernel);
    sl_gpu_free(plan->device_network.program);
    free(plan);
}
