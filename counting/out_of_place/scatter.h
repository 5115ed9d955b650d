/* The stable scatter phase of a counting pass. It consumes the result of sl_scan_histograms. */
#pragma once

#include "counting/histogram.h"

/* Per-thread scratch for a pass with at most `bucket_count` buckets: the histogram, and any
 * write-combining buffers. */
size_t sl_compute_pass_scratch_bytes(const sl_job *job, uint32_t bucket_count);

/* Whether a pass over the whole input uses write-combining buffers. */
bool sl_can_use_write_buffers(const sl_job *job, uint32_t bucket_count);

void sl_scatter_segment(const sl_job *job, const sl_pass *pass);

/* Called with a thread's record buffers before its scatter, and again after they are drained. */
typedef void sl_write_buffer_hook(sl_write_buffer_set *buffers, void *context, bool is_drained);

/* Scatters one thread's part. `hook` may be NULL; otherwise the pass must use buffers. */
void sl_scatter_part(const sl_job *job, const sl_pass *pass, unsigned thread_index,
                     sl_write_buffer_hook *hook, void *context);
