/* The sort of input that is already sorted: a parallel copy. */
#include "counting/presorted.h"

#include "counting/copy.h"
#include "counting/offsets.h"

void sl_copy_segment_to_output(const sl_job *job, sl_thread_team thread_team,
                               const sl_columns *source, sl_segment segment) {
    const sl_request *request = &job->request;
    const size_t size = request->element_size, key_size = request->bucket_map.key_size;
    if (source->records == request->out.records || segment.count == 0)
        return;
    sl_copy_in_parallel(request->out.records + segment.start * size,
                        source->records + segment.start * size, segment.count * size, thread_team);
    if (sl_get_separate_output_keys(request))
        sl_copy_in_parallel(request->out.keys + segment.start * key_size,
                            source->keys + segment.start * key_size, segment.count * key_size,
                            thread_team);
}

static bool supports_job(const sl_job *job) {
    return job->request.operation != SORTLAB_PERMUTATION || job->request.count == 0;
}

static void allocate_scratch(sl_job *job, sl_arena *arena) {
    sl_allocate_thread_scratch(job, arena, 0, 0);
}

static uint64_t sort_records(const sl_job *job) {
    sl_copy_segment_to_output(job, job->thread_team, &job->request.in, sl_get_full_segment(job));
    return sl_write_offsets_from_keys(job, &job->request.in);
}

const sl_algorithm sl_presorted_copy = {"presorted", supports_job, allocate_scratch, sort_records};
