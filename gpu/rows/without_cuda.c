/* Stubs of sortlab/rows_gpu.h for a build without CUDA, which return SORTLAB_NO_GPU. */
#include "gpu/runtime/device.h"
#include "sortlab/rows_gpu.h"

sortlab_status sortlab_gpu_rows_plan_create(sortlab_gpu_rows_plan **plan,
                                            const sortlab_network *network, sortlab_rows_spec spec,
                                            sortlab_error *error) {
    (void)network, (void)spec;
    *plan = NULL;
    return SL_FAIL_WITHOUT_CUDA(error);
}

sortlab_status sortlab_gpu_rows_run(const sortlab_gpu_rows_plan *plan, const sortlab_rows *rows,
                                    struct CUstream_st *stream, sortlab_error *error) {
    (void)plan, (void)rows, (void)stream;
    return SL_FAIL_WITHOUT_CUDA(error);
}

void sortlab_gpu_rows_plan_free(sortlab_gpu_rows_plan *plan) {
    (void)plan;
}

sortlab_status sortlab_gpu_array_run(const sortlab_network *network, sortlab_value_type type,
                                     void *values, uint32_t *step_count, struct CUstream_st *stream,
                                     sortlab_error *error) {
    (void)network, (void)type, (void)values, (void)step_count, (void)stream;
    return SL_FAIL_WITHOUT_CUDA(error);
}

sortlab_status sortlab_gpu_bitonic(sortlab_bitonic_spec spec, const void *in, void *out,
                                   struct CUstream_st *stream, sortlab_error *error) {
    (void)spec, (void)in, (void)out, (void)stream;
    return SL_FAIL_WITHOUT_CUDA(error);
}
