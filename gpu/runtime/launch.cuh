/* Kernel launches that return their own status.
 *
 * The <<<...>>> syntax reports only through cudaGetLastError, which also returns, and clears, an
 * error that the calling program left pending. */
#pragma once

#include <cuda_runtime.h>

#define SL_RETURN_IF_FAILED(call)                                                                  \
    do {                                                                                           \
        const cudaError_t sl_code_ = (call);                                                       \
        if (sl_code_ != cudaSuccess)                                                               \
            return sl_code_;                                                                       \
    } while (0)

namespace sl {

template <typename... Parameters, typename... Arguments>
[[nodiscard]] cudaError_t launch_kernel(void (*kernel)(Parameters...), unsigned block_count,
                                        unsigned thread_count, size_t shared_bytes,
                                        cudaStream_t stream, const Arguments &...arguments) {
    const cudaLaunchConfig_t config = {block_count, thread_count, shared_bytes, stream, nullptr, 0};
    return cudaLaunchKernelEx(&config, kernel, arguments...);
}

} // namespace sl
