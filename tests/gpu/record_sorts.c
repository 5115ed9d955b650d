/* The GPU record sorts, compared with the same reference as the CPU sorts. */
#include "gpu/counting/tuning.h"
#include "gpu/runtime/device.h"
#include "sortlab/counting_gpu.h"
#include "support/arithmetic.h"
#include "tests/helpers/gpu.h"
#include "tests/helpers/records.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

Test(record_sorts_without_gpu, sort_returns_no_gpu) {
    sl_gpu_info info;
    if (sl_gpu_get_info(&info, NULL) == SORTLAB_OK)
        cr_skip_test("there is a GPU");
    int32_t in[2] = {1, 0}, out[2];
    const sortlab_sort_spec spec = {2, 4, SORTLAB_KEY_I32};
    cr_assert_eq(sortlab_gpu_sort(&spec, in, out, NULL, NULL), SORTLAB_NO_GPU);
}

#if SL_HAVE_CUDA

#include <cuda_runtime_api.h>

#define ASSERT_CUDA_OK(call)                                                                       \
    cr_assert_eq(call, cudaSuccess, "%s", cudaGetErrorString(cudaGetLastError()))

static cudaStream_t stream;

static void require_gpu_stream(void) {
    require_gpu();
    ASSERT_CUDA_OK(cudaStreamCreate(&stream));
}

/* A device copy of a host buffer with the same misalignment. It ends at the end of its allocation,
 * so that memcheck detects an overrun. */
typedef struct mirrored_buffer {
    void *host;
    char *allocation, *device;
    size_t size;
} mirrored_buffer;

static mirrored_buffer upload_buffer(const void *host, size_t size) {
    mirrored_buffer buffer = {(void *)host, NULL, NULL, size};
    if (!host)
        return buffer;
    ASSERT_CUDA_OK(cudaMalloc((void **)&buffer.allocation, sl_max(size + (uintptr_t)host % 32, 1)));
    buffer.device = buffer.allocation + (uintptr_t)host % 32;
    ASSERT_CUDA_OK(cudaMemcpy(buffer.device, host, size, cudaMemcpyDefault));
    return buffer;
}

static void download_buffers(const mirrored_buffer *buffers, size_t count) {
    ASSERT_CUDA_OK(cudaStreamSynchronize(stream));
    for (const mirrored_buffer *buffer = buffers; buffer < buffers + count; buffer++) {
        if (buffer->host)
            ASSERT_CUDA_OK(
                cudaMemcpy(buffer->host, buffer->device, buffer->size, cudaMemcpyDefault));
        cudaFree(buffer->allocation);
    }
}

/* Launches the graph twice, to check that the result does not depend on the scratch's contents. */
static sortlab_status run_as_graph(const sort_case *test, sortlab_sort_spec spec, void *in,
                                   void *out, sortlab_error *error) {
    sortlab_sort_spec larger_spec = spec;
    larger_spec.count += test->seed % 2 ? 0 : spec.count * 3;
    cr_assert_eq(sortlab_gpu_scratch_size(&larger_spec, test->operation, &spec.scratch_size, NULL),
                 SORTLAB_OK);
    char *scratch = NULL;
    ASSERT_CUDA_OK(cudaMalloc((void **)&scratch, spec.scratch_size + test->misalignment));
    spec.scratch = scratch + test->misalignment;
    ASSERT_CUDA_OK(cudaMemset(spec.scratch, 0x5A, spec.scratch_size));

    cudaGraph_t graph;
    cudaGraphExec_t executable;
    ASSERT_CUDA_OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    /* A dependent launch must also work after a graph node that is not a kernel. */
    if (test->seed % 3 == 0)
        ASSERT_CUDA_OK(cudaMemsetAsync(spec.scratch, 0xA5, spec.scratch_size, stream));
    const sortlab_status status =
        test->operation == SORTLAB_SORT
            ? sortlab_gpu_sort_async(&spec, in, out, stream, error)
            : sortlab_gpu_permutation_async(&spec, in, out, test->index_size, stream, error);
    ASSERT_CUDA_OK(cudaStreamEndCapture(stream, &graph));
    ASSERT_CUDA_OK(cudaGraphInstantiateWithFlags(&executable, graph, 0));
    ASSERT_CUDA_OK(cudaGraphLaunch(executable, stream));
    ASSERT_CUDA_OK(cudaGraphLaunch(executable, stream));
    ASSERT_CUDA_OK(cudaStreamSynchronize(stream));
    cudaGraphExecDestroy(executable);
    cudaGraphDestroy(graph);
    cudaFree(scratch);
    return status;
}

