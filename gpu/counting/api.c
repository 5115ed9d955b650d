/* The entry points of sortlab/counting_gpu.h: argument validation, scratch allocation and
 * synchronization. Without CUDA, each returns SORTLAB_NO_GPU. */
#include "sortlab/counting_gpu.h"

#include "gpu/runtime/device.h"

#if SL_HAVE_CUDA

#include "gpu/counting/dispatch.h"
#include "gpu/counting/launch.h"

static sortlab_status enqueue_sort(const sortlab_sort_spec *spec, sortlab_operation operation,
                                   const void *in, void *out, size_t index_size,
                                   cudaStream_t stream, sortlab_error *error) {
    sl_request request;
    size_t required_bytes = 0;
    SL_TRY(sl_init_request(&request, spec, operation, in, out, index_size, error));
    if (spec->range && !spec->outside_last && !spec->bad_index)
        return SL_FAIL(error, SORTLAB_INVALID,
                       "range is set, but bad_index is NULL and outside_last is false; an "
                       "asynchronous sort needs one of them to handle an out-of-range key");
    SL_TRY(sl_gpu_compute_scratch_size(&request, &required_bytes, error));
    SL_TRY(sl_validate_scratch(spec, required_bytes, error));
    return sl_gpu_enqueue_sort(&request, spec->scratch, spec->bad_index, stream, error);
}

static sortlab_status copy_to_host(void *destination, const void *source, size_t byte_count,
                                   cudaStream_t stream, sortlab_error *error) {
    SL_CUDA_TRY(cudaMemcpyAsync(destination, source, byte_count, cudaMemcpyDefault, stream),
                "sorting", error);
    return sl_convert_cuda_error((int)cudaStreamSynchronize(stream), "sorting", error);
}

/* Rejects a pointer that the device cannot access. Dereferencing it in a kernel would cause a
 * sticky error, which makes CUDA unusable for the rest of the process. */
static sortlab_status validate_device_pointer(const void *pointer, const char *name,
                                              sortlab_error *error) {
    if (!pointer)
        return SORTLAB_OK;
    struct cudaPointerAttributes attributes;
    int device = 0, can_access_host_memory = 0;
    SL_CUDA_TRY(cudaGetDevice(&device), "finding the GPU", error);
    SL_CUDA_TRY(cudaPointerGetAttributes(&attributes, pointer), "checking a pointer", error);
    SL_CUDA_TRY(
        cudaDeviceGetAttribute(&can_access_host_memory, cudaDevAttrPageableMemoryAccess, device),
        "describing the GPU", error);
    if (attributes.type == cudaMemoryTypeUnregistered && !can_access_host_memory)
        return SL_FAIL(error, SORTLAB_INVALID,
                       "%s points to unregistered host memory; expected GPU-accessible memory",
                       name);
    return SORTLAB_OK;
}

static sortlab_status sort_and_validate_keys(const sl_request *request,
                                             const sortlab_sort_spec *spec, void *scratch,
                                             cudaStream_t stream, sortlab_error *error) {
    uint64_t index = 0, key = 0;
    uint64_t *bad_index = spec->bad_index ? spec->bad_index : sl_gpu_get_status_word(scratch);
    SL_TRY(sl_gpu_enqueue_sort(request, scratch, bad_index, stream, error));
    SL_TRY(copy_to_host(&index, bad_index, sizeof index, stream, error));
    if (index == SORTLAB_NO_BAD_INDEX)
        return SORTLAB_OK;
    SL_TRY(copy_to_host(&key, request->in.keys + index * request->in.key_stride,
                        request->bucket_map.key_size, stream, error));
    return sl_report_bad_key(spec, index, &key, error);
}

/* Finds the key range if `spec` has none, and computes the scratch size. A narrow range can select
 * an algorithm that needs more scratch than the caller sized for the whole key type; the request
 * then keeps the whole key type. */
