/* sortlab_gather: a parallel, bounds-checked gather. */
#include "sortlab/counting.h"

#include "counting/segments.h"
#include "support/error.h"

#include <inttypes.h>

/* Indices are validated a batch at a time. When streaming, a batch is gathered into a buffer of
 * this size and then written with non-temporal stores. */
enum { BUFFER_BYTES = 16 << 10 };

static bool are_indices_in_bounds(const void *indices, size_t index_size, size_t count,
                                  uint64_t bound) {
    uint32_t max_index_32 = 0;
    uint64_t max_index_64 = 0;
    for (size_t i = 0; index_size == 4 && i < count; i++)
        max_index_32 = ((const uint32_t *)indices)[i] > max_index_32
                           ? ((const uint32_t *)indices)[i]
                           : max_index_32;
    for (size_t i = 0; index_size == 8 && i < count; i++)
        max_index_64 = sl_max(max_index_64, ((const uint64_t *)indices)[i]);
    return sl_max(max_index_32, max_index_64) < bound;
}

/* Returns the first position whose index is out of bounds, or SORTLAB_NO_BAD_INDEX. */
static uint64_t gather_part(const sortlab_gather_spec *spec, const char *in, char *out,
                            sl_segment part) {
    const sl_move_kernels *move_kernels = SL_ISA_SELECT(sl_move_kernels);
    const size_t element_size = spec->element_size, index_size = spec->index_size;
    const uint64_t bound = spec->in_count ? spec->in_count : spec->count;
    const bool is_streaming = spec->count * element_size > SL_STREAMING_THRESHOLD_BYTES &&
                              element_size <= SL_MAX_BUFFERED_RECORD_SIZE;
    const size_t batch_size = sl_max(BUFFER_BYTES / element_size, 1);
    const sl_gather_source source = {in, element_size, element_size};
    char buffer[BUFFER_BYTES];
    uint64_t bad_index = SORTLAB_NO_BAD_INDEX;
    for (uint64_t position = part.start, end = position + part.count; position < end;
         position += batch_size) {
        const size_t count = sl_min(batch_size, end - position);
        const char *indices = (const char *)spec->indices + position * index_size;
        if (are_indices_in_bounds(indices, index_size, count, bound)) {
            move_kernels->gather_elements(source, indices, index_size, count,
                                          is_streaming ? buffer : out + position * element_size);
            if (is_streaming)
                move_kernels->copy_nontemporal(out + position * element_size, buffer,
                                               count * element_size);
            continue;
        }
        for (size_t i = 0; i < count; i++, indices += index_size)
            if (are_indices_in_bounds(indices, index_size, 1, bound))
                move_kernels->gather_elements(source, indices, index_size, 1,
                                              out + (position + i) * element_size);
            else
                bad_index = sl_min(bad_index, position + i);
    }
    return bad_index;
}

sortlab_status sortlab_gather(const sortlab_gather_spec *spec, const void *in, void *out,
                              sortlab_error *error) {
    SL_TRY(sl_validate_gather(spec, in, out, error));
    const sl_thread_team thread_team = sl_limit_threads_by_bytes(
        sl_create_thread_team(spec->threads), spec->count * spec->element_size);
    uint64_t bad_index = SORTLAB_NO_BAD_INDEX;
    const sl_segment full_segment = {.count = spec->count};
    if (thread_team.thread_count == 1) {
        bad_index = gather_part(spec, in, out, full_segment);
    } else {
        SL_FOR_EACH_PART(part, thread_team, reduction(min : bad_index))
            bad_index = sl_min(
                bad_index,
                gather_part(spec, in, out,
                            sl_get_segment_part(full_segment, thread_team.thread_count, part)));
    }
    if (spec->bad_index)
        *spec->bad_index = bad_index;
    if (bad_index == SORTLAB_NO_BAD_INDEX)
        return SORTLAB_OK;
    return SL_FAIL(error, SORTLAB_INVALID,
                   "index %" PRIu64 " is %" PRIu64
                   "; expected less than the input's element count, %" PRIu64,
                   bad_index,
                   sl_load_key_bits((const char *)spec->indices + bad_index * spec->index_size,
                                    (unsigned)spec->index_size),
                   spec->in_count ? spec->in_count : spec->count);
}