static sortlab_status run_on_gpu(const sort_case *test, const sortlab_sort_spec *host_spec,
                                 void *in, void *out, sortlab_error *error) {
    const size_t key_bytes = host_spec->count << (host_spec->key_type - 1) / 2;
    const size_t output_element_size =
        test->operation == SORTLAB_SORT ? host_spec->record_size : test->index_size;
    const uint64_t offset_count =
        (uint64_t)test->range.max - (uint64_t)test->range.min + 2 + test->outside_last;
    const mirrored_buffer buffers[] = {upload_buffer(in, host_spec->count * host_spec->record_size),
                                       upload_buffer(out, host_spec->count * output_element_size),
                                       upload_buffer(host_spec->keys, key_bytes),
                                       upload_buffer(host_spec->sorted_keys, key_bytes),
                                       upload_buffer(host_spec->offsets, 8 * offset_count),
                                       upload_buffer(host_spec->bad_index, 8)};
    sortlab_sort_spec spec = *host_spec;
    spec.keys = buffers[2].device;
    spec.sorted_keys = buffers[3].device;
    spec.offsets = (uint64_t *)buffers[4].device;
    spec.bad_index = (uint64_t *)buffers[5].device;
    in = buffers[0].device;
    out = buffers[1].device;
    const sortlab_status status =
        test->has_caller_scratch ? run_as_graph(test, spec, in, out, error)
        : test->operation == SORTLAB_SORT
            ? sortlab_gpu_sort(&spec, in, out, stream, error)
            : sortlab_gpu_permutation(&spec, in, out, test->index_size, stream, error);
    download_buffers(buffers, SL_LENGTH(buffers));
    const bool has_bad_index =
        test->has_caller_scratch && *host_spec->bad_index != SORTLAB_NO_BAD_INDEX;
    return status == SORTLAB_OK && has_bad_index ? SORTLAB_BAD_KEY : status;
}

static void check_gpu_case(sort_case test) {
    check_sort_case(&test, run_on_gpu);
}

Test(record_sorts, random_cases_match_reference) {
    require_gpu_stream();
    for (uint64_t seed = 0; seed < 400; seed++) {
        sort_case test = create_random_case(seed, 2 << 20);
        test.count += seed % 2 ? SL_GPU_MAX_RANK_SORT_RECORDS : 0;
        check_gpu_case(test);
    }
}

/* The cases are few and small enough for compute-sanitizer's racecheck. */
Test(record_sorts, small_random_cases_match_reference) {
    require_gpu_stream();
    for (uint64_t seed = 2000; seed < 2060; seed++) {
        sort_case test = create_random_case(seed, 8 << 10);
        test.count += seed % 3 ? SL_GPU_MAX_RANK_SORT_RECORDS : 0;
        check_gpu_case(test);
    }
}

/* These cases have too many tiles for the cooperative kernel. */
Test(record_sorts, large_random_cases_match_reference) {
    require_gpu_stream();
    for (uint64_t seed = 1000; seed < 1040; seed++) {
        sort_case test = create_random_case(seed, 1 << 20);
        test.count += (30 << 20) / sl_max(test.record_size, 64);
        check_gpu_case(test);
    }
}

/* Checks `case_count` random cases for the pair pass. `min_count` selects the tile size. */
static void check_pairs(uint64_t min_count, uint64_t seed, int case_count) {
    for (; case_count > 0; seed++) {
        sort_case test = create_random_case(seed, 8 << 10);
        const bool uses_pairs = test.record_size == 4 || test.record_size == 8 ||
                                (test.operation == SORTLAB_PERMUTATION && test.record_size <= 20);
        if (!uses_pairs ||
            (uint64_t)test.range.max - (uint64_t)test.range.min < SL_GPU_PAIR_PASS_BUCKET_THRESHOLD)
            continue;
        test.count += min_count;
        test.misalignment *= case_count-- % 4 == 0;
        check_gpu_case(test);
    }
}

