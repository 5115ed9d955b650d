/* The GPU network executors, compared with the reference executor, and the generated source. */
#include "gpu/rows/source.h"
#include "gpu/runtime/device.h"
#include "gpu/runtime/jit.h"
#include "sortlab/rows_gpu.h"
#include "support/value_types.h"
#include "tests/helpers/gpu.h"
#include "tests/helpers/jit_injection.h"
#include "tests/networks/fixtures.h"
#include "tests/networks/row_checks.h"

#include <cuda_runtime_api.h>
#include <pthread.h>
#include <stdlib.h>

#define ASSERT_CUDA_OK(call) cr_assert_eq(call, cudaSuccess)

/* A device copy of a host array and its guard bytes, with the same address modulo 64. */
typedef struct mirrored_buffer {
    void *host, *device, *allocation;
    size_t byte_count;
} mirrored_buffer;

static mirrored_buffer upload_buffer(const void *host, size_t byte_count) {
    mirrored_buffer buffer = {(void *)host, .byte_count = byte_count + GUARD_BYTES};
    if (host) {
        ASSERT_CUDA_OK(cudaMalloc(&buffer.allocation, buffer.byte_count + 64));
        buffer.device = (char *)buffer.allocation + (uintptr_t)host % 64;
        ASSERT_CUDA_OK(cudaMemcpy(buffer.device, host, buffer.byte_count, cudaMemcpyDefault));
    }
    return buffer;
}

static void download_buffer(mirrored_buffer buffer) {
    if (buffer.host)
        ASSERT_CUDA_OK(
            cudaMemcpy(buffer.host, buffer.device, buffer.byte_count, cudaMemcpyDefault));
    ASSERT_CUDA_OK(cudaFree(buffer.allocation));
}

typedef void device_runner(const sortlab_network *, sortlab_rows_spec, const sortlab_rows *,
                           cudaStream_t);

static void run_with_mirrored_buffers(device_runner *runner, const sortlab_network *network,
                                      sortlab_rows_spec spec, const sortlab_rows *rows) {
    const size_t value_count = rows->count * network->wires,
                 value_size = sl_get_value_traits(spec.type).size;
    const mirrored_buffer arrays[] = {
        upload_buffer(rows->out, value_count * value_size),
        upload_buffer(rows->in == rows->out ? NULL : rows->in, value_count * value_size),
        upload_buffer(rows->payload_out, value_count * spec.payload_size),
        upload_buffer(rows->payload_in == rows->payload_out ? NULL : rows->payload_in,
                      value_count * spec.payload_size),
        upload_buffer(rows->steps, rows->count * sizeof *rows->steps)};
    cudaStream_t stream;
    ASSERT_CUDA_OK(cudaStreamCreate(&stream));
    runner(network, spec,
           &(sortlab_rows){rows->count, arrays[rows->in != rows->out].device, arrays[0].device,
                           arrays[2 + (rows->payload_in != rows->payload_out)].device,
                           arrays[2].device, arrays[4].device},
           stream);
    ASSERT_CUDA_OK(cudaStreamSynchronize(stream));
    ASSERT_CUDA_OK(cudaStreamDestroy(stream));
    for (size_t i = 0; i < SL_LENGTH(arrays); i++)
        download_buffer(arrays[i]);
}

/* Capture fails if the captured calls allocate, synchronize or use another stream. */
static void launch_captured_graph(cudaStream_t stream) {
    cudaGraph_t graph;
    cudaGraphExec_t executable;
    ASSERT_CUDA_OK(cudaStreamEndCapture(stream, &graph));
    ASSERT_CUDA_OK(cudaGraphInstantiateWithFlags(&executable, graph, 0));
    ASSERT_CUDA_OK(cudaGraphLaunch(executable, stream));
    ASSERT_CUDA_OK(cudaStreamSynchronize(stream));
    ASSERT_CUDA_OK(cudaGraphExecDestroy(executable));
    ASSERT_CUDA_OK(cudaGraphDestroy(graph));
}

static void run_with_plan(const sortlab_network *network, sortlab_rows_spec spec,
                          const sortlab_rows *rows, cudaStream_t stream) {
    sortlab_gpu_rows_plan *plan;
    ASSERT_OK(sortlab_gpu_rows_plan_create(&plan, network, spec, &error));
    ASSERT_CUDA_OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    ASSERT_OK(sortlab_gpu_rows_run(plan, rows, stream, &error));
    launch_captured_graph(stream);
    sortlab_gpu_rows_plan_free(plan);
}

