/**
 * @file
 * Counting and radix sort of fixed-size records by an integer key, on the CPU.
 *
 * The functions are reentrant: they may be called from several threads at once, and from inside an
 * OpenMP parallel region. They do not allocate if spec->scratch is set. Unless spec->unstable is
 * set, the output is byte-identical for every thread count, and to the GPU's output.
 *
 * A key outside spec->range gives SORTLAB_BAD_KEY, with the record's index in the message and in
 * spec->bad_index; the output then still contains every record. After any other failure, a sort has
 * written nothing.
 */
#ifndef SORTLAB_COUNTING_H
#define SORTLAB_COUNTING_H

#include "sortlab/records.h"

/**
 * Sorts records out of place. The sort is stable unless spec->unstable is set.
 *
 * @param spec The record layout, key range, options and scratch.
 * @param in The spec->count input records; not modified.
 * @param out Output: the sorted records.
 * @param error Receives the message on failure; may be NULL.
 * @return SORTLAB_OK; SORTLAB_BAD_KEY; SORTLAB_INVALID for an invalid spec, a NULL, misaligned or
 *     overlapping buffer, or insufficient scratch; SORTLAB_TOO_LARGE if a limit of records.h is
 *     exceeded; SORTLAB_NO_MEMORY if spec->scratch is NULL and allocation fails.
 */
SORTLAB_API sortlab_status sortlab_sort(const sortlab_sort_spec *spec, const void *in, void *out,
                                        sortlab_error *error);

/**
 * Sorts records in place. The sort is never stable. For 2e7 records, the scratch is less than 2% of
 * their size.
 *
 * A record that is already in its bucket is not moved. For large inputs this property depends on a
 * random sample, and fails with probability below 1e-6; the output is sorted even then.
 *
 * @param spec As for sortlab_sort. If spec->keys is set, spec->sorted_keys is required, and may
 *     equal spec->keys.
 * @param records The spec->count records to sort.
 * @param error Receives the message on failure; may be NULL.
 * @return As for sortlab_sort. With SORTLAB_BAD_KEY, the reported index is the record's index after
 *     the call.
 */
SORTLAB_API sortlab_status sortlab_sort_in_place(const sortlab_sort_spec *spec, void *records,
                                                 sortlab_error *error);

/**
 * Computes a stable argsort.
 *
 * @param spec As for sortlab_sort. If spec->keys is set, spec->record_size is ignored.
 * @param in The input records; ignored if spec->keys is set.
 * @param indices Output: indices[i] is the input index of the i-th record in sorted order. Must be
 *     aligned to `index_size`.
 * @param index_size 4 for uint32_t indices (at most 2^32 records), or 8 for uint64_t.
 * @param error Receives the message on failure; may be NULL.
 * @return As for sortlab_sort; also SORTLAB_INVALID for an invalid `index_size`.
 */
SORTLAB_API sortlab_status sortlab_permutation(const sortlab_sort_spec *spec, const void *in,
                                               void *indices, size_t index_size,
                                               sortlab_error *error);

/**
 * Computes out[i] = in[spec->indices[i]] for each i below spec->count.
 *
 * @param spec The indices and the element size.
 * @param in The input elements.
 * @param out Output: spec->count elements. An element whose index is out of bounds is not written.
 * @param error Receives the message on failure; may be NULL.
 * @return SORTLAB_OK; SORTLAB_INVALID for an out-of-bounds index, an invalid spec, or a NULL,
 *     misaligned or overlapping buffer; SORTLAB_TOO_LARGE if a limit of records.h is exceeded.
 */
SORTLAB_API sortlab_status sortlab_gather(const sortlab_gather_spec *spec, const void *in,
                                          void *out, sortlab_error *error);

/**
 * Finds the minimum and the maximum key.
 *
 * @param spec The record count and the location of the keys. spec->range is ignored.
 * @param in The input records; ignored if spec->keys is set.
 * @param range Output: the key range, or {0, 0} if spec->count is 0.
 * @param error Receives the message on failure; may be NULL.
 * @return SORTLAB_OK; SORTLAB_INVALID for an invalid spec or a NULL pointer; SORTLAB_TOO_LARGE if a
 *     limit of records.h is exceeded.
 */
SORTLAB_API sortlab_status sortlab_find_range(const sortlab_sort_spec *spec, const void *in,
                                              sortlab_key_range *range, sortlab_error *error);

/**
 * Computes the scratch size for an operation, without reading any record. The size is also
 * sufficient for any smaller spec->count. If spec->range is NULL or has more than 1024 keys, it
 * includes a copy of the records.
 *
 * @param spec The spec that the operation will use.
 * @param operation The operation.
 * @param size Output: the size in bytes.
 * @param error Receives the message on failure; may be NULL.
 * @return SORTLAB_OK; SORTLAB_INVALID for an invalid spec or a NULL pointer; SORTLAB_TOO_LARGE if a
 *     limit of records.h is exceeded.
 */
SORTLAB_API sortlab_status sortlab_scratch_size(const sortlab_sort_spec *spec,
                                                sortlab_operation operation, size_t *size,
                                                sortlab_error *error);

#endif
