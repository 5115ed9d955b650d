/* Job setup: kernel and thread selection, and per-thread scratch. */
#include "counting/job.h"

#include "support/memory.h"

void sl_init_job(sl_job *job, unsigned max_threads) {
    const sl_isa level = sl_get_isa_level();
    job->key_kernels = SL_ISA_SELECT_LEVEL(level, sl_key_kernels);
    job->scatter_kernels = SL_ISA_SELECT_LEVEL(level, sl_scatter_kernels);
    job->move_kernels = SL_ISA_SELECT_LEVEL(level, sl_move_kernels);
    job->swap_misplaced = SL_ISA_SELECT_LEVEL(level, sl_swap_into_buckets);
    job->partition_records = SL_ISA_SELECT_LEVEL(level, sl_partition_by_tiles);
    job->thread_team = sl_create_thread_team(max_threads);
    sl_select_thread_count(job);
}

void sl_select_thread_count(sl_job *job) {
    const sl_request *request = &job->request;
    const unsigned pool_size = job->thread_team.pool_size;
    const uint64_t bytes = request->count * sl_max(request->element_size, request->in.key_stride);
    const uint64_t cost_bytes = request->count * (request->element_size + SL_RECORD_OVERHEAD_BYTES);
    uint64_t thread_count = bytes / SL_MIN_BYTES_PER_THREAD;
    if (sl_fits_in_buckets(job, SL_MAX_MATCH_MASK_BUCKETS) && !sl_is_in_place(job) &&
        !sl_is_streaming(job) && cost_bytes >= 2 * SL_MIN_BYTES_PER_THREAD)
        thread_count = sl_max(thread_count, cost_bytes / SL_MIN_MATCH_MASK_BYTES_PER_THREAD);
    job->thread_team =
        sl_limit_thread_count((sl_thread_team){0, pool_size, pool_size}, thread_count);
}

void sl_allocate_thread_scratch(sl_job *job, sl_arena *arena, size_t thread_bytes,
                                size_t min_team_bytes) {
    /* Hardware fetches cache lines in pairs, so two lines are the unit of false sharing. */
    job->thread_scratch_bytes = sl_round_up(thread_bytes, 2 * SL_CACHE_LINE);
    job->team_scratch_bytes =
        sl_max(job->thread_team.thread_count * job->thread_scratch_bytes, min_team_bytes);
    job->thread_scratch = sl_arena_allocate(arena, job->team_scratch_bytes);
}
