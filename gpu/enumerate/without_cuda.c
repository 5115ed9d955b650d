/* Stubs for a build without CUDA. They are unreachable, because the planner finds no GPU. */
#include "gpu/enumerate/bitsliced.h"
#include "gpu/enumerate/lattice.h"
#include "gpu/runtime/device.h"

const sl_lattice_kernels *sl_gpu_get_lattice_kernels(void) {
    return NULL;
}

bool sl_gpu_bitsliced_can_use_registers(const sl_bitsliced_job *job, size_t comparator_count) {
    (void)job, (void)comparator_count;
    return false;
}

sortlab_status sl_gpu_bitsliced_open(sl_gpu_bitsliced **result, const sl_bitsliced_job *job,
                                     sortlab_error *error) {
    (void)result, (void)job;
    return SL_FAIL_WITHOUT_CUDA(error);
}

sortlab_status sl_gpu_bitsliced_run(sl_gpu_bitsliced *gpu, uint64_t first_block,
                                    uint64_t block_count, uint64_t *histogram,
                                    sortlab_error *error) {
    (void)gpu, (void)first_block, (void)block_count, (void)histogram;
    return SL_FAIL_WITHOUT_CUDA(error);
}

void sl_gpu_bitsliced_close(sl_gpu_bitsliced *gpu) {
    (void)gpu;
}