static sortlab_status resolve_range(sl_request *request, const sortlab_sort_spec *spec,
                                    const void *in, size_t *scratch_bytes, cudaStream_t stream,
                                    sortlab_error *error) {
    if (!spec->range) {
        sortlab_key_range range;
        SL_TRY(sortlab_gpu_find_range(spec, in, &range, stream, error));
        sl_request narrowed_request = *request;
        narrowed_request.bucket_map = sl_create_bucket_map(spec->key_type, range, spec->descending);
        SL_TRY(sl_gpu_compute_scratch_size(&narrowed_request, scratch_bytes, error));
        if (!spec->scratch || *scratch_bytes <= spec->scratch_size)
            *request = narrowed_request;
    }
    return sl_gpu_compute_scratch_size(request, scratch_bytes, error);
}

static sortlab_status sort_synchronously(const sortlab_sort_spec *spec, sortlab_operation operation,
                                         const void *in, void *out, size_t index_size,
                                         cudaStream_t stream, sortlab_error *error) {
    sl_request request;
    SL_TRY(sl_init_request(&request, spec, operation, in, out, index_size, error));
    const struct {
        const void *pointer;
        const char *name;
    } buffers[] = {{request.in.records, "in"},
                   {request.in.keys, spec->keys ? "keys" : "in"},
                   {out, operation == SORTLAB_PERMUTATION ? "indices" : "out"},
                   {spec->sorted_keys, "sorted_keys"},
                   {spec->offsets, "offsets"},
                   {spec->bad_index, "bad_index"},
                   {spec->scratch, "scratch"}};
    for (size_t i = 0; spec->count && i < SL_LENGTH(buffers); i++)
        SL_TRY(validate_device_pointer(buffers[i].pointer, buffers[i].name, error));
    size_t scratch_bytes = 0;
    SL_TRY(resolve_range(&request, spec, in, &scratch_bytes, stream, error));
    void *allocation = NULL;
    if (spec->scratch)
        SL_TRY(sl_validate_scratch(spec, scratch_bytes, error));
    else
        SL_TRY(sl_gpu_allocate(&allocation, scratch_bytes, error));
    const sortlab_status status = sort_and_validate_keys(
        &request, spec, allocation ? allocation : spec->scratch, stream, error);
    sl_gpu_free(allocation);
    return status;
}

static sortlab_status enqueue_gather(const sortlab_gather_spec *spec, const void *in, void *out,
                                     cudaStream_t stream, sortlab_error *error) {
    SL_TRY(sl_validate_gather(spec, in, out, error));
    if (!spec->bad_index)
        return SL_FAIL(error, SORTLAB_INVALID,
                       "bad_index is NULL; an asynchronous gather reports an out-of-bounds index "
                       "only there");
    return sl_convert_cuda_error((int)sl_launch_gather(spec, in, out, stream),
                                 "starting the gather", error);
}

static sortlab_status find_key_range(const sortlab_sort_spec *spec, const void *in,
                                     sortlab_key_range *range, cudaStream_t stream,
                                     sortlab_error *error) {
    sl_request request;
    SL_TRY(sl_init_key_request(&request, spec, in, error));
    if (!range)
        return SL_FAIL(error, SORTLAB_INVALID, "range is NULL");
    *range = (sortlab_key_range){0, 0};
    if (request.count == 0)
        return SORTLAB_OK;
    SL_TRY(validate_device_pointer(request.in.keys, spec->keys ? "keys" : "in", error));
    uint64_t min_max[2] = {0};
    void *allocation = NULL;
    if (!spec->scratch || spec->scratch_size < SL_ARENA_ALIGNMENT + sizeof min_max)
        SL_TRY(sl_gpu_allocate(&allocation, sizeof min_max, error));
    char *device_min_max = sl_arena_allocate(
        &(sl_arena){.memory = allocation ? allocation : spec->scratch}, sizeof min_max);
    const sl_device_keys keys = sl_make_device_keys(&request.in, request.bucket_map);
    sortlab_status status = sl_convert_cuda_error(
        (int)sl_launch_min_max(keys, request.count, (uint64_t *)device_min_max, stream),
        "finding the range", error);
    if (status == SORTLAB_OK)
        status = copy_to_host(min_max, device_min_max, sizeof min_max, stream, error);
    sl_gpu_free(allocation);
    *range = (sortlab_key_range){sl_map_full_range_bucket_to_key(spec->key_type, ~min_max[0]),
                                 sl_map_full_range_bucket_to_key(spec->key_type, min_max[1])};
    return status;
}