Test(record_sorts, small_random_pairs_match_reference) {
    require_gpu_stream();
    check_pairs(SL_GPU_MAX_MULTI_DIGIT_RANK_SORT_RECORDS, 3000, 40);
}

Test(record_sorts, large_random_pairs_match_reference) {
    require_gpu_stream();
    check_pairs(SL_GPU_MAX_SMALL_PAIR_COUNT, 4000, 30);
    check_pairs(SL_GPU_MAX_MEDIUM_PAIR_COUNT, 5000, 12);
}

Test(record_sorts, sampled_sort_handles_all_key_patterns) {
    require_gpu_stream();
    for (int pattern = 0; pattern < KEY_PATTERN_COUNT; pattern++) {
        const size_t size = pattern % 2 ? 84 : 104;
        sort_case test = create_particle_case(SL_GPU_MIN_SAMPLING_BYTES / size + 1, size, 4);
        test.pattern = (key_pattern)pattern;
        test.unstable = true;
        test.has_caller_scratch = pattern % 2 == 0;
        test.outside_last = pattern % 3 == 1;
        test.out_of_range_period = pattern % 3 ? 1000 : 0;
        check_gpu_case(test);
    }
}

Test(record_sorts, threshold_boundaries_match_reference) {
    require_gpu_stream();
    for (uint64_t excess = 0; excess <= 1; excess++) {
        sort_case separate_keys_case = create_particle_case(300000, 104, 255 + excess);
        separate_keys_case.has_separate_keys = true;
        check_gpu_case(separate_keys_case);
        check_gpu_case(create_particle_case(200000, 20, SL_GPU_MAX_TILE_BUCKETS - 1 + excess));
        check_gpu_case(create_particle_case(5000, SL_GPU_MAX_TILED_RECORD_SIZE + excess, 5));
        check_gpu_case(
            create_particle_case(SL_GPU_MAX_MULTI_DIGIT_RANK_SORT_RECORDS + excess, 56, 65536));
        check_gpu_case(create_particle_case(SL_GPU_MAX_SMALL_PAIR_COUNT + excess, 20, 1 << 24));
        check_gpu_case(create_particle_case(SL_GPU_MAX_MEDIUM_PAIR_COUNT + excess, 8,
                                            SL_GPU_PAIR_PASS_BUCKET_THRESHOLD + 1));
        check_gpu_case(create_particle_case(SL_GPU_MAX_MEDIUM_PAIR_COUNT + 1, 4,
                                            SL_GPU_PAIR_PASS_BUCKET_THRESHOLD + excess));
        check_gpu_case(create_particle_case(20000, 8, (1 << 2 * SL_GPU_PAIR_DIGIT_BITS) + excess));
        check_gpu_case(
            create_particle_case(300000, SL_GPU_MAX_RADIX_BYTES_PER_RECORD / 2 + excess, 1 << 16));
        for (size_t size = 4; size <= 8; size += 4) {
            separate_keys_case = create_particle_case(
                300000, size, size == 4 && excess ? 1 << 20 : SL_GPU_MAX_TILE_BUCKETS - 1 + excess);
            separate_keys_case.has_separate_keys = separate_keys_case.has_caller_scratch =
                separate_keys_case.outside_last = true;
            separate_keys_case.out_of_range_period = 50;
            check_gpu_case(separate_keys_case);
        }
        check_gpu_case(create_particle_case(
            SL_GPU_MAX_COOPERATIVE_COUNTERS / 256 * SL_GPU_TILE_THREADS + excess, 32, 255));
        check_gpu_case(create_particle_case(SL_GPU_MAX_RANK_SORT_RECORDS + excess, 56, 5));
        check_gpu_case(create_particle_case(300000, 56, 63 + excess));
        check_gpu_case(create_particle_case(excess, 56, 5));
    }
    check_gpu_case(create_particle_case(100000, 32, SORTLAB_MAX_BUCKETS));
    check_gpu_case(create_particle_case(9, SORTLAB_MAX_RECORD_SIZE, 3));
}

