/* Times the public GPU calls that no command times separately, by the host's clock and including
 * synchronization. Results are checked against the CPU calls. Prints nothing without a GPU. */
#include "benchmarks/harness.h"
#include "gpu/runtime/device.h"
#include "sortlab/counting.h"
#include "sortlab/counting_gpu.h"
#include "sortlab/rows_gpu.h"
#include "sortlab/schedule.h"
#include "support/arithmetic.h"
#include "support/random.h"

#include <stdlib.h>

enum { DISTINCT_KEY_COUNT = 90001, ELEMENT_SIZE = 24 };

struct benchmark_context {
    sortlab_sort_spec host_spec, device_spec;
    sortlab_key_range range;
    char *column, *expected, *actual;
    uint32_t *indices;
    void *device_column, *device_indices, *device_out, *device_copy_buffer;

    sortlab_network network;
    int64_t *values;
    uint32_t step_count, baseline_step_count;
};

static void copy_memory(void *destination, const void *source, size_t bytes) {
    exit_on_error(sl_gpu_copy(destination, source, bytes, &error));
}

static void *create_device_buffer(const void *source, size_t bytes) {
    void *memory = NULL;
    exit_on_error(sl_gpu_allocate(&memory, bytes, &error));
    if (source)
        copy_memory(memory, source, bytes);
    return memory;
}

static void wait_for_gpu(const benchmark_context *context) {
    char byte = 0;
    copy_memory(&byte, context->device_out, 1);
}

static bool is_device_buffer_equal(benchmark_context *context, const void *device_buffer,
                                   const void *expected, size_t bytes) {
    copy_memory(context->actual, device_buffer, bytes);
    return memcmp(context->actual, expected, bytes) == 0;
}

static size_t get_key_array_bytes(const benchmark_context *context) {
    return context->host_spec.count * sizeof(int32_t);
}

static void copy_keys(benchmark_context *context) {
    copy_memory(context->device_copy_buffer, context->device_spec.keys,
                get_key_array_bytes(context));
    wait_for_gpu(context);
}

static void copy_column(benchmark_context *context) {
    copy_memory(context->device_copy_buffer, context->device_column,
                context->host_spec.count * ELEMENT_SIZE);
    wait_for_gpu(context);
}

static void run_permutation(benchmark_context *context) {
    exit_on_error(sortlab_gpu_permutation(&context->device_spec, NULL, context->device_indices,
                                          sizeof *context->indices, NULL, &error));
}

static bool is_permutation_correct(benchmark_context *context) {
    exit_on_error(sortlab_permutation(&context->host_spec, NULL, context->indices,
                                      sizeof *context->indices, &error));
    return is_device_buffer_equal(context, context->device_indices, context->indices,
                                  context->host_spec.count * sizeof *context->indices);
}

static void run_gather(benchmark_context *context) {
    const sortlab_gather_spec spec = {context->host_spec.count, ELEMENT_SIZE,
                                      context->device_indices, sizeof *context->indices,
                                      .bad_index = context->device_spec.bad_index};
    exit_on_error(
        sortlab_gpu_gather_async(&spec, context->device_column, context->device_out, NULL, &error));
    wait_for_gpu(context);
}

static bool is_gathered_output_equal(benchmark_context *context, const void *column,
                                     size_t element_size) {
    const sortlab_gather_spec spec = {context->host_spec.count, element_size, context->indices,
                                      sizeof *context->indices};
    exit_on_error(sortlab_gather(&spec, column, context->expected, &error));
    return is_device_buffer_equal(context, context->device_out, context->expected,
                                  context->host_spec.count * element_size);
}

static bool is_gather_correct(benchmark_context *context) {
    return is_gathered_output_equal(context, context->column, ELEMENT_SIZE);
}

static void run_find_range(benchmark_context *context) {
    exit_on_error(
        sortlab_gpu_find_range(&context->device_spec, NULL, &context->range, NULL, &error));
}

static bool is_range_correct(benchmark_context *context) {
    sortlab_key_range range;
    exit_on_error(sortlab_find_range(&context->host_spec, NULL, &range, &error));
    return context->range.min == range.min && context->range.max == range.max;
}

static void run_bitonic(benchmark_context *context) {
    const sortlab_bitonic_spec spec = {context->host_spec.count, SORTLAB_INT32};
    exit_on_error(
        sortlab_gpu_bitonic(spec, context->device_spec.keys, context->device_out, NULL, &error));
    wait_for_gpu(context);
}