static sortlab_status compute_scratch_size(const sortlab_sort_spec *spec,
                                           sortlab_operation operation, size_t *size,
                                           sortlab_error *error) {
    if (!size)
        return SL_FAIL(error, SORTLAB_INVALID, "size is NULL");
    if (operation == SORTLAB_SORT_IN_PLACE)
        return SL_FAIL(error, SORTLAB_INVALID,
                       "operation is SORTLAB_SORT_IN_PLACE; the GPU supports only SORTLAB_SORT and "
                       "SORTLAB_PERMUTATION");
    *size = 0;
    /* The spec has no index size, so take the maximum over both. */
    for (size_t index_size = 8; index_size >= 4 && (index_size == 8 || spec->count <= UINT32_MAX);
         index_size /= 2) {
        sl_request request;
        SL_TRY(sl_init_request_from_spec(&request, spec, operation, index_size, error));
        SL_TRY(sl_gpu_compute_max_scratch_size(&request, size, error));
    }
    return SORTLAB_OK;
}

#define CALL_IF_CUDA(function, ...) function(__VA_ARGS__, error)

#else

static sortlab_status fail_without_cuda(sortlab_error *error, ...) {
    return SL_FAIL_WITHOUT_CUDA(error);
}

#define CALL_IF_CUDA(function, ...) fail_without_cuda(error, __VA_ARGS__)

#endif

sortlab_status sortlab_gpu_sort(const sortlab_sort_spec *spec, const void *in, void *out,
                                sortlab_stream stream, sortlab_error *error) {
    return CALL_IF_CUDA(sort_synchronously, spec, SORTLAB_SORT, in, out, 0, stream);
}

sortlab_status sortlab_gpu_sort_async(const sortlab_sort_spec *spec, const void *in, void *out,
                                      sortlab_stream stream, sortlab_error *error) {
    return CALL_IF_CUDA(enqueue_sort, spec, SORTLAB_SORT, in, out, 0, stream);
}

sortlab_status sortlab_gpu_permutation(const sortlab_sort_spec *spec, const void *in, void *indices,
                                       size_t index_size, sortlab_stream stream,
                                       sortlab_error *error) {
    return CALL_IF_CUDA(sort_synchronously, spec, SORTLAB_PERMUTATION, in, indices, index_size,
                        stream);
}

sortlab_status sortlab_gpu_permutation_async(const sortlab_sort_spec *spec, const void *in,
                                             void *indices, size_t index_size,
                                             sortlab_stream stream, sortlab_error *error) {
    return CALL_IF_CUDA(enqueue_sort, spec, SORTLAB_PERMUTATION, in, indices, index_size, stream);
}

sortlab_status sortlab_gpu_gather_async(const sortlab_gather_spec *spec, const void *in, void *out,
                                        sortlab_stream stream, sortlab_error *error) {
    return CALL_IF_CUDA(enqueue_gather, spec, in, out, stream);
}

sortlab_status sortlab_gpu_find_range(const sortlab_sort_spec *spec, const void *in,
                                      sortlab_key_range *range, sortlab_stream stream,
                                      sortlab_error *error) {
    return CALL_IF_CUDA(find_key_range, spec, in, range, stream);
}

sortlab_status sortlab_gpu_scratch_size(const sortlab_sort_spec *spec, sortlab_operation operation,
                                        size_t *size, sortlab_error *error) {
    return CALL_IF_CUDA(compute_scratch_size, spec, operation, size);
}
