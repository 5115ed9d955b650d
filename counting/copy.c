/* Parallel memcpy. */
#include "counting/copy.h"

#include "counting/segments.h"

void sl_copy_in_parallel(char *destination, const char *source, size_t bytes,
                         sl_thread_team thread_team) {
    thread_team = sl_limit_threads_by_bytes(thread_team, bytes);
    if (thread_team.thread_count == 1 && bytes <= SL_STREAMING_THRESHOLD_BYTES) {
        memcpy(destination, source, bytes);
        return;
    }
    const sl_move_kernels *move_kernels = SL_ISA_SELECT(sl_move_kernels);
    SL_FOR_EACH_PART(thread_index, thread_team) {
        const sl_segment part = sl_get_segment_part((sl_segment){.count = bytes},
                                                    thread_team.thread_count, thread_index);
        if (bytes > SL_STREAMING_THRESHOLD_BYTES)
            move_kernels->copy_nontemporal(destination + part.start, source + part.start,
                                           part.count);
        else
            memcpy(destination + part.start, source + part.start, part.count);
    }
}
