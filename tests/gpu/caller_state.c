/* The GPU record sorts inside a caller's CUDA program: its pending error and its allocations. */
#include "gpu/counting/tuning.h"
#include "sortlab/counting_gpu.h"
#include "support/arithmetic.h"
#include "tests/helpers/gpu.h"
#include "tests/helpers/shell.h"

#include <stdlib.h>
#include <string.h>

#if SL_HAVE_CUDA

#include <cuda_runtime_api.h>

static unsigned allocation_count;

cudaError_t call_cuda_malloc(void **memory, size_t size) __asm__("__real_cudaMalloc");
cudaError_t count_cuda_malloc(void **memory, size_t size) __asm__("__wrap_cudaMalloc");
cudaError_t count_cuda_malloc(void **memory, size_t size) {
    allocation_count++;
    return call_cuda_malloc(memory, size);
}

static void *allocate_on_gpu(size_t size) {
    void *memory = NULL;
    cr_assert_eq(cudaMalloc(&memory, size), cudaSuccess);
    return memory;
}

/* Sorts with scratch but no range and no bad_index, while the caller has an error pending. */
static void check_sort(uint32_t record_count, uint32_t word_count, uint32_t key_count,
                       bool unstable) {
    const size_t record_size = word_count * sizeof(uint32_t),
                 total_bytes = record_count * record_size;
    uint32_t *records = calloc(record_count, record_size);
    uint64_t key_sum = 0;
    for (size_t i = 0; i < record_count; i++)
        key_sum += records[i * word_count] = (uint32_t)(i * 2654435761U >> 7) % key_count;
    sortlab_sort_spec spec = {record_count, record_size, SORTLAB_KEY_U32, .unstable = unstable};
    cr_assert_eq(sortlab_gpu_scratch_size(&spec, SORTLAB_SORT, &spec.scratch_size, NULL),
                 SORTLAB_OK);
    void *in = allocate_on_gpu(total_bytes), *out = allocate_on_gpu(total_bytes);
    spec.scratch = allocate_on_gpu(spec.scratch_size);
    cr_assert_eq(cudaMemcpy(in, records, total_bytes, cudaMemcpyDefault), cudaSuccess);

    sortlab_error error = {0};
    allocation_count = 0;
    cr_assert_eq(cudaSetDevice(-1), cudaErrorInvalidDevice);
    cr_assert_eq(sortlab_gpu_sort(&spec, in, out, NULL, &error), SORTLAB_OK, "%s", error.message);
    cr_expect_eq(cudaGetLastError(), cudaErrorInvalidDevice);
    cr_expect_eq(allocation_count, 0);

    cr_assert_eq(cudaMemcpy(records, out, total_bytes, cudaMemcpyDefault), cudaSuccess);
    bool is_sorted = true;
    for (size_t i = 0; i < record_count; i++) {
        key_sum -= records[i * word_count];
        is_sorted &= i == 0 || records[(i - 1) * word_count] <= records[i * word_count];
    }
    cr_expect(is_sorted && key_sum == 0, "count %u, key_count %u", record_count, key_count);
    spec.scratch_size = 1;
    cr_expect_eq(sortlab_gpu_sort(&spec, in, out, NULL, &error), SORTLAB_INVALID);
    cudaFree(in);
    cudaFree(out);
    cudaFree(spec.scratch);
    free(records);
}

Test(caller_state, sort_with_scratch_allocates_nothing_and_preserves_pending_error) {
    require_gpu();
    const uint32_t record_counts[] = {100, 5000, 1000000, SL_GPU_MAX_MEDIUM_PAIR_COUNT + 1},
                   key_counts[] = {5, 500, 1 << 20};
    for (size_t i = 0; i < 4 * SL_LENGTH(record_counts) * SL_LENGTH(key_counts); i++)
        check_sort(record_counts[i / 4 % 4], i % 2 ? 26 : 2, key_counts[i / 16], i / 2 % 2);
}

Test(caller_state, gather_rejects_null_bad_index) {
    const uint32_t indices[] = {0};
    char in[1] = {0}, out[1];
    sortlab_error error;
    const sortlab_gather_spec spec = {1, 1, indices, sizeof *indices};
    cr_assert_eq(sortlab_gpu_gather_async(&spec, in, out, NULL, &error), SORTLAB_INVALID);
    cr_expect(strstr(error.message, "bad_index"));
}

/* With both variables set, the driver accepts neither the cubins nor the PTX. */
#define WITHOUT_KERNEL_IMAGE "CUDA_CACHE_DISABLE=1 CUDA_FORCE_PTX_JIT=1 CUDA_DISABLE_PTX_JIT=1 "

Test(kernel_image, steps_uses_cpu_unless_gpu_is_requested) {
    require_gpu();
    const char *command = "sortlab steps ring -n 28 -w 9 --threads 1 --dry-run --format csv";
    cr_expect(strstr(run_shell_checked("%s", command), ",gpu,"));
    cr_expect(strstr(run_shell_checked(WITHOUT_KERNEL_IMAGE "%s", command), ",cpu,"));
    expect_rejection(WITHOUT_KERNEL_IMAGE "sortlab steps ring -n 8 --device gpu",
                     "CMAKE_CUDA_ARCHITECTURES");
}

#endif
