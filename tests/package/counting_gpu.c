/* Links sortlab::counting_gpu, and computes a scratch size. Also passes without a GPU. */
#include <sortlab/counting_gpu.h>

int main(void) {
    const sortlab_sort_spec spec = {.count = 100000, .record_size = 4, .key_type = SORTLAB_KEY_I32};
    size_t scratch_bytes = 0;
    const sortlab_status status =
        sortlab_gpu_scratch_size(&spec, SORTLAB_SORT, &scratch_bytes, NULL);
    return status == SORTLAB_OK ? scratch_bytes == 0 : status != SORTLAB_NO_GPU;
}
