/* Selects the CPU plan, the GPU plan or a per-array GPU call, and copies rows to and from the
 * GPU. */
#include "cli/commands/run/executor.h"

#include "cli/framework/messages.h"
#include "gpu/runtime/device.h"
#include "support/value_types.h"

#include <inttypes.h>
#include <string.h>

cli_executor cli_executor_open(const char *network_argument, const cli_network_settings *settings,
                               uint64_t wire_count, sortlab_rows_spec spec, int device) {
    cli_executor executor = {wire_count, spec, .network.largest_first = settings->descending};
    if (wire_count > SORTLAB_MOST_WIRES) {
        if (device != DEVICE_GPU || strcmp(network_argument, "bitonic") != 0 || spec.payload_size ||
            spec.counts_steps)
            cli_fail("a row has %" PRIu64 " values; more than %d require 'bitonic --device gpu', "
                     "without --payload, --argsort or --steps",
                     wire_count, SORTLAB_MOST_WIRES);
        return executor;
    }
    executor.network = cli_load_network(network_argument, wire_count, settings);
    if (device != DEVICE_GPU)
        cli_check_status(
            sortlab_rows_plan_create(&executor.cpu_plan, &executor.network, spec, &cli_error));
    else if (wire_count <= SORTLAB_MOST_GPU_ROW_WIRES || spec.payload_size)
        cli_check_status(
            sortlab_gpu_rows_plan_create(&executor.gpu_plan, &executor.network, spec, &cli_error));
    return executor;
}

static void run_long_arrays(const cli_executor *executor, char *values, const sortlab_rows *rows) {
    const sortlab_value_type type = executor->spec.type;
    const sortlab_bitonic_spec bitonic = {executor->wire_count, type,
                                          executor->network.largest_first};
    for (uint64_t row = 0; row < rows->count; row++) {
        char *array = values + row * executor->wire_count * sl_get_value_traits(type).size;
        uint32_t discarded_step_count = 0,
                 *step_count = rows->steps ? &rows->steps[row] : &discarded_step_count;
        cli_check_status(executor->network.wires
                             ? sortlab_gpu_array_run(&executor->network, type, array, step_count,
                                                     NULL, &cli_error)
                             : sortlab_gpu_bitonic(bitonic, array, array, NULL, &cli_error));
    }
}

void cli_executor_run(const cli_executor *executor, const sortlab_rows *rows) {
    if (executor->cpu_plan) {
        cli_check_status(sortlab_rows_run(executor->cpu_plan, rows, &cli_error));
        return;
    }
    const size_t value_count = rows->count * executor->wire_count;
    enum { VALUES, PAYLOADS, STEPS, BUFFER_COUNT };
    struct {
        const void *in;
        void *out;
        size_t bytes;
        void *device_data;
    } buffers[BUFFER_COUNT] = {
        {rows->in, rows->out, value_count * sl_get_value_traits(executor->spec.type).size, NULL},
        {rows->payload_in, rows->payload_out, value_count * executor->spec.payload_size, NULL},
        {NULL, executor->gpu_plan ? rows->steps : NULL, rows->count * sizeof *rows->steps, NULL}};
    for (int i = 0; i < BUFFER_COUNT; i++) {
        if (buffers[i].out)
            cli_check_status(
                sl_gpu_allocate(&buffers[i].device_data, buffers[i].bytes, &cli_error));
        if (buffers[i].in)
            cli_check_status(
                sl_gpu_copy(buffers[i].device_data, buffers[i].in, buffers[i].bytes, &cli_error));
    }
    const sortlab_rows device_rows = {rows->count,
                                      buffers[VALUES].device_data,
                                      buffers[VALUES].device_data,
                                      rows->payload_in ? buffers[PAYLOADS].device_data : NULL,
                                      buffers[PAYLOADS].device_data,
                                      buffers[STEPS].device_data};
    if (executor->gpu_plan)
        cli_check_status(sortlab_gpu_rows_run(executor->gpu_plan, &device_rows, NULL, &cli_error));
    else
        run_long_arrays(executor, buffers[VALUES].device_data, rows);
    for (int i = 0; i < BUFFER_COUNT; i++) {
        if (buffers[i].out)
            cli_check_status(
                sl_gpu_copy(buffers[i].out, buffers[i].device_data, buffers[i].bytes, &cli_error));
        sl_gpu_free(buffers[i].device_data);
    }
}

void cli_executor_close(cli_executor *executor) {
    sortlab_rows_plan_free(executor->cpu_plan);
    sortlab_gpu_rows_plan_free(executor->gpu_plan);
    sortlab_network_free(&executor->network);
}