static void run_as_array(const sortlab_network *network, sortlab_rows_spec spec,
                         const sortlab_rows *rows, cudaStream_t stream) {
    uint32_t step_count = 0;
    if (rows->in != rows->out)
        ASSERT_CUDA_OK(cudaMemcpy(rows->out, rows->in,
                                  network->wires * sl_get_value_traits(spec.type).size,
                                  cudaMemcpyDefault));
    ASSERT_OK(sortlab_gpu_array_run(network, spec.type, rows->out, &step_count, stream, &error));
    ASSERT_CUDA_OK(cudaMemcpy(rows->steps, &step_count, sizeof step_count, cudaMemcpyDefault));
}

static void run_bitonic(const sortlab_network *network, sortlab_rows_spec spec,
                        const sortlab_rows *rows, cudaStream_t stream) {
    ASSERT_CUDA_OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    ASSERT_OK(sortlab_gpu_bitonic(
        (sortlab_bitonic_spec){network->wires, spec.type, network->largest_first}, rows->in,
        rows->out, stream, &error));
    launch_captured_graph(stream);
}

#define DEFINE_HOST_RUNNER(name)                                                                   \
    static void name##_from_host(const sortlab_network *network, sortlab_rows_spec spec,           \
                                 const sortlab_rows *rows) {                                       \
        run_with_mirrored_buffers(name, network, spec, rows);                                      \
    }
DEFINE_HOST_RUNNER(run_with_plan)
DEFINE_HOST_RUNNER(run_as_array)
DEFINE_HOST_RUNNER(run_bitonic)

Test(source, compiles_without_gpu) {
    if (!sl_jit_is_available())
        cr_skip_test("no NVRTC");
    sortlab_network network = parse_network("mirror, hybrid", 50);
    sl_row_source source;
    char *cubin = NULL;
    ASSERT_OK(sl_generate_row_source(&source, &network,
                                     (sortlab_rows_spec){SORTLAB_DOUBLE, 2, true}, &error));
    for (int capability = 75; capability <= 90; capability += 15) {
        ASSERT_OK(sl_jit_compile(&(sl_jit_source){source.text, SL_ROW_KERNEL_NAME}, capability,
                                 &cubin, &error));
        cr_expect(!memcmp(cubin, "\177ELF", 4));
        free(cubin);
    }
    char *ptx = NULL; /* The capability is newer than any NVRTC. */
    ASSERT_OK(
        sl_jit_compile(&(sl_jit_source){source.text, SL_ROW_KERNEL_NAME}, 9990, &ptx, &error));
    cr_expect(strstr(ptx, ".target sm_"));
    free(ptx);
    free(source.text);
    sortlab_network_free(&network);
}

/* Returns the generated source with `text` NULL. pass_count is 0 if the network needs the
 * interpreter. */
static sl_row_source get_launch_config(const char *schedule, uint32_t wire_count,
                                       sortlab_rows_spec spec) {
    sortlab_network network = parse_network(schedule, wire_count);
    sl_row_source source;
    ASSERT_OK(sl_generate_row_source(&source, &network, spec, &error));
    free(source.text);
    source.text = NULL;
    sortlab_network_free(&network);
    return source;
}

Test(source, keeps_batcher_in_registers) {
    for (uint32_t wire_count = 1024; wire_count > 7; wire_count -= 7)
        cr_expect_geq(get_launch_config(
                          "batcher", wire_count,
                          (sortlab_rows_spec){wire_count % SL_VALUE_TYPE_COUNT, wire_count % 3 * 4})
                          .pass_count,
                      1, "%u wires", wire_count);
    cr_expect_eq(get_launch_config("bose-nelson", 1000, (sortlab_rows_spec){0}).pass_count, 0);
}

Test(source, splits_long_code_into_passes_unless_counting_steps) {
    cr_expect_eq(get_launch_config("batcher", 1024, (sortlab_rows_spec){SORTLAB_DOUBLE}).pass_count,
                 1);
    cr_expect_eq(
        get_launch_config("batcher", 1024, (sortlab_rows_spec){SORTLAB_DOUBLE, 8}).pass_count, 2);
    cr_expect_eq(
        get_launch_config("batcher", 1024, (sortlab_rows_spec){SORTLAB_DOUBLE, 8, true}).pass_count,
        1);
}

Test(source, uses_multiple_lanes_above_register_limit) {
    const sortlab_rows_spec specs[] = {{SORTLAB_INT32}, {SORTLAB_INT32, 4}, {SORTLAB_INT64}};
    const uint32_t max_single_lane_wires[] = {218, 110, 108};
    for (size_t i = 0; i < SL_LENGTH(specs); i++) {
        const sl_row_source single_lane =
            get_launch_config("batcher", max_single_lane_wires[i], specs[i]);
        const sl_row_source multi_lane =
            get_launch_config("batcher", max_single_lane_wires[i] + 1, specs[i]);
        cr_expect_eq(single_lane.rows_per_block, single_lane.thread_count);
        cr_expect_lt(multi_lane.rows_per_block, multi_lane.thread_count);
    }
}

