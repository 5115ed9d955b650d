/**
 * @file
 * Sorts fixed-size records by an integer key on the current CUDA device. The spec and the results
 * are those of counting.h, with the buffers in device memory. There is no in-place sort.
 *
 * An _async function only enqueues work on `stream`: it neither allocates nor synchronizes, and can
 * be captured in a CUDA graph. Calls that may execute concurrently need separate scratch buffers.
 *
 * The synchronous sorts compute the key range if spec->range is NULL, allocate only if
 * spec->scratch is NULL, synchronize `stream`, and return SORTLAB_BAD_KEY for a key outside the
 * range. After a bad key, the output still contains every record, but its order and spec->offsets
 * are unspecified.
 *
 * A successful call preserves a pending cudaGetLastError code. In a build without CUDA, every
 * function returns SORTLAB_NO_GPU.
 */
#ifndef SORTLAB_COUNTING_GPU_H
#define SORTLAB_COUNTING_GPU_H

#include "sortlab/records.h"

/** The same type as cudaStream_t. NULL is the default stream. */
typedef struct CUstream_st *sortlab_stream;

/**
 * Sorts records out of place, and waits for the result. The sort is stable unless spec->unstable is
 * set.
 *
 * @param spec The record layout, key range, options and scratch.
 * @param in The spec->count input records; not modified.
 * @param out Output: the sorted records.
 * @param stream The stream to run on.
 * @param error Receives the message on failure; may be NULL.
 * @return SORTLAB_OK; SORTLAB_BAD_KEY; SORTLAB_INVALID for an invalid spec, a NULL, misaligned,
 *     overlapping or device-inaccessible buffer, or insufficient scratch; SORTLAB_TOO_LARGE if a
 *     limit of records.h is exceeded, or for 2^32 or more records that are too large to sort in
 *     tiles; SORTLAB_NO_GPU, SORTLAB_NO_MEMORY or SORTLAB_GPU_FAILED.
 */
SORTLAB_API sortlab_status sortlab_gpu_sort(const sortlab_sort_spec *spec, const void *in,
                                            void *out, sortlab_stream stream, sortlab_error *error);

/**
 * Enqueues the sort of sortlab_gpu_sort.
 *
 * @param spec As for sortlab_gpu_sort, but spec->scratch is required. With spec->range, either
 *     spec->outside_last or spec->bad_index is required: a bad key is reported only in
 *     spec->bad_index. Without spec->range, the sort processes every bit of the key.
 * @param in The spec->count input records; not modified.
 * @param out Output: the sorted records.
 * @param stream The stream to enqueue on.
 * @param error Receives the message on failure; may be NULL.
 * @return As for sortlab_gpu_sort, but never SORTLAB_BAD_KEY. Buffers are not checked for device
 *     accessibility.
 */
SORTLAB_API sortlab_status sortlab_gpu_sort_async(const sortlab_sort_spec *spec, const void *in,
                                                  void *out, sortlab_stream stream,
                                                  sortlab_error *error);

/**
 * Computes a stable argsort, and waits for the result.
 *
 * @param spec As for sortlab_gpu_sort. If spec->keys is set, spec->record_size is ignored.
 * @param in The input records; ignored if spec->keys is set.
 * @param indices Output: indices[i] is the input index of the i-th record in sorted order. Must be
 *     aligned to `index_size`.
 * @param index_size 4 for uint32_t indices (at most 2^32 records), or 8 for uint64_t.
 * @param stream The stream to run on.
 * @param error Receives the message on failure; may be NULL.
 * @return As for sortlab_gpu_sort; also SORTLAB_INVALID for an invalid `index_size`.
 */
SORTLAB_API sortlab_status sortlab_gpu_permutation(const sortlab_sort_spec *spec, const void *in,
                                                   void *indices, size_t index_size,
                                                   sortlab_stream stream, sortlab_error *error);

/**
 * Enqueues the argsort of sortlab_gpu_permutation.
 *
 * @param spec As for sortlab_gpu_sort_async.
 * @param in The input records; ignored if spec->keys is set.
 * @param indices Output: as for sortlab_gpu_permutation.
 * @param index_size 4 for uint32_t indices (at most 2^32 records), or 8 for uint64_t.
 * @param stream The stream to enqueue on.
 * @param error Receives the message on failure; may be NULL.
 * @return As for sortlab_gpu_sort_async; also SORTLAB_INVALID for an invalid `index_size`.
 */
SORTLAB_API sortlab_status sortlab_gpu_permutation_async(const sortlab_sort_spec *spec,
                                                         const void *in, void *indices,
                                                         size_t index_size, sortlab_stream stream,
                                                         sortlab_error *error);

/**
 * Enqueues out[i] = in[spec->indices[i]] for each i below spec->count.
 *
 * @param spec The indices and the element size. spec->bad_index is required: an out-of-bounds index
 *     is reported only there.
 * @param in The input elements.
 * @param out Output: spec->count elements. An element whose index is out of bounds is not written.
 * @param stream The stream to enqueue on.
 * @param error Receives the message on failure; may be NULL.
 * @return SORTLAB_OK; SORTLAB_INVALID for an invalid spec, or a NULL, misaligned or overlapping
 *     buffer; SORTLAB_TOO_LARGE if a limit of records.h is exceeded; SORTLAB_NO_GPU,
 *     SORTLAB_NO_MEMORY or SORTLAB_GPU_FAILED.
 */
SORTLAB_API sortlab_status sortlab_gpu_gather_async(const sortlab_gather_spec *spec, const void *in,
                                                    void *out, sortlab_stream stream,
                                                    sortlab_error *error);

/**
 * Finds the minimum and the maximum key, and waits for the result. It allocates only if
 * spec->scratch is NULL or too small.
 *
 * @param spec The record count and the location of the keys. spec->range is ignored.
 * @param in The input records; ignored if spec->keys is set.
 * @param range Output, in host memory: the key range, or {0, 0} if spec->count is 0.
 * @param stream The stream to run on.
 * @param error Receives the message on failure; may be NULL.
 * @return SORTLAB_OK; SORTLAB_INVALID for an invalid spec, a NULL pointer or device-inaccessible
 *     keys; SORTLAB_TOO_LARGE if a limit of records.h is exceeded; SORTLAB_NO_GPU,
 *     SORTLAB_NO_MEMORY or SORTLAB_GPU_FAILED.
 */
SORTLAB_API sortlab_status sortlab_gpu_find_range(const sortlab_sort_spec *spec, const void *in,
                                                  sortlab_key_range *range, sortlab_stream stream,
                                                  sortlab_error *error);

/**
 * Computes the scratch size for an operation, without reading any record. The size is also
 * sufficient for any smaller spec->count.
 *
 * @param spec The spec that the operation will use.
 * @param operation SORTLAB_SORT or SORTLAB_PERMUTATION.
 * @param size Output, in host memory: the size in bytes.
 * @param error Receives the message on failure; may be NULL.
 * @return SORTLAB_OK; SORTLAB_INVALID for an invalid spec, a NULL pointer or SORTLAB_SORT_IN_PLACE;
 *     SORTLAB_TOO_LARGE as for sortlab_gpu_sort; SORTLAB_NO_GPU in a build without CUDA.
 */
SORTLAB_API sortlab_status sortlab_gpu_scratch_size(const sortlab_sort_spec *spec,
                                                    sortlab_operation operation, size_t *size,
                                                    sortlab_error *error);

#endif
