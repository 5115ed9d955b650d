/* Input that is already sorted is copied, or left as it is in place. */
#pragma once

#include "counting/segments.h"

/* Correct only for empty input, or for records (not a permutation) that are sorted. */
extern const sl_algorithm sl_presorted_copy;

/* Copies the records and any separate keys, unless `source` is the output. */
void sl_copy_segment_to_output(const sl_job *job, sl_thread_team thread_team,
                               const sl_columns *source, sl_segment segment);