Test(rows, in_registers_single_lane_matches_reference) {
    require_gpu();
    for (uint64_t seed = 0; seed < 30; seed++)
        check_random_rows_case(run_with_plan_from_host, 1 + (uint32_t)seed, seed);
}

/* Wire counts that need shared-memory padding, and those near the single-lane limit. */
Test(rows, in_registers_near_single_lane_limit_matches_reference) {
    require_gpu();
    static const uint32_t wire_counts[] = {16, 32, 44, 48, 64, 65, 74, 96, 110, 111, 128, 130, 192};
    for (uint64_t seed = 0; seed < 2 * SL_LENGTH(wire_counts); seed++)
        check_random_rows_case(run_with_plan_from_host, wire_counts[seed % SL_LENGTH(wire_counts)],
                               200 + seed);
}

Test(rows, in_registers_multi_lane_matches_reference) {
    require_gpu();
    static const uint32_t wire_counts[] = {221, 222, 224, 255, 256, 257, 258, 272, 300, 512};
    for (uint64_t seed = 0; seed < SL_LENGTH(wire_counts); seed++)
        check_random_rows_case(run_with_plan_from_host, wire_counts[seed], 100 + seed);
}

Test(rows, random_comparators_across_lanes_match_reference) {
    require_gpu();
    for (uint64_t seed = 0; seed < 6; seed++) {
        uint64_t random_state = seed;
        sortlab_network network = {.wires = 231 + 3 * (uint32_t)seed};
        add_random_layers(&network, SORTLAB_PREFIX, 2, 3, &random_state);
        add_random_layers(&network, SORTLAB_UNTIL + seed % 2, seed < 2 ? 0 : 2, 0, &random_state);
        check_rows_against_reference(run_with_plan_from_host, &network,
                                     (sortlab_rows_spec){seed % 3, seed % 2 * 4, seed > 2}, 50,
                                     seed);
        sortlab_network_free(&network);
    }
}

static void check_schedule(rows_executor *runner, const char *schedule, uint32_t wire_count,
                           sortlab_rows_spec spec, uint64_t row_count, uint64_t seed) {
    sortlab_network network = parse_network(schedule, wire_count);
    network.largest_first = seed % 2;
    check_rows_against_reference(runner, &network, spec, row_count, seed);
    sortlab_network_free(&network);
}

Test(rows, max_register_wire_count_matches_reference) {
    require_gpu();
    check_schedule(run_with_plan_from_host, "hybrid", 1024,
                   (sortlab_rows_spec){SORTLAB_DOUBLE, 8, true}, 9, 2);
    check_schedule(run_with_plan_from_host, "batcher", 1023, (sortlab_rows_spec){SORTLAB_FLOAT}, 19,
                   5);
    check_schedule(run_with_plan_from_host, "merge-exchange", 333,
                   (sortlab_rows_spec){SORTLAB_INT16, 4}, 29, 4);
}

/* The seed selects in-place or out-of-place operation, and an argsort or a payload. */
Test(rows, in_registers_multi_pass_matches_reference) {
    const sortlab_rows_spec spec = {SORTLAB_DOUBLE, 8};
    const char *schedule = "bitonic take(200,[1:0 3:2 5:4 7:6 9:8 11:10] K2)";
    cr_assert_gt(get_launch_config(schedule, 32, spec).pass_count, 2);
    require_gpu();
    for (uint64_t seed = 0; seed < 8; seed++)
        check_schedule(run_with_plan_from_host, schedule, 32, spec, 100, seed);
    check_schedule(run_with_plan_from_host, "batcher", 777, spec, 5, 1);
}

Test(rows, interpreter_matches_reference) {
    require_gpu();
    check_schedule(run_with_plan_from_host, "bose-nelson", 1000, (sortlab_rows_spec){0}, 9, 3);
    check_schedule(run_with_plan_from_host, "batcher", 4096,
                   (sortlab_rows_spec){SORTLAB_DOUBLE, 8, true}, 3, 2);
    for (uint64_t seed = 0; seed < 20; seed++)
        check_random_rows_case(run_with_plan_from_host, 1025 + (uint32_t)seed / 10, seed);
}

Test(rows, nvrtc_failure_selects_precompiled_kernel) {
    require_gpu();
    injects_jit_failure = true;
    check_schedule(run_with_plan_from_host, "batcher", 16, (sortlab_rows_spec){SORTLAB_FLOAT, 4},
                   999, 1);
    cr_expect_eq(injected_jit_failure_count, 1);
}

