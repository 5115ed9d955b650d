/* Utilities of the record sort's kernels: key loads, type dispatch and dependent launches. */
#pragma once

#include "gpu/counting/launch.h"
#include "gpu/runtime/launch.cuh"

#include <type_traits>

namespace sl {

constexpr unsigned WARP_THREADS = 32, FULL_WARP_MASK = 0xFFFFFFFF;

/* An explicit byte loop, because the compiler would merge a memcpy with load_key's aligned load. */
__device__ __forceinline__ uint64_t load_unaligned_key(const char *key, unsigned key_size) {
    uint64_t bits = 0;
#pragma unroll 1
    for (unsigned byte = key_size; byte-- > 0;)
        bits = bits << 8 | uint8_t(key[byte]);
    return bits;
}

template <typename Key> __device__ __forceinline__ Key load_key(const char *key, bool is_aligned) {
    return is_aligned ? *reinterpret_cast<const Key *>(key)
                      : Key(load_unaligned_key(key, sizeof(Key)));
}

template <typename Key>
__device__ __forceinline__ void store_key(char *destination, Key key, bool is_aligned) {
    if (is_aligned) {
        *reinterpret_cast<Key *>(destination) = key;
        return;
    }
#pragma unroll 1
    for (unsigned byte = 0; byte < sizeof key; byte++)
        destination[byte] = char(key >> 8 * byte);
}

/* Equivalent to sl_map_bits_to_bucket, with 32-bit arithmetic for keys of up to 4 bytes. */
template <typename Key>
__device__ __forceinline__ auto compute_bucket_index(const sl_bucket_map &bucket_map, Key bits) {
    using BucketIndex = std::conditional_t<sizeof(Key) == 8, uint64_t, uint32_t>;
    const BucketIndex bucket_index = Key((bits ^ Key(bucket_map.flip_mask)) - Key(bucket_map.base));
    return bucket_index < BucketIndex(bucket_map.out_of_range_index)
               ? bucket_index
               : BucketIndex(bucket_map.out_of_range_index);
}

/* Calls `function` with a value of the unsigned integer type of `key_size` bytes. */
#pragma nv_exec_check_disable
template <typename Function>
__host__ __device__ __forceinline__ auto dispatch_key_type(unsigned key_size, Function function) {
    return key_size == 1   ? function(uint8_t{})
           : key_size == 4 ? function(uint32_t{})
           : key_size == 8 ? function(uint64_t{})
                           : function(uint16_t{});
}

__device__ __forceinline__ uint64_t load_bucket_index(const sl_device_keys &keys, uint64_t index) {
    return dispatch_key_type(keys.bucket_map.key_size, [&](auto key_tag) -> uint64_t {
        return compute_bucket_index(
            keys.bucket_map,
            load_key<decltype(key_tag)>(keys.data + index * keys.stride, keys.is_aligned));
    });
}

/* Programmatic dependent launch: from sm_90 on, a kernel can start while its predecessor is still
 * running. It must call this function before it reads the predecessor's results. */
__device__ __forceinline__ void wait_for_previous_kernel() {
#if __CUDA_ARCH__ >= 900
    cudaGridDependencySynchronize();
#endif
}

__device__ __forceinline__ void trigger_dependent_launch() {
#if __CUDA_ARCH__ >= 900
    cudaTriggerProgrammaticLaunchCompletion();
#endif
}

/* Launches a kernel that may overlap its predecessor; see wait_for_previous_kernel. */
template <typename... Arguments>
cudaError_t launch_dependent_kernel(void (*kernel)(Arguments...), unsigned block_count,
                                    unsigned thread_count, size_t shared_bytes, cudaStream_t stream,
                                    const Arguments &...arguments) {
    cudaFuncAttributes kernel_attributes = {};
    SL_RETURN_IF_FAILED(cudaFuncGetAttributes(&kernel_attributes, kernel));
    cudaLaunchAttribute launch_attribute = {};
    launch_attribute.id = cudaLaunchAttributeProgrammaticStreamSerialization;
    launch_attribute.val.programmaticStreamSerializationAllowed = 1;
    /* Code compiled for an architecture before sm_90 has no wait, whichever GPU runs it. */
    const cudaLaunchConfig_t config = {
        block_count, thread_count,      shared_bytes,
        stream,      &launch_attribute, kernel_attributes.ptxVersion >= 90 ? 1U : 0U};
    return cudaLaunchKernelEx(&config, kernel, arguments...);
}

/* The non-atomic read avoids atomic contention on `bad_index` when most keys are bad. */
__device__ __forceinline__ void report_bad_index(uint64_t *bad_index, uint64_t index) {
    if (bad_index && index < *bad_index)
        atomicMin(reinterpret_cast<unsigned long long *>(bad_index), index);
}

inline cudaError_t clear_bad_index(uint64_t *bad_index, cudaStream_t stream) {
    return bad_index ? cudaMemsetAsync(bad_index, 0xFF, sizeof *bad_index, stream) : cudaSuccess;
}

/* Calls `launch` with a value of the unit type: the widest type whose size divides `record_size`
 * and both addresses. Consecutive threads copy consecutive units, so accesses coalesce for any
 * record size. */
template <typename Launch>
cudaError_t dispatch_unit_type(size_t record_size, const void *in, const void *out, Launch launch) {
    const uintptr_t alignment_bits = record_size | uintptr_t(in) | uintptr_t(out);
    if (alignment_bits % 16 == 0)
        return launch(uint4{});
    if (alignment_bits % 8 == 0)
        return launch(uint64_t{});
    if (alignment_bits % 4 == 0)
        return launch(uint32_t{});
    return alignment_bits % 2 == 0 ? launch(uint16_t{}) : launch(uint8_t{});
}

/* Division by multiplication with the reciprocal. Exact if dividend * divisor < 2^31. */
struct fast_divider {
    uint32_t reciprocal;
    __host__ __device__ explicit fast_divider(uint32_t divisor)
        : reciprocal(0x7FFFFFFFU / divisor + 1) {}
    __device__ uint32_t operator()(uint32_t dividend) const {
        return __umulhi(2 * dividend, reciprocal);
    }
};

inline unsigned compute_block_count(uint64_t count, uint64_t items_per_block) {
    return unsigned(sl_divide_up(count, items_per_block));
}

} // namespace sl