static bool is_bitonic_correct(benchmark_context *context) {
    return is_gathered_output_equal(context, context->host_spec.keys, sizeof(int32_t));
}

static size_t generate_random_values(benchmark_context *context) {
    for (uint32_t i = 0; i < context->network.wires; i++)
        context->values[i] = (int64_t)sl_generate_random(1, i);
    return context->network.wires * sizeof *context->values;
}

static void run_array_on_gpu(benchmark_context *context) {
    copy_memory(context->device_out, context->values, generate_random_values(context));
    exit_on_error(sortlab_gpu_array_run(&context->network, SORTLAB_INT64, context->device_out,
                                        &context->step_count, NULL, &error));
}

static void run_array_on_cpu(benchmark_context *context) {
    generate_random_values(context);
    context->baseline_step_count = sortlab_network_steps(&context->network, context->values, NULL);
}

static bool is_array_correct(benchmark_context *context) {
    return context->step_count == context->baseline_step_count &&
           is_device_buffer_equal(context, context->device_out, context->values,
                                  context->network.wires * sizeof *context->values);
}

/* The order matters: a case may read the output of an earlier one. */
static const benchmark_case cases[] = {
    {"sortlab_gpu_permutation", "copy of the keys", run_permutation, copy_keys,
     is_permutation_correct},
    {"sortlab_gpu_gather_async", "copy", run_gather, copy_column, is_gather_correct},
    {"sortlab_gpu_find_range", "copy of the keys", run_find_range, copy_keys, is_range_correct},
    {"sortlab_gpu_bitonic", "copy", run_bitonic, copy_keys, is_bitonic_correct},
    {"sortlab_gpu_array_run", "the CPU's call", run_array_on_gpu, run_array_on_cpu,
     is_array_correct},
};

static void init_context(benchmark_context *context, uint64_t record_count, uint32_t wire_count) {
    static const sortlab_key_range range = {-7, DISTINCT_KEY_COUNT - 8};
    const size_t bytes = sl_max(record_count * ELEMENT_SIZE, wire_count * sizeof *context->values);
    int32_t *keys = allocate_zeroed(record_count, sizeof *keys);
    *context = (benchmark_context){
        .host_spec = {.count = record_count,
                      .key_type = SORTLAB_KEY_I32,
                      .keys = keys,
                      .range = &range},
        .column = allocate_zeroed(bytes, 1),
        .expected = allocate_zeroed(bytes, 1),
        .actual = allocate_zeroed(bytes, 1),
        .indices = allocate_zeroed(record_count, sizeof *context->indices),
        .device_indices = create_device_buffer(NULL, record_count * sizeof *context->indices),
        .device_out = create_device_buffer(NULL, bytes),
        .device_copy_buffer = create_device_buffer(NULL, bytes),
        .values = allocate_zeroed(wire_count, sizeof *context->values)};
    for (uint64_t i = 0; i < record_count; i++) {
        keys[i] = (int32_t)(range.min + (int64_t)sl_scale_to_bound(sl_generate_random(0, i),
                                                                   DISTINCT_KEY_COUNT));
        memcpy(context->column + i * ELEMENT_SIZE, &i, sizeof i);
    }
    context->device_column = create_device_buffer(context->column, bytes);
    context->device_spec = context->host_spec;
    context->device_spec.keys = create_device_buffer(keys, get_key_array_bytes(context));
    context->device_spec.bad_index = create_device_buffer(NULL, sizeof(uint64_t));
    exit_on_error(sortlab_gpu_scratch_size(&context->device_spec, SORTLAB_PERMUTATION,
                                           &context->device_spec.scratch_size, &error));
    context->device_spec.scratch = create_device_buffer(NULL, context->device_spec.scratch_size);
    exit_on_error(sortlab_schedule_parse(&context->network, "ring",
                                         (sortlab_schedule_options){.wires = wire_count}, &error));
}

int main(int argc, char **argv) {
    static benchmark_context context; /* Its buffers are released at process exit. */
    sl_gpu_info gpu_info;
    if (argc != 3)
        errx(2, "expected 2 arguments: RECORD_COUNT WIRE_COUNT (even)");
    if (sl_gpu_get_info(&gpu_info, NULL) != SORTLAB_OK)
        return 0;
    init_context(&context, strtoull(argv[1], NULL, 10), (uint32_t)strtoul(argv[2], NULL, 10));
    run_benchmark_cases(cases, SL_LENGTH(cases), &context);
    return 0;
}