Test(record_sorts, gather_skips_and_reports_out_of_bounds_index) {
    require_gpu_stream();
    char in[4][3] = {"ab", "cd", "ef", "gh"}, out[3][3] = {"..", "..", ".."};
    uint64_t indices[] = {3, 4, 1}, bad_index = 0;
    const mirrored_buffer buffers[] = {upload_buffer(in, sizeof in), upload_buffer(out, sizeof out),
                                       upload_buffer(indices, sizeof indices),
                                       upload_buffer(&bad_index, sizeof bad_index)};
    const sortlab_gather_spec spec = {3, 3, buffers[2].device, 8, 4, (uint64_t *)buffers[3].device};
    cr_assert_eq(
        sortlab_gpu_gather_async(&spec, buffers[0].device, buffers[1].device, stream, NULL),
        SORTLAB_OK);
    download_buffers(buffers, SL_LENGTH(buffers));
    cr_assert_arr_eq(out, "gh\0..\0cd", sizeof out);
    cr_assert_eq(bad_index, 1);

    sortlab_error error;
    const sortlab_sort_spec unchecked_spec = {2, 3, SORTLAB_KEY_U8,
                                              .range = &(sortlab_key_range){0, 1}};
    cr_assert_eq(sortlab_gpu_sort_async(&unchecked_spec, in, out, stream, &error), SORTLAB_INVALID);
    cr_assert(strstr(error.message, "bad_index"));
}

/* The input repeats one block of records, so each bucket must repeat that block's records with its
 * key. */
Test(record_sorts_huge, sorts_five_billion_records) {
    require_gpu_stream();
    enum { PERIOD = 1000003, REPEAT_COUNT = 5000, KEY_COUNT = 5 };
    const uint64_t count = (uint64_t)PERIOD * REPEAT_COUNT;
    uint32_t *in = NULL, *out = NULL;
    uint64_t *offsets = NULL, actual_offsets[KEY_COUNT + 1];
    if (cudaMalloc((void **)&in, count * 4) != cudaSuccess ||
        cudaMalloc((void **)&out, count * 4) != cudaSuccess)
        cr_skip_test("needs 40 GB on the GPU");
    static uint32_t block[PERIOD], expected[PERIOD], actual[PERIOD];
    for (uint32_t i = 0; i < PERIOD; i++)
        block[i] = i << 8 | (i * 2654435761U >> 8) % KEY_COUNT;
    ASSERT_CUDA_OK(cudaMalloc((void **)&offsets, sizeof actual_offsets));
    for (uint64_t repeat = 0; repeat < REPEAT_COUNT; repeat++)
        ASSERT_CUDA_OK(
            cudaMemcpy(in + repeat * PERIOD, repeat ? in : block, sizeof block, cudaMemcpyDefault));
    const sortlab_sort_spec spec = {count, 4, SORTLAB_KEY_U8,
                                    .range = &(sortlab_key_range){0, KEY_COUNT - 1},
                                    .offsets = offsets};
    sortlab_error error = {0};
    cr_assert_eq(sortlab_gpu_sort(&spec, in, out, NULL, &error), SORTLAB_OK, "%s", error.message);
    ASSERT_CUDA_OK(cudaMemcpy(actual_offsets, offsets, sizeof actual_offsets, cudaMemcpyDefault));
    uint64_t offset = 0;
    for (uint32_t key = 0; key < KEY_COUNT; key++) {
        size_t keys_per_period = 0;
        for (uint32_t i = 0; i < PERIOD; i++)
            if ((block[i] & 0xFF) == key)
                expected[keys_per_period++] = block[i];
        cr_assert_eq(actual_offsets[key], offset);
        for (uint64_t repeat = 0; repeat < REPEAT_COUNT; repeat++, offset += keys_per_period) {
            ASSERT_CUDA_OK(
                cudaMemcpy(actual, out + offset, keys_per_period * 4, cudaMemcpyDefault));
            if (memcmp(actual, expected, keys_per_period * 4) != 0)
                cr_assert_fail("key %u, repeat %llu", key, (unsigned long long)repeat);
        }
    }
    cr_assert_eq(actual_offsets[KEY_COUNT], count);
}

#endif