typedef struct thread_arguments {
    sortlab_gpu_rows_plan *plan;
    const sortlab_rows *rows;
    cudaStream_t stream;
    sortlab_status status;
} thread_arguments;

static void *run_plan(void *context) {
    thread_arguments *arguments = context;
    arguments->status =
        sortlab_gpu_rows_run(arguments->plan, arguments->rows, arguments->stream, &error);
    return NULL;
}

static void run_in_new_thread(const sortlab_network *network, sortlab_rows_spec spec,
                              const sortlab_rows *rows, cudaStream_t stream) {
    thread_arguments arguments = {.rows = rows, .stream = network->largest_first ? stream : NULL};
    ASSERT_OK(sortlab_gpu_rows_plan_create(&arguments.plan, network, spec, &error));
    pthread_t thread;
    cr_assert_eq(pthread_create(&thread, NULL, run_plan, &arguments), 0);
    pthread_join(thread, NULL);
    ASSERT_OK(arguments.status);
    ASSERT_CUDA_OK(cudaDeviceSynchronize());
    sortlab_gpu_rows_plan_free(arguments.plan);
}
DEFINE_HOST_RUNNER(run_in_new_thread)

Test(rows, plan_runs_in_thread_without_context) {
    require_gpu();
    for (uint64_t seed = 0; seed < 4; seed++)
        check_schedule(run_in_new_thread_from_host, "batcher", seed < 2 ? 16 : 2000,
                       (sortlab_rows_spec){0}, 50, seed);
}

Test(rows, calls_preserve_pending_error) {
    require_gpu();
    const sortlab_rows_spec spec = {.counts_steps = true};
    cr_assert_eq(cudaSetDevice(-1), cudaErrorInvalidDevice);
    check_schedule(run_with_plan_from_host, "batcher", 16, spec, 50, 0);
    check_schedule(run_with_plan_from_host, "batcher", 2000, spec, 2, 0);
    check_schedule(run_as_array_from_host, "ring", 600, spec, 1, 0);
    check_schedule(run_bitonic_from_host, "bitonic", 20000, (sortlab_rows_spec){0}, 1, 0);
    cr_expect_eq(cudaGetLastError(), cudaErrorInvalidDevice);
}

Test(array, matches_reference) {
    require_gpu();
    static const char *const schemes[] = {"linear",
                                          "ring",
                                          "hybrid",
                                          "hybrid-alternating",
                                          "batcher",
                                          "repeat(K1)",
                                          "[1:0] until(ring(n/2,even),K1+,K2+) repeat(K1,K2)"};
    static const uint32_t wire_counts[] = {4, 300, 512, 514, 3000};
    for (uint64_t seed = 0; seed < SL_LENGTH(schemes) * SL_LENGTH(wire_counts); seed++)
        check_schedule(run_as_array_from_host, schemes[seed % SL_LENGTH(schemes)],
                       wire_counts[seed / SL_LENGTH(schemes)],
                       (sortlab_rows_spec){seed % SL_VALUE_TYPE_COUNT, 0, true}, 1, seed);
    check_schedule(run_as_array_from_host, "take(700,ring) bitonic", 65536,
                   (sortlab_rows_spec){.counts_steps = true}, 1, 0);
}

Test(bitonic, matches_reference) {
    require_gpu();
    static const uint32_t wire_counts[] = {1, 2, 100, 4096, 4097, 8192, 8193, 20000, 65536};
    for (uint64_t seed = 0; seed < 3 * SL_LENGTH(wire_counts); seed++)
        check_schedule(run_bitonic_from_host, "bitonic", wire_counts[seed / 3],
                       (sortlab_rows_spec){seed % SL_VALUE_TYPE_COUNT}, 1, seed);
}

Test(bitonic, sorts_large_permutation) {
    require_gpu();
    enum { VALUE_COUNT = 5000011 };
    int32_t *values = calloc(VALUE_COUNT + GUARD_BYTES, sizeof *values);
    for (int64_t i = 0; i < VALUE_COUNT; i++)
        values[i] = (int32_t)(i * 1234567 % VALUE_COUNT);
    const mirrored_buffer buffer = upload_buffer(values, VALUE_COUNT * sizeof *values);
    ASSERT_OK(sortlab_gpu_bitonic((sortlab_bitonic_spec){VALUE_COUNT}, buffer.device, buffer.device,
                                  NULL, &error));
    download_buffer(buffer);
    int32_t sorted_prefix_length = 0;
    while (sorted_prefix_length < VALUE_COUNT &&
           values[sorted_prefix_length] == sorted_prefix_length)
        sorted_prefix_length++;
    cr_expect_eq(sorted_prefix_length, VALUE_COUNT);
    free(values);
}
