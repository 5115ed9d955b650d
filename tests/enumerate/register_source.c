/* Tests that the generated register kernel compiles, and the fallback when NVRTC fails. */
#include "gpu/enumerate/register_source.h"

#include <criterion/criterion.h>
#include <stdlib.h>

#if SL_HAVE_CUDA
#include "tests/enumerate/fixtures.h"
#include "tests/helpers/jit_injection.h"

#include <cuda_runtime_api.h>

Test(gpu, count_survives_nvrtc_failure_and_preserves_pending_error) {
    require_gpu();
    sortlab_network network = parse_schedule("hybrid", 20);
    const sortlab_steps_job job = {&network, 2};
    sortlab_steps expected = count_steps(job, SORTLAB_CHAINS, SORTLAB_STEPS_ON_CPU);
    injects_jit_failure = true;
    cr_assert_eq(cudaSetDevice(-1), cudaErrorInvalidDevice);
    for (sortlab_engine engine = SORTLAB_EXHAUSTIVE; engine <= SORTLAB_CHAINS; engine++)
        expect_equal_results(&expected, count_steps(job, engine, SORTLAB_STEPS_ON_GPU), engine);
    cr_expect_eq(cudaGetLastError(), cudaErrorInvalidDevice);
    cr_expect_eq(injected_jit_failure_count, 1);
    sortlab_steps_free(&expected);
    sortlab_network_free(&network);
}
#endif

Test(register_source, generated_source_compiles) {
#if SL_HAVE_CUDA
    if (!sl_jit_is_available())
        cr_skip_test("no NVRTC");
    const sl_bitsliced_job job = {.inputs = {.wire_count = 4, .alphabet_size = 3},
                                  .plane_count = 2,
                                  .prefix_depth = 1,
                                  .until_depth = 1,
                                  .repeat_depth = 1,
                                  .max_steps = 20,
                                  .pattern_wire_count = 2,
                                  .period = 9,
                                  .period_block_count = 1,
                                  .layer_starts = (uint32_t[]){0, 1, 1, 3},
                                  .comparators = (sortlab_comparator[]){{3, 0}, {0, 1}, {2, 3}}};
    sl_jit_source source;
    sortlab_error error;
    char *cubin = NULL;
    cr_assert_eq(sl_generate_register_source(&job, &source, &error), SORTLAB_OK);
    cr_assert_eq(sl_jit_compile(&source, 80, &cubin, &error), SORTLAB_OK, "%s", error.message);
    free(cubin);
    free((void *)source.text);
#else
    cr_skip_test("built without CUDA");
#endif
}
